#include "ui/shell/status_bar.hpp"

#include <QLabel>
#include <QProgressBar>

#include "engine/text/text.hpp"
#include "engine/text/units.hpp"
#include "ui/widgets/strings.hpp"

namespace wf {

StatusBar::StatusBar(Session& session)
    : measurer_(session.measurer),
      status_(plain_label("Starting the engine…")),
      progress_(new QProgressBar) {
  status_->setObjectName("status");
  QLabel* origin = plain_label();
  origin->setProperty("role", "hint");
  origin->setMaximumWidth(520);
  for (QLabel* label : {status_, origin}) {
    label->setWordWrap(false);
    label->setContentsMargins(6, 0, 6, 0);
    label->setMinimumWidth(1);  // a long text must not widen the window
  }
  progress_->setTextVisible(false);
  progress_->setFixedWidth(260);
  setSizeGripEnabled(false);
  addWidget(progress_);
  addWidget(status_, 1);
  addPermanentWidget(origin);
  progress_->hide();

  connect(&session, &Session::told, status_, &QLabel::setText);
  connect(&session.selection, &Selection::run_replaced, this, [origin, &session] {
    const Run& run = *session.selection.run();
    origin->setText(run.points.empty() ? "" : shown(describe_origin(run)));
  });
  follow_engine();
  follow_measuring();
}

void StatusBar::follow_engine() {
  connect(&measurer_, &Measurer::moving, this, [this] {
    const auto& remote = measurer_.remote();
    status_->setText(remote ? "Connecting to " + shown(remote->name()) + "… Stop (Esc) cancels."
                            : "Starting the engine…");
  });
  connect(&measurer_, &Measurer::engine_known, this, [this] {
    if (!measurer_.running()) {
      status_->setText(measurer_.engine()->gpus.empty()
                           ? "No GPU: only the CPU kernels can be measured" +
                                 (measurer_.remote() ? where() : " here") + "."
                           : "Ready. Run (F5) measures the ticked kernels" + where() + ".");
    }
  });
  connect(&measurer_, &Measurer::problem, this, [this] {
    if (!measurer_.engine() && !measurer_.connecting()) {
      status_->setText("The engine has not started. Run tries again.");
    }
  });
}

void StatusBar::follow_measuring() {
  connect(&measurer_, &Measurer::started, this, [this] {
    measuring_time_ = {};
    points_measured_ = 0;
    progress_->setRange(0, 1);
    progress_->setValue(0);
    progress_->show();
    status_->setText("Starting" + where() + "…");
  });
  connect(&measurer_, &Measurer::progressed, this, [this](const Progress& progress) {
    progress_->setMaximum(static_cast<int>(progress.total));
    progress_->setValue(static_cast<int>(progress.done));
    status_->setText("Measuring " + shown(describe(progress)) + where());
  });
  connect(&measurer_, &Measurer::measured, this,
          [this](const RunPtr& run) { points_measured_ = run->points.size(); });
  connect(&measurer_, &Measurer::finished, this, [this](bool complete) {
    progress_->hide();
    const QString points = shown(counted(points_measured_, "point"));
    status_->setText(complete ? "Measured " + points + where() + " in " +
                                    shown(format_seconds(measuring_time_.seconds()))
                              : "Stopped, with " + points + " kept");
  });
}

QString StatusBar::where() const {
  return measurer_.remote() ? " on " + shown(measurer_.remote()->name()) : "";
}

}  // namespace wf
