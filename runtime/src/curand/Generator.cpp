// cuRAND's host generators: their settings, and which requests each type accepts.
#include "Engine.h"

#include "library/Library.h"

using namespace unwarp::random;

// NOLINTNEXTLINE(readability-identifier-naming)
struct curandGenerator_st {
  Settings Chosen;
  bool OnHost;
  cudaStream_t Stream = nullptr;
  /// Work that is still queued keeps the engine that it was given. Null after a setting changes.
  std::shared_ptr<Engine> Source = nullptr;
  unsigned long long Position = 0;

  bool isQuasi() const { return Chosen.Type >= CURAND_RNG_QUASI_DEFAULT; }
  bool is64Bit() const { return Chosen.Type >= CURAND_RNG_QUASI_SOBOL64; }
  bool isTwister() const {
    return Chosen.Type == CURAND_RNG_PSEUDO_MTGP32 || Chosen.Type == CURAND_RNG_PSEUDO_MT19937;
  }
  bool isXorwow() const { return Chosen.Type <= CURAND_RNG_PSEUDO_XORWOW; }
  bool makesPairs() const { return isXorwow() || Chosen.Type == CURAND_RNG_PSEUDO_MRG32K3A; }

  bool accepts(curandOrdering_t Order) const {
    if (isQuasi())
      return Order == CURAND_ORDERING_QUASI_DEFAULT;
    if (Order == CURAND_ORDERING_PSEUDO_SEEDED)
      return isXorwow();
    if (Order == CURAND_ORDERING_PSEUDO_DYNAMIC)
      return !OnHost && Chosen.Type != CURAND_RNG_PSEUDO_MT19937;
    if (Order == CURAND_ORDERING_PSEUDO_BEST)
      return !OnHost || Chosen.Type != CURAND_RNG_PSEUDO_MT19937;
    return Order >= CURAND_ORDERING_PSEUDO_BEST && Order <= CURAND_ORDERING_PSEUDO_LEGACY;
  }

  /// A new seed carries on from the offset, which cuRAND advances by whole turns of a state.
  void advance(size_t Positions) {
    if (isTwister())
      return;
    const unsigned Span = Chosen.Type == CURAND_RNG_PSEUDO_PHILOX4_32_10 ? 4 : 1;
    Chosen.Offset += (Position % Span + Positions) / Span;
    Position += Positions;
  }

  template <class T> curandStatus_t change(T Settings::*Field, T Value) {
    Chosen.*Field = Value;
    Source = nullptr;
    Position = Chosen.Offset;
    return CURAND_STATUS_SUCCESS;
  }
};

namespace {

constexpr double LargestLambda = 400'000;

curandStatus_t createGenerator(curandGenerator_t *Generator, curandRngType_t Type, bool OnHost) {
  if (!Generator)
    return CURAND_STATUS_INITIALIZATION_FAILED;
  const bool Quasi = Type >= CURAND_RNG_QUASI_DEFAULT && Type <= CURAND_RNG_QUASI_SCRAMBLED_SOBOL64;
  if (!Quasi && Type != CURAND_RNG_PSEUDO_DEFAULT && Type != CURAND_RNG_PSEUDO_XORWOW &&
      Type != CURAND_RNG_PSEUDO_MRG32K3A && Type != CURAND_RNG_PSEUDO_MTGP32 &&
      Type != CURAND_RNG_PSEUDO_MT19937 && Type != CURAND_RNG_PSEUDO_PHILOX4_32_10)
    return CURAND_STATUS_TYPE_ERROR;
  *Generator = new curandGenerator_st{
      {Type, Quasi ? CURAND_ORDERING_QUASI_DEFAULT : CURAND_ORDERING_PSEUDO_DEFAULT}, OnHost};
  return CURAND_STATUS_SUCCESS;
}

curandStatus_t generate(curandGenerator_t Generator, const Request &Wanted, size_t Count) {
  if (!Generator)
    return CURAND_STATUS_NOT_INITIALIZED;
  if (std::holds_alternative<Bits<unsigned>>(Wanted)
          ? Generator->is64Bit()
          : std::holds_alternative<Bits<unsigned long long>>(Wanted) && !Generator->is64Bit())
    return CURAND_STATUS_TYPE_ERROR;
  const bool IsNormal = std::holds_alternative<Normal<float>>(Wanted) ||
                        std::holds_alternative<Normal<double>>(Wanted);
  const unsigned PerPosition =
      IsNormal && Generator->makesPairs() ? 2 : Generator->Chosen.Dimensions;
  if (Count % PerPosition != 0)
    return CURAND_STATUS_LENGTH_NOT_MULTIPLE;
  if (Count == 0)
    return CURAND_STATUS_SUCCESS;

  if (!Generator->Source)
    Generator->Source =
        (Generator->isQuasi() ? makeSobolEngine : makePseudoEngine)(Generator->Chosen);
  Generator->advance(Count / PerPosition);
  const auto Fill = [Source = Generator->Source, Wanted, Count] { Source->fill(Wanted, Count); };
  if (!Generator->OnHost)
    std::visit([&](const auto &Each) { unwarp::useVector("output", Each.Output, Count); }, Wanted);
  if (Generator->OnHost)
    Fill();
  else if (!unwarp::submit("cuRAND", Generator->Stream, Fill))
    return CURAND_STATUS_PREEXISTING_FAILURE;
  return CURAND_STATUS_SUCCESS;
}

} // namespace

