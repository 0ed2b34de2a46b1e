// cuSPARSE's handles and statuses, and what every call begins and ends with.
#include "Call.h"
#include "library/Library.h"

namespace unwarp::sparse {

Status refuse(const char *Fault, Status Code) {
  std::fprintf(stderr, "unwarp: cuSPARSE: %s\n", Fault);
  return Code;
}

Status checkIndices(const Indices &Checked) {
  return supported(Checked.Type != CUSPARSE_INDEX_16U, "indices have 32 or 64 bits");
}

Status checkOperation(Operation Op, cudaDataType Type) {
  UNWARP_TRY(knownChoice(Op, CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE));
  return expect(Op != CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE || isComplex(Type),
                "a real operand cannot be conjugated");
}

bool isPlain(cudaDataType Type) {
  return Type == CUDA_R_32F || Type == CUDA_R_64F || Type == CUDA_C_32F || Type == CUDA_C_64F;
}

void use(const char *Name, Operand::Use Is, const Dense &Used) {
  const Dense Runs = Used.RowStep == 1 ? Used : Used.transposed();
  if (Runs.RowStep == 1)
    useRuns(Name, Is, Used.Elements.Data, bytesOf(Used.type()), Runs.Rows, Runs.Columns,
            Runs.ColumnStep);
}

void use(const char *Name, Operand::Use Is, const Sparse &Used) {
  if (!Used.isUnblocked())
    return;
  const Index Majors = Used.Format == CUSPARSE_FORMAT_COO   ? Used.Count
                       : Used.Format == CUSPARSE_FORMAT_CSR ? Used.Rows + 1
                                                            : Used.Columns + 1;
  useRuns(Name, Is, Used.Major.Data, Used.Major.isWide() ? 8 : 4, Used.Count ? Majors : 0);
  useRuns(Name, Is, Used.Minor.Data, Used.Minor.isWide() ? 8 : 4, Used.Count);
  useRuns(Name, Is, Used.Elements.Data, bytesOf(Used.type()), Used.Count);
}

Scalar::Scalar(Context Handle, const void *Given, cudaDataType Type) {
  if (Handle.PointerMode == CUSPARSE_POINTER_MODE_HOST)
    Copy = Values(Given, Type).load(0);
  else
    OnDevice = {Given, Type};
}

Status run(Context Handle, std::function<void()> Work) {
  return submit("cuSPARSE", Handle.Stream, std::move(Work)) ? Success
                                                            : CUSPARSE_STATUS_EXECUTION_FAILED;
}

Status runAndWait(Context Handle, std::function<void()> Work) {
  UNWARP_TRY(run(Handle, std::move(Work)));
  const KeepLastError Keep;
  return cudaStreamSynchronize(Handle.Stream) ? CUSPARSE_STATUS_EXECUTION_FAILED : Success;
}

Status runForResult(Context Handle, std::function<void()> Work) {
  return Handle.PointerMode == CUSPARSE_POINTER_MODE_HOST ? runAndWait(Handle, std::move(Work))
                                                          : run(Handle, std::move(Work));
}

} // namespace unwarp::sparse

using namespace unwarp::sparse;

namespace {

struct StatusText {
  const char *Name, *Meaning;
};

StatusText describe(Status Code) {
  static constexpr StatusText Table[] = {
      {"CUSPARSE_STATUS_SUCCESS", "success"},
      {"CUSPARSE_STATUS_NOT_INITIALIZED", "initialization error"},
      {"CUSPARSE_STATUS_ALLOC_FAILED", "out of memory"},
      {"CUSPARSE_STATUS_INVALID_VALUE", "invalid value"},
      {"CUSPARSE_STATUS_ARCH_MISMATCH", "architecture mismatch"},
      {"CUSPARSE_STATUS_MAPPING_ERROR", "texture memory mapping error"},
      {"CUSPARSE_STATUS_EXECUTION_FAILED", "kernel launch failure"},
      {"CUSPARSE_STATUS_INTERNAL_ERROR", "internal error"},
      {"CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED", "matrix type not supported"},
      {"CUSPARSE_STATUS_ZERO_PIVOT", "zero pivot"},
      {"CUSPARSE_STATUS_NOT_SUPPORTED", "operation not supported"},
      {"CUSPARSE_STATUS_INSUFFICIENT_RESOURCES", "insufficient resources"},
      {"unrecognized error code", "unrecognized error code"}};
  return Table[std::min<size_t>(unsigned(Code), std::size(Table) - 1)];
}

} // namespace

Status cusparseCreate(cusparseHandle_t *Handle) { return create(Handle); }
Status cusparseDestroy(cusparseHandle_t Handle) { return destroy(Handle); }

Status cusparseGetVersion(cusparseHandle_t Handle, int *Version) {
  UNWARP_TRY(given(Handle));
  return give(Version, CUSPARSE_VERSION);
}

Status cusparseGetProperty(libraryPropertyType Type, int *Value) {
  return expect(unwarp::versionPart(
                    Type, {CUSPARSE_VER_MAJOR, CUSPARSE_VER_MINOR, CUSPARSE_VER_PATCH}, Value),
                "there is no such property");
}

const char *cusparseGetErrorName(Status Code) { return describe(Code).Name; }
const char *cusparseGetErrorString(Status Code) { return describe(Code).Meaning; }

Status cusparseSetStream(cusparseHandle_t Handle, cudaStream_t Stream) {
  UNWARP_TRY(given(Handle));
  return give(&Handle->Stream, Stream);
}

Status cusparseGetStream(cusparseHandle_t Handle, cudaStream_t *Stream) {
  UNWARP_TRY(given(Handle));
  return give(Stream, Handle->Stream);
}

Status cusparseSetPointerMode(cusparseHandle_t Handle, cusparsePointerMode_t Mode) {
  UNWARP_TRY(given(Handle));
  UNWARP_TRY(knownChoice(Mode, CUSPARSE_POINTER_MODE_DEVICE));
  return give(&Handle->PointerMode, Mode);
}

Status cusparseGetPointerMode(cusparseHandle_t Handle, cusparsePointerMode_t *Mode) {
  UNWARP_TRY(given(Handle));
  return give(Mode, Handle->PointerMode);
}

Status cusparseCreateMatDescr(cusparseMatDescr_t *Shape) { return create(Shape); }
Status cusparseDestroyMatDescr(cusparseMatDescr_t Shape) { return destroy(Shape); }

#define UNWARP_PROPERTY(Name, Field, Highest)                                                      \
  Status cusparseSetMat##Name(cusparseMatDescr_t Shape, decltype(Highest) Value) {                 \
    UNWARP_TRY(expect(Shape, "the descriptor is null", CUSPARSE_STATUS_NOT_INITIALIZED));          \
    UNWARP_TRY(knownChoice(Value, Highest));                                                       \
    return give(&Shape->Field, Value);                                                             \
  }                                                                                                \
  decltype(Highest) cusparseGetMat##Name(cusparseMatDescr_t Shape) {                               \
    return (Shape ? *Shape : cusparseMatDescr()).Field;                                            \
  }
UNWARP_PROPERTY(Type, Kind, CUSPARSE_MATRIX_TYPE_TRIANGULAR)
UNWARP_PROPERTY(FillMode, Fill, CUSPARSE_FILL_MODE_UPPER)
UNWARP_PROPERTY(DiagType, Diagonal, CUSPARSE_DIAG_TYPE_UNIT)
UNWARP_PROPERTY(IndexBase, Base, CUSPARSE_INDEX_BASE_ONE)
#undef UNWARP_PROPERTY
