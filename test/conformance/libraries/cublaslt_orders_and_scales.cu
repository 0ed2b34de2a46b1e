// cuBLASLt: each order of elements, products of bytes, a scale for each row, ReLU's bits, and the defaults of attributes.
// flags: -lcublasLt -lcublas
// tolerance: 1e-4
#include "parts/numbers.h"
#include <cublasLt.h>

static cublasLtHandle_t h;

static cublasLtMatrixLayout_t layout(cudaDataType type, int rows, int columns, int ld, int order = CUBLASLT_ORDER_COL) {
    cublasLtMatrixLayout_t made;
    cublasLtMatrixLayoutCreate(&made, type, rows, columns, ld);
    cublasLtMatrixLayoutSetAttribute(made, CUBLASLT_MATRIX_LAYOUT_ORDER, &order, sizeof order);
    return made;
}

struct Product {
    cublasLtMatmulDescOpaque_t settings = {};
    Product(cublasComputeType_t compute, cudaDataType scale) { cublasLtMatmulDescInit(&settings, compute, scale); }
    template <class T> Product &with(cublasLtMatmulDescAttributes_t which, T value) {
        cublasLtMatmulDescSetAttribute(&settings, which, &value, sizeof value);
        return *this;
    }
    int run(const void *alpha, const void *a, cublasLtMatrixLayout_t la, const void *b, cublasLtMatrixLayout_t lb, const void *beta, void *d, cublasLtMatrixLayout_t ld) {
        return cublasLtMatmul(h, &settings, alpha, a, la, b, lb, beta, d, ld, d, ld, nullptr, nullptr, 0, 0);
    }
};

int main() {
    cublasLtCreate(&h);
    const int n = 64, T = CUBLAS_OP_T;
    const float one = 1, zero = 0, factor = 2.5f;
    const auto F = CUDA_R_32F, H = CUDA_R_16F, B = CUDA_R_8I;
    signed char *bytes = numbers<signed char>(n * n);
    cublasLtMatrixTransformDesc_t change;
    cublasLtMatrixTransformDescCreate(&change, F);
    for (int order = CUBLASLT_ORDER_COL; order <= CUBLASLT_ORDER_COL32_2R_4R4; order++) {
        signed char *to = managed<signed char>(n * n);
        show("order", cublasLtMatrixTransform(h, change, &factor, bytes, layout(B, n, n, n), &zero, nullptr, nullptr, to,
                                              layout(B, n, n, order > CUBLASLT_ORDER_ROW ? 32 * n : n, order), 0), to, n * n);
    }
    float *reals = numbers<float>(n * n), *scales = numbers<float>(2 * n);
    __half *halves = numbers<__half>(n * n), *out = numbers<__half>(n * n);

    const auto ofBytes = layout(B, n, n, n), ofHalves = layout(H, n, n, n), ofFloats = layout(F, n, n, n);
    signed char *narrow = numbers<signed char>(n * n);
    show("bytes", Product(CUBLAS_COMPUTE_32I, F).with(CUBLASLT_MATMUL_DESC_TRANSA, T).run(&factor, bytes, ofBytes, bytes, ofBytes, &one, narrow, ofBytes), narrow, n * n);
    for (int mode = CUBLASLT_POINTER_MODE_DEVICE_VECTOR; mode <= CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST; mode++) {
        const float *beta = mode == CUBLASLT_POINTER_MODE_DEVICE_VECTOR ? scales + n : mode == CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST ? &one : nullptr;
        narrow = numbers<signed char>(n * n), out = numbers<__half>(n * n);
        float *wide = numbers<float>(n * n);
        printf("mode %d\n", mode);
        show("  bytes", Product(CUBLAS_COMPUTE_32I, F).with(CUBLASLT_MATMUL_DESC_TRANSA, T).with(CUBLASLT_MATMUL_DESC_POINTER_MODE, mode).run(scales, bytes, ofBytes, bytes, ofBytes, beta, narrow, ofBytes), narrow, n * n);
        show("  halves", Product(CUBLAS_COMPUTE_32F, F).with(CUBLASLT_MATMUL_DESC_POINTER_MODE, mode).run(scales, halves, ofHalves, halves, ofHalves, beta, out, ofHalves), out, n * n);
        show("  floats", Product(CUBLAS_COMPUTE_32F, F).with(CUBLASLT_MATMUL_DESC_POINTER_MODE, mode).run(scales, reals, ofFloats, reals, ofFloats, beta, wide, ofFloats), wide, n * n);
        show("  TF32", Product(CUBLAS_COMPUTE_32F_FAST_TF32, F).with(CUBLASLT_MATMUL_DESC_POINTER_MODE, mode).run(scales, reals, ofFloats, reals, ofFloats, beta, wide, ofFloats), wide, n * n);
    }
    out = numbers<__half>(n * n);
    show("scale of A", Product(CUBLAS_COMPUTE_32F, F).with(CUBLASLT_MATMUL_DESC_A_SCALE_POINTER, scales).run(&one, halves, ofHalves, halves, ofHalves, &zero, out, ofHalves), out, n * n);

    unsigned char *bits = managed<unsigned char>(16 * n);
    {
        __half *bias = numbers<__half>(n);
        for (int i = 0; i < n; i++) bias[i] = float(bias[i]) + 0.5f;
        Product product(CUBLAS_COMPUTE_32F, F);
        product.with(CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_RELU_AUX_BIAS).with(CUBLASLT_MATMUL_DESC_BIAS_POINTER, bias);
        product.with(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER, bits).with(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD, int64_t(128));
        show("ReLU", product.run(&one, halves, ofHalves, halves, ofHalves, &zero, out, ofHalves), out, n * n);
        show("  bias", 0, bias, n), digest("  bits", bits + 16, 8);
    }

    Product plain(CUBLAS_COMPUTE_32F, F);
    cublasLtMatmulPreferenceOpaque_t preference;
    cublasLtMatmulPreferenceInit(&preference);
    for (int which = 0; which < 39; which++) {
        size_t size = 0;
        int64_t value = 0;
        if (which != 9 && which != 16 && (which < 27 || which > 30) &&
            !cublasLtMatmulDescGetAttribute(&plain.settings, cublasLtMatmulDescAttributes_t(which), nullptr, 0, &size)) {
            cublasLtMatmulDescGetAttribute(&plain.settings, cublasLtMatmulDescAttributes_t(which), &value, size, &size);
            printf("%d:%zu=%llx ", which, size, (long long)value);
        }
    }
    for (int which : {0, 1, 3, 5, 9, 12}) {
        size_t size = 0;
        int64_t value = 0;
        cublasLtMatmulPreferenceGetAttribute(&preference, cublasLtMatmulPreferenceAttributes_t(which), nullptr, 0, &size);
        cublasLtMatmulPreferenceGetAttribute(&preference, cublasLtMatmulPreferenceAttributes_t(which), &value, size, &size);
        printf("\npreference %d:%zu=%llx", which, size, (long long)value);
    }
    printf("\n");
}
