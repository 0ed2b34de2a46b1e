// The loads and stores of unwarp/near.h, on patterns of every kind, against plain loops.
// RUN: %unwarp %s -o %t && %t
// RUN: %unwarp -Xcompiler -march=x86-64-v3 %s -o %t && %t
// RUN: %if clang++-22 %{ %unwarp -ccbin clang++-22 %s -o %t && %t %}
#include <unwarp/lanes.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

constexpr int Lanes = 100, Size = 4000;

// Each gives every lane an element of its own.
static int place(int kind, int lane, int gap) {
  switch (kind) {
  case 0:
    return lane ^ gap;
  case 1:
    return 2 * lane - (lane & (gap - 1));
  case 2:
    return lane / 20 * (20 + gap) + lane % 20;
  case 3:
    return lane + lane / gap;
  case 4:
    return -lane;
  default:
    return lane * 37 % Lanes * gap % 1009;
  }
}

template <class T> static bool agrees(int kind) {
  const int gap = 1 << rand() % 6, first = rand() % 3 * 5, last = Lanes - rand() % 3 * 2;
  const int origin = 200 + rand() % 2000, idle = rand() % 4;
  int index[Lanes], flags[Lanes];
  T values[Lanes], loaded[Lanes];
  std::vector<T> got(Size), wanted(Size);
  for (int lane = 0; lane < Lanes; ++lane) {
    flags[lane] = rand() % 4 >= idle;
    index[lane] = flags[lane] || idle != 2 ? place(kind, lane, gap) : rand();
    values[lane] = T(lane + 1);
    if (flags[lane] && lane >= first && lane < last)
      wanted[origin + index[lane]] = values[lane];
  }
  unwarp::lanes::scatterNear(index, &got[origin], first, last, values, idle ? flags : nullptr);

  for (int lane = 0; lane < Lanes; ++lane)
    index[lane] = flags[lane] ? index[lane] : unwarp::lanes::NoIndex;
  unwarp::lanes::gatherNear(index, &wanted[origin], first, last, loaded);
  for (int lane = first; lane < last; ++lane)
    if (flags[lane] && loaded[lane] != values[lane])
      return false;
  return got == wanted;
}

int main() {
  for (int round = 0; round < 12000; ++round)
    if (!agrees<float>(round % 6) || !agrees<long>(round % 6)) {
      std::printf("round %d differs\n", round);
      return 1;
    }
}
