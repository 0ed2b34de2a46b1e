// Makes, reads and changes the descriptors of vectors and matrices.
#include "Call.h"

using namespace unwarp::sparse;

namespace {

Status checkType(cudaDataType Type) { return expect(bytesOf(Type), "the value type is unknown"); }

Status checkRange(const Indices &Checked, Index Largest) {
  UNWARP_TRY(knownChoice(Checked.Base, CUSPARSE_INDEX_BASE_ONE));
  UNWARP_TRY(knownChoice(Checked.Type - 1, CUSPARSE_INDEX_64I - 1));
  return expect(Checked.isWide() || Largest <= INT_MAX - Checked.Base,
                "a size is too large for the index type");
}

Status checkOrder(cusparseOrder_t Order) { return knownChoice(Order - 1, CUSPARSE_ORDER_ROW - 1); }

/// For the calls that make a constant descriptor and for those that do not.
template <class T> Status createFrom(T **Made, const std::remove_const_t<T> &Value) {
  return create(const_cast<std::remove_const_t<T> **>(Made), Value);
}

template <class T> Status createSparse(T **Made, const Sparse &A) {
  UNWARP_TRY(counts(A.Rows, A.Columns, A.Count));
  UNWARP_TRY(checkType(A.type()));
  UNWARP_TRY(checkRange(A.Major, A.Count / (A.BlockRows * A.BlockColumns)));
  UNWARP_TRY(checkRange(A.Minor, std::max(A.Rows / A.BlockRows, A.Columns / A.BlockColumns)));
  UNWARP_TRY(supported(A.Major.Type == A.Minor.Type, "offsets and indices differ in type"));
  UNWARP_TRY(expect(A.Count - A.Padding <= double(A.Rows) * A.Columns,
                    "there are more entries than places"));
  return createFrom(Made, {A});
}

template <class T>
Status createBlocked(T **Made, Sparse A, Index Height, Index Width, cusparseOrder_t Order) {
  UNWARP_TRY(expect(Height > 0 && Width > 0, "a block is empty"));
  UNWARP_TRY(checkOrder(Order));
  A.Rows *= A.BlockRows = Height;
  A.Columns *= A.BlockColumns = Width;
  A.Count *= Height * Width;
  A.BlockOrder = Order;
  return createSparse(Made, A);
}

template <class T>
Status createBlockedEll(T **Made, Index Rows, Index Columns, Index Side, Index Width, Indices Minor,
                        Values Elements) {
  UNWARP_TRY(expect(Side > 0, "a block is empty"));
  UNWARP_TRY(expect(Rows % Side == 0 && Columns % Side == 0 && Width % Side == 0,
                    "a size is not a multiple of the block's"));
  return createBlocked(Made,
                       {CUSPARSE_FORMAT_BLOCKED_ELL, Rows / Side, Columns / Side,
                        Rows / Side * (Width / Side), Minor, Minor, Elements},
                       Side, Side, CUSPARSE_ORDER_ROW);
}

template <class T> Status createSlicedEll(T **Made, Sparse A, Index Stored, Index Height) {
  UNWARP_TRY(expect(Height > 0, "a slice is empty"));
  UNWARP_TRY(counts(A.Count));
  UNWARP_TRY(expect(A.Count <= Stored, "there are more entries than stored values"));
  A.Padding = Stored - A.Count;
  A.Count = Stored;
  A.SliceRows = Height;
  return createSparse(Made, A);
}

template <class T> Status createSparseVector(T **Made, const SparseVector &X) {
  UNWARP_TRY(counts(X.Size, X.Count));
  UNWARP_TRY(checkType(X.Elements.Type));
  UNWARP_TRY(checkRange(X.Places, X.Size));
  UNWARP_TRY(expect(X.Count <= X.Size, "there are more entries than places"));
  return createFrom(Made, {X});
}

template <class T> Status createDenseVector(T **Made, Index Size, Values Elements) {
  UNWARP_TRY(counts(Size));
  UNWARP_TRY(checkType(Elements.Type));
  return createFrom(Made, {Dense(Elements, Size)});
}

template <class T>
Status createDense(T **Made, Index Rows, Index Columns, Index Ld, Values Elements,
                   cusparseOrder_t Order) {
  UNWARP_TRY(counts(Rows, Columns));
  UNWARP_TRY(checkType(Elements.Type));
  UNWARP_TRY(checkOrder(Order));
  UNWARP_TRY(expect(Ld >= (Order == CUSPARSE_ORDER_ROW ? Columns : Rows),
                    "the leading dimension is too small"));
  return createFrom(Made, {Dense(Elements, Rows, Columns, Ld, Order), Ld, Order});
}

Status checkFormat(const Sparse *A, cusparseFormat_t Format) {
  UNWARP_TRY(given(A));
  return expect(A->Format == Format, "the matrix has another format");
}

template <class Void>
Status getArrays(const Sparse *A, cusparseFormat_t Format, int64_t *Rows, int64_t *Columns,
                 int64_t *Count, Void **Major, Void **Minor, Void **Elements,
                 cusparseIndexType_t *IndexType, cusparseIndexBase_t *Base, cudaDataType *Type) {
  UNWARP_TRY(checkFormat(A, Format));
  return give(Rows, A->Rows, Columns, A->Columns, Count, A->Count, Major, A->Major.Data, Minor,
              A->Minor.Data, Elements, A->Elements.Data, IndexType, A->Minor.Type, Base,
              A->Minor.Base, Type, A->type());
}

Status setPointers(Sparse *A, cusparseFormat_t Format, void *Major, void *Minor, void *Elements) {
  UNWARP_TRY(checkFormat(A, Format));
  return give(&A->Major.Data, Major, &A->Minor.Data, Minor, &A->Elements.Data, Elements);
}

Status checkBatch(int Count, Index Stride, Index Size) {
  UNWARP_TRY(expect(Count > 0, "the batch is empty"));
  return expect(Stride == 0 || Stride >= Size, "the members of the batch overlap");
}

Status setBatch(Sparse *A, cusparseFormat_t Format, int Count, Index MajorStride, Index MinorStride,
                Index Stride) {
  UNWARP_TRY(checkFormat(A, Format));
  UNWARP_TRY(counts(MajorStride, MinorStride));
  UNWARP_TRY(checkBatch(Count, Stride, A->Count));
  return give(&A->Batch, Count, &A->MajorStride, MajorStride, &A->MinorStride, MinorStride,
              &A->Stride, Stride);
}

Status checkAttribute(const Sparse *A, cusparseSpMatAttribute_t Attribute, void *Value,
                      size_t Size) {
  UNWARP_TRY(given(A, Value));
  UNWARP_TRY(knownChoice(Attribute, CUSPARSE_SPMAT_DIAG_TYPE));
  return expect(Size == sizeof(int), "the attribute has another size");
}

} // namespace

