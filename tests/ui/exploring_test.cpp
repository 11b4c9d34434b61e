// Looking at runs in the window.
#include <QAbstractItemModelTester>
#include <QAction>
#include <QClipboard>
#include <QComboBox>
#include <QDir>
#include <QHeaderView>
#include <QMenu>
#include <QTableView>
#include <QTest>
#include <QTreeWidget>

#include <gmock/gmock.h>

#include "engine/formats/built_in.hpp"
#include "engine/system/files.hpp"
#include "tests/ui/made_up.hpp"
#include "tests/ui/window_test.hpp"

namespace wf {
namespace {

using testing::HasSubstr;

class Exploring : public WindowTest {
 protected:
  /// CUB at 200 and 400 GB/s, and the tuned kernel at twice that.
  void start_small() {
    start_on(run_of({on_device("cub", 1'000'000, 20e-6), on_device("tuned", 1'000'000, 10e-6),
                     on_device("cub", 8'000'000, 80e-6), on_device("tuned", 8'000'000, 40e-6)}));
    wait_for_engine();
  }
  const PlacedPlot& plot() const { return view().layout_of_chart().plots.at(0); }
  QPoint dot(size_t curve, size_t index) const {
    return plot().curves.at(curve).dots.at(index).at.toPoint();
  }
  void point_at(QPoint at) const {
    QTest::mouseMove(window->windowHandle(), view().mapTo(window.get(), at));
  }
};

TEST_F(Exploring, TheFirstChartIsRecordedAndDoesNotWaitForTheEngine) {
  start({.engine = {"sleep", "600"}});
  EXPECT_FALSE(window->session().measurer.engine());
  EXPECT_EQ(chart().origin, "Recorded");
  EXPECT_EQ(run().preset, presets().front().id);
  EXPECT_GE(plot().curves.size(), 5U);
  EXPECT_LE(window->minimumSizeHint().width(), 1280);
  EXPECT_LE(window->minimumSizeHint().height(), 680);
}

TEST_F(Exploring, EveryExperimentShowsItsRecordedRunItsViewAndItsText) {
  start();
  for (const Preset& preset : presets()) {
    pick("experiment", QString::fromStdString(preset.title));
    EXPECT_TRUE(kernel_row(preset.sweeps[0].kernels[0]).checkState(0) == Qt::Checked);
    if (std::ranges::count(recordings(), preset.id, &RecordedRun::preset) == 0) {
      EXPECT_THAT(label("status").toStdString(), HasSubstr("has no recorded run"));
      EXPECT_THAT(run().points, testing::IsEmpty()) << "another experiment's chart would mislead";
      EXPECT_EQ(label("experiment-text").toStdString(), preset.text);
      continue;
    }
    EXPECT_EQ(run().preset, preset.id);
    EXPECT_EQ(find<QComboBox>("chart-kind").currentData().toString().toStdString(), preset.view);
    EXPECT_EQ(label("experiment-text").toStdString(), preset.text);
    EXPECT_EQ(chart().runs.at(0), window->session().selection.run());
  }
  EXPECT_EQ(window->session().runs.rowCount({}), 1);
}

TEST_F(Exploring, ATuningRunOpensOnItsHeatMap) {
  wf::Run tuned = run_of({on_device("k.cu N=1", 1024, 5e-6)});
  tuned.points[0].round = 3;
  tuned.user_kernels = {{.file_name = "k.cu", .source = ";", .id = "k.cu N=1", .tuned = {"N=1"}}};
  start_on(tuned);
  EXPECT_EQ(find<QComboBox>("chart-kind").currentText(), "Tuning");
  EXPECT_TRUE(chart().heat_map.has_value());
}

TEST_F(Exploring, AnotherGpuKeepsTheChosenMetric) {
  start();
  pick("metric", "Time");
  const QString gpu = QString::fromStdString(recordings().back().gpu).toUpper();
  const RunPtr before = window->session().selection.run();
  pick("recorded-gpu", gpu);
  EXPECT_NE(chart().runs.at(0), before);
  EXPECT_THAT(chart().title, HasSubstr(gpu.toStdString()));
  EXPECT_EQ(chart().plots.at(0).y.title, "Time");
}

TEST_F(Exploring, TheListOfGpusNamesThatOfTheRecordingOnScreen) {
  start({.files = {recordings().back().name()}});
  wait_until_idle();
  EXPECT_EQ(find<QComboBox>("recorded-gpu").currentData().toString().toStdString(),
            recordings().back().gpu);
}

TEST_F(Exploring, TheControlsChangeTheChart) {
  start_small();
  EXPECT_EQ(chart().plots[0].y.scale, Scale::log);
  click("Log y");
  wait_until_idle();
  EXPECT_EQ(chart().plots[0].y.scale, Scale::linear);
  pick("clock", "Call time");
  EXPECT_NEAR(chart().plots[0].curves[1].dots[0].y, 200, 1e-6);
  pick("metric", "Speed-up");
  pick("baseline", "over tuned");
  EXPECT_NEAR(chart().plots[0].curves[0].dots[0].y, 20.0 / 30, 1e-6);
  pick("x", "by kernel");
  pick("size", "at 1e6");
  EXPECT_THAT(chart().plots[0].x.categories, testing::ElementsAre("cub", "tuned"));
  EXPECT_THAT(chart().title, HasSubstr("1e6"));
}

TEST_F(Exploring, TheFilterShowsOnlyWhatIsTicked) {
  start_small();
  click("Filter");
  auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
  ASSERT_NE(menu, nullptr);
  menu->findChild<QMenu*>()->actions().at(1)->trigger();
  menu->close();
  wait_until_idle();
  ASSERT_EQ(chart().plots[0].curves.size(), 1U);
  EXPECT_EQ(chart().plots[0].curves[0].kernel, "tuned");
}

TEST_F(Exploring, ARunOfManyOperationsAndTypesIsBrowsedByLists) {
  start_on(made_up_run("versus"));
  EXPECT_THAT(chart().title, testing::StartsWith("Sum of f32"));
  pick("only-op", "argmin");
  pick("only-type", "i64");
  EXPECT_THAT(chart().title, testing::StartsWith("Argmin of i64"));
  EXPECT_EQ(chart().plots.at(0).curves.size(), 2U);
}

TEST_F(Exploring, PointingGivesExactValuesAndAClickSelectsEverywhere) {
  start_small();
  press("Ctrl+T");
  point_at(dot(0, 0));
  EXPECT_EQ(view().readout().value(0), "CUB: 200 GB/s");
  EXPECT_THAT(view().readout().join('\n').toStdString(), HasSubstr("Device time 20.0 µs"));

  QTest::mouseClick(&view(), Qt::LeftButton, {}, dot(1, 1));
  EXPECT_EQ(window->session().selection.measurement(), &run().points[3]);
  EXPECT_EQ(find<QTableView>().currentIndex().row(), 3);
  EXPECT_EQ(find<QTreeWidget>("kernels").currentItem(), &kernel_row("tuned"));
}

TEST_F(Exploring, PointingAtANameFadesTheOtherCurves) {
  start_small();
  const auto colour_at = [&](QPoint at) { return view().grab().toImage().pixelColor(at); };
  const QColor lifted = colour_at(dot(0, 0));
  const QColor other = colour_at(dot(1, 0));
  point_at(plot().curves[0].legend.center().toPoint());
  EXPECT_EQ(colour_at(dot(0, 0)), lifted);
  EXPECT_GT(colour_at(dot(1, 0)).lightness(), other.lightness() + 50);
}

TEST_F(Exploring, TheMouseZoomsAndADoubleClickUndoesIt) {
  start_small();
  const Viewport whole = plot().view;
  const QPoint centre = plot().area.center().toPoint();
  QTest::mousePress(&view(), Qt::LeftButton, {}, centre);
  QTest::mouseRelease(&view(), Qt::LeftButton, {}, centre + QPoint(100, 60));
  EXPECT_NEAR(plot().view.x.span(), whole.x.span() * 100 / plot().area.width(), 0.01);
  QTest::mouseDClick(&view(), Qt::LeftButton, {}, centre);
  EXPECT_EQ(plot().view, whole);
}

TEST_F(Exploring, TheKeyboardReadsPointsZoomsAndChangesTabs) {
  start_small();
  press("Ctrl+1");
  press("Down");
  EXPECT_EQ(view().readout().value(0), "Warpfold, tuned: 800 GB/s");
  press("Down");
  press("Left");
  EXPECT_EQ(view().readout().value(0), "CUB: 200 GB/s");
  const double span = plot().view.x.span();
  press("+");
  EXPECT_NEAR(plot().view.x.span(), span / 1.5, 1e-9);
  press("0");
  EXPECT_FALSE(view().zoomed());
  press("Alt+2");
  EXPECT_EQ(chart().groups.at(0).bars.size(), 2U);
}

TEST_F(Exploring, TheTableSortsByValueWithWrongResultsLast) {
  auto points = run_of({on_device("cub", 1024, 900e-6), on_device("shuffle", 1024, 1e-6),
                        on_device("tuned", 1024, 2e-3), on_device("first-add", 1024, 30e-6)});
  points.points[1].status = Status::wrong;
  start_on(points);
  press("Ctrl+T");
  auto& table = find<QTableView>();
  const QAbstractItemModelTester tester(table.model(),
                                        QAbstractItemModelTester::FailureReportingMode::Fatal);
  const auto sorted = [&] {
    QHeaderView& header = *table.horizontalHeader();
    QTest::mouseClick(header.viewport(), Qt::LeftButton, {},
                      {header.sectionViewportPosition(2) + 20, 5});
    wait_until_idle();
    std::vector<std::string> times(4);
    for (int row = 0; row < 4; ++row) {
      times[row] = table.model()->index(row, 2).data().toString().toStdString();
    }
    return times;
  };
  EXPECT_THAT(sorted(), testing::ElementsAre("30.0 µs", "900 µs", "2.00 ms", ""));
  EXPECT_THAT(sorted(), testing::ElementsAre("2.00 ms", "900 µs", "30.0 µs", ""));
}

TEST_F(Exploring, ExportsPicturesTheTableAndTheClipboard) {
  start_small();
  for (const auto& [ending, sign] : {std::pair{QString("png"), "PNG"},
                                     {"svg", "Measured 2031-05-17"},
                                     {"pdf", "%PDF"},
                                     {"csv", "tuned,sum,f32,device,8000000,ok"}}) {
    find<QAction>("export-" + ending).trigger();
    answer_file_dialog(path("out"));
    EXPECT_TRUE(contents_of(path("out." + ending)).contains(sign)) << sign;
  }
  click("copy");
  EXPECT_EQ(QGuiApplication::clipboard()->image(), QImage(path("out.png")));
}

TEST_F(Exploring, ABadFileIsNamedAndTheChartStays) {
  start_small();
  write_file(path("<b>.json").toStdString(), "{\"format\": ");
  press("Ctrl+O");
  answer_file_dialog(path("<b>.json"));
  EXPECT_THAT(notice().toStdString(), HasSubstr("<b>.json"));
  EXPECT_EQ(run().points.size(), 4U);
  press("Esc");
  EXPECT_EQ(notice(), "");
}

TEST_F(Exploring, ThemeAndSidePaneAreRemembered) {
  start();
  press("F9");
  find<QAction>("dark").trigger();
  EXPECT_EQ(view().grab().toImage().pixelColor(2, 2), dark_theme().paper);
  window->close();
  apply_theme(ThemeChoice::light);

  start();
  EXPECT_TRUE(current_theme().dark);
  EXPECT_TRUE(find<QAction>("side-pane").isChecked());
}

TEST_F(Exploring, PreferencesOfVersionOneAreRead) {
  const Preferences expected{ThemeChoice::dark, "h200", "/home/student/runs", false, false,
                             "\x01\xd9\xd0\xcb"};
  EXPECT_EQ(load_preferences(WARPFOLD_FIXTURES "/window-v1.ini"), expected);
  save_preferences(expected, path("new.ini"));
  EXPECT_EQ(load_preferences(path("new.ini")), expected);
}

TEST_F(Exploring, EverySettingOfTheFirstReleaseStillHolds) {
  QDir().mkpath(path("config/warpfold"));
  write_file(preferences_path().toStdString(),
             contents_of(WARPFOLD_FIXTURES "/window-0.1.0.ini").toStdString());
  start();
  EXPECT_TRUE(current_theme().dark);
  EXPECT_THAT(chart().title, HasSubstr("H200"));
  EXPECT_EQ(label("lesson-title"), "7. Sequential, shared");
  EXPECT_EQ(label("experiment-text"), "");
  window->close();
  const Preferences kept = load_preferences(preferences_path());
  EXPECT_EQ(kept.folder, "/home/student/runs");
  EXPECT_THAT(kept.recent_files, testing::ElementsAre("/home/student/runs/a.json", "/tmp/b.csv"));
  EXPECT_THAT(kept.machines, testing::ElementsAre(Remote{"me@server", "/opt/warpfold"}));
}

TEST_F(Exploring, TheChartHasMoreThanHalfOfALaptopsScreen) {
  start();
  window->resize(1362, 730);  // 1366x768, less the window's frame
  wait_for_engine();
  for (const Preset& preset : presets()) {
    pick("experiment", QString::fromStdString(preset.title));
    EXPECT_GT(view().width() * view().height(), 1366 * 768 / 2) << preset.id;
  }
  click("table-switch");
  click("lesson-switch");
  wait_until_idle();
  EXPECT_EQ(find<QTableView>().model()->rowCount(), run().points.size());
  EXPECT_NE(label("lesson-title"), "");
}

TEST_F(Exploring, NoControlIsClippedInAnyExperimentOrTab) {
  start();
  wait_for_engine();
  press("F9");
  for (const Preset& preset : presets()) {
    pick("experiment", QString::fromStdString(preset.title));
    EXPECT_THAT(clipped_controls(), testing::IsEmpty()) << preset.id;
  }
  window->session().selection.select_kernel("vector-tree-shuffle");
  for (const char* key : {"Ctrl+2", "Ctrl+3", "Ctrl+4", "Ctrl+5", "Ctrl+1", "Ctrl+2"}) {
    press(key);
    EXPECT_THAT(clipped_controls(), testing::IsEmpty()) << key;
  }
  for (const char* kernel : {"last-block", "column-thread", "segment-warp", "segment-tile"}) {
    window->session().selection.select_kernel(kernel);
    wait_until_idle();
    EXPECT_THAT(clipped_controls(), testing::IsEmpty()) << kernel;
  }
  find<QComboBox>("step-kernel").setFixedWidth(60);
  EXPECT_THAT(clipped_controls(), testing::Contains(HasSubstr("Segments")));
}

TEST_F(Exploring, WithNoGpuTheTicksChooseAmongTheRecordedCurves) {
  start();
  wait_for_engine();
  for (const KernelInfo& kernel : catalogue()) {
    const QTreeWidgetItem& row = kernel_row(std::string(kernel.id));
    EXPECT_TRUE(row.isHidden() || row.flags().testFlag(Qt::ItemIsUserCheckable)) << kernel.id;
  }
  EXPECT_THAT(label("kernel-facts").toStdString(), HasSubstr("as fast as step 3"));
  const auto drawn = [&](const char* kernel) {
    return std::ranges::count(chart().plots.at(0).curves, kernel, &Curve::kernel);
  };
  tick("shuffle");
  EXPECT_EQ(drawn("shuffle"), 0);
  pick("recorded-gpu", "H200");
  EXPECT_EQ(drawn("shuffle"), 0);
  EXPECT_EQ(drawn("cub"), 1);
  tick("shuffle");
  EXPECT_EQ(drawn("shuffle"), 1);
}

TEST_F(Exploring, PreferencesOfALaterVersionAreLeftAlone) {
  const char* later = "[General]\nversion=2\ntheme=dark\n";
  write_file(path("later.ini").toStdString(), later);
  EXPECT_EQ(load_preferences(path("later.ini")), Preferences());
  save_preferences({}, path("later.ini"));
  EXPECT_EQ(contents_of(path("later.ini")), later);
}

}  // namespace
}  // namespace wf
