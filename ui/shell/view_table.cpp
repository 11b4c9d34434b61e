#include "ui/shell/view_table.hpp"

#include "engine/plot/views.hpp"
#include "ui/views/compare/compare_page.hpp"
#include "ui/views/edit/edit_page.hpp"
#include "ui/views/lesson/lesson_pane.hpp"
#include "ui/views/results/results_page.hpp"
#include "ui/views/step/step_page.hpp"
#include "ui/views/why/why_page.hpp"
#include "ui/widgets/strings.hpp"

namespace wf {
namespace {

template <class Kind>
Page* new_page(Session& session) {
  return new Kind(session);
}

}  // namespace

std::vector<ViewEntry> tab_views() {
  std::vector<ViewEntry> views = {
      {.id = "results",
       .title = "Results",
       .make = new_page<ResultsPage>,
       .wants_setup = true,
       .wants_lesson = true,
       .shows_runs = true},
      {.id = "trace", .title = "Trace", .make = new_page<StepPage>, .wants_lesson = true},
      {.id = "edit", .title = "Edit", .make = new_page<EditPage>, .edits = true},
      {.id = "compare", .title = "Compare", .make = new_page<ComparePage>, .shows_runs = true},
      {.id = "why",
       .title = "Why",
       .make = new_page<WhyPage>,
       .wants_lesson = true,
       .shows_runs = true},
  };
  for (int number = 0; ViewEntry & view : views) {
    if (++number <= 9) {
      view.shortcut = QString("Ctrl+%1").arg(number);
    }
  }
  return views;
}

ViewEntry side_view() {
  return {.id = "lesson", .title = "Lesson", .make = new_page<LessonPane>, .shortcut = Qt::Key_F9};
}

}  // namespace wf
