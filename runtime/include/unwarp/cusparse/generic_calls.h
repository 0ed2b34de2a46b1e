/* Part of cusparse.h: the calls whose operands are descriptors. None uses the buffer it is given.
 */
#ifndef UNWARP_CUSPARSE_GENERIC_CALLS_H
#define UNWARP_CUSPARSE_GENERIC_CALLS_H

/* Each of these has a twin for constant operands. */
#define UNWARP_CUSPARSE_COMPRESSED(Const, Void, Format)                                            \
  cusparseStatus_t cusparseCreate##Const##Format(                                                  \
      cusparse##Const##SpMatDescr_t *A, int64_t Rows, int64_t Columns, int64_t Count,              \
      Void *Offsets, Void *Minor, Void *Values, cusparseIndexType_t OffsetType,                    \
      cusparseIndexType_t IndexType, cusparseIndexBase_t Base, cudaDataType Type);                 \
  cusparseStatus_t cusparse##Const##Format##Get(                                                   \
      cusparse##Const##SpMatDescr_t A, int64_t *Rows, int64_t *Columns, int64_t *Count,            \
      Void **Offsets, Void **Minor, Void **Values, cusparseIndexType_t *OffsetType,                \
      cusparseIndexType_t *IndexType, cusparseIndexBase_t *Base, cudaDataType *Type);
#define UNWARP_CUSPARSE_DESCRIPTORS(Const, Void)                                                   \
  UNWARP_CUSPARSE_COMPRESSED(Const, Void, Csr)                                                     \
  UNWARP_CUSPARSE_COMPRESSED(Const, Void, Csc)                                                     \
  cusparseStatus_t cusparseCreate##Const##Coo(                                                     \
      cusparse##Const##SpMatDescr_t *A, int64_t Rows, int64_t Columns, int64_t Count, Void *Major, \
      Void *Minor, Void *Values, cusparseIndexType_t IndexType, cusparseIndexBase_t Base,          \
      cudaDataType Type);                                                                          \
  cusparseStatus_t cusparse##Const##CooGet(                                                        \
      cusparse##Const##SpMatDescr_t A, int64_t *Rows, int64_t *Columns, int64_t *Count,            \
      Void **Major, Void **Minor, Void **Values, cusparseIndexType_t *IndexType,                   \
      cusparseIndexBase_t *Base, cudaDataType *Type);                                              \
  cusparseStatus_t cusparseCreate##Const##Bsr(                                                     \
      cusparse##Const##SpMatDescr_t *A, int64_t Rows, int64_t Columns, int64_t Blocks,             \
      int64_t Height, int64_t Width, Void *Offsets, Void *Minor, Void *Values,                     \
      cusparseIndexType_t OffsetType, cusparseIndexType_t IndexType, cusparseIndexBase_t Base,     \
      cudaDataType Type, cusparseOrder_t Order);                                                   \
  cusparseStatus_t cusparseCreate##Const##BlockedEll(                                              \
      cusparse##Const##SpMatDescr_t *A, int64_t Rows, int64_t Columns, int64_t Side,               \
      int64_t Width, Void *Minor, Void *Values, cusparseIndexType_t IndexType,                     \
      cusparseIndexBase_t Base, cudaDataType Type);                                                \
  cusparseStatus_t cusparse##Const##BlockedEllGet(                                                 \
      cusparse##Const##SpMatDescr_t A, int64_t *Rows, int64_t *Columns, int64_t *Side,             \
      int64_t *Width, Void **Minor, Void **Values, cusparseIndexType_t *IndexType,                 \
      cusparseIndexBase_t *Base, cudaDataType *Type);                                              \
  cusparseStatus_t cusparseCreate##Const##SlicedEll(                                               \
      cusparse##Const##SpMatDescr_t *A, int64_t Rows, int64_t Columns, int64_t Count,              \
      int64_t Stored, int64_t Height, Void *Offsets, Void *Minor, Void *Values,                    \
      cusparseIndexType_t OffsetType, cusparseIndexType_t IndexType, cusparseIndexBase_t Base,     \
      cudaDataType Type);                                                                          \
  cusparseStatus_t cusparse##Const##SpMatGetValues(cusparse##Const##SpMatDescr_t A,                \
                                                   Void **Values);                                 \
  cusparseStatus_t cusparseCreate##Const##SpVec(                                                   \
      cusparse##Const##SpVecDescr_t *X, int64_t Size, int64_t Count, Void *Places, Void *Values,   \
      cusparseIndexType_t IndexType, cusparseIndexBase_t Base, cudaDataType Type);                 \
  cusparseStatus_t cusparse##Const##SpVecGet(cusparse##Const##SpVecDescr_t X, int64_t *Size,       \
                                             int64_t *Count, Void **Places, Void **Values,         \
                                             cusparseIndexType_t *IndexType,                       \
                                             cusparseIndexBase_t *Base, cudaDataType *Type);       \
  cusparseStatus_t cusparse##Const##SpVecGetValues(cusparse##Const##SpVecDescr_t X,                \
                                                   Void **Values);                                 \
  cusparseStatus_t cusparseCreate##Const##DnVec(cusparse##Const##DnVecDescr_t *X, int64_t Size,    \
                                                Void *Values, cudaDataType Type);                  \
  cusparseStatus_t cusparse##Const##DnVecGet(cusparse##Const##DnVecDescr_t X, int64_t *Size,       \
                                             Void **Values, cudaDataType *Type);                   \
  cusparseStatus_t cusparse##Const##DnVecGetValues(cusparse##Const##DnVecDescr_t X,                \
                                                   Void **Values);                                 \
  cusparseStatus_t cusparseCreate##Const##DnMat(cusparse##Const##DnMatDescr_t *A, int64_t Rows,    \
                                                int64_t Columns, int64_t Ld, Void *Values,         \
                                                cudaDataType Type, cusparseOrder_t Order);         \
  cusparseStatus_t cusparse##Const##DnMatGet(cusparse##Const##DnMatDescr_t A, int64_t *Rows,       \
                                             int64_t *Columns, int64_t *Ld, Void **Values,         \
                                             cudaDataType *Type, cusparseOrder_t *Order);          \
  cusparseStatus_t cusparse##Const##DnMatGetValues(cusparse##Const##DnMatDescr_t A, Void **Values);