#define UNWARP_COMPRESSED(Const, Void, Name, Format)                                               \
  Status cusparseCreate##Const##Name(                                                              \
      cusparse##Const##SpMatDescr_t *A, int64_t Rows, int64_t Columns, int64_t Count,              \
      Void *Offsets, Void *Minor, Void *Values, cusparseIndexType_t OffsetType,                    \
      cusparseIndexType_t IndexType, cusparseIndexBase_t Base, cudaDataType Type) {                \
    return createSparse(A, {Format,                                                                \
                            Rows,                                                                  \
                            Columns,                                                               \
                            Count,                                                                 \
                            {Offsets, Base, OffsetType},                                           \
                            {Minor, Base, IndexType},                                              \
                            {Values, Type}});                                                      \
  }                                                                                                \
  Status cusparse##Const##Name##Get(                                                               \
      cusparse##Const##SpMatDescr_t A, int64_t *Rows, int64_t *Columns, int64_t *Count,            \
      Void **Offsets, Void **Minor, Void **Values, cusparseIndexType_t *OffsetType,                \
      cusparseIndexType_t *IndexType, cusparseIndexBase_t *Base, cudaDataType *Type) {             \
    UNWARP_TRY(getArrays(A, Format, Rows, Columns, Count, Offsets, Minor, Values, IndexType, Base, \
                         Type));                                                                   \
    return give(OffsetType, A->Major.Type);                                                        \
  }

