// The objects behind cuSPARSE's handles, the checks of arguments, and work in stream order.
#pragma once

#include "Operands.h"
#include "host/Status.h"
#include "library/Operands.h"

#include <functional>

// NOLINTBEGIN(readability-identifier-naming)
struct cusparseContext {
  cudaStream_t Stream = nullptr;
  cusparsePointerMode_t PointerMode = CUSPARSE_POINTER_MODE_HOST;
};
struct cusparseMatDescr : unwarp::sparse::Shape {
  cusparseIndexBase_t Base = CUSPARSE_INDEX_BASE_ZERO;
};
struct cusparseSpVecDescr : unwarp::sparse::SparseVector {};
struct cusparseDnVecDescr : unwarp::sparse::Dense {};
struct cusparseSpMatDescr : unwarp::sparse::Sparse {};
struct cusparseDnMatDescr : unwarp::sparse::Dense {
  int64_t Ld;
  cusparseOrder_t Order;
};
// NOLINTEND(readability-identifier-naming)

namespace unwarp::sparse {

using Context = const cusparseContext &;
using Status = cusparseStatus_t;

inline constexpr Status Success = CUSPARSE_STATUS_SUCCESS;

/// Says what is wrong on stderr, as cuSPARSE does.
Status refuse(const char *Fault, Status Code);

inline Status expect(bool Holds, const char *Fault, Status Code = CUSPARSE_STATUS_INVALID_VALUE) {
  return Holds ? Success : refuse(Fault, Code);
}
inline Status supported(bool Holds, const char *Fault) {
  return expect(Holds, Fault, CUSPARSE_STATUS_NOT_SUPPORTED);
}
template <class... T> Status given(T *...Pointers) {
  return expect((Pointers && ...), "an argument is null");
}
template <class... T> Status counts(T... Sizes) {
  return expect(((Sizes >= 0) && ...), "a size is negative");
}
inline Status sizesAgree(bool Holds) { return expect(Holds, "the operands' sizes do not agree"); }
inline Status knownChoice(unsigned Chosen, unsigned Highest) {
  return expect(Chosen <= Highest, "an argument is not one of its enumeration's values");
}
inline Status supportedTypes(bool Holds) {
  return supported(Holds, "these types cannot be used together");
}
inline Status supportedFormat(bool Holds) {
  return supported(Holds, "the operation does not take this format");
}
/// Descriptors may lack their arrays until they are used.
inline Status haveArrays(bool Holds) { return expect(Holds, "an operand's array is null"); }
template <class... View> Status haveData(const View &...Operands) {
  return haveArrays((Operands.hasData() && ...));
}
template <class... View> Status havePatterns(const View &...Operands) {
  return haveArrays((Operands.hasPattern() && ...));
}
/// These tell --check of the first member of a batch.
void use(const char *Name, Operand::Use Is, const Dense &Used);
void use(const char *Name, Operand::Use Is, const Sparse &Used);
Status checkIndices(const Indices &Checked);
/// For the generic calls, which conjugate only complex operands.
Status checkOperation(Operation Op, cudaDataType Type);
/// Whether it is one of BLAS's four.
bool isPlain(cudaDataType Type);

/// Writes results for the caller, given as pairs of a place and a value.
inline Status give() { return Success; }
template <class T, class U, class... Rest> Status give(T *Place, U Value, Rest... Others) {
  UNWARP_TRY(given(Place));
  *Place = static_cast<T>(Value);
  return give(Others...);
}
/// No buffer is used, but a program tells by a null one that it is only asking for the size.
template <class T> Status giveBufferSize(T *Bytes) { return give(Bytes, 256); }

template <class T> Status create(T **Made, T Value = {}) {
  UNWARP_TRY(given(Made));
  *Made = new T(std::move(Value));
  return Success;
}
template <class T> Status destroy(T *Made) {
  delete Made;
  return Success;
}

/// A host value is read during the call, and a device value when the call's turn comes.
class Scalar {
public:
  Scalar(double Constant = 0) : Copy(Constant) {}
  Scalar(Context Handle, const void *Given, cudaDataType Type);

  template <class T> T get() const { return narrowed<T>(OnDevice.Data ? OnDevice.load(0) : Copy); }

private:
  AnyNumber Copy;
  Values OnDevice;
};

/// Captured work runs again and again, so it holds copies of its descriptors.
Status run(Context Handle, std::function<void()> Work);
Status runAndWait(Context Handle, std::function<void()> Work);
/// A result for the host is there when the call returns.
Status runForResult(Context Handle, std::function<void()> Work);

} // namespace unwarp::sparse