UNWARP_CUSPARSE_DESCRIPTORS(, void)
UNWARP_CUSPARSE_DESCRIPTORS(Const, const void)
#undef UNWARP_CUSPARSE_DESCRIPTORS
#undef UNWARP_CUSPARSE_COMPRESSED

cusparseStatus_t cusparseDestroySpVec(cusparseConstSpVecDescr_t X);
cusparseStatus_t cusparseDestroyDnVec(cusparseConstDnVecDescr_t X);
cusparseStatus_t cusparseDestroySpMat(cusparseConstSpMatDescr_t A);
cusparseStatus_t cusparseDestroyDnMat(cusparseConstDnMatDescr_t A);
cusparseStatus_t cusparseSpVecSetValues(cusparseSpVecDescr_t X, void *Values);
cusparseStatus_t cusparseDnVecSetValues(cusparseDnVecDescr_t X, void *Values);
cusparseStatus_t cusparseSpMatSetValues(cusparseSpMatDescr_t A, void *Values);
cusparseStatus_t cusparseDnMatSetValues(cusparseDnMatDescr_t A, void *Values);
cusparseStatus_t cusparseCsrSetPointers(cusparseSpMatDescr_t A, void *Offsets, void *Minor,
                                        void *Values);
cusparseStatus_t cusparseCscSetPointers(cusparseSpMatDescr_t A, void *Offsets, void *Minor,
                                        void *Values);
cusparseStatus_t cusparseCooSetPointers(cusparseSpMatDescr_t A, void *Major, void *Minor,
                                        void *Values);
