#pragma once

#include <QComboBox>
#include <functional>
#include <vector>

#include "engine/client/remote.hpp"

namespace wf {

class Measurer;

/// The GPUs of the machine that measures, and below them the machines to change to.
class GpuMenu : public QComboBox {
  Q_OBJECT

 public:
  /// A machine is put at the front of `known` once it has answered.
  GpuMenu(Measurer& measurer, std::vector<Remote>& known);

  int device() const { return device_; }

  /// With no program, takes the one that is known for the host.
  void connect_to(Remote remote);
  void ask_for_machine();

  QSize sizeHint() const override;
  QSize minimumSizeHint() const override { return sizeHint(); }

 signals:
  /// Of the connection, such as that it was lost.
  void news(const QString& text);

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

  Measurer& measurer_;
  std::vector<Remote>& known_;
  Remote last_tried_;
  std::vector<std::function<void()>> choices_;  // one for each row
  int device_ = 0;
};

}  // namespace wf
