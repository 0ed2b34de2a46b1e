cmake_minimum_required(VERSION 3.25)
project(app C CXX)
find_package(unwarp 0.1 REQUIRED)

add_library(settings INTERFACE)
target_include_directories(settings INTERFACE ../include)
# The generated loops use the name `lane` too.
target_compile_definitions(settings INTERFACE "OFFSET=min(1,2)" lane=4)

add_executable(app ../main.c ../scale.cu)
target_link_libraries(app settings)
target_compile_options(app PRIVATE -Wall -Wextra -Wpedantic -Werror)
unwarp_translate(app REPORT kernels.json OPTIONS -Minfo)