cusparseStatus_t cusparseSpVecGetIndexBase(cusparseConstSpVecDescr_t X, cusparseIndexBase_t *Base);
cusparseStatus_t cusparseSpMatGetIndexBase(cusparseConstSpMatDescr_t A, cusparseIndexBase_t *Base);
cusparseStatus_t cusparseSpMatGetFormat(cusparseConstSpMatDescr_t A, cusparseFormat_t *Format);
cusparseStatus_t cusparseSpMatGetSize(cusparseConstSpMatDescr_t A, int64_t *Rows, int64_t *Columns,
                                      int64_t *Count);
cusparseStatus_t cusparseSpMatGetAttribute(cusparseConstSpMatDescr_t A,
                                           cusparseSpMatAttribute_t Attribute, void *Value,
                                           size_t Size);
cusparseStatus_t cusparseSpMatSetAttribute(cusparseSpMatDescr_t A,
                                           cusparseSpMatAttribute_t Attribute, void *Value,
                                           size_t Size);
cusparseStatus_t cusparseSpMatGetStridedBatch(cusparseConstSpMatDescr_t A, int *Count);
cusparseStatus_t cusparseCooSetStridedBatch(cusparseSpMatDescr_t A, int Count, int64_t Stride);
cusparseStatus_t cusparseCsrSetStridedBatch(cusparseSpMatDescr_t A, int Count, int64_t OffsetStride,
                                            int64_t Stride);
cusparseStatus_t cusparseBsrSetStridedBatch(cusparseSpMatDescr_t A, int Count, int64_t OffsetStride,
                                            int64_t MinorStride, int64_t Stride);
cusparseStatus_t cusparseDnMatSetStridedBatch(cusparseDnMatDescr_t A, int Count, int64_t Stride);
cusparseStatus_t cusparseDnMatGetStridedBatch(cusparseConstDnMatDescr_t A, int *Count,
                                              int64_t *Stride);

cusparseStatus_t cusparseAxpby(cusparseHandle_t Handle, const void *Alpha,
                               cusparseConstSpVecDescr_t X, const void *Beta,
                               cusparseDnVecDescr_t Y);
cusparseStatus_t cusparseGather(cusparseHandle_t Handle, cusparseConstDnVecDescr_t Y,
                                cusparseSpVecDescr_t X);
cusparseStatus_t cusparseScatter(cusparseHandle_t Handle, cusparseConstSpVecDescr_t X,
                                 cusparseDnVecDescr_t Y);
cusparseStatus_t cusparseRot(cusparseHandle_t Handle, const void *Cosine, const void *Sine,
                             cusparseSpVecDescr_t X, cusparseDnVecDescr_t Y);
cusparseStatus_t cusparseSpVV_bufferSize(cusparseHandle_t Handle, cusparseOperation_t Op,
                                         cusparseConstSpVecDescr_t X, cusparseConstDnVecDescr_t Y,
                                         const void *Result, cudaDataType Type, size_t *Bytes);
cusparseStatus_t cusparseSpVV(cusparseHandle_t Handle, cusparseOperation_t Op,
                              cusparseConstSpVecDescr_t X, cusparseConstDnVecDescr_t Y,
                              void *Result, cudaDataType Type, void *Buffer);

/* The steps of one operation take the same operands. */
#define UNWARP_CUSPARSE_TO_DENSE                                                                   \
  cusparseHandle_t Handle, cusparseConstSpMatDescr_t A, cusparseDnMatDescr_t B,                    \
      cusparseSparseToDenseAlg_t Algorithm
cusparseStatus_t cusparseSparseToDense_bufferSize(UNWARP_CUSPARSE_TO_DENSE, size_t *Bytes);
cusparseStatus_t cusparseSparseToDense(UNWARP_CUSPARSE_TO_DENSE, void *Buffer);

#define UNWARP_CUSPARSE_TO_SPARSE                                                                  \
  cusparseHandle_t Handle, cusparseConstDnMatDescr_t A, cusparseSpMatDescr_t B,                    \
      cusparseDenseToSparseAlg_t Algorithm
