// cuSPARSE's generic calls across formats, operations, index widths and types, in batches and in a graph.
// flags: -lcusparse
// tolerance: 1e-4
#include "sparse.h"
#include <cmath>

static cusparseHandle_t handle;
static void *buffer;
static size_t bytes;

struct Types {
    cudaDataType a, x, y, compute;
};

static void products(Types t, cusparseFormat_t format, cusparseOperation_t op, cusparseIndexType_t index) {
    Array alpha(t.compute, {Number(2, 1)}), beta(t.compute, {Number(-1, 2)});
    Sparse a(format, 4, 6, t.a, index, index == wide ? one_based : zero_based);
    const int m = op == N ? 4 : 6, k = 10 - m;
    printf("types %d %d %d %d, format %d, op %d, index %d: ", t.a, t.x, t.y, t.compute, format, op, index);
    Array x(t.x, 64, 1), y(t.y, 64, 2);
    show("mv", cusparseSpMV(handle, op, alpha, a.matrix, x.vector(k), beta, y.vector(m), t.compute, CUSPARSE_SPMV_ALG_DEFAULT, buffer), y);
    for (cusparseOperation_t right : {N, T, H}) {
        Array c(t.y, 64, 3);
        cusparseOrder_t order = right == T ? by_column : by_row;
        cusparseDnMatDescr_t b = right == N ? x.matrix(k, 3, order) : x.matrix(3, k, order);
        show(" mm", cusparseSpMM(handle, op, right, alpha, a.matrix, b, beta, c.matrix(m, 3, right == H ? by_column : order), t.compute, CUSPARSE_SPMM_ALG_DEFAULT, buffer), c);
    }
    if (op == H) return (void)printf("\n");  // SDDMM is not defined for it.
    Sparse c(format, 4, 6, t.y, index);
    cusparseDnMatDescr_t left = op == N ? x.matrix(4, 3, by_row) : x.matrix(3, 4, by_row), right = x.matrix(3, 6, by_column);
    int status = cusparseSDDMM_bufferSize(handle, op, N, alpha, left, right, beta, c.matrix, t.compute, CUSPARSE_SDDMM_ALG_DEFAULT, &bytes);
    show(" sddmm", status ? status : cusparseSDDMM(handle, op, N, alpha, left, right, beta, c.matrix, t.compute, CUSPARSE_SDDMM_ALG_DEFAULT, buffer), c.values);
    printf("\n");
}

static void solves(cudaDataType type, cusparseFormat_t format, cusparseOperation_t op, int variant) {
    Array alpha(type, {Number(2, 1)}), x(type, 64, 1), y(type, 64, 2), c(type, 64, 3);
    Sparse a(format, 5, 5, type, variant ? wide : narrow, variant ? one_based : zero_based);
    a.triangle(variant ? CUSPARSE_FILL_MODE_UPPER : CUSPARSE_FILL_MODE_LOWER, variant == 2 ? CUSPARSE_DIAG_TYPE_UNIT : CUSPARSE_DIAG_TYPE_NON_UNIT);
    printf("type %d, format %d, op %d, variant %d: ", type, format, op, variant);
    cusparseSpSVDescr_t one;
    cusparseSpSV_createDescr(&one);
    cusparseDnVecDescr_t in = x.vector(5), out = y.vector(5);
    int status = cusparseSpSV_bufferSize(handle, op, alpha, a.matrix, in, out, type, CUSPARSE_SPSV_ALG_DEFAULT, one, &bytes);
    if (!status) status = cusparseSpSV_analysis(handle, op, alpha, a.matrix, in, out, type, CUSPARSE_SPSV_ALG_DEFAULT, one, buffer);
    show("sv", status ? status : cusparseSpSV_solve(handle, op, alpha, a.matrix, in, out, type, CUSPARSE_SPSV_ALG_DEFAULT, one), y);
    cusparseSpSV_destroyDescr(one);
    cusparseSpSMDescr_t many;
    cusparseSpSM_createDescr(&many);
    cusparseOperation_t right = variant == 1 ? T : N;
    cusparseDnMatDescr_t b = variant == 1 ? x.matrix(3, 5, by_column) : x.matrix(5, 3, by_row), result = c.matrix(5, 3, variant ? by_column : by_row);
    status = cusparseSpSM_bufferSize(handle, op, right, alpha, a.matrix, b, result, type, CUSPARSE_SPSM_ALG_DEFAULT, many, &bytes);
    if (!status) status = cusparseSpSM_analysis(handle, op, right, alpha, a.matrix, b, result, type, CUSPARSE_SPSM_ALG_DEFAULT, many, buffer);
    show(" sm", status ? status : cusparseSpSM_solve(handle, op, right, alpha, a.matrix, b, result, type, CUSPARSE_SPSM_ALG_DEFAULT, many), c);
    cusparseSpSM_destroyDescr(many);
    printf("\n");
}

