// Counts samples into bins. Samples outside the levels are left out.
#ifndef UNWARP_CUB_DEVICE_HISTOGRAM_H
#define UNWARP_CUB_DEVICE_HISTOGRAM_H

#include <algorithm>
#include <unwarp/cub/device.h>
#include <unwarp/parallel/sort.h>

namespace unwarp::collective {

struct DeviceHistogram {
  // Sizes are a count of samples, or else the samples in a row, the rows, and the bytes between
  // rows.
  template <class In, class Counter, class Level, class... Sizes>
  static cudaError_t HistogramEven(void *Storage, size_t &Bytes, In Samples, Counter *Counts,
                                   int Levels, Level Lower, Level Upper, Sizes... Rest) {
    return MultiHistogramEven<1, 1>(Storage, Bytes, Samples, &Counts, &Levels, &Lower, &Upper,
                                    Rest...);
  }

  template <class In, class Counter, class Level, class... Sizes>
  static cudaError_t HistogramRange(void *Storage, size_t &Bytes, In Samples, Counter *Counts,
                                    int Levels, const Level *Bounds, Sizes... Rest) {
    return MultiHistogramRange<1, 1>(Storage, Bytes, Samples, &Counts, &Levels, &Bounds, Rest...);
  }

  // The arguments for each channel come in arrays of any kind.
  template <int Channels, int Active, class In, class Outputs, class Ints, class Bounds,
            class... Sizes>
  static cudaError_t MultiHistogramEven(void *Storage, size_t &Bytes, In Samples, Outputs Counts,
                                        Ints Levels, Bounds Lower, Bounds Upper, Sizes... Rest) {
    cudaError_t Status = cudaSuccess;
    for (int C = 0; C < Active && !Status; ++C)
      Status = count(Storage, Bytes, Samples + C, Channels, Counts[C], Levels[C] - 1,
                     evenBins<ValueOf<In>>(Levels[C] - 1, Lower[C], Upper[C]), Rest...);
    return Status;
  }

  template <int Channels, int Active, class In, class Outputs, class Ints, class Tables,
            class... Sizes>
  static cudaError_t MultiHistogramRange(void *Storage, size_t &Bytes, In Samples, Outputs Counts,
                                         Ints Levels, Tables Bounds, Sizes... Rest) {
    cudaError_t Status = cudaSuccess;
    for (int C = 0; C < Active && !Status; ++C) {
      const auto BinOf = [First = Bounds[C], Last = Bounds[C] + Levels[C]](ValueOf<In> Sample) {
        return std::upper_bound(First, Last, static_cast<std::decay_t<decltype(*First)>>(Sample)) -
               First - 1;
      };
      Status =
          count(Storage, Bytes, Samples + C, Channels, Counts[C], Levels[C] - 1, BinOf, Rest...);
    }
    return Status;
  }

private:
  template <class Sample, class Level> static auto evenBins(int Bins, Level Lower, Level Upper) {
    using Common = std::common_type_t<Sample, Level>;
    return [Bins, Low = Common(Lower), High = Common(Upper)](Common Value) -> Index {
      if (!(Value >= Low && Value < High))
        return -1;
      if constexpr (std::is_integral_v<Common>)
        return (uint64_t(Value) - uint64_t(Low)) * Bins / (uint64_t(High) - uint64_t(Low));
      else
        return std::min<Index>(Bins - 1,
                               static_cast<Index>((Value - Low) * (Common(Bins) / (High - Low))));
    };
  }

  template <class In, class Counter, class Function>
  static cudaError_t count(void *Storage, size_t &Bytes, In Samples, int Channels, Counter *Counts,
                           Index Bins, Function BinOf, Index Pixels, StreamArgument Stream = {}) {
    return count(Storage, Bytes, Samples, Channels, Counts, Bins, BinOf, Pixels, 1, 0, Stream);
  }

  template <class In, class Counter, class Function>
  static cudaError_t count(void *Storage, size_t &Bytes, In Samples, int Channels, Counter *Counts,
                           Index Bins, Function BinOf, Index Width, Index Rows, size_t RowBytes,
                           StreamArgument Stream = {}) {
    return submit(Storage, Bytes, Stream, [=] {
      const parallel::Tiles Shares = parallel::sharesOf(Width * Rows);
      std::vector<std::vector<Counter>> Partials(Shares.count());
      Shares.each([&](Index Share, Index First, Index Last) {
        Partials[Share].resize(Bins);
        Counter *Own = Partials[Share].data();
        for (Index Row = First / Width; Row * Width < Last; ++Row) {
          const auto Get = readerOf(Samples, Row * (RowBytes / sizeof(ValueOf<In>)));
          for (Index X = std::max<Index>(First - Row * Width, 0),
                     End = std::min(Last - Row * Width, Width);
               X < End; ++X)
            if (const Index Bin = BinOf(Get(X * Channels)); Bin >= 0 && Bin < Bins)
              ++Own[Bin];
        }
      });
      std::fill_n(Counts, Bins, 0);
      for (const std::vector<Counter> &Partial : Partials)
        for (Index Bin = 0; Bin < Bins; ++Bin)
          Counts[Bin] += Partial[Bin];
    });
  }
};

} // namespace unwarp::collective

namespace unwarp::collective::calls {
struct DeviceHistogram {
  using Algorithms = collective::DeviceHistogram;
  UNWARP_CUB_CALL(HistogramEven)
  UNWARP_CUB_CALL(HistogramRange)
  UNWARP_CUB_CALL_WITH_CHANNELS(MultiHistogramEven)
  UNWARP_CUB_CALL_WITH_CHANNELS(MultiHistogramRange)
};
} // namespace unwarp::collective::calls

#endif
