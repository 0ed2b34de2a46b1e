// Many copies in one call. None is made unless all are valid.

#include "host/Arrays.h"
#include "host/Streams.h"
#include "host/Transfers.h"

#include <cuda_runtime_api.h>

#include <algorithm>
#include <span>

using namespace unwarp;

namespace {

struct BatchedCopy {
  CopyWork Copy;
  cudaMemcpySrcAccessOrder Order;
};

cudaError_t submitBatch(Stream &Target, std::vector<BatchedCopy> &Batch) {
  UNWARP_TRY(require(std::ranges::all_of(Batch, [](const BatchedCopy &Each) {
    return Each.Order >= cudaMemcpySrcAccessOrderStream &&
           Each.Order <= cudaMemcpySrcAccessOrderAny;
  })));
  for (auto &[Copy, Order] : Batch) {
    bool Waits =
        Order == cudaMemcpySrcAccessOrderDuringApiCall && (isIdle(Target) || !stageSource(Copy));
    UNWARP_TRY(
        submit(Target, std::move(Copy), Waits ? Completion::BeforeReturn : Completion::Later));
  }
  return cudaSuccess;
}

/// Lengths count the elements of whichever side is an array, and otherwise bytes.
size_t elementSizeOf(const cudaMemcpy3DBatchOp &Copy) {
  for (const cudaMemcpy3DOperand *Each : {&Copy.src, &Copy.dst})
    if (Each->type == cudaMemcpyOperandTypeArray)
      if (std::optional<ArrayLayout> Layout = arrayLayout(Each->op.array.array))
        return Layout->ElementSize;
  return 1;
}

cudaError_t describeOperand(const cudaMemcpy3DBatchOp &Copy, const cudaMemcpy3DOperand &Operand,
                            cudaArray_t &Array, cudaPos &Position, cudaPitchedPtr &Pointer) {
  if (Operand.type == cudaMemcpyOperandTypeArray) {
    const cudaOffset3D &Offset = Operand.op.array.offset;
    Array = Operand.op.array.array;
    Position = {Offset.x, Offset.y, Offset.z};
    return cudaSuccess;
  }
  // Zero asks for dense rows or slices.
  const auto &Given = Operand.op.ptr;
  size_t Row = Given.rowLength ? Given.rowLength : Copy.extent.width;
  Pointer = {Given.ptr, Row * elementSizeOf(Copy), Row,
             Given.layerHeight ? Given.layerHeight : Copy.extent.height};
  return require(Operand.type == cudaMemcpyOperandTypePointer);
}

} // namespace

cudaError_t unwarp::enterBatch(cudaStream_t Handle, std::shared_ptr<Stream> &Found) {
  UNWARP_TRY(enterStream(Handle, Found));
  UNWARP_TRY(require(Found->Kind != Stream::Origin::Legacy));
  return require(!Found->IsCapturing, cudaErrorStreamCaptureUnsupported);
}

cudaError_t unwarp::checkBatchStarts(const size_t *Starts, size_t Parts, size_t Count) {
  return require(Starts && Parts && Starts[0] == 0 && Starts[Parts - 1] < Count &&
                 std::is_sorted(Starts, Starts + Parts));
}

cudaError_t cudaMemcpyBatchAsync(void *const *To, const void *const *From, const size_t *Bytes,
                                 size_t Count, cudaMemcpyAttributes *Attributes, size_t *Starts,
                                 size_t AttributeCount, cudaStream_t Stream) {
  std::shared_ptr<unwarp::Stream> Target;
  UNWARP_TRY(enterBatch(Stream, Target));
  UNWARP_TRY(require(To && From && Bytes && Attributes));
  UNWARP_TRY(checkBatchStarts(Starts, AttributeCount, Count));
  std::vector<BatchedCopy> Batch(Count);
  for (size_t I = 0; I < Count; ++I) {
    size_t Part = std::upper_bound(Starts, Starts + AttributeCount, I) - Starts - 1;
    Batch[I].Order = Attributes[Part].srcAccessOrder;
    UNWARP_TRY(planCopy(Batch[I].Copy, To[I], From[I], Bytes[I], cudaMemcpyDefault));
  }
  return submitBatch(*Target, Batch);
}

cudaError_t cudaMemcpy3DBatchAsync(size_t Count, cudaMemcpy3DBatchOp *Copies,
                                   unsigned long long Flags, cudaStream_t Stream) {
  std::shared_ptr<unwarp::Stream> Target;
  UNWARP_TRY(enterBatch(Stream, Target));
  UNWARP_TRY(require(Copies && Count && !Flags));
  std::vector<BatchedCopy> Batch;
  for (const cudaMemcpy3DBatchOp &Each : std::span(Copies, Count)) {
    cudaMemcpy3DParms Params = {};
    Params.extent = Each.extent;
    Params.kind = cudaMemcpyDefault;
    UNWARP_TRY(describeOperand(Each, Each.src, Params.srcArray, Params.srcPos, Params.srcPtr));
    UNWARP_TRY(describeOperand(Each, Each.dst, Params.dstArray, Params.dstPos, Params.dstPtr));
    UNWARP_TRY(planCopy(Batch.emplace_back(BatchedCopy{{}, Each.srcAccessOrder}).Copy, Params));
  }
  return submitBatch(*Target, Batch);
}
