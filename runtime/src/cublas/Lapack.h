// Calls LAPACK with arguments by value, and finds it the workspace that it wants.
#pragma once

#include "Call.h"

#include <array>
#include <memory>
#include <vector>

// NOLINTBEGIN(readability-identifier-naming)
#define lapack_complex_float float2
#define lapack_complex_double double2
// NOLINTEND(readability-identifier-naming)
#include <lapack.h>

/// A routine for the `T` in scope, whose complex forms may have another name.
#define UNWARP_LAPACK_AS(Real, Complex)                                                            \
  ::unwarp::blas::pick<T>(s##Real##_, d##Real##_, c##Complex##_, z##Complex##_)
#define UNWARP_LAPACK(Name) UNWARP_LAPACK_AS(Name, Name)

namespace unwarp::blas {

/// Stands for two arguments: an array and its length.
template <class T> class Workspace {
public:
  auto arguments() { return std::tuple(Items ? Items.get() : &Wanted, &Length); }

  /// After a query. A float may have rounded the length down.
  void allocate() {
    Length =
        int(std::min(double(*reinterpret_cast<Part *>(&Wanted)) * 1.000001 + 1, double(INT32_MAX)));
    Items = std::make_unique_for_overwrite<T[]>(Length);
  }

private:
  using Part = std::conditional_t<IsComplex<T>, RealOf<T>, T>;

  T Wanted{};
  int Length = -1;
  std::unique_ptr<T[]> Items;
};

/// Stands for no argument.
struct Absent {};

/// An argument that only the complex routines take.
template <class T, class Argument> auto ifComplex(Argument &&Given) {
  if constexpr (IsComplex<T>)
    return std::forward<Argument>(Given);
  else
    return Absent();
}

template <class T> auto toFortran(T &Value) { return std::tuple(&Value); }
template <class T> auto toFortran(T *&Array) { return std::tuple(Array); }
template <class T> auto toFortran(std::vector<T> &Array) { return std::tuple(Array.data()); }
template <class T> auto toFortran(Workspace<T> &Work) { return Work.arguments(); }
inline auto toFortran(Absent &) { return std::tuple(); }

template <class T> constexpr bool IsWorkspace = requires(T Work) { Work.allocate(); };

/// Returns the routine's last argument, `info`, or 0 if it has none.
template <class Return, class... Parameters, class... Arguments>
int lapack(Return (*Routine)(Parameters...), Arguments... All) {
  int Info = 0;
  // Fortran takes the length of each string at the end.
  constexpr size_t Strings = (std::is_same_v<Arguments, char> + ...);
  std::array<size_t, Strings> Lengths;
  Lengths.fill(1);
  const auto Call = [&] {
    const auto Given = std::tuple_cat(toFortran(All)...);
    if constexpr (std::tuple_size_v<decltype(Given)> + Strings == sizeof...(Parameters))
      std::apply(Routine, std::tuple_cat(Given, Lengths));
    else
      std::apply(Routine, std::tuple_cat(Given, std::tuple(&Info), Lengths));
  };
  const CoreLease Lease;
  if constexpr ((IsWorkspace<Arguments> || ...)) {
    Call();
    const auto Allocate = []<class T>(T &Argument) {
      if constexpr (IsWorkspace<T>)
        Argument.allocate();
    };
    (Allocate(All), ...);
  }
  Call();
  return Info;
}

} // namespace unwarp::blas
