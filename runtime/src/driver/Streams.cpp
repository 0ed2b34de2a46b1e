// What the driver API's streams have beyond the runtime's.

#include "driver/Streams.h"

#include "driver/StreamCall.h"
#include "host/Allocations.h"
#include "host/Capture.h"
#include "host/Streams.h"

#include <thread>

using namespace unwarp;

namespace {

bool isWait(CUstreamBatchMemOpType Type) {
  return Type == CU_STREAM_MEM_OP_WAIT_VALUE_32 || Type == CU_STREAM_MEM_OP_WAIT_VALUE_64;
}

bool isWide(CUstreamBatchMemOpType Type) {
  return Type == CU_STREAM_MEM_OP_WAIT_VALUE_64 || Type == CU_STREAM_MEM_OP_WRITE_VALUE_64;
}

cudaError_t checkOperation(const CUstreamBatchMemOpParams &Checked) {
  CUstreamBatchMemOpType Type = Checked.operation;
  if (Type == CU_STREAM_MEM_OP_BARRIER)
    return cudaSuccess;
  UNWARP_TRY(require(Type != CU_STREAM_MEM_OP_FLUSH_REMOTE_WRITES, cudaErrorNotSupported));
  UNWARP_TRY(require(Type >= CU_STREAM_MEM_OP_WAIT_VALUE_32 && Type < CU_STREAM_MEM_OP_BARRIER));
  const auto &Given = Checked.waitValue;
  UNWARP_TRY(require(!(Given.flags & CU_STREAM_WAIT_VALUE_FLUSH), cudaErrorNotSupported));
  unsigned MostFlags =
      isWait(Type) ? +CU_STREAM_WAIT_VALUE_NOR : +CU_STREAM_WRITE_VALUE_NO_MEMORY_BARRIER;
  return require(Given.flags <= MostFlags && Given.address % (isWide(Type) ? 8 : 4) == 0 &&
                 findAllocation(toPointer(Given.address)));
}

template <class Word> bool satisfies(Word Found, Word Wanted, unsigned Test) {
  switch (Test) {
  case CU_STREAM_WAIT_VALUE_GEQ:
    // Counters may wrap around.
    return static_cast<std::make_signed_t<Word>>(Found - Wanted) >= 0;
  case CU_STREAM_WAIT_VALUE_EQ:
    return Found == Wanted;
  case CU_STREAM_WAIT_VALUE_AND:
    return Found & Wanted;
  default:
    return ~(Found | Wanted);
  }
}

template <class Word>
void operate(const CUstreamBatchMemOpParams &Operation, Word Value, const WorkSite &Site) {
  std::atomic_ref Place(*static_cast<Word *>(toPointer(Operation.waitValue.address)));
  if (!isWait(Operation.operation))
    return Place.store(Value);
  while (!satisfies(Place.load(), Value, Operation.waitValue.flags) && !Site.Owner.Fault)
    std::this_thread::sleep_for(std::chrono::microseconds(10));
}

CUresult submitValue(CUstream Handle, CUstreamBatchMemOpType Type, CUdeviceptr Pointer,
                     cuuint64_t Value, unsigned Flags) {
  CUstreamBatchMemOpParams Operation = {};
  Operation.waitValue.operation = Type;
  Operation.waitValue.address = Pointer;
  Operation.waitValue.flags = Flags;
  if (isWide(Type))
    Operation.waitValue.value64 = Value;
  else
    Operation.waitValue.value = static_cast<cuuint32_t>(Value);
  return cuStreamBatchMemOp(Handle, 1, &Operation, 0);
}

} // namespace

Planned unwarp::planValueOperations(const CUstreamBatchMemOpParams *Operations, unsigned Count,
                                    unsigned Flags) {
  return planned(ValueNodeType, [&](Action &Does) {
    UNWARP_TRY(require(Operations && Count && Count < 256 && !Flags));
    auto All =
        std::make_shared<std::vector<CUstreamBatchMemOpParams>>(Operations, Operations + Count);
    bool Waits = false;
    for (const CUstreamBatchMemOpParams &Each : *All) {
      UNWARP_TRY(checkOperation(Each));
      Waits |= isWait(Each.operation);
    }
    // Each access is a barrier already.
    auto Run = [All](const WorkSite &Site) {
      // Whoever sees a value that is written here knows that the earlier work is done.
      if (Site.Turn)
        check::assumeOrdered();
      for (const CUstreamBatchMemOpParams &Each : *All)
        if (isWide(Each.operation))
          operate(Each, Each.waitValue.value64, Site);
        else if (Each.operation != CU_STREAM_MEM_OP_BARRIER)
          operate(Each, Each.waitValue.value, Site);
    };
    Does.Described = Task{Run, Waits ? Task::Waits : Task::Computes};
    Does.ValueOperations = All;
    return cudaSuccess;
  });
}

CUresult cuStreamBatchMemOp(CUstream Stream, unsigned Count, CUstreamBatchMemOpParams *Operations,
                            unsigned Flags) {
  return onStream(
      [&] {
        std::shared_ptr<unwarp::Stream> Target;
        UNWARP_TRY(enterStream(Stream, Target));
        Planned New = planValueOperations(Operations, Count, Flags);
        UNWARP_TRY(New.Status);
        return Target->IsCapturing ? captureNode(*Target, std::move(New))
                                   : submit(*Target, std::move(New.Does.Described));
      },
      Stream);
}

CUresult cuStreamWaitValue32(CUstream Stream, CUdeviceptr Pointer, cuuint32_t Value,
                             unsigned Flags) {
  return submitValue(Stream, CU_STREAM_MEM_OP_WAIT_VALUE_32, Pointer, Value, Flags);
}

CUresult cuStreamWaitValue64(CUstream Stream, CUdeviceptr Pointer, cuuint64_t Value,
                             unsigned Flags) {
  return submitValue(Stream, CU_STREAM_MEM_OP_WAIT_VALUE_64, Pointer, Value, Flags);
}

CUresult cuStreamWriteValue32(CUstream Stream, CUdeviceptr Pointer, cuuint32_t Value,
                              unsigned Flags) {
  return submitValue(Stream, CU_STREAM_MEM_OP_WRITE_VALUE_32, Pointer, Value, Flags);
}

CUresult cuStreamWriteValue64(CUstream Stream, CUdeviceptr Pointer, cuuint64_t Value,
                              unsigned Flags) {
  return submitValue(Stream, CU_STREAM_MEM_OP_WRITE_VALUE_64, Pointer, Value, Flags);
}

CUresult cuStreamAddCallback(CUstream Stream, CUstreamCallback Callback, void *UserData,
                             unsigned Flags) {
  return onStream(
      [&] {
        std::shared_ptr<unwarp::Stream> Target;
        UNWARP_TRY(require(Callback && !Flags));
        UNWARP_TRY(enterRunningStream(Stream, Target));
        auto Call = [=](const WorkSite &Site) {
          Callback(Stream, toResult(Site.Owner.Fault), UserData);
        };
        return submit(*Target, Task{Call, Task::Callback});
      },
      Stream);
}

CUresult cuStreamGetCtx(CUstream Stream, CUcontext *Context) {
  return onStream(
      [&] {
        std::shared_ptr<unwarp::Stream> Target;
        UNWARP_TRY(enterStream(Stream, Target));
        return answer(Context, toHandle(&Target->Owner));
      },
      Stream);
}
