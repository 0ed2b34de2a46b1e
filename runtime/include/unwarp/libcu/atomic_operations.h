// What cuda::atomic and cuda::atomic_ref share. Derived::address() says where the value is.
#ifndef UNWARP_LIBCU_ATOMIC_OPERATIONS_H
#define UNWARP_LIBCU_ATOMIC_OPERATIONS_H

#include <atomic>
#include <unwarp/primitives.h>
#include <unwarp/threads/atomics.h>
#include <unwarp/word.h>

namespace unwarp {

template <class Derived, class T> class AtomicOperations {
  static_assert(sizeof(T) == 1 || sizeof(T) == 2 || sizeof(T) == 4 || sizeof(T) == 8,
                "an atomic object has 1, 2, 4 or 8 bytes");
  using Order = std::memory_order;
  using Word = WordFor<T>;
  using Step = std::conditional_t<std::is_pointer_v<T>, ptrdiff_t, T>;

public:
  using value_type = T;
  static constexpr bool is_always_lock_free = true;
  bool is_lock_free() const { return true; }

  // An update that changes nothing, so that a loop around it is known to wait.
  T load(Order = {}) const { return onBits<AtomicOp::Add>(0); }
  operator T() const { return load(); }
  T exchange(T Desired, Order = {}) const { return onBits<AtomicOp::Exchange>(bits(Desired)); }
  void store(T Desired, Order = {}) const { exchange(Desired); }

  bool compare_exchange_strong(T &Expected, T Desired, Order = {}, Order = {}) const {
    const Word Wanted = bits(Expected), Old = updateIfEqual(word(), Wanted, bits(Desired));
    Expected = __builtin_bit_cast(T, Old);
    return Old == Wanted;
  }
  bool compare_exchange_weak(T &Expected, T Desired, Order = {}, Order = {}) const {
    return compare_exchange_strong(Expected, Desired);
  }

  T fetch_add(Step By, Order = {}) const {
    if constexpr (std::is_pointer_v<T>)
      return onBits<AtomicOp::Add>(By * sizeof(std::remove_pointer_t<T>));
    else
      return update<AtomicOp::Add>(value(), By);
  }
  T fetch_sub(Step By, Order = {}) const { return fetch_add(static_cast<Step>(0 - By)); }
  T fetch_and(T Bits, Order = {}) const { return update<AtomicOp::And>(value(), Bits); }
  T fetch_or(T Bits, Order = {}) const { return update<AtomicOp::Or>(value(), Bits); }
  T fetch_xor(T Bits, Order = {}) const { return update<AtomicOp::Xor>(value(), Bits); }
  T fetch_min(T Other, Order = {}) const { return update<AtomicOp::Min>(value(), Other); }
  T fetch_max(T Other, Order = {}) const { return update<AtomicOp::Max>(value(), Other); }

  T operator+=(Step By) const { return fetch_add(By) + By; }
  T operator-=(Step By) const { return fetch_sub(By) - By; }
  T operator&=(T Bits) const { return fetch_and(Bits) & Bits; }
  T operator|=(T Bits) const { return fetch_or(Bits) | Bits; }
  T operator^=(T Bits) const { return fetch_xor(Bits) ^ Bits; }
  T operator++() const { return *this += 1; }
  T operator--() const { return *this -= 1; }
  T operator++(int) const { return fetch_add(1); }
  T operator--(int) const { return fetch_sub(1); }

  // Waiting polls, so there is nobody to wake.
  void wait(T Old, Order = {}) const {
    while (bits(load()) == bits(Old))
      primitive::pause(0);
  }
  void notify_one() const {}
  void notify_all() const {}

private:
  static Word bits(T Value) { return __builtin_bit_cast(Word, Value); }
  T *value() const { return static_cast<const Derived *>(this)->address(); }
  Word *word() const { return reinterpret_cast<Word *>(value()); }
  template <AtomicOp Op> T onBits(Word Operand) const {
    return __builtin_bit_cast(T, update<Op>(word(), Operand));
  }
};

} // namespace unwarp

#endif
