// Conversions between floats and 128-bit integers, by way of 64 bits. See ../wide-conversions.ts.

using Wide = unsigned __int128;

template <typename Float>
static inline Float fromWide(Wide value) {
  const unsigned long long high = value >> 64;
  const int shift = high == 0 ? 0 : 64 - __builtin_clzll(high);
  // The lowest bit stands for all that were shifted out, so the result is rounded once.
  const unsigned long long kept = value >> shift | (value >> shift << shift != value);
  return Float(kept) * Float(__builtin_bit_cast(double, (1023ull + shift) << 52));
}

template <typename Float>
static inline Float fromSignedWide(__int128 value) {
  return value < 0 ? -fromWide<Float>(-Wide(value)) : fromWide<Float>(value);
}

static inline Wide toWide(double value) {
  const auto high = static_cast<unsigned long long>(value * 0x1p-64);
  return Wide(high) << 64 | static_cast<unsigned long long>(value - high * 0x1p64);
}

REPLACE(float, uitofp_f32)(Wide value) { return fromWide<float>(value); }
REPLACE(double, uitofp_f64)(Wide value) { return fromWide<double>(value); }
REPLACE(float, sitofp_f32)(__int128 value) { return fromSignedWide<float>(value); }
REPLACE(double, sitofp_f64)(__int128 value) { return fromSignedWide<double>(value); }
REPLACE(Wide, fptoui)(double value) { return toWide(value); }
REPLACE(Wide, fptosi)(double value) { return value < 0 ? -toWide(-value) : toWide(value); }
