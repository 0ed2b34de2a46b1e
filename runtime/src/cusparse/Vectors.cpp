// A sparse vector with a dense one.
#include "Operations.h"

#include <numeric>

namespace unwarp::sparse {
namespace {

constexpr Index VectorGrain = 16384;

/// The type of the scalars that go with a vector.
cudaDataType scalarTypeOf(cudaDataType Type) {
  return isPlain(Type) ? Type : isComplex(Type) ? CUDA_C_32F : CUDA_R_32F;
}

Status checkVectors(const cusparseContext *Handle, const SparseVector *X, const Dense *Y) {
  UNWARP_TRY(given(Handle, X, Y));
  UNWARP_TRY(sizesAgree(X->Size == Y->Rows));
  UNWARP_TRY(checkIndices(X->Places));
  return supportedTypes(X->Elements.Type == Y->type());
}

Status checkDot(const cusparseContext *Handle, Operation Op, const SparseVector *X, const Dense *Y,
                cudaDataType Type) {
  UNWARP_TRY(checkVectors(Handle, X, Y));
  UNWARP_TRY(checkOperation(Op, Y->type()));
  return supportedTypes(Type == scalarTypeOf(Y->type()) ||
                        (Y->type() == CUDA_R_8I && Type == CUDA_R_32I));
}

/// Runs `Visit(Entry, Place)` for each entry.
template <class Function> void forPlaces(const SparseVector &X, Function Visit) {
  parallel::forEach(X.Count, VectorGrain, [=](Index K) { Visit(K, X.Places[K]); });
}

Status runOnVectors(Context Handle, const SparseVector &X, Values Y, std::function<void()> Work) {
  if (X.Count)
    UNWARP_TRY(given(X.Places.Data, X.Elements.Data, Y.Data));
  return run(Handle, std::move(Work));
}

} // namespace

Status axpby(Context Handle, Scalar Alpha, const SparseVector &X, Scalar Beta, const Dense &Y) {
  UNWARP_TRY(haveData(Y));
  return runOnVectors(Handle, X, Y.Elements, [=] {
    computingIn(Y.type(), [&]<class T> {
      const Update<T> Scale{0, Beta.get<T>(), Y.Elements}, Add{Alpha.get<T>(), 1, Y.Elements};
      if (Scale.Beta != T(1))
        parallel::forEach(Y.Rows, VectorGrain, [=](Index I) { Scale(I, T()); });
      forPlaces(X, [=](Index K, Index I) { Add(I, X.Elements.get<T>(K)); });
    });
  });
}

Status multiplyVector(Context Handle, Scalar Alpha, const Dense &A, const SparseVector &X,
                      Scalar Beta, Values Y) {
  UNWARP_TRY(haveData(A, Dense(Y, A.Rows)));
  return runOnVectors(Handle, X, A.Elements, [=] {
    computingIn(A.type(), [&]<class T> {
      const Update<T> Store{Alpha.get<T>(), Beta.get<T>(), Y};
      parallel::forEach(A.Rows, grainFor(A.Rows, A.Rows * X.Count), [=](Index I) {
        T Sum = 0;
        for (Index K = 0; K < X.Count; ++K) {
          const T Entry = A.Elements.get<T>(A.at(I, X.Places[K]));
          Sum += (A.IsConjugated ? conjugate(Entry) : Entry) * X.Elements.get<T>(K);
        }
        Store(I, Sum);
      });
    });
  });
}

Status dot(Context Handle, bool Conjugates, const SparseVector &X, Values Y, Values Result) {
  UNWARP_TRY(given(Result.Data));
  if (X.Count)
    UNWARP_TRY(given(X.Places.Data, X.Elements.Data, Y.Data));
  return runForResult(Handle, [=] {
    const parallel::Tiles Tiles{X.Count};
    std::vector<AnyNumber> Sums(Tiles.count());
    computingIn(Result.Type, [&]<class T> {
      Tiles.each([&](Index Tile, Index First, Index Last) {
        std::conditional_t<IsComplex<T>, AnyNumber, double> Sum = 0;
        for (Index K = First; K < Last; ++K) {
          const T Value = X.Elements.get<T>(K);
          Sum += (Conjugates ? conjugate(Value) : Value) * Y.get<T>(X.Places[K]);
        }
        Sums[Tile] = Sum;
      });
    });
    Result.store(0, std::accumulate(Sums.begin(), Sums.end(), AnyNumber()));
  });
}

Status gather(Context Handle, Values Y, const SparseVector &X, bool Clears) {
  return runOnVectors(Handle, X, Y, [=] {
    forPlaces(X, [=](Index K, Index I) {
      X.Elements.copy(K, Y, I);
      if (Clears)
        Y.store(I, 0);
    });
  });
}

Status scatter(Context Handle, const SparseVector &X, Values Y) {
  return runOnVectors(Handle, X, Y,
                      [=] { forPlaces(X, [=](Index K, Index I) { Y.copy(I, X.Elements, K); }); });
}

Status rotate(Context Handle, Scalar Cosine, Scalar Sine, const SparseVector &X, Values Y) {
  return runOnVectors(Handle, X, Y, [=] {
    computingIn(Y.Type, [&]<class T> {
      forPlaces(X, [=, C = Cosine.get<T>(), S = Sine.get<T>()](Index K, Index I) {
        const T OldX = X.Elements.get<T>(K), OldY = Y.get<T>(I);
        X.Elements.set<T>(K, C * OldX + S * OldY);
        Y.set<T>(I, C * OldY - S * OldX);
      });
    });
  });
}

} // namespace unwarp::sparse

