// Uses the real window at random, and checks after every action that what is shown belongs to the
// selection. WARPFOLD_TEST_SEED tries another series of actions.
#include <QComboBox>
#include <QLabel>
#include <QTableView>
#include <QTreeWidget>
#include <random>

#include <gmock/gmock.h>

#include "engine/formats/built_in.hpp"
#include "engine/session/lesson.hpp"
#include "tests/ui/window_test.hpp"
#include "ui/views/step/step_view.hpp"

namespace wf {
namespace {

class RandomUse : public WindowTest, public testing::WithParamInterface<int> {
 protected:
  Session& session() const { return window->session(); }
  QString tab() const { return window->workspace().current_view().id; }
  size_t below(size_t count) { return random_() % count; }

  /// Returns what it did.
  std::string act() {
    constexpr std::array keys = {"Ctrl+1", "Ctrl+1", "Ctrl+2", "Ctrl+2",   "Ctrl+3",    "Ctrl+4",
                                 "Ctrl+5", "Alt+1",  "Alt+2",  "Alt+3",    "Alt+4",     "F8",
                                 "F9",     "F11",    "Ctrl+T", "Alt+Left", "Alt+Right", "Down",
                                 "Right",  "PgDown", "PgUp",   "Esc"};
    const size_t draw = below(10);
    if (draw < 2) {
      return choose_in_a_list();
    }
    if (draw == 2 && find<QTreeWidget>("kernels").isVisible() && !run().points.empty()) {
      std::string kernel = run().points[below(run().points.size())].point.kernel;
      if (find_kernel(kernel) != nullptr) {
        tick(kernel);
      }
      return "tick " + kernel;
    }
    if (draw == 3 && below(2) == 0) {
      session().runs.open({path("absent.json").toStdString()});
      wait_until_idle();
      return "open a missing file";
    }
    const char* key = keys.at(below(keys.size()));
    key = tab() == "edit" && draw > 5 ? (draw > 7 ? "F7" : "F5") : key;
    press(key);
    return key;
  }

  std::string choose_in_a_list() {
    QList<QComboBox*> lists = window->workspace().current_page().findChildren<QComboBox*>();
    lists << &find<QComboBox>("experiment") << &find<QComboBox>("experiment")
          << &find<QComboBox>("recorded-gpu");
    lists.removeIf([this](const QComboBox* list) {
      // The editor's lists would only make its kernel slow to check.
      return !list->isVisible() || !list->isEnabled() || list->count() == 0 ||
             (tab() == "edit" && window->workspace().isAncestorOf(list));
    });
    QComboBox& list = *lists[static_cast<qsizetype>(below(lists.size()))];
    const int row = static_cast<int>(below(list.count()));
    const QString item = list.itemText(row);
    if (list.model()->index(row, 0).flags().testFlag(Qt::ItemIsEnabled)) {
      list.view()->scrollTo(list.model()->index(row, 0));
      pick(list.objectName(), item);
      EXPECT_EQ(qobject_cast<QComboBox*>(window->focusWidget()), nullptr)
          << "arrows would change it";
    }
    return (list.objectName() + ": " + item).toStdString();
  }

  void check_results() const {
    const Selection& selection = session().selection;
    const Preset* preset = find_preset(run().preset);
    ASSERT_NE(preset, nullptr) << "an attempt has displaced the experiment";
    EXPECT_EQ(chart().runs, selection.overlay().runs);
    EXPECT_THAT(label("experiment-text").toStdString(), testing::AnyOf("", preset->text));
    for (const Plot& plot : chart().plots) {
      for (const Curve& curve : plot.curves) {
        EXPECT_FALSE(selection.hidden().contains(curve.kernel));
      }
    }
    std::set<std::string> seen;
    for (const Measurement& m : run().points) {
      const std::string& kernel = m.point.kernel;
      if (seen.insert(kernel).second) {
        EXPECT_FALSE(kernel_row(kernel).isHidden());
        EXPECT_EQ(kernel_row(kernel).checkState(0) == Qt::Unchecked,
                  selection.hidden().contains(kernel));
      }
    }
    if (!selection.kernel().empty()) {
      EXPECT_THAT(label("kernel-facts").toStdString(),
                  testing::StartsWith(kernel_name(selection.kernel())));
    }
    const auto& table = find<QTableView>();
    EXPECT_EQ(table.isVisible(), session().preferences.table);
    if (table.isVisible()) {
      EXPECT_EQ(table.model()->rowCount(), points_of(chart().runs).size());
    }
  }

  /// Returns whether it shows a kernel from a file.
  bool check_trace() const {
    const auto& picture =
        static_cast<StepView&>(find<QAbstractScrollArea>("first-picture")).picture();
    const bool from_file = window->workspace().current_page().shows_user_kernel();
    const std::string kernel = from_file ? "mine.cu" : kernel_in_view(session().selection);
    if (picture.timeline) {
      EXPECT_EQ(picture.timeline->trace.kernel, kernel);
    } else {
      EXPECT_THAT(picture.message.toStdString(),
                  testing::AnyOf(testing::StartsWith(kernel_name(kernel) + " cannot be simulated"),
                                 testing::StartsWith("Cannot trace")));
    }
    EXPECT_EQ(find<QComboBox>("step-kernel").currentData().toString().toStdString(),
              from_file ? "" : kernel);
    return from_file;
  }

  void check() const {
    const Selection& selection = session().selection;
    EXPECT_EQ(find<QComboBox>("experiment").currentData().toString().toStdString(), run().preset);
    const QString gpu = find<QComboBox>("recorded-gpu").currentText();
    if (run().origin == Origin::recorded && selection.overlay().runs.size() == 1) {
      EXPECT_EQ(gpu, QString::fromStdString(hardware_name(run())).section(' ', 0, 0));
    } else {
      EXPECT_EQ(gpu, run().origin == Origin::recorded ? "All" : "");
    }
    if (tab() == "results") {
      check_results();
    }
    const bool has_lesson =
        tab() == "results" || tab() == "why" || (tab() == "trace" && !check_trace());
    const std::string kernel = tab() == "trace" || !selection.kernel().empty()
                                   ? kernel_in_view(selection)
                                   : first_lesson(run());
    EXPECT_EQ(label("lesson-title").toStdString(),
              has_lesson && session().preferences.side_pane ? kernel_name(kernel) : "");
    EXPECT_TRUE(tab() == "results" || label("experiment-text").isEmpty());
    EXPECT_EQ(window->isFullScreen(), window->workspace().presenting());
    if (window->width() >= 1280) {  // the tests' full screen is smaller than any real one
      EXPECT_THAT(clipped_controls(), testing::IsEmpty());
    }
  }

  std::minstd_rand random_{
      static_cast<unsigned>(GetParam() + qEnvironmentVariableIntValue("WARPFOLD_TEST_SEED"))};
};

TEST_P(RandomUse, WhatIsShownBelongsToTheSelection) {
  start();
  wait_for_engine();
  std::string history;
  for (int turn = 0; turn < 120 && !HasFailure(); ++turn) {
    const auto place = [&] { return std::pair(tab(), tab() == "edit" ? "" : run().preset); };
    const auto before = place();
    history += act() + " · ";
    SCOPED_TRACE(history);
    check();
    if (place() != before) {
      EXPECT_EQ(notice(), "") << "a banner has stayed behind";
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomUse, testing::Values(1, 2));

}  // namespace
}  // namespace wf
