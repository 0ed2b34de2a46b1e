// Routines with no recording from a GPU satisfy their definitions, and none depends on OpenMP's
// giving a whole team.
// RUN: %unwarp -Ofc=max -Xcompiler -fopenmp %s -lcublas -lcusolver -lcufft -o %t
// RUN: env OMP_NUM_THREADS=3 OMP_THREAD_LIMIT=2 %t | FileCheck %s --implicit-check-not=wrong
// RUN: env OMP_NUM_THREADS=200 OMP_DYNAMIC=true %t product | FileCheck %s --implicit-check-not=wrong
// CHECK: done
#include <complex>
#include <cublasLt.h>
#include <cufftXt.h>
#include <cusolverDn.h>
#include <omp.h>
#include <vector>

using Matrix = std::vector<double>;
using Signal = std::vector<std::complex<double>>;

static void expect(const char *label, int status, double error) {
  if (status || !(fabs(error) < 1e-9))
    printf("wrong %s: status %d, error %g\n", label, status, error);
}

static Matrix noise(size_t count) {
  Matrix values(count);
  for (double &value : values)
    value = drand48() - 0.5;
  return values;
}

constexpr int n = 4;

// Of n by n matrices.
static Matrix times(const Matrix &a, const Matrix &b, bool transposeB = false) {
  Matrix c(n * n);
  for (int i = 0; i < n * n * n; i++)
    c[i / n] +=
        a[i / n % n + i % n * n] * b[transposeB ? i / n / n + i % n * n : i % n + i / n / n * n];
  return c;
}

template <class T> static double distance(const std::vector<T> &a, const std::vector<T> &b) {
  double sum = 0;
  for (size_t i = 0; i < a.size(); i++)
    sum += std::abs(a[i] - b[i]);
  return sum;
}

static int finished(int status) { return status | cudaDeviceSynchronize(); }

static void solvers() {
  cusolverDnHandle_t h;
  cusolverDnCreate(&h);
  const auto D = CUDA_R_64F;
  const auto lower = CUBLAS_FILL_MODE_LOWER;
  const Matrix general = noise(n * n), symmetric = times(general, general, true);
  Matrix a = symmetric, d(n), e(n), tau(n), work(2), u(n * n), v(n * n), middle(n * n);
  int pivots[n], info, iterations;

  cusolverDnDsytrf(h, lower, n, a.data(), n, pivots, work.data(), 1, &info);
  int status = finished(cusolverDnDsytri(h, lower, n, a.data(), n, pivots, work.data(), 1, &info));
  expect("sytri", status | info, times(symmetric, a)[0] - 1);

  a = symmetric;
  cusolverDnDsytrd(h, lower, n, a.data(), n, d.data(), e.data(), tau.data(), work.data(), 1, &info);
  status = finished(cusolverDnDorgtr(h, lower, n, a.data(), n, tau.data(), work.data(), 1, &info));
  for (int i = 0; i < n * n; i++)
    middle[i] = i % n == i / n ? d[i % n] : abs(i % n - i / n) == 1 ? e[std::min(i % n, i / n)] : 0;
  expect("orgtr", status | info, distance(times(times(a, middle), a, true), symmetric));

  a = general;
  status = finished(cusolverDnXgesvdr(h, nullptr, 'S', 'S', n, n, n, 0, 2, D, a.data(), n, D,
                                      d.data(), D, u.data(), n, D, v.data(), n, D, work.data(), 16,
                                      nullptr, 0, &info));
  for (int i = 0; i < n * n; i++)
    u[i] *= d[i / n];
  expect("gesvdr", status | info, distance(times(u, v, true), general));

  cusolverDnIRSParams_t settings;
  cusolverDnIRSParamsCreate(&settings);
  cusolverDnIRSParamsSetSolverPrecisions(settings, CUSOLVER_R_64F, CUSOLVER_R_32F);
  u = symmetric;
  status = finished(cusolverDnIRSXgels(h, settings, nullptr, n, n, n, a.data(), n, u.data(), n,
                                       v.data(), n, work.data(), 16, &iterations, &info));
  expect("gels", status | info, distance(times(general, v), symmetric));

  for (const cudaDataType type : {D, CUDA_C_64F}) {
    a = {1, 2, -8, 1};
    const auto none = CUSOLVER_EIG_MODE_NOVECTOR;
    status =
        finished(cusolverDnXgeev(h, nullptr, none, none, 2, D, a.data(), 2, type, d.data(), D,
                                 nullptr, 2, D, nullptr, 2, D, work.data(), 16, nullptr, 0, &info));
    expect("geev", status | info,
           distance(d, type == D ? Matrix{1, 1, 4, -4} : Matrix{1, 4, 1, -4}));
  }
}

