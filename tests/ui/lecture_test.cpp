// The window in a lecture hall: presenting, the manual, and the lab with no mouse.
#include <QAbstractItemView>
#include <QComboBox>
#include <QDir>
#include <QHelpEvent>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QRegularExpression>
#include <QTest>
#include <QTextBlock>
#include <QTextBrowser>
#include <QToolTip>

#include <gmock/gmock.h>

#include "engine/formats/built_in.hpp"
#include "engine/system/files.hpp"
#include "engine/text/text.hpp"
#include "tests/ui/made_up.hpp"
#include "tests/ui/window_test.hpp"
#include "ui/views/step/captions.hpp"
#include "ui/views/step/step_view.hpp"

namespace wf {
namespace {

using testing::HasSubstr;

class Lecture : public WindowTest {
 protected:
  std::string tab() const { return window->workspace().current_view().id.toStdString(); }
  const stepping::Picture& picture(const char* name = "first-picture") const {
    return static_cast<StepView&>(find<QAbstractScrollArea>(name)).picture();
  }
  std::string level() const {
    return picture().tree->levels.at(picture().tree->level_at(picture().frame).value_or(0)).name;
  }
  std::string caption() const { return stepping::caption_of(picture()); }

  /// Presses a list's or a field's key, types, and presses Enter.
  void enter(const char* key, const QString& text) const {
    press(key);
    QWidget* popup = QApplication::activePopupWidget();
    QWidget* target =
        popup != nullptr ? popup->findChild<QAbstractItemView*>() : QApplication::focusWidget();
    if (popup == nullptr) {
      QTest::keyClick(target, Qt::Key_A, Qt::ControlModifier);
      QTest::keyClick(target, Qt::Key_Delete);
    } else {
      static_cast<QAbstractItemView*>(target)->keyboardSearch({});  // as after a human's pause
    }
    QTest::keyClicks(target, text);
    QTest::keyClick(target, Qt::Key_Return);
    wait_until_idle();
  }

