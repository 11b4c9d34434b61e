#pragma once

#include <QSplitter>
#include <QStackedWidget>
#include <QTabBar>

#include "ui/shell/view_table.hpp"

namespace wf {

class NoticeBar;

/// The middle of the window: a tab for each view, and around the one in front what it asks for.
class Workspace : public QWidget {
 public:
  /// `setup` is the left column.
  Workspace(Session& session, QWidget* setup);

  const std::vector<ViewEntry>& views() const { return views_; }
  const ViewEntry& current_view() const { return views_.at(pages_->currentIndex()); }
  Page& page(int tab) const { return *static_cast<Page*>(pages_->widget(tab)); }
  Page& current_page() const { return page(pages_->currentIndex()); }
  Page& side_page() const { return *side_; }
  NoticeBar& notices() const { return *notices_; }
  bool presenting() const { return usual_columns_.has_value(); }
  bool idle() const;

  /// Throws an InputError for an unknown id.
  void show_view(const QString& id);
  /// Goes to the first tab, unless the one in front shows runs.
  void show_runs();
  /// Large type and no settings, for a class.
  void present(bool on);

 private:
  void show_tab(int tab);
  Page* make_page(const ViewEntry& view);
  void show_surroundings();

  Session& session_;
  std::vector<ViewEntry> views_ = tab_views();
  QWidget* setup_;
  QStackedWidget* pages_ = new QStackedWidget;
  Page* side_ = nullptr;
  QTabBar* tabs_ = new QTabBar;
  NoticeBar* notices_;

  QSplitter* columns_ = nullptr;
  std::optional<QByteArray> usual_columns_;  // while presenting
};

}  // namespace wf
