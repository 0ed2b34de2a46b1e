// Copies that a group shares out. Each thread does its part at once, so waiting is a barrier.
#ifndef UNWARP_COOPERATIVE_GROUPS_MEMCPY_ASYNC_H
#define UNWARP_COOPERATIVE_GROUPS_MEMCPY_ASYNC_H

#include <cooperative_groups.h>
#include <unwarp/marks.h>

#if defined(__cplusplus) && defined(__CUDACC__)
namespace cooperative_groups::__v1 {

namespace details {

template <class T> struct CopiedAs {
  using Type = T;
};
template <> struct CopiedAs<void> {
  using Type = unsigned char;
};

template <class Group, class T>
UNWARP_INLINE void copyShare(const Group &Members, T *To, const T *From, size_t First,
                             size_t Last) {
  unwarp::marks::beginAsyncCopy();
  for (size_t I = First + Members.thread_rank(); I < Last; I += Members.num_threads())
    To[I] = From[I];
  unwarp::marks::endAsyncCopy();
}

} // namespace details

// Bytes is a number, or a cuda::aligned_size_t.
template <class Group, class T, class Shape>
UNWARP_INLINE void memcpy_async(const Group &Members, T *To, const T *From, const Shape &Bytes) {
  using Element = typename details::CopiedAs<T>::Type;
  size_t Size = size_t(Bytes), Whole = Size / sizeof(Element);
  details::copyShare(Members, static_cast<Element *>(To), static_cast<const Element *>(From), 0,
                     Whole);
  details::copyShare(Members, reinterpret_cast<unsigned char *>(To),
                     reinterpret_cast<const unsigned char *>(From), Whole * sizeof(Element), Size);
  unwarp::marks::commitAsyncCopies();
}

template <class Group, class T, class ToShape, class FromShape>
UNWARP_INLINE void memcpy_async(const Group &Members, T *To, const ToShape &ToCount, const T *From,
                                const FromShape &FromCount) {
  size_t Room = size_t(ToCount), Available = size_t(FromCount);
  details::copyShare(Members, To, From, 0, Room < Available ? Room : Available);
  unwarp::marks::commitAsyncCopies();
}

template <class Group> UNWARP_INLINE void wait(const Group &Members) {
  unwarp::marks::awaitAsyncCopies(0);
  Members.sync();
}
template <unsigned Stages, class Group> UNWARP_INLINE void wait_prior(const Group &Members) {
  unwarp::marks::awaitAsyncCopies(Stages);
  Members.sync();
}

} // namespace cooperative_groups::__v1
#endif

#endif
