// Iterators that compute their items.
#ifndef UNWARP_CUB_ITERATORS_H
#define UNWARP_CUB_ITERATORS_H

#include "../../cub/thread/thread_load.cuh"
#include <stddef.h>

namespace unwarp::collective {

// A random-access iterator whose item at a position is Derived::at(Position).
template <class Derived, class T, class Offset> class IndexedIterator {
public:
  using value_type = T;
  using difference_type = Offset;
  using pointer = T *;
  using reference = T;
  using iterator_category = std::random_access_iterator_tag;

  decltype(auto) operator*() const { return self().at(Position); }
  template <class Distance> decltype(auto) operator[](Distance N) const {
    return self().at(Position + N);
  }

  template <class Distance> Derived &operator+=(Distance N) {
    Position += N;
    return static_cast<Derived &>(*this);
  }
  template <class Distance> Derived &operator-=(Distance N) {
    return *this += -static_cast<Offset>(N);
  }
  Derived &operator++() { return *this += 1; }
  Derived &operator--() { return *this -= 1; }
  Derived operator++(int) { return ++*this - 1; }
  Derived operator+(Offset N) const {
    Derived Moved = self();
    return Moved += N;
  }
  Derived operator-(Offset N) const { return *this + -N; }
  Offset operator-(const IndexedIterator &Other) const { return Position - Other.Position; }
  bool operator==(const IndexedIterator &Other) const { return Position == Other.Position; }
  bool operator!=(const IndexedIterator &Other) const { return Position != Other.Position; }
  bool operator<(const IndexedIterator &Other) const { return Position < Other.Position; }

private:
  const Derived &self() const { return static_cast<const Derived &>(*this); }

  Offset Position = 0;
};

} // namespace unwarp::collective

namespace cub {

template <class T, class Offset = ptrdiff_t>
struct CountingInputIterator
    : unwarp::collective::IndexedIterator<CountingInputIterator<T, Offset>, T, Offset> {
  CountingInputIterator(const T &Start) : First(Start) {}
  T at(Offset N) const { return First + static_cast<T>(N); }
  T First;
};

template <class T, class Offset = ptrdiff_t>
struct ConstantInputIterator
    : unwarp::collective::IndexedIterator<ConstantInputIterator<T, Offset>, T, Offset> {
  ConstantInputIterator(const T &Constant) : Value(Constant) {}
  T at(Offset) const { return Value; }
  T Value;
};

template <class T, class Op, class Iterator, class Offset = ptrdiff_t>
struct TransformInputIterator
    : unwarp::collective::IndexedIterator<TransformInputIterator<T, Op, Iterator, Offset>, T,
                                          Offset> {
  TransformInputIterator(Iterator Input, Op Function) : Base(Input), Convert(Function) {}
  T at(Offset N) const { return Convert(Base[N]); }
  Iterator Base;
  Op Convert;
};

template <class Iterator, class Offset = ptrdiff_t,
          class T = typename std::iterator_traits<Iterator>::value_type>
struct ArgIndexInputIterator
    : unwarp::collective::IndexedIterator<ArgIndexInputIterator<Iterator, Offset, T>,
                                          KeyValuePair<Offset, T>, Offset> {
  ArgIndexInputIterator(Iterator Input, Offset Start = 0) : Base(Input) { *this += Start; }
  KeyValuePair<Offset, T> at(Offset N) const { return {N, Base[N]}; }
  Iterator Base;
};

template <CacheLoadModifier Modifier, class T, class Offset = ptrdiff_t>
struct CacheModifiedInputIterator
    : unwarp::collective::IndexedIterator<CacheModifiedInputIterator<Modifier, T, Offset>, T,
                                          Offset> {
  CacheModifiedInputIterator(const T *Input) : Base(Input) {}
  T at(Offset N) const { return ThreadLoad<Modifier>(Base + N); }
  const T *Base;
};

// A CPU has no texture cache to go through.
template <class T, class Offset = ptrdiff_t>
struct TexObjInputIterator
    : unwarp::collective::IndexedIterator<TexObjInputIterator<T, Offset>, T, Offset> {
  cudaError_t BindTexture(const T *Input, size_t = 0, size_t ByteOffset = 0) {
    Base = Input + ByteOffset / sizeof(T);
    return cudaSuccess;
  }
  cudaError_t UnbindTexture() {
    Base = nullptr;
    return cudaSuccess;
  }
  T at(Offset N) const { return Base[N]; }
  const T *Base = nullptr;
};

template <class Offset = ptrdiff_t>
struct DiscardOutputIterator
    : unwarp::collective::IndexedIterator<DiscardOutputIterator<Offset>, NullType, Offset> {
  struct Sink {
    template <class T> void operator=(const T &) const {}
  };
  Sink at(Offset) const { return {}; }
};

} // namespace cub

#endif
