// A stable radix sort of a block's items.
#ifndef UNWARP_CUB_BLOCK_BLOCK_RADIX_SORT_CUH
#define UNWARP_CUB_BLOCK_BLOCK_RADIX_SORT_CUH

#include "block_scan.cuh"
#include <unwarp/cub/exchange.h>
#include <unwarp/cub/radix_key.h>
#include <vector>

namespace unwarp::collective {

// Replaces the words by the indices that they had, in sorted order. A block lives on one core, so
// the sequential algorithm is the fastest.
template <class Word> UNWARP_OPAQUE void sortIndices(Word *Words, int Count, int Bits) {
  static thread_local std::vector<unsigned> Scratch;
  Scratch.resize(2 * Count);
  unsigned *From = Scratch.data(), *To = From + Count;
  for (int I = 0; I < Count; ++I)
    From[I] = I;
  for (int Shift = 0; Shift < Bits; Shift += 8) {
    unsigned Starts[257] = {};
    for (int I = 0; I < Count; ++I)
      ++Starts[(Words[I] >> Shift & 255) + 1];
    for (int Digit = 1; Digit < 256; ++Digit)
      Starts[Digit] += Starts[Digit - 1];
    for (int I = 0; I < Count; ++I)
      To[Starts[Words[From[I]] >> Shift & 255]++] = From[I];
    std::swap(From, To);
  }
  for (int I = 0; I < Count; ++I)
    Words[I] = From[I];
}

} // namespace unwarp::collective

namespace cub {

template <class Key, int DimX, int Items, class Value = NullType, int RadixBits = 4,
          bool Memoize = true, BlockScanAlgorithm = BLOCK_SCAN_WARP_SCANS, int BankSize = 0,
          int DimY = 1, int DimZ = 1, int LegacyArch = 0>
class BlockRadixSort {
  using Block = unwarp::collective::Block<DimX * DimY * DimZ>;
  using InBlocks = unwarp::collective::Held<Block, unwarp::collective::Blocked<Items>>;
  using InStripes = unwarp::collective::Held<Block, unwarp::collective::Striped<Block::Size>>;
  using Order = unwarp::collective::RadixKey<Key>;
  // Wide enough for an index too.
  using Word = std::conditional_t<sizeof(Key) == 1, uint16_t, typename Order::Word>;

public:
  struct TempStorage : unwarp::collective::Slots<Block::Size * Items, Word, Key, Value> {};

  BlockRadixSort() : Shared(unwarp::collective::privateStorage<TempStorage>()) {}
  BlockRadixSort(TempStorage &Storage) : Shared(Storage) {}

  // Each takes the keys, then optionally the values, the first bit and the bit past the last.
  template <class... Rest> void Sort(Key (&Keys)[Items], Rest &&...More) {
    sort<InBlocks>(false, Keys, More...);
  }
  template <class... Rest> void SortDescending(Key (&Keys)[Items], Rest &&...More) {
    sort<InBlocks>(true, Keys, More...);
  }
  template <class... Rest> void SortBlockedToStriped(Key (&Keys)[Items], Rest &&...More) {
    sort<InStripes>(false, Keys, More...);
  }
  template <class... Rest> void SortDescendingBlockedToStriped(Key (&Keys)[Items], Rest &&...More) {
    sort<InStripes>(true, Keys, More...);
  }

private:
  template <class Layout>
  void sort(bool Descending, Key (&Keys)[Items], int BeginBit = 0, int EndBit = Order::Bits) {
    sortBy<Layout>({BeginBit, EndBit, Descending}, Keys);
  }

  template <class Layout>
  void sort(bool Descending, Key (&Keys)[Items], Value (&Values)[Items], int BeginBit = 0,
            int EndBit = Order::Bits) {
    sortBy<Layout>({BeginBit, EndBit, Descending}, Keys, Values);
  }

  template <class Layout, class... Carried>
  void sortBy(Order ToWord, Key (&Keys)[Items], Carried &...Values) {
    for (int I = 0; I < Items; ++I)
      Shared.template at<Word>(InBlocks()(I)) = ToWord(Keys[I]);
    Block::sync();
    if (Block::rank() == 0)
      unwarp::collective::sortIndices(&Shared.template at<Word>(0), Block::Size * Items,
                                      ToWord.width());
    Block::sync();
    int Sources[Items];
    for (int I = 0; I < Items; ++I)
      Sources[I] = static_cast<int>(Shared.template at<Word>(Layout()(I)));
    gather(Keys, Sources);
    (gather(Values, Sources), ...);
  }

  template <class T> void gather(T (&Mine)[Items], const int (&Sources)[Items]) {
    Block::sync();
    unwarp::collective::permute<Block, T>(Shared, Mine, Mine, InBlocks(),
                                          [&](int I) { return Sources[I]; });
  }

  TempStorage &Shared;
};

} // namespace cub

#endif
