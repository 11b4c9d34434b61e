// The element types.
#pragma once

#include "engine/text/enum_table.hpp"

namespace wf {

enum class Type { u8, i32, i64, f16, bf16, f32, f64 };

struct TypeInfo {
  Type value;
  std::string_view id;
  size_t bytes;
  bool is_float;
};

template <>
struct EnumTable<Type> {
  static constexpr auto what = "type";
  static constexpr auto rows = std::to_array<TypeInfo>({
      {Type::u8, "u8", 1, false},
      {Type::i32, "i32", 4, false},
      {Type::i64, "i64", 8, false},
      {Type::f16, "f16", 2, true},
      {Type::bf16, "bf16", 2, true},
      {Type::f32, "f32", 4, true},
      {Type::f64, "f64", 8, true},
  });
};

constexpr bool is_float(Type type) {
  return info_of(type).is_float;
}

constexpr size_t size_of(Type type) {
  return info_of(type).bytes;
}

}  // namespace wf
