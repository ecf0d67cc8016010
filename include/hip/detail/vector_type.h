// HIP_vector_type, the class behind float4 and its kin, and its operators. The components are
// plain scalars, never an LLVM vector: on the CPU, SIMD lanes are for the threads of a warp.
#pragma once
#include <hip/detail/traits.h>

template <class T, unsigned Rank> struct HIP_vector_base;

#define __ROSEHIP_VECTOR_BASE(Rank, alignment, components, parameters, initialisers, broadcast)                     \
  template <class T> struct alignas(alignment * sizeof(T)) HIP_vector_base<T, Rank> {                               \
    union {                                                                                                         \
      __extension__ struct {                                                                                        \
        T __ROSEHIP_UNWRAP components;                                                                              \
      };                                                                                                            \
      T data[Rank];                                                                                                 \
    };                                                                                                              \
    HIP_vector_base() = default;                                                                                    \
    __ROSEHIP_ANYWHERE constexpr HIP_vector_base parameters noexcept : __ROSEHIP_UNWRAP initialisers {}             \
    __ROSEHIP_ANYWHERE constexpr HIP_vector_base(__rosehip::Broadcast, T a) noexcept : HIP_vector_base broadcast {} \
  };
#define __ROSEHIP_UNWRAP(...) __VA_ARGS__

namespace __rosehip {
struct Broadcast {};
}  // namespace __rosehip

__ROSEHIP_VECTOR_BASE(1, 1, (x), (T a), (x(a)), (a))
__ROSEHIP_VECTOR_BASE(2, 2, (x, y), (T a, T b), (x(a), y(b)), (a, a))
__ROSEHIP_VECTOR_BASE(3, 1, (x, y, z), (T a, T b, T c), (x(a), y(b), z(c)), (a, a, a))
__ROSEHIP_VECTOR_BASE(4, 4, (x, y, z, w), (T a, T b, T c, T d), (x(a), y(b), z(c), w(d)), (a, a, a, a))
#undef __ROSEHIP_VECTOR_BASE
#undef __ROSEHIP_UNWRAP

namespace __rosehip {

// Names Result if a U converts implicitly to a T.
template <class T> __host__ __device__ void accept(T);
template <class U> __host__ __device__ U anyValue();
template <class U, class T, class Result>
using IfConverts = decltype(accept<T>(anyValue<U>()), anyValue<Result>());

}  // namespace __rosehip

template <class T, unsigned Rank> struct HIP_vector_type : HIP_vector_base<T, Rank> {
  using value_type = T;
#ifdef __clang__
  typedef T Native_vec_ __attribute__((ext_vector_type(Rank)));
#endif

  HIP_vector_type() = default;

  template <class U, __rosehip::IfConverts<U, T, int> = 0>
  __ROSEHIP_ANYWHERE constexpr explicit HIP_vector_type(U all) noexcept
      : HIP_vector_base<T, Rank>(__rosehip::Broadcast(), static_cast<T>(all)) {}

  template <class U, class... Rest, __rosehip::If<(Rank > 1) && sizeof...(Rest) == Rank - 1, int> = 0>
  __ROSEHIP_ANYWHERE constexpr HIP_vector_type(U first, Rest... rest) noexcept
      : HIP_vector_base<T, Rank>(static_cast<T>(first), static_cast<T>(rest)...) {}
};

