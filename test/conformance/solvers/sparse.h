// Small matrices of any type for the cuSPARSE cases. Their entries are small integers, so most results are exact.
#include <complex>
#include <cstdio>
#include <cuda_bf16.h>
#include <cusparse.h>
#include <vector>

using Number = std::complex<double>;
const cusparseOperation_t N = CUSPARSE_OPERATION_NON_TRANSPOSE, T = CUSPARSE_OPERATION_TRANSPOSE,
                          H = CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE;
const cusparseIndexBase_t zero_based = CUSPARSE_INDEX_BASE_ZERO, one_based = CUSPARSE_INDEX_BASE_ONE;
const cusparseIndexType_t narrow = CUSPARSE_INDEX_32I, wide = CUSPARSE_INDEX_64I;
const cusparseOrder_t by_column = CUSPARSE_ORDER_COL, by_row = CUSPARSE_ORDER_ROW;
const cusparseFormat_t csr = CUSPARSE_FORMAT_CSR, csc = CUSPARSE_FORMAT_CSC, coo = CUSPARSE_FORMAT_COO;

inline void *scratch() {
    void *p = nullptr;
    cudaMalloc(&p, 1 << 22);
    return p;
}

struct Array {
    cudaDataType type;
    int count;
    void *data = nullptr;

    // Without a seed it holds zeros.
    Array(cudaDataType type, int count, int seed = 0) : type(type), count(count) {
        cudaMallocManaged(&data, 16 * count + 16);
        for (int i = 0; i < count; i++) set(i, seed ? Number((i * 5 + seed) % 7 - 3, (i + seed) % 3 - 1) : 0);
    }
    Array(cudaDataType type, const std::vector<Number> &values) : Array(type, values.size()) {
        for (int i = 0; i < count; i++) set(i, values[i]);
    }
    template <class Element> operator Element *() const { return (Element *)data; }

    template <class Visit> void with(int i, Visit visit) const {
        switch (type) {
        case CUDA_R_8I: return visit((int8_t *)data + i, 1);
        case CUDA_R_32I: return visit((int *)data + i, 1);
        case CUDA_R_64I: return visit((long long *)data + i, 1);
        case CUDA_R_16F: return visit((__half *)data + i, 1);
        case CUDA_R_16BF: return visit((__nv_bfloat16 *)data + i, 1);
        case CUDA_R_32F: return visit((float *)data + i, 1);
        case CUDA_R_64F: return visit((double *)data + i, 1);
        case CUDA_C_32F: return visit((float *)data + 2 * i, 2);
        default: return visit((double *)data + 2 * i, 2);
        }
    }
    void set(int i, Number value) const {
        with(i, [&](auto *p, int parts) { p[0] = value.real(), parts == 2 && (p[1] = value.imag(), true); });
    }
    Number get(int i) const {
        Number value;
        with(i, [&](auto *p, int parts) { value = {(double)p[0], parts == 2 ? (double)p[1] : 0}; });
        return value;
    }
    cusparseDnVecDescr_t vector(int size) const {
        cusparseDnVecDescr_t made = nullptr;
        cusparseCreateDnVec(&made, size, data, type);
        return made;
    }
    cusparseDnMatDescr_t matrix(int rows, int cols, cusparseOrder_t order) const {
        cusparseDnMatDescr_t made = nullptr;
        cusparseCreateDnMat(&made, rows, cols, (order == by_row ? cols : rows) + 1, data, type, order);
        return made;
    }
};

// A status, and after a success the values, or if there are many, their weighted sum.
inline void show(const char *label, int status, const Array &values, int most = 0) {
    cudaDeviceSynchronize();
    printf("%s %d", label, status);
    Number sum;
    for (int i = 0; i < values.count && !status; i++) {
        Number value = values.get(i);
        sum += value * (i + 1.0);
        if (i < most) printf(std::abs(value.imag()) > 1e-9 ? " %.4f%+.4fi" : " %.4f", value.real() + 0.0, value.imag());
    }
    if (!status && !most) printf(" (%.4f %.4f)", sum.real() + 0.0, sum.imag() + 0.0);
    printf(";");
}

inline void indices(const char *label, const Array &values, int count) {
    cudaDeviceSynchronize();
    printf(" %s", label);
    for (int i = 0; i < count; i++) printf(" %d", (int)values.get(i).real());
    printf(";");
}

struct Sparse {
    int entries = 0;
    Array major, minor, values;
    cusparseSpMatDescr_t matrix = nullptr;

    // The pattern is symmetric, and has the diagonal.
    Sparse(cusparseFormat_t format, int rows, int cols, cudaDataType type, cusparseIndexType_t index = narrow,
           cusparseIndexBase_t base = zero_based)
        : major(index == wide ? CUDA_R_64I : CUDA_R_32I, 200), minor(major.type, 200), values(type, 200) {
        major.set(0, base + 0.0);
        for (int a = 0; a < (format == csc ? cols : rows); a++) {
            for (int b = 0; b < (format == csc ? rows : cols); b++) {
                int i = format == csc ? b : a, j = a + b - i;
                if (i != j && (i * j + i + j) % 3 == 1) continue;
                if (format == coo) major.set(entries, i + base + 0.0);
                minor.set(entries, b + base + 0.0);
                values.set(entries++, i == j ? Number(4 << i % 2) : Number((2 * i + j) % 2 * 2 - 1, (i + 2 * j) % 3 - 1));
            }
            if (format != coo) major.set(a + 1, entries + base + 0.0);
        }
        values.count = entries;
        if (format == coo) cusparseCreateCoo(&matrix, rows, cols, entries, major, minor, values, index, base, type);
        else (format == csr ? cusparseCreateCsr : cusparseCreateCsc)(&matrix, rows, cols, entries, major, minor, values,
                                                                     index, index, base, type);
    }
    void triangle(cusparseFillMode_t fill, cusparseDiagType_t diagonal) const {
        cusparseSpMatSetAttribute(matrix, CUSPARSE_SPMAT_FILL_MODE, &fill, sizeof fill);
        cusparseSpMatSetAttribute(matrix, CUSPARSE_SPMAT_DIAG_TYPE, &diagonal, sizeof diagonal);
    }
};
