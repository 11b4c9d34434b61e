#include "engine/simulator/machine/access_cost.hpp"

#include <algorithm>

namespace wf::sim {
namespace {

constexpr unsigned wavefront_bytes = shared_banks * bank_bytes;

/// Whether every lane wants the same as its neighbour at this distance, where both are active.
bool pairs_agree(const Lanes& addresses, LaneMask lanes, int distance) {
  for (const int lane : EachLane(lanes)) {
    const int neighbour = lane ^ distance;
    if ((lanes & lane_bit(neighbour)) != 0 && addresses[lane] != addresses[neighbour]) {
      return false;
    }
  }
  return true;
}

/// A bank serves one word a wavefront, to any number of lanes.
void serve_group(const Lanes& addresses, LaneMask lanes, unsigned unit_bytes, SharedCost& cost) {
  std::array<LaneMask, shared_banks> users{};
  std::array<unsigned, shared_banks> words{};
  for (const int lane : EachLane(lanes)) {
    const std::uint64_t word = addresses[lane] / bank_bytes;
    const std::size_t bank = word % shared_banks;
    bool broadcast = false;
    for (const int other : EachLane(users[bank])) {
      broadcast = addresses[other] / unit_bytes == addresses[lane] / unit_bytes;
      if (broadcast) {
        break;
      }
    }
    words[bank] += broadcast ? 0 : 1;
    users[bank] |= lane_bit(lane);
  }
  const unsigned wavefronts = std::ranges::max(words);
  cost.wavefronts += wavefronts;
  cost.conflicts += wavefronts - 1;
  for (std::size_t bank = 0; wavefronts > 1 && bank < words.size(); ++bank) {
    cost.conflicting_lanes |= words[bank] > 1 ? users[bank] : 0;
  }
}

}  // namespace

SharedCost shared_cost(const Lanes& addresses, LaneMask lanes, unsigned bytes, bool loads) {
  // A wavefront carries 128 bytes, so wide accesses go by half or quarter warps. Loads in which
  // neighbours share their address take twice the lanes at a time.
  const unsigned unit_bytes = std::max<unsigned>(bytes, bank_bytes);
  unsigned group = wavefront_bytes / unit_bytes;
  if (loads && group < warp_lanes &&
      (pairs_agree(addresses, lanes, 1) || pairs_agree(addresses, lanes, 2))) {
    group *= 2;
  }
  SharedCost cost;
  for (unsigned first = 0; first < warp_lanes; first += group) {
    if (const auto members = static_cast<LaneMask>(lanes & low_bits(group) << first);
        members != 0) {
      serve_group(addresses, members, unit_bytes, cost);
    }
  }
  return cost;
}

GlobalCost global_cost(const Lanes& addresses, LaneMask lanes, unsigned bytes) {
  Lanes sorted;
  std::size_t count = 0;
  for (const int lane : EachLane(lanes)) {
    sorted[count++] = addresses[lane];
  }
  std::ranges::sort(std::span(sorted).first(count));
  GlobalCost cost;
  for (std::size_t i = 0; i < count; ++i) {
    cost.sectors += i == 0 || sorted[i] / sector_bytes != sorted[i - 1] / sector_bytes ? 1 : 0;
    cost.used_bytes += i == 0 || sorted[i] != sorted[i - 1] ? bytes : 0;
  }
  return cost;
}

}  // namespace wf::sim
