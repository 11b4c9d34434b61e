#include "ui/step/tree.hpp"

#include <algorithm>
#include <ranges>

namespace wf::stepping {

void Cost::add(const Operation& operation) {
  *this += {operation.wavefronts, operation.conflicts, operation.sectors, operation.used_bytes};
}

Cost& Cost::operator+=(const Cost& other) {
  wavefronts += other.wavefronts;
  conflicts += other.conflicts;
  sectors += other.sectors;
  used_bytes += other.used_bytes;
  return *this;
}

const Version* Tree::value(CellRef at, size_t frame) const {
  const Strip& strip = strips[at.strip];
  const Band& band = bands[strip.band];
  const std::vector<Version>& history = band.history[at.cell];
  auto end = std::ranges::upper_bound(history, strip.level, {}, &Version::level);
  while (end != history.begin()) {
    const Version& version = *--end;
    // A register is seen only as it enters a shuffle, so an older value may be out of date.
    if (band.place == Place::registers && version.level != strip.level) {
      break;
    }
    if (version.frame <= frame) {
      return &version;
    }
  }
  return nullptr;
}

bool Tree::reached(size_t strip, size_t frame) const {
  const Strip& found = strips[strip];
  if (!found.target) {
    return found.level < 0 || levels[found.level + 1].first_frame <= frame;
  }
  return std::ranges::any_of(levels[found.level].arrows, [&](const Arrow& arrow) {
    return arrow.at.strip == strip && arrow.frame <= frame;
  });
}

std::optional<size_t> Tree::level_at(size_t frame) const {
  for (size_t level = levels.size(); level-- > 0;) {
    if (levels[level].first_frame <= frame) {
      return level;
    }
  }
  return std::nullopt;
}

std::string value_text(const Band& band, const Version& version) {
  return version.defined ? cell_text(band.format, version.bytes) : "?";
}

std::vector<bool> parts_of(const Recording& recording, std::span<const SourceId> ids) {
  const size_t first_join = size_t{1} + recording.inputs;
  std::vector<bool> found(first_join + recording.joins.size());
  for (const SourceId id : ids) {
    found.at(id) = true;
  }
  for (size_t join = recording.joins.size(); join-- > 0;) {
    if (found[first_join + join]) {
      found.at(recording.joins[join][0]) = true;
      found.at(recording.joins[join][1]) = true;
    }
  }
  found[0] = false;
  return found;
}

}  // namespace wf::stepping
