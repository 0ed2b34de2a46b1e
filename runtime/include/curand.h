/* cuRAND's host API. Link with -lcurand. */
#ifndef CURAND_H_
#define CURAND_H_

#include <unwarp/api/enter.h>

#include <cuda_runtime.h>
#include <library_types.h>

#define CURANDAPI
#define CURAND_VER_MAJOR 10
#define CURAND_VER_MINOR 4
#define CURAND_VER_PATCH 0
#define CURAND_VERSION (CURAND_VER_MAJOR * 1000 + CURAND_VER_MINOR * 100 + CURAND_VER_PATCH)

UNWARP_BEGIN_C

typedef enum curandStatus {
  CURAND_STATUS_SUCCESS = 0,
  CURAND_STATUS_VERSION_MISMATCH = 100,
  CURAND_STATUS_NOT_INITIALIZED = 101,
  CURAND_STATUS_ALLOCATION_FAILED = 102,
  CURAND_STATUS_TYPE_ERROR = 103,
  CURAND_STATUS_OUT_OF_RANGE = 104,
  CURAND_STATUS_LENGTH_NOT_MULTIPLE = 105,
  CURAND_STATUS_DOUBLE_PRECISION_REQUIRED = 106,
  CURAND_STATUS_LAUNCH_FAILURE = 201,
  CURAND_STATUS_PREEXISTING_FAILURE = 202,
  CURAND_STATUS_INITIALIZATION_FAILED = 203,
  CURAND_STATUS_ARCH_MISMATCH = 204,
  CURAND_STATUS_INTERNAL_ERROR = 999
} curandStatus_t;

typedef enum curandRngType {
  CURAND_RNG_PSEUDO_DEFAULT = 100,
  CURAND_RNG_PSEUDO_XORWOW = 101,
  CURAND_RNG_PSEUDO_MRG32K3A = 121,
  CURAND_RNG_PSEUDO_MTGP32 = 141,
  CURAND_RNG_PSEUDO_MT19937 = 142,
  CURAND_RNG_PSEUDO_PHILOX4_32_10 = 161,
  CURAND_RNG_QUASI_DEFAULT = 200,
  CURAND_RNG_QUASI_SOBOL32 = 201,
  CURAND_RNG_QUASI_SCRAMBLED_SOBOL32 = 202,
  CURAND_RNG_QUASI_SOBOL64 = 203,
  CURAND_RNG_QUASI_SCRAMBLED_SOBOL64 = 204
} curandRngType_t;

typedef enum curandOrdering {
  CURAND_ORDERING_PSEUDO_BEST = 100,
  CURAND_ORDERING_PSEUDO_DEFAULT = 101,
  CURAND_ORDERING_PSEUDO_SEEDED = 102,
  CURAND_ORDERING_PSEUDO_LEGACY = 103,
  CURAND_ORDERING_PSEUDO_DYNAMIC = 104,
  CURAND_ORDERING_QUASI_DEFAULT = 201
} curandOrdering_t;

typedef enum curandDirectionVectorSet {
  CURAND_DIRECTION_VECTORS_32_JOEKUO6 = 101,
  CURAND_SCRAMBLED_DIRECTION_VECTORS_32_JOEKUO6 = 102,
  CURAND_DIRECTION_VECTORS_64_JOEKUO6 = 103,
  CURAND_SCRAMBLED_DIRECTION_VECTORS_64_JOEKUO6 = 104
} curandDirectionVectorSet_t;

typedef unsigned curandDirectionVectors32_t[32];
typedef unsigned long long curandDirectionVectors64_t[64];
typedef struct curandGenerator_st *curandGenerator_t;
typedef struct curandDiscreteDistribution_st *curandDiscreteDistribution_t;

curandStatus_t curandGetVersion(int *Version);
curandStatus_t curandGetProperty(libraryPropertyType Type, int *Value);

curandStatus_t curandCreateGenerator(curandGenerator_t *Generator, curandRngType_t Type);
curandStatus_t curandCreateGeneratorHost(curandGenerator_t *Generator, curandRngType_t Type);
curandStatus_t curandDestroyGenerator(curandGenerator_t Generator);
curandStatus_t curandSetStream(curandGenerator_t Generator, cudaStream_t Stream);
curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t Generator,
                                                  unsigned long long Seed);
curandStatus_t curandSetGeneratorOffset(curandGenerator_t Generator, unsigned long long Offset);
curandStatus_t curandSetGeneratorOrdering(curandGenerator_t Generator, curandOrdering_t Order);
curandStatus_t curandSetQuasiRandomGeneratorDimensions(curandGenerator_t Generator,
                                                       unsigned Dimensions);

curandStatus_t curandGenerateSeeds(curandGenerator_t Generator);
curandStatus_t curandGenerate(curandGenerator_t Generator, unsigned *Output, size_t Count);
curandStatus_t curandGenerateLongLong(curandGenerator_t Generator, unsigned long long *Output,
                                      size_t Count);
curandStatus_t curandGenerateUniform(curandGenerator_t Generator, float *Output, size_t Count);
curandStatus_t curandGenerateUniformDouble(curandGenerator_t Generator, double *Output,
                                           size_t Count);
curandStatus_t curandGenerateNormal(curandGenerator_t Generator, float *Output, size_t Count,
                                    float Mean, float Deviation);
curandStatus_t curandGenerateNormalDouble(curandGenerator_t Generator, double *Output, size_t Count,
                                          double Mean, double Deviation);
curandStatus_t curandGenerateLogNormal(curandGenerator_t Generator, float *Output, size_t Count,
                                       float Mean, float Deviation);
curandStatus_t curandGenerateLogNormalDouble(curandGenerator_t Generator, double *Output,
                                             size_t Count, double Mean, double Deviation);
curandStatus_t curandGeneratePoisson(curandGenerator_t Generator, unsigned *Output, size_t Count,
                                     double Lambda);

curandStatus_t curandCreatePoissonDistribution(double Lambda, curandDiscreteDistribution_t *Table);
curandStatus_t curandDestroyDistribution(curandDiscreteDistribution_t Table);

curandStatus_t curandGetDirectionVectors32(curandDirectionVectors32_t **Vectors,
                                           curandDirectionVectorSet_t Set);
curandStatus_t curandGetDirectionVectors64(curandDirectionVectors64_t **Vectors,
                                           curandDirectionVectorSet_t Set);
curandStatus_t curandGetScrambleConstants32(unsigned **Constants);
curandStatus_t curandGetScrambleConstants64(unsigned long long **Constants);

UNWARP_END_C

#include <unwarp/api/leave.h>

#endif
