// The operators of a small floating type, as friends inside its class. Only an operand of that type
// finds them, so they never compete for other types' expressions.
#pragma once
#include <hip/host_defines.h>

#define __ROSEHIP_NARROW_OPERATOR(T, op, result)                                            \
  friend __ROSEHIP_ANYWHERE T operator op(const T& a, const T& b) { return result(T, op); } \
  friend __ROSEHIP_ANYWHERE T& operator op##=(T& a, const T& b) { return a = a op b; }

#define __ROSEHIP_NARROW_STEP(T, op, step, one)                             \
  friend __ROSEHIP_ANYWHERE T& operator op(T& a) { return a = a step one; } \
  friend __ROSEHIP_ANYWHERE T operator op(T& a, int) {                      \
    const T before = a;                                                     \
    op a;                                                                   \
    return before;                                                          \
  }

#define __ROSEHIP_NARROW_RELATION(T, op, holds) \
  friend __ROSEHIP_ANYWHERE bool operator op(const T& a, const T& b) { return holds(op); }

// `result` and `holds` are macros that apply an operator to a and b. `negated` is -a.
#define __ROSEHIP_NARROW_OPERATORS(T, result, holds, negated, one)                        \
  __ROSEHIP_NARROW_OPERATOR(T, +, result)                                                 \
  __ROSEHIP_NARROW_OPERATOR(T, -, result)                                                 \
  __ROSEHIP_NARROW_OPERATOR(T, *, result)                                                 \
  __ROSEHIP_NARROW_OPERATOR(T, /, result)                                                 \
  __ROSEHIP_NARROW_STEP(T, ++, +, one)                                                    \
  __ROSEHIP_NARROW_STEP(T, --, -, one)                                                    \
  __ROSEHIP_NARROW_RELATION(T, ==, holds)                                                 \
  __ROSEHIP_NARROW_RELATION(T, <, holds)                                                  \
  __ROSEHIP_NARROW_RELATION(T, >, holds)                                                  \
  friend __ROSEHIP_ANYWHERE bool operator!=(const T& a, const T& b) { return !(a == b); } \
  friend __ROSEHIP_ANYWHERE T operator+(const T& a) { return a; }                         \
  friend __ROSEHIP_ANYWHERE T operator-(const T& a) { return negated; }

// The class supplies __value(), in a type that has operators, and __of(), which rounds a result.
#define __ROSEHIP_SCALAR_RESULT(T, op) T::__of(a.__value() op b.__value())
#define __ROSEHIP_SCALAR_HOLDS(op) a.__value() op b.__value()
#define __ROSEHIP_SCALAR_OPERATORS(T)                                            \
  __ROSEHIP_NARROW_OPERATORS(T, __ROSEHIP_SCALAR_RESULT, __ROSEHIP_SCALAR_HOLDS, \
                             T::__of(-a.__value()), T::__of(1))                  \
  __ROSEHIP_NARROW_RELATION(T, <=, __ROSEHIP_SCALAR_HOLDS)                       \
  __ROSEHIP_NARROW_RELATION(T, >=, __ROSEHIP_SCALAR_HOLDS)

// A relation between pairs holds if it holds for both halves. The class supplies <= and >=.
#define __ROSEHIP_PAIR_RESULT(T, op) T(a.x op b.x, a.y op b.y)
#define __ROSEHIP_PAIR_HOLDS(op) a.x op b.x && a.y op b.y
#define __ROSEHIP_PAIR_OPERATORS(T, Scalar)                                                 \
  __ROSEHIP_NARROW_OPERATORS(T, __ROSEHIP_PAIR_RESULT, __ROSEHIP_PAIR_HOLDS, T(-a.x, -a.y), \
                             T(Scalar::__of(1), Scalar::__of(1)))
