// cuBLASLt's epilogues, batches and row-major layouts, and the old interface without handles.
// flags: -lcublas -lcublasLt
// tolerance: 2e-3
#include "parts/helpers.h"
#include <cublas.h>
#include <cublasLt.h>

const int m = 16, n = 8, k = 24;
static float *a, *b, *c, *d, *bias, *aux;

static cublasLtMatrixLayout_t layout(int rows, int columns, bool row_major, int batch) {
    cublasLtMatrixLayout_t made;
    cublasLtOrder_t order = row_major ? CUBLASLT_ORDER_ROW : CUBLASLT_ORDER_COL;
    int64_t stride = rows * columns;
    cublasLtMatrixLayoutCreate(&made, CUDA_R_32F, rows, columns, row_major ? columns : rows);
    cublasLtMatrixLayoutSetAttribute(made, CUBLASLT_MATRIX_LAYOUT_ORDER, &order, sizeof order);
    cublasLtMatrixLayoutSetAttribute(made, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, &batch, sizeof batch);
    cublasLtMatrixLayoutSetAttribute(made, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, &stride, sizeof stride);
    return made;
}

static void product(const char *label, cublasLtEpilogue_t epilogue, bool flip_a, bool flip_b, bool row_major = false, int batch = 1) {
    for (int i = 0; i < 1024; i++) {
        a[i] = (i * 5 % 9 - 4) * 0.125f, b[i] = (i * i % 7 - 3) * 0.25f, c[i] = i % 5, d[i] = 0;
        bias[i] = i % 3 - 1, aux[i] = i % 11 * 0.5f - 2;
    }
    cublasLtHandle_t handle;
    cublasLtMatmulDesc_t how;
    cublasOperation_t transpose = CUBLAS_OP_T;
    int64_t ld = m;
    cublasLtCreate(&handle);
    cublasLtMatmulDescCreate(&how, CUBLAS_COMPUTE_32F, CUDA_R_32F);
    if (flip_a) cublasLtMatmulDescSetAttribute(how, CUBLASLT_MATMUL_DESC_TRANSA, &transpose, sizeof transpose);
    if (flip_b) cublasLtMatmulDescSetAttribute(how, CUBLASLT_MATMUL_DESC_TRANSB, &transpose, sizeof transpose);
    cublasLtMatmulDescSetAttribute(how, CUBLASLT_MATMUL_DESC_EPILOGUE, &epilogue, sizeof epilogue);
    if (epilogue & (CUBLASLT_EPILOGUE_BIAS | CUBLASLT_EPILOGUE_BGRADB))
        cublasLtMatmulDescSetAttribute(how, CUBLASLT_MATMUL_DESC_BIAS_POINTER, &bias, sizeof bias);
    if (epilogue == CUBLASLT_EPILOGUE_GELU_AUX_BIAS || epilogue == CUBLASLT_EPILOGUE_DGELU) {
        cublasLtMatmulDescSetAttribute(how, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER, &aux, sizeof aux);
        cublasLtMatmulDescSetAttribute(how, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD, &ld, sizeof ld);
    }
    auto left = layout(flip_a ? k : m, flip_a ? m : k, row_major, batch), right = layout(flip_b ? n : k, flip_b ? k : n, row_major, batch);
    auto result = layout(m, n, row_major, batch);
    float alpha = 0.5f, beta = epilogue >= CUBLASLT_EPILOGUE_DGELU ? 0 : -0.25f;
    static char *workspace = managed<char>(1 << 22);
    int status = cublasLtMatmul(handle, how, &alpha, a, left, b, right, &beta, c, result, d, result, nullptr, workspace, 1 << 22, 0);
    printf("status %d ", status);
    weigh(label, d, 1024), weigh("  bias", bias, m), weigh("  argument", aux, m * n);
    for (auto each : {left, right, result}) cublasLtMatrixLayoutDestroy(each);
    cublasLtMatmulDescDestroy(how);
    cublasLtDestroy(handle);
}

int main() {
    for (float **p : {&a, &b, &c, &d, &bias, &aux}) *p = managed<float>(1024);
    product("row-major batch", CUBLASLT_EPILOGUE_DEFAULT, true, false, true, 2);
    product("relu", CUBLASLT_EPILOGUE_RELU_BIAS, false, false);
    product("gelu", CUBLASLT_EPILOGUE_GELU_AUX_BIAS, true, false);
    product("gelu gradient", CUBLASLT_EPILOGUE_DGELU, false, false);
    product("bias gradient", CUBLASLT_EPILOGUE_BGRADB, false, true);

    cublasInit();
    cublasSgemm('t', 'N', 3, 4, 5, 2, a, 5, b, 6, -1, c, 3);
    cublasStrmm('L', 'u', 'n', 'u', 3, 4, 0.5f, a, 4, c, 3);
    weigh("old products", c, 12);
    printf("dot %.3f, largest at %d\n", cublasSdot(8, a, 1, b, 3), cublasIsamax(12, c, 1));
    int before = cublasGetError();
    cublasSgemv('n', 4, 3, 1, a, 3, b, 1, 0, c, 1);
    int failed = cublasGetError();
    printf("errors %d %d %d\n", before, failed, cublasGetError());
    return cublasShutdown();
}
