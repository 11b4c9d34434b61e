#pragma once

#include <QMainWindow>
#include <string>
#include <vector>

#include "ui/session/session.hpp"
#include "ui/shell/experiment_chooser.hpp"
#include "ui/shell/file_commands.hpp"
#include "ui/shell/opening.hpp"
#include "ui/shell/presenter.hpp"
#include "ui/shell/shared_behaviour.hpp"
#include "ui/shell/status_bar.hpp"
#include "ui/shell/workspace.hpp"

namespace wf {

class RunList;

struct WindowOptions {
  std::vector<std::string> files;
  std::string preset;  // the experiment to start on; empty for the first
  std::optional<ThemeChoice> theme;
  TableOptions table;
  std::vector<std::string> engine = EngineClient::local_command();
  std::optional<Remote> remote;  // to measure on from the start
};

/// Owns the session, and arranges the parts that show it.
class MainWindow : public QMainWindow {
 public:
  explicit MainWindow(const WindowOptions& options = {});
  ~MainWindow() override;

  Session& session() { return session_; }
  Workspace& workspace() { return *workspace_; }

  /// Whether everything on screen is up to date and every file written.
  bool idle() const;

 protected:
  void closeEvent(QCloseEvent* event) override;

 private:
  QWidget* make_left_column();

  // First, as all the others refer to it.
  Session session_;
  FileCommands files_{*this, session_};
  Opening opening_{*this, session_};
  // Before the views, whose messages are to replace its own.
  std::unique_ptr<StatusBar> status_;
  std::unique_ptr<Workspace> workspace_;
  std::unique_ptr<ExperimentChooser> experiments_;
  std::unique_ptr<Presenter> presenter_;
  std::unique_ptr<SharedBehaviour> behaviour_;
  SetupPanel* setup_ = nullptr;
  RunList* run_list_ = nullptr;
  bool warned_of_loss_ = false;
};

}  // namespace wf
