// 200 parameter sets for MTGP32.
#ifndef CURAND_MTGP32DC_P_11213_H
#define CURAND_MTGP32DC_P_11213_H

#include <curand_mtgp32.h>

namespace unwarp::random {

// The tables hold each sum of the four rows of the recursion matrix, then of the tempering matrix.
constexpr mtgp32_params_fast expandMtgp32(int Position, int Left, int Right,
                                          const unsigned (&Rows)[8]) {
  mtgp32_params_fast Set = {MTGPDC_MEXP, Position, Left, Right, {}, {}, {}, 0xfff80000};
  for (int Entry = 0; Entry < 16; ++Entry) {
    for (int Row = 0; Row < 4; ++Row)
      if (Entry >> Row & 1) {
        Set.tbl[Entry] ^= Rows[Row];
        Set.tmp_tbl[Entry] ^= Rows[4 + Row];
      }
    Set.flt_tmp_tbl[Entry] = Set.tmp_tbl[Entry] >> 9 | 0x3f800000;
  }
  return Set;
}

} // namespace unwarp::random

inline const int mtgpdc_params_11213_num = CURAND_NUM_MTGP32_PARAMS;
inline mtgp32_params_fast_t mtgp32dc_params_fast_11213[CURAND_NUM_MTGP32_PARAMS] = {
#define MTGP32_SET(position, left, right, ...)                                                     \
  unwarp::random::expandMtgp32(position, left, right, {__VA_ARGS__}),
#include <unwarp/curand/mtgp32_11213.def>
#undef MTGP32_SET
};

#endif
