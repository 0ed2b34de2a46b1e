// cuFFT's handles, and the checks on what they are asked to plan and run.
#include "Transform.h"

#include "library/Library.h"
#include "support/HandleTable.h"

#include <cufftXt.h>
#include <unwarp/float_mode.h>

#include <algorithm>
#include <bit>

using namespace unwarp::fft;

namespace {

struct Plan {
  /// Absent until the handle is given a shape.
  std::optional<Transform> Planned;
  /// Work that is still queued shares it.
  std::shared_ptr<const Executor> Prepared;
  cudaStream_t Stream = nullptr;
  Callback Load, Store;
};

using Plans = unwarp::HandleTable<cufftHandle, Plan>;

/// The arguments of the most general planning call.
template <class Int> struct Description {
  int Rank;
  const Int *Sizes;
  cufftType Type;
  Int Batch = 1;
  const Int *InShape = nullptr;
  Int InStride = 1, InDistance = 0;
  const Int *OutShape = nullptr;
  Int OutStride = 1, OutDistance = 0;
  bool IsHalf = false;

  Shape shapeOf(const Int *Given) const {
    Shape Padded = {1, 1, 1};
    std::copy_n(Given, Rank, Padded.end() - Rank);
    return Padded;
  }

  cufftResult check() const {
    if (Rank < 1 || Rank > 3 || !Sizes || Batch < 1)
      return CUFFT_INVALID_SIZE;
    constexpr cufftType Types[] = {CUFFT_R2C, CUFFT_C2R, CUFFT_C2C,
                                   CUFFT_D2Z, CUFFT_Z2D, CUFFT_Z2Z};
    if (std::ranges::find(Types, Type) == std::end(Types))
      return CUFFT_INVALID_TYPE;
    double Elements = double(Batch);
    for (const long long Size : shapeOf(Sizes))
      Elements *= Size > 0 ? double(Size) : 0;
    if (Elements == 0 || Elements > 0x1p48)
      return CUFFT_INVALID_SIZE;
    if (IsHalf && !std::ranges::all_of(shapeOf(Sizes), std::has_single_bit<uint64_t>))
      return CUFFT_NOT_SUPPORTED;
    return isStrided() && (InStride < 1 || OutStride < 1 || InDistance < 0 || OutDistance < 0)
               ? CUFFT_INVALID_VALUE
               : CUFFT_SUCCESS;
  }

  /// Without both shapes, the other layout arguments are ignored.
  bool isStrided() const { return InShape && OutShape; }

  Transform build() const {
    Transform Built{Type, shapeOf(Sizes), Batch, std::nullopt, std::nullopt, IsHalf};
    if (isStrided()) {
      Built.InLayout = {shapeOf(InShape), InStride, InDistance};
      Built.OutLayout = {shapeOf(OutShape), OutStride, OutDistance};
    }
    return Built;
  }
};

cufftResult reportWorkSize(size_t *WorkSize) {
  if (WorkSize)
    *WorkSize = 0;
  return CUFFT_SUCCESS;
}

template <class Int>
cufftResult makePlan(cufftHandle Handle, const Description<Int> &Wanted, size_t *WorkSize) {
  const std::shared_ptr<Plan> Found = Plans::find(Handle);
  if (!Found || Found->Planned)
    return CUFFT_INVALID_PLAN;
  UNWARP_TRY(Wanted.check());
  try {
    const unwarp::DeviceFloatMode Arithmetic;
    Found->Prepared = prepare(Wanted.build());
    Found->Planned = Wanted.build();
  } catch (const std::bad_alloc &) {
    return CUFFT_ALLOC_FAILED;
  }
  return reportWorkSize(WorkSize);
}

cufftResult createPlan(cufftHandle *Handle, const Description<int> &Wanted) {
  UNWARP_TRY(cufftCreate(Handle));
  const cufftResult Status = makePlan(*Handle, Wanted, nullptr);
  if (Status != CUFFT_SUCCESS)
    cufftDestroy(*Handle);
  return Status;
}

template <class Int = int> cufftResult estimate(const Description<Int> &Wanted, size_t *WorkSize) {
  UNWARP_TRY(Wanted.check());
  return reportWorkSize(WorkSize);
}

cufftResult checkHandle(cufftHandle Handle) {
  return Plans::find(Handle) ? CUFFT_SUCCESS : CUFFT_INVALID_PLAN;
}

/// Tells --check of one side of a batch of transforms.
void useSide(const char *Name, unwarp::Operand::Use Is, const Transform &Planned,
             const Execution &Call, bool IsInput) {
  const bool OfReals = IsInput ? Planned.fromReal() : Planned.toReal();
  const auto [Depth, Height, Length] = Planned.Sizes;
  const long long Kept = Planned.fromReal() || Planned.toReal() ? Length / 2 + 1 : Length;
  const long long Width = !OfReals ? Kept : Call.In == Call.Out ? 2 * Kept : Length;
  const Layout Data = (IsInput ? Planned.InLayout : Planned.OutLayout)
                          .value_or(Layout{{Depth, Height, Width}, 1, Depth * Height * Width});
  const long long Last = ((Depth - 1) * Data.Embedding[1] + Height - 1) * Data.Embedding[2] +
                         (OfReals ? Length : Kept) - 1;
  const long long Span = Last * Data.Stride + 1;
  // What lies in the gaps of a layout may be other work's.
  const bool HasGaps = Span > Depth * Height * Width;
  unwarp::useRuns(Name, HasGaps ? unwarp::Operand::Touched : Is, IsInput ? Call.In : Call.Out,
                  size_t(Planned.IsHalf       ? 2
                         : Planned.isDouble() ? 8
                                              : 4) *
                      (OfReals ? 1 : 2),
                  Span, Planned.Batch, Data.Distance);
}

/// Real transforms have only one direction. Without a type, any plan will do.
cufftResult run(cufftHandle Handle, std::optional<cufftType> Type, void *In, void *Out,
                int Direction = 0) {
  const std::shared_ptr<Plan> Found = Plans::find(Handle);
  if (!Found || !Found->Planned)
    return CUFFT_INVALID_PLAN;
  const Transform &Planned = *Found->Planned;
  if (Planned.fromReal() || Planned.toReal())
    Direction = Planned.toReal() ? CUFFT_INVERSE : CUFFT_FORWARD;
  if (!In || !Out || Type.value_or(Planned.Type) != Planned.Type ||
      (Direction != CUFFT_FORWARD && Direction != CUFFT_INVERSE))
    return CUFFT_INVALID_VALUE;
  const Execution Call = {In, Out, Direction == CUFFT_INVERSE, Found->Load, Found->Store};
  // A callback finds the data in its own way.
  if (!Call.Load.Function)
    useSide("input", unwarp::Operand::Read, Planned, Call, /*IsInput=*/true);
  if (!Call.Store.Function)
    useSide("output", unwarp::Operand::Written, Planned, Call, /*IsInput=*/false);
  return unwarp::submit("cuFFT", Found->Stream,
                        [Shared = Found->Prepared, Call] { Shared->execute(Call); })
             ? CUFFT_SUCCESS
             : CUFFT_EXEC_FAILED;
}

/// Calls `Change` with the plan's callback of this type.
template <class Function>
cufftResult changeCallback(cufftHandle Handle, cufftXtCallbackType Type, Function Change) {
  const std::shared_ptr<Plan> Found = Plans::find(Handle);
  if (!Found || !Found->Planned)
    return CUFFT_INVALID_PLAN;
  const Transform &Planned = *Found->Planned;
  if (Planned.IsHalf)
    return CUFFT_NOT_SUPPORTED;
  if (Type == (Planned.fromReal() ? CUFFT_CB_LD_REAL : CUFFT_CB_LD_COMPLEX) + Planned.isDouble())
    Change(Found->Load);
  else if (Type == (Planned.toReal() ? CUFFT_CB_ST_REAL : CUFFT_CB_ST_COMPLEX) + Planned.isDouble())
    Change(Found->Store);
  else
    return CUFFT_INVALID_TYPE;
  return CUFFT_SUCCESS;
}

std::optional<cufftType> typeBetween(cudaDataType In, cudaDataType Out) {
  static constexpr struct {
    cudaDataType In, Out;
    cufftType Type;
  } Table[] = {{CUDA_R_32F, CUDA_C_32F, CUFFT_R2C}, {CUDA_C_32F, CUDA_R_32F, CUFFT_C2R},
               {CUDA_C_32F, CUDA_C_32F, CUFFT_C2C}, {CUDA_R_64F, CUDA_C_64F, CUFFT_D2Z},
               {CUDA_C_64F, CUDA_R_64F, CUFFT_Z2D}, {CUDA_C_64F, CUDA_C_64F, CUFFT_Z2Z},
               {CUDA_R_16F, CUDA_C_16F, CUFFT_R2C}, {CUDA_C_16F, CUDA_R_16F, CUFFT_C2R},
               {CUDA_C_16F, CUDA_C_16F, CUFFT_C2C}};
  for (const auto &Row : Table)
    if (Row.In == In && Row.Out == Out)
      return Row.Type;
  return std::nullopt;
}

} // namespace

