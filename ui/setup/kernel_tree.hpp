#pragma once

#include <QTreeWidget>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "engine/core/machine.hpp"
#include "engine/core/sweep.hpp"
#include "ui/session/selection.hpp"

namespace wf {

/// The catalogue under its headings. Ticks choose what to measure, and which of the run's results
/// are drawn. The current row is the selected kernel.
class KernelTree : public QTreeWidget {
 public:
  /// `edited` is called when the user has changed the ticks.
  KernelTree(Selection& selection, std::function<void()> edited);

  /// To measure.
  std::vector<std::string> ticked() const;
  /// Ticks the sweep's kernels. One that can neither run it nor be drawn is greyed or, if it needs
  /// a GPU and there is none, left out.
  void present(const Sweep& sweep, const std::optional<EngineInfo>& engine);
  /// Closes the headings with nothing ticked, so that what is ticked comes into view.
  void fold_unticked();

 private:
  void update_rows();
  void unfold_ticked();
  void take_tick(QTreeWidgetItem* item);
  void update_headings();

  Selection& selection_;
  Sweep sweep_;
  std::optional<EngineInfo> engine_;
  std::set<std::string> in_run_;
  std::vector<QTreeWidgetItem*> kernels_;  // in the order of the catalogue
  std::function<void()> edited_;
  bool updating_ = false;
};

}  // namespace wf
