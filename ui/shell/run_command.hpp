#pragma once

#include <QObject>

#include "ui/session/session.hpp"

namespace wf {

class SetupPanel;

/// Measures what the settings say. With no GPU, it asks before CPU curves replace a recorded chart.
class RunCommand : public QObject {
 public:
  RunCommand(QWidget& window, Session& session, SetupPanel& setup);

  void run();

 private:
  void ask();

  QWidget& window_;
  Session& session_;
  SetupPanel& setup_;
  bool waiting_ = false;  // to learn whether there is a GPU
};

}  // namespace wf
