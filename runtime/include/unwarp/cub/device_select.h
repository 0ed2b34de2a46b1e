// Keeps some of a range's items, in order. A form without an output works in place.
#ifndef UNWARP_CUB_DEVICE_SELECT_H
#define UNWARP_CUB_DEVICE_SELECT_H

#include <unwarp/cub/device.h>
#include <unwarp/parallel/scan.h>

namespace unwarp::collective {

struct DeviceSelect {
  template <class In, class Out, class CountOut, class Predicate, class = ValueOf<CountOut>>
  static cudaError_t If(void *Storage, size_t &Bytes, In Input, Out Output, CountOut Selected,
                        Index Count, Predicate Keep, UNWARP_CUB_STREAM) {
    return FlaggedIf(Storage, Bytes, Input, Input, Output, Selected, Count, Keep, Stream);
  }

  template <class Both, class CountOut, class Predicate>
  static cudaError_t If(void *Storage, size_t &Bytes, Both Data, CountOut Selected, Index Count,
                        Predicate Keep, UNWARP_CUB_STREAM) {
    return If(Storage, Bytes, Data, Data, Selected, Count, Keep, Stream);
  }

  template <class In, class Flags, class Out, class CountOut, class = ValueOf<CountOut>>
  static cudaError_t Flagged(void *Storage, size_t &Bytes, In Input, Flags Flag, Out Output,
                             CountOut Selected, Index Count, UNWARP_CUB_STREAM) {
    return FlaggedIf(Storage, Bytes, Input, Flag, Output, Selected, Count, cub::CastOp<bool>(),
                     Stream);
  }

  template <class Both, class Flags, class CountOut>
  static cudaError_t Flagged(void *Storage, size_t &Bytes, Both Data, Flags Flag, CountOut Selected,
                             Index Count, UNWARP_CUB_STREAM) {
    return Flagged(Storage, Bytes, Data, Flag, Data, Selected, Count, Stream);
  }

  template <class Both, class Flags, class CountOut, class Predicate>
  static cudaError_t FlaggedIf(void *Storage, size_t &Bytes, Both Data, Flags Flag,
                               CountOut Selected, Index Count, Predicate Keep, UNWARP_CUB_STREAM) {
    return FlaggedIf(Storage, Bytes, Data, Flag, Data, Selected, Count, Keep, Stream);
  }

  template <class In, class Flags, class Out, class CountOut, class Predicate,
            class = ValueOf<CountOut>>
  static cudaError_t FlaggedIf(void *Storage, size_t &Bytes, In Input, Flags Flag, Out Output,
                               CountOut Selected, Index Count, Predicate Keep, UNWARP_CUB_STREAM) {
    return submit(Storage, Bytes, Stream, [=]() mutable {
      *Selected = select(Input, Output, Count, [&](Index I) { return Keep(readerOf(Flag)(I)); });
    });
  }

  template <class In, class Out, class CountOut>
  static cudaError_t Unique(void *Storage, size_t &Bytes, In Input, Out Output, CountOut Selected,
                            Index Count, UNWARP_CUB_STREAM) {
    return submit(Storage, Bytes, Stream,
                  [=] { *Selected = select(Input, Output, Count, startsRun(Input)); });
  }

  template <class Keys, class Values, class KeysOut, class ValuesOut, class CountOut>
  static cudaError_t UniqueByKey(void *Storage, size_t &Bytes, Keys Key, Values Value,
                                 KeysOut UniqueKey, ValuesOut UniqueValue, CountOut Selected,
                                 Index Count, UNWARP_CUB_STREAM) {
    return UniqueByKey(Storage, Bytes, Key, Value, UniqueKey, UniqueValue, Selected, Count,
                       ::cuda::std::equal_to<>(), Stream);
  }

  template <class Keys, class Values, class KeysOut, class ValuesOut, class CountOut, class Equal,
            class = std::invoke_result_t<Equal &, ValueOf<Keys>, ValueOf<Keys>>>
  static cudaError_t UniqueByKey(void *Storage, size_t &Bytes, Keys Key, Values Value,
                                 KeysOut UniqueKey, ValuesOut UniqueValue, CountOut Selected,
                                 Index Count, Equal Same, UNWARP_CUB_STREAM) {
    return submit(Storage, Bytes, Stream, [=] {
      select(Value, UniqueValue, Count, startsRun(Key, Same));
      *Selected = select(Key, UniqueKey, Count, startsRun(Key, Same));
    });
  }

private:
  template <class In, class Equal = ::cuda::std::equal_to<>>
  static auto startsRun(In Input, Equal Same = {}) {
    return [Get = readerOf(Input), Same](Index I) mutable {
      return I == 0 || !Same(Get(I - 1), Get(I));
    };
  }

  template <class In, class Out, class Predicate>
  static Index select(In Input, Out Output, Index Count, Predicate Keep) {
    const auto Place = [&](Index I, bool Kept, Index Rank) {
      if (Kept)
        Output[Rank] = readerOf(Input)(I);
    };
    return parallel::partition(Count, Keep, Place, parallel::isInPlace(Input, Output));
  }
};

} // namespace unwarp::collective

namespace unwarp::collective::calls {
struct DeviceSelect {
  using Algorithms = collective::DeviceSelect;
  UNWARP_CUB_CALL(If)
  UNWARP_CUB_CALL(Flagged)
  UNWARP_CUB_CALL(FlaggedIf)
  UNWARP_CUB_CALL(Unique)
  UNWARP_CUB_CALL(UniqueByKey)
};
} // namespace unwarp::collective::calls

#endif
