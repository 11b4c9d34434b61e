// A user at the Trace tab, with the real simulator behind it.
#include "ui/views/step/step_page.hpp"

#include <QAbstractButton>
#include <QClipboard>
#include <QComboBox>
#include <QDir>
#include <QImageReader>
#include <QLineEdit>
#include <QListWidget>
#include <QSlider>
#include <QTest>

#include <gmock/gmock.h>

#include "engine/system/files.hpp"
#include "tests/ui/window_test.hpp"
#include "ui/source/source_view.hpp"
#include "ui/views/step/captions.hpp"
#include "ui/views/step/step_view.hpp"

namespace wf {
namespace {

using namespace stepping;
using testing::HasSubstr;
using testing::Not;

class StepTab : public WindowTest {
 protected:
  StepTab() {
    start();
    press("Ctrl+2");
  }

  StepView& picture_view(const char* name = "first-picture") const {
    return static_cast<StepView&>(find<QAbstractScrollArea>(name));
  }
  const Picture& picture() const { return picture_view().picture(); }
  const Trace& trace() const {
    if (!picture().timeline) {
      throw std::runtime_error("no trace: " + message());
    }
    return picture().timeline->trace;
  }
  const Frame& frame() const { return picture().timeline->frames[picture().frame]; }
  std::string message() const { return picture().message.toStdString(); }
  std::string picked() const {
    return picture().picked_value() != nullptr
               ? cell_caption(*picture().timeline, *picture().tree, *picture().picked,
                              *picture().picked_value())
               : "";
  }

