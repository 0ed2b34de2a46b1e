find_package(GTest REQUIRED)

# One program for all, since each link against Clang's libraries takes seconds.
file(GLOB sources CONFIGURE_DEPENDS *Test.cpp)
add_executable(UnitTests EXCLUDE_FROM_ALL ${sources})
target_link_libraries(UnitTests PRIVATE unwarpDriver GTest::gtest_main)
target_compile_options(UnitTests PRIVATE -O0)
