// From a block's steps to its tree. A warp begins a new level when it reads after it has written,
// so warps that the schedule has drawn apart still line up.
#include <algorithm>
#include <cstring>
#include <map>
#include <set>

#include "ui/views/step/loops.hpp"
#include "ui/views/step/tree.hpp"

namespace wf::stepping {
namespace {

constexpr size_t most_wrapped_lines = 8;
// More than any lesson kernel needs. A loop that never ends would draw for minutes.
constexpr size_t most_levels = 100;
constexpr size_t most_marks = 60'000;  // arrows and barriers

struct Event {
  size_t frame = 0;
  uint32_t warp = 0;
  const Operation* operation = nullptr;
  const Operation* offer = nullptr;      // for a shuffle, the values that went into it
  std::vector<const Operation*> pieces;  // for an offer, all 32-bit parts of the values
};

bool writes(const Operation& operation) {
  return operation.kind == OperationKind::store || operation.kind == OperationKind::atomic ||
         operation.kind == OperationKind::offer;
}

std::vector<Event> events_of(const Step& step, size_t frame) {
  std::vector<Event> events;
  const Operation* offer = nullptr;
  for (const Operation& operation : step.operations) {
    if (operation.kind == OperationKind::offer) {
      offer = &operation;
    } else if (in_memory(operation.kind) || offer != nullptr) {
      events.push_back({frame, step.warp, &operation, in_memory(operation.kind) ? nullptr : offer});
    }
  }
  return events;
}

/// CUDA shuffles the upper half of 64 bits first, and a number comes before its index.
std::vector<size_t> piece_offsets(const CellFormat& format) {
  std::vector<size_t> offsets = {0};
  if (format.value_bytes == 8) {
    offsets = {4, 0};
  }
  if (format.index_offset != 0) {
    offsets.insert(offsets.end(), {format.index_offset + size_t{4}, format.index_offset});
  }
  return offsets;
}

void put(Version& version, size_t offset, const Transfer& transfer) {
  if (offset + transfer.bytes <= version.bytes.size()) {
    std::memcpy(version.bytes.data() + offset, &transfer.bits, transfer.bytes);
  }
}

class Builder {
 public:
  Builder(const Timeline& timeline, size_t scene)
      : timeline_(timeline),
        recording_(*timeline.trace.recording),
        scene_(timeline.scenes.at(scene)) {
    tree_.scene = scene;
    tree_.threads = std::max(timeline.trace.launches.at(scene_.launch).threads, 1U);
  }

  Tree build() && {
    sort_into_levels();
    make_bands();
    recall_global_memory();
    for (size_t level = 0; level < events_.size(); ++level) {
      for (const bool writing : {false, true}) {
        for (const Event& event : events_[level]) {
          if (writes(*event.operation) == writing) {
            add(static_cast<int>(level), event);
          }
        }
      }
      std::erase_if(tree_.levels[level].wasted, [&](const Level::Waste& waste) {
        return accessed_.contains({waste.at.strip, waste.at.cell});
      });
      accessed_.clear();
    }
    return std::move(tree_);
  }

 private:
  static constexpr int registers = -1;  // in place of a buffer's number

  struct Progress {
    size_t half_levels = 0;  // twice the level, plus one once the warp has written in it
    Event last;
    size_t last_offer = 0;  // its place in its level
  };

  void sort_into_levels() {
    std::vector<Progress> warps(tree_.threads / warp_lanes + 1);
    size_t marks = 0;
    for (const size_t frame : scene_.frames) {
      if (events_.size() >= most_levels || marks >= most_marks) {
        tree_.cut_short = true;
        break;
      }
      for (const Step& step : timeline_.steps_of(frame)) {
        for (const Event& event : events_of(step, frame)) {
          marks += event.operation->transfers.size();
          sort_in(event, warps.at(step.warp));
        }
      }
      tree_.levels.resize(events_.size());
      if (timeline_.frames[frame].barrier && !events_.empty()) {
        const size_t furthest = std::ranges::max(warps, {}, &Progress::half_levels).half_levels;
        std::ranges::fill(warps, Progress{furthest});
        tree_.levels[furthest / 2].barriers.push_back(frame);
        ++marks;
      }
    }
  }

