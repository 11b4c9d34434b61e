#include "engine/session/lesson.hpp"

#include <QAbstractButton>
#include <QAbstractTextDocumentLayout>
#include <QLabel>
#include <QRegularExpression>
#include <QTabWidget>
#include <QTextBlock>
#include <QTextDocumentFragment>
#include <QTextEdit>
#include <QToolBar>

#include <gmock/gmock.h>

#include "engine/system/resources.hpp"
#include "tests/ui/made_up.hpp"
#include "tests/ui/window_test.hpp"
#include "ui/source/diff.hpp"
#include "ui/source/syntax.hpp"

namespace wf {
namespace {

using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

TEST(Lessons, EveryKernelHasOneWithNoSpeedInIt) {
  const QRegularExpression speed(
      R"(\d\s*(x\b|×|%(?!\s*\()|[GM]B/s|[µmn]s\b)|times (faster|slower|as fast)|twice as fast)");
  for (const KernelInfo& kernel : catalogue()) {
    SCOPED_TRACE(kernel.id);
    const std::string text(lesson_text(kernel.id).value_or(""));
    EXPECT_THAT(text, ContainsRegex("## The idea.+## What it improves.+## What still limits it.+"));
    EXPECT_EQ(speed.match(QString::fromStdString(text)).captured().toStdString(), "");
  }
  EXPECT_EQ(resources_under("resources/lessons/").size(), catalogue().size());
  EXPECT_TRUE(speed.match("It is 2.3x faster").hasMatch());
}

TEST(Lessons, ADiffLeadsFromEachBaseToItsKernel) {
  for (const KernelInfo& kernel : catalogue()) {
    const KernelInfo* base = find_kernel(kernel.builds_on);
    if (base == nullptr) {
      continue;
    }
    std::string before;
    std::string after;
    for (const SourceLine& line : diff_lines(base->source(), kernel.source())) {
      before += line.change != LineChange::added ? line.text + "\n" : "";
      after += line.change != LineChange::removed ? line.text + "\n" : "";
    }
    EXPECT_EQ(before, base->source());
    EXPECT_EQ(after, kernel.source());
  }
}

TEST(Lessons, ADiffIsShortAndFoldsWhatStays) {
  using enum LineChange;
  EXPECT_THAT(fold_unchanged(diff_lines("a\nb\nc\nd\ne\nf\n", "a\r\nb\r\nc\r\nD\r\ne\r\nf"), 1),
              ElementsAre(SourceLine{gap, 0, "2 lines unchanged"}, SourceLine{kept, 3, "c"},
                          SourceLine{removed, 0, "d"}, SourceLine{added, 4, "D"},
                          SourceLine{kept, 5, "e"}, SourceLine{kept, 6, "f"}));
}

TEST(Lessons, CodeIsColouredByKind) {
  std::vector<SpanKind> kinds;
  for (const CodeSpan& span : code_spans("if (f16 < 32) __syncwarp(); // for 2")) {
    kinds.push_back(span.kind);
  }
  using enum SpanKind;
  EXPECT_THAT(kinds, ElementsAre(keyword, plain, number, plain, cuda, plain, comment));
  kinds.clear();
  for (const CodeSpan& span : code_spans("return n // 2 * tl.sum(x)  # if", Language::python)) {
    kinds.push_back(span.kind);
  }
  EXPECT_THAT(kinds, ElementsAre(keyword, plain, number, plain, cuda, plain, comment));
}

TEST(Lessons, TheSpeedUpIsTheRunsOwn) {
  wf::Run run = run_of(
      {on_device("strided-shared", 1024, 4e-6), on_device("strided-shared", 4096, 8e-6),
       on_device("sequential-shared", 1024, 5e-6), on_device("sequential-shared", 4096, 4e-6),
       on_device("sequential-shared", 8192, 5e-6)});
  const KernelInfo& kernel = kernel_named("sequential-shared");
  EXPECT_EQ(run_facts(run, kernel, nullptr).headline, "2.00× as fast as step 5");
  EXPECT_THAT(run_facts(run, kernel, nullptr).basis, HasSubstr("4Ki f32, device time"));
  EXPECT_THAT(run_facts(run, kernel, &run.points[2]).headline, testing::StartsWith("0.80"));
  EXPECT_THAT(run_facts(run, kernel, &run.points[4]).headline, testing::EndsWith(" GB/s"));
  EXPECT_THAT(run_facts(run, kernel_named("shuffle"), nullptr).headline, HasSubstr("No result"));

  run.points[3].status = Status::wrong;
  EXPECT_THAT(run_facts(run, kernel, nullptr).headline, testing::StartsWith("0.80"));
  EXPECT_EQ(run_facts(run, kernel, &run.points[3]).headline, "No speed: this point is wrong");
}

TEST(Lessons, FiguresNameTheSettingsThatVary) {
  wf::Run run = run_of({on_device("shuffle", 4096, 8e-6), on_device("shuffle", 4096, 4e-6)});
  run.points[0].point.block = 32;
  run.points[1].point.block = 128;
  run.points.push_back(on_device("shuffle", 4096, 1e-6));  // faster, but at another task
  run.points[2].point.op = Op::max;
  const KernelInfo& kernel = kernel_named("shuffle");
  EXPECT_THAT(run_facts(run, kernel, nullptr).basis,
              HasSubstr("Sum of 4Ki f32, block 128, device time"));
  EXPECT_THAT(run_facts(run, kernel, run.points.data()).basis, HasSubstr("f32, block 32, device"));
}

class LessonPaneTest : public WindowTest {
 protected:
  LessonPaneTest() { save_preferences({.side_pane = true}, preferences_path()); }

