// Lets the Node API compare the parameters that a program declares with those of its kernel.
#pragma once

namespace rosehip_detail {

// `kind` is 'f', 'i', 'u' or 'b' for numbers and bool, 'c' for plain char, 's' for a struct and 'v' for void.
struct Shape {
  bool isPointer;
  char kind;
  unsigned size, lanes;
};

template <typename T, typename = void>
struct ShapeOf {
  static constexpr Shape value{false, 'v', 0, 1};  // Or an incomplete type.
};

template <typename T>
constexpr char kindOf() {
  if constexpr (__is_enum(T)) return kindOf<__underlying_type(T)>();
  if (__is_same(T, bool)) return 'b';
  if (__is_same(T, char)) return 'c';
  if (__is_floating_point(T)) return 'f';
  if (__is_integral(T)) return __is_signed(T) ? 'i' : 'u';
  return __is_pointer(T) ? 'u' : 's';
}

template <typename T>
struct ShapeOf<T, decltype(void(sizeof(T)))> {
  static constexpr Shape value{false, kindOf<T>(), sizeof(T), 1};
};

template <typename T>
constexpr Shape shapeOfValue(T*) {
  return ShapeOf<T>::value;
}

template <typename T, unsigned Lanes>
constexpr Shape shapeOfValue(HIP_vector_type<T, Lanes>*) {
  return {false, kindOf<T>(), sizeof(HIP_vector_type<T, Lanes>), Lanes};
}

template <typename T>
constexpr Shape shapeOfParameter() {
  Shape shape = shapeOfValue(static_cast<__remove_cv(__remove_pointer(T))*>(nullptr));
  shape.isPointer = __is_pointer(T);
  return shape;
}

constexpr bool fits(Shape actual, Shape declared) {
  if (actual.isPointer != declared.isPointer) return false;
  if (actual.kind == 'v') return true;
  if (actual.size != declared.size) return false;
  // __half and __half2 are structs.
  if (actual.kind == 's') return declared.kind == 's' || (declared.kind == 'f' && declared.size == 2 * declared.lanes);
  const bool isByte = actual.kind == 'c' && (declared.kind == 'i' || declared.kind == 'u');
  return actual.lanes == declared.lanes && (actual.kind == declared.kind || isByte);
}

template <typename Kernel>
struct Parameters;

template <typename... Types>
struct Parameters<void (*)(Types...)> {
  static constexpr unsigned count = sizeof...(Types);

  static constexpr bool accept(unsigned index, Shape declared) {
    const Shape shapes[] = {shapeOfParameter<Types>()..., declared};
    return index >= count || fits(shapes[index], declared);
  }
};

template <typename... Types>
struct Parameters<void (*)(Types...) noexcept> : Parameters<void (*)(Types...)> {};

}  // namespace rosehip_detail
