#include "engine/session/selection_state.hpp"

#include <algorithm>

#include "engine/core/catalogue.hpp"

namespace wf {

const Measurement* SelectionState::measurement() const {
  if (!point_) {
    return nullptr;
  }
  const auto found = std::ranges::find(run_->points, *point_, &Measurement::point);
  return found == run_->points.end() ? nullptr : &*found;
}

RunPtr SelectionState::picked_run() const {
  const auto picked = std::ranges::find(overlay_.runs, picked_in_, &RunPtr::get);
  return picked != overlay_.runs.end() ? *picked : run_;
}

Overlay SelectionState::overlay() const {
  return overlay_.runs.empty() ? Overlay{{run_}, {}} : overlay_;
}

void SelectionState::set_overlay(Overlay overlay) {
  if (overlay.runs.size() < 2) {
    overlay = {};
  }
  if (overlay != overlay_) {
    overlay_ = std::move(overlay);
    overlay_changed();
  }
}

void SelectionState::show_run(RunPtr run) {
  run_ = std::move(run);
  const bool kernel_lost = !kernel_.empty() && find_kernel(kernel_) == nullptr &&
                           find_user_kernel(run_->user_kernels, kernel_) == nullptr &&
                           std::ranges::none_of(run_->points, [&](const Measurement& m) {
                             return m.point.kernel == kernel_;
                           });
  const bool lost = kernel_lost || (point_ && measurement() == nullptr);
  if (lost) {
    point_.reset();
  }
  if (kernel_lost) {
    kernel_.clear();
  }
  run_replaced();
  run_changed();
  if (lost) {
    selected();
  }
}

void SelectionState::update_run(RunPtr run) {
  run_ = std::move(run);
  run_changed();
}

void SelectionState::select_kernel(const std::string& kernel) {
  if (kernel != kernel_) {
    kernel_ = kernel;
    point_.reset();
    selected();
  }
}

void SelectionState::select_point(const Case& point, const Run* picked_in) {
  if (point != point_ || picked_in != picked_in_) {
    picked_in_ = picked_in;
    kernel_ = point.kernel;
    point_ = point;
    selected();
  }
}

void SelectionState::hide(std::set<std::string> kernels) {
  if (kernels != hidden_) {
    hidden_ = std::move(kernels);
    hidden_changed();
  }
}

}  // namespace wf