cusparseStatus_t cusparseDenseToSparse_bufferSize(UNWARP_CUSPARSE_TO_SPARSE, size_t *Bytes);
cusparseStatus_t cusparseDenseToSparse_analysis(UNWARP_CUSPARSE_TO_SPARSE, void *Buffer);
cusparseStatus_t cusparseDenseToSparse_convert(UNWARP_CUSPARSE_TO_SPARSE, void *Buffer);

#define UNWARP_CUSPARSE_SPMV                                                                       \
  cusparseHandle_t Handle, cusparseOperation_t Op, const void *Alpha, cusparseConstSpMatDescr_t A, \
      cusparseConstDnVecDescr_t X, const void *Beta, cusparseDnVecDescr_t Y, cudaDataType Type,    \
      cusparseSpMVAlg_t Algorithm
cusparseStatus_t cusparseSpMV_bufferSize(UNWARP_CUSPARSE_SPMV, size_t *Bytes);
cusparseStatus_t cusparseSpMV_preprocess(UNWARP_CUSPARSE_SPMV, void *Buffer);
cusparseStatus_t cusparseSpMV(UNWARP_CUSPARSE_SPMV, void *Buffer);

#define UNWARP_CUSPARSE_SPMM                                                                       \
  cusparseHandle_t Handle, cusparseOperation_t OpA, cusparseOperation_t OpB, const void *Alpha,    \
      cusparseConstSpMatDescr_t A, cusparseConstDnMatDescr_t B, const void *Beta,                  \
      cusparseDnMatDescr_t C, cudaDataType Type, cusparseSpMMAlg_t Algorithm
cusparseStatus_t cusparseSpMM_bufferSize(UNWARP_CUSPARSE_SPMM, size_t *Bytes);
cusparseStatus_t cusparseSpMM_preprocess(UNWARP_CUSPARSE_SPMM, void *Buffer);
cusparseStatus_t cusparseSpMM(UNWARP_CUSPARSE_SPMM, void *Buffer);

#define UNWARP_CUSPARSE_SDDMM                                                                      \
  cusparseHandle_t Handle, cusparseOperation_t OpA, cusparseOperation_t OpB, const void *Alpha,    \
      cusparseConstDnMatDescr_t A, cusparseConstDnMatDescr_t B, const void *Beta,                  \
      cusparseSpMatDescr_t C, cudaDataType Type, cusparseSDDMMAlg_t Algorithm
cusparseStatus_t cusparseSDDMM_bufferSize(UNWARP_CUSPARSE_SDDMM, size_t *Bytes);
cusparseStatus_t cusparseSDDMM_preprocess(UNWARP_CUSPARSE_SDDMM, void *Buffer);
cusparseStatus_t cusparseSDDMM(UNWARP_CUSPARSE_SDDMM, void *Buffer);

#define UNWARP_CUSPARSE_SPSV                                                                       \
  cusparseHandle_t Handle, cusparseOperation_t Op, const void *Alpha, cusparseConstSpMatDescr_t A, \
      cusparseConstDnVecDescr_t X, cusparseDnVecDescr_t Y, cudaDataType Type,                      \
      cusparseSpSVAlg_t Algorithm, cusparseSpSVDescr_t Plan
cusparseStatus_t cusparseSpSV_createDescr(cusparseSpSVDescr_t *Plan);
cusparseStatus_t cusparseSpSV_destroyDescr(cusparseSpSVDescr_t Plan);
cusparseStatus_t cusparseSpSV_bufferSize(UNWARP_CUSPARSE_SPSV, size_t *Bytes);
cusparseStatus_t cusparseSpSV_analysis(UNWARP_CUSPARSE_SPSV, void *Buffer);
cusparseStatus_t cusparseSpSV_solve(UNWARP_CUSPARSE_SPSV);
cusparseStatus_t cusparseSpSV_updateMatrix(cusparseHandle_t Handle, cusparseSpSVDescr_t Plan,
                                           void *Values, cusparseSpSVUpdate_t Part);

