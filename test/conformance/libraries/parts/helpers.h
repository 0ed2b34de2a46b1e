// Managed arrays, and one-line summaries of them.
#pragma once
#include <cstdio>

template <class T> static T *managed(size_t count) {
    T *p = nullptr;
    cudaMallocManaged(&p, count * sizeof(T));
    cudaMemset(p, 0, count * sizeof(T));
    cudaDeviceSynchronize();
    return p;
}

// Integers must be equal, and in the same places.
template <class T> static void digest(const char *label, const T *values, size_t count) {
    cudaError_t status = cudaDeviceSynchronize();
    unsigned hash = 0;
    for (size_t i = 0; i < count; i++) hash = (hash ^ unsigned((long long)values[i])) * 16777619u + 1;
    printf("%s: %d, %lld ... %lld, %08x\n", label, status, (long long)values[0], (long long)values[count - 1], hash);
}

// Real numbers get a weight for each place.
template <class T> static void weigh(const char *label, const T *values, size_t count, double unit = 1) {
    cudaError_t status = cudaDeviceSynchronize();
    double sum = 0;
    for (size_t i = 0; i < count; i++) sum += double(values[i]) * (int(i * i * 7 + i * 3) % 23 - 11) / 11;
    printf("%s: %d, %.6f\n", label, status, sum / unit);
}
