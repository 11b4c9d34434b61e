#pragma once

#include <QMainWindow>
#include <string>
#include <vector>

#include "engine/client/engine_client.hpp"
#include "engine/core/preset.hpp"
#include "ui/session/measurer.hpp"
#include "ui/session/preferences.hpp"
#include "ui/session/run_store.hpp"
#include "ui/session/selection.hpp"
#include "ui/shell/file_commands.hpp"
#include "ui/shell/opening.hpp"

class QComboBox;
class QLabel;
class QProgressBar;
class QSplitter;
class QStackedWidget;
class QTabBar;
class QToolBar;

namespace wf {

class GpuMenu;
class ChartPage;
class ComparePage;
class EditPage;
class LessonPane;
class NoticeBar;
class Page;
class PointTable;
class RunList;
class SetupPanel;
class StepPage;

struct WindowOptions {
  std::vector<std::string> files;
  std::string preset;  // the experiment to start on; empty for the first
  std::optional<ThemeChoice> theme;
  std::vector<std::string> engine = EngineClient::local_command();
  std::optional<Remote> remote;  // to measure on from the start
};

/// Arranges the parts and connects them. Its menus and tool bar are in main_window_commands.cpp.
class MainWindow : public QMainWindow {
 public:
  explicit MainWindow(const WindowOptions& options = {});
  ~MainWindow() override;

  Selection& selection() { return selection_; }
  Measurer& measurer() { return measurer_; }
  RunStore& runs() { return runs_; }
  StepPage& step_page() { return *step_; }

  /// Adds a tab, with Ctrl and its number as its key.
  void add_page(Page* page, const QString& title);
  void show_page(Page* page);
  Page& current_page() const;
  /// Puts a widget to the right of the pages, where the user can show and hide it.
  void set_side_pane(QWidget* pane, const QString& title);

  /// Whether everything on screen is up to date and every file written.
  bool idle() const;

 protected:
  void closeEvent(QCloseEvent* event) override;

 private:
  void arrange();
  QWidget* make_left_column();
  void make_status_bar();
  void connect_parts();
  void make_commands();
  void make_file_commands(QToolBar& bar);
  void make_view_commands();
  void make_help_commands();
  void add_lessons();
  void add_editing();
  void add_comparing();
  void update_comparing();
  void show_surroundings();
  void present(bool on);

  void load_experiment(const Preset& preset);
  void choose_experiment(int place);
  void show_recording();
  void repeat_run();
  void start_measuring();
  void measure(Plan plan);
  void follow_run();
  void add_machines(const std::optional<Remote>& first);
  void follow_engine();
  QString where() const;
  void end_measuring(bool complete);
  void update_commands();

  Preferences preferences_;
  Selection selection_;
  RunStore runs_;
  Measurer measurer_;
  FileCommands files_;
  Opening opening_{*this, runs_, preferences_.recent_files};
  std::string shown_preset_;  // of the run on screen
  Stopwatch measuring_time_;
  size_t points_measured_ = 0;
  bool warned_of_loss_ = false;

  NoticeBar* notices_ = nullptr;
  QLabel* experiment_text_ = nullptr;
  QSplitter* columns_ = nullptr;
  SetupPanel* setup_ = nullptr;
  RunList* run_list_ = nullptr;
  QTabBar* tabs_ = nullptr;  // above all columns, so that a tab stays put as those come and go
  QStackedWidget* pages_ = nullptr;
  std::vector<ChartPage*> charts_;  // one for each View
  PointTable* table_ = nullptr;
  StepPage* step_ = nullptr;
  ComparePage* compare_ = nullptr;
  EditPage* edit_ = nullptr;
  LessonPane* lesson_ = nullptr;
  QByteArray usual_columns_;  // while presenting
  QLabel* status_ = nullptr;
  QProgressBar* progress_ = nullptr;
  QLabel* origin_ = nullptr;

  QToolBar* tool_bar_ = nullptr;
  QMenu* view_menu_ = nullptr;
  QAction* after_pages_ = nullptr;  // in the View menu
  QComboBox* experiments_ = nullptr;
  QComboBox* recorded_gpus_ = nullptr;
  GpuMenu* gpus_ = nullptr;
  QAction* run_ = nullptr;
  QAction* stop_ = nullptr;
  QAction* presenting_ = nullptr;
  std::vector<QAction*> needing_a_run_;
};

}  // namespace wf
