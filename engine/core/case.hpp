#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

#include "engine/core/memory.hpp"
#include "engine/core/operations.hpp"
#include "engine/core/shared_optional.hpp"

namespace wf {

enum class Pattern { uniform, ones, iota, wide_range, cancelling, values, file };

template <>
struct EnumTable<Pattern> {
  static constexpr auto what = "pattern";
  static constexpr auto rows = std::to_array<Named<Pattern>>({{Pattern::uniform, "uniform"},
                                                              {Pattern::ones, "ones"},
                                                              {Pattern::iota, "iota"},
                                                              {Pattern::wide_range, "wide-range"},
                                                              {Pattern::cancelling, "cancelling"},
                                                              {Pattern::values, "values"},
                                                              {Pattern::file, "file"}});
};

constexpr bool needs_source(Pattern pattern) {
  return pattern == Pattern::values || pattern == Pattern::file;
}

enum class Cache { cold, hot };

template <>
struct EnumTable<Cache> {
  static constexpr auto what = "cache state";
  static constexpr auto rows =
      std::to_array<Named<Cache>>({{Cache::cold, "cold"}, {Cache::hot, "hot"}});
};

/// What has an output each. `columns` stands for any axis but the last.
enum class ShapeKind { whole, rows, columns, segments };

/// Any axis of a contiguous array is the middle one of three.
struct Extents {
  uint64_t outer = 1;
  uint64_t reduced = 0;
  uint64_t inner = 1;
};

/// The operator of `--operator`: a struct like those of <warpfold/operations.cuh>.
struct UserOperator {
  std::string path;
  std::string source;
  // Found by compiling it, and so not compared.
  uint64_t value_bytes = 0;
  Scalar result = Scalar::f32;

  auto key() const { return std::tie(path, source); }
  bool operator==(const UserOperator& other) const { return key() == other.key(); }
  auto operator<=>(const UserOperator& other) const { return key() <=> other.key(); }
};

/// What is reduced and where it lives. Cases that agree on this share one buffer and take turns.
struct InputSpec {
  Op op = Op::sum;
  Type type = Type::f32;
  Accumulate accumulate = Accumulate::native;
  Memory memory = Memory::device;
  uint64_t n = 0;
  uint64_t offset = 0;  // elements past an aligned address
  Pattern pattern = Pattern::uniform;
  uint64_t seed = 1;
  std::string source;  // the numbers of Pattern::values, or the path of Pattern::file

  std::vector<uint64_t> shape;  // its product is n; empty for a flat array
  uint64_t axis = 0;            // of the shape
  uint64_t cut = 0;             // elements of the size asked for that made no whole row
  std::string segments;         // "uniform:MEAN", "pareto:MEAN" or the path of their offsets
  uint64_t segment_count = 0;
  // A second input's numbers, or its path. With neither, it is the pattern from the next seed.
  std::string values2;
  std::string input2;
  SharedOptional<UserOperator> user_operator;

  /// The size that was asked for, which charts go by.
  uint64_t size() const { return n + cut; }
  /// A second input follows the first.
  uint64_t bytes() const { return n * size_of(type) * info_of(op).device.inputs; }
  ShapeKind shape_kind() const;
  bool is_whole() const { return shape_kind() == ShapeKind::whole; }
  /// For segments: their count, n and 1.
  Extents extents() const;
  uint64_t outputs() const { return extents().outer * extents().inner; }
  auto operator<=>(const InputSpec&) const = default;
};

/// A benchmark's place on one of its axes, as the file spells it.
struct Coordinate {
  std::string axis;
  std::string value;

  auto operator<=>(const Coordinate&) const = default;
};

/// Where a point of another tool's file is on that file's axes.
struct ImportedAxes {
  std::vector<Coordinate> coordinates;
  uint64_t device = 0;  // the file's first GPU, its second, and so on
  /// Only where the file has several. It is not compared, so that files of different GPUs match.
  std::string device_name;

  auto key() const { return std::tie(device, coordinates); }
  bool operator==(const ImportedAxes& other) const { return key() == other.key(); }
  auto operator<=>(const ImportedAxes& other) const { return key() <=> other.key(); }
};

/// Everything that defines one point. Each member has a row in axis_table.cpp.
struct Case : InputSpec {
  std::string kernel;
  uint64_t block = 0;        // threads; 0 where the kernel chooses for itself
  uint64_t chunk_bytes = 0;  // 0 unless the kernel reads in chunks
  Cache cache = Cache::cold;
  /// Set for another tool's point, which besides has only `kernel`, its name, and perhaps `n`.
  SharedOptional<ImportedAxes> imported;

  const InputSpec& input() const { return *this; }
  auto operator<=>(const Case&) const = default;
};

/// "shuffle, sum of 16Mi f32 in device memory".
std::string describe(const Case& point);

}  // namespace wf