cufftResult cufftGetVersion(int *Version) {
  if (!Version)
    return CUFFT_INVALID_VALUE;
  *Version = CUFFT_VERSION;
  return CUFFT_SUCCESS;
}

cufftResult cufftGetProperty(libraryPropertyType Type, int *Value) {
  return unwarp::versionPart(Type, {CUFFT_VER_MAJOR, CUFFT_VER_MINOR, CUFFT_VER_PATCH}, Value)
             ? CUFFT_SUCCESS
             : CUFFT_INVALID_VALUE;
}

cufftResult cufftCreate(cufftHandle *Handle) {
  if (!Handle)
    return CUFFT_INVALID_VALUE;
  *Handle = Plans::add(std::make_shared<Plan>());
  return CUFFT_SUCCESS;
}

cufftResult cufftDestroy(cufftHandle Handle) {
  return Plans::remove(Handle) ? CUFFT_SUCCESS : CUFFT_INVALID_PLAN;
}

cufftResult cufftSetStream(cufftHandle Handle, cudaStream_t Stream) {
  const std::shared_ptr<Plan> Found = Plans::find(Handle);
  if (!Found)
    return CUFFT_INVALID_PLAN;
  Found->Stream = Stream;
  return CUFFT_SUCCESS;
}

#define UNWARP_LIST(...) __VA_ARGS__
#define UNWARP_PLANNERS(Name, Parameters, ...)                                                     \
  cufftResult cufftPlan##Name(cufftHandle *Handle, UNWARP_LIST Parameters) {                       \
    return createPlan(Handle, {__VA_ARGS__});                                                      \
  }                                                                                                \
  cufftResult cufftMakePlan##Name(cufftHandle Handle, UNWARP_LIST Parameters, size_t *WorkSize) {  \
    return makePlan<int>(Handle, {__VA_ARGS__}, WorkSize);                                         \
  }                                                                                                \
  cufftResult cufftEstimate##Name(UNWARP_LIST Parameters, size_t *WorkSize) {                      \
    return estimate({__VA_ARGS__}, WorkSize);                                                      \
  }                                                                                                \
  cufftResult cufftGetSize##Name(cufftHandle Handle, UNWARP_LIST Parameters, size_t *WorkSize) {   \
    UNWARP_TRY(checkHandle(Handle));                                                               \
    return estimate({__VA_ARGS__}, WorkSize);                                                      \
  }