#define UNWARP_VALUES(Const, Void, Name)                                                           \
  Status cusparse##Const##Name##GetValues(cusparse##Const##Name##Descr_t Operand, Void **Values) { \
    UNWARP_TRY(given(Operand));                                                                    \
    return give(Values, Operand->Elements.Data);                                                   \
  }

#define UNWARP_DESCRIPTORS(Const, Void)                                                            \
  UNWARP_COMPRESSED(Const, Void, Csr, CUSPARSE_FORMAT_CSR)                                         \
  UNWARP_COMPRESSED(Const, Void, Csc, CUSPARSE_FORMAT_CSC)                                         \
  Status cusparseCreate##Const##Coo(cusparse##Const##SpMatDescr_t *A, int64_t Rows,                \
                                    int64_t Columns, int64_t Count, Void *Major, Void *Minor,      \
                                    Void *Values, cusparseIndexType_t IndexType,                   \
                                    cusparseIndexBase_t Base, cudaDataType Type) {                 \
    return createSparse(A, {CUSPARSE_FORMAT_COO,                                                   \
                            Rows,                                                                  \
                            Columns,                                                               \
                            Count,                                                                 \
                            {Major, Base, IndexType},                                              \
                            {Minor, Base, IndexType},                                              \
                            {Values, Type}});                                                      \
  }                                                                                                \
  Status cusparse##Const##CooGet(cusparse##Const##SpMatDescr_t A, int64_t *Rows, int64_t *Columns, \
                                 int64_t *Count, Void **Major, Void **Minor, Void **Values,        \
                                 cusparseIndexType_t *IndexType, cusparseIndexBase_t *Base,        \
                                 cudaDataType *Type) {                                             \
    return getArrays(A, CUSPARSE_FORMAT_COO, Rows, Columns, Count, Major, Minor, Values,           \
                     IndexType, Base, Type);                                                       \
  }                                                                                                \
  Status cusparseCreate##Const##Bsr(                                                               \
      cusparse##Const##SpMatDescr_t *A, int64_t Rows, int64_t Columns, int64_t Blocks,             \
      int64_t Height, int64_t Width, Void *Offsets, Void *Minor, Void *Values,                     \
      cusparseIndexType_t OffsetType, cusparseIndexType_t IndexType, cusparseIndexBase_t Base,     \
      cudaDataType Type, cusparseOrder_t Order) {                                                  \
    return createBlocked(A,                                                                        \
                         {CUSPARSE_FORMAT_BSR,                                                     \
                          Rows,                                                                    \
                          Columns,                                                                 \
                          Blocks,                                                                  \
                          {Offsets, Base, OffsetType},                                             \
                          {Minor, Base, IndexType},                                                \
                          {Values, Type}},                                                         \
                         Height, Width, Order);                                                    \
  }                                                                                                \
  Status cusparseCreate##Const##BlockedEll(                                                        \
      cusparse##Const##SpMatDescr_t *A, int64_t Rows, int64_t Columns, int64_t Side,               \
      int64_t Width, Void *Minor, Void *Values, cusparseIndexType_t IndexType,                     \
      cusparseIndexBase_t Base, cudaDataType Type) {                                               \
    return createBlockedEll(A, Rows, Columns, Side, Width, {Minor, Base, IndexType},               \
                            {Values, Type});                                                       \
  }                                                                                                \
  Status cusparse##Const##BlockedEllGet(                                                           \
      cusparse##Const##SpMatDescr_t A, int64_t *Rows, int64_t *Columns, int64_t *Side,             \
      int64_t *Width, Void **Minor, Void **Values, cusparseIndexType_t *IndexType,                 \
      cusparseIndexBase_t *Base, cudaDataType *Type) {                                             \
    UNWARP_TRY(getArrays(A, CUSPARSE_FORMAT_BLOCKED_ELL, Rows, Columns, Width, Minor, Minor,       \
                         Values, IndexType, Base, Type));                                          \
    return give(Side, A->BlockRows, Width, A->ellWidth());                                         \
  }                                                                                                \
  Status cusparseCreate##Const##SlicedEll(                                                         \
      cusparse##Const##SpMatDescr_t *A, int64_t Rows, int64_t Columns, int64_t Count,              \
      int64_t Stored, int64_t Height, Void *Offsets, Void *Minor, Void *Values,                    \
      cusparseIndexType_t OffsetType, cusparseIndexType_t IndexType, cusparseIndexBase_t Base,     \
      cudaDataType Type) {                                                                         \
    return createSlicedEll(A,                                                                      \
                           {CUSPARSE_FORMAT_SLICED_ELLPACK,                                        \
                            Rows,                                                                  \
                            Columns,                                                               \
                            Count,                                                                 \
                            {Offsets, Base, OffsetType},                                           \
                            {Minor, Base, IndexType},                                              \
                            {Values, Type}},                                                       \
                           Stored, Height);                                                        \
  }                                                                                                \
  Status cusparseCreate##Const##SpVec(                                                             \
      cusparse##Const##SpVecDescr_t *X, int64_t Size, int64_t Count, Void *Places, Void *Values,   \
      cusparseIndexType_t IndexType, cusparseIndexBase_t Base, cudaDataType Type) {                \
    return createSparseVector(X, {Size, Count, {Places, Base, IndexType}, {Values, Type}});        \
  }                                                                                                \
  Status cusparse##Const##SpVecGet(cusparse##Const##SpVecDescr_t X, int64_t *Size, int64_t *Count, \
                                   Void **Places, Void **Values, cusparseIndexType_t *IndexType,   \
                                   cusparseIndexBase_t *Base, cudaDataType *Type) {                \
    UNWARP_TRY(given(X));                                                                          \
    return give(Size, X->Size, Count, X->Count, Places, X->Places.Data, Values, X->Elements.Data,  \
                IndexType, X->Places.Type, Base, X->Places.Base, Type, X->Elements.Type);          \
  }                                                                                                \
  Status cusparseCreate##Const##DnVec(cusparse##Const##DnVecDescr_t *X, int64_t Size,              \
                                      Void *Values, cudaDataType Type) {                           \
    return createDenseVector(X, Size, {Values, Type});                                             \
  }                                                                                                \
  Status cusparse##Const##DnVecGet(cusparse##Const##DnVecDescr_t X, int64_t *Size, Void **Values,  \
                                   cudaDataType *Type) {                                           \
    UNWARP_TRY(given(X));                                                                          \
    return give(Size, X->Rows, Values, X->Elements.Data, Type, X->type());                         \
  }                                                                                                \
  Status cusparseCreate##Const##DnMat(cusparse##Const##DnMatDescr_t *A, int64_t Rows,              \
                                      int64_t Columns, int64_t Ld, Void *Values,                   \
                                      cudaDataType Type, cusparseOrder_t Order) {                  \
    return createDense(A, Rows, Columns, Ld, {Values, Type}, Order);                               \
  }                                                                                                \
  Status cusparse##Const##DnMatGet(cusparse##Const##DnMatDescr_t A, int64_t *Rows,                 \
                                   int64_t *Columns, int64_t *Ld, Void **Values,                   \
                                   cudaDataType *Type, cusparseOrder_t *Order) {                   \
    UNWARP_TRY(given(A));                                                                          \
    return give(Rows, A->Rows, Columns, A->Columns, Ld, A->Ld, Values, A->Elements.Data, Type,     \
                A->type(), Order, A->Order);                                                       \
  }                                                                                                \
  UNWARP_VALUES(Const, Void, SpVec)                                                                \
  UNWARP_VALUES(Const, Void, DnVec)                                                                \
  UNWARP_VALUES(Const, Void, SpMat)                                                                \
  UNWARP_VALUES(Const, Void, DnMat)
