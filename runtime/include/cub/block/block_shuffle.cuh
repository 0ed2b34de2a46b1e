// Shifts items between a block's threads. An item with no source is left alone.
#ifndef UNWARP_CUB_BLOCK_BLOCK_SHUFFLE_CUH
#define UNWARP_CUB_BLOCK_BLOCK_SHUFFLE_CUH

#include <unwarp/cub/neighbours.h>

namespace cub {

template <class T, int DimX, int DimY = 1, int DimZ = 1, int LegacyArch = 0>
class BlockShuffle : public unwarp::collective::Neighbours<T, DimX * DimY * DimZ> {
  static constexpr int Threads = DimX * DimY * DimZ;

public:
  using unwarp::collective::Neighbours<T, Threads>::Neighbours;

  void Offset(T Input, T &Output, int Distance = 1) {
    fetch(Input, Output, this->rank() + Distance);
  }
  void Rotate(T Input, T &Output, unsigned Distance = 1) {
    fetch(Input, Output, (this->rank() + Distance) % Threads);
  }

  template <int Items, class... Edge>
  void Up(const T (&Input)[Items], T (&Previous)[Items], Edge &...Last) {
    this->publish(Input);
    this->eachPrevious(Input, [&](int I, const T &Item) { Previous[I] = Item; });
    ((Last = this->Shared.template at<T>(2 * Threads - 1)), ...);
  }

  template <int Items, class... Edge>
  void Down(const T (&Input)[Items], T (&Next)[Items], Edge &...First) {
    this->publish(Input);
    this->eachNext(Input, [&](int I, const T &Item) { Next[I] = Item; });
    ((First = this->Shared.template at<T>(0)), ...);
  }

private:
  void fetch(const T &Input, T &Output, int Source) {
    const T Mine[1] = {Input};
    this->publish(Mine);
    if (Source >= 0 && Source < Threads)
      Output = this->Shared.template at<T>(Source);
  }
};

} // namespace cub

#endif