#define UNWARP_CUSPARSE_SPSM                                                                       \
  cusparseHandle_t Handle, cusparseOperation_t OpA, cusparseOperation_t OpB, const void *Alpha,    \
      cusparseConstSpMatDescr_t A, cusparseConstDnMatDescr_t B, cusparseDnMatDescr_t C,            \
      cudaDataType Type, cusparseSpSMAlg_t Algorithm, cusparseSpSMDescr_t Plan
cusparseStatus_t cusparseSpSM_createDescr(cusparseSpSMDescr_t *Plan);
cusparseStatus_t cusparseSpSM_destroyDescr(cusparseSpSMDescr_t Plan);
cusparseStatus_t cusparseSpSM_bufferSize(UNWARP_CUSPARSE_SPSM, size_t *Bytes);
cusparseStatus_t cusparseSpSM_analysis(UNWARP_CUSPARSE_SPSM, void *Buffer);
cusparseStatus_t cusparseSpSM_solve(UNWARP_CUSPARSE_SPSM);
cusparseStatus_t cusparseSpSM_updateMatrix(cusparseHandle_t Handle, cusparseSpSMDescr_t Plan,
                                           void *Values, cusparseSpSMUpdate_t Part);

/* A step whose buffer is null only gives that buffer's size. */
#define UNWARP_CUSPARSE_SPGEMM                                                                     \
  cusparseHandle_t Handle, cusparseOperation_t OpA, cusparseOperation_t OpB, const void *Alpha,    \
      cusparseConstSpMatDescr_t A, cusparseConstSpMatDescr_t B, const void *Beta,                  \
      cusparseSpMatDescr_t C, cudaDataType Type, cusparseSpGEMMAlg_t Algorithm,                    \
      cusparseSpGEMMDescr_t Plan
cusparseStatus_t cusparseSpGEMM_createDescr(cusparseSpGEMMDescr_t *Plan);
cusparseStatus_t cusparseSpGEMM_destroyDescr(cusparseSpGEMMDescr_t Plan);
cusparseStatus_t cusparseSpGEMM_getNumProducts(cusparseSpGEMMDescr_t Plan, int64_t *Count);
cusparseStatus_t cusparseSpGEMM_workEstimation(UNWARP_CUSPARSE_SPGEMM, size_t *Bytes, void *Buffer);
cusparseStatus_t cusparseSpGEMM_estimateMemory(UNWARP_CUSPARSE_SPGEMM, float Fraction,
                                               size_t *Bytes, void *Buffer, size_t *ComputeBytes);
cusparseStatus_t cusparseSpGEMM_compute(UNWARP_CUSPARSE_SPGEMM, size_t *Bytes, void *Buffer);
cusparseStatus_t cusparseSpGEMM_copy(UNWARP_CUSPARSE_SPGEMM);

#define UNWARP_CUSPARSE_REUSE                                                                      \
  cusparseHandle_t Handle, cusparseOperation_t OpA, cusparseOperation_t OpB,                       \
      cusparseConstSpMatDescr_t A, cusparseConstSpMatDescr_t B, cusparseSpMatDescr_t C,            \
      cusparseSpGEMMAlg_t Algorithm, cusparseSpGEMMDescr_t Plan
cusparseStatus_t cusparseSpGEMMreuse_workEstimation(UNWARP_CUSPARSE_REUSE, size_t *Bytes,
                                                    void *Buffer);
cusparseStatus_t cusparseSpGEMMreuse_nnz(UNWARP_CUSPARSE_REUSE, size_t *Bytes2, void *Buffer2,
                                         size_t *Bytes3, void *Buffer3, size_t *Bytes4,
                                         void *Buffer4);
cusparseStatus_t cusparseSpGEMMreuse_copy(UNWARP_CUSPARSE_REUSE, size_t *Bytes, void *Buffer);
cusparseStatus_t cusparseSpGEMMreuse_compute(UNWARP_CUSPARSE_SPGEMM);

#endif
