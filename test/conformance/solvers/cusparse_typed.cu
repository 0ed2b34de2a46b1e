// cuSPARSE's typed calls: incomplete factors and their pivots, sums, counts, sorts, blocks and banded batches.
// flags: -lcusparse
// tolerance: 1e-4
#include "sparse.h"

static cusparseHandle_t handle;
static cusparseMatDescr_t plain, from_one;
static void *buffer;
const cudaDataType d = CUDA_R_64F, z = CUDA_C_64F, integer = CUDA_R_32I;
const cusparseSolvePolicy_t policy = CUSPARSE_SOLVE_POLICY_NO_LEVEL;

static void factors(const char *label, int n, Array offsets, Array columns, std::vector<Number> values, cusparseMatDescr_t kind, bool boost = false) {
    Array lu(z, values), cholesky(z, values);
    const int entries = lu.count;
    csrilu02Info_t ilu;
    csric02Info_t ic;
    cusparseCreateCsrilu02Info(&ilu), cusparseCreateCsric02Info(&ic);
    double least = 0.5;
    cuDoubleComplex instead = {3, 0};
    int size, status, pivot;
    if (boost) cusparseZcsrilu02_numericBoost(handle, ilu, 1, &least, &instead);
    cusparseZcsrilu02_bufferSize(handle, n, entries, kind, lu, offsets, columns, ilu, &size);
    cusparseZcsrilu02_analysis(handle, n, entries, kind, lu, offsets, columns, ilu, policy, buffer);
    status = cusparseXcsrilu02_zeroPivot(handle, ilu, &pivot), printf("%s: ilu %d at %d,", label, status, pivot);
    cusparseZcsrilu02(handle, n, entries, kind, lu, offsets, columns, ilu, policy, buffer);
    status = cusparseXcsrilu02_zeroPivot(handle, ilu, &pivot), printf(" at %d", pivot), show("", status, lu, entries);
    cusparseZcsric02_bufferSize(handle, n, entries, kind, cholesky, offsets, columns, ic, &size);
    cusparseZcsric02_analysis(handle, n, entries, kind, cholesky, offsets, columns, ic, policy, buffer);
    status = cusparseXcsric02_zeroPivot(handle, ic, &pivot), printf(" ic %d at %d,", status, pivot);
    cusparseZcsric02(handle, n, entries, kind, cholesky, offsets, columns, ic, policy, buffer);
    status = cusparseXcsric02_zeroPivot(handle, ic, &pivot), printf(" at %d", pivot), show("", status, cholesky, entries);
    cusparseDestroyCsrilu02Info(ilu), cusparseDestroyCsric02Info(ic), printf("\n");
}

static void sums() {
    Array ao(integer, {0, 2, 2, 4}), ac(integer, {0, 3, 1, 2}), av(d, {1, 2, 3, 4}), bo(integer, {1, 2, 3, 5}), bc(integer, {4, 2, 1, 3}), bv(d, {4, 5, 6, 7});
    Array co(integer, 4), cc(integer, 8), cv(d, 8);
    const double alpha = 2, beta = -1;
    int entries = 0;
    int status = cusparseXcsrgeam2Nnz(handle, 3, 4, plain, 4, ao, ac, from_one, 4, bo, bc, from_one, co, &entries, buffer);
    printf("geam %d, %d entries;", status, entries);
    show("", cusparseDcsrgeam2(handle, 3, 4, &alpha, plain, 4, av, ao, ac, &beta, from_one, 4, bv, bo, bc, from_one, cv, co, cc, buffer), cv, entries);
    indices("offsets", co, 4), indices("columns", cc, entries), printf("\n");

    Array full(d, 20, 1), counts(integer, 4);
    for (cusparseDirection_t way : {CUSPARSE_DIRECTION_ROW, CUSPARSE_DIRECTION_COLUMN}) {
        status = cusparseDnnz(handle, way, 3, 4, plain, full, 5, counts, &entries);
        printf("nnz %d, %d in all;", status, entries), indices("each", counts, 4), printf("\n");
    }
}

