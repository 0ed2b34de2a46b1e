/* Begins each header that C and C++ files include, and leave.h ends it. */

/* g++ and Clang allow the rest of C++17 that the headers use. Only a hexadecimal number with a
 * negative exponent is an error. */
#if defined(__cplusplus) && __cplusplus < 201703L
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wc++11-extensions"
#pragma GCC diagnostic ignored "-Wc++14-extensions"
#pragma GCC diagnostic ignored "-Wc++17-extensions"
#endif

#if defined(__cplusplus) && __cplusplus >= 201103L
#define UNWARP_CXX11
#define UNWARP_CONSTEXPR constexpr
#else
#define UNWARP_CONSTEXPR
#endif

/* Programs define macros such as N and Real first, and NVIDIA's headers use other names than ours.
 * In CUDA files the translator sees to it. */
#ifndef __CUDACC__
#pragma push_macro("A")
#undef A
#pragma push_macro("B")
#undef B
#pragma push_macro("C")
#undef C
#pragma push_macro("I")
#undef I
#pragma push_macro("K")
#undef K
#pragma push_macro("M")
#undef M
#pragma push_macro("N")
#undef N
#pragma push_macro("T")
#undef T
#pragma push_macro("V")
#undef V
#pragma push_macro("W")
#undef W
#pragma push_macro("X")
#undef X
#pragma push_macro("Y")
#undef Y
#pragma push_macro("Z")
#undef Z
#pragma push_macro("Above")
#undef Above
#pragma push_macro("Alpha")
#undef Alpha
#pragma push_macro("Below")
#undef Below
#pragma push_macro("Beta")
#undef Beta
#pragma push_macro("Blocks")
#undef Blocks
#pragma push_macro("Columns")
#undef Columns
#pragma push_macro("Count")
#undef Count
#pragma push_macro("Depth")
#undef Depth
#pragma push_macro("Error")
#undef Error
#pragma push_macro("Half")
#undef Half
#pragma push_macro("Height")
#undef Height
#pragma push_macro("Infinity")
#undef Infinity
#pragma push_macro("Lambda")
#undef Lambda
#pragma push_macro("Length")
#undef Length
#pragma push_macro("Ln2")
#undef Ln2
#pragma push_macro("Log")
#undef Log
#pragma push_macro("Matrix")
#undef Matrix
#pragma push_macro("Max")
#undef Max
#pragma push_macro("Min")
#undef Min
#pragma push_macro("Pi")
#undef Pi
#pragma push_macro("Real")
#undef Real
#pragma push_macro("Rows")
#undef Rows
#pragma push_macro("Scale")
#undef Scale
#pragma push_macro("Seed")
#undef Seed
#pragma push_macro("Sign")
#undef Sign
#pragma push_macro("Size")
#undef Size
#pragma push_macro("Square")
#undef Square
#pragma push_macro("Status")
#undef Status
#pragma push_macro("Step")
#undef Step
#pragma push_macro("Threads")
#undef Threads
#pragma push_macro("Type")
#undef Type
#pragma push_macro("Width")
#undef Width
#endif
