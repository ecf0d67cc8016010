// The traits that AMD's headers define. Programs use them by this name, and under hiprtc as part of std.
#pragma once
#include <hip/detail/traits.h>

namespace __hip_internal {

template <class T, T Value> struct integral_constant {
  using value_type = T;
  using type = integral_constant;
  static constexpr T value = Value;
  constexpr operator T() const { return Value; }
  constexpr T operator()() const { return Value; }
};

template <bool Value> using bool_constant = integral_constant<bool, Value>;
using true_type = bool_constant<true>;
using false_type = bool_constant<false>;

template <bool Condition, class T = void> struct enable_if {};
template <class T> struct enable_if<true, T> { using type = T; };
template <bool Condition, class T, class U> struct conditional { using type = __rosehip::Choose<Condition, T, U>; };

template <class T, class U> struct is_same : bool_constant<(__is_same(T, U))> {};
template <class T, class U> struct is_convertible : bool_constant<(__is_convertible_to(T, U))> {};
template <class T> struct is_arithmetic : bool_constant<(__is_arithmetic(T))> {};
template <class T> struct is_floating_point : bool_constant<(__is_floating_point(T))> {};
template <class T> struct is_integral : bool_constant<(__is_integral(T))> {};
template <class T> struct is_scalar : bool_constant<(__is_scalar(T))> {};
template <class T> struct is_signed : bool_constant<(__is_signed(T))> {};
template <class T> struct is_standard_layout : bool_constant<(__is_standard_layout(T))> {};
template <class T> struct is_trivial : bool_constant<(__is_trivial(T))> {};

}  // namespace __hip_internal
