// cuSOLVER's families in real and complex numbers. Eigenvectors and singular vectors are compared by their sizes.
// flags: -lcusolver
// tolerance: 1e-3
#include "parts/numbers.h"
#include <cmath>
#include <cusolverDn.h>
#include <initializer_list>

static cusolverDnHandle_t h;
static int *info;
static void *work;
constexpr int room = 1 << 20, n = 5, ld = 8;
constexpr auto upper = CUBLAS_FILL_MODE_UPPER, lower = CUBLAS_FILL_MODE_LOWER;
constexpr auto vectors = CUSOLVER_EIG_MODE_VECTOR, values = CUSOLVER_EIG_MODE_NOVECTOR;

// Two matrices, of which either triangle is that of a positive definite one.
template <class T> static T *definite() {
    T *a = numbers<T>(2 * ld * n);
    for (int i = 0; i < 2 * n; i++) a[i * ld + i % n] = T{typename Parts<T>::Real(15 + i)};
    return a;
}

template <class T> static void sizes(int status, const T *a, int rows, int columns, int triangle = -1) {
    cudaDeviceSynchronize();
    double all[ld * 2 * ld] = {};
    for (int j = 0; j < columns; j++)
        for (int i = 0; i < rows; i++) {
            auto *parts = (const typename Parts<T>::Real *)&a[j * ld + i];
            if (triangle < 0 || (triangle == upper ? i <= j : i >= j)) all[j * ld + i] = std::hypot(parts[0], Parts<T>::count > 1 ? parts[1] : 0);
        }
    show("  sizes", status, all, ld * columns);
}

#define SHOW(result, count, call, ...) (*info = -7, show(#call, cusolverDn##call(h, __VA_ARGS__), result, count), printf("  info %d\n", *info))

