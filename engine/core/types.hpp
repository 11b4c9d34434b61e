// The element types, and the numbers that they accumulate in.
#pragma once

#include <limits>

#include "engine/text/enum_table.hpp"

namespace wf {

enum class NumberKind {
  unsigned_integer,
  signed_integer,
  ieee_float,
  brain_float,
  e4m3_float,
  e5m2_float
};

enum class Scalar { u32, i32, u64, i64, f32, f64 };

struct ScalarInfo {
  Scalar value;
  std::string_view id;
  size_t bytes;
  NumberKind kind;
  std::string_view cuda_name;
};

template <>
struct EnumTable<Scalar> {
  using enum NumberKind;
  static constexpr auto what = "kind of number";
  static constexpr auto rows = std::to_array<ScalarInfo>({
      {Scalar::u32, "u32", 4, unsigned_integer, "unsigned"},
      {Scalar::i32, "i32", 4, signed_integer, "int"},
      {Scalar::u64, "u64", 8, unsigned_integer, "unsigned long long"},
      {Scalar::i64, "i64", 8, signed_integer, "long long"},
      {Scalar::f32, "f32", 4, ieee_float, "float"},
      {Scalar::f64, "f64", 8, ieee_float, "double"},
  });
};

enum class Type { u8, i32, i64, f16, bf16, f32, f64, i8, u32, u64, fp8, e5m2, i16, u16 };

struct TypeInfo {
  Type value;
  std::string_view id;  // also in kernels/dispatch.hpp
  size_t bytes;
  NumberKind kind;
  std::string_view numpy_code;   // empty if NumPy has no such type
  std::string_view lesson_name;  // in kernels/ladder/common/lesson.cuh
  std::string_view cuda_name;    // in a user's kernel
  // The accumulators, as the Traits of <warpfold/operations.cuh> have them.
  Scalar total;
  Scalar wide;
  Scalar ordered;
  Scalar real;          // of a statistic that must round
  Scalar magnitude;     // of absmax
  bool basic;           // CUB, Thrust and streamed are built for it
  double overflow = 0;  // of a float: the least magnitude that it cannot hold
};

template <>
struct EnumTable<Type> {
  using enum NumberKind;
  using enum Scalar;
  static constexpr auto what = "type";
  // clang-format off
  static constexpr auto rows = std::to_array<TypeInfo>({
    {Type::i8, "i8", 1, signed_integer, "i1", "int8_t", "signed char",
     i64, i64, i32, f64, u32, false},
    {Type::u8, "u8", 1, unsigned_integer, "u1", "uint8_t", "unsigned char",
     u64, u64, u32, f64, u32, true},
    {Type::i16, "i16", 2, signed_integer, "i2", "int16_t", "short",
     i64, i64, i32, f64, u32, false},
    {Type::u16, "u16", 2, unsigned_integer, "u2", "uint16_t", "unsigned short",
     u64, u64, u32, f64, u32, false},
    {Type::i32, "i32", 4, signed_integer, "i4", "int", "int",
     i32, i64, i32, f64, u32, true},
    {Type::u32, "u32", 4, unsigned_integer, "u4", "uint32_t", "unsigned",
     u32, u64, u32, f64, u32, false},
    {Type::i64, "i64", 8, signed_integer, "i8", "int64_t", "long long",
     i64, i64, i64, f64, u64, true},
    {Type::u64, "u64", 8, unsigned_integer, "u8", "uint64_t", "unsigned long long",
     u64, u64, u64, f64, u64, false},
    {Type::fp8, "fp8", 1, e4m3_float, "", "fp8", "__nv_fp8_e4m3",
     f32, f64, f32, f32, f32, false, 464},
    {Type::e5m2, "e5m2", 1, e5m2_float, "", "e5m2", "__nv_fp8_e5m2",
     f32, f64, f32, f32, f32, false, 61440},
    {Type::f16, "f16", 2, ieee_float, "f2", "f16", "__half",
     f32, f64, f32, f32, f32, true, 0x1.ffep15},
    {Type::bf16, "bf16", 2, brain_float, "V2", "bf16", "__nv_bfloat16",
     f32, f64, f32, f32, f32, true, 0x1.ffp127},
    {Type::f32, "f32", 4, ieee_float, "f4", "float", "float",
     f32, f64, f32, f32, f32, true, 0x1.ffffffp127},
    {Type::f64, "f64", 8, ieee_float, "f8", "double", "double",
     f64, f64, f64, f64, f64, true, std::numeric_limits<double>::infinity()},
  });
  // clang-format on
};

constexpr bool is_float(Type type) {
  return info_of(type).overflow != 0;
}

constexpr size_t size_of(Type type) {
  return info_of(type).bytes;
}

constexpr size_t size_of(Scalar scalar) {
  return info_of(scalar).bytes;
}

}  // namespace wf
