// The model's enumerations, and the ids that stand for them in options, files and messages.
#pragma once

#include <array>
#include <span>
#include <string_view>
#include <vector>

namespace wf {

enum class Op { sum, product, min, max, argmin, argmax, histogram, sort };
enum class Type { u8, i32, i64, f16, bf16, f32, f64 };
enum class Memory {
  host,
  device,
  mapped,
  pinned,
  pageable,
  managed,
  managed_prefetch,
  managed_resident
};
enum class Pattern { uniform, ones, iota, wide_range, cancelling, values, file };
enum class Accumulate { native, wide };
enum class Cache { cold, hot };
enum class Status { ok, wrong, skipped, failed };
enum class Origin { measured, recorded, imported, simulated };

/// Specialise this to give an enumeration ids: `what` it is, and one id for each value in order.
template <class Enum>
struct Ids;

template <>
struct Ids<Op> {
  static constexpr auto what = "operation";
  static constexpr std::array list = {"sum",    "product", "min",       "max",
                                      "argmin", "argmax",  "histogram", "sort"};
};
template <>
struct Ids<Type> {
  static constexpr auto what = "type";
  static constexpr std::array list = {"u8", "i32", "i64", "f16", "bf16", "f32", "f64"};
};
template <>
struct Ids<Memory> {
  static constexpr auto what = "memory kind";
  static constexpr std::array list = {
      "host",     "device",  "mapped",           "pinned",
      "pageable", "managed", "managed-prefetch", "managed-resident"};
};
template <>
struct Ids<Pattern> {
  static constexpr auto what = "pattern";
  static constexpr std::array list = {"uniform",    "ones",   "iota", "wide-range",
                                      "cancelling", "values", "file"};
};
template <>
struct Ids<Accumulate> {
  static constexpr auto what = "accumulator";
  static constexpr std::array list = {"native", "wide"};
};
template <>
struct Ids<Cache> {
  static constexpr auto what = "cache state";
  static constexpr std::array list = {"cold", "hot"};
};
template <>
struct Ids<Status> {
  static constexpr auto what = "status";
  static constexpr std::array list = {"ok", "wrong", "skipped", "failed"};
};
template <>
struct Ids<Origin> {
  static constexpr auto what = "origin";
  static constexpr std::array list = {"measured", "recorded", "imported", "simulated"};
};

template <class Enum>
constexpr std::string_view id_of(Enum value) {
  return Ids<Enum>::list[static_cast<size_t>(value)];
}

template <class Enum>
std::vector<Enum> every() {
  std::vector<Enum> values(Ids<Enum>::list.size());
  for (size_t i = 0; i < values.size(); ++i) {
    values[i] = static_cast<Enum>(i);
  }
  return values;
}

/// The place of `text` among `ids`, in any letter case. Throws an InputError that lists them.
size_t index_of_id(std::string_view text, std::span<const char* const> ids, std::string_view what);

template <class Enum>
Enum parse_id(std::string_view text) {
  return static_cast<Enum>(index_of_id(text, Ids<Enum>::list, Ids<Enum>::what));
}

constexpr bool is_float(Type type) {
  return type >= Type::f16;
}

constexpr size_t size_of(Type type) {
  return std::array<size_t, 7>{1, 4, 8, 2, 2, 4, 8}[static_cast<size_t>(type)];
}

constexpr bool finds_index(Op op) {
  return op == Op::argmin || op == Op::argmax;
}

constexpr bool is_managed(Memory memory) {
  return memory >= Memory::managed;
}

constexpr bool crosses_bus(Memory memory) {
  return memory != Memory::host && memory != Memory::device && memory != Memory::managed_resident;
}

/// Where the input lives, in one sentence.
std::string_view describe(Memory memory);

}  // namespace wf
