#include "ui/views/step/timeline.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <ranges>
#include <set>
#include <utility>

#include "engine/core/catalogue.hpp"
#include "engine/text/text.hpp"
#include "ui/source/diff.hpp"

namespace wf::stepping {
namespace {

/// The small kernels that a launch plan runs before a lesson's own. Their lines are a header's.
bool only_prepares(const Trace& trace, uint32_t launch) {
  const std::string& entry = trace.launches.at(launch).entry;
  return find_kernel(trace.kernel) != nullptr &&
         (entry.starts_with("set_identity<") || entry.starts_with("widen<"));
}

bool acts(const Step& step) {
  return step.barrier || !step.operations.empty();
}

/// Whether a warp whose last act in a frame was `earlier` needs a new frame for this one.
bool acts_again(const Step* earlier, const Step& step) {
  return earlier != nullptr && (earlier->operations.empty() || step.operations.empty() ||
                                !same_shuffle(earlier->operations.back(), step.operations.back()));
}

/// Where a side waits for the other.
enum class Wait { no, at_access, at_barrier, at_block_end, at_end };

/// The side that has come less far moves first.
Wait earlier_of(Wait a, Wait b) {
  constexpr std::array order = {Wait::no, Wait::at_access, Wait::at_barrier, Wait::at_block_end,
                                Wait::at_end};
  return std::ranges::find(order, a) < std::ranges::find(order, b) ? a : b;
}

Wait wait_at(const Timeline* timeline, size_t frame) {
  if (timeline == nullptr || frame + 1 >= timeline->frames.size()) {
    return Wait::at_end;
  }
  if (timeline->frames[frame].scene != timeline->frames[frame + 1].scene) {
    return Wait::at_block_end;
  }
  if (timeline->frames[frame].barrier) {
    return Wait::at_barrier;
  }
  return timeline->frames[frame].moves_data ? Wait::at_access : Wait::no;
}

/// The turns of an unrolled loop, which the recording has as one step because they share a line.
std::vector<Step> turns_of(Step step) {
  std::vector<Operation> operations = std::exchange(step.operations, {});
  std::vector<Step> turns = {step};
  for (size_t i = 0; i < operations.size(); ++i) {
    const std::vector<Operation>& so_far = turns.back().operations;
    const Operation& next = operations[i];
    const bool reads_again = !so_far.empty() && so_far.back().kind == OperationKind::store &&
                             next.kind == OperationKind::load;
    const bool shuffles_again = !so_far.empty() && so_far.back().kind == OperationKind::shuffle &&
                                next.kind == OperationKind::offer && i + 1 < operations.size() &&
                                !same_shuffle(so_far.back(), operations[i + 1]);
    if (reads_again || shuffles_again) {
      turns.push_back(step);
    }
    turns.back().operations.push_back(std::move(operations[i]));
  }
  return turns;
}

/// Where several warps run such a line, all take its first turn before any takes the second.
std::vector<Step> split_into_turns(std::vector<Step> steps) {
  std::vector<Step> result;
  for (size_t first = 0, end = 0; first < steps.size(); first = end) {
    std::multimap<size_t, Step> by_turn;
    do {
      ++end;
    } while (end < steps.size() && steps[end].warp > steps[end - 1].warp &&
             steps[end].line == steps[first].line && steps[end].block == steps[first].block);
    for (Step& step : std::span(steps).subspan(first, end - first)) {
      for (size_t turn = 0; Step & part : turns_of(std::move(step))) {
        by_turn.emplace(turn++, std::move(part));
      }
    }
    std::ranges::move(std::views::values(by_turn), std::back_inserter(result));
  }
  return result;
}

struct SeenAccess {
  Race::Access access;
  uint16_t buffer = 0;
  uint32_t offset = 0;
  uint32_t interval = 0;
  size_t order = 0;  // of its operation among all
};

/// Every access to the address of a race by one of its two threads, on that thread's line.
std::vector<SeenAccess> accesses_of(const Timeline& timeline, const Fault& fault, size_t which) {
  const ThreadId by = fault.threads[which];
  const auto is_wanted = [&](const Transfer& transfer) {
    return transfer.lane == by.thread % warp_lanes &&
           fault.address.ends_with(" + " + std::to_string(transfer.offset));
  };
  std::vector<SeenAccess> found;
  size_t order = 0;
  for (size_t frame = 0; frame < timeline.frames.size(); ++frame) {
    for (const Step& step : timeline.steps_of(frame)) {
      const bool theirs = step.launch == fault.launch && step.block == by.block &&
                          step.warp == by.thread / warp_lanes &&
                          step.line == (which == 0 ? fault.line : fault.other_line);
      for (const Operation& operation : step.operations) {
        ++order;
        const auto transfer = theirs && in_memory(operation.kind)
                                  ? std::ranges::find_if(operation.transfers, is_wanted)
                                  : operation.transfers.end();
        if (transfer != operation.transfers.end()) {
          found.push_back({{frame, by, operation.kind != OperationKind::load},
                           transfer->buffer,
                           transfer->offset,
                           step.interval,
                           order});
        }
      }
    }
  }
  return found;
}

std::optional<Race> race_of(const Timeline& timeline, const Fault& fault) {
  constexpr size_t most_accesses = 1000;
  const bool one_block = fault.threads[0].block == fault.threads[1].block;
  const std::vector<SeenAccess> others = accesses_of(timeline, fault, 1);
  for (const SeenAccess& later : accesses_of(timeline, fault, 0)) {
    for (const SeenAccess& earlier : std::views::reverse(at_most(others, most_accesses))) {
      if (earlier.buffer == later.buffer && earlier.order <= later.order &&
          (earlier.access.write || later.access.write) &&
          (!one_block || earlier.interval == later.interval)) {
        const size_t bytes = timeline.trace.recording->buffers[later.buffer].format.bytes;
        return Race{0, later.buffer, later.offset / bytes, earlier.access, later.access};
      }
    }
  }
  return std::nullopt;
}

/// The lines that a lesson's kernel has changed in the one that it builds on.
std::set<int> new_lines(const Trace& trace) {
  const KernelInfo* kernel = find_kernel(trace.kernel);
  const KernelInfo* base = kernel != nullptr ? find_kernel(kernel->builds_on) : nullptr;
  std::set<int> lines;
  for (const SourceLine& line :
       base != nullptr ? diff_lines(base->source(), kernel->source()) : std::vector<SourceLine>()) {
    if (line.change == LineChange::added) {
      lines.insert(line.number);
    }
  }
  return lines;
}

bool loads_input(const Recording& recording, const Operation& operation) {
  return operation.kind == OperationKind::load && !operation.transfers.empty() &&
         recording.buffers[operation.transfers.front().buffer].is_input;
}

bool meets_undefined(const Step& step, uint32_t lane) {
  return std::ranges::any_of(step.operations, [&](const Operation& operation) {
    return std::ranges::any_of(operation.transfers, [&](const Transfer& transfer) {
      return transfer.lane == lane && transfer.undefined;
    });
  });
}

}  // namespace

bool same_shuffle(const Operation& a, const Operation& b) {
  return a.kind == OperationKind::shuffle && b.kind == a.kind &&
         std::ranges::equal(a.transfers, b.transfers, {}, &Transfer::from_lane,
                            &Transfer::from_lane);
}

Timeline::Timeline(Trace recorded) : trace(std::move(recorded)) {
  if (!trace.recording) {
    return;
  }
  trace.recording->steps = split_into_turns(std::move(trace.recording->steps));
  const std::vector<Step>& steps = trace.recording->steps;
  std::map<std::pair<uint32_t, uint32_t>, size_t> scene_of_block;
  std::map<uint32_t, const Step*> acted;  // each warp's last act in this frame
  for (size_t i = 0; i < steps.size(); ++i) {
    const Step& step = steps[i];
    const size_t scene =
        scene_of_block.try_emplace({step.launch, step.block}, scenes.size()).first->second;
    if (scene == scenes.size()) {
      scenes.push_back({.launch = step.launch, .block = step.block, .last_move = frames.size()});
    }
    const bool same_line = i > 0 && frames.back().scene == scene && steps[i - 1].line == step.line;
    if (!same_line || (acts(step) && (acts_again(acted[step.warp], step) ||
                                      step.barrier != frames.back().barrier))) {
      scenes[scene].frames.push_back(frames.size());
      frames.push_back({.first_step = i,
                        .scene = scene,
                        .line = only_prepares(trace, step.launch) ? 0 : step.line,
                        .barrier = step.barrier});
      acted.clear();
    }
    if (acts(step)) {
      acted[step.warp] = &step;
    }
    frames.back().end_step = i + 1;
    if (!step.operations.empty()) {
      frames.back().moves_data = true;
      scenes[scene].last_move = frames.size() - 1;
    }
  }
  find_races();
}

void Timeline::find_races() {
  for (size_t i = 0; i < trace.faults.size(); ++i) {
    const Fault& fault = trace.faults[i];
    if (fault.kind != FaultKind::race || fault.threads.size() < 2) {
      continue;
    }
    if (const auto race = race_of(*this, fault)) {
      races.emplace_back(*race).fault = i;
    }
  }
}

std::span<const Step> Timeline::steps_of(size_t frame) const {
  const Frame& found = frames.at(frame);
  return std::span(trace.recording->steps)
      .subspan(found.first_step, found.end_step - found.first_step);
}

std::optional<size_t> Timeline::frame_of(const Fault& fault) const {
  for (const Race& race : races) {
    if (trace.faults[race.fault] == fault) {
      return race.later.frame;
    }
  }
  const ThreadId culprit = fault.threads.empty() ? ThreadId{} : fault.threads.front();
  std::optional<size_t> best;
  int best_score = 0;
  for (size_t frame = 0; frame < frames.size(); ++frame) {
    for (const Step& step : steps_of(frame)) {
      const bool by_culprit = step.launch == fault.launch && step.block == culprit.block &&
                              step.warp == culprit.thread / warp_lanes &&
                              (step.active >> culprit.thread % warp_lanes & 1) != 0;
      const bool undefined = by_culprit && fault.kind == FaultKind::uninitialized &&
                             meets_undefined(step, culprit.thread % warp_lanes);
      const int score = 1 + (undefined ? 4 : 0) + (by_culprit ? 2 : 0) + (acts(step) ? 1 : 0);
      if (frames[frame].line == fault.line && score > best_score) {
        best = frame;
        best_score = score;
      }
    }
  }
  // A fault that ends the run may come before its line is recorded.
  return best || frames.empty() || !trace.result.empty() ? best : frames.size() - 1;
}

bool Timeline::has_shuffle() const {
  return trace.recording && std::ranges::any_of(trace.recording->steps, [](const Step& step) {
           return std::ranges::count(step.operations, OperationKind::shuffle, &Operation::kind) > 0;
         });
}

size_t Timeline::key_frame() const {
  if (const auto frame = trace.faults.empty() ? std::nullopt : frame_of(trace.faults.front())) {
    return *frame;
  }
  const Scene& scene = main_scene();
  const std::set<int> changed = new_lines(trace);
  std::map<int, int> repeats;
  for (const size_t frame : scene.frames) {
    repeats[frames[frame].line] += frames[frame].moves_data ? 1 : 0;
  }
  // Best is a line that is new, on which several threads work, in conflict, and again and again.
  // Kernels with many outputs differ most in how they read the input, so that line comes first.
  const auto interest = [&](size_t frame) {
    size_t transfers = 0;
    bool conflicts = false;
    bool reads_input = false;
    for (const Step& step : steps_of(frame)) {
      for (const Operation& operation : step.operations) {
        transfers += operation.transfers.size();
        conflicts = conflicts || operation.conflicts > 0;
        reads_input = reads_input || loads_input(*trace.recording, operation);
      }
    }
    const int line = frames[frame].line;
    return std::tuple(transfers > 0, trace.outputs > 1 && reads_input, transfers > 3,
                      changed.contains(line), conflicts, repeats[line]);
  };
  const auto best = interest(std::ranges::max(scene.frames, {}, interest));
  std::vector<size_t> alike;
  std::ranges::copy_if(scene.frames, std::back_inserter(alike),
                       [&](size_t frame) { return interest(frame) == best; });
  // By a tree's second level, its pattern can be seen.
  return alike[std::min<size_t>(alike.size() - 1, trace.outputs > 1 ? 0 : 1)];
}

const Scene& Timeline::main_scene() const {
  const auto found = std::ranges::find_if(
      scenes, [&](const Scene& scene) { return !only_prepares(trace, scene.launch); });
  return found == scenes.end() ? scenes.front() : *found;
}

Playback::Playback(std::array<TimelinePtr, 2> timelines) : timelines_(std::move(timelines)) {
  for (TimelinePtr& timeline : timelines_) {
    if (timeline && timeline->frames.empty()) {
      timeline.reset();
    }
  }
  if (!timelines_[0] && !timelines_[1]) {
    return;
  }
  for (std::array<size_t, 2> at{};;) {
    moments_.push_back(at);
    const std::array waits = {wait_at(timelines_[0].get(), at[0]),
                              wait_at(timelines_[1].get(), at[1])};
    const Wait least = earlier_of(waits[0], waits[1]);
    if (least == Wait::at_end) {
      break;
    }
    at[0] += waits[0] == least ? 1 : 0;
    at[1] += waits[1] == least ? 1 : 0;
  }
}

size_t Playback::moment_of(size_t side, size_t frame) const {
  const auto found = std::ranges::partition_point(
      moments_, [&](const std::array<size_t, 2>& at) { return at.at(side) < frame; });
  return std::min<size_t>(found - moments_.begin(), moments_.size() - 1);
}

bool Playback::stops_at(size_t moment, Stride stride) const {
  if (stride == Stride::line || moment == 0 || moment + 1 == size()) {
    return true;
  }
  Wait least = Wait::at_end;
  bool moves_data = false;
  for (size_t side = 0; side < timelines_.size(); ++side) {
    const size_t now = frame(moment, side);
    least = earlier_of(least, wait_at(timelines_[side].get(), now));
    moves_data |= timelines_[side] && timelines_[side]->frames[now].moves_data;
  }
  return least != Wait::no && (stride == Stride::barrier ? least != Wait::at_access : moves_data);
}

size_t Playback::step(size_t moment, Stride stride, int direction) const {
  while (direction > 0 ? moment + 1 < size() : moment > 0) {
    moment += direction;
    if (stops_at(moment, stride)) {
      break;
    }
  }
  return moment;
}

size_t Playback::key_moment() const {
  size_t moment = 0;
  for (size_t side = 0; side < timelines_.size(); ++side) {
    if (const TimelinePtr& timeline = timelines_[side]) {
      const size_t key = moment_of(side, timeline->key_frame());
      if (!timeline->trace.faults.empty()) {
        return key;
      }
      moment = std::max(moment, key);
    }
  }
  // One side comes to its read or write first, and waits there for the other.
  return stops_at(moment, Stride::access) ? moment : step(moment, Stride::access, 1);
}

std::vector<size_t> Playback::slides() const {
  std::set<size_t> found;
  for (size_t moment = 0; moment < size(); ++moment) {
    const auto moves = [&](size_t side) {
      return timelines_[side] && timelines_[side]->frames[frame(moment, side)].moves_data;
    };
    if (stops_at(moment, Stride::access) && (moves(0) || moves(1))) {
      found.insert(moment);
    }
  }
  for (size_t side = 0; side < timelines_.size(); ++side) {
    for (const Fault& fault :
         timelines_[side] ? std::span(timelines_[side]->trace.faults) : std::span<const Fault>()) {
      if (const auto at = timelines_[side]->frame_of(fault)) {
        found.insert(moment_of(side, *at));
      }
    }
  }
  return {found.begin(), found.end()};
}

}  // namespace wf::stepping