  void open_by_keyboard(const QString& file) const {
    press("Ctrl+O");
    answer_file_dialog(file);
  }
};

TEST_F(Lecture, AClickerGoesThroughExperimentsAndThroughATrace) {
  start();
  press("PgDown");
  EXPECT_EQ(run().preset, presets()[0].id) << "only while presenting";
  press("F11");
  press("PgDown");
  press("PgDown");
  press("PgUp");
  EXPECT_EQ(run().preset, presets()[1].id);
  enter("Alt+X", "Accuracy");
  press("Alt+2");
  EXPECT_EQ(run().preset, "accuracy");
  EXPECT_EQ(chart().groups.size(), 1);
  press("F5");
  EXPECT_EQ(QApplication::activeModalWidget(), nullptr);

  press("Ctrl+2");
  EXPECT_EQ(level(), "d = 16");
  press("PgDown");
  EXPECT_EQ(level(), "d = 8");
  press("End");
  press("PgDown");
  EXPECT_EQ(picture().timeline->trace.kernel, "first-add");
  EXPECT_TRUE(window->isFullScreen());
  press("Esc");
  EXPECT_FALSE(window->isFullScreen());
}

TEST_F(Lecture, ASequenceIsSavedMovedAndPlayed) {
  QDir().mkpath(path("talk"));
  start({.preset = "ladder"});
  wait_for_engine();
  pick("recorded-gpu", "All");
  pick("size", "at 1Mi");
  tick("cub");
  const Chart ladder = chart();
  press("Ctrl+D");
  answer_file_dialog(path("talk/week3"));
  press("Ctrl+2");
  enter("Alt+K", "5.");
  enter("Alt+B", "16");
  press("Home");
  press("Ctrl+D");
  open_by_keyboard(QString::fromStdString(write_run(made_up_run("overview"), "talk/mine.json")));
  press("Ctrl+1");
  pick("metric", "Time");
  press("+");
  const Viewport zoomed = view().layout_of_chart().plots.at(0).view;
  press("Ctrl+D");
  window.reset();
  ASSERT_TRUE(QDir().rename(path("talk"), path("moved")));

  start({.files = {path("moved/week3.json").toStdString()}});
  press("Shift+F5");
  EXPECT_EQ(label("sequence-place"), "1 of 3");
  EXPECT_EQ(chart().title, ladder.title);
  EXPECT_EQ(chart().groups.at(0).bars.size(), ladder.groups.at(0).bars.size());
  press("PgDown");
  EXPECT_EQ(stepping::title_of(picture().timeline->trace), "5. Strided, shared: sum of 16 i32");
  std::string levels;  // it was saved at its start, so it is stepped through
  for (int clicks = 0; clicks < 12 && tab() == "trace"; ++clicks) {
    append(levels, ", ", level());
    press("PgDown");
  }
  EXPECT_EQ(levels, "d = 1, d = 2, d = 4, d = 8");
  EXPECT_EQ(chart().plots.at(0).y.title, "Time");
  EXPECT_NEAR(view().layout_of_chart().plots.at(0).view.x.low, zoomed.x.low, 0.01);
  press("PgDown");
  EXPECT_EQ(label("sequence-place"), "3 of 3");

  press("Esc");
  find<QAction>("arrange-sequence").trigger();
  click("earlier");
  wait_until_idle();
  EXPECT_EQ(read_sequence(path("moved/week3.json")).at(2).tab, "trace");
  click("remove");
  EXPECT_EQ(read_sequence(path("moved/week3.json")).size(), 2);
}

TEST_F(Lecture, ASequenceOfVersion1OpensLikeAnyFileAndKeepsUpWithQuickClicks) {
  start();
  open_by_keyboard(WARPFOLD_FIXTURES "/sequence-v1.json");
  EXPECT_THAT(chart().title, HasSubstr("1Mi"));
  press("F11");
  press("PgDown");
  EXPECT_EQ(label("lesson-title"), "5. Strided, shared");
  EXPECT_EQ(picture().tree->threads, 16);
  press("PgDown");
  EXPECT_EQ(tab(), "compare");
  EXPECT_THAT(window->workspace().current_page().figure()->title.toStdString(), HasSubstr("H200"));
  press("PgDown");
  find<QAction>("click-back").trigger();  // its runs are still being read at the next click
  find<QAction>("click-on").trigger();
  wait_until_idle();
  EXPECT_EQ(tab(), "edit");
}

TEST_F(Lecture, ASequenceSaysWhatItCannotHoldOrShow) {
  const auto notice_for = [&](const std::string& views) {
    write_file(path("s.json").toStdString(),
               R"({"format": "warpfold-sequence", "version": 1, "views": )" + views + "}");
    press("Ctrl+Shift+O");
    answer_file_dialog(path("s.json"));
    return notice().toStdString();
  };
  start();
  EXPECT_THAT(notice_for("[{"), HasSubstr("is not JSON"));
  EXPECT_THAT(notice_for("[7]"), HasSubstr("names no tab for view 1"));
  EXPECT_THAT(notice_for(R"([{"tab": "film"}])"), HasSubstr("no tab 'film'"));
  EXPECT_THAT(notice_for(R"([{"tab": "results", "runs": ["gone.json"]}])"), HasSubstr("gone.json"));
  EXPECT_THAT(notice_for(R"([{"tab": "results", "state": {"view": "pie"}}])"), HasSubstr("'pie'"));
  measure("1Ki");
  press("Ctrl+D");
  EXPECT_THAT(notice().toStdString(), HasSubstr("save this run first"));
  EXPECT_EQ(read_sequence(path("s.json")).size(), 1);
}

TEST_F(Lecture, TheManualOpensInsideTheWindowAndItsLinksLeadSomewhere) {
  start();
  press("F1");
  auto& manual = find<QTextBrowser>("manual");
  ASSERT_TRUE(manual.isVisible());
  EXPECT_EQ(manual.window(), window.get());
  const QRegularExpression link(R"(\]\(([\w./-]*\.md)?(?:#([\w-]+))?\))");
  int links = 0;
  for (const QString& page : QDir(":/docs").entryList({"*.md"})) {
    for (const auto& match : link.globalMatch(QString(contents_of(":/docs/" + page)))) {
      const QString target = match.captured(1).isEmpty() ? page : match.captured(1);
      if (!target.startsWith("..")) {
        ++links;
        emit manual.anchorClicked(QUrl(target + '#' + match.captured(2)));
        SCOPED_TRACE((page + match.captured()).toStdString());
        EXPECT_EQ(find<QComboBox>("help-page").currentData().toString(), target);
        EXPECT_EQ(manual.textCursor().position() > 0, !match.captured(2).isEmpty());
      }
    }
  }
  EXPECT_GT(links, 20);
  press("Esc");
  EXPECT_FALSE(manual.isVisible());
}

TEST_F(Lecture, TermsExplainThemselvesWhereTheyAppear) {
  const auto tip_at = [](QWidget& widget, QPoint at) {
    QHelpEvent event(QEvent::ToolTip, at, widget.mapToGlobal(at));
    QApplication::sendEvent(&widget, &event);
    return QToolTip::text().toStdString();
  };
  start({.preset = "ladder"});
  press("F9");
  EXPECT_THAT(tip_at(find<QLabel>("lesson-usage"), {5, 5}),
              HasSubstr("<b>Occupancy.</b> The warps"));
  EXPECT_THAT(tip_at(find<QLabel>("lesson-counts"), {5, 5}), HasSubstr("<b>Wavefront.</b>"));
  EXPECT_THAT(tip_at(view(), {40, 30}), HasSubstr("<b>Device time.</b>"));
  const QTextCursor term = find<QTextEdit>("lesson-text").document()->find("bank conflict");
  EXPECT_THAT(term.charFormat().toolTip().toStdString(), HasSubstr("<b>Bank conflict.</b>"));
  press("Ctrl+2");
  enter("Alt+K", "4.");
  EXPECT_THAT(tip_at(*find<QAbstractScrollArea>("first-picture").viewport(), {40, 80}),
              HasSubstr("<b>Sector.</b>"));
}

TEST_F(Lecture, TheLabIsDoneByKeyboard) {
  start();
  window->resize(1362, 730);
  wait_for_engine();
  find<QAction>("lab").trigger();
  press("Ctrl+2");
  enter("Alt+K", "3.");
  enter("Alt+B", "8");
  enter("Alt+I", "1 5 3 4 9 3 5 3");
  for (const char* key : {"End", "Ctrl+Up", "Ctrl+Up", "Ctrl+Up"}) {
    press(key);
  }
  EXPECT_EQ(caption(), "s[0] = 13 (bank 0) comes from 4 inputs: 0–3.");

  enter("Alt+I", "");
  enter("Alt+B", "256");
  enter("Alt+C", "5.");
  for (const char* key : {"Home", "Down", "Down", "Down", "Down"}) {
    press(key);
  }
  EXPECT_EQ(level(), "d = 4");
  EXPECT_THAT(caption(), HasSubstr("32 threads in 8 warps"));
  EXPECT_THAT(stepping::caption_of(picture("second-picture")), HasSubstr("32 threads in 1 warp"));
  enter("Alt+K", "4.");
  enter("Alt+C", "6.");
  EXPECT_THAT(caption(), HasSubstr("sectors"));

  EXPECT_THAT(clipped_controls(), testing::IsEmpty()) << "beside the lab's text";
  press("F1");
  enter("Alt+X", "The ladder");
  press("F9");
  press("Alt+Right");
  EXPECT_EQ(tab(), "results");
  EXPECT_THAT(label("lesson-speedup").toStdString(), HasSubstr("as fast as step 3"));

  press("Ctrl+2");
  enter("Alt+K", "7.");
  enter("Alt+T", "f32");
  enter("Alt+B", "4");
  enter("Alt+I", "1e8 1 -1e8 1");
  EXPECT_EQ(picture().timeline->trace.result, "2");

  for (const QString exercise : {"1", "2", "3"}) {
    open_by_keyboard(WARPFOLD_SOURCE_DIR "/docs/lab/exercise_" + exercise + ".cu");
    press("F5");
    press("F7");
    ASSERT_EQ(tab(), "trace");
    EXPECT_FALSE(find<QAbstractScrollArea>("second-picture").isVisible());
    const stepping::Timeline& timeline = *picture().timeline;
    EXPECT_EQ(timeline.frames[picture().frame].line, timeline.trace.faults.at(0).line);
    EXPECT_EQ(caption().starts_with("Race: thread 16 writes s[16]"), exercise == "1");
  }
  press("Ctrl+1");
  EXPECT_EQ(run().preset, "ladder");
  EXPECT_EQ(window->size(), QSize(1362, 730));
}

}  // namespace
}  // namespace wf