static void updates() {
    const cudaDataType type = CUDA_R_64F;
    const double one = 1;
    Sparse a(csr, 5, 5, type);
    Array x(type, 64, 1), y(type, 5), c(type, 12), diagonal(type, {1, 2, 1, 2, 1});
    cusparseSpSVDescr_t plan;
    cusparseSpSMDescr_t many;
    cusparseSpSV_createDescr(&plan), cusparseSpSM_createDescr(&many);
    cusparseDnVecDescr_t in = x.vector(5), out = y.vector(5);
    cusparseDnMatDescr_t b = x.matrix(5, 2, by_column), result = c.matrix(5, 2, by_column);
    cusparseSpSV_bufferSize(handle, N, &one, a.matrix, in, out, type, CUSPARSE_SPSV_ALG_DEFAULT, plan, &bytes);
    cusparseSpSV_analysis(handle, N, &one, a.matrix, in, out, type, CUSPARSE_SPSV_ALG_DEFAULT, plan, scratch());
    cusparseSpSM_bufferSize(handle, N, N, &one, a.matrix, b, result, type, CUSPARSE_SPSM_ALG_DEFAULT, many, &bytes);
    cusparseSpSM_analysis(handle, N, N, &one, a.matrix, b, result, type, CUSPARSE_SPSM_ALG_DEFAULT, many, scratch());
    auto solve = [&](const char *label) {
        show(label, cusparseSpSV_solve(handle, N, &one, a.matrix, in, out, type, CUSPARSE_SPSV_ALG_DEFAULT, plan), y, 5);
        show(" sm", cusparseSpSM_solve(handle, N, N, &one, a.matrix, b, result, type, CUSPARSE_SPSM_ALG_DEFAULT, many), c, 5);
        printf("\n");
    };
    solve("analysed");
    for (int i = 0; i < a.entries; i++) a.values.set(i, a.values.get(i) * 0.5);
    solve("values changed unannounced");
    cusparseSpSV_updateMatrix(handle, plan, a.values, CUSPARSE_SPSV_UPDATE_GENERAL);
    cusparseSpSM_updateMatrix(handle, many, a.values, CUSPARSE_SPSM_UPDATE_GENERAL);
    solve("all updated");
    cusparseSpSV_updateMatrix(handle, plan, diagonal, CUSPARSE_SPSV_UPDATE_DIAGONAL);
    cusparseSpSM_updateMatrix(handle, many, diagonal, CUSPARSE_SPSM_UPDATE_DIAGONAL);
    solve("diagonal updated");
    show("in place", cusparseSpSV_solve(handle, N, &one, a.matrix, in, in, type, CUSPARSE_SPSV_ALG_DEFAULT, plan), x, 5);
    printf("\n");
}

