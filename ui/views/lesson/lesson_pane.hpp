#pragma once

#include <map>

#include "engine/session/lesson.hpp"
#include "ui/charts/page.hpp"
#include "ui/session/background.hpp"
#include "ui/session/session.hpp"
#include "ui/session/tracer.hpp"

class QLabel;
class QTabWidget;
class QTextBrowser;

namespace wf {

class SourceView;

/// The selected kernel's lesson: its text, its figures, and its source or what changed in it.
/// Its actions go to the previous and the next lesson.
class LessonPane : public Page {
 public:
  explicit LessonPane(Session& session);

  void set_scale(double scale) override;
  bool idle() const override { return !tracer_.busy() && !fact_finder_.busy(); }

 protected:
  void showEvent(QShowEvent* event) override;
  void changeEvent(QEvent* event) override;

 private:
  /// What the simulator says of a kernel, and of its base if that can be simulated.
  struct Counted {
    Trace trace;
    std::optional<Trace> base;
  };

  QWidget* make_heading();
  QWidget* make_facts();
  /// Follows the Trace tab, if that shows this lesson's kernel; line 0 for none.
  void light(const std::string& kernel, int line);
  void stop_stepping();
  void follow_selection();
  void show_text();
  void show_source();
  void find_run_facts();
  void show_run_facts(const RunFacts& facts);
  void count();
  void show_counts();
  void show_no_counts(const QString& reason);

  Selection& selection_;
  UserKernel user_;  // has an id while the kernel is a user's
  std::string kernel_;
  std::map<std::string, Counted> counted_;
  double scale_ = 1;
  bool beside_step_ = false;  // the Trace tab is on screen
  bool stepping_ = false;     // and has lit a line

  QAction* previous_ = nullptr;
  QAction* next_ = nullptr;
  QLabel* title_ = nullptr;
  QTextBrowser* text_ = nullptr;
  QLabel* speedup_ = nullptr;
  QLabel* basis_ = nullptr;
  QLabel* usage_ = nullptr;
  QLabel* counts_basis_ = nullptr;
  QLabel* counts_ = nullptr;
  QTabWidget* tabs_ = nullptr;
  SourceView* diff_ = nullptr;
  SourceView* source_ = nullptr;
  QTextBrowser* all_counts_ = nullptr;
  Tracer tracer_;
  Background fact_finder_;
};

}  // namespace wf
