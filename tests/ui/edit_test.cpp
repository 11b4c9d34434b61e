#include <QAbstractButton>
#include <QClipboard>
#include <QComboBox>
#include <QDir>
#include <QGuiApplication>
#include <QLineEdit>
#include <QListWidget>
#include <QMenu>
#include <QTabWidget>
#include <QTest>
#include <QTextEdit>
#include <QTreeWidget>

#include <gmock/gmock.h>

#include "engine/formats/messages.hpp"
#include "engine/session/attempts.hpp"
#include "engine/system/files.hpp"
#include "tests/support/kernel_shapes.hpp"
#include "tests/support/scratch.hpp"
#include "tests/ui/window_test.hpp"
#include "ui/views/edit/code_editor.hpp"
#include "ui/views/edit/ptx_listing.hpp"

namespace wf {
namespace {

using test::plain_kernel;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class Editing : public WindowTest {
 protected:
  void write_kernel(const UserKernel& kernel) const { write_file(file(), kernel.source); }
  std::string file() const { return path("mine.cu").toStdString(); }
  void start_on_kernel(const UserKernel& kernel, WindowOptions options = {}) {
    write_kernel(kernel);
    options.files = {file()};
    start(options);
    wait_for_engine();
  }
  void attempt() const {
    click("run");
    wait_until_idle();
  }
  CodeEditor& editor() const { return find<CodeEditor>("editor"); }

  std::string findings() const {
    std::string text;
    const auto& list = find<QListWidget>(
        window->workspace().current_page().objectName() == "edit" ? "edit-findings" : "findings");
    for (int row = 0; row < list.count(); ++row) {
      text += list.item(row)->text().toStdString() + '\n';
    }
    return text;
  }

  std::vector<std::string> attempts() const {
    std::vector<std::string> ids;
    for (const UserKernel& kernel : run().user_kernels) {
      ids.push_back(kernel.id);
    }
    return ids;
  }
};

TEST_F(Editing, OpeningCompilesNothingAndOneKeyDoesAllButTheTiming) {
  start_on_kernel(plain_kernel());
  EXPECT_EQ(editor().source(), plain_kernel().source);
  EXPECT_TRUE(find<CodeEditor>("ptx").toPlainText().isEmpty());
  EXPECT_THAT(attempts(), ElementsAre());

  press("F5");
  wait_until_idle();
  EXPECT_THAT(findings(), HasSubstr("Right, with no fault, in the simulator"));
  EXPECT_THAT(findings(), HasSubstr("Launched as total(in, out, n) on f32"));
  EXPECT_THAT(find<CodeEditor>("ptx").source(), HasSubstr("// 8: if (t < d) s[t] += s[t + d];"));
  EXPECT_THAT(label("status").toStdString(), HasSubstr("With no GPU it is not timed"));
  EXPECT_EQ(run().user_kernels.at(0).source, plain_kernel().source);
  EXPECT_EQ(find<QTreeWidget>("attempts").topLevelItem(0)->text(5), "0") << "bank conflicts";
}

TEST_F(Editing, AKernelForOneShapeGetsAnEstimateForThat) {
  start_on_kernel(plain_kernel());
  editor().replace_source(R"(__global__ void rows(const float* in, float* out) {
    out[threadIdx.x] = 0;
    for (int k = 0; k < 5000; ++k) out[threadIdx.x] += in[threadIdx.x * 5000 + k];
  }
  void go(float* a, float* b) { rows<<<1, 6>>>(a, b); })");
  attempt();
  auto& estimate = find<ChartView>("estimate");
  ASSERT_TRUE(estimate.isVisible());
  EXPECT_EQ(estimate.layout_of_chart().plots.at(0).curves.back().dots.size(), 1);
}

TEST_F(Editing, WithNoGpuAnEstimateStandsBesideRecordedCurvesAndInNoRun) {
  start_on_kernel(plain_kernel());
  type("edit-sizes", "2^12,2^24");
  attempt();
  editor().replace_source(plain_kernel("int n", "long n").source);
  attempt();
  auto& estimate = find<ChartView>("estimate");
  ASSERT_TRUE(estimate.isVisible());
  std::vector<std::string> names;
  for (const Curve& curve : estimate.chart().plots.at(0).curves) {
    names.push_back(curve.name);
  }
  EXPECT_THAT(names, ElementsAre("7. Sequential, shared", "14. Shuffle", "CUB",
                                 "mine.cu #1, estimated", "mine.cu #2, estimated"));
  EXPECT_EQ(estimate.chart().origin, "Estimated");
  EXPECT_THAT(estimate.chart().notes.back().text, HasSubstr("launch from 4Ki"));
  EXPECT_EQ(window->workspace().current_page().figure().value().title,
            "Estimate for mine.cu #2 on an H100");
  EXPECT_TRUE(std::ranges::none_of(
      run().points, [](const Measurement& m) { return m.device_time || m.call_time; }));

  const QPoint dot = estimate.layout_of_chart().plots[0].curves.back().dots.at(1).at.toPoint();
  QTest::mouseMove(&estimate, dot);
  QTest::mouseClick(&estimate, Qt::LeftButton, {}, dot);
  for (const Qt::Key key : {Qt::Key_Down, Qt::Key_Down, Qt::Key_Down, Qt::Key_Down, Qt::Key_Left}) {
    QTest::keyClick(&estimate, key);
  }
  EXPECT_FALSE(window->session().selection.point());

  editor().replace_source(plain_kernel("i < n ?", "i < n && t != 4 ?").source);
  attempt();
  EXPECT_THAT(estimate.chart().blank, HasSubstr("wrong result gets no estimate"));
}

TEST_F(Editing, TheSassTabFollowsTheArchitecture) {
  start_on_kernel(plain_kernel());
  type("edit-sizes", "2^12");
  attempt();
  find<QTabWidget>("edit-results").setCurrentIndex(2);
  wait_until_idle();
  EXPECT_THAT(find<CodeEditor>("sass").source(), HasSubstr("// total for sm_90"));
  pick("sass-arch", "sm_75");
  wait_until_idle();
  const std::string listing = find<CodeEditor>("sass").source();
  EXPECT_THAT(listing, HasSubstr("// total for sm_75"));
  EXPECT_THAT(
      listing + label("sass-message").toStdString(),
      testing::AnyOf(HasSubstr("// 7: __syncthreads();"), HasSubstr("nvdisasm was not found")));
}

TEST_F(Editing, TheNcuCommandRunsTheSelectedPointOfAKernelWithAnAwkwardName) {
  UserKernel kernel = plain_kernel();
  kernel.id = kernel.file_name = "it's $(mine).cu";
  wf::Run handed_in{.user_kernels = {kernel}};
  Measurement& m = handed_in.points.emplace_back();
  m.point.kernel = kernel.id;
  m.point.n = 3001;
  m.point.block = 64;
  m.point.cache = Cache::hot;
  m.call_time = Timing(std::vector<int64_t>{5000});
  start_on(handed_in);
  window->findChild<QAction*>("copy-ncu")->trigger();
  EXPECT_THAT(notice().toStdString(), HasSubstr("select a point"));
  window->session().selection.select_point(m.point);
  window->findChild<QAction*>("copy-ncu")->trigger();

  const std::string command = QGuiApplication::clipboard()->text().toStdString();
  EXPECT_THAT(command, HasSubstr(" --nvtx-include profiled-call/ --cache-control none "));
  // This stands in for ncu: it runs what follows its own options.
  const auto printed = test::Folder().run(
      R"(ncu() { while [ "$2" != run ]; do shift; done; "$@" --format csv; }; )" + command);
  const auto rows = test::parse_csv(printed.out);
  ASSERT_EQ(rows.size(), 1) << printed.err;
  EXPECT_EQ(rows[0].at("kernel"), kernel.id);
  EXPECT_EQ(rows[0].at("n") + ' ' + rows[0].at("block") + ' ' + rows[0].at("cache"), "3001 64 hot");
}

TEST_F(Editing, AMessageStandsOnItsLineAndMovesWithIt) {
  start_on_kernel(plain_kernel("s[t + d]", "z[t + d]"));
  attempt();
  EXPECT_THAT(findings(), HasSubstr("Line 8: identifier \"z\" is undefined"));
  EXPECT_THAT(attempts(), ElementsAre());
  editor().go_to_line(2);
  QTest::keyClick(&editor(), Qt::Key_Return);
  EXPECT_EQ(editor().message_at(8), "");
  EXPECT_THAT(editor().message_at(9).toStdString(), HasSubstr("undefined"));
}

TEST_F(Editing, AFileSavedElsewhereIsTriedBesideTheEarlierAttempts) {
  start_on_kernel(plain_kernel());
  attempt();
  const int runs = window->session().runs.rowCount({});
  // Each save puts a new file in its place, as many editors do.
  for (const char* type : {"long n", "short n"}) {
    const size_t before = attempts().size();
    write_kernel(plain_kernel("int n", type));
    wait_for("the attempt", [&] { return attempts().size() > before; });
    wait_until_idle();
  }
  attempt();
  EXPECT_THAT(attempts(), ElementsAre("mine.cu #1", "mine.cu #2", "mine.cu #3"));
  EXPECT_EQ(window->session().runs.rowCount({}), runs);

  auto& table = find<QTreeWidget>("attempts");
  table.setCurrentItem(table.topLevelItem(2));
  QTest::keyClick(&table, Qt::Key_Return);
  EXPECT_EQ(editor().source(), plain_kernel().source);
  EXPECT_EQ(label("edit-name"), "mine.cu *");
}

TEST_F(Editing, ARunHoldsOneStudentsAttemptsThoughTheirFilesHaveOneName) {
  const auto sources = [&] {
    std::vector<std::string> texts;
    std::ranges::transform(run().user_kernels, std::back_inserter(texts), &UserKernel::source);
    return texts;
  };
  const auto try_file = [&](const QString& file) {
    press("Ctrl+O");
    answer_file_dialog(file);
    attempt();
  };
  const UserKernel first = plain_kernel();
  const UserKernel second = plain_kernel("int n", "long n");
  QDir().mkpath(path("second"));
  write_file(path("second/mine.cu").toStdString(), second.source);
  start_on_kernel(first);
  attempt();
  const std::string handed_in = write_run(run());
  try_file(path("second/mine.cu"));
  EXPECT_THAT(sources(), ElementsAre(second.source));

  window.reset();
  start({.files = {handed_in}});
  wait_for_engine();
  try_file(path("second/mine.cu"));
  EXPECT_THAT(sources(), ElementsAre(second.source));

  // Its owner goes on from one of its attempts.
  press("Ctrl+O");
  answer_file_dialog(QString::fromStdString(handed_in));
  wait_until_idle();
  press("Ctrl+3");
  auto& table = find<QTreeWidget>("attempts");
  table.setCurrentItem(table.topLevelItem(0));
  QTest::keyClick(&table, Qt::Key_Return);
  QTest::keyClicks(&editor(), " ");
  attempt();
  EXPECT_THAT(sources(), ElementsAre(first.source, ' ' + first.source));
}

TEST_F(Editing, UnsavedTextOutlivesAnOutsideSaveAndTheWindow) {
  start_on_kernel(plain_kernel());
  QTest::keyClicks(&editor(), "/*mine*/");
  write_kernel(plain_kernel("int n", "long n"));
  wait_for("the new text", [&] { return editor().source().find("long n") != std::string::npos; });
  wait_until_idle();
  editor().undo();
  const std::string typed = "/*mine*/" + plain_kernel().source;
  EXPECT_EQ(editor().source(), typed);

  window.reset();
  write_file(path("other.cu").toStdString(), "// other\n");
  start({.files = {path("other.cu").toStdString()}});
  EXPECT_EQ(editor().source(), "// other\n");
  window.reset();
  start({.files = {file()}});
  EXPECT_EQ(editor().source(), typed);
  window.reset();
  start();
  press("Ctrl+3");
  EXPECT_EQ(editor().source(), typed);
  QTest::keyClick(&editor(), Qt::Key_S, Qt::ControlModifier);
  wait_until_idle();
  EXPECT_EQ(read_text_file(file()), typed);
  EXPECT_THAT(QDir(draft_folder()).entryList({"*.json"}), ElementsAre());
}

TEST_F(Editing, ADraftOfVersion1StillOpens) {
  QDir().mkpath(draft_folder());
  QFile::copy(WARPFOLD_FIXTURES "/draft-v1.json", draft_folder() + "/old.json");
  start();
  press("Ctrl+3");
  EXPECT_EQ(label("edit-name"), "draft.cu *");
  EXPECT_EQ(editor().source(), "// half done\n");
}

TEST_F(Editing, AWrongAnswerOpensInTheStepViewOnItsInput) {
  start_on_kernel(plain_kernel());
  editor().replace_source(plain_kernel("i < n ?", "i < n && t != 4 ?").source);
  attempt();
  EXPECT_THAT(findings(), HasSubstr("Wrong at length 5: expected 14, got 9"));
  press("F7");
  wait_until_idle();
  ASSERT_EQ(window->workspace().current_page().objectName(), "trace");
  EXPECT_EQ(find<QLineEdit>("step-length").text(), "5");
  EXPECT_THAT(findings(), HasSubstr("Launched as total"));
  const auto lines = find<QTextEdit>("step-source").toPlainText();
  EXPECT_TRUE(lines.contains("t != 4")) << "the unsaved text, not the file's";
  EXPECT_TRUE(window->workspace().current_page().figure());
}

TEST_F(Editing, TheExperimentComesBackAfterAnAttemptAsItWasLeft) {
  start({.preset = "ladder"});
  wait_for_engine();
  pick("size", "at 1Mi");
  tick("cub");
  const std::string title = chart().title;
  const size_t bars = chart().groups.at(0).bars.size();
  press("Ctrl+3");
  attempt();
  EXPECT_THAT(attempts(), ElementsAre("mine.cu #1"));
  press("Ctrl+1");
  EXPECT_EQ(chart().title, title);
  EXPECT_EQ(chart().groups.at(0).bars.size(), bars);
  press("Ctrl+3");
  EXPECT_THAT(attempts(), ElementsAre("mine.cu #1"));
}

TEST_F(Editing, ALessonIsAStartingPoint) {
  start();
  wait_for_engine();
  press("Ctrl+3");
  for (const QMenu* menu : find<QMenu>("starts").findChildren<QMenu*>()) {
    for (QAction* action : menu->actions()) {
      if (action->text() == "Shared atomics") {
        action->trigger();
      }
    }
  }
  attempt();
  EXPECT_THAT(findings(), HasSubstr("like the lesson histogram-shared"));
  EXPECT_THAT(attempts(), ElementsAre("my_histogram_shared.cu #1"));
}

TEST_F(Editing, AnUnsafeKernelGoesToTheGpuOnlyWhenTheUserInsists) {
  // The real engine, but for its greeting, and with every request kept.
  const EngineInfo engine{.platform = {.cub = "3.0.1"}, .gpus = {{.name = "NVIDIA First"}}};
  start_on_kernel(
      plain_kernel("i < n", "i <= n"),
      {.engine = {
           "sh", "-c",
           R"(printf '%s\n' "$0"; tee -a "$1" | CUDA_VISIBLE_DEVICES= "$2" serve | sed -u 1d)",
           to_line(message::Hello{.engine = engine}), path("jobs").toStdString(),
           sibling_program("warpfold")}});
  const auto last_job = [&] {
    return std::get<Job>(
        read_request(contents_of(path("jobs")).trimmed().split('\n').back().toStdString()));
  };
  EXPECT_FALSE(find<QAbstractButton>("edit-force").isVisible());
  type("edit-sizes", "1000");  // at whole blocks, no thread has i == n
  attempt();
  EXPECT_THAT(editor().message_at(5).toStdString(), HasSubstr("out-of-bounds"));
  EXPECT_THAT(run().points,
              testing::Contains(testing::Field(&Measurement::note, HasSubstr("not launched"))));

  click("edit-force");
  wait_until_idle();
  EXPECT_TRUE(last_job().user_kernels.at(0).forced);
  EXPECT_EQ(last_job().cases.at(0).kernel, "cub");
  EXPECT_THAT(run().points.back().note, Not(HasSubstr("not launched")));
}

TEST_F(Editing, ARunThatIsHandedInShowsItsSourceAndItsWarningAndRunsNothing) {
  UserKernel kernel = plain_kernel();
  kernel.warning = "race at <b>line</b> 8";
  wf::Run handed_in{.user_kernels = {kernel}};
  for (const uint64_t n : {1024, 2048}) {
    Measurement& m = handed_in.points.emplace_back();
    m.point.kernel = kernel.id;
    m.point.n = n;
    m.call_time = Timing(std::vector<int64_t>{5000});
  }
  start({.files = {write_run(handed_in)},
         .engine = {"sh", "-c", R"(printf '%s\n' "$0"; cat >"$1")", to_line(message::Hello{}),
                    path("jobs").toStdString()}});
  wait_for_engine();
  EXPECT_EQ(chart().plots.at(0).curves.at(0).name, "mine.cu (!)");
  EXPECT_EQ(chart().notes.back().text, "(!) mine.cu: race at <b>line</b> 8");
  press("F9");
  window->session().selection.select_kernel("mine.cu");
  wait_until_idle();
  const auto views = window->findChildren<QTextEdit*>();
  EXPECT_TRUE(std::ranges::any_of(
      views, [](const QTextEdit* view) { return view->toPlainText().contains("void total"); }));
  press("Ctrl+3");
  wait_until_idle();
  EXPECT_EQ(find<QTreeWidget>("attempts").topLevelItemCount(), 1);
  for (const int tab : {0, 1}) {
    find<QTabWidget>("edit-results").setCurrentIndex(tab);
    wait_until_idle();
    EXPECT_THAT(window->workspace().current_page().figure().value().title.toStdString(),
                HasSubstr("Sum of f32"));
  }
  EXPECT_EQ(contents_of(path("jobs")), "");
}

TEST_F(Editing, APythonFileRunsOnlyWhenAskedAndItsErrorStandsOnItsLine) {
  if (std::string_view(WARPFOLD_TEST_PYTHON).empty()) {
    GTEST_SKIP() << "Python cannot load an engine that was built with the sanitizers";
  }
  const std::string python = path("mine.py").toStdString();
  const std::string start_of_file =
      "open(__file__ + '.ran', 'w').close()\ndef reduce(x):\n    return ";
  write_file(python, start_of_file + "x.summ()\n");
  start({.files = {python},
         .engine = {"env",
                    "CUDA_VISIBLE_DEVICES=", std::string("WARPFOLD_PYTHON=") + WARPFOLD_TEST_PYTHON,
                    sibling_program("warpfold"), "serve"}});
  wait_for_engine();
  EXPECT_EQ(label("edit-name"), "mine.py");
  EXPECT_FALSE(find<QLineEdit>("edit-grid").isEnabled());
  EXPECT_FALSE(QFile::exists(path("mine.py.ran")));

  type("edit-sizes", "10,1000");
  attempt();
  EXPECT_THAT(editor().message_at(3).toStdString(), HasSubstr("AttributeError"));
  write_file(python, start_of_file + "x.sum()\n");
  wait_for("the attempt", [&] { return attempts().size() == 2; });
  wait_until_idle();
  EXPECT_THAT(findings(), HasSubstr("Right at 2 lengths"));
  EXPECT_THAT(find<QTreeWidget>("attempts").topLevelItem(0)->toolTip(2).toStdString(),
              HasSubstr("over NumPy"));
  EXPECT_EQ(editor().message_at(3), "");
}

TEST(Attempts, ABaselineIsRenewedAndAnEarlierAttemptStays) {
  const auto attempt = [](const std::string& id, const std::string& note) {
    wf::Run run{.user_kernels = {{.file_name = "k.cu", .source = id, .id = id}}};
    for (const std::string& kernel : {std::string("cub"), id}) {
      run.points.push_back({.note = note});
      run.points.back().point.kernel = kernel;
    }
    return run;
  };
  const wf::Run both = with_attempt(attempt("k.cu #1", "old"), attempt("k.cu #2", "new"));
  std::vector<std::string> points;
  std::ranges::transform(both.points, std::back_inserter(points),
                         [](const Measurement& m) { return m.point.kernel + ' ' + m.note; });
  EXPECT_THAT(points, ElementsAre("k.cu #1 old", "cub new", "k.cu #2 new"));
  wf::Run held_back = attempt("k.cu #2", "not launched");
  held_back.points.back().status = Status::skipped;
  EXPECT_EQ(std::ranges::count(with_attempt(both, held_back).points, "new", &Measurement::note), 1)
      << "a skipped point displaces no measured one";
  EXPECT_TRUE(takes_attempt(both, {}, "k.cu", Op::sum));
  EXPECT_FALSE(takes_attempt(both, {.gpu = GpuInfo{.name = "Another"}}, "k.cu", Op::sum));
  EXPECT_FALSE(takes_attempt(both, {}, "k.cu", Op::max));
}

TEST(PtxListing, InlinedCodeBelongsToTheLineThatCallsIt) {
  const PtxListing listing(
      ".entry k()\n{\n.loc 1 2 3\nmov.u32 \t%r1, 1;\n"
      ".loc 2 90 1, function_name f, inlined_at 1 1 5\nadd.s32 \t%r1, %r1, 1;\n}\n"
      ".file 1 \"k.cu\"\n.file 2 \"other.h\"\n.section .debug_str\n.b8 1\n",
      {.file_name = "k.cu", .source = "first\nsecond\n"});
  EXPECT_EQ(
      listing.text,
      ".entry k()\n{\n// 2: second\n  mov.u32 %r1, 1;\n// 1: first\n  add.s32 %r1, %r1, 1;\n}\n");
  EXPECT_THAT(listing.rows.at(1), ElementsAre(5, 6));
}

}  // namespace
}  // namespace wf
