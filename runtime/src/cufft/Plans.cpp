// cuFFT's handles, and the checks on what they are asked to plan and run.
#include "Transform.h"

#include "library/Library.h"
#include "support/HandleTable.h"

#include <cufftXt.h>
#include <unwarp/float_mode.h>

#include <algorithm>

using namespace unwarp::fft;

namespace {

struct Plan {
  /// Null until the handle is given a shape. Work that is still queued shares it.
  std::shared_ptr<const Transform> Planned;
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
    return isStrided() && (InStride < 1 || OutStride < 1 || InDistance < 0 || OutDistance < 0)
               ? CUFFT_INVALID_VALUE
               : CUFFT_SUCCESS;
  }

  /// Without both shapes, the other layout arguments are ignored.
  bool isStrided() const { return InShape && OutShape; }

  Transform build() const {
    const unwarp::DeviceFloatMode Arithmetic;
    Transform Built{Type, shapeOf(Sizes), Batch, std::nullopt, std::nullopt};
    if (isStrided()) {
      Built.InLayout = {shapeOf(InShape), InStride, InDistance};
      Built.OutLayout = {shapeOf(OutShape), OutStride, OutDistance};
    }
    for (const long long Size : Built.Sizes)
      Built.Lines.emplace_back(Size);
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
    Found->Planned = std::make_shared<Transform>(Wanted.build());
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

cufftResult estimate(const Description<int> &Wanted, size_t *WorkSize) {
  UNWARP_TRY(Wanted.check());
  return reportWorkSize(WorkSize);
}

cufftResult checkHandle(cufftHandle Handle) {
  return Plans::find(Handle) ? CUFFT_SUCCESS : CUFFT_INVALID_PLAN;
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
  return unwarp::submit("cuFFT", Found->Stream,
                        [Shared = Found->Planned, Call] { execute(*Shared, Call); })
             ? CUFFT_SUCCESS
             : CUFFT_EXEC_FAILED;
}

cufftResult setCallback(cufftHandle Handle, cufftXtCallbackType Type, Callback Given) {
  const std::shared_ptr<Plan> Found = Plans::find(Handle);
  if (!Found || !Found->Planned)
    return CUFFT_INVALID_PLAN;
  const Transform &Planned = *Found->Planned;
  if (Type == (Planned.fromReal() ? CUFFT_CB_LD_REAL : CUFFT_CB_LD_COMPLEX) + Planned.isDouble())
    Found->Load = Given;
  else if (Type == (Planned.toReal() ? CUFFT_CB_ST_REAL : CUFFT_CB_ST_COMPLEX) + Planned.isDouble())
    Found->Store = Given;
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
               {CUDA_C_64F, CUDA_R_64F, CUFFT_Z2D}, {CUDA_C_64F, CUDA_C_64F, CUFFT_Z2Z}};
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

cufftResult cufftMakePlanMany64(cufftHandle Handle, int Rank, long long *Sizes, long long *InShape,
                                long long InStride, long long InDistance, long long *OutShape,
                                long long OutStride, long long OutDistance, cufftType Type,
                                long long Batch, size_t *WorkSize) {
  return makePlan<long long>(
      Handle,
      {Rank, Sizes, Type, Batch, InShape, InStride, InDistance, OutShape, OutStride, OutDistance},
      WorkSize);
}

cufftResult cufftXtMakePlanMany(cufftHandle Handle, int Rank, long long *Sizes, long long *InShape,
                                long long InStride, long long InDistance, cudaDataType InType,
                                long long *OutShape, long long OutStride, long long OutDistance,
                                cudaDataType OutType, long long Batch, size_t *WorkSize,
                                cudaDataType /*ComputeType*/) {
  const std::optional<cufftType> Type = typeBetween(InType, OutType);
  if (!Type)
    return CUFFT_NOT_SUPPORTED;
  return cufftMakePlanMany64(Handle, Rank, Sizes, InShape, InStride, InDistance, OutShape,
                             OutStride, OutDistance, *Type, Batch, WorkSize);
}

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
  return setCallback(Handle, Type, {*Function, Context ? *Context : nullptr});
}

cufftResult cufftXtClearCallback(cufftHandle Handle, cufftXtCallbackType Type) {
  return setCallback(Handle, Type, {});
}
