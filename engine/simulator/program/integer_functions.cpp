// Integer, logic and data-movement instructions. Each is written once for all widths, on operands
// extended to 64 bits, and is total: no operand makes it undefined on the host.
#include <algorithm>

#include "engine/simulator/program/arithmetic.hpp"

namespace wf::sim {
namespace {

using U64 = std::uint64_t;
using I64 = std::int64_t;
__extension__ using U128 = unsigned __int128;
__extension__ using I128 = __int128;
using In = const Operands&;

U64 extended(In x, U64 value) {
  return x.how.type.extend(value);
}

I128 whole(In x, U64 value) {
  const U64 bits = extended(x, value);
  return x.how.type.is_signed() ? I128{static_cast<I64>(bits)} : I128{bits};
}

U64 masked(In x, U64 value) {
  return value & low_bits(x.how.type.bits);
}

bool less(In x, U64 a, U64 b) {
  const U64 bias = x.how.type.is_signed() ? U64{1} << 63 : 0;
  return (extended(x, a) ^ bias) < (extended(x, b) ^ bias);
}

bool compare_integers(In x) {
  if (less(x, x.a, x.b)) {
    return (x.how.outcomes & when_less) != 0;
  }
  return (x.how.outcomes & (less(x, x.b, x.a) ? when_greater : when_equal)) != 0;
}

U64 clamped(ScalarType type, I128 value) {
  const I128 top = low_bits(type.bits - (type.is_signed() ? 1U : 0U));
  return static_cast<U64>(std::clamp<I128>(value, type.is_signed() ? -top - 1 : 0, top));
}

U64 high_product(In x) {
  return static_cast<U64>(static_cast<U128>(whole(x, x.a)) * static_cast<U128>(whole(x, x.b)) >>
                          x.how.type.bits);
}

U64 product24(In x) {
  const ScalarType type{.kind = x.how.type.kind, .bits = 24};
  return type.extend(x.a) * type.extend(x.b);
}

U64 divide(In x, bool remainder) {
  if (masked(x, x.b) == 0) {
    return ~U64{0};  // as the hardware answers
  }
  if (!x.how.type.is_signed()) {
    return remainder ? masked(x, x.a) % masked(x, x.b) : masked(x, x.a) / masked(x, x.b);
  }
  return static_cast<U64>(remainder ? whole(x, x.a) % whole(x, x.b)
                                    : whole(x, x.a) / whole(x, x.b));
}

U64 shift_right(In x) {
  const auto count = static_cast<std::uint32_t>(x.b);
  return static_cast<U64>(whole(x, x.a) >> std::min(count, 64U));
}

/// A bit position or count of a 32-bit instruction.
unsigned position(U64 operand, bool wrap) {
  return static_cast<unsigned>(wrap ? operand & 31 : std::min<U64>(operand & low_bits(32), 32));
}

U64 funnel(In x, bool left, bool wrap) {
  const unsigned count = position(x.c, wrap);
  const U64 both = x.b << 32 | (x.a & low_bits(32));
  return left ? both << count >> 32 : both >> count;
}

U64 reverse_bits(In x) {
  U64 result = 0;
  for (int bit = 0; bit < x.how.type.bits; ++bit) {
    result = result << 1 | (x.a >> bit & 1);
  }
  return result;
}

/// The highest bit that is not a sign bit; -1 if there is none.
int top_bit(In x) {
  const U64 value = whole(x, x.a) < 0 ? ~x.a : x.a;
  return 63 - std::countl_zero(masked(x, value));
}

U64 extract_field(In x) {
  const auto start = static_cast<unsigned>(x.b & 255);
  const auto length = static_cast<std::uint8_t>(std::min<U64>(x.c & 255, 64));
  const auto shifted = static_cast<U64>(whole(x, x.a) >> std::min(start, 64U));
  return length == 0 ? 0 : ScalarType{.kind = x.how.type.kind, .bits = length}.extend(shifted);
}

U64 insert_field(In x) {
  const U64 start = x.c & 255;
  if (start >= 64) {
    return x.b;
  }
  const U64 field = low_bits(x.d & 255) << start;
  return (x.b & ~field) | (x.a << start & field);
}

U64 bit_mask(In x, bool wrap) {
  return low_bits(position(x.b, wrap)) << position(x.a, wrap);
}

U64 extend_low_bits(In x, bool wrap) {
  return extract_field({x.how, x.a, 0, position(x.b, wrap), 0});
}

U64 permute_bytes(In x) {
  const U64 bytes = x.b << 32 | (x.a & low_bits(32));
  U64 result = 0;
  for (int i = 0; i < 4; ++i) {
    const U64 selector = x.c >> (4 * i) & 15;
    const U64 byte = bytes >> (8 * (selector & 7)) & 255;
    result |= (selector < 8 ? byte : (byte >> 7) * 255) << (8 * i);
  }
  return result;
}

U64 look_up_logic(In x) {
  U64 result = 0;
  for (int row = 0; row < 8; ++row) {
    if ((x.d >> row & 1) != 0) {
      result |= ((row & 4) != 0 ? x.a : ~x.a) & ((row & 2) != 0 ? x.b : ~x.b) &
                ((row & 1) != 0 ? x.c : ~x.c);
    }
  }
  return result;
}

U64 find_nth_set(In x) {
  const auto offset = static_cast<std::int32_t>(x.c);
  const auto base = static_cast<int>(x.b & 31);
  if (offset == 0) {
    return (x.a >> base & 1) != 0 ? base : ~U64{0};
  }
  I64 left = offset < 0 ? -I64{offset} : offset;
  for (int bit = base; bit >= 0 && bit < 32; bit += offset < 0 ? -1 : 1) {
    left -= static_cast<I64>(x.a >> bit & 1);
    if (left == 0) {
      return bit;
    }
  }
  return ~U64{0};
}

U64 dot_product(In x, std::uint8_t a_bits, int first_b_byte) {
  const ScalarType a_type{.kind = x.how.type.kind, .bits = a_bits};
  const ScalarType b_type{.kind = x.how.other_type.kind, .bits = 8};
  U64 sum = x.c;
  for (int i = 0; i < 32 / a_bits; ++i) {
    sum += a_type.extend(x.a >> (a_bits * i)) * b_type.extend(x.b >> (8 * (first_b_byte + i)));
  }
  return sum;
}

U64 sum_byte_differences(In x) {
  U64 sum = x.c;
  for (int shift = 0; shift < 32; shift += 8) {
    const U64 a = x.a >> shift & 255;
    const U64 b = x.b >> shift & 255;
    sum += std::max(a, b) - std::min(a, b);
  }
  return sum;
}

U64 convert_integer(In x) {
  const U64 value = x.how.other_type.extend(x.a);
  if (!x.how.saturate) {
    return extended(x, value);
  }
  return clamped(x.how.type, x.how.other_type.is_signed() ? I128{static_cast<I64>(value)} : value);
}

U64 carry_out(In x) {
  return static_cast<U64>((U128{masked(x, x.a)} + masked(x, x.b) + (x.c & 1)) >> x.how.type.bits);
}

constexpr bool bitwise = true;

constexpr auto arithmetic = std::to_array<NamedFunction>({
    {"add", 2, lanewise([](In x) { return x.a + x.b; })},
    {"sub", 2, lanewise([](In x) { return x.a - x.b; })},
    {"add.sat", 2,
     lanewise([](In x) { return clamped(x.how.type, whole(x, x.a) + whole(x, x.b)); })},
    {"sub.sat", 2,
     lanewise([](In x) { return clamped(x.how.type, whole(x, x.a) - whole(x, x.b)); })},
    {"mul.lo", 2, lanewise([](In x) { return x.a * x.b; })},
    {"mul.hi", 2, lanewise([](In x) { return high_product(x); })},
    {"mul.wide", 2, lanewise([](In x) { return extended(x, x.a) * extended(x, x.b); })},
    {"mad.lo", 3, lanewise([](In x) { return x.a * x.b + x.c; })},
    {"mad.hi", 3, lanewise([](In x) { return high_product(x) + x.c; })},
    {"mad.wide", 3, lanewise([](In x) { return extended(x, x.a) * extended(x, x.b) + x.c; })},
    {"mul24.lo", 2, lanewise([](In x) { return product24(x); })},
    {"mad24.lo", 3, lanewise([](In x) { return product24(x) + x.c; })},
    {"div", 2, lanewise([](In x) { return divide(x, false); })},
    {"rem", 2, lanewise([](In x) { return divide(x, true); })},
    {"neg", 1, lanewise([](In x) { return 0 - x.a; })},
    {"abs", 1, lanewise([](In x) { return less(x, x.a, 0) ? 0 - x.a : x.a; })},
    {"sad", 3, lanewise([](In x) { return x.c + (less(x, x.a, x.b) ? x.b - x.a : x.a - x.b); })},
    {"min", 2, lanewise([](In x) { return less(x, x.b, x.a) ? x.b : x.a; })},
    {"max", 2, lanewise([](In x) { return less(x, x.a, x.b) ? x.b : x.a; })},
    {"setp", 2, lanewise([](In x) { return compare_integers(x); })},
    {"dp4a", 3, lanewise([](In x) { return dot_product(x, 8, 0); })},
    {"dp2a.lo", 3, lanewise([](In x) { return dot_product(x, 16, 0); })},
    {"dp2a.hi", 3, lanewise([](In x) { return dot_product(x, 16, 2); })},
    {"vabsdiff4.add", 3, lanewise([](In x) { return sum_byte_differences(x); })},
    {"popc", 1, lanewise([](In x) { return std::popcount(masked(x, x.a)); })},
    {"clz", 1, lanewise([](In x) { return x.how.type.bits - 1 - top_bit(x); })},
    {"bfind", 1, lanewise([](In x) { return top_bit(x); })},
    {"bfind.shiftamt", 1,
     lanewise([](In x) { return top_bit(x) < 0 ? -1 : x.how.type.bits - 1 - top_bit(x); })},
    {"fns", 3, lanewise([](In x) { return find_nth_set(x); })},
});

constexpr auto logic = std::to_array<NamedFunction>({
    {"mov", 1, lanewise([](In x) { return masked(x, x.a); }), bitwise},
    {"cvt", 1, lanewise([](In x) { return convert_integer(x); }), bitwise},
    {"selp", 3, lanewise([](In x) { return (x.c & 1) != 0 ? x.a : x.b; }), bitwise},
    {"and", 2, lanewise([](In x) { return x.a & x.b; }), bitwise},
    {"or", 2, lanewise([](In x) { return x.a | x.b; }), bitwise},
    {"xor", 2, lanewise([](In x) { return x.a ^ x.b; }), bitwise},
    {"not", 1, lanewise([](In x) { return ~x.a; }), bitwise},
    {"cnot", 1, lanewise([](In x) { return masked(x, x.a) == 0; })},
    {"lop3", 4, lanewise([](In x) { return look_up_logic(x); }), bitwise},
    {"shl", 2, lanewise([](In x) { return (x.b & low_bits(32)) > 63 ? 0 : x.a << (x.b & 63); }),
     bitwise},
    {"shr", 2, lanewise([](In x) { return shift_right(x); }), bitwise},
    {"shf.l.wrap", 3, lanewise([](In x) { return funnel(x, true, true); }), bitwise},
    {"shf.l.clamp", 3, lanewise([](In x) { return funnel(x, true, false); }), bitwise},
    {"shf.r.wrap", 3, lanewise([](In x) { return funnel(x, false, true); }), bitwise},
    {"shf.r.clamp", 3, lanewise([](In x) { return funnel(x, false, false); }), bitwise},
    {"brev", 1, lanewise([](In x) { return reverse_bits(x); }), bitwise},
    {"bfe", 3, lanewise([](In x) { return extract_field(x); }), bitwise},
    {"bfi", 4, lanewise([](In x) { return insert_field(x); }), bitwise},
    {"bmsk.wrap", 2, lanewise([](In x) { return bit_mask(x, true); })},
    {"bmsk.clamp", 2, lanewise([](In x) { return bit_mask(x, false); })},
    {"szext.wrap", 2, lanewise([](In x) { return extend_low_bits(x, true); }), bitwise},
    {"szext.clamp", 2, lanewise([](In x) { return extend_low_bits(x, false); }), bitwise},
    {"prmt", 3, lanewise([](In x) { return permute_bytes(x); }), bitwise},
});

// No opcode has a space, so only the decoder can ask for these.
constexpr auto parts = std::to_array<NamedFunction>({
    {"add with carry", 3, lanewise([](In x) { return x.a + x.b + (x.c & 1); })},
    {"carry out", 3, lanewise([](In x) { return carry_out(x); })},
    {"sub with borrow", 3, lanewise([](In x) { return x.a - x.b - (x.c & 1); })},
    {"borrow out", 3,
     lanewise([](In x) { return masked(x, x.a) < U128{masked(x, x.b)} + (x.c & 1); })},
    {"atomic inc", 2, lanewise([](In x) { return less(x, x.a, x.b) ? x.a + 1 : 0; })},
    {"atomic dec", 2,
     lanewise([](In x) { return masked(x, x.a) == 0 || less(x, x.b, x.a) ? x.b : x.a - 1; })},
    {"atomic exch", 2, lanewise([](In x) { return x.b; }), bitwise},
    {"atomic cas", 3, lanewise([](In x) { return masked(x, x.a ^ x.b) == 0 ? x.c : x.a; })},
    {"in range", 3, lanewise([](In x) { return x.a >= x.b && x.a < x.c; })},
});

}  // namespace

const NamedFunction* find_integer_function(std::string_view name) {
  for (const auto table :
       std::to_array<std::span<const NamedFunction>>({arithmetic, logic, parts})) {
    const auto found = std::ranges::find(table, name, &NamedFunction::name);
    if (found != table.end()) {
      return &*found;
    }
  }
  return nullptr;
}

}  // namespace wf::sim
