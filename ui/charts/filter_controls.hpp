#pragma once

#include <QToolBar>
#include <functional>
#include <memory>
#include <vector>

#include "engine/core/axis_values.hpp"

class QComboBox;
class QMenu;

namespace wf {

/// Edits a chart's filter: a menu of every axis that varies, and, for a run of many operations
/// or types, a bar with a list for each.
class FilterControls : public QToolBar {
 public:
  /// `changed` is called when the user has changed the filter.
  FilterControls(Filter& filter, std::function<void()> changed);

  /// Opens the menu, below its button in `bar`.
  QAction* add_button_to(QToolBar& bar);
  /// `in_force` is the filter with what was added to it to keep the chart legible.
  void present(std::shared_ptr<const AxisValues> axes, const Filter& in_force);

 private:
  void fill_menu();
  bool hides_any() const;
  void toggle(const Axis& axis, const std::string& value);

  Filter& filter_;
  std::function<void()> changed_;
  std::shared_ptr<const AxisValues> axes_ = std::make_shared<const AxisValues>();
  Filter in_force_;
  QMenu* menu_;
  QAction* button_ = nullptr;
  std::vector<std::pair<Axis, QComboBox*>> lists_;
};

}  // namespace wf