static void sparse_products(cudaDataType type, cusparseIndexType_t index, cusparseSpGEMMAlg_t algorithm, double keep) {
    Array alpha(type, {Number(2, 1)}), beta(type, {Number(keep)});
    Sparse a(csr, 3, 2, type, index, one_based), b(csr, 2, 4, type, index, one_based), c(csr, 3, 4, type, index, one_based);
    cusparseSpMatDescr_t out;
    cusparseCreateCsr(&out, 3, 4, 0, nullptr, nullptr, nullptr, index, index, one_based, type);
    cusparseSpGEMMDescr_t plan;
    cusparseSpGEMM_createDescr(&plan);
    size_t first = 0, second = 0, third = 0;
    int64_t products = 0, rows, cols, entries = 0;
    printf("spgemm type %d, index %d, algorithm %d, beta %d:", type, index, algorithm, (int)keep);
#define OPERANDS handle, N, N, alpha, a.matrix, b.matrix, beta, out, type, algorithm, plan
    int status = cusparseSpGEMM_workEstimation(OPERANDS, &first, nullptr);
    if (!status) status = cusparseSpGEMM_workEstimation(OPERANDS, &first, scratch());
    if (!status) status = cusparseSpGEMM_getNumProducts(plan, &products);
    if (algorithm >= CUSPARSE_SPGEMM_ALG2) {
        if (!status) status = cusparseSpGEMM_estimateMemory(OPERANDS, 0.5f, &third, nullptr, nullptr);
        if (!status) status = cusparseSpGEMM_estimateMemory(OPERANDS, 0.5f, &third, scratch(), &second);
    } else if (!status)
        status = cusparseSpGEMM_compute(OPERANDS, &second, nullptr);
    if (!status) status = cusparseSpGEMM_compute(OPERANDS, &second, scratch());
    cusparseSpMatGetSize(out, &rows, &cols, &entries);
    cusparseCsrSetPointers(out, c.major, c.minor, c.values);
    c.values.count = entries;
    show("", status ? status : cusparseSpGEMM_copy(OPERANDS), c.values, entries);
    if (!status) printf(" %d products;", (int)products), indices("offsets", c.major, 4), indices("columns", c.minor, entries);
    printf("\n");
    cusparseSpGEMM_destroyDescr(plan);
}

static void reused_product() {
    const cudaDataType type = CUDA_R_32F;
    const cusparseSpGEMMAlg_t algorithm = CUSPARSE_SPGEMM_DEFAULT;
    Sparse a(csr, 3, 2, type), b(csr, 2, 4, type);
    Array offsets(CUDA_R_32I, 4), columns(CUDA_R_32I, 12), values(type, 12);
    cusparseSpMatDescr_t c;
    cusparseCreateCsr(&c, 3, 4, 0, offsets, nullptr, nullptr, narrow, narrow, zero_based, type);
    cusparseSpGEMMDescr_t plan;
    cusparseSpGEMM_createDescr(&plan);
    size_t size[5] = {};
    int64_t rows, cols, entries;
    auto room = [](int turn) { return turn ? scratch() : nullptr; };
    for (int turn : {0, 1}) cusparseSpGEMMreuse_workEstimation(handle, N, N, a.matrix, b.matrix, c, algorithm, plan, size, room(turn));
    for (int turn : {0, 1}) cusparseSpGEMMreuse_nnz(handle, N, N, a.matrix, b.matrix, c, algorithm, plan, size + 1, room(turn), size + 2, room(turn), size + 3, room(turn));
    cusparseSpMatGetSize(c, &rows, &cols, &entries);
    cusparseCsrSetPointers(c, offsets, columns, values);
    for (int turn : {0, 1}) cusparseSpGEMMreuse_copy(handle, N, N, a.matrix, b.matrix, c, algorithm, plan, size + 4, room(turn));
    for (float beta : {0, 2}) {
        const float alpha = 3;
        show("reuse", cusparseSpGEMMreuse_compute(handle, N, N, &alpha, a.matrix, b.matrix, &beta, c, type, algorithm, plan), values, entries);
        indices("offsets", offsets, 4), indices("columns", columns, entries), printf("\n");
        a.values.set(0, 7);
    }
}

