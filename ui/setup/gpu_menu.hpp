#pragma once

#include <QComboBox>
#include <functional>
#include <vector>

#include "engine/client/remote.hpp"

namespace wf {

class Measurer;
class Session;

/// The GPUs of the machine that measures, and below them the machines to change to.
class GpuMenu : public QComboBox {
 public:
  explicit GpuMenu(Session& session);

  /// With no program, takes the one that is known for the host.
  void connect_to(Remote remote);
  void ask_for_machine();

  QSize sizeHint() const override;
  QSize minimumSizeHint() const override { return sizeHint(); }

 protected:
  void keyPressEvent(QKeyEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;

 private:
  void follow_engine();
  void move_to(const Remote& remote);
  void forget(const std::string& host);
  void fill();
  void add_gpus();
  void add(const QString& text, std::function<void()> choose);

  Session& session_;
  Measurer& measurer_;
  std::vector<Remote>& known_;  // a machine is put at the front once it has answered
  Remote last_tried_;
  std::vector<std::function<void()>> choices_;  // one for each row
};

}  // namespace wf
