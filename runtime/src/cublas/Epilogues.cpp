#include "Epilogues.h"

#include <unwarp/math.h>

#include <vector>

namespace unwarp::blas {
namespace {

/// The steps that the values of `cublasLtEpilogue_t` combine.
constexpr unsigned Relu = 2, AddBias = 4, ReluGradient = 8, SumResult = 16, Gelu = 32,
                   GeluGradient = 64, UseAux = 128, SumA = 256, SumB = 512;

// GELU in its tanh approximation.
constexpr float GeluScale = 0.7978845608F, GeluCubic = 0.044715F;

float geluTanh(float X) { return math::tanhf(GeluScale * (X + GeluCubic * X * X * X)); }

float geluSlope(float X) {
  const float Tanh = geluTanh(X);
  return 0.5F * (1 + Tanh + X * (1 - Tanh * Tanh) * GeluScale * (1 + 3 * GeluCubic * X * X));
}

/// The sum of each row of a matrix, or of each column.
std::vector<float> sumLines(const void *Matrix, cudaDataType Type, Index Ld, Index Lines,
                            Index Length, bool AreRows) {
  const Index Height = AreRows ? Lines : Length;
  std::vector<float> Sums(Lines), Stored(Height);
  for (Index Column = 0; Column < (AreRows ? Length : Lines); ++Column) {
    Vector(Matrix, 1, Type).after(Column * Ld).read(Height, Stored.data());
    for (Index Row = 0; Row < Height; ++Row)
      Sums[AreRows ? Row : Column] += Stored[Row];
  }
  return Sums;
}

struct Finisher {
  EpilogueSettings Chosen;
  Product Shape;
  Members A, B;
  cudaDataType ResultType, BiasType;

  void operator()(Index Member, float *Result, Index Ld) const {
    const Index M = Shape.M;
    const Vector StoredBias = Vector(Chosen.Bias, 1, BiasType).after(Member * Chosen.BiasStride);
    std::vector<float> Bias(M);
    if (Chosen.Kind & AddBias)
      StoredBias.read(M, Bias.data());
    if (Chosen.Kind < CUBLASLT_EPILOGUE_BGRADA)
      forColumns(M, Shape.N, [&](Index Column) {
        activate(Result + Column * Ld, Bias.data(),
                 Member * Chosen.AuxStride + Column * Chosen.AuxLd);
      });

    if (Chosen.Kind & SumResult)
      Bias = sumLines(Result, CUDA_R_32F, Ld, M, Shape.N, true);
    else if (Chosen.Kind & SumA)
      Bias = sumLines(A.at(Member, Shape.A.Type), Shape.A.Type, Shape.A.Ld, M, Shape.K,
                      Shape.A.Op == CUBLAS_OP_N);
    else if (Chosen.Kind & SumB)
      Bias = sumLines(B.at(Member, Shape.B.Type), Shape.B.Type, Shape.B.Ld, Shape.N, Shape.K,
                      Shape.B.Op != CUBLAS_OP_N);
    else
      return;
    StoredBias.write(Index(Bias.size()), Bias.data());
  }

  void activate(float *Column, const float *Bias, Index AuxStart) const {
    const Index M = Shape.M;
    std::transform(Column, Column + M, Bias, Column, std::plus<>());
    const Vector Argument = Vector(Chosen.Aux, 1, ResultType).after(AuxStart);
    uint8_t *Bits = static_cast<uint8_t *>(Chosen.Aux) + AuxStart / 8;
    if (Chosen.Kind & ReluGradient) {
      for (Index Row = 0; Row < M; ++Row)
        Column[Row] = Bits[Row / 8] >> Row % 8 & 1 ? Column[Row] : 0;
    } else if (Chosen.Kind & Relu) {
      for (Index Row = 0; Row < M && Chosen.Kind & UseAux; ++Row)
        Bits[Row / 8] = (Row % 8 ? Bits[Row / 8] : 0) | (Column[Row] > 0) << Row % 8;
      std::transform(Column, Column + M, Column, [](float X) { return std::max(X, 0.0F); });
    } else if (Chosen.Kind & Gelu) {
      if (Chosen.Kind & UseAux)
        Argument.write(M, Column);
      std::transform(Column, Column + M, Column,
                     [](float X) { return 0.5F * X * (1 + geluTanh(X)); });
    } else if (Chosen.Kind & GeluGradient) {
      std::vector<float> Inputs(M);
      Argument.read(M, Inputs.data());
      std::transform(Column, Column + M, Inputs.begin(), Column,
                     [](float Gradient, float X) { return Gradient * geluSlope(X); });
    }
  }
};

} // namespace

bool EpilogueSettings::isValidFor(const Product &Shape) const {
  return (Bias || !(Kind & (AddBias | SumResult | SumA | SumB))) &&
         (!(Kind & UseAux) ||
          (Aux && AuxLd >= Shape.M &&
           (!(Kind & (Relu | ReluGradient)) || (AuxLd | AuxStride) % 128 == 0)));
}

Epilogue makeEpilogue(const EpilogueSettings &Chosen, const Product &Shape, const Operands &Data,
                      cudaDataType ResultType) {
  if (Chosen.Kind == CUBLASLT_EPILOGUE_DEFAULT)
    return nullptr;
  return Finisher{Chosen,
                  Shape,
                  Data.A,
                  Data.B,
                  ResultType,
                  Chosen.BiasType >= 0      ? cudaDataType(Chosen.BiasType)
                  : ResultType == CUDA_R_8I ? Shape.ScaleType
                                            : ResultType};
}

} // namespace unwarp::blas
