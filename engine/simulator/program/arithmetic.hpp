// What an instruction computes, for 32 lanes at a time.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <string_view>

#include "engine/trace/trace.hpp"

namespace wf::sim {

/// A register of each lane. The bits above the width of an instruction's type are never read.
using Lanes = std::array<std::uint64_t, warp_lanes>;

inline constexpr LaneMask all_lanes = 0xffffffff;

constexpr LaneMask lane_bit(int lane) {
  return LaneMask{1} << lane;
}

/// For `for (const int lane : EachLane(mask))`.
class EachLane {
 public:
  explicit EachLane(LaneMask mask) : mask_(mask) {}
  EachLane begin() const { return *this; }
  static EachLane end() { return EachLane(0); }
  int operator*() const { return std::countr_zero(mask_); }
  void operator++() { mask_ &= mask_ - 1; }
  bool operator==(const EachLane&) const = default;

 private:
  LaneMask mask_;
};

constexpr std::uint64_t low_bits(unsigned count) {
  return count >= 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << count) - 1;
}

struct ScalarType {
  NumberKind kind = NumberKind::unsigned_integer;
  std::uint8_t bits = 32;  // 1 for a predicate
  bool packed = false;     // two 16-bit values in a register

  bool is_signed() const { return kind == NumberKind::signed_integer; }
  bool is_float() const {
    return kind == NumberKind::ieee_float || kind == NumberKind::brain_float;
  }
  unsigned bytes() const { return packed ? 4 : (bits + 7U) / 8; }
  /// Sign- or zero-extends a value of this type to 64 bits.
  std::uint64_t extend(std::uint64_t value) const {
    const int unused = 64 - bits;
    return is_signed()
               ? static_cast<std::uint64_t>(static_cast<std::int64_t>(value << unused) >> unused)
               : value << unused >> unused;
  }
};

inline constexpr ScalarType predicate_type{.bits = 1};
inline constexpr ScalarType word_type{.bits = 32};
inline constexpr ScalarType long_type{.bits = 64};

enum class Rounding : std::uint8_t { nearest, toward_zero, down, up };

/// A comparison is the set of outcomes for which it holds.
inline constexpr std::uint8_t when_less = 1;
inline constexpr std::uint8_t when_equal = 2;
inline constexpr std::uint8_t when_greater = 4;
inline constexpr std::uint8_t when_unordered = 8;

struct Arithmetic;
using Sources = std::array<const Lanes*, 4>;
using LaneFunction = void (*)(const Arithmetic&, const Sources&, LaneMask, Lanes&);

struct Arithmetic {
  LaneFunction function = nullptr;
  ScalarType type;
  ScalarType other_type;  // a conversion's source; the second factor of a dot product
  Rounding rounding = Rounding::nearest;
  std::uint8_t outcomes = 0;
  bool to_integer = false;  // a conversion rounds to a whole number
  bool flush_subnormals = false;
  bool saturate = false;
  bool keep_nan = false;
  /// Moves, selects or masks bits, so that a result can be defined although an operand is not.
  bool bitwise = false;
};

/// Writes only the given lanes of `out`, which may be one of the sources.
void apply(const Arithmetic& how, const Sources& sources, LaneMask lanes, Lanes& out);
std::uint64_t apply_once(const Arithmetic& how, std::uint64_t a, std::uint64_t b,
                         std::uint64_t c = 0);

struct NamedFunction {
  std::string_view name;  // the opcode, with the modifier that picks a variant: "mul.hi"
  int operands = 0;
  LaneFunction function = nullptr;
  bool bitwise = false;
};

/// Null if there is none of that name.
const NamedFunction* find_integer_function(std::string_view name);
const NamedFunction* find_float_function(std::string_view name);

/// One lane's operands.
struct Operands {
  const Arithmetic& how;
  std::uint64_t a;
  std::uint64_t b;
  std::uint64_t c;
  std::uint64_t d;
};

/// Turns a lambda on one lane's operands into a loop over the lanes.
template <typename Scalar>
constexpr LaneFunction lanewise(Scalar /*stateless*/) {
  return [](const Arithmetic& shared, const Sources& in, LaneMask lanes, Lanes& out) {
    const Arithmetic how = shared;  // a copy cannot alias `out`, so it stays in registers
    for (const int lane : EachLane(lanes)) {
      out[lane] = static_cast<std::uint64_t>(
          Scalar{}(Operands{how, (*in[0])[lane], (*in[1])[lane], (*in[2])[lane], (*in[3])[lane]}));
    }
  };
}

}  // namespace wf::sim
