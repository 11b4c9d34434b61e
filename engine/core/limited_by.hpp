#pragma once

#include "engine/text/enum_table.hpp"

namespace wf {

/// What takes the largest part of a kernel's time.
enum class LimitedBy {
  launch,
  memory_bandwidth,
  memory_latency,
  shared_memory,
  instructions,
  barriers,
  atomics,
  bus,
};

template <>
struct EnumTable<LimitedBy> {
  using enum LimitedBy;
  static constexpr auto what = "limit";
  // clang-format off
  static constexpr auto rows = std::to_array<Named<LimitedBy>>({
      {launch, "launch"}, {memory_bandwidth, "memory-bandwidth"},
      {memory_latency, "memory-latency"}, {shared_memory, "shared-memory"},
      {instructions, "instructions"}, {barriers, "barriers"}, {atomics, "atomics"}, {bus, "bus"}});
  // clang-format on
};

}  // namespace wf