#define FAMILIES(P, T, Real, he, un, adjoint) { \
    T *a = definite<T>(), *b = numbers<T>(2 * ld * ld), *w = (T *)work, *tau = numbers<T>(ld), *other = numbers<T>(ld), *u = numbers<T>(2 * ld * ld); \
    Real *d = numbers<Real>(2 * ld), *e = numbers<Real>(ld); \
    int *pivots = managed<int>(ld), found; \
    SHOW(b, 0, P##potrfBatched, lower, n, listed(a, a + ld * n), ld, info, 2), sizes(0, a + ld * n, n, n, lower); \
    SHOW(b, 2 * ld, P##potrsBatched, lower, n, 1, listed(a, a + ld * n), ld, listed(b, b + ld), ld, info, 2); \
    SHOW(b, 0, P##potri, lower, n, a, ld, w, room, info), sizes(0, a, n, n, lower); \
    a = definite<T>(), SHOW(b, 0, P##lauum, upper, n, a, ld, w, room, info), sizes(0, a, n, n, upper); \
    a = definite<T>(), SHOW(a, ld * n, P##getrf, n, n, a, ld, w, nullptr, info); \
    SHOW(b, 2 * ld, P##getrs, adjoint, n, 2, a, ld, nullptr, b, ld, info); \
    a = definite<T>(), SHOW(b, 0, P##sytrf, lower, n, a, ld, pivots, w, room, info), sizes(0, a, n, n, lower); \
    pivots[0] = 3, pivots[1] = 5, SHOW(b, 3 * ld, P##laswp, 3, b, ld, 1, 2, pivots, 1); \
    a = definite<T>(), SHOW(a, ld * n, P##geqrf, 7, n, a, ld, tau, w, room, info); \
    SHOW(b, ld * 7, P##un##mqr, CUBLAS_SIDE_RIGHT, adjoint, 3, 7, n, a, ld, tau, b, ld, w, room, info); \
    SHOW(a, ld * n, P##un##gqr, 7, n, n, a, ld, tau, w, room, info); \
    a = definite<T>(), SHOW(d, n, P##gebrd, 7, n, a, ld, d, e, tau, other, w, room, info); \
    SHOW(a, ld * n, P##un##gbr, CUBLAS_SIDE_LEFT, 7, n, n, a, ld, tau, w, room, info); \
    a = definite<T>(), SHOW(e, n - 1, P##he##trd, lower, n, a, ld, d, e, tau, w, room, info); \
    SHOW(b, ld * 2, P##un##mtr, CUBLAS_SIDE_LEFT, lower, CUBLAS_OP_N, n, 2, a, ld, tau, b, ld, w, room, info); \
    a = definite<T>(), SHOW(d, 2 * n, P##he##evjBatched, vectors, upper, n, a, ld, d, w, room, info, eigen, 2), sizes(0, a, n, 2 * n); \
    a = definite<T>(), SHOW(d, 2, P##he##evdx, vectors, CUSOLVER_EIG_RANGE_I, lower, n, a, ld, 0, 0, 3, 4, &found, d, w, room, info), sizes(found, a, n, 2); \
    a = definite<T>(), SHOW(d, n, P##he##gvj, CUSOLVER_EIG_TYPE_2, vectors, lower, n, a, ld, a + ld * n, ld, d, w, room, info, eigen), sizes(0, a, n, n); \
    a = definite<T>(), SHOW(d, 1, P##he##gvdx, CUSOLVER_EIG_TYPE_1, values, CUSOLVER_EIG_RANGE_V, upper, n, a, ld, a + ld * n, ld, 0.7, 9, 0, 0, &found, d, w, room, info), printf("  found %d\n", found); \
    a = definite<T>(), SHOW(d, 3, P##gesvdj, vectors, 1, 3, n, a, ld, d, u, ld, b, ld, w, room, info, singular), sizes(0, u, 3, 3), sizes(0, b, n, 3); \
    a = definite<T>(), SHOW(d, 8, P##gesvdjBatched, vectors, 4, n, a, ld, d, u, ld, b, ld, w, room, info, singular, 2), sizes(0, u, 4, 8), sizes(0, b, n, 2 * n); \
    a = definite<T>(), SHOW(d, n, P##gesvd, 'O', 'S', 7, n, a, ld, d, u, ld, b, ld, w, room, e, info), sizes(0, a, 7, n), sizes(0, b, n, n); \
    printf("wide gesvd %d\n", cusolverDn##P##gesvd(h, 'N', 'N', 3, n, a, ld, d, u, ld, b, ld, w, room, e, info)); \
    double misfits[2]; \
    a = definite<T>(), SHOW(d + n, 2, P##gesvdaStridedBatched, vectors, 2, 7, n, a, ld, ld * n, d, n, u, ld, ld * n, b, ld, ld * n, w, room, info, misfits, 2), sizes(0, u + ld * n, 7, 2); \
    printf("  misfit %.3f\n", misfits[1]); \
    a = definite<T>(), b = numbers<T>(2 * ld), u = managed<T>(2 * ld); \
    SHOW(u, 2 * ld, P##P##gesv, n, 2, a, ld, pivots, b, ld, u, ld, w, room, &found, info); \
    a = definite<T>(); \
    *info = -7, printf("bad potrf %d", cusolverDn##P##potrf(h, lower, n, a, n - 1, w, room, info)), cudaDeviceSynchronize(), printf(" %d\n", *info); \
}

int main() {
    cusolverDnCreate(&h);
    info = managed<int>(2);
    cudaMalloc(&work, room * sizeof(double2));
    syevjInfo_t eigen;
    gesvdjInfo_t singular;
    cusolverDnCreateSyevjInfo(&eigen), cusolverDnCreateGesvdjInfo(&singular);
    FAMILIES(D, double, double, sy, or, CUBLAS_OP_T)
    FAMILIES(C, cuComplex, float, he, un, CUBLAS_OP_C)

    cusolverDnParams_t p;
    cusolverDnCreateParams(&p);
    const auto Z = CUDA_C_64F, D = CUDA_R_64F;
    static char host[room];
#define ROOM work, room * sizeof(double2), host, room
    double2 *a = definite<double2>(), *b = numbers<double2>(ld * ld), *u = numbers<double2>(ld * ld);
    double *d = numbers<double>(2 * ld), perturbation, low = 15, high = 99;
    int64_t *pivots = managed<int64_t>(ld), found;
    SHOW(b, 0, Xpotrf, p, upper, n, Z, a, ld, Z, ROOM, info);
    SHOW(b, 2 * ld, Xpotrs, p, upper, n, 2, Z, a, ld, Z, b, ld, info);
    SHOW(b, 0, Xtrtri, upper, CUBLAS_DIAG_NON_UNIT, n, Z, a, ld, ROOM, info), sizes(0, a, n, n, upper);
    a = numbers<double2>(ld * n), SHOW(a, ld * n, Xgetrf, p, n, n, Z, a, ld, pivots, Z, ROOM, info), digest("  pivots", pivots, n);
    SHOW(b, 2 * ld, Xgetrs, p, CUBLAS_OP_T, n, 2, Z, a, ld, pivots, Z, b, ld, info);
    for (int i = 0; i < n; i++) pivots[i] = i + 1;
    a = definite<double2>(), SHOW(b, 2 * ld, Xsytrs, lower, n, 2, Z, a, ld, pivots, Z, b, ld, ROOM, info);
    a = definite<double2>(), SHOW(b, 3, Xgeqrf, p, 7, 3, Z, a, ld, Z, b, Z, ROOM, info);
    SHOW(b, 0, Xlarft, p, CUBLAS_DIRECT_FORWARD, CUBLAS_STOREV_COLUMNWISE, 7, 3, Z, a, ld, Z, b, Z, u, ld, Z, ROOM), sizes(0, u, 3, 3, upper);
    a = definite<double2>(), SHOW(d, 2 * n, XsyevBatched, p, vectors, lower, n, Z, a, ld, D, d, Z, ROOM, info, 2), sizes(0, a, n, 2 * n);
    a = definite<double2>(), SHOW(d, 2, Xsyevdx, p, vectors, CUSOLVER_EIG_RANGE_V, lower, n, Z, a, ld, &low, &high, 0, 0, &found, D, d, Z, ROOM, info), sizes(found, a, n, 2);
    a = definite<double2>(), SHOW(d, n, Xgesvdp, p, vectors, 1, 7, n, Z, a, ld, D, d, Z, u, ld, Z, b, ld, Z, ROOM, info, &perturbation), sizes(0, b, n, n);
    return cusolverDnDestroy(h);
}
