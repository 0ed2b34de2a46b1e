// MRG32k3a and Sobol on the device, more distributions, and the order in which host generators mix requests.
// flags: -lcurand
// tolerance: 1e-4
#include "parts/helpers.h"
#include <curand_kernel.h>

template <class State> __device__ void draw(State &state) {
    printf("  bits %llu", (unsigned long long)curand(&state));
    printf(" uniform %.7f", curand_uniform(&state));
    printf(" %.0f", curand_uniform_double(&state) * 1e11);
    for (int i = 0; i < 3; i++) printf(" normal %.6f", curand_normal(&state));
    printf(" %.6f", curand_normal_double(&state));
    printf(" log %.6f", curand_log_normal(&state, 0.5f, 0.25f));
    printf(" %.6f", curand_log_normal_double(&state, 0.5, 0.25));
    printf(" %.6f", curand_log_normal(&state, -1.0f, 0.5f));
    skipahead(12345u, &state);
    printf(" later %llu\n", (unsigned long long)curand(&state));
}

template <class State> __global__ void pseudo() {
    State state;
    curand_init(0x123456789abcdef, 77777, 1ULL << 33, &state);
    draw(state);
    skipahead_sequence(3, &state);
    float2 pair = curand_normal2(&state);
    double2 wide = curand_normal2_double(&state);
    printf("  pairs %.6f %.6f %.6f %.6f, Poisson", pair.x, pair.y, wide.x, wide.y);
    for (double lambda : {0.5, 9.0, 40.0, 5000.0}) printf(" %u", curand_poisson(&state, lambda));
    printf("\n");
}

template <class State, class Word> __global__ void quasi(Word *directions) {
    State state;
    curand_init(directions, 1000, &state);
    draw(state);
}

template <class State, class Word> static void run_quasi(const Word *row) {
    Word *copy = managed<Word>(64);
    memcpy(copy, row, 8 * sizeof(Word) * sizeof(Word));
    quasi<State><<<1, 1>>>(copy);
    cudaDeviceSynchronize();
}

int main() {
    pseudo<curandStateMRG32k3a><<<1, 1>>>();
    pseudo<curandState><<<1, 1>>>();
    pseudo<curandStatePhilox4_32_10_t><<<1, 1>>>();
    curandDirectionVectors32_t *narrow;
    curandDirectionVectors64_t *wide;
    curandGetDirectionVectors32(&narrow, CURAND_DIRECTION_VECTORS_32_JOEKUO6);
    curandGetDirectionVectors64(&wide, CURAND_DIRECTION_VECTORS_64_JOEKUO6);
    run_quasi<curandStateSobol32>(narrow[5]);
    run_quasi<curandStateSobol64>(wide[3000]);
    digest("directions", narrow[0], 32 * 3667);

    const int n = 300006;
    unsigned *bits = managed<unsigned>(n);
    float *floats = managed<float>(n);
    double *doubles = managed<double>(n);
    for (auto type : {CURAND_RNG_PSEUDO_XORWOW, CURAND_RNG_PSEUDO_MRG32K3A, CURAND_RNG_PSEUDO_PHILOX4_32_10, CURAND_RNG_QUASI_SOBOL32}) {
        curandGenerator_t generator;
        curandCreateGenerator(&generator, type);
        printf("type %d: seed %d,", type, curandSetPseudoRandomGeneratorSeed(generator, 99));
        printf(" dimensions %d,", curandSetQuasiRandomGeneratorDimensions(generator, 3));
        printf(" 64 bits %d\n", curandGenerateLongLong(generator, (unsigned long long *)doubles, 6));
        curandSetGeneratorOffset(generator, 4099);
        curandGenerateUniformDouble(generator, doubles, n);
        weigh("  uniform", doubles, n);
        curandGenerateNormal(generator, floats, 6, 1, 2);
        weigh("  normal", floats, 6);
        curandGenerateLogNormalDouble(generator, doubles, 9006, 0, 0.5);
        weigh("  log-normal", doubles, 9006);
        curandGenerate(generator, bits, n);
        digest("  bits", bits, n);
        curandSetPseudoRandomGeneratorSeed(generator, 100);
        curandGenerate(generator, bits, 9);
        digest("  another seed", bits, 9);
        curandDestroyGenerator(generator);
    }
    return 0;
}
