// A recording cut into the pictures that a reader steps through.
#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "engine/trace/trace.hpp"

namespace wf::stepping {

/// The warps of one block running through one source line.
struct Frame {
  size_t first_step = 0;
  size_t end_step = 0;
  size_t scene = 0;
  int line = 0;  // 0 where the code is not the kernel's own
  bool barrier = false;
  bool moves_data = false;
};

/// All that one block of one launch does.
struct Scene {
  uint32_t launch = 0;
  uint32_t block = 0;
  std::vector<size_t> frames;
  size_t last_move = 0;  // the frame that completes its tree
};

/// The two accesses of a race.
struct Race {
  struct Access {
    size_t frame = 0;
    ThreadId by;
    bool write = false;
  };
  size_t fault = 0;  // in Trace::faults
  uint16_t buffer = 0;
  size_t cell = 0;
  Access earlier;
  Access later;
};

struct Timeline {
  explicit Timeline(Trace recorded);

  std::span<const Step> steps_of(size_t frame) const;
  /// The frame that shows a fault best, if its line was recorded.
  std::optional<size_t> frame_of(const Fault& fault) const;
  /// The frame to open on: that of the first fault, or else one that shows the kernel's idea.
  size_t key_frame() const;
  bool has_shuffle() const;
  /// The first block of the kernel itself, past any launch that only prepares for it.
  const Scene& main_scene() const;

  Trace trace;
  std::vector<Frame> frames;  // empty if the kernel cannot be simulated
  std::vector<Scene> scenes;
  std::vector<Race> races;

 private:
  void find_races();
};

using TimelinePtr = std::shared_ptr<const Timeline>;

/// Shuffles in a row between the same lanes carry the 32-bit pieces of one wide value.
bool same_shuffle(const Operation& a, const Operation& b);

/// How far one step goes.
enum class Stride { line, access, barrier };

/// The frames of one timeline, or of two in lock step: each waits for the other at its reads and
/// writes, at its barriers, and at the end of each block.
class Playback {
 public:
  Playback() = default;
  /// Either may be null or have no frames.
  explicit Playback(std::array<TimelinePtr, 2> timelines);

  size_t size() const { return moments_.size(); }
  size_t frame(size_t moment, size_t side) const { return moments_.at(moment).at(side); }
  /// The first moment at which that side shows that frame.
  size_t moment_of(size_t side, size_t frame) const;
  /// Whether such a step ends there.
  bool stops_at(size_t moment, Stride stride) const;
  /// `direction` is 1 or -1. Ends at the first or last moment.
  size_t step(size_t moment, Stride stride, int direction) const;
  /// The later of the sides' key frames.
  size_t key_moment() const;
  /// Those worth a slide: where data moves, and where there is a fault. None if nothing moves.
  std::vector<size_t> slides() const;

 private:
  std::array<TimelinePtr, 2> timelines_;
  std::vector<std::array<size_t, 2>> moments_;
};

}  // namespace wf::stepping
