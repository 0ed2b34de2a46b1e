// Warp matrix functions. Accumulators are spread over the lanes as on a GPU. A lane's share of an
// operand is every row or column that its sums need, so a product moves nothing between lanes.
#ifndef __CUDA_MMA_H__
#define __CUDA_MMA_H__

#include <cuda_bf16.h>
#include <unwarp/primitives.h>

namespace nvcuda::wmma {

struct row_major;
struct col_major;
struct matrix_a;
struct matrix_b;
struct accumulator;
namespace precision {
struct tf32;
}
enum layout_t { mem_row_major, mem_col_major };

namespace detail {

template <class T> struct Element {
  using Storage = T;
  template <class Sum> UNWARP_INLINE static Sum widen(T X) { return Sum(X); }
};
template <> struct Element<precision::tf32> {
  using Storage = float;
  template <class Sum> UNWARP_INLINE static Sum widen(float X) {
    return unwarp::narrow::decodeTensorFloat(__float_as_uint(X));
  }
};

template <class T> struct Total {
  using Type = T;
};
template <> struct Total<__half> {
  using Type = float;
};

template <class Layout> inline constexpr bool ByRows = false;
template <> inline constexpr bool ByRows<row_major> = true;

// The matrix's row and column that are a lane's own with this index.
UNWARP_INLINE unsigned row(unsigned Lane, int Index) { return Lane / 4 + 8 * Index; }
UNWARP_INLINE unsigned column(unsigned Lane, int Index) {
  return Lane % 4 * 2 + Index % 2 + Index / 2 * 8;
}

template <class Use, int Rows, int Columns, int Depth> struct Share;
template <int Rows, int Columns, int Depth> struct Share<matrix_a, Rows, Columns, Depth> {
  static constexpr int Count = Rows / 8 * Depth;
  UNWARP_INLINE static uint2 place(unsigned Lane, int Index) {
    return {row(Lane, Index / Depth), unsigned(Index % Depth)};
  }
};
template <int Rows, int Columns, int Depth> struct Share<matrix_b, Rows, Columns, Depth> {
  static constexpr int Count = Columns / 4 * Depth;
  UNWARP_INLINE static uint2 place(unsigned Lane, int Index) {
    return {unsigned(Index % Depth), column(Lane, Index / Depth)};
  }
};
template <int Rows, int Columns, int Depth> struct Share<accumulator, Rows, Columns, Depth> {
  static constexpr int Count = Rows * Columns / 32;
  UNWARP_INLINE static int ownRow(int Index) { return Index / 2 % (Rows / 8); }
  UNWARP_INLINE static int ownColumn(int Index) { return Index / (Rows / 4) * 2 + Index % 2; }
  UNWARP_INLINE static uint2 place(unsigned Lane, int Index) {
    return {row(Lane, ownRow(Index)), column(Lane, ownColumn(Index))};
  }
};

template <class Fragment> UNWARP_INLINE size_t offset(int Index, size_t Stride, bool RowMajor) {
  const uint2 Place = Fragment::Share::place(unwarp::primitive::threadRank() % 32, Index);
  return RowMajor ? Place.x * Stride + Place.y : Place.y * Stride + Place.x;
}

template <class Fragment, class T>
UNWARP_INLINE void load(Fragment &Loaded, const T *Matrix, unsigned Stride, bool RowMajor) {
  unwarp::primitive::warpSync(~0u);
  for (int Index = 0; Index < Fragment::num_elements; ++Index)
    Loaded.x[Index] = Matrix[offset<Fragment>(Index, Stride, RowMajor)];
  unwarp::primitive::warpSync(~0u);
}

} // namespace detail

template <class Use, int Rows, int Columns, int Depth, class T, class Layout = void>
struct fragment {
  static_assert(Rows % 8 == 0 && Columns % 8 == 0, "no such shape of fragment");
  using Share = detail::Share<Use, Rows, Columns, Depth>;
  using element_type = T;
  using storage_element_type = typename detail::Element<T>::Storage;
  enum { num_elements = Share::Count, num_storage_elements = num_elements };

