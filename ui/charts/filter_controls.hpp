#pragma once

#include <QToolBar>
#include <functional>
#include <memory>
#include <vector>

#include "engine/plot/axis_values.hpp"

class QComboBox;
class QMenu;

namespace wf {

/// Edits a chart's filter: a menu of every setting that varies, and, for a run of many operations
/// or types, a bar with a list for each.
class FilterControls : public QToolBar {
 public:
  /// `changed` is called when the user has changed either filter.
  FilterControls(Filter& filter, AxisFilter& axis_filter, std::function<void()> changed);

  /// Opens the menu, below its button in `bar`.
  QAction* add_button_to(QToolBar& bar);
  /// `in_force` is the filter with what was added to it to keep the chart legible.
  void present(std::shared_ptr<const AxisValues> axes, const Filter& in_force,
               const AxisFilter& axes_in_force);

 private:
  void fill_menu();
  void add_axis_menus();
  bool hides_any() const;
  void toggle(Setting setting, const std::string& value);

  Filter& filter_;
  AxisFilter& axis_filter_;
  std::function<void()> changed_;
  std::shared_ptr<const AxisValues> axes_ = std::make_shared<const AxisValues>();
  Filter in_force_;
  AxisFilter axes_in_force_;
  QMenu* menu_;
  QAction* button_ = nullptr;
  std::vector<std::pair<Setting, QComboBox*>> lists_;
};

}  // namespace wf
