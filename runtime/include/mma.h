// Warp matrix functions. Fragments hold the same elements as on a GPU.
#ifndef __CUDA_MMA_H__
#define __CUDA_MMA_H__

#include <cuda_bf16.h>

#if defined(__cplusplus) && defined(__CUDACC__)
#include <unwarp/matrix.h>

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

namespace experimental {
namespace precision {
struct u4;
struct s4;
struct b1;
} // namespace precision
enum bmmaBitOp { bmmaBitOpXOR = unwarp::matrix::Differing, bmmaBitOpAND = unwarp::matrix::Common };
enum bmmaAccumulateOp { bmmaAccumulateOpPOPC = 1 };
} // namespace experimental

namespace detail {

namespace matrix = unwarp::matrix;

// A matrix of elements smaller than a byte may be given as any pointer.
template <class T> struct Element;
#define UNWARP_ELEMENT(T, Elements, Stored, Pointee)                                               \
  template <> struct Element<T> : matrix::Traits<matrix::Elements> {                               \
    static constexpr auto Kind = matrix::Elements;                                                 \
    using Storage = Stored;                                                                        \
    using InMemory = Pointee;                                                                      \
  };
UNWARP_ELEMENT(double, Doubles, double, double)
UNWARP_ELEMENT(float, Floats, float, float)
UNWARP_ELEMENT(precision::tf32, TensorFloats, float, float)
UNWARP_ELEMENT(__half, Halves, __half, __half)
UNWARP_ELEMENT(__nv_bfloat16, Bfloats, __nv_bfloat16, __nv_bfloat16)
UNWARP_ELEMENT(int, Ints, int, int)
UNWARP_ELEMENT(signed char, SignedBytes, signed char, signed char)
UNWARP_ELEMENT(unsigned char, UnsignedBytes, unsigned char, unsigned char)
UNWARP_ELEMENT(experimental::precision::s4, SignedNibbles, int, void)
UNWARP_ELEMENT(experimental::precision::u4, UnsignedNibbles, unsigned, void)
UNWARP_ELEMENT(experimental::precision::b1, SingleBits, unsigned, void)
#undef UNWARP_ELEMENT

template <class T, class Same> inline constexpr bool Is = __is_same(T, Same);

// A fragment's elements, packed as a GPU's registers hold them.
template <class Fragment> struct Registers {
  using Of = Element<typename Fragment::element_type>;
  using Stored = typename Of::Storage;
  using Bits = typename matrix::Unit<8 * sizeof(Stored)>::Type;
  static constexpr int Each = sizeof(typename Of::Register) / sizeof(Stored);
  typename Of::Register Held[Fragment::num_storage_elements / Each];

  Registers() = default;
  UNWARP_INLINE explicit Registers(const Fragment &From) {
    for (int Index = 0; Index < Fragment::num_storage_elements; ++Index) {
      typename Of::Register Value = 0;
      if constexpr (__is_class(Stored))
        Value = From.x[Index].__x;
      else
        Value = __builtin_bit_cast(Bits, From.x[Index]);
      Held[Index / Each] = Index % Each == 0
                               ? Value
                               : Held[Index / Each] | Value << Index % Each * 8 * sizeof(Stored);
    }
  }
  UNWARP_INLINE void unpack(Fragment &To) const {
    for (int Index = 0; Index < Fragment::num_storage_elements; ++Index) {
      const Bits Value = Bits(Held[Index / Each] >> Index % Each * 8 * sizeof(Stored));
      if constexpr (__is_class(Stored))
        To.x[Index].__x = Value;
      else
        To.x[Index] = __builtin_bit_cast(Stored, Value);
    }
  }
};

} // namespace detail

template <class Use, int Rows, int Columns, int Depth, class T, class Layout = void>
struct alignas(detail::Element<T>::Bits == 64 ? 8 : 4) fragment {
  static_assert(Rows % 8 == 0 && Columns % 8 == 0, "no such shape of fragment");
  using element_type = T;
  using storage_element_type = typename detail::Element<T>::Storage;
  enum {
    num_elements = detail::Is<Use, accumulator> ? Rows * Columns / 32
                   : detail::Is<T, __half>
                       ? 16
                       : (detail::Is<Use, matrix_a> ? Rows : Columns) * Depth / 32,
    num_storage_elements =
        num_elements * detail::Element<T>::Bits / (8 * sizeof(storage_element_type))
  };

  storage_element_type x[num_storage_elements];
};

