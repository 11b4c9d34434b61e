// A series of figures as one GIF, one PDF or numbered PNG files. Every failure is an InputError.
#pragma once

#include <memory>

#include "ui/picture/export.hpp"

namespace wf {

struct Animation {
  size_t size = 0;
  std::function<Figure(size_t)> frame;
};

inline constexpr size_t max_animation_frames = 1000;

/// Throws unless the name ends in .gif, .pdf or .png.
void require_animation_name(const std::string& path);

/// Draws one frame at a time, so that a window can answer in between. UI thread only.
class AnimationWriter {
 public:
  /// "tree.png" stands for "tree-01.png", "tree-02.png" and so on.
  AnimationWriter(Animation animation, const std::string& path, const PictureSettings& settings);
  AnimationWriter(const AnimationWriter&) = delete;
  AnimationWriter& operator=(const AnimationWriter&) = delete;
  ~AnimationWriter();

  /// False once the last frame is drawn and the file is written.
  bool draw_next();
  /// "frame 3 of 9", or at the end "9 frames to tree.gif".
  std::string progress() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace wf
