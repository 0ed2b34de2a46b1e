// Both Mersenne Twisters, the seeded order, the last Sobol dimension, and each method for Poisson variates.
// flags: -lcurand
#include "parts/helpers.h"
#include <curand_kernel.h>
#include <curand_mtgp32_host.h>

__global__ void twist(curandStateMtgp32 *states, unsigned *out) {
    unsigned *own = out + 4 * (blockIdx.x * blockDim.x + threadIdx.x);
    own[0] = curand(&states[blockIdx.x]);
    own[1] = curand_poisson(&states[blockIdx.x], 700);
    own[2] = curand_poisson(&states[blockIdx.x], 1500);
    own[3] = curand(&states[blockIdx.x]);
}

__global__ void arrivals(uint4 *out, double mean, curandDiscreteDistribution_t table) {
    curandState xorwow;
    curandStateMRG32k3a mrg;
    curandStatePhilox4_32_10_t philox;
    curand_init(5, threadIdx.x, 0, &xorwow), curand_init(5, threadIdx.x, 0, &mrg), curand_init(5, threadIdx.x, 0, &philox);
    uint4 *own = out + 3 * threadIdx.x;
    own[0] = {curand_poisson(&xorwow, mean), curand_poisson(&mrg, mean), curand_poisson(&philox, mean), 0};
    own[1] = curand_poisson4(&philox, mean);
    own[2] = {curand_discrete(&xorwow, table), curand_discrete(&mrg, table), curand_discrete4(&philox, table).w, curand(&xorwow)};
}

int main() {
    const int count = 70003;
    unsigned *words = managed<unsigned>(count);
    curandGenerator_t generator;
    const struct { curandRngType_t type; curandOrdering_t order; } kinds[] = {
        {CURAND_RNG_PSEUDO_MT19937, CURAND_ORDERING_PSEUDO_DEFAULT}, {CURAND_RNG_PSEUDO_MTGP32, CURAND_ORDERING_PSEUDO_DEFAULT},
        {CURAND_RNG_PSEUDO_MTGP32, CURAND_ORDERING_PSEUDO_LEGACY}, {CURAND_RNG_PSEUDO_XORWOW, CURAND_ORDERING_PSEUDO_SEEDED},
        {CURAND_RNG_PSEUDO_MRG32K3A, CURAND_ORDERING_PSEUDO_LEGACY}, {CURAND_RNG_PSEUDO_PHILOX4_32_10, CURAND_ORDERING_PSEUDO_DEFAULT},
        {CURAND_RNG_QUASI_SOBOL32, CURAND_ORDERING_QUASI_DEFAULT}};
    for (auto kind : kinds) {
        curandCreateGenerator(&generator, kind.type);
        printf("type %d, order %d: %d\n", kind.type, kind.order, curandSetGeneratorOrdering(generator, kind.order));
        (void)curandSetPseudoRandomGeneratorSeed(generator, 777);
        curandGenerate(generator, words, 13), digest("  first", words, 13);
        curandGenerate(generator, words, count), digest("  more", words, count);
        curandGenerateUniform(generator, (float *)words, 100), digest("  uniform", words, 100);
        for (double mean : {0.7, 20.0, 900.0, 2500.0, 9000.0})
            curandGeneratePoisson(generator, words, 100, mean), digest("  Poisson", words, 100);
        curandDestroyGenerator(generator);
    }

    curandDirectionVectors32_t *narrow;
    curandDirectionVectors64_t *wide;
    curandGetDirectionVectors32(&narrow, CURAND_DIRECTION_VECTORS_32_JOEKUO6);
    curandGetDirectionVectors64(&wide, CURAND_DIRECTION_VECTORS_64_JOEKUO6);
    digest("directions", narrow[0], 20000 * 32), digest("wide directions", wide[0], 20000 * 64);

    auto *states = managed<curandStateMtgp32>(200);
    auto *tables = managed<mtgp32_kernel_params>(1);
    curandMakeMTGP32Constants(mtgp32dc_params_fast_11213, tables);
    curandMakeMTGP32KernelState(states, mtgp32dc_params_fast_11213, tables, 200, 7);
    twist<<<200, 32>>>(states, words), digest("MTGP32 in kernels", words, 4 * 200 * 32);
    for (double mean : {3.0, 64.0, 150.0, 500.0, 2000.0, 5000.0}) {
        curandDiscreteDistribution_t table;
        curandCreatePoissonDistribution(mean, &table);
        arrivals<<<1, 8>>>((uint4 *)words, mean, table), digest("Poisson in kernels", words, 8 * 12);
        curandDestroyDistribution(table);
    }
}