static void conversions(cusparseFormat_t format, cudaDataType type, cusparseOrder_t order, cusparseIndexType_t index) {
    Sparse a(format, 3, 4, type, index, one_based);
    Array full(type, 20, 1), major(a.major.type, 12), minor(a.major.type, 12), values(type, 12);
    cusparseDnMatDescr_t dense = full.matrix(3, 4, order);
    printf("format %d, type %d, order %d: ", format, type, order);
    show("to dense", cusparseSparseToDense(handle, a.matrix, dense, CUSPARSE_SPARSETODENSE_ALG_DEFAULT, buffer), full);
    cusparseSpMatDescr_t b;
    if (format == coo) cusparseCreateCoo(&b, 3, 4, 0, nullptr, nullptr, nullptr, index, one_based, type);
    else (format == csr ? cusparseCreateCsr : cusparseCreateCsc)(&b, 3, 4, 0, major, nullptr, nullptr, index, index, one_based, type);
    cusparseDenseToSparse_bufferSize(handle, dense, b, CUSPARSE_DENSETOSPARSE_ALG_DEFAULT, &bytes);
    printf(" analysis %d;", cusparseDenseToSparse_analysis(handle, dense, b, CUSPARSE_DENSETOSPARSE_ALG_DEFAULT, buffer));
    indices("major", major, 5);
    int64_t rows, cols, entries;
    cusparseSpMatGetSize(b, &rows, &cols, &entries);
    (format == coo ? cusparseCooSetPointers : format == csr ? cusparseCsrSetPointers : cusparseCscSetPointers)(b, major, minor, values);
    show(" back", cusparseDenseToSparse_convert(handle, dense, b, CUSPARSE_DENSETOSPARSE_ALG_DEFAULT, buffer), values);
    indices("major", major, format == coo ? entries : 5), indices("minor", minor, entries), printf("\n");
}

static void vectors(cudaDataType type, cudaDataType compute) {
    Array alpha(compute, {Number(2, 1)}), beta(compute, {Number(-1, 2)}), at(CUDA_R_64I, {2, 3, 6}), x(type, 3, 4), y(type, 6, 2), dot(compute, 1);
    cusparseSpVecDescr_t sparse;
    cusparseCreateSpVec(&sparse, 6, 3, at, x, wide, one_based, type);
    printf("type %d:", type);
    for (cusparseOperation_t op : {N, H}) show(" dot", cusparseSpVV(handle, op, sparse, y.vector(6), dot, compute, buffer), dot);
    show(" axpby", cusparseAxpby(handle, alpha, sparse, beta, y.vector(6)), y);
    show(" rot", cusparseRot(handle, alpha, beta, sparse, y.vector(6)), y), show(" x", 0, x);
    show(" scatter", cusparseScatter(handle, sparse, y.vector(6)), y);
    printf("\n");
}

static void batches(cusparseFormat_t format, bool shared) {
    const cudaDataType type = CUDA_R_32F;
    const float one = 1, zero = 0;
    Sparse a(format, 4, 6, type);
    for (int i = 0; i < a.entries; i++) {
        a.minor.set(a.entries + i, a.minor.get(i)), a.values.set(a.entries + i, i % 5);
        if (format == coo) a.major.set(a.entries + i, a.major.get(i));
    }
    Array b(type, 64, 1), c(type, 64, 2);
    cusparseDnMatDescr_t right = b.matrix(6, 3, by_column), out = c.matrix(4, 3, by_column);
    if (!shared) format == coo ? cusparseCooSetStridedBatch(a.matrix, 2, a.entries) : cusparseCsrSetStridedBatch(a.matrix, 2, 0, a.entries);
    cusparseDnMatSetStridedBatch(right, 2, 24), cusparseDnMatSetStridedBatch(out, 2, 16);
    show("batch", cusparseSpMM(handle, N, N, &one, a.matrix, right, &zero, out, type, format == coo ? CUSPARSE_SPMM_COO_ALG4 : CUSPARSE_SPMM_CSR_ALG2, buffer), c);
    if (format == csr && !shared) {
        a.values.count *= 2;
        show(" sddmm", cusparseSDDMM(handle, N, T, &one, out, right, &one, a.matrix, type, CUSPARSE_SDDMM_ALG_DEFAULT, buffer), a.values);
    }
    printf("\n");
}