  storage_element_type x[num_elements];
};

template <class Fragment>
UNWARP_INLINE void fill_fragment(Fragment &Filled,
                                 const typename Fragment::storage_element_type &Value) {
  for (int Index = 0; Index < Fragment::num_elements; ++Index)
    Filled.x[Index] = Value;
}

template <class Use, int Rows, int Columns, int Depth, class T, class Layout>
UNWARP_INLINE void load_matrix_sync(fragment<Use, Rows, Columns, Depth, T, Layout> &Loaded,
                                    const typename detail::Element<T>::Storage *Matrix,
                                    unsigned Stride) {
  detail::load(Loaded, Matrix, Stride, detail::ByRows<Layout>);
}

template <int Rows, int Columns, int Depth, class T>
UNWARP_INLINE void load_matrix_sync(fragment<accumulator, Rows, Columns, Depth, T> &Loaded,
                                    const T *Matrix, unsigned Stride, layout_t Layout) {
  detail::load(Loaded, Matrix, Stride, Layout == mem_row_major);
}

template <int Rows, int Columns, int Depth, class T>
UNWARP_INLINE void store_matrix_sync(T *Matrix,
                                     const fragment<accumulator, Rows, Columns, Depth, T> &Stored,
                                     unsigned Stride, layout_t Layout) {
  using Fragment = fragment<accumulator, Rows, Columns, Depth, T>;
  unwarp::primitive::warpSync(~0u);
  for (int Index = 0; Index < Fragment::num_elements; ++Index)
    Matrix[detail::offset<Fragment>(Index, Stride, Layout == mem_row_major)] = Stored.x[Index];
  unwarp::primitive::warpSync(~0u);
}

template <int Rows, int Columns, int Depth, class Out, class In, class T, class LayoutA,
          class LayoutB>
UNWARP_INLINE void mma_sync(fragment<accumulator, Rows, Columns, Depth, Out> &Result,
                            const fragment<matrix_a, Rows, Columns, Depth, T, LayoutA> &Left,
                            const fragment<matrix_b, Rows, Columns, Depth, T, LayoutB> &Right,
                            const fragment<accumulator, Rows, Columns, Depth, In> &Addend,
                            bool Saturate = false) {
  using Sum = typename detail::Total<Out>::Type;
  using Share = detail::Share<accumulator, Rows, Columns, Depth>;
  constexpr int LeftCount = Rows / 8 * Depth, RightCount = Columns / 4 * Depth;
  Sum WideLeft[LeftCount], WideRight[RightCount];
  for (int Index = 0; Index < LeftCount; ++Index)
    WideLeft[Index] = detail::Element<T>::template widen<Sum>(Left.x[Index]);
  for (int Index = 0; Index < RightCount; ++Index)
    WideRight[Index] = detail::Element<T>::template widen<Sum>(Right.x[Index]);

  for (int Index = 0; Index < Share::Count; ++Index) {
    Sum Product = 0;
    for (int Step = 0; Step < Depth; ++Step)
      Product += WideLeft[Share::ownRow(Index) * Depth + Step] *
                 WideRight[Share::ownColumn(Index) * Depth + Step];
    const Sum Before = Sum(Addend.x[Index]);
    if constexpr (Sum(0.5) == 0) {
      Result.x[Index] = Saturate ? unwarp::gpu::toInteger<int>(double(Before) + Product)
                                 : int(unsigned(Before) + unsigned(Product));
    } else {
      const Sum Largest = sizeof(Out) == 2 ? 65504 : __FLT_MAX__, Exact = Before + Product;
      const Sum Finite = Exact != Exact ? 0 : (::max)((::min)(Exact, Largest), -Largest);
      Result.x[Index] = Out(Saturate ? Finite : Exact);
    }
  }
}

UNWARP_INLINE float __float_to_tf32(float X) { return unwarp::narrow::toTensorFloat(X); }

} // namespace nvcuda::wmma

#endif
