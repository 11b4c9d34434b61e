#pragma once

#include <QTimer>
#include <array>

#include "ui/charts/page.hpp"
#include "ui/session/session.hpp"
#include "ui/session/tracer.hpp"
#include "ui/views/step/step_figure.hpp"
#include "ui/views/step/timeline.hpp"

class QComboBox;
class QListWidget;
class QSlider;
class QToolBar;

namespace wf {

class CaseBar;
class SourceView;
class StepView;

/// The Trace tab: the selected kernel in the simulator, alone or beside another, line by line.
class StepPage : public Page {
 public:
  explicit StepPage(Session& session);

  std::optional<Figure> figure() const override;
  std::optional<Animation> animation() const override;
  QJsonObject state() const override;
  void restore(const QJsonObject& state) override;
  bool advance(int direction) override;
  bool next_kernel(int direction) override;
  void set_scale(double scale) override;
  bool idle() const override;
  bool shows_user_kernel() const override;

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

  std::vector<stepping::Panel> panels() const;
  size_t opening_moment() const;
  void show_file(const KernelFile& file, const std::optional<TraceRequest>& input);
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

  Session& session_;
  std::array<Side, 2> sides_;
  stepping::Playback playback_;
  bool untouched_ = true;                // still on the frame that it opened on
  std::optional<size_t> wanted_moment_;  // to open on, once the traces are there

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
  QAction* all_lanes_ = nullptr;
  std::vector<QAction*> needing_frames_;
};

}  // namespace wf