namespace __rosehip {

template <class T, unsigned Rank> using Vector = HIP_vector_type<T, Rank>;

template <class Operation, class T> __ROSEHIP_ANYWHERE constexpr Vector<T, 1> zip(Vector<T, 1> a, Vector<T, 1> b) {
  return Vector<T, 1>(Operation::on(a.x, b.x));
}

template <class Operation, class T> __ROSEHIP_ANYWHERE constexpr Vector<T, 2> zip(Vector<T, 2> a, Vector<T, 2> b) {
  return {Operation::on(a.x, b.x), Operation::on(a.y, b.y)};
}

template <class Operation, class T> __ROSEHIP_ANYWHERE constexpr Vector<T, 3> zip(Vector<T, 3> a, Vector<T, 3> b) {
  return {Operation::on(a.x, b.x), Operation::on(a.y, b.y), Operation::on(a.z, b.z)};
}

template <class Operation, class T> __ROSEHIP_ANYWHERE constexpr Vector<T, 4> zip(Vector<T, 4> a, Vector<T, 4> b) {
  return {Operation::on(a.x, b.x), Operation::on(a.y, b.y), Operation::on(a.z, b.z), Operation::on(a.w, b.w)};
}

template <class T> __ROSEHIP_ANYWHERE constexpr bool equal(Vector<T, 1> a, Vector<T, 1> b) { return a.x == b.x; }

template <class T> __ROSEHIP_ANYWHERE constexpr bool equal(Vector<T, 2> a, Vector<T, 2> b) {
  return a.x == b.x && a.y == b.y;
}

template <class T> __ROSEHIP_ANYWHERE constexpr bool equal(Vector<T, 3> a, Vector<T, 3> b) {
  return a.x == b.x && a.y == b.y && a.z == b.z;
}

template <class T> __ROSEHIP_ANYWHERE constexpr bool equal(Vector<T, 4> a, Vector<T, 4> b) {
  return a.x == b.x && a.y == b.y && a.z == b.z && a.w == b.w;
}

struct Negation {
  template <class T> static __ROSEHIP_ANYWHERE constexpr T on(T a, T) { return static_cast<T>(-a); }
};

struct Complement {
  template <class T> static __ROSEHIP_ANYWHERE constexpr T on(T a, T) { return static_cast<T>(~a); }
};

}  // namespace __rosehip

// Every operator is a free template, so a program's own operators for float4 take precedence.
#define __ROSEHIP_VECTOR HIP_vector_type<T, Rank>

// The three forms of a binary operator, for the T that `suits`. A scalar stands for a vector of copies.
#define __ROSEHIP_VECTOR_BINARY(Result, op, suits, expression)                                                     \
  template <class T, unsigned Rank, __rosehip::If<suits, int> = 0>                                                 \
  __ROSEHIP_ANYWHERE constexpr Result operator op(const __ROSEHIP_VECTOR& a, const __ROSEHIP_VECTOR& b) noexcept { \
    return expression;                                                                                             \
  }                                                                                                                \
  template <class T, unsigned Rank, class U, __rosehip::IfConverts<U, T, __rosehip::If<suits, int>> = 0>           \
  __ROSEHIP_ANYWHERE constexpr Result operator op(const __ROSEHIP_VECTOR& a, U b) noexcept {                       \
    return ::operator op(a, __ROSEHIP_VECTOR(b));                                                                  \
  }                                                                                                                \
  template <class T, unsigned Rank, class U, __rosehip::IfConverts<U, T, __rosehip::If<suits, int>> = 0>           \
  __ROSEHIP_ANYWHERE constexpr Result operator op(U a, const __ROSEHIP_VECTOR& b) noexcept {                       \
    return ::operator op(__ROSEHIP_VECTOR(a), b);                                                                  \
  }

#define __ROSEHIP_VECTOR_OPERATION(op, Name, suits)                                                             \
  namespace __rosehip {                                                                                         \
  struct Name {                                                                                                 \
    template <class T> static __ROSEHIP_ANYWHERE constexpr T on(T a, T b) { return static_cast<T>(a op b); }    \
  };                                                                                                            \
  }                                                                                                             \
  __ROSEHIP_VECTOR_BINARY(__ROSEHIP_VECTOR, op, suits, __rosehip::zip<__rosehip::Name>(a, b))                   \
  template <class T, unsigned Rank, __rosehip::If<suits, int> = 0>                                              \
  __ROSEHIP_ANYWHERE __ROSEHIP_VECTOR& operator op##=(__ROSEHIP_VECTOR& a,                                      \
                                                      const __rosehip::Exactly<__ROSEHIP_VECTOR>& b) noexcept { \
    return a = __rosehip::zip<__rosehip::Name>(a, b);                                                           \
  }

