# scripts/test.sh reads this from the cache.
find_program(UNWARP_LIT lit HINTS ${LLVM_DIR}/../../../bin)

add_subdirectory(unit)