using namespace unwarp::sparse;

Status cusparseAxpby(cusparseHandle_t Handle, const void *Alpha, cusparseConstSpVecDescr_t X,
                     const void *Beta, cusparseDnVecDescr_t Y) {
  UNWARP_TRY(checkVectors(Handle, X, Y));
  UNWARP_TRY(given(Alpha, Beta));
  const cudaDataType Type = scalarTypeOf(Y->type());
  return axpby(*Handle, {*Handle, Alpha, Type}, *X, {*Handle, Beta, Type}, *Y);
}

Status cusparseGather(cusparseHandle_t Handle, cusparseConstDnVecDescr_t Y,
                      cusparseSpVecDescr_t X) {
  UNWARP_TRY(checkVectors(Handle, X, Y));
  return gather(*Handle, Y->Elements, *X, /*Clears=*/false);
}

Status cusparseScatter(cusparseHandle_t Handle, cusparseConstSpVecDescr_t X,
                       cusparseDnVecDescr_t Y) {
  UNWARP_TRY(checkVectors(Handle, X, Y));
  return scatter(*Handle, *X, Y->Elements);
}

Status cusparseRot(cusparseHandle_t Handle, const void *Cosine, const void *Sine,
                   cusparseSpVecDescr_t X, cusparseDnVecDescr_t Y) {
  UNWARP_TRY(checkVectors(Handle, X, Y));
  UNWARP_TRY(given(Cosine, Sine));
  const cudaDataType Type = scalarTypeOf(Y->type());
  return rotate(*Handle, {*Handle, Cosine, Type}, {*Handle, Sine, Type}, *X, Y->Elements);
}

Status cusparseSpVV_bufferSize(cusparseHandle_t Handle, Operation Op, cusparseConstSpVecDescr_t X,
                               cusparseConstDnVecDescr_t Y, const void * /*Result*/,
                               cudaDataType Type, size_t *Bytes) {
  UNWARP_TRY(checkDot(Handle, Op, X, Y, Type));
  return giveBufferSize(Bytes);
}

Status cusparseSpVV(cusparseHandle_t Handle, Operation Op, cusparseConstSpVecDescr_t X,
                    cusparseConstDnVecDescr_t Y, void *Result, cudaDataType Type,
                    void * /*Buffer*/) {
  UNWARP_TRY(checkDot(Handle, Op, X, Y, Type));
  return dot(*Handle, Op == CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE, *X, Y->Elements,
             {Result, Type});
}
