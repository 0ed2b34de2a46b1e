// Thrust's vectors, which since CUDA 12.2 take lists. To Thrust 1.17, `{2, 5}` would be two fives.
#ifndef UNWARP_UNWARP_THRUST_VECTOR_H
#define UNWARP_UNWARP_THRUST_VECTOR_H

#include <initializer_list>
#include <thrust/detail/config.h>
#include <thrust/detail/vector_base.h>

#define UNWARP_THRUST_VECTOR(name, DefaultAllocator)                                               \
  template <class T, class Allocator = DefaultAllocator>                                           \
  class name : public detail::vector_base<T, Allocator> {                                          \
    using Base = detail::vector_base<T, Allocator>;                                                \
                                                                                                   \
  public:                                                                                          \
    using Base::Base;                                                                              \
    name() = default;                                                                              \
    name(const Allocator &Source) : Base(Source) {}                                                \
    name(const Base &Other) : Base(Other) {}                                                       \
    name(name &&Other, const Allocator &Source) : Base(Other, Source) {}                           \
    name(std::initializer_list<T> Items, const Allocator &Source = Allocator())                    \
        : Base(Items.begin(), Items.end(), Source) {}                                              \
                                                                                                   \
    template <class U, class Elsewhere>                                                            \
    name &operator=(const detail::vector_base<U, Elsewhere> &Other) {                              \
      return Base::operator=(Other), *this;                                                        \
    }                                                                                              \
    template <class U, class Elsewhere> name &operator=(const std::vector<U, Elsewhere> &Other) {  \
      return Base::operator=(Other), *this;                                                        \
    }                                                                                              \
    name &operator=(std::initializer_list<T> Items) {                                              \
      return this->assign(Items.begin(), Items.end()), *this;                                      \
    }                                                                                              \
  };                                                                                               \
  template <class T, class Allocator> void swap(name<T, Allocator> &A, name<T, Allocator> &B) {    \
    A.swap(B);                                                                                     \
  }

#endif
