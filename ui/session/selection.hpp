#pragma once

#include <QObject>

#include "engine/session/selection_state.hpp"

namespace wf {

/// The selection, with its changes as signals.
class Selection : public QObject, public SelectionState {
  Q_OBJECT

 signals:
  void run_replaced() override;
  void run_changed() override;
  void overlay_changed() override;
  void hidden_changed() override;
  void selected() override;
};

}  // namespace wf
