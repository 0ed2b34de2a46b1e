// cutil's comparisons of arrays.

#include "cutil/Truth.h"

#include <cmath>

using namespace unwarp;

namespace {

/// `Share` of the values may differ by more than `Epsilon`.
template <class T>
CUTBoolean compareValues(const T *Expected, const T *Actual, unsigned Count, double Epsilon = 0,
                         double Share = 0) {
  unsigned Wrong = 0;
  for (unsigned I = 0; I < Count; ++I)
    Wrong += Expected[I] != Actual[I] && !(std::abs(double(Expected[I]) - Actual[I]) <= Epsilon);
  return truth(!Wrong || Wrong < Share * Count);
}

} // namespace

CUTBoolean cutComparef(const float *Expected, const float *Actual, unsigned Count) {
  return compareValues(Expected, Actual, Count);
}

CUTBoolean cutComparei(const int *Expected, const int *Actual, unsigned Count) {
  return compareValues(Expected, Actual, Count);
}

CUTBoolean cutCompareub(const unsigned char *Expected, const unsigned char *Actual,
                        unsigned Count) {
  return compareValues(Expected, Actual, Count);
}

CUTBoolean cutComparefe(const float *Expected, const float *Actual, unsigned Count, float Epsilon) {
  return compareValues(Expected, Actual, Count, Epsilon);
}

CUTBoolean cutCompareube(const unsigned char *Expected, const unsigned char *Actual, unsigned Count,
                         float Epsilon) {
  return compareValues(Expected, Actual, Count, Epsilon);
}

CUTBoolean cutComparefet(const float *Expected, const float *Actual, unsigned Count, float Epsilon,
                         float Share) {
  return compareValues(Expected, Actual, Count, Epsilon, Share);
}

CUTBoolean cutCompareuit(const unsigned *Expected, const unsigned *Actual, unsigned Count,
                         float Epsilon, float Share) {
  return compareValues(Expected, Actual, Count, Epsilon, Share);
}

CUTBoolean cutCompareubt(const unsigned char *Expected, const unsigned char *Actual, unsigned Count,
                         float Epsilon, float Share) {
  return compareValues(Expected, Actual, Count, Epsilon, Share);
}

CUTBoolean cutCompareL2fe(const float *Expected, const float *Actual, unsigned Count,
                          float Epsilon) {
  double Error = 0, Norm = 0;
  for (unsigned I = 0; I < Count; ++I) {
    double Difference = double(Expected[I]) - Actual[I];
    Error += Difference * Difference;
    Norm += double(Expected[I]) * Expected[I];
  }
  return truth(std::sqrt(Error) < Epsilon * std::sqrt(Norm));
}
