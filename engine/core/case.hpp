#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>

#include "engine/core/memory.hpp"
#include "engine/core/operations.hpp"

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

/// Everything that defines one point.
struct Case : InputSpec {
  std::string kernel;
  uint64_t block = 0;        // threads; 0 where the kernel chooses for itself
  uint64_t chunk_bytes = 0;  // 0 unless the kernel reads in chunks
  Cache cache = Cache::cold;

  const InputSpec& input() const { return *this; }
  auto operator<=>(const Case&) const = default;
};

/// The parts of a case that a sweep can vary. Any can be a chart's x axis.
enum class Setting {
  kernel,
  op,
  type,
  memory,
  n,
  pattern,
  seed,
  block,
  offset,
  accumulate,
  cache,
  chunk
};

template <>
struct EnumTable<Setting> {
  static constexpr auto what = "setting";
  static constexpr auto rows = std::to_array<Named<Setting>>({{Setting::kernel, "kernel"},
                                                              {Setting::op, "op"},
                                                              {Setting::type, "type"},
                                                              {Setting::memory, "memory"},
                                                              {Setting::n, "n"},
                                                              {Setting::pattern, "pattern"},
                                                              {Setting::seed, "seed"},
                                                              {Setting::block, "block"},
                                                              {Setting::offset, "offset"},
                                                              {Setting::accumulate, "accumulate"},
                                                              {Setting::cache, "cache"},
                                                              {Setting::chunk, "chunk"}});
};

/// The value of a setting that is a number, unless it does not apply to this case.
std::optional<uint64_t> setting_number(const Case& point, Setting setting);

/// The value of any setting as options spell it ("f32", "16Mi"); empty if it does not apply.
std::string setting_text(const Case& point, Setting setting);

/// "shuffle, sum of 16Mi f32 in device memory".
std::string describe(const Case& point);

}  // namespace wf
