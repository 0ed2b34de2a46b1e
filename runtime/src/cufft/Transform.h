// A batch of transforms of up to three dimensions, in cuFFT's layouts.
#pragma once

#include <cufft.h>

#include <array>
#include <memory>
#include <optional>

namespace unwarp::fft {

/// Slowest first. Transforms of lower rank have ones in front.
using Shape = std::array<long long, 3>;

/// Where the elements of the input or the output lie.
struct Layout {
  Shape Embedding;
  long long Stride, Distance;
};

struct Callback {
  void *Function = nullptr, *Context = nullptr;
  size_t SharedBytes = 0;
};

struct Transform {
  cufftType Type;
  Shape Sizes;
  long long Batch;
  /// Absent where the data is packed.
  std::optional<Layout> InLayout, OutLayout;
  /// Stored in half precision, and computed in single.
  bool IsHalf = false;

  bool isDouble() const { return Type == CUFFT_D2Z || Type == CUFFT_Z2D || Type == CUFFT_Z2Z; }
  bool fromReal() const { return Type == CUFFT_R2C || Type == CUFFT_D2Z; }
  bool toReal() const { return Type == CUFFT_C2R || Type == CUFFT_Z2D; }
};

struct Execution {
  void *In, *Out;
  bool Inverse;
  Callback Load, Store;
};

class Executor {
public:
  virtual ~Executor() = default;
  virtual void execute(const Execution &Call) const = 0;
};

std::shared_ptr<const Executor> prepare(const Transform &Planned);

} // namespace unwarp::fft