  /// A shuffle is a write to the registers, and then a read of them.
  void sort_in(const Event& event, Progress& warp) {
    const auto append = [&](const Event& next) {
      size_t& half = warp.half_levels;
      half = writes(*next.operation) ? half | 1 : half + half % 2;
      events_.resize(std::max(events_.size(), half / 2 + 1));
      events_[half / 2].push_back(next);
      return events_[half / 2].size() - 1;
    };
    const bool after_shuffle = warp.last.offer != nullptr;
    if (after_shuffle && same_shuffle(*warp.last.operation, *event.operation)) {
      events_[warp.half_levels / 2 - 1][warp.last_offer].pieces.push_back(event.offer);
      return;
    }
    if (event.offer != nullptr) {
      // What a lane makes of a shuffle is first seen at the next, but belongs with the last.
      const size_t frame = after_shuffle ? warp.last.frame : event.frame;
      warp.last_offer = append({frame, event.warp, event.offer, nullptr, {event.offer}});
    }
    append(event);
    warp.last = event;
  }

  struct Extent {
    size_t first = ~size_t{0};
    size_t last = 0;
    size_t cells_a_lane = 1;
  };

  void make_bands() {
    std::map<int, Extent> extents;
    for (const std::vector<Event>& level : events_) {
      for (const Event& event : level) {
        if (in_memory(event.operation->kind)) {
          extend(*event.operation, extents);
        } else {
          extents.try_emplace(registers);
        }
      }
    }
    for (const auto& [buffer, extent] : extents) {
      band_of_[buffer] = tree_.bands.size();
      tree_.bands.push_back(buffer == registers ? register_band() : memory_band(buffer, extent));
    }
  }

  void extend(const Operation& operation, std::map<int, Extent>& extents) const {
    std::array<size_t, warp_lanes> bytes{};
    for (const Transfer& transfer : operation.transfers) {
      const TraceBuffer& buffer = recording_.buffers[transfer.buffer];
      Extent& extent = extents[transfer.buffer];
      const size_t cell = transfer.offset / buffer.format.bytes;
      extent.first = std::min(extent.first, cell);
      extent.last = std::max(extent.last, cell);
      bytes.at(transfer.lane) += transfer.bytes;
      if (buffer.space == MemorySpace::global) {
        extent.cells_a_lane =
            std::max(extent.cells_a_lane, bytes.at(transfer.lane) / buffer.format.bytes);
      }
    }
  }

  Band register_band() const {
    Band band{.name = "registers", .place = Place::registers, .cells_a_line = tree_.threads};
    band.format = recording_.buffers.at(recording_.result_buffer).format;
    band.history.resize(tree_.threads);
    return band;
  }

  /// Global memory is shown in whole sectors, and shared memory from its start.
  Band memory_band(int number, const Extent& extent) const {
    const TraceBuffer& buffer = recording_.buffers[number];
    const bool shared = buffer.space == MemorySpace::shared;
    const size_t sector = std::max(sector_bytes / buffer.format.bytes, 1);
    const size_t first = shared ? 0 : extent.first / sector * sector;
    const size_t wanted = shared ? tree_.threads : (extent.last / sector + 1) * sector;
    const size_t end =
        std::max(std::min<size_t>(wanted, buffer.bytes / buffer.format.bytes), extent.last + 1);
    Band band{.name = buffer.name,
              .place = shared ? Place::shared : Place::global,
              .buffer = static_cast<uint16_t>(number),
              .format = buffer.format,
              .first_cell = first,
              .cells_a_line = tree_.threads * extent.cells_a_lane};
    band.history.resize(end - first);
    // A matrix is drawn as one if its columns are reduced, so that each stands above its thread.
    if (const Trace& trace = timeline_.trace; buffer.is_input && !trace.shape.empty() &&
                                              trace.axis == 0 && trace.outputs > 0 &&
                                              trace.outputs <= tree_.threads) {
      band.cells_a_line = trace.outputs;
    }
    if (band.lines() > most_wrapped_lines) {
      band.cells_a_line = band.cells();
    }
    for (size_t cell = first; cell < end && (cell + 1) * band.format.bytes <= buffer.initial.size();
         ++cell) {
      Version start{.defined = true};
      start.sources = buffer.is_input && cell < recording_.inputs ? SourceId(cell + 1) : 0;
      std::memcpy(start.bytes.data(), &buffer.initial[cell * band.format.bytes],
                  std::min<size_t>(band.format.bytes, start.bytes.size()));
      band.history[cell - first].push_back(start);
    }
    return band;
  }

