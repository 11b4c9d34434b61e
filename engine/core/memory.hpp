// The kinds of memory that an input can be in.
#pragma once

#include "engine/text/enum_table.hpp"

namespace wf {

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

struct MemoryInfo {
  Memory value;
  std::string_view id;
  std::string_view description;
  bool crosses_bus = false;  // during a call
  bool managed = false;
};

template <>
struct EnumTable<Memory> {
  static constexpr auto what = "memory kind";
  static constexpr auto rows = std::to_array<MemoryInfo>({
      {Memory::host, "host", "Ordinary memory, reduced by a CPU kernel."},
      {Memory::device, "device", "The GPU's own memory."},
      {Memory::mapped, "mapped", "Pinned host memory that the kernel reads across the bus.", true},
      {Memory::pinned, "pinned", "Pinned host memory, copied to the GPU; the copy is timed.", true},
      {Memory::pageable, "pageable", "Ordinary host memory, copied to the GPU; the copy is timed.",
       true},
      {Memory::managed, "managed",
       "Managed memory that the host has just written, so it migrates on first touch.", true, true},
      {Memory::managed_prefetch, "managed-prefetch",
       "Managed memory that the host has just written, moved by a timed prefetch.", true, true},
      {Memory::managed_resident, "managed-resident", "Managed memory that is already on the GPU.",
       false, true},
  });
};

constexpr bool is_managed(Memory memory) {
  return info_of(memory).managed;
}

constexpr bool crosses_bus(Memory memory) {
  return info_of(memory).crosses_bus;
}

}  // namespace wf
