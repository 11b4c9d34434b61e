#include "ui/views/step/tree.hpp"

#include <algorithm>
#include <ranges>

namespace wf::stepping {
namespace {

bool in_registers(const Tree& tree, const Arrow& arrow) {
  return tree.band_of(arrow.at.strip).place == Place::registers;
}

std::vector<bool> stored_sources(const Tree& tree, const Recording& recording) {
  std::vector<SourceId> stored;
  for (const Level& level : tree.levels) {
    for (const Arrow& arrow : level.arrows) {
      if (arrow.write && !in_registers(tree, arrow)) {
        stored.push_back(arrow.sources);
      }
    }
  }
  return parts_of(recording, stored);
}

}  // namespace

// From the bottom up: a register counts if a thread that counts reads it. Sources alone cannot
// tell, since a lane that combines a value with itself keeps the sources that it had.
void mark_unused(Tree& tree, const Recording& recording) {
  const std::vector<bool> stored = stored_sources(tree, recording);
  std::vector<bool> stores_later(tree.threads);
  std::vector<bool> read_below(tree.threads);
  for (size_t number = tree.levels.size(); number-- > 0;) {
    std::vector<bool> counts = stores_later;
    std::vector<bool> read_here(tree.threads);
    // A level's reads stand before its writes.
    for (Arrow& arrow : std::views::reverse(tree.levels[number].arrows)) {
      const uint32_t thread = std::min(arrow.thread, tree.threads - 1);
      if (!in_registers(tree, arrow)) {
        stores_later[thread] = stores_later[thread] || arrow.write;
        counts[thread] = counts[thread] || arrow.write;
      } else if (arrow.write) {
        arrow.unused = !read_below[thread];
        counts[thread] = read_below[thread];
        Band& band = tree.bands[tree.strips[arrow.at.strip].band];
        std::ranges::find(band.history[thread], static_cast<int>(number), &Version::level)->unused =
            arrow.unused;
      } else {
        arrow.unused = !counts[thread] || !stored[arrow.sources];
        read_here.at(arrow.at.cell) = read_here.at(arrow.at.cell) || !arrow.unused;
      }
    }
    read_below = std::move(read_here);
  }
}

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