  /// Replays what the blocks before this one wrote.
  void recall_global_memory() {
    const size_t before = timeline_.frames[scene_.frames.front()].first_step;
    for (const Step& step : std::span(recording_.steps).first(before)) {
      for (const Operation& operation : step.operations) {
        if (!in_memory(operation.kind) || !writes(operation)) {
          continue;
        }
        for (const Transfer& transfer : operation.transfers) {
          const auto found = band_of_.find(transfer.buffer);
          if (found != band_of_.end() && tree_.bands[found->second].place == Place::global) {
            note(tree_.bands[found->second], transfer, {});
          }
        }
      }
    }
  }

  /// Adds a version to the transfer's cell, at the level and frame of `when`.
  static void note(Band& band, const Transfer& transfer, const Version& when) {
    const size_t cell = transfer.offset / band.format.bytes - band.first_cell;
    if (cell >= band.cells()) {
      return;
    }
    std::vector<Version>& history = band.history[cell];
    Version version = history.empty() ? Version{} : history.back();
    const size_t offset = transfer.offset % band.format.bytes;
    put(version, offset, transfer);
    if (offset == 0) {
      version.defined = !transfer.undefined;
      version.sources = transfer.sources;
    }
    if (!history.empty() && !when.written && history.back().bytes == version.bytes &&
        history.back().sources == version.sources) {
      return;  // a read that shows nothing new
    }
    version.level = when.level;
    version.frame = when.frame;
    version.written = when.written;
    history.push_back(version);
  }

  size_t strip_for(int level, size_t band, bool target) {
    const int after = target ? level : level - 1;
    for (size_t i = tree_.strips.size(); i-- > 0;) {
      if (tree_.strips[i].band == band && tree_.strips[i].level == after) {
        return i;
      }
    }
    Level& owner = tree_.levels[level];
    (target ? owner.targets : owner.sources).push_back(tree_.strips.size());
    tree_.strips.push_back({band, after, target});
    return tree_.strips.size() - 1;
  }

  void add(int number, const Event& event) {
    Level& level = tree_.levels[number];
    level.first_frame = std::min(level.first_frame, event.frame);
    if (in_memory(event.operation->kind)) {
      add_access(number, event);
    } else if (event.offer == nullptr) {
      add_offer(number, event);
    } else {
      add_shuffle(number, event);
    }
  }

  void add_access(int number, const Event& event) {
    const Operation& operation = *event.operation;
    const bool write = writes(operation);
    Level& level = tree_.levels[number];
    level.costs.emplace_back(event.frame, Cost{}).second.add(operation);
    std::set<std::pair<size_t, uint64_t>> sectors;
    for (const Transfer& transfer : operation.transfers) {
      Band& band = tree_.bands[band_of_.at(transfer.buffer)];
      const CellRef at{strip_for(number, band_of_.at(transfer.buffer), write),
                       transfer.offset / band.format.bytes - band.first_cell};
      note(band, transfer,
           {.level = write ? number : number - 1, .frame = event.frame, .written = write});
      if (transfer.offset % band.format.bytes != 0 && band.format.index_offset != 0) {
        continue;  // the number's arrow stands for its index too
      }
      level.arrows.push_back({.at = at,
                              .thread = event.warp * warp_lanes + transfer.lane,
                              .frame = event.frame,
                              .sources = transfer.sources,
                              .write = write,
                              .conflict = operation.conflicts > 0 &&
                                          (operation.conflicting_lanes >> transfer.lane & 1) != 0,
                              .undefined = transfer.undefined});
      if (band.place == Place::global) {
        accessed_.insert({at.strip, at.cell});
        sectors.emplace(at.strip, sector_of(recording_.buffers[band.buffer], transfer.offset));
      }
    }
    for (const auto& [strip, sector] : sectors) {
      suspect_waste(level, strip, sector, event.frame);
    }
  }

