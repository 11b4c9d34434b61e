#pragma once

#include <QTimer>
#include <array>

#include "ui/charts/page.hpp"
#include "ui/session/selection.hpp"
#include "ui/session/tracer.hpp"
#include "ui/views/step/timeline.hpp"

class QComboBox;
class QListWidget;
class QSlider;
class QToolBar;

namespace wf {

class CaseBar;
class SourceView;
class StepView;

/// The Step tab: the selected kernel in the simulator, alone or beside another, line by line.
class StepPage : public Page {
  Q_OBJECT

 public:
  explicit StepPage(Selection& selection);

  std::optional<Figure> figure() const override;
  bool wants_table() const override { return false; }
  bool wants_setup() const override { return false; }

  /// Steps through a kernel from a file, read anew. `input` gives the operation, block size,
  /// length and numbers; without it they stay as they are.
  void show_file(const KernelFile& file, const std::optional<TraceRequest>& input = {});
  bool shows_file() const;
  void set_scale(double scale) override;
  bool idle() const;

 signals:
  /// The first kernel has come to this line; 0 for none.
  void line_lit(const std::string& kernel, int line);
  /// It has gone from a lesson's kernel to a file's, or back.
  void origin_changed();
  /// Another tab has come to the front.
  void left();

 protected:
  void showEvent(QShowEvent* event) override;
  void hideEvent(QHideEvent* event) override;

 private:
  struct Side {
    StepView* view = nullptr;
    std::unique_ptr<Tracer> tracer;
    std::optional<TraceRequest> request;
    stepping::TimelinePtr timeline;

    bool has_frames() const { return timeline && !timeline->frames.empty(); }
  };

  QAction* add_command(QToolBar* bar, const char* name, const QString& text,
                       const QList<QKeySequence>& keys, const std::function<void()>& work);
  QToolBar* make_transport();
  void add_display_commands(QToolBar* bar);
  void add_pick_keys();

  void refresh();
  void trace(size_t number, const std::optional<TraceRequest>& request);
  void take(size_t number, stepping::TimelinePtr timeline, const QString& message);
  void list_findings();
  void go_to_finding(int row);

  size_t moment() const;
  void go_to(size_t target);
  void step(stepping::Stride stride, int direction);
  void play(bool on);
  void play_on();
  void show_moment();

  std::array<Side, 2> sides_;
  stepping::Playback playback_;
  bool untouched_ = true;  // still on the finished tree that it opened on
  QTimer player_;
  CaseBar* case_bar_ = nullptr;
  QWidget* pictures_ = nullptr;
  SourceView* source_ = nullptr;
  QListWidget* findings_ = nullptr;
  QSlider* slider_ = nullptr;
  QComboBox* scenes_ = nullptr;
  QAction* scenes_slot_ = nullptr;
  QAction* play_ = nullptr;
  QAction* whole_ = nullptr;
  QAction* show_source_ = nullptr;
  QAction* debug_ptx_ = nullptr;
  std::vector<QAction*> needing_frames_;
};

}  // namespace wf