UNWARP_PLANNERS(1d, (int X, cufftType Type, int Batch), 1, &X, Type, Batch)
UNWARP_PLANNERS(2d, (int X, int Y, cufftType Type), 2, std::array{X, Y}.data(), Type)
UNWARP_PLANNERS(3d, (int X, int Y, int Z, cufftType Type), 3, std::array{X, Y, Z}.data(), Type)
UNWARP_PLANNERS(Many,
                (int Rank, int *Sizes, int *InShape, int InStride, int InDistance, int *OutShape,
                 int OutStride, int OutDistance, cufftType Type, int Batch),
                Rank, Sizes, Type, Batch, InShape, InStride, InDistance, OutShape, OutStride,
                OutDistance)

#define UNWARP_WIDE_PLANNERS(Make, Size, Parameters, Type, IsHalf)                                 \
  cufftResult Make(cufftHandle Handle, int Rank, long long *Sizes, long long *InShape,             \
                   long long InStride, long long InDistance, UNWARP_LIST Parameters) {             \
    return Type ? makePlan(Handle, UNWARP_WIDE_PLAN(Type, IsHalf), WorkSize)                       \
                : CUFFT_NOT_SUPPORTED;                                                             \
  }                                                                                                \
  cufftResult Size(cufftHandle Handle, int Rank, long long *Sizes, long long *InShape,             \
                   long long InStride, long long InDistance, UNWARP_LIST Parameters) {             \
    UNWARP_TRY(checkHandle(Handle));                                                               \
    return Type ? estimate(UNWARP_WIDE_PLAN(Type, IsHalf), WorkSize) : CUFFT_NOT_SUPPORTED;        \
  }