  void suspect_waste(Level& level, size_t strip, uint64_t sector, size_t frame) const {
    const Band& band = tree_.band_of(strip);
    const uint64_t skew = recording_.buffers[band.buffer].skew;
    const uint64_t end = (sector + 1) * sector_bytes - skew;
    for (uint64_t offset = end - std::min<uint64_t>(end, sector_bytes); offset < end;
         offset += band.format.bytes) {
      if (const size_t cell = offset / band.format.bytes - band.first_cell; cell < band.cells()) {
        level.wasted.push_back({{strip, cell}, frame});
      }
    }
  }

  void add_offer(int number, const Event& event) {
    const size_t strip = strip_for(number, band_of_.at(registers), true);
    Band& band = tree_.bands[band_of_.at(registers)];
    const std::vector<size_t> offsets = piece_offsets(band.format);
    const std::vector<Transfer>& transfers = event.operation->transfers;
    for (size_t i = 0; i < transfers.size(); ++i) {
      const uint32_t thread = event.warp * warp_lanes + transfers[i].lane;
      Version version{.level = number,
                      .frame = event.frame,
                      .written = true,
                      .defined = !transfers[i].undefined && event.pieces.size() == offsets.size(),
                      .sources = transfers[i].sources};
      for (size_t piece = 0; version.defined && piece < offsets.size(); ++piece) {
        put(version, offsets[piece], event.pieces[piece]->transfers.at(i));
      }
      band.history.at(thread).push_back(version);
      tree_.levels[number].arrows.push_back(
          {{strip, thread}, thread, event.frame, version.sources, true});
    }
  }

  void add_shuffle(int number, const Event& event) {
    const size_t strip = strip_for(number, band_of_.at(registers), false);
    const uint32_t base = event.warp * warp_lanes;
    const auto arrow = [&](uint32_t from, uint32_t to, SourceId sources) {
      tree_.levels[number].arrows.push_back(
          {{strip, base + from}, base + to, event.frame, sources});
    };
    if (event.operation->kind == OperationKind::warp_reduce) {
      // Every lane receives the result. One fan of arrows says so better than 32 would.
      for (const Transfer& transfer : event.offer->transfers) {
        arrow(transfer.lane, event.offer->transfers.front().lane, transfer.sources);
      }
      return;
    }
    for (const Transfer& transfer : event.operation->transfers) {
      if (transfer.from_lane != transfer.lane && base + transfer.from_lane < tree_.threads) {
        arrow(transfer.from_lane, transfer.lane, transfer.sources);
      }
    }
    for (const Transfer& transfer : event.offer->transfers) {
      arrow(transfer.lane, transfer.lane, transfer.sources);
    }
  }

  const Timeline& timeline_;
  const Recording& recording_;
  const Scene& scene_;
  Tree tree_;
  std::vector<std::vector<Event>> events_;  // for each level
  std::map<int, size_t> band_of_;
  std::set<std::pair<size_t, size_t>> accessed_;  // the level's cells of global memory
};

}  // namespace

Tree build_tree(const Timeline& timeline, size_t scene) {
  Tree tree = Builder(timeline, scene).build();
  mark_unused(tree, *timeline.trace.recording);
  for (Level& level : tree.levels) {
    level.shuffle_only = !level.targets.empty() &&
                         !std::ranges::all_of(level.arrows, &Arrow::write) &&
                         std::ranges::all_of(level.arrows, [&](const Arrow& arrow) {
                           return tree.band_of(arrow.at.strip).place == Place::registers;
                         });
  }
  name_levels(tree, timeline);
  return tree;
}

}  // namespace wf::stepping
