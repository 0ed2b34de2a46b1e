// How host code finds its twin on the device's side. A family is the text of a kernel or a task,
// and a key is a type made of one instantiation's arguments.
#ifndef UNWARP_BINDING_H
#define UNWARP_BINDING_H

#include <stddef.h>

namespace unwarp {

template <class...> struct Key;
template <auto> struct Value;
template <auto &> struct Reference;
template <class T> using Type = T;
template <class T, class Class> using MemberPointer = T Class::*;

// A closure or a local type goes by the place of its text and the key of the scope around that.
// Once christened, it can be revealed anywhere in the file.
template <unsigned long long Place, class Around> struct Local {
  friend auto reveal(Local);
};
template <class Name, class T> struct Christening {
  using Type = T;
  friend auto reveal(Name) { return Christening(); }
};
template <class Name, class Closure>
constexpr typename Christening<Name, Closure>::Type christen(Closure &&Lambda) {
  return static_cast<Closure &&>(Lambda);
}
#define UNWARP_CHRISTEN(...) static_assert(sizeof(::unwarp::Christening<__VA_ARGS__>) > 0)

template <class T, class> struct Deferred {
  using Type = T;
};
template <class Name, class Late>
using Revealed = typename decltype(reveal(typename Deferred<Name, Late>::Type()))::Type;

template <auto Address, size_t Bytes> struct Bound {
  static constexpr auto Twin = Address;
  static constexpr size_t ParameterBytes = Bytes;
};
struct Unbound {};

// The end of the file specializes Binding for each key that it can spell outright. Those with
// local types in them are candidates, which are tried once their functions are instantiated.
template <class Family> struct Candidates {
  static Unbound find(...);
};
template <class Family, class InstanceKey>
struct Binding : decltype(Candidates<Family>::find((InstanceKey *)nullptr, (void *)nullptr)){};

#define UNWARP_BARE(...) __VA_ARGS__
#define UNWARP_CANDIDATE(key, ...)                                                                 \
  template <class UnwarpLate>                                                                      \
  static __VA_ARGS__ find(typename ::unwarp::Deferred<UNWARP_BARE key, UnwarpLate>::Type *,        \
                          UnwarpLate *);

template <class Family, class InstanceKey>
constexpr bool IsBound = !__is_base_of(Unbound, Binding<Family, InstanceKey>);

namespace {
template <unsigned long long> struct KernelFamily;
template <class> struct TaskFamily;
} // namespace

} // namespace unwarp

#endif
