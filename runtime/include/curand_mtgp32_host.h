// Sets up MTGP32 states in device memory.
#ifndef CURAND_MTGP32_HOST_H
#define CURAND_MTGP32_HOST_H

#include <curand.h>
#include <curand_mtgp32dc_p_11213.h>
#include <string.h>

inline void mtgp32_init_state(unsigned State[], const mtgp32_params_fast_t *Set, unsigned Seed) {
  const unsigned Hidden = Set->tbl[4] ^ (Set->tbl[8] << 16);
  const unsigned Folded = Hidden + (Hidden >> 16);
  const int Size = Set->mexp / 32 + 1;
  memset(State, static_cast<unsigned char>(Folded + (Folded >> 8)), Size * sizeof(unsigned));
  State[0] = Seed;
  State[1] = Hidden;
  for (int I = 1; I < Size; ++I)
    State[I] ^= 1812433253u * (State[I - 1] ^ (State[I - 1] >> 30)) + I;
}

namespace unwarp::random {

inline void gatherMtgp32(const mtgp32_params_fast Sets[], mtgp32_kernel_params &Tables) {
  for (int I = 0; I < CURAND_NUM_MTGP32_PARAMS; ++I) {
    Tables.pos_tbl[I] = Sets[I].pos;
    Tables.sh1_tbl[I] = Sets[I].sh1;
    Tables.sh2_tbl[I] = Sets[I].sh2;
    memcpy(Tables.param_tbl[I], Sets[I].tbl, sizeof Sets[I].tbl);
    memcpy(Tables.temper_tbl[I], Sets[I].tmp_tbl, sizeof Sets[I].tmp_tbl);
    memcpy(Tables.single_temper_tbl[I], Sets[I].flt_tmp_tbl, sizeof Sets[I].flt_tmp_tbl);
  }
  Tables.mask[0] = Sets[0].mask;
}

inline curandStateMtgp32 seedMtgp32(const mtgp32_params_fast Sets[], mtgp32_kernel_params *Tables,
                                    int Index, unsigned long long Seed) {
  curandStateMtgp32 State = {{}, 0, Index, Tables};
  mtgp32_init_state(State.s, &Sets[Index], static_cast<unsigned>(Seed ^ (Seed >> 32)) + Index + 1);
  return State;
}

template <class T> curandStatus_t upload(T *Device, const T &Value) {
  return cudaMemcpy(Device, &Value, sizeof Value, cudaMemcpyHostToDevice) == cudaSuccess
             ? CURAND_STATUS_SUCCESS
             : CURAND_STATUS_INITIALIZATION_FAILED;
}

} // namespace unwarp::random

inline curandStatus_t curandMakeMTGP32Constants(const mtgp32_params_fast_t Sets[],
                                                mtgp32_kernel_params_t *DeviceTables) {
  mtgp32_kernel_params Tables;
  unwarp::random::gatherMtgp32(Sets, Tables);
  return unwarp::random::upload(DeviceTables, Tables);
}

inline curandStatus_t curandMakeMTGP32KernelState(curandStateMtgp32_t *States,
                                                  mtgp32_params_fast_t Sets[],
                                                  mtgp32_kernel_params_t *DeviceTables, int Count,
                                                  unsigned long long Seed) {
  using namespace unwarp::random;
  if (Count > CURAND_NUM_MTGP32_PARAMS)
    return CURAND_STATUS_OUT_OF_RANGE;
  for (int I = 0; I < Count; ++I)
    if (curandStatus_t Status = upload(States + I, seedMtgp32(Sets, DeviceTables, I, Seed)))
      return Status;
  return CURAND_STATUS_SUCCESS;
}

#endif