curandStatus_t curandGetVersion(int *Version) {
  if (!Version)
    return CURAND_STATUS_OUT_OF_RANGE;
  *Version = CURAND_VERSION;
  return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandGetProperty(libraryPropertyType Type, int *Value) {
  return unwarp::versionPart(Type, {CURAND_VER_MAJOR, CURAND_VER_MINOR, CURAND_VER_PATCH}, Value)
             ? CURAND_STATUS_SUCCESS
             : CURAND_STATUS_OUT_OF_RANGE;
}

curandStatus_t curandCreateGenerator(curandGenerator_t *Generator, curandRngType_t Type) {
  return createGenerator(Generator, Type, false);
}

curandStatus_t curandCreateGeneratorHost(curandGenerator_t *Generator, curandRngType_t Type) {
  return createGenerator(Generator, Type, true);
}

curandStatus_t curandDestroyGenerator(curandGenerator_t Generator) {
  if (!Generator)
    return CURAND_STATUS_NOT_INITIALIZED;
  delete Generator;
  return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetStream(curandGenerator_t Generator, cudaStream_t Stream) {
  if (!Generator)
    return CURAND_STATUS_NOT_INITIALIZED;
  Generator->Stream = Stream;
  return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t Generator,
                                                  unsigned long long Seed) {
  if (!Generator)
    return CURAND_STATUS_NOT_INITIALIZED;
  if (Generator->isQuasi())
    return CURAND_STATUS_TYPE_ERROR;
  return Seed == Generator->Chosen.Seed ? CURAND_STATUS_SUCCESS
                                        : Generator->change(&Settings::Seed, Seed);
}

curandStatus_t curandSetGeneratorOffset(curandGenerator_t Generator, unsigned long long Offset) {
  if (!Generator)
    return CURAND_STATUS_NOT_INITIALIZED;
  return Generator->isTwister() ? CURAND_STATUS_TYPE_ERROR
                                : Generator->change(&Settings::Offset, Offset);
}

curandStatus_t curandSetGeneratorOrdering(curandGenerator_t Generator, curandOrdering_t Order) {
  if (!Generator)
    return CURAND_STATUS_NOT_INITIALIZED;
  return Generator->accepts(Order) ? Generator->change(&Settings::Order, Order)
                                   : CURAND_STATUS_OUT_OF_RANGE;
}

curandStatus_t curandSetQuasiRandomGeneratorDimensions(curandGenerator_t Generator,
                                                       unsigned Dimensions) {
  if (!Generator)
    return CURAND_STATUS_NOT_INITIALIZED;
  if (!Generator->isQuasi())
    return CURAND_STATUS_TYPE_ERROR;
  if (Dimensions < 1 || Dimensions > SobolDimensions)
    return CURAND_STATUS_OUT_OF_RANGE;
  return Generator->change(&Settings::Dimensions, Dimensions);
}

// A hint to set the states up early, which their first use does anyway.
curandStatus_t curandGenerateSeeds(curandGenerator_t Generator) {
  return Generator ? CURAND_STATUS_SUCCESS : CURAND_STATUS_NOT_INITIALIZED;
}

curandStatus_t curandGenerate(curandGenerator_t Generator, unsigned *Output, size_t Count) {
  return generate(Generator, Bits<unsigned>{Output}, Count);
}

curandStatus_t curandGenerateLongLong(curandGenerator_t Generator, unsigned long long *Output,
                                      size_t Count) {
  return generate(Generator, Bits<unsigned long long>{Output}, Count);
}

#define UNWARP_REAL_REQUESTS(Suffix, T)                                                            \
  curandStatus_t curandGenerateUniform##Suffix(curandGenerator_t Generator, T *Output,             \
                                               size_t Count) {                                     \
    return generate(Generator, Uniform<T>{Output}, Count);                                         \
  }                                                                                                \
  curandStatus_t curandGenerateNormal##Suffix(curandGenerator_t Generator, T *Output,              \
                                              size_t Count, T Mean, T Deviation) {                 \
    return generate(Generator, Normal<T>{Output, Mean, Deviation, false}, Count);                  \
  }                                                                                                \
  curandStatus_t curandGenerateLogNormal##Suffix(curandGenerator_t Generator, T *Output,           \
                                                 size_t Count, T Mean, T Deviation) {              \
    return generate(Generator, Normal<T>{Output, Mean, Deviation, true}, Count);                   \
  }
UNWARP_REAL_REQUESTS(, float)
UNWARP_REAL_REQUESTS(Double, double)

curandStatus_t curandGeneratePoisson(curandGenerator_t Generator, unsigned *Output, size_t Count,
                                     double Lambda) {
  if (!(Lambda > 0 && Lambda <= LargestLambda))
    return CURAND_STATUS_OUT_OF_RANGE;
  if (!Generator)
    return CURAND_STATUS_NOT_INITIALIZED;
  const PoissonMethod Method = choosePoissonMethod(Generator->Chosen.Type, Lambda);
  return generate(Generator, Poisson{Output, std::make_shared<PoissonTable>(Lambda, Method)},
                  Count);
}

curandStatus_t curandCreatePoissonDistribution(double Lambda, curandDiscreteDistribution_t *Table) {
  if (!Table)
    return CURAND_STATUS_NOT_INITIALIZED;
  if (!(Lambda > 0 && Lambda <= LargestLambda))
    return CURAND_STATUS_OUT_OF_RANGE;
  *Table = new PoissonTable(Lambda, choosePoissonMethod(CURAND_RNG_PSEUDO_DEFAULT, Lambda));
  return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandDestroyDistribution(curandDiscreteDistribution_t Table) {
  if (!Table)
    return CURAND_STATUS_NOT_INITIALIZED;
  // Kernels may still be reading it.
  const unwarp::KeepLastError Keep;
  cudaDeviceSynchronize();
  delete static_cast<PoissonTable *>(Table);
  return CURAND_STATUS_SUCCESS;
}
