// The CPU libraries, called without unwarp.
#pragma once

#include <cstddef>

void direct_sgemm(int n, const float* a, const float* b, float* c);
void direct_spmv(int rows, const int* starts, const int* columns, const float* values,
                 const float* x, float* y);
void direct_sort(unsigned* keys, size_t n);
