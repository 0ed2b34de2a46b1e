// Managed arrays of small whole numbers, in any real or complex type.
#pragma once
#include "helpers.h"
#include <cuComplex.h>

template <class T> struct Parts { using Real = T; static constexpr int count = 1; };
template <> struct Parts<float2> { using Real = float; static constexpr int count = 2; };
template <> struct Parts<double2> { using Real = double; static constexpr int count = 2; };

template <class T> static T *numbers(size_t count) {
    static unsigned state = 1;
    using Real = typename Parts<T>::Real;
    Real *parts = managed<Real>(count * Parts<T>::count);
    for (size_t i = 0; i < count * Parts<T>::count; i++) parts[i] = Real(float(int((state = state * 1664525 + 1013904223) >> 29) - 3));
    return (T *)parts;
}

template <class T> static T **listed(T *first, T *second) {
    T **list = managed<T *>(2);
    list[0] = first, list[1] = second;
    return list;
}

// A call's status, and a weighted sum of what it wrote.
template <class T> static void show(const char *label, int status, const T *values, size_t count, double unit = 1) {
    cudaDeviceSynchronize();
    auto *parts = (const typename Parts<T>::Real *)values;
    double sum = 0;
    for (size_t i = 0; i < count * Parts<T>::count; i++) sum += double(float(parts[i])) * (int((i * i * 7 + i * 3 + 5) % 23) - 11) / 11;
    printf("%s %d: %.5f\n", label, status, sum / unit);
}
