// The window's views. This table is the only part of the shell that names one.
#pragma once

#include <QKeySequence>
#include <functional>
#include <vector>

#include "ui/charts/page.hpp"
#include "ui/session/session.hpp"

namespace wf {

struct ViewEntry {
  QString id;  // its page's object name
  QString title;
  std::function<Page*(Session&)> make;
  bool wants_setup = false;  // beside it: the settings, the runs and the experiment's text
  bool wants_table = false;  // below it: the table of points
  bool is_chart = false;     // gives way to the chart that suits the next experiment
  QKeySequence shortcut;
};

/// In the order of their tabs.
std::vector<ViewEntry> tab_views();
/// The one that stands beside whichever tab is in front.
ViewEntry side_view();

}  // namespace wf
