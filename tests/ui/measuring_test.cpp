// Measuring in the window, against the real engine unless a test names a stand-in.
#include <QAbstractButton>
#include <QDir>
#include <QMessageBox>
#include <QProgressBar>
#include <QTest>
#include <QTreeWidget>
#include <csignal>

#include <gmock/gmock.h>

#include "engine/formats/messages.hpp"
#include "engine/import/open.hpp"
#include "engine/system/files.hpp"
#include "tests/ui/window_test.hpp"

namespace wf {
namespace {

using testing::HasSubstr;

class Measuring : public WindowTest {
 protected:
  /// An engine with two GPUs that takes a job, leaves it in a file, and never answers.
  void start_with_gpus() {
    const EngineInfo engine{.platform = {.cub = "3.0.1"},
                            .gpus = {{.name = "NVIDIA First"}, {.name = "NVIDIA Second"}},
                            .no_managed = "managed memory is off"};
    start({.engine = {"sh", "-c", R"(printf '%s\n' "$0"; head -n 1 >"$1"; exec sleep 600)",
                      to_line(message::Hello{.engine = engine}), path("job").toStdString()}});
    wait_for_engine();
  }
  Job job_sent() const {
    click("run");
    wait_for("the job", [&] { return contents_of(path("job")).endsWith('\n'); });
    return std::get<Job>(read_request(contents_of(path("job")).toStdString()));
  }
  bool can_run() const { return find<QAbstractButton>("run").isEnabled(); }
  std::string tip_of(const std::string& kernel) const {
    return kernel_row(kernel).toolTip(0).toStdString();
  }
};

TEST_F(Measuring, WithNoGpuItSaysSoAndMeasuresTheCpuKernels) {
  start();
  wait_for_engine();
  EXPECT_THAT(label("no-gpu").toStdString(), HasSubstr("CPU kernels can be measured"));
  EXPECT_THAT(tip_of("first-add"), HasSubstr("Cannot run"));
  EXPECT_TRUE(kernel_row("first-add").isHidden());
  tick("cpu-parallel");
  measure("1Ki,4Ki");

  EXPECT_TRUE(run().complete);
  EXPECT_THAT(run().points,
              testing::AllOf(testing::SizeIs(4),
                             testing::Each(testing::Field(&Measurement::status, Status::ok))));
  EXPECT_EQ(chart().origin, "Measured");
  EXPECT_EQ(chart().plots.at(0).curves.size(), 2U);
  EXPECT_THAT(label("status").toStdString(), HasSubstr("Measured 4 points"));
}

TEST_F(Measuring, WithNoGpuRunAsksBeforeItReplacesARecordedChart) {
  start();
  press("F5");
  wait_for("the question", [] { return QApplication::activeModalWidget() != nullptr; });
  QTest::keyClick(QApplication::activeModalWidget(), Qt::Key_Return);
  wait_until_idle();
  EXPECT_EQ(QApplication::activeModalWidget(), nullptr);
  EXPECT_FALSE(window->session().measurer.running());
  EXPECT_EQ(window->session().runs.size(), 1);
}

TEST_F(Measuring, RunSaysWhyItCannot) {
  start();
  wait_for_engine();
  type("sizes", "1Ki..lots");
  EXPECT_FALSE(can_run());
  EXPECT_THAT(label("summary").toStdString(), HasSubstr("Sizes: 'lots' is not a count"));
  type("sizes", "1Ki");
  EXPECT_TRUE(can_run());
  tick("cpu-sequential");
  EXPECT_FALSE(can_run());
  EXPECT_THAT(find<QAbstractButton>("run").toolTip().toStdString(), HasSubstr("need a GPU"));
}

TEST_F(Measuring, OwnValuesAreReduced) {
  start();
  pick("type", "i32");
  type("values", "1,5,3,4,9,3,5,3");
  measure("");
  ASSERT_EQ(run().points.size(), 1U);
  EXPECT_EQ(to_text(run().points[0].result), "33");
}

TEST_F(Measuring, ANumpyFileIsReducedAndABadOneNamed) {
  std::string header = "{'descr': '|u1', 'fortran_order': False, 'shape': (3,), }";
  header.resize(117, ' ');
  write_file(path("a.npy").toStdString(),
             std::string("\x93NUMPY\x01\x00\x76\x00", 10) + header + "\n\x01\x02\x04");
  start();
  type("input", path("absent.npy"));
  EXPECT_THAT(label("summary").toStdString(), HasSubstr("absent.npy"));
  type("input", path("a.npy"));
  measure("");
  ASSERT_EQ(run().points.size(), 1U);
  EXPECT_EQ(to_text(run().points[0].result), "7");
}

TEST_F(Measuring, TheJobIsWhatWasTickedAndChosen) {
  start_with_gpus();
  EXPECT_EQ(label("no-gpu"), "");
  EXPECT_THAT(tip_of("cub-atomic"), HasSubstr("needs CUB 3.2"));
  pick("gpu", "Second");
  pick("op", "histogram");
  for (const char* kernel : {"cpu-sequential", "histogram-lanes"}) {
    tick(kernel);
  }
  pick("memory", "pinned", true);
  pick("memory", "managed", true);
  type("sizes", "3001");

  const Job job = job_sent();
  EXPECT_EQ(job.device, 1U);
  std::vector<std::string> cases(job.cases.size());
  std::ranges::transform(job.cases, cases.begin(),
                         [](const Case& point) { return describe(point); });
  EXPECT_THAT(cases,
              testing::IsSupersetOf({"histogram-lanes, histogram of 3001 u8 in device memory",
                                     "cub, histogram of 3001 u8 in pinned memory"}));
  EXPECT_THAT(cases,
              testing::Not(testing::Contains(testing::ContainsRegex("cpu-|shuffle|managed"))));
}

TEST_F(Measuring, AnExperimentIsMeasuredWholeAndAStalledEngineStops) {
  start_with_gpus();
  pick("experiment", "Where the data lives");
  const Job job = job_sent();
  EXPECT_EQ(job.cases, expand(run().sweeps));
  EXPECT_EQ(job.sampling, run().sampling);
  press("Esc");
  wait_for("Stop", [&] { return can_run(); });
  EXPECT_EQ(run().origin, Origin::recorded);
}

TEST_F(Measuring, PointsAppearWithProgressAndStopKeepsThem) {
  start();
  start_long_sweep();
  EXPECT_THAT(label("status").toStdString(),
              testing::ContainsRegex("Measuring cpu-sequential at .* of 5001, about .* left"));
  EXPECT_GT(find<QProgressBar>().value(), 0);
  const size_t seen = run().points.size();
  // They are on disk without the window closing, as they must be to outlive a crash.
  wait_for("the recovery file", [&] {
    return !recovery_files().empty() &&
           open_run((recovery_folder() + "/" + recovery_files()[0]).toStdString()).points.size() >=
               seen;
  });
  click("stop");
  wait_for("Stop", [&] { return can_run(); });
  wait_until_idle();
  EXPECT_GE(run().points.size(), seen);
  EXPECT_THAT(chart().footer, HasSubstr("incomplete"));
  measure("1Ki");
  EXPECT_TRUE(run().complete);
}

TEST_F(Measuring, TheDeathOfTheEngineIsToldAndCostsOnePoint) {
  start();
  start_long_sweep();
  const std::vector<int> engines = children_of(QCoreApplication::applicationPid());
  ASSERT_EQ(engines.size(), 1U);
  kill(engines[0], SIGKILL);
  const auto failures = [&] {
    return std::ranges::count(run().points, Status::failed, &Measurement::status);
  };
  wait_for("a fresh engine's point",
           [&] { return failures() > 0 && run().points.back().status == Status::ok; });
  EXPECT_EQ(failures(), 1);
  EXPECT_THAT(notice().toStdString(), HasSubstr("The engine died"));
}

TEST_F(Measuring, AMissingEngineIsToldAndTheRecordedRunsStillShow) {
  start({.engine = {path("no-such-engine").toStdString()}});
  wait_for("the notice", [&] { return !notice().isEmpty(); });
  EXPECT_THAT(notice().toStdString(), HasSubstr("no-such-engine"));
  click("run");
  wait_for("the attempt", [&] { return can_run(); });
  EXPECT_EQ(chart().origin, "Recorded");
}

TEST_F(Measuring, ClosingLeavesNoProcessAndThePointsAreThereAtTheNextStart) {
  start();
  start_long_sweep();
  ASSERT_TRUE(window->close());
  const wf::Run before = run();
  window.reset();
  EXPECT_THAT(children_of(QCoreApplication::applicationPid()), testing::IsEmpty());

  start();
  EXPECT_EQ(run().points.size(), before.points.size());
  EXPECT_EQ(run().points.back().call_time, before.points.back().call_time);
  EXPECT_THAT(notice().toStdString(), HasSubstr("Restored 1 unsaved run"));
}

TEST_F(Measuring, TwoWindowsKeepTheirOwnRuns) {
  start();
  measure("1Ki");
  std::unique_ptr<MainWindow> first = std::move(window);
  start();
  EXPECT_EQ(run().origin, Origin::recorded);
  measure("2Ki");
  first.reset();
  window.reset();
  start();
  EXPECT_THAT(notice().toStdString(), HasSubstr("Restored 2 unsaved runs"));
  EXPECT_EQ(run().points.at(0).point.n, 2048U);
}

TEST_F(Measuring, OnlyASuccessfulSaveEndsTheSafekeeping) {
  start();
  measure("1Ki");
  ASSERT_TRUE(QFile::link("/dev/full", path("full.json")));
  window->session().runs.save(0, path("full.json").toStdString());
  wait_until_idle();
  EXPECT_THAT(notice().toStdString(), HasSubstr("No space left"));
  press("Ctrl+Shift+E");
  answer_file_dialog(path("table.csv"));
  EXPECT_EQ(recovery_files().size(), 1);

  click("save");
  answer_file_dialog(path("kept.json"));
  EXPECT_EQ(open_run(path("kept.json").toStdString()).points.at(0).call_time,
            run().points[0].call_time);
  EXPECT_TRUE(QDir(recovery_folder()).isEmpty());
}

TEST_F(Measuring, DiscardingAsksFirst) {
  start();
  measure("1Ki");
  for (const auto& [answer, files] :
       {std::pair{QMessageBox::Cancel, 1}, {QMessageBox::Discard, 0}}) {
    press("Ctrl+W");
    auto* question = qobject_cast<QMessageBox*>(QApplication::activeModalWidget());
    ASSERT_NE(question, nullptr);
    QTest::mouseClick(question->button(answer), Qt::LeftButton);
    wait_until_idle();
    EXPECT_EQ(recovery_files().size(), files);
  }
  EXPECT_EQ(run().origin, Origin::recorded);
}

TEST_F(Measuring, ClosingWarnsOnceIfTheMeasurementsCannotBeKept) {
  write_file(path("data").toStdString(), "a file where the folder should be");
  start();
  measure("1Ki");
  EXPECT_THAT(notice().toStdString(), HasSubstr("recovery file cannot be written"));
  EXPECT_FALSE(window->close());
  EXPECT_TRUE(window->close());
}

TEST_F(Measuring, ADamagedRecoveryFileIsNamedAndLeft) {
  QDir().mkpath(recovery_folder());
  write_file((recovery_folder() + "/damaged.json").toStdString(), "{");
  start();
  EXPECT_THAT(notice().toStdString(), HasSubstr("damaged.json"));
  EXPECT_EQ(recovery_files().size(), 1);
}

}  // namespace
}  // namespace wf