#define UNWARP_WIDE_PLAN(Type, IsHalf)                                                             \
  Description<long long> {                                                                         \
    Rank, Sizes, *Type, Batch, InShape, InStride, InDistance, OutShape, OutStride, OutDistance,    \
        IsHalf                                                                                     \
  }
UNWARP_WIDE_PLANNERS(cufftMakePlanMany64, cufftGetSizeMany64,
                     (long long *OutShape, long long OutStride, long long OutDistance,
                      cufftType Type, long long Batch, size_t *WorkSize),
                     std::optional(Type), false)
UNWARP_WIDE_PLANNERS(cufftXtMakePlanMany, cufftXtGetSizeMany,
                     (cudaDataType InType, long long *OutShape, long long OutStride,
                      long long OutDistance, cudaDataType OutType, long long Batch,
                      size_t *WorkSize, cudaDataType),
                     typeBetween(InType, OutType), InType == CUDA_C_16F || OutType == CUDA_C_16F)

cufftResult cufftGetSize(cufftHandle Handle, size_t *WorkSize) {
  UNWARP_TRY(checkHandle(Handle));
  return reportWorkSize(WorkSize);
}

cufftResult cufftSetWorkArea(cufftHandle Handle, void * /*Area*/) { return checkHandle(Handle); }
cufftResult cufftSetAutoAllocation(cufftHandle Handle, int /*Enable*/) {
  return checkHandle(Handle);
}

cufftResult cufftExecC2C(cufftHandle Handle, cufftComplex *In, cufftComplex *Out, int Direction) {
  return run(Handle, CUFFT_C2C, In, Out, Direction);
}
cufftResult cufftExecR2C(cufftHandle Handle, cufftReal *In, cufftComplex *Out) {
  return run(Handle, CUFFT_R2C, In, Out);
}
cufftResult cufftExecC2R(cufftHandle Handle, cufftComplex *In, cufftReal *Out) {
  return run(Handle, CUFFT_C2R, In, Out);
}
cufftResult cufftExecZ2Z(cufftHandle Handle, cufftDoubleComplex *In, cufftDoubleComplex *Out,
                         int Direction) {
  return run(Handle, CUFFT_Z2Z, In, Out, Direction);
}
cufftResult cufftExecD2Z(cufftHandle Handle, cufftDoubleReal *In, cufftDoubleComplex *Out) {
  return run(Handle, CUFFT_D2Z, In, Out);
}
cufftResult cufftExecZ2D(cufftHandle Handle, cufftDoubleComplex *In, cufftDoubleReal *Out) {
  return run(Handle, CUFFT_Z2D, In, Out);
}
cufftResult cufftXtExec(cufftHandle Handle, void *In, void *Out, int Direction) {
  return run(Handle, std::nullopt, In, Out, Direction);
}

cufftResult cufftXtSetCallback(cufftHandle Handle, void **Function, cufftXtCallbackType Type,
                               void **Context) {
  if (!Function)
    return CUFFT_INVALID_VALUE;
  return changeCallback(Handle, Type, [&](Callback &Own) {
    Own = {*Function, Context ? *Context : nullptr, Own.SharedBytes};
  });
}

cufftResult cufftXtSetCallbackSharedSize(cufftHandle Handle, cufftXtCallbackType Type,
                                         size_t Bytes) {
  constexpr size_t Most = 16384;
  return Bytes > Most
             ? CUFFT_ALLOC_FAILED
             : changeCallback(Handle, Type, [&](Callback &Own) { Own.SharedBytes = Bytes; });
}

cufftResult cufftXtClearCallback(cufftHandle Handle, cufftXtCallbackType Type) {
  return changeCallback(Handle, Type, [](Callback &Own) { Own = {}; });
}
