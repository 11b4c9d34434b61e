#pragma once

#include <QObject>

#include "ui/session/session.hpp"
#include "ui/shell/sequence_file.hpp"

namespace wf {

class ExperimentChooser;
class Workspace;

/// Follows a clicker, and keeps a lecturer's sequence of views. Every change to the sequence is
/// written to its file at once, so there is nothing to save or to lose.
class Presenter : public QObject {
  Q_OBJECT

 public:
  Presenter(Session& session, Workspace& workspace, ExperimentChooser& experiments);

  /// 1 for PageDown, -1 for PageUp.
  void click(int direction);

  const std::vector<SavedView>& views() const { return views_; }
  /// Empty while no sequence is open.
  const QString& path() const { return path_; }
  /// Of the view on screen, or the last that was.
  int position() const { return position_; }

  void open(const QString& path);
  void close();
  /// Adds the view on screen after the current one. `path` starts a new sequence.
  void add(const QString& path = {});
  void remove(int position);
  void move(int from, int to);
  void show(int position);

 signals:
  void changed();

 private:
  SavedView view_on_screen() const;
  void apply(const SavedView& view);
  void store(std::vector<SavedView> views, const QString& path, int position);
  void attempt(const std::function<void()>& work);

  Session& session_;
  Workspace& workspace_;
  ExperimentChooser& experiments_;
  std::vector<SavedView> views_;
  QString path_;
  int position_ = -1;
};

}  // namespace wf