  void enter(const QString& field, const QString& text) const {
    type(field, text);
    QTest::keyClick(&find<QLineEdit>(field), Qt::Key_Return);
    wait_until_idle();
  }
  void choose(const QString& list, const QString& item) const {
    auto& box = find<QComboBox>(list);
    box.view()->scrollTo(box.model()->index(box.findText(item), 0));
    pick(list, item);
  }
  void open_kernel(const QString& file) const {
    click("open-kernel");
    answer_file_dialog(file);
  }
  std::string exported_svg() const {
    find<QAction>("export-svg").trigger();
    answer_file_dialog(path("step.svg"));
    const QByteArray svg = contents_of(path("step.svg"));
    QFile::remove(path("step.svg"));
    return svg.toStdString();
  }
};

TEST_F(StepTab, StepsByLineAccessAndBarrierBothWays) {
  EXPECT_THAT(source_line(trace(), frame().line), HasSubstr("s[t + d]"));
  press("Home");
  EXPECT_EQ(picture().frame, 0);
  click("line-on");
  EXPECT_EQ(picture().frame, 1);
  press("Shift+Right");
  EXPECT_THAT(source_line(trace(), frame().line), HasSubstr("__syncthreads"));
  const size_t barrier = picture().frame;
  press("Down");
  EXPECT_EQ(
      frame_caption(*picture().timeline, picture().frame),
      "32 threads in 1 warp: load from s, store to s. 3 shared wavefronts, no bank conflict.");
  EXPECT_EQ(static_cast<SourceView&>(find<QTextEdit>("lesson-source")).lit_line(), frame().line);
  click("barrier-back");
  EXPECT_EQ(picture().frame, barrier);
  press("Left");
  EXPECT_EQ(picture().frame, barrier - 1);
  QTest::keyClick(&find<QSlider>("scrubber"), Qt::Key_End);
  EXPECT_EQ(picture().frame + 1, picture().timeline->frames.size());
}

TEST_F(StepTab, PlaysFromTheTopAndPauses) {
  press("Space");
  EXPECT_LT(picture().frame, picture().timeline->scenes[0].last_move);
  wait_for("two lines", [&] { return picture().frame >= 2; });
  click("play");
  const size_t paused = picture().frame;
  QTest::qWait(400);
  EXPECT_EQ(picture().frame, paused);
}

TEST_F(StepTab, TakesTypedNumbersAndTellsWhereAValueCameFrom) {
  choose("step-block", "8");
  enter("step-numbers", "-1 5, 3 4 9 3 5 3");
  EXPECT_EQ(trace().result, "31");
  press("End");
  QTest::mouseClick(picture_view().viewport(), Qt::LeftButton, {},
                    picture_view().place_of({3, 0}).center().toPoint());
  EXPECT_EQ(picked(), "s[0] = 16 (bank 0) comes from 4 inputs: 0, 2, 4, 6.");
  press("Ctrl+Up");
  press("Ctrl+Right");
  EXPECT_EQ(picked(), "s[1] = 8 (bank 1) comes from 2 inputs: 1, 5.");
  press("Backspace");
  EXPECT_EQ(picked(), "");

  enter("step-length", "20");
  choose("step-scene", "Launch 2 of 2, block 0");
  EXPECT_EQ(picture().tree->scene, 3);
}

TEST_F(StepTab, NamesBadInputAndRecovers) {
  enter("step-numbers", "1, <b>x</b>");
  EXPECT_THAT(message(), HasSubstr("<b>x</b>"));
  EXPECT_FALSE(window->workspace().current_page().figure());
  EXPECT_FALSE(find<QAbstractButton>("play").isEnabled());
  enter("step-numbers", "1");
  enter("step-length", "1Mi");
  EXPECT_THAT(message(), HasSubstr("choose 1 to 16384"));
  enter("step-length", "5");
  EXPECT_EQ(trace().result, "5");
}

TEST_F(StepTab, SharesTheSelectionAndSaysWhatItCannotSimulate) {
  choose("step-kernel", "5. Strided, shared");
  EXPECT_EQ(window->session().selection.kernel(), "strided-shared");
  window->session().selection.select_kernel("thrust");
  wait_until_idle();
  EXPECT_EQ(message(), "18. Thrust cannot be simulated: it is a library call.");
  window->session().selection.select_kernel("histogram-shared");
  wait_until_idle();
  EXPECT_EQ(trace().op, "histogram");
  EXPECT_TRUE(trace().correct);
}

TEST_F(StepTab, ShowsOnlyTheLastOfManyChoicesAndLeavesNoProcess) {
  for (const char* kernel : {"shuffle", "grid-stride", "vector-tree", "first-add"}) {
    window->session().selection.select_kernel(kernel);
  }
  wait_until_idle();
  EXPECT_EQ(trace().kernel, "first-add");

  write_file(path("endless.cu").toStdString(),
             "__global__ void k(const int* in, volatile int* out) { for (;;) { *out = *in; } }");
  emit window->session().step_asked({path("endless.cu").toStdString()}, {});
  window.reset();
  EXPECT_THAT(children_of(QCoreApplication::applicationPid()), testing::IsEmpty());
}

TEST_F(StepTab, ExportsTwoKernelsAsSimulated) {
  choose("step-beside", "5. Strided, shared");
  click("debug-ptx");
  wait_until_idle();
  click("to-start");
  click("barrier-on");
  click("access-on");
  click("line-on");
  EXPECT_TRUE(picture_view("second-picture").isVisible());
  std::string svg = exported_svg();
  EXPECT_THAT(svg, HasSubstr("7. Sequential, shared: sum of 64 i32"));
  EXPECT_THAT(svg, HasSubstr("5. Strided, shared: sum of 64 i32"));
  EXPECT_THAT(svg, HasSubstr("SIMULATED, UNOPTIMISED"));
  EXPECT_THAT(svg, Not(HasSubstr("<image")));
  EXPECT_THAT(svg, Not(HasSubstr(">1 thread<")));

  click("whole-tree");
  svg = exported_svg();
  EXPECT_THAT(svg, HasSubstr("The whole block: 8 levels, 7 barriers."));
  EXPECT_THAT(svg, HasSubstr(">1 thread<"));
  click("copy");
  wait_until_idle();
  EXPECT_EQ(QApplication::clipboard()->image().size(), default_picture_size);
}

TEST_F(StepTab, ExportsTheWholeTraceInThreeForms) {
  choose("step-block", "8");
  for (const QString ending : {"gif", "pdf", "png"}) {
    find<QAction>("animate-" + ending).trigger();
    answer_file_dialog(path("tree"));
  }
  // The load, three levels, and the result, whose load and store the compiler may separate.
  QImageReader gif(path("tree.gif"));
  EXPECT_THAT(gif.imageCount(), testing::AnyOf(5, 6));
  EXPECT_EQ(gif.size(), QSize(1280, 720));
  EXPECT_EQ(contents_of(path("tree.pdf")).count("/Type /Page\n"), gif.imageCount());
  EXPECT_EQ(QDir(path("")).entryList({"tree-*.png"}).size(), gif.imageCount());
  EXPECT_NE(QImage(path("tree-04.png")), QImage(path("tree-05.png")));
}

TEST_F(StepTab, ShowsTheFaultsOfAKernelFromAFile) {
  open_kernel(WARPFOLD_SOURCE_DIR "/docs/lab/exercise_1.cu");
  auto& findings = find<QListWidget>("findings");
  ASSERT_TRUE(findings.isVisible());
  EXPECT_THAT(findings.item(0)->text().toStdString(), testing::StartsWith("race. "));
  QTest::mouseClick(findings.viewport(), Qt::LeftButton, {},
                    findings.visualItemRect(findings.item(0)).topLeft() + QPoint(30, 5));
  EXPECT_THAT(source_line(trace(), frame().line), HasSubstr("v[t] += v[t + d]"));
  EXPECT_TRUE(find<QTextEdit>("step-source").isVisible());

  write_file(path("broken.cu").toStdString(), "__global__ void k(int* in, int* out) { oops; }");
  open_kernel(path("broken.cu"));
  EXPECT_THAT(message(), HasSubstr("\"oops\" is undefined"));
  write_file(path("broken.cu").toStdString(),
             "__global__ void k(const float* in, float* out) { *out = 0; }");
  open_kernel(path("broken.cu"));
  EXPECT_THAT(verdict(trace()), HasSubstr("wrong"));
}

TEST_F(StepTab, DrawsKernelsThatDoNothingStrayOrNeverEnd) {
  const auto verdict_on = [&](const std::string& body) {
    const std::string file = path("odd.cu").toStdString();
    write_file(file, "__global__ void k(const volatile int* in, volatile int* out) {" + body + "}");
    emit window->session().step_asked({file}, {});
    wait_until_idle();
    for (const char* keys : {"Ctrl+Up", "Home", "Down", "W", "End"}) {
      press(keys);
    }
    EXPECT_FALSE(
        to_image(*window->workspace().current_page().figure(), {960, 540}, light_theme()).isNull());
    return verdict(trace());
  };
  EXPECT_THAT(verdict_on(""), HasSubstr("wrong"));
  EXPECT_THAT(verdict_on("out[0] = in[-1 - int(threadIdx.x)];"), HasSubstr("fault"));
  EXPECT_THAT(verdict_on("out[0] = in[0]; delete new int;"), HasSubstr("simulator stopped"));
  EXPECT_THAT(verdict_on("while (threadIdx.x == 0) { *out = *in; }"),
              HasSubstr("did not reach its end"));
  EXPECT_TRUE(picture().tree->cut_short);
}

}  // namespace
}  // namespace wf
