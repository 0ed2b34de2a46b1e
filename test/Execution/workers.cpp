// Every block runs once, on as many threads as were asked for, from any host thread.
// RUN: %unwarp -std=c++20 -Xcompiler -fopenmp -I %src/runtime/src %s -o %t && %t | FileCheck %s
#include "exec/Grid.h"

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdio>
#include <mutex>
#include <set>
#include <thread>
#include <vector>

using namespace unwarp;

namespace {

struct Visits {
  std::vector<std::atomic<int>> Counts;
  size_t Awaited;
  std::mutex Lock;
  std::set<std::thread::id> Threads;

  bool awaitsMore() {
    std::scoped_lock Guard(Lock);
    Threads.insert(std::this_thread::get_id());
    return Threads.size() < Awaited;
  }
};

void visit(const Grid &Shape, uint64_t First, uint64_t Last) {
  auto &Seen = *static_cast<Visits *>(const_cast<void *>(Shape.Arguments[0]));
  for (; First < Last; ++First) {
    ++Seen.Counts.at(First);
    if (Seen.Awaited && (Seen.awaitsMore() || First < 100))
      std::this_thread::sleep_for(std::chrono::milliseconds(3));
  }
}

/// How many threads took part, or -1 unless each block ran once. Blocks are slow until `Awaited`
/// threads have come, however late a busy machine starts them.
int run(unsigned Blocks, size_t Awaited, float KnownCost = 0) {
  Kernel Described;
  Described.Select = [](const Grid &) -> RunBlocks { return visit; };
  Described.NanosecondsPerThread = KnownCost;
  Visits Seen{std::vector<std::atomic<int>>(Blocks), Awaited, {}, {}};
  const void *Arguments[] = {&Seen};
  runGrid(Described, {{Blocks, 1, 1}, {1, 1, 1}, 0, nullptr}, Arguments, {});
  bool Once = std::ranges::all_of(Seen.Counts, [](int Count) { return Count == 1; });
  return Once ? int(Seen.Threads.size()) : -1;
}

} // namespace

int main() {
  constexpr unsigned Many = 30'000;
  // CHECK: asked for 1: 1
  // CHECK-NEXT: asked for 5: 5
  // CHECK-NEXT: asked for 3: 3
  for (int Workers : {1, 5, 3}) {
    omp_set_num_threads(Workers);
    std::printf("asked for %d: %d\n", Workers, run(Many, Workers));
  }

  // CHECK-NEXT: thought to be cheap: 3
  std::printf("thought to be cheap: %d\n", run(Many, 3, 0.0001F));

  // CHECK-NEXT: in a region: 3, levels unchanged: 1
  int Levels = omp_get_max_active_levels();
#pragma omp parallel num_threads(2)
#pragma omp single
  {
    int Used = run(Many, 3);
    std::printf("in a region: %d, levels unchanged: %d\n", Used,
                omp_get_max_active_levels() == Levels);
  }

  // CHECK-NEXT: side by side: 0 wrong
  std::atomic<int> Wrong = 0;
  {
    std::vector<std::jthread> Hosts;
    for (unsigned Host = 0; Host < 4; ++Host)
      Hosts.emplace_back([&, Host] {
        omp_set_num_threads(3);
        for (unsigned Blocks = 1 + Host; Blocks < 200'000; Blocks += Blocks / 3 + 1)
          Wrong += run(Blocks, 0, float(Blocks % 3 * 20)) < 0;
      });
  }
  std::printf("side by side: %d wrong\n", Wrong.load());
}