  std::string text_of(const QString& name) const { return label(name).toStdString(); }
  std::string document(const QString& name) const {
    return find<QTextEdit>(name).toPlainText().toStdString();
  }
  std::string counts() const {
    return QTextDocumentFragment::fromHtml(label("lesson-counts"))
        .toPlainText()
        .simplified()
        .toStdString();
  }
};

TEST_F(LessonPaneTest, SetsCountsAndMeasurementsBesideTheText) {
  Measurement faster = on_device("sequential-shared", 4096, 4e-6);
  faster.usage = {.registers = 14, .shared_bytes = 1024, .occupancy = 0.75};
  start_on(run_of({on_device("strided-shared", 4096, 6e-6), faster}));
  window->session().selection.select_kernel("sequential-shared");
  wait_until_idle();
  EXPECT_THAT(document("lesson-text"), HasSubstr("no more bank conflicts."));
  EXPECT_EQ(text_of("lesson-speedup"), "1.50× as fast as step 5");
  EXPECT_TRUE(find<QLabel>("lesson-speedup").font().bold());
  EXPECT_THAT(text_of("lesson-usage"), HasSubstr("14 registers, 75% occupancy"));
  EXPECT_THAT(text_of("lesson-basis"), HasSubstr("Made-up 1000"));
  EXPECT_THAT(counts(), testing::StartsWith("Bank conflicts 105 → 0"));
  EXPECT_THAT(text_of("lesson-counts-basis"), testing::StartsWith("Simulated"));
  EXPECT_THAT(document("lesson-diff"), HasSubstr("2 * d * t"));
  EXPECT_THAT(document("lesson-source"), Not(HasSubstr("2 * d * t")));
}

TEST_F(LessonPaneTest, OpensOnAKernelOfTheRunButBesideTheStepViewOnThatViewsKernel) {
  start({.preset = "access"});
  wait_until_idle();
  EXPECT_EQ(text_of("lesson-title"), "Scattered chunks");
  EXPECT_THAT(text_of("lesson-basis"), HasSubstr("chunk"));
  press("Ctrl+2");
  wait_until_idle();
  EXPECT_EQ(text_of("lesson-title"), "7. Sequential, shared");
  press("Ctrl+1");
  wait_until_idle();
  EXPECT_EQ(text_of("lesson-title"), "Scattered chunks");
}

TEST_F(LessonPaneTest, PreviousAndNextWalkTheLadder) {
  start();
  window->session().selection.select_kernel("divergent-global");
  click("previous-lesson");
  wait_until_idle();
  EXPECT_EQ(text_of("lesson-title"), "1. CPU, sequential");
  EXPECT_FALSE(find<QAbstractButton>("previous-lesson").isEnabled());
  EXPECT_THAT(text_of("lesson-counts-basis"), HasSubstr("cannot be simulated"));
  press("Alt+Right");
  click("next-lesson");
  wait_until_idle();
  EXPECT_EQ(window->session().selection.kernel(), "divergent-shared");
  EXPECT_THAT(text_of("lesson-counts-basis"), HasSubstr("against step 2"));

  window->session().selection.select_kernel("<i>mine</i>");
  EXPECT_EQ(text_of("lesson-title"), "<i>mine</i>");
  EXPECT_THAT(document("lesson-text"), HasSubstr("no lesson"));
  EXPECT_EQ(counts(), "");
}

TEST_F(LessonPaneTest, NoCountIsBrokenOverLines) {
  start();
  window->session().selection.select_kernel("shuffle");
  find<QTabWidget>("lesson-tabs").setCurrentIndex(2);
  wait_until_idle();
  const QTextDocument& table = *find<QTextEdit>("lesson-all-counts").document();
  int numbers = 0;
  for (QTextBlock block = table.begin(); block.isValid(); block = block.next()) {
    if (!block.text().isEmpty() && block.text().at(0).isDigit()) {
      ++numbers;
      table.documentLayout()->blockBoundingRect(block);  // which lays it out
      EXPECT_EQ(block.layout()->lineCount(), 1) << block.text().toStdString();
    }
  }
  EXPECT_GT(numbers, 20);
}

TEST_F(LessonPaneTest, PresentingEnlargesTheTypeAndPutsTheControlsAway) {
  start();
  const auto title_size = [&] { return find<QLabel>("lesson-title").font().pixelSize(); };
  const int usual = title_size();
  press("F11");
  EXPECT_TRUE(window->isFullScreen());
  EXPECT_GE(title_size(), usual * 1.2);
  EXPECT_FALSE(find<QAbstractButton>("run").isVisible());
  press("F11");
  EXPECT_FALSE(window->isFullScreen());
  EXPECT_EQ(title_size(), usual);
  EXPECT_TRUE(find<QAbstractButton>("run").isVisible());
}

}  // namespace
}  // namespace wf
