#include "ui/views/step/captions.hpp"

#include <algorithm>
#include <bit>
#include <set>

#include <fmt/core.h>

#include "engine/plot/style.hpp"
#include "engine/text/text.hpp"

namespace wf::stepping {
namespace {

std::string cost_text(const Cost& cost) {
  std::string text;
  if (cost.wavefronts > 0) {
    text = fmt::format(
        " {}, {}.", counted(cost.wavefronts, "shared wavefront"),
        cost.conflicts == 0 ? "no bank conflict" : counted(cost.conflicts, "bank conflict"));
  }
  if (cost.sectors > 0) {
    text +=
        fmt::format(" {}, {}% used.", counted(cost.sectors, "global sector"), cost.percent_used());
  }
  return text;
}

std::string shuffle_text(const Operation& operation) {
  const auto distance = [](const Transfer& transfer) { return transfer.from_lane - transfer.lane; };
  const int first = distance(operation.transfers.front());
  // A lane with no such neighbour reads itself.
  const bool alike = std::ranges::all_of(operation.transfers, [&](const Transfer& transfer) {
    return distance(transfer) == first || distance(transfer) == 0;
  });
  return alike && first > 0
             ? fmt::format("shuffle, in which lane i reads a register of lane i + {}", first)
             : "shuffle";
}

std::string deed(const Recording& recording, const Operation& operation) {
  const auto name = [&] { return recording.buffers[operation.transfers.front().buffer].name; };
  switch (operation.kind) {
    case OperationKind::load:
      return "load from " + name();
    case OperationKind::store:
      return "store to " + name();
    case OperationKind::atomic:
      return "atomic on " + name();
    case OperationKind::shuffle:
      return shuffle_text(operation);
    case OperationKind::warp_reduce:
      return "warp reduction";
    default:
      return "";
  }
}

std::array<int, shared_banks> words_by_bank(const Recording& recording,
                                            const Operation& operation) {
  std::array<int, shared_banks> words{};
  std::set<std::pair<int, uint32_t>> seen;
  for (const Transfer& transfer : operation.transfers) {
    if (seen.emplace(transfer.buffer, transfer.offset / bank_bytes).second) {
      ++words.at(bank_of(recording.buffers[transfer.buffer], transfer.offset));
    }
  }
  return words;
}

bool one_word_a_lane(const Operation& operation) {
  return !operation.transfers.empty() && operation.transfers.front().bytes <= bank_bytes &&
         std::ranges::adjacent_find(operation.transfers, {}, &Transfer::lane) ==
             operation.transfers.end();
}

}  // namespace

std::string title_of(const Trace& trace) {
  return fmt::format("{}: {} of {}", kernel_name(trace.kernel), trace.op, describe_elements(trace));
}

std::string scene_name(const Timeline& timeline, size_t scene) {
  const Scene& found = timeline.scenes.at(scene);
  const size_t launches = timeline.trace.launches.size();
  return launches == 1
             ? fmt::format("Block {}", found.block)
             : fmt::format("Launch {} of {}, block {}", found.launch + 1, launches, found.block);
}

std::string verdict(const Trace& trace) {
  std::string text = "The kernel did not reach its end.";
  if (!trace.unsupported.empty()) {
    text = fmt::format("The simulator stopped: {}.", trace.unsupported);
  } else if (!trace.result.empty() && trace.op == "histogram") {
    text = trace.correct ? "The bins are correct." : "The bins are wrong.";
  } else if (trace.correct && trace.outputs > 1) {
    text = fmt::format("The {} outputs are correct: {}.", trace.outputs, trace.result);
  } else if (trace.correct && trace.result != trace.expected) {
    text = fmt::format("Result {} after rounding; the exact result is {}.", trace.result,
                       trace.expected);
  } else if (!trace.result.empty()) {
    text = trace.correct
               ? fmt::format("Result {} is correct.", trace.result)
               : fmt::format("Result {} is wrong; expected {}.", trace.result, trace.expected);
  }
  if (trace.recording && trace.recording->truncated) {
    append(text, " ", "The trace is too long, so only its start is shown.");
  }
  append(text, " ", fault_summary(trace));
  return text;
}

std::string_view source_line(const Trace& trace, int line) {
  std::string_view rest = trace.source;
  for (int number = 1; number < line && !rest.empty(); ++number) {
    rest.remove_prefix(std::min(rest.find('\n'), rest.size() - 1) + 1);
  }
  return line < 1 ? std::string_view() : rest.substr(0, rest.find_first_of("\r\n"));
}

std::vector<LaneMask> active_lanes(const Timeline& timeline, size_t frame) {
  const std::span<const Step> steps = timeline.steps_of(frame);
  const uint32_t threads = timeline.trace.launches.at(steps.front().launch).threads;
  std::vector<LaneMask> lanes((threads + warp_lanes - 1) / warp_lanes);
  // Lanes that only pass by while others move data would hide who does the work.
  const bool moves = timeline.frames[frame].moves_data;
  for (const Step& step : steps) {
    if (step.warp >= lanes.size()) {
      continue;
    }
    lanes[step.warp] |= moves ? 0 : step.active;
    for (const Operation& operation : step.operations) {
      for (const Transfer& transfer : operation.transfers) {
        lanes[step.warp] |= LaneMask{1} << transfer.lane;
      }
    }
  }
  return lanes;
}

std::string frame_caption(const Timeline& timeline, size_t frame) {
  size_t threads = 0;
  size_t warps = 0;
  for (const LaneMask lanes : active_lanes(timeline, frame)) {
    threads += std::popcount(lanes);
    warps += lanes != 0 ? 1 : 0;
  }
  Cost cost;
  std::vector<std::string> deeds;
  for (const Step& step : timeline.steps_of(frame)) {
    for (const Operation& operation : step.operations) {
      cost.add(operation);
      const std::string text =
          operation.transfers.empty() ? "" : deed(*timeline.trace.recording, operation);
      if (std::ranges::find(deeds, text) == deeds.end()) {
        deeds.push_back(text);
      }
    }
  }
  std::string what = join(deeds, ", ", [](const std::string& text) { return text; });
  append(what, ", ", timeline.frames[frame].barrier ? "wait at the barrier" : "");
  return fmt::format("{} in {}: {}.{}", counted(threads, "thread"), counted(warps, "warp"),
                     what.empty() ? "no data moves" : what, cost_text(cost));
}

std::string access_caption(const Timeline& timeline, const Race& race, const Race::Access& access) {
  const bool one_block = race.earlier.by.block == race.later.by.block;
  return fmt::format("thread {}{} {} {}[{}]", access.by.thread,
                     one_block ? "" : fmt::format(" of block {}", access.by.block),
                     access.write ? "writes" : "reads",
                     timeline.trace.recording->buffers[race.buffer].name, race.cell);
}

std::string race_caption(const Timeline& timeline, const Race& race) {
  return fmt::format(
      "Race: {} at line {}, and {} at line {}. No barrier orders the two.",
      access_caption(timeline, race, race.earlier), timeline.frames[race.earlier.frame].line,
      access_caption(timeline, race, race.later), timeline.frames[race.later.frame].line);
}

std::string tree_caption(const Tree& tree) {
  Cost total;
  size_t barriers = 0;
  for (const Level& level : tree.levels) {
    barriers += level.barriers.size();
    for (const auto& [frame, cost] : level.costs) {
      total += cost;
    }
  }
  return fmt::format("The whole block: {}, {}.{}", counted(tree.levels.size(), "level"),
                     counted(barriers, "barrier"), cost_text(total));
}

std::optional<std::array<int, shared_banks>> bank_loads(const Timeline& timeline, size_t frame) {
  const Operation* worst = nullptr;
  for (const Step& step : timeline.steps_of(frame)) {
    for (const Operation& operation : step.operations) {
      if (operation.wavefronts > (worst != nullptr ? worst->wavefronts : 0) &&
          one_word_a_lane(operation)) {
        worst = &operation;
      }
    }
  }
  return worst != nullptr ? std::optional(words_by_bank(*timeline.trace.recording, *worst))
                          : std::nullopt;
}

std::string ranges_text(const std::vector<uint32_t>& ascending) {
  constexpr size_t longest = 70;
  std::string text;
  for (size_t first = 0, last = 0; first < ascending.size(); first = ++last) {
    if (text.size() > longest) {
      return fmt::format("{}, … {}", text, ascending.back());
    }
    while (last + 1 < ascending.size() && ascending[last + 1] == ascending[last] + 1) {
      ++last;
    }
    append(text, ", ",
           last == first ? fmt::format("{}", ascending[first])
                         : fmt::format("{}–{}", ascending[first], ascending[last]));
  }
  return text;
}

std::string cell_caption(const Timeline& timeline, const Tree& tree, CellRef at,
                         const Version& value) {
  const Recording& recording = *timeline.trace.recording;
  const Band& band = tree.band_of(at.strip);
  const size_t index = band.first_cell + at.cell;
  std::string text = band.place == Place::registers ? fmt::format("Thread {}'s value", index)
                                                    : fmt::format("{}[{}]", band.name, index);
  if (!value.defined) {
    return text + " is undefined.";
  }
  text += " = " + value_text(band, value);
  if (band.place != Place::registers) {
    const TraceBuffer& buffer = recording.buffers[band.buffer];
    const uint64_t offset = index * band.format.bytes;
    text += band.place == Place::shared ? fmt::format(" (bank {})", bank_of(buffer, offset))
                                        : fmt::format(" (sector {})", sector_of(buffer, offset));
  }
  const std::vector<uint32_t> inputs = source_elements(recording, {&value.sources, 1});
  return inputs.empty() ? text + " does not depend on any input element."
                        : fmt::format("{} comes from {}: {}.", text,
                                      counted(inputs.size(), "input"), ranges_text(inputs));
}

}  // namespace wf::stepping