UNWARP_DESCRIPTORS(, void)
UNWARP_DESCRIPTORS(Const, const void)

#define UNWARP_CHANGES(Name)                                                                       \
  Status cusparseDestroy##Name(cusparseConst##Name##Descr_t Operand) { return destroy(Operand); }  \
  Status cusparse##Name##SetValues(cusparse##Name##Descr_t Operand, void *Values) {                \
    UNWARP_TRY(given(Operand));                                                                    \
    return give(&Operand->Elements.Data, Values);                                                  \
  }
UNWARP_CHANGES(SpVec)
UNWARP_CHANGES(DnVec)
UNWARP_CHANGES(SpMat)
UNWARP_CHANGES(DnMat)

Status cusparseCsrSetPointers(cusparseSpMatDescr_t A, void *Offsets, void *Minor, void *Values) {
  return setPointers(A, CUSPARSE_FORMAT_CSR, Offsets, Minor, Values);
}
Status cusparseCscSetPointers(cusparseSpMatDescr_t A, void *Offsets, void *Minor, void *Values) {
  return setPointers(A, CUSPARSE_FORMAT_CSC, Offsets, Minor, Values);
}
Status cusparseCooSetPointers(cusparseSpMatDescr_t A, void *Major, void *Minor, void *Values) {
  return setPointers(A, CUSPARSE_FORMAT_COO, Major, Minor, Values);
}