static void sorts() {
    Array rows(integer, {2, 0, 1, 2, 0, 1}), cols(integer, {1, 3, 1, 0, 1, 0}), order(integer, {10, 11, 12, 13, 14, 15});
    printf("by row %d;", cusparseXcoosortByRow(handle, 3, 4, 6, rows, cols, order, buffer));
    indices("rows", rows, 6), indices("columns", cols, 6), indices("order", order, 6), printf("\n");
    Array rows2(integer, {2, 0, 1, 2, 0, 1}), cols2(integer, {1, 3, 1, 0, 1, 0});
    cusparseCreateIdentityPermutation(handle, 6, order);
    printf("by column %d;", cusparseXcoosortByColumn(handle, 3, 4, 6, rows2, cols2, order, buffer));
    indices("rows", rows2, 6), indices("columns", cols2, 6), indices("order", order, 6), printf("\n");

    Array offsets(integer, {1, 4, 4, 7}), columns(integer, {4, 1, 2, 3, 2, 1}), values(d, {1, 2, 3, 4, 5, 6});
    Array starts(integer, 5), where(integer, 6), moved(d, 6);
    for (cusparseAction_t action : {CUSPARSE_ACTION_SYMBOLIC, CUSPARSE_ACTION_NUMERIC}) {
        show("to CSC", cusparseCsr2cscEx2(handle, 3, 4, 6, values, offsets, columns, moved, starts, where, d, action, one_based, CUSPARSE_CSR2CSC_ALG1, buffer), moved, 6);
        indices("starts", starts, 5), indices("rows", where, 6), printf("\n");
    }
    csru2csrInfo_t info;
    size_t bytes;
    cusparseCreateCsru2csrInfo(&info);
    cusparseDcsru2csr_bufferSizeExt(handle, 3, 4, 6, values, offsets, columns, info, &bytes);
    show("sorted", cusparseDcsru2csr(handle, 3, 4, 6, from_one, values, offsets, columns, info, buffer), values, 6), indices("columns", columns, 6);
    show(" unsorted", cusparseDcsr2csru(handle, 3, 4, 6, from_one, values, offsets, columns, info, buffer), values, 6), indices("columns", columns, 6);
    cusparseDestroyCsru2csrInfo(info), printf("\n");
    printf("cscsort %d;", cusparseXcscsort(handle, 4, 3, 6, from_one, offsets, columns, order, buffer));
    indices("rows", columns, 6), indices("order", order, 6);
    printf(" to COO %d;", cusparseXcsr2coo(handle, offsets, 6, 3, where, one_based)), indices("rows", where, 6);
    printf(" to CSR %d;", cusparseXcoo2csr(handle, where, 6, 4, starts, one_based)), indices("offsets", starts, 5);
    printf(" empty %d;", cusparseXcoo2csr(handle, nullptr, 0, 4, starts, one_based)), indices("offsets", starts, 5), printf("\n");
}

