#pragma once

#include <QTreeWidget>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "engine/core/machine.hpp"
#include "engine/core/sweep.hpp"
#include "ui/session/selection.hpp"

namespace wf {

/// The catalogue under its headings. Ticks choose what to measure; the current row is the selected
/// kernel, and one that cannot run here can still be selected and read about.
class KernelTree : public QTreeWidget {
 public:
  /// `edited` is called when the user has changed the ticks.
  KernelTree(Selection& selection, std::function<void()> edited);

  std::vector<std::string> ticked() const;
  /// Ticks the sweep's kernels, and greys those that cannot run it.
  void present(const Sweep& sweep, const std::optional<EngineInfo>& engine);
  /// Closes the headings with nothing ticked, so that what is ticked comes into view.
  void fold_unticked();

 private:
  void take_tick(QTreeWidgetItem* item);
  void update_headings();

  std::vector<QTreeWidgetItem*> kernels_;  // in the order of the catalogue
  std::function<void()> edited_;
  bool updating_ = false;
};

}  // namespace wf
