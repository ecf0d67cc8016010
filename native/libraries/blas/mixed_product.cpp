// Products of halves, bfloat16s and bytes, which OpenBLAS lacks. It multiplies widened copies of their tiles.
#include <hip/detail/bfloat16_bits.h>

#include <algorithm>

#include "../scalars.h"
#include "generated/blas_abi.h"

namespace rosehip::library {
namespace {

struct Bfloat16 {
  Bfloat16(float x) : bits(__rosehip::nearestBfloat16Bits(x)) {}
  operator float() const { return __rosehip::fromBfloat16Bits(bits); }

  uint16_t bits;
};

struct Columns {
  void* start;
  int64_t step;
};

struct MixedProduct {
  void* gemm;
  Element elements[3];  // Of the factors, the output and the scalars.
  char transA, transB;
  int64_t m, n, k;
  const void *alpha, *beta;
  Columns a, b, c, d;
  void* scratch;
};

template <typename Wide>
using Gemm = void (*)(const char*, const char*, const int*, const int*, const int*, const Wide*, const Wide*,
                      const int*, const Wide*, const int*, const Wide*, Wide*, const int*);

// Widens the tile of op(from) that starts at (i, j), as it is stored. Gives its leading dimension.
template <typename Narrow, typename Wide>
[[gnu::always_inline]] inline int widen(Columns from, char trans, int64_t i, int64_t j, int rows, int columns,
                                        Wide* to) {
  if (trans != 'N') {
    std::swap(i, j);
    std::swap(rows, columns);
  }
  for (int column = 0; column < columns; column++) {
    std::copy_n(static_cast<const Narrow*>(from.start) + i + (j + column) * from.step, rows, to + column * rows);
  }
  return rows;
}

// Sums of bytes are exact as doubles, and wrap as unsigned integers. For the others, `Wide` and `Sum` are float.
template <typename In, typename Wide, typename Sum, typename Out>
[[gnu::always_inline]] inline void multiply(const MixedProduct& p, Sum alpha, Sum beta) {
  using Whole = std::conditional_t<std::is_integral_v<Sum>, int64_t, Sum>;
  constexpr int64_t kTile = sizeof(Wide) == sizeof(float) ? 256 : 176;
  static_assert(3 * kTile * kTile * sizeof(Wide) <= kMixedScratchBytes);
  Wide *const a = static_cast<Wide*>(p.scratch), *const b = a + kTile * kTile, *const sums = b + kTile * kTile;
  const int64_t k = alpha == 0 ? 0 : p.k;
  for (int64_t j = 0; j < p.n; j += kTile) {
    for (int64_t i = 0; i < p.m; i += kTile) {
      const int rows = std::min(kTile, p.m - i), columns = std::min(kTile, p.n - j);
      if (k == 0) std::fill_n(sums, rows * columns, 0);
      for (int64_t l = 0; l < k; l += kTile) {
        const int depth = std::min(kTile, k - l);
        const int lda = widen<In>(p.a, p.transA, i, l, rows, depth, a);
        const int ldb = widen<In>(p.b, p.transB, l, j, depth, columns, b);
        const Wide one = 1, kept = l > 0;
        const auto gemm = reinterpret_cast<Gemm<Wide>>(p.gemm);
        gemm(&p.transA, &p.transB, &rows, &columns, &depth, &one, a, &lda, b, &ldb, &kept, sums, &rows);
      }
      for (int column = 0; column < columns; column++) {
        const Out* c = static_cast<const Out*>(p.c.start) + i + (j + column) * p.c.step;
        Out* d = static_cast<Out*>(p.d.start) + i + (j + column) * p.d.step;
        for (int row = 0; row < rows; row++) {
          const Whole sum = sums[row + column * rows];
          d[row] = beta == 0 ? Out(alpha * Sum(sum)) : Out(alpha * Sum(sum) + beta * Sum(c[row]));
        }
      }
    }
  }
}

float floatAt(const void* scalar, Element element) {
  return element == Element::kHalf ? float(*static_cast<const _Float16*>(scalar)) : *static_cast<const float*>(scalar);
}

[[gnu::always_inline]] inline void multiplyAny(const MixedProduct& p) {
  const auto [in, out, scalar] = p.elements;
  if (in == Element::kInt8) {
    const uint32_t x = *static_cast<const uint32_t*>(p.alpha), y = *static_cast<const uint32_t*>(p.beta);
    return multiply<int8_t, double, uint32_t, uint32_t>(p, x, y);
  }
  const float x = floatAt(p.alpha, scalar), y = floatAt(p.beta, scalar);
  if (out == Element::kHalf) return multiply<_Float16, float, float, _Float16>(p, x, y);
  if (out == Element::kBfloat16) return multiply<Bfloat16, float, float, Bfloat16>(p, x, y);
  if (in == Element::kHalf) return multiply<_Float16, float, float, float>(p, x, y);
  multiply<Bfloat16, float, float, float>(p, x, y);
}

[[gnu::target("avx2,f16c,fma")]] void multiplyWithAvx2(const MixedProduct& p) { multiplyAny(p); }

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

// `gemm` is dgemm for bytes, else sgemm.
void rosehip_mixed_product(void* gemm, Element in, Element out, Element scalar, char transA, char transB, int64_t m,
                           int64_t n, int64_t k, const void* alpha, void* a, int64_t lda, void* b, int64_t ldb,
                           const void* beta, void* c, int64_t ldc, void* d, int64_t ldd, void* scratch) {
  const MixedProduct p{gemm, {in, out, scalar}, transA,   transB,   m,        n,      k, alpha,
                       beta, {a, lda},          {b, ldb}, {c, ldc}, {d, ldd}, scratch};
  __builtin_cpu_supports("x86-64-v3") ? multiplyWithAvx2(p) : multiplyAny(p);
}

// OpenBLAS's kernels for small matrices read the factors even if alpha is 0, unless they have no depth.
int rosehip_depth_unless_zero(const void* alpha, size_t bytes, uint64_t one, int depth) {
  return classOf(alpha, bytes, one) == kZero ? 0 : depth;
}
}
#pragma GCC visibility pop

}  // namespace rosehip::library