static void blocks(cusparseDirection_t way) {
    Sparse a(csr, 5, 3, d);
    Array offsets(integer, 4), columns(integer, 6), values(d, 24, 1), x(d, 20, 1), y(d, 20, 2);
    const double alpha = 2, beta = -1;
    int count = 0;
    cusparseXcsr2bsrNnz(handle, way, 5, 3, plain, a.major, a.minor, 2, from_one, offsets, &count);
    show("blocks", cusparseDcsr2bsr(handle, way, 5, 3, plain, a.values, a.major, a.minor, 2, from_one, values, offsets, columns), values);
    indices("offsets", offsets, 4), indices("columns", columns, count);
    show(" mv", cusparseDbsrmv(handle, way, N, 3, 2, count, &alpha, from_one, values, offsets, columns, 2, x, &beta, y), y);
    show(" mm", cusparseDbsrmm(handle, way, N, N, 3, 2, 2, count, &alpha, from_one, values, offsets, columns, 2, x, 5, &beta, y, 7), y);
    cusparseSpMatDescr_t b;
    cusparseCreateBsr(&b, 3, 2, count, 2, 2, offsets, columns, values, narrow, narrow, one_based, d, way == CUSPARSE_DIRECTION_ROW ? by_row : by_column);
    int64_t rows, cols, entries;
    cusparseSpMatGetSize(b, &rows, &cols, &entries), printf(" size %d %d %d;", (int)rows, (int)cols, (int)entries);
    Array c(d, 20, 3);
    show(" generic", cusparseSpMM(handle, N, N, &alpha, b, x.matrix(4, 2, by_column), &beta, c.matrix(6, 2, by_column), d, CUSPARSE_SPMM_ALG_DEFAULT, buffer), c);
    a.values.count = 4 * count;
    show(" back", cusparseDbsr2csr(handle, way, 3, 2, from_one, values, offsets, columns, 2, plain, a.values, a.major, a.minor), a.values);
    indices("offsets", a.major, 7), indices("columns", a.minor, 4 * count), printf("\n");
}

static void bands(int algorithm) {
    const int m = 5, count = 2;
    Array band[5] = {{z, m * count, 1}, {z, m * count, 2}, {z, m * count, 3}, {z, m * count, 4}, {z, m * count, 5}}, x(z, m * count, 6);
    for (int i = 0; i < m * count; i++) {
        band[2].set(i, band[2].get(i) + 12.0);
        for (int k = 0; k < 5; k++)
            if (i / count + k - 2 < 0 || i / count + k - 2 >= m) band[k].set(i, 0);
    }
    show(algorithm < 3 ? "three bands" : "five bands",
         algorithm < 3 ? cusparseZgtsvInterleavedBatch(handle, algorithm, m, band[1], band[2], band[3], x, count, buffer)
                       : cusparseZgpsvInterleavedBatch(handle, 0, m, band[0], band[1], band[2], band[3], band[4], x, count, buffer), x);
    printf("\n");
}

int main() {
    cusparseCreate(&handle), cusparseCreateMatDescr(&plain), cusparseCreateMatDescr(&from_one);
    cusparseSetMatIndexBase(from_one, one_based);
    buffer = scratch();
    sums(), sorts(), blocks(CUSPARSE_DIRECTION_ROW), blocks(CUSPARSE_DIRECTION_COLUMN);
    for (int algorithm = 0; algorithm < 4; algorithm++) bands(algorithm);
    const Number i(0, 1);
    factors("Hermitian", 4, {integer, {0, 3, 6, 10, 12}}, {integer, {0, 1, 2, 0, 1, 2, 0, 1, 2, 3, 2, 3}},
            {4, 1.0 + i, -i, 1.0 - i, 5, 2.0 - i, i, 2.0 + i, 6, 1, 1, 3}, plain);
    factors("lower half", 3, {integer, {1, 2, 4, 6}}, {integer, {1, 1, 2, 2, 3}}, {4, 2, 5, 1, 3}, from_one);
    for (bool boost : {false, true}) {
        factors("singular", 3, {integer, {1, 3, 6, 8}}, {integer, {1, 2, 1, 2, 3, 2, 3}}, {1, 2, 2, 4, 1, 1, 5}, from_one, boost);
        factors("last pivot", 2, {integer, {0, 2, 4}}, {integer, {0, 1, 0, 1}}, {1, 2, 2, 4}, plain, boost);
    }
    factors("indefinite", 2, {integer, {0, 2, 4}}, {integer, {0, 1, 0, 1}}, {1, 2, 2, 1}, plain);
    factors("no diagonal", 3, {integer, {1, 2, 3, 4}}, {integer, {1, 1, 3}}, {4, 2, 5}, from_one);
    return cusparseDestroy(handle);
}
