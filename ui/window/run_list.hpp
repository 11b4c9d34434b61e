#pragma once

#include <QListView>
#include <functional>

namespace wf {

class RunStore;

/// The open runs. The selected row is the one on screen.
class RunList : public QListView {
 public:
  /// `repeat` loads the settings of the run on screen.
  RunList(RunStore& store, const std::function<void()>& repeat);

  /// Asks first if that would lose measurements.
  void close_current();

 private:
  void follow_store();

  RunStore& store_;
};

}  // namespace wf
