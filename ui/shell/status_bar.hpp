#pragma once

#include <QStatusBar>

#include "ui/session/session.hpp"

class QLabel;
class QProgressBar;

namespace wf {

/// Says what the session is doing, and where the run on screen came from.
class StatusBar : public QStatusBar {
 public:
  explicit StatusBar(Session& session);

 private:
  void follow_engine();
  void follow_measuring();
  /// " on HOST"; empty for this machine.
  QString where() const;

  const Measurer& measurer_;
  QLabel* status_;
  QProgressBar* progress_;
  Stopwatch measuring_time_;
  size_t points_measured_ = 0;
};

}  // namespace wf
