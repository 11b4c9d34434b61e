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
  bool wants_setup = false;   // beside it: the settings and the runs
  bool wants_lesson = false;  // likewise
  bool shows_runs = false;    // otherwise it gives way when an experiment is chosen
  bool edits = false;         // the user's attempts are on screen while it is in front
  QKeySequence shortcut;
};

/// In the order of their tabs. A new kind of chart is no tab, but a row of engine/plot/views.cpp.
std::vector<ViewEntry> tab_views();
/// The one that stands beside the tabs that want it.
ViewEntry side_view();

}  // namespace wf
