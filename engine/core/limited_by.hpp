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

struct LimitInfo {
  LimitedBy value;
  std::string_view id;
  std::string_view phrase;  // follows "limited by"
};

template <>
struct EnumTable<LimitedBy> {
  using enum LimitedBy;
  static constexpr auto what = "limit";
  static constexpr auto rows = std::to_array<LimitInfo>({
      {launch, "launch", "launch overhead"},
      {memory_bandwidth, "memory-bandwidth", "memory bandwidth"},
      {memory_latency, "memory-latency", "memory latency"},
      {shared_memory, "shared-memory", "shared memory"},
      {instructions, "instructions", "instructions"},
      {barriers, "barriers", "barriers"},
      {atomics, "atomics", "atomics"},
      {bus, "bus", "the bus"},
  });
};

}  // namespace wf
