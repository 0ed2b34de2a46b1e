// The CPU libraries, called without unwarp.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

void direct_sgemm(int n, const float* a, const float* b, float* c);
void direct_spmv(int rows, const int* starts, const int* columns, const float* values,
                 const float* x, float* y);
void direct_sort(unsigned* keys, size_t n);
float direct_snrm2(int n, const float* x);
void direct_dgetrf(int n, double* a, int* pivots);
void direct_dpotrf(int n, double* a);
void direct_dgeqrf(int n, double* a, double* tau);
void direct_dsyevd(int n, double* a, double* values);
void direct_dgesvd(int n, double* a, double* values);
// Planning overwrites both arrays. A real transform reads floats, and a complex one pairs of them.
std::function<void()> direct_fft(std::vector<int> sizes, int batch, bool real, float* in,
                                 float* out);
