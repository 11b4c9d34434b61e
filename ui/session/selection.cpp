#include "ui/session/selection.hpp"

#include <algorithm>

namespace wf {

const Measurement* Selection::measurement() const {
  if (!point_) {
    return nullptr;
  }
  const auto found = std::ranges::find(run_->points, *point_, &Measurement::point);
  return found == run_->points.end() ? nullptr : &*found;
}

Overlay Selection::overlay() const {
  return overlay_.runs.empty() ? Overlay{{run_}, {}} : overlay_;
}

void Selection::set_overlay(Overlay overlay) {
  if (overlay.runs.size() < 2) {
    overlay = {};
  }
  if (overlay != overlay_) {
    overlay_ = std::move(overlay);
    emit overlay_changed();
  }
}

void Selection::show_run(RunPtr run) {
  run_ = std::move(run);
  const bool lost = point_ && measurement() == nullptr;
  if (lost) {
    point_.reset();
  }
  emit run_replaced();
  emit run_changed();
  if (lost) {
    emit selected();
  }
}

void Selection::update_run(RunPtr run) {
  run_ = std::move(run);
  emit run_changed();
}

void Selection::select_kernel(const std::string& kernel) {
  if (kernel != kernel_) {
    kernel_ = kernel;
    point_.reset();
    emit selected();
  }
}

void Selection::select_point(const Case& point, const Run* picked_in) {
  if (point != point_ || picked_in != picked_in_) {
    picked_in_ = picked_in;
    kernel_ = point.kernel;
    point_ = point;
    emit selected();
  }
}

}  // namespace wf