// As on AMD, only these compound assignments take a scalar.
#define __ROSEHIP_VECTOR_ARITHMETIC(op, Name)                                              \
  __ROSEHIP_VECTOR_OPERATION(op, Name, true)                                               \
  template <class T, unsigned Rank, class U, __rosehip::IfConverts<U, T, int> = 0>         \
  __ROSEHIP_ANYWHERE __ROSEHIP_VECTOR& operator op##=(__ROSEHIP_VECTOR& a, U b) noexcept { \
    return a = __rosehip::zip<__rosehip::Name>(a, __ROSEHIP_VECTOR(b));                    \
  }

#define __ROSEHIP_VECTOR_STEP(op, Name)                                                                              \
  template <class T, unsigned Rank> __ROSEHIP_ANYWHERE __ROSEHIP_VECTOR& operator op(__ROSEHIP_VECTOR& a) noexcept { \
    return a = __rosehip::zip<__rosehip::Name>(a, __ROSEHIP_VECTOR(1));                                              \
  }                                                                                                                  \
  template <class T, unsigned Rank>                                                                                  \
  __ROSEHIP_ANYWHERE __ROSEHIP_VECTOR operator op(__ROSEHIP_VECTOR& a, int) noexcept {                               \
    const __ROSEHIP_VECTOR before = a;                                                                               \
    op a;                                                                                                            \
    return before;                                                                                                   \
  }

__ROSEHIP_VECTOR_ARITHMETIC(+, Sum)
__ROSEHIP_VECTOR_ARITHMETIC(-, Difference)
__ROSEHIP_VECTOR_ARITHMETIC(*, Product)
__ROSEHIP_VECTOR_ARITHMETIC(/, Quotient)
__ROSEHIP_VECTOR_OPERATION(%, Remainder, __rosehip::isInteger<T>())
__ROSEHIP_VECTOR_OPERATION(&, BitwiseAnd, __rosehip::isInteger<T>())
__ROSEHIP_VECTOR_OPERATION(|, BitwiseOr, __rosehip::isInteger<T>())
__ROSEHIP_VECTOR_OPERATION(^, BitwiseXor, __rosehip::isInteger<T>())
__ROSEHIP_VECTOR_OPERATION(<<, LeftShift, __rosehip::isInteger<T>())
__ROSEHIP_VECTOR_OPERATION(>>, RightShift, __rosehip::isInteger<T>())
__ROSEHIP_VECTOR_BINARY(bool, ==, true, __rosehip::equal(a, b))
__ROSEHIP_VECTOR_BINARY(bool, !=, true, !__rosehip::equal(a, b))
__ROSEHIP_VECTOR_STEP(++, Sum)
__ROSEHIP_VECTOR_STEP(--, Difference)

template <class T, unsigned Rank, __rosehip::If<__rosehip::isSigned<T>(), int> = 0>
__ROSEHIP_ANYWHERE constexpr __ROSEHIP_VECTOR operator-(const __ROSEHIP_VECTOR& a) noexcept {
  return __rosehip::zip<__rosehip::Negation>(a, a);
}

template <class T, unsigned Rank, __rosehip::If<__rosehip::isInteger<T>(), int> = 0>
__ROSEHIP_ANYWHERE constexpr __ROSEHIP_VECTOR operator~(const __ROSEHIP_VECTOR& a) noexcept {
  return __rosehip::zip<__rosehip::Complement>(a, a);
}

#undef __ROSEHIP_VECTOR
#undef __ROSEHIP_VECTOR_BINARY
#undef __ROSEHIP_VECTOR_OPERATION
#undef __ROSEHIP_VECTOR_ARITHMETIC
#undef __ROSEHIP_VECTOR_STEP