template <class Fragment>
UNWARP_INLINE void fill_fragment(Fragment &Filled,
                                 const typename Fragment::storage_element_type &Value) {
  constexpr int Bits = detail::Element<typename Fragment::element_type>::Bits;
  for (int Index = 0; Index < Fragment::num_storage_elements; ++Index)
    if constexpr (Bits < 8)
      Filled.x[Index] = (Value & ((1u << Bits) - 1)) * (~0u / ((1u << Bits) - 1));
    else
      Filled.x[Index] = Value;
}

template <class Use, int Rows, int Columns, int Depth, class T, class Layout>
UNWARP_INLINE void load_matrix_sync(fragment<Use, Rows, Columns, Depth, T, Layout> &Loaded,
                                    const typename detail::Element<T>::InMemory *Matrix,
                                    unsigned Stride) {
  detail::Registers<fragment<Use, Rows, Columns, Depth, T, Layout>> Packed;
  detail::matrix::loadFactor<Rows, Columns, Depth, detail::Element<T>::Kind,
                             detail::Is<Use, matrix_a>>(Packed.Held, Matrix, Stride,
                                                        detail::Is<Layout, row_major>);
  Packed.unpack(Loaded);
}

template <int Rows, int Columns, int Depth, class T>
UNWARP_INLINE void load_matrix_sync(fragment<accumulator, Rows, Columns, Depth, T> &Loaded,
                                    const T *Matrix, unsigned Stride, layout_t Layout) {
  detail::Registers<fragment<accumulator, Rows, Columns, Depth, T>> Packed;
  detail::matrix::loadSums<Rows, Columns, Depth, detail::Element<T>::Kind>(
      Packed.Held, Matrix, Stride, Layout == mem_row_major);
  Packed.unpack(Loaded);
}

template <int Rows, int Columns, int Depth, class T>
UNWARP_INLINE void store_matrix_sync(T *Matrix,
                                     const fragment<accumulator, Rows, Columns, Depth, T> &Stored,
                                     unsigned Stride, layout_t Layout) {
  detail::matrix::storeSums<Rows, Columns, Depth, detail::Element<T>::Kind>(
      detail::Registers(Stored).Held, Matrix, Stride, Layout == mem_row_major);
}

namespace detail {

template <int Rows, int Columns, int Depth, class Out, class In, class T, class LayoutA,
          class LayoutB>
UNWARP_INLINE void multiply(fragment<accumulator, Rows, Columns, Depth, Out> &Result,
                            const fragment<matrix_a, Rows, Columns, Depth, T, LayoutA> &Left,
                            const fragment<matrix_b, Rows, Columns, Depth, T, LayoutB> &Right,
                            const fragment<accumulator, Rows, Columns, Depth, In> &Addend,
                            int Variant) {
  Registers<fragment<accumulator, Rows, Columns, Depth, Out>> Packed;
  matrix::multiply<Rows, Columns, Depth, Element<Out>::Kind, Element<T>::Kind, Element<T>::Kind,
                   Element<In>::Kind>(Packed.Held, Registers(Left).Held, Registers(Right).Held,
                                      Registers(Addend).Held, Variant);
  Packed.unpack(Result);
}

} // namespace detail

template <int Rows, int Columns, int Depth, class Out, class Left, class Right, class Addend>
UNWARP_INLINE void mma_sync(fragment<accumulator, Rows, Columns, Depth, Out> &Result, const Left &A,
                            const Right &B, const Addend &C, bool Saturate = false) {
  detail::multiply(Result, A, B, C,
                   detail::Is<Out, int> && Saturate ? detail::matrix::Saturating : 0);
  if constexpr (detail::Is<Out, float> || detail::Is<Out, __half>) {
    const float Largest = sizeof(Out) == 2 ? 65504 : __FLT_MAX__;
    for (int Index = 0; Saturate && Index < Result.num_elements; ++Index) {
      const float Sum = float(Result.x[Index]);
      Result.x[Index] = Out(Sum != Sum ? 0 : ::fmaxf(::fminf(Sum, Largest), -Largest));
    }
  }
}

template <class Left, class Right>
UNWARP_INLINE void bmma_sync(fragment<accumulator, 8, 8, 128, int> &Result, const Left &A,
                             const Right &B, const fragment<accumulator, 8, 8, 128, int> &C,
                             experimental::bmmaBitOp Operation = experimental::bmmaBitOpXOR,
                             experimental::bmmaAccumulateOp = experimental::bmmaAccumulateOpPOPC) {
  detail::multiply(Result, A, B, C, Operation);
}

UNWARP_INLINE float __float_to_tf32(float X) { return unwarp::narrow::toTensorFloat(X); }

} // namespace nvcuda::wmma
#endif

#endif