Status cusparseSpVecGetIndexBase(cusparseConstSpVecDescr_t X, cusparseIndexBase_t *Base) {
  UNWARP_TRY(given(X));
  return give(Base, X->Places.Base);
}

Status cusparseSpMatGetIndexBase(cusparseConstSpMatDescr_t A, cusparseIndexBase_t *Base) {
  UNWARP_TRY(given(A));
  return give(Base, A->Minor.Base);
}

Status cusparseSpMatGetFormat(cusparseConstSpMatDescr_t A, cusparseFormat_t *Format) {
  UNWARP_TRY(given(A));
  return give(Format, A->Format);
}

Status cusparseSpMatGetSize(cusparseConstSpMatDescr_t A, int64_t *Rows, int64_t *Columns,
                            int64_t *Count) {
  UNWARP_TRY(given(A));
  return give(Rows, A->Rows, Columns, A->Columns, Count, A->Count - A->Padding);
}

Status cusparseSpMatGetAttribute(cusparseConstSpMatDescr_t A, cusparseSpMatAttribute_t Attribute,
                                 void *Value, size_t Size) {
  UNWARP_TRY(checkAttribute(A, Attribute, Value, Size));
  const int Chosen = Attribute == CUSPARSE_SPMAT_FILL_MODE ? int(A->Fill) : int(A->Diagonal);
  std::memcpy(Value, &Chosen, Size);
  return Success;
}

Status cusparseSpMatSetAttribute(cusparseSpMatDescr_t A, cusparseSpMatAttribute_t Attribute,
                                 void *Value, size_t Size) {
  UNWARP_TRY(checkAttribute(A, Attribute, Value, Size));
  int Chosen;
  std::memcpy(&Chosen, Value, Size);
  UNWARP_TRY(knownChoice(Chosen, 1));
  return Attribute == CUSPARSE_SPMAT_FILL_MODE ? give(&A->Fill, Chosen)
                                               : give(&A->Diagonal, Chosen);
}

Status cusparseSpMatGetStridedBatch(cusparseConstSpMatDescr_t A, int *Count) {
  UNWARP_TRY(given(A));
  return give(Count, A->Batch);
}

Status cusparseCooSetStridedBatch(cusparseSpMatDescr_t A, int Count, int64_t Stride) {
  return setBatch(A, CUSPARSE_FORMAT_COO, Count, Stride, Stride, Stride);
}

Status cusparseCsrSetStridedBatch(cusparseSpMatDescr_t A, int Count, int64_t OffsetStride,
                                  int64_t Stride) {
  return setBatch(A, CUSPARSE_FORMAT_CSR, Count, OffsetStride, Stride, Stride);
}

Status cusparseBsrSetStridedBatch(cusparseSpMatDescr_t A, int Count, int64_t OffsetStride,
                                  int64_t MinorStride, int64_t Stride) {
  return setBatch(A, CUSPARSE_FORMAT_BSR, Count, OffsetStride, MinorStride, Stride);
}

Status cusparseDnMatSetStridedBatch(cusparseDnMatDescr_t A, int Count, int64_t Stride) {
  UNWARP_TRY(given(A));
  UNWARP_TRY(
      checkBatch(Count, Stride, A->Ld * (A->Order == CUSPARSE_ORDER_ROW ? A->Rows : A->Columns)));
  return give(&A->Batch, Count, &A->Stride, Stride);
}

Status cusparseDnMatGetStridedBatch(cusparseConstDnMatDescr_t A, int *Count, int64_t *Stride) {
  UNWARP_TRY(given(A));
  return give(Count, A->Batch, Stride, A->Stride);
}
