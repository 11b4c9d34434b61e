// The Trace tab as a figure, from the window or from `warpfold plot`.
#pragma once

#include "ui/picture/animation.hpp"
#include "ui/session/tracer.hpp"
#include "ui/views/step/picture.hpp"

namespace wf::stepping {

/// One kernel's picture, and the request that it was traced from.
struct Panel {
  Picture picture;
  TraceRequest request;
};

/// One or two on the same input, each with all of its width and height in view.
Figure step_figure(std::vector<Panel> panels);

/// The same kernels from start to end, with a frame wherever data moves.
Animation step_animation(std::vector<Panel> panels);

}  // namespace wf::stepping
