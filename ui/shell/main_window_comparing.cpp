// The Compare tab, measuring its points again, and files that are dropped or recent.
#include <QComboBox>

#include "engine/session/measuring_again.hpp"
#include "ui/setup/gpu_menu.hpp"
#include "ui/shell/main_window.hpp"
#include "ui/views/compare/compare_page.hpp"
#include "ui/widgets/notice_bar.hpp"

namespace wf {

void MainWindow::add_comparing() {
  compare_ = new ComparePage(selection_, runs_, [this](int row, const std::vector<Case>& points) {
    // A slow point takes as few as three samples in the usual time.
    constexpr double longer = 4;
    SamplingLimits sampling = runs_.run(row)->sampling;
    sampling.point_s *= longer;
    runs_.amend_next(row);
    measure({sweeps_for(points), sampling});
  });
  add_page(compare_, "Compare");
  connect(&measurer_, &Measurer::engine_known, this, &MainWindow::update_comparing);
  connect(gpus_, &QComboBox::activated, this, &MainWindow::update_comparing);
  connect(&opening_, &Opening::problem, notices_, &NoticeBar::alarm);
}

void MainWindow::update_comparing() {
  if (measurer_.running()) {
    compare_->set_engine({}, "A measurement is under way");
  } else if (measurer_.connecting()) {
    compare_->set_engine({}, "The engine is starting");
  } else if (const auto& engine = measurer_.engine()) {
    compare_->set_engine(begin_run(*engine, gpus_->device(), {}, {}), {});
  } else {
    compare_->set_engine({}, "The engine has not started");
  }
}

}  // namespace wf
