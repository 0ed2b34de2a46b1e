// What cuSPARSE makes of bad and of empty arguments.
// flags: -lcusparse
#include "sparse.h"

#define STATUS(call) printf("%d %s\n", (int)(call), #call)

int main() {
    const cudaDataType s = CUDA_R_32F;
    const float one = 1, two = 2;
    cusparseHandle_t h;
    cusparseMatDescr_t kind, symmetric;
    cusparseSpMatDescr_t m, none;
    cusparseDnMatDescr_t dense;
    cusparseDnVecDescr_t v;
    cusparseSpVecDescr_t sv;
    cudaStream_t stream;
    size_t bytes;
    int number;
    cusparseCreate(&h), cusparseCreateMatDescr(&kind), cusparseCreateMatDescr(&symmetric);
    cusparseSetMatType(symmetric, CUSPARSE_MATRIX_TYPE_SYMMETRIC);
    Sparse a(csr, 4, 6, s), square(csr, 4, 4, s), listed(coo, 4, 4, s);
    Array x(s, 64, 1), y(s, 64, 2), zeros(CUDA_R_32I, 8);
    void *buffer = scratch();
    for (int status = 0; status < 13; status++) printf("%s\n", cusparseGetErrorName((cusparseStatus_t)status));
    for (int status = 0; status < 13; status++) printf("%s\n", cusparseGetErrorString((cusparseStatus_t)status));

    STATUS(cusparseCreate(nullptr));
    STATUS(cusparseDestroy(nullptr));
    STATUS(cusparseGetStream(nullptr, &stream));
    STATUS(cusparseGetVersion(nullptr, &number));
    STATUS(cusparseSetPointerMode(h, (cusparsePointerMode_t)2));
    STATUS(cusparseSetMatIndexBase(kind, (cusparseIndexBase_t)2));
    STATUS(cusparseSetMatType(nullptr, CUSPARSE_MATRIX_TYPE_GENERAL));
    STATUS(cusparseDestroyMatDescr(nullptr));
    STATUS(cusparseDestroySpMat(nullptr));
    STATUS(cusparseDestroyDnVec(nullptr));
    STATUS(cusparseDestroyDnMat(nullptr));
    STATUS(cusparseDestroyCsrilu02Info(nullptr));
    STATUS(cusparseSpSV_destroyDescr(nullptr));
    STATUS(cusparseSpGEMM_destroyDescr(nullptr));

    STATUS(cusparseCreateDnVec(&v, -1, x, s));
    STATUS(cusparseCreateDnVec(&v, 0, nullptr, s));
    STATUS(cusparseCreateDnVec(&v, 0, x, s));
    STATUS(cusparseCreateDnVec(&v, 4, nullptr, s));
    STATUS(cusparseCreateDnVec(&v, 4, x, (cudaDataType)63));
    STATUS(cusparseDnVecSetValues(x.vector(4), nullptr));
    STATUS(cusparseCreateSpVec(&sv, 2, 3, a.minor, x, narrow, zero_based, s));
    STATUS(cusparseCreateSpVec(&sv, 4, 3, nullptr, x, narrow, zero_based, s));
    STATUS(cusparseCreateDnMat(&dense, 4, 3, 3, x, s, by_column));
    STATUS(cusparseCreateDnMat(&dense, 4, 3, 3, x, s, by_row));
    STATUS(cusparseCreateDnMat(&dense, 0, 3, 0, nullptr, s, by_column));
    STATUS(cusparseCreateDnMat(&dense, 4, 3, 4, nullptr, s, by_column));
    STATUS(cusparseCreateDnMat(&dense, 4, 3, 4, x, s, (cusparseOrder_t)0));
    STATUS(cusparseDnMatSetStridedBatch(x.matrix(4, 3, by_row), 0, 16));
    STATUS(cusparseDnMatSetStridedBatch(x.matrix(4, 3, by_row), 2, 3));
    STATUS(cusparseDnMatSetStridedBatch(x.matrix(4, 3, by_row), 2, 0));
    STATUS(cusparseCreateCsr(&m, -1, 4, 0, a.major, a.minor, x, narrow, narrow, zero_based, s));
    STATUS(cusparseCreateCsr(&m, 2, 2, 5, a.major, a.minor, x, narrow, narrow, zero_based, s));
    STATUS(cusparseCreateCsr(&m, 4, 4, 5, nullptr, a.minor, x, narrow, narrow, zero_based, s));
    STATUS(cusparseCreateCsr(&m, 4, 4, 5, a.major, nullptr, x, narrow, narrow, zero_based, s));
    STATUS(cusparseCreateCsr(&m, 4, 4, 5, a.major, a.minor, nullptr, narrow, narrow, zero_based, s));
    STATUS(cusparseCreateCsr(&m, 4, 4, 5, a.major, a.minor, x, wide, narrow, zero_based, s));
    STATUS(cusparseCreateCsr(&m, 4, 4, 5, a.major, a.minor, x, narrow, wide, zero_based, s));
    STATUS(cusparseCreateCsr(&m, 4, 4, 5, a.major, a.minor, x, CUSPARSE_INDEX_16U, CUSPARSE_INDEX_16U, zero_based, s));
    STATUS(cusparseCreateCsr(&m, 4, 1L << 32, 5, a.major, a.minor, x, narrow, narrow, zero_based, s));
    STATUS(cusparseCreateCsr(&m, 4, 4, 5, a.major, a.minor, x, narrow, narrow, (cusparseIndexBase_t)2, s));
    STATUS(cusparseCsrSetPointers(listed.matrix, listed.major, listed.minor, listed.values));
    STATUS(cusparseCooSetStridedBatch(Sparse(csr, 4, 4, s).matrix, 1, 0));
    STATUS(cusparseSpMatGetAttribute(a.matrix, CUSPARSE_SPMAT_FILL_MODE, &bytes, sizeof bytes));
    STATUS(cusparseSpMatGetSize(a.matrix, nullptr, nullptr, nullptr));

    const cusparseSpMVAlg_t mv = CUSPARSE_SPMV_ALG_DEFAULT;
    STATUS(cusparseSpMV_bufferSize(nullptr, N, &one, a.matrix, x.vector(6), &one, y.vector(4), s, mv, &bytes));
    STATUS(cusparseSpMV_bufferSize(h, N, nullptr, a.matrix, x.vector(6), &one, y.vector(4), s, mv, &bytes));
    STATUS(cusparseSpMV_bufferSize(h, N, &one, nullptr, x.vector(6), &one, y.vector(4), s, mv, &bytes));
    STATUS(cusparseSpMV_bufferSize(h, N, &one, a.matrix, x.vector(7), &one, y.vector(4), s, mv, &bytes));
    STATUS(cusparseSpMV_bufferSize(h, N, &one, a.matrix, x.vector(6), &one, y.vector(5), s, mv, &bytes));
    STATUS(cusparseSpMV_bufferSize(h, (cusparseOperation_t)3, &one, a.matrix, x.vector(6), &one, y.vector(4), s, mv, &bytes));
    STATUS(cusparseSpMV_bufferSize(h, N, &one, a.matrix, x.vector(6), &one, y.vector(4), s, mv, nullptr));
    STATUS(cusparseSpMV(h, N, &one, a.matrix, x.vector(6), &one, y.vector(4), s, CUSPARSE_SPMV_COO_ALG2, buffer));
    STATUS(cusparseSpMV(h, N, &one, listed.matrix, x.vector(4), &one, y.vector(4), s, CUSPARSE_SPMV_CSR_ALG1, buffer));
    const cusparseSpMMAlg_t mm = CUSPARSE_SPMM_ALG_DEFAULT;
    STATUS(cusparseSpMM_bufferSize(h, N, N, &one, a.matrix, x.matrix(5, 2, by_row), &one, y.matrix(4, 2, by_row), s, mm, &bytes));
    STATUS(cusparseSpMM_bufferSize(h, N, N, &one, a.matrix, x.matrix(6, 2, by_row), &one, y.matrix(4, 3, by_row), s, mm, &bytes));
    STATUS(cusparseSpMM(h, N, N, &one, a.matrix, x.matrix(6, 2, by_row), &one, y.matrix(4, 2, by_row), s, CUSPARSE_SPMM_COO_ALG4, buffer));
    STATUS(cusparseSDDMM_bufferSize(h, N, N, &one, x.matrix(4, 2, by_row), y.matrix(3, 6, by_row), &one, a.matrix, s, CUSPARSE_SDDMM_ALG_DEFAULT, &bytes));
    STATUS(cusparseSparseToDense_bufferSize(h, a.matrix, x.matrix(4, 5, by_row), CUSPARSE_SPARSETODENSE_ALG_DEFAULT, &bytes));
    STATUS(cusparseSparseToDense_bufferSize(h, a.matrix, Array(CUDA_R_64F, 64).matrix(4, 6, by_row), CUSPARSE_SPARSETODENSE_ALG_DEFAULT, &bytes));
    cusparseCreateSpVec(&sv, 6, 2, a.minor, x, narrow, zero_based, s);
    STATUS(cusparseGather(h, y.vector(5), sv));
    STATUS(cusparseGather(h, y.vector(7), sv));

    cusparseSpSVDescr_t solve;
    cusparseSpGEMMDescr_t product;
    cusparseSpSV_createDescr(&solve), cusparseSpGEMM_createDescr(&product);
    STATUS(cusparseSpSV_bufferSize(h, N, &one, a.matrix, x.vector(6), y.vector(4), s, CUSPARSE_SPSV_ALG_DEFAULT, solve, &bytes));
    STATUS(cusparseSpSV_solve(h, N, &one, square.matrix, x.vector(4), y.vector(4), s, CUSPARSE_SPSV_ALG_DEFAULT, solve));
    cusparseCreateCsr(&none, 4, 4, 0, zeros, nullptr, nullptr, narrow, narrow, zero_based, s);
    const cusparseSpGEMMAlg_t gemm = CUSPARSE_SPGEMM_DEFAULT;
    STATUS(cusparseSpGEMM_workEstimation(h, T, N, &one, square.matrix, square.matrix, &one, none, s, gemm, product, &bytes, nullptr));
    STATUS(cusparseSpGEMM_workEstimation(h, N, N, &one, listed.matrix, square.matrix, &one, none, s, gemm, product, &bytes, nullptr));
    STATUS(cusparseSpGEMM_workEstimation(h, N, N, &one, a.matrix, square.matrix, &one, none, s, gemm, product, &bytes, nullptr));

    csrilu02Info_t ilu;
    csric02Info_t ic;
    cusparseCreateCsrilu02Info(&ilu), cusparseCreateCsric02Info(&ic);
    STATUS(cusparseScsrilu02_bufferSize(h, -1, 4, kind, square.values, square.major, square.minor, ilu, &number));
    STATUS(cusparseScsrilu02_bufferSize(h, 4, square.entries, symmetric, square.values, square.major, square.minor, ilu, &number));
    STATUS(cusparseScsric02_bufferSize(h, 4, square.entries, symmetric, square.values, square.major, square.minor, ic, &number));
    STATUS(cusparseXcsrilu02_zeroPivot(h, ilu, &number));
    STATUS(cusparseSgtsv2_bufferSizeExt(h, 2, 1, x, x, x, y, 2, &bytes));
    STATUS(cusparseSgtsv2(h, 2, 1, x, x, x, y, 2, buffer));
    STATUS(cusparseSgtsv2(h, 4, 1, x, x, x, y, 3, buffer));
    STATUS(cusparseSgtsv2(h, 4, 0, x, x, x, y, 4, buffer));
    STATUS(cusparseSgtsv2StridedBatch(h, 4, x, x, x, y, 2, 3, buffer));
    STATUS(cusparseSgtsvInterleavedBatch_bufferSizeExt(h, 3, 4, x, x, x, y, 2, &bytes));
    STATUS(cusparseXcoo2csr(nullptr, listed.major, 4, 4, y, zero_based));
    STATUS(cusparseXcoo2csr(h, listed.major, -1, 4, y, zero_based));

    Array kept(s, {1, 2, 3, 4});
    show("no entries", cusparseSpMV(h, N, &one, none, x.vector(4), &two, kept.vector(4), s, mv, buffer), kept, 4), printf("\n");
    STATUS(cudaGetLastError());
    return cusparseDestroy(h);
}
