#include "ui/shell/presenter.hpp"

#include "engine/text/errors.hpp"
#include "ui/shell/experiment_chooser.hpp"
#include "ui/shell/workspace.hpp"
#include "ui/widgets/strings.hpp"

namespace wf {

Presenter::Presenter(Session& session, Workspace& workspace, ExperimentChooser& experiments)
    : session_(session), workspace_(workspace), experiments_(experiments) {
  connect(&session.runs, &RunStore::sequence_offered, this, &Presenter::open);
}

void Presenter::attempt(const std::function<void()>& work) {
  try {
    work();
  } catch (const InputError& error) {
    emit session_.problem(shown(error.what()));
  }
  emit changed();
}

void Presenter::click(int direction) {
  Page& page = workspace_.current_page();
  if (views_.empty()) {
    if (!page.advance(direction) && !page.next_kernel(direction) &&
        workspace_.current_view().shows_runs) {
      experiments_.step(direction);
    }
    return;
  }
  const SavedView& view = views_.at(position_);
  // After a detour to another tab, the clicker steps through that first.
  const bool steps = view.state["steps"].toBool() || view.tab != workspace_.current_view().id;
  if (session_.runs.loading() || !steps || !page.advance(direction)) {
    show(position_ + direction);
  }
}

void Presenter::open(const QString& path) {
  attempt([&] {
    views_ = read_sequence(path);
    path_ = path;
    position_ = -1;
    show(0);
  });
}

void Presenter::close() {
  views_.clear();
  path_.clear();
  position_ = -1;
  emit changed();
}

void Presenter::store(std::vector<SavedView> views, const QString& path, int position) {
  write_sequence(views, path);
  views_ = std::move(views);
  path_ = path;
  position_ = std::min(position, static_cast<int>(views_.size()) - 1);
}

SavedView Presenter::view_on_screen() const {
  const Page& page = workspace_.current_page();
  const ViewEntry& tab = workspace_.current_view();
  const std::optional<Figure> figure = page.figure();
  SavedView view{.title = tab.title + (figure && !tab.edits ? ": " + figure->title : ""),
                 .tab = tab.id,
                 .kernel = QString::fromStdString(session_.selection.kernel()),
                 .lesson = session_.preferences.side_pane,
                 .table = session_.preferences.table,
                 .state = page.state()};
  const std::vector<RunPtr> runs =
      figure && tab.shows_runs ? figure->runs : session_.selection.overlay().runs;
  for (const RunPtr& run : runs) {
    const std::string path = session_.runs.path_of(*run);
    if (path.empty() && tab.shows_runs) {
      throw InputError("a sequence refers to run files, so save this run first (Ctrl+S)");
    }
    view.runs << QString::fromStdString(path);
  }
  view.runs.removeAll(QString());
  std::ranges::transform(session_.selection.hidden(), std::back_inserter(view.hidden),
                         QString::fromStdString);
  return view;
}

void Presenter::add(const QString& path) {
  attempt([&] {
    std::vector<SavedView> views = path.isEmpty() ? views_ : std::vector<SavedView>();
    const int position = path.isEmpty() ? position_ + 1 : 0;
    views.insert(views.begin() + position, view_on_screen());
    store(std::move(views), path.isEmpty() ? path_ : path, position);
    emit session_.told(QString("Saved as view %1 of %2 in %3")
                           .arg(position + 1)
                           .arg(views_.size())
                           .arg(shown(path_.toStdString())));
  });
}

void Presenter::remove(int position) {
  attempt([&] {
    std::vector<SavedView> views = views_;
    views.erase(views.begin() + position);
    store(std::move(views), path_, position);
  });
}

void Presenter::move(int from, int to) {
  attempt([&] {
    std::vector<SavedView> views = views_;
    std::swap(views.at(from), views.at(to));
    store(std::move(views), path_, to);
  });
}

void Presenter::show(int position) {
  if (position < 0 || position >= std::ssize(views_)) {
    return;
  }
  position_ = position;
  emit session_.navigated();
  const SavedView& view = views_[position];
  std::vector<std::string> paths(view.runs.size());
  std::ranges::transform(view.runs, paths.begin(), &QString::toStdString);
  if (paths.empty()) {
    apply(view);
  } else {
    session_.runs.open(paths, Arrival::browsed, [this, view, position] {
      if (position == position_) {  // a quick click may have gone on already
        apply(view);
      }
    });
  }
  emit changed();
}

void Presenter::apply(const SavedView& view) {
  attempt([&] {
    std::set<std::string> hidden;
    std::ranges::transform(view.hidden, std::inserter(hidden, hidden.end()), &QString::toStdString);
    session_.selection.hide(std::move(hidden));
    session_.selection.select_kernel(view.kernel.toStdString());
    session_.preferences.side_pane = view.lesson;
    session_.preferences.table = view.table;
    workspace_.show_view(view.tab);
    workspace_.current_page().restore(view.state);
    emit session_.changed();
  });
}

}  // namespace wf
