#pragma once

#include <QWidget>
#include <optional>

#include "engine/core/sweep.hpp"
#include "engine/core/user_kernel.hpp"
#include "ui/session/tracer.hpp"

namespace wf {

/// A tab that shows what a command says of the latest attempt. It asks only while it is on screen.
class AttemptPane : public QWidget {
 public:
  struct Attempt {
    UserKernel kernel;
    Sweep sweep;
  };

  void follow(Attempt attempt) {
    attempt_ = std::move(attempt);
    ask_again();
  }
  /// There is nothing to ask about, for this reason.
  void forget(const QString& reason) {
    attempt_.reset();
    tracer_.cancel();
    show_text(reason);
  }
  bool idle() const { return !tracer_.busy(); }

 protected:
  AttemptPane() : tracer_([this](const QString& problem) { show_text(problem); }) {}

  /// The job may run on after the pane has gone, so only its result may use the pane.
  virtual Tracer::Job job_for(const Attempt& attempt) = 0;
  /// In place of an answer.
  virtual void show_text(const QString& text) = 0;

  void ask_again() {
    tracer_.cancel();
    stale_ = !isVisible();
    if (attempt_ && !stale_) {
      tracer_.start(job_for(*attempt_));
    }
  }
  void showEvent(QShowEvent* /*event*/) override {
    if (stale_) {
      ask_again();
    }
  }

 private:
  std::optional<Attempt> attempt_;
  bool stale_ = false;
  Tracer tracer_;
};

}  // namespace wf
