// Arrays that the host fills and prints, for the cuSPARSE cases.
#include <cstdio>
#include <initializer_list>

#ifndef VALUE_FORMAT
#define VALUE_FORMAT " %g"
#endif

template <class T> static T *managed(size_t count, std::initializer_list<T> first = {}) {
    T *p = nullptr;
    cudaMallocManaged(&p, count * sizeof(T));
    for (size_t i = 0; i < count; i++) p[i] = i < first.size() ? first.begin()[i] : T();
    return p;
}

inline void *scratch(size_t bytes) {
    void *p = nullptr;
    cudaMalloc(&p, bytes + 16);
    return p;
}

template <class T> static void show(const char *label, int status, const T *values, int count) {
    cudaDeviceSynchronize();
    printf("%s, status %d:", label, status);
    for (int i = 0; i < count; i++) printf(VALUE_FORMAT, values[i] + 0.0);
    printf("\n");
}

template <class T> static void indices(const char *label, const T *values, int count) {
    cudaDeviceSynchronize();
    printf("%s:", label);
    for (int i = 0; i < count; i++) printf(" %d", (int)values[i]);
    printf("\n");
}