static void captured() {
    const cudaDataType type = CUDA_R_32F;
    Sparse a(csr, 5, 5, type);
    Array alpha(type, {Number(1)}), beta(type, 1), x(type, 5, 1), y(type, {NAN, NAN, NAN, NAN, NAN});
    cusparseDnVecDescr_t in = x.vector(5), out = y.vector(5);
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t runnable;
    cudaStreamCreate(&stream), cusparseSetStream(handle, stream), cusparseSetPointerMode(handle, CUSPARSE_POINTER_MODE_DEVICE);
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    cusparseSpMV(handle, N, alpha, a.matrix, in, beta, out, type, CUSPARSE_SPMV_ALG_DEFAULT, buffer);
    cusparseDestroyDnVec(in), cusparseDestroyDnVec(out), cusparseDestroySpMat(a.matrix);
    cudaStreamEndCapture(stream, &graph), cudaGraphInstantiate(&runnable, graph, 0);
    show("graph", cudaGraphLaunch(runnable, stream), y, 5);
    alpha.set(0, 2), beta.set(0, 1);
    show(" again", cudaGraphLaunch(runnable, stream), y, 5), printf("\n");
}

int main() {
    cusparseCreate(&handle);
    buffer = scratch();
    const cudaDataType s = CUDA_R_32F, d = CUDA_R_64F, c = CUDA_C_32F, z = CUDA_C_64F, h = CUDA_R_16F, b = CUDA_R_16BF, i8 = CUDA_R_8I, i32 = CUDA_R_32I;
    for (cusparseFormat_t format : {csr, csc, coo})
        for (cusparseOperation_t op : {N, T, H}) products({d, d, d, d}, format, op, narrow), products({c, c, c, c}, format, op, wide);
    for (Types t : {Types{z, z, z, z}, {h, h, h, s}, {h, h, s, s}, {b, b, b, s}, {b, b, s, s}, {i8, i8, i32, i32}, {i8, i8, s, s}, {s, d, d, d}, {s, c, c, c},
                    {d, z, z, z}, {s, s, s, d}, {d, d, d, s}, {d, s, s, s}, {s, s, d, d}, {h, s, s, s}})
        products(t, csr, N, narrow);
    for (cusparseFormat_t format : {csr, csc, coo})
        for (cusparseOperation_t op : {N, T, H})
            for (int variant : {0, 1, 2}) solves(variant == 2 ? s : z, format, op, variant);
    updates();
    sparse_products(z, narrow, CUSPARSE_SPGEMM_DEFAULT, 0), sparse_products(d, wide, CUSPARSE_SPGEMM_ALG1, 0);
    sparse_products(s, narrow, CUSPARSE_SPGEMM_ALG2, 0), sparse_products(s, narrow, CUSPARSE_SPGEMM_ALG3, 0);
    sparse_products(s, narrow, CUSPARSE_SPGEMM_DEFAULT, 2), sparse_products(h, narrow, CUSPARSE_SPGEMM_DEFAULT, 0);
    reused_product();
    conversions(csr, h, by_row, wide), conversions(csc, z, by_row, narrow), conversions(coo, d, by_column, wide), conversions(coo, i8, by_row, narrow);
    vectors(s, s), vectors(z, z), vectors(h, s);
    for (bool shared : {false, true}) batches(csr, shared), batches(coo, shared);
    captured();
    return cusparseDestroy(handle);
}