// A transposed, by rows, times B, then ReLU's gradient.
static void lightProduct() {
  cublasLtHandle_t h;
  cublasLtMatmulDesc_t product;
  cublasLtMatrixLayout_t columns, rows;
  cublasLtCreate(&h);
  cublasLtMatmulDescCreate(&product, CUBLAS_COMPUTE_32F, CUDA_R_32F);
  cublasLtMatrixLayoutCreate(&columns, CUDA_R_32F, 2, 2, 2);
  cublasLtMatrixLayoutCreate(&rows, CUDA_R_32F, 2, 2, 2);
  const auto set = [&](auto which, auto value) {
    cublasLtMatmulDescSetAttribute(product, which, &value, sizeof value);
  };
  const int byRows = CUBLASLT_ORDER_ROW;
  cublasLtMatrixLayoutSetAttribute(rows, CUBLASLT_MATRIX_LAYOUT_ORDER, &byRows, sizeof byRows);
  unsigned char bits[32] = {1};
  bits[16] = 3;
  float a[] = {1, 2, 3, 4}, d[4], bias[2], one = 1, zero = 0;
  set(CUBLASLT_MATMUL_DESC_TRANSA, CUBLAS_OP_T);
  set(CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_DRELU_BGRAD);
  set(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER, bits);
  set(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD, int64_t(128));
  set(CUBLASLT_MATMUL_DESC_BIAS_POINTER, bias);
  const int status = finished(cublasLtMatmul(h, product, &one, a, rows, a, columns, &zero, d,
                                             columns, d, columns, nullptr, nullptr, 0, 0));
  expect("DRELU", status,
         distance<double>({d[0], d[1], d[2], d[3], bias[0], bias[1]}, {7, 0, 15, 22, 22, 22}));
}

// A batch of planes, each in a larger one.
static void transform(int height, int width, int batch, int stride, int gap, int margin) {
  int sizes[] = {height, width}, room[] = {height + margin, width + margin};
  const int rank = height > 1 ? 2 : 1;
  gap = gap ? gap : room[0] * room[1] * stride;
  const Matrix parts = noise(2 * (batch * gap + room[0] * room[1] * stride));
  Signal in(parts.size() / 2), out(in.size()), expected(in.size());
  std::copy(parts.begin(), parts.end(), reinterpret_cast<double *>(in.data()));
  const auto place = [&](int member, int i) {
    return member * gap + (i / width * room[1] + i % width) * stride;
  };
  for (int member = 0; member < batch; member++)
    for (int k = 0; k < height * width; k++)
      for (int i = 0; i < height * width; i++)
        expected[place(member, k)] +=
            in[place(member, i)] *
            std::polar(1.0, -2 * M_PI *
                                (double(i / width * (k / width) % height) / height +
                                 double(i % width * (k % width) % width) / width));
  cufftHandle plan;
  cufftPlanMany(&plan, rank, sizes + 2 - rank, room + 2 - rank, stride, gap, room + 2 - rank,
                stride, gap, CUFFT_Z2Z, batch);
  const int status = finished(cufftXtExec(plan, in.data(), out.data(), CUFFT_FORWARD));
  expect("transform", status, distance(out, expected));
}

int main(int count, char **) {
  cublasHandle_t h;
  cublasCreate(&h);
  const int order = 300, threads = omp_get_max_threads();
  const double one = 1, zero = 0;
  Matrix ones(order * order, 1), product(ones);
  const int status =
      finished(cublasDgemm(h, CUBLAS_OP_N, CUBLAS_OP_N, order, order, order, &one, ones.data(),
                           order, ones.data(), order, &zero, product.data(), order));
  expect("product", status, distance(product, Matrix(order * order, order)));
  double sum;
  cublasDasum(h, 77, ones.data(), 1, &sum);
  expect("sum", omp_get_max_threads() != threads, sum - 77);
  if (count == 1) {
    expect("wide",
           cublasDgemv_64(h, CUBLAS_OP_N, 1, 1, &one, &one, 1ll << 32, &one, 1, &zero,
                          product.data(), 1) != CUBLAS_STATUS_NOT_SUPPORTED,
           0);
    solvers();
    lightProduct();
    transform(1, 12, 37, 37, 1, 0);
    transform(1, 131, 2, 1, 0, 3);
    transform(1, 360, 2, 2, 0, 0);
    transform(6, 10, 1, 1, 0, 3);
    transform(6, 10, 3, 1, 0, 3);
  }
  printf("done\n");
}
