#include "engine/gpu/properties.hpp"

#include <algorithm>

namespace wf {
namespace {

/// An integrated GPU's memory clock is not to be trusted: a GB10 reports its transfer rate, an Orin
/// its GPU's clock, and a Thor sometimes 0. These are NVIDIA's figures. All Orin modules have one
/// name and their bandwidths differ fourfold, so they get no peak.
constexpr auto integrated_peaks =
    std::to_array<std::pair<std::string_view, double>>({{"GB10", 273}, {"Thor", 273}});

}  // namespace

double peak_bandwidth(const GpuInfo& gpu, int memory_clock_khz, int bus_bits) {
  if (!gpu.integrated) {
    return 2 * 1e3 * memory_clock_khz * bus_bits / 8 / 1e9;  // two transfers a clock, on every pin
  }
  const auto* known = std::ranges::find_if(
      integrated_peaks, [&](const auto& row) { return gpu.name.ends_with(row.first); });
  return known == integrated_peaks.end() ? 0 : known->second;
}

uint64_t free_bytes_if_integrated(uint64_t reported, uint64_t host_available) {
  // The system lives in the same memory, and freezes if all of it is taken.
  constexpr uint64_t for_the_system = uint64_t{1} << 30;
  return std::max(reported, host_available - std::min(host_available, for_the_system));
}

bool reads_own_memory(const GpuInfo& gpu, Memory memory) {
  return !crosses_bus(memory) ||
         (gpu.integrated && (memory == Memory::mapped || is_managed(memory)));
}

}  // namespace wf
