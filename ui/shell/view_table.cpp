#include "ui/shell/view_table.hpp"

#include "engine/plot/views.hpp"
#include "ui/charts/chart_page.hpp"
#include "ui/views/compare/compare_page.hpp"
#include "ui/views/edit/edit_page.hpp"
#include "ui/views/lesson/lesson_pane.hpp"
#include "ui/views/step/step_page.hpp"
#include "ui/widgets/strings.hpp"

namespace wf {
namespace {

template <class Kind>
Page* new_page(Session& session) {
  return new Kind(session);
}

ViewEntry chart_entry(View view) {
  const auto make = [view](Session& session) {
    auto* page = new ChartPage(session.selection, view);
    QObject::connect(&session, &Session::experiment_shown, page, &ChartPage::start_from);
    return page;
  };
  return {.id = shown(id_of(view)),
          .title = shown(info_of(view).title),
          .make = make,
          .wants_setup = true,
          // Bars are a table already, and need the height.
          .wants_table = info_of(view).has_plots,
          .is_chart = true};
}

}  // namespace

std::vector<ViewEntry> tab_views() {
  std::vector<ViewEntry> views = {
      {"step", "Step", new_page<StepPage>},
      {"edit", "Edit", new_page<EditPage>},
      {"compare", "Compare", new_page<ComparePage>},
  };
  std::ranges::transform(every<View>(), std::inserter(views, views.begin()), chart_entry);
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
