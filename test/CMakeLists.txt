# scripts/test.sh reads this from the cache.
find_program(UNWARP_LIT lit HINTS ${LLVM_TOOLS_BINARY_DIR})

add_subdirectory(unit)
