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

  uint64_t bytes() const { return n * size_of(type); }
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

/// Everything that defines one point. Each member has a row in axes.cpp.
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
