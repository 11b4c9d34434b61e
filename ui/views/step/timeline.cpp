#include "ui/views/step/timeline.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "engine/core/catalogue.hpp"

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
}

std::span<const Step> Timeline::steps_of(size_t frame) const {
  const Frame& found = frames.at(frame);
  return std::span(trace.recording->steps)
      .subspan(found.first_step, found.end_step - found.first_step);
}

std::optional<size_t> Timeline::frame_of(const Fault& fault) const {
  const ThreadId culprit = fault.threads.empty() ? ThreadId{} : fault.threads.front();
  std::optional<size_t> best;
  int best_score = 0;
  for (size_t frame = 0; frame < frames.size(); ++frame) {
    for (const Step& step : steps_of(frame)) {
      const bool by_culprit = step.launch == fault.launch && step.block == culprit.block &&
                              step.warp == culprit.thread / warp_lanes &&
                              (step.active >> culprit.thread % warp_lanes & 1) != 0;
      const int score = 1 + (by_culprit ? 2 : 0) + (acts(step) ? 1 : 0);
      if (frames[frame].line == fault.line && score > best_score) {
        best = frame;
        best_score = score;
      }
    }
  }
  return best;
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
    const Wait least = std::min(waits[0], waits[1]);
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
    least = std::min(least, wait_at(timelines_[side].get(), now));
    moves_data |= timelines_[side] && timelines_[side]->frames[now].moves_data;
  }
  return stride == Stride::barrier ? least >= Wait::at_barrier : least != Wait::no && moves_data;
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

}  // namespace wf::stepping
