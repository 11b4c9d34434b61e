// Overlays, the Compare tab, and the ways in which files reach them.
#include <QAbstractItemModelTester>
#include <QDropEvent>
#include <QFile>
#include <QListView>
#include <QListWidget>
#include <QMenu>
#include <QMimeData>
#include <QTabWidget>
#include <QTableView>
#include <QTest>
#include <QToolButton>
#include <set>

#include <gmock/gmock.h>

#include "engine/import/open.hpp"
#include "engine/plot/overlay.hpp"
#include "tests/ui/made_up.hpp"
#include "tests/ui/window_test.hpp"

namespace wf {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

wf::Run taking(double seconds) {
  return run_of({on_device("cub", 1024, seconds), on_device("cub", 2048, 1e-3)});
}

std::vector<std::string> column_of(const QTableView& table, const QString& title) {
  std::vector<std::string> cells;
  const QAbstractItemModel& model = *table.model();
  for (int column = 0; column < model.columnCount(); ++column) {
    for (int row = 0; model.headerData(column, Qt::Horizontal) == title && row < model.rowCount();
         ++row) {
      cells.push_back(model.index(row, column).data().toString().toStdString());
    }
  }
  return cells;
}

class Comparing : public WindowTest {
 protected:
  template <class Widget>
  Widget& accessible(const QString& name) const {
    const auto widgets = window->findChildren<Widget*>();
    return **std::ranges::find(widgets, name, &QWidget::accessibleName);
  }

  void click_run(int row, bool on_box) const {
    auto& list = accessible<QListView>("Runs");
    const QRect place = list.visualRect(list.model()->index(row, 0));
    QTest::mouseClick(list.viewport(), Qt::LeftButton, {}, {on_box ? 9 : 90, place.center().y()});
    wait_until_idle();
  }

  void open_compare() const {
    window->workspace().show_view("compare");
    wait_until_idle();
  }

  void drop(const QStringList& paths) const {
    QList<QUrl> urls;
    for (const QString& file : paths) {
      urls << QUrl::fromLocalFile(file);
    }
    QMimeData data;
    data.setUrls(urls);
    const auto actions = Qt::MoveAction | Qt::CopyAction;
    QDragEnterEvent enter({600, 300}, actions, &data, Qt::LeftButton, Qt::ShiftModifier);
    QDropEvent release({600, 300}, actions, &data, Qt::LeftButton, Qt::ShiftModifier);
    QCoreApplication::sendEvent(window->windowHandle(), &enter);
    QCoreApplication::sendEvent(window->windowHandle(), &release);
    EXPECT_EQ(release.dropAction(), Qt::CopyAction);
    wait_until_idle();
  }

  QAction& first_recent() const {
    auto& menu = find<QMenu>("recent");
    emit menu.aboutToShow();
    return *menu.actions().front();
  }
};

TEST(Overlays, TellRunsApartByGpuThenByFile) {
  const auto on = [](const char* gpu) {
    return std::make_shared<const wf::Run>(wf::Run{.gpu = GpuInfo{.name = gpu}});
  };
  const std::vector<RunPtr> gpus = {on("NVIDIA H100 PCIe"), on("NVIDIA GeForce RTX 4090")};
  EXPECT_THAT(label_runs(gpus, {"a", "b"}), ElementsAre("H100", "GeForce RTX 4090"));
  const std::vector<RunPtr> alike = {on("A"), on("A")};
  EXPECT_THAT(label_runs(alike, file_labels({"/x/ann/run.json", "/x/bo/run.json.gz"})),
              ElementsAre("ann/run", "bo/run"));
}

TEST(Overlays, KeepEveryRunOfAClassOnTheChart) {
  std::vector<RunPtr> runs;
  runs.reserve(30);
  while (runs.size() < 30) {
    runs.push_back(std::make_shared<const wf::Run>(made_up_run("overview")));
  }
  const Chart chart = describe_chart(runs, {}).chart;
  std::set<CurveStyle> styles;
  for (const Curve& curve : chart.plots.at(0).curves) {
    EXPECT_EQ(curve.kernel, "tuned");
    styles.insert(curve.style);
  }
  EXPECT_EQ(styles.size(), 30);
  EXPECT_EQ(chart.plots[0].curves[0].name, "run 1");
  EXPECT_THAT(chart.subtitle, HasSubstr("Warpfold, tuned"));
}

TEST(Overlays, DrawARatioWithItsIntervalAndNoneForAWrongResult) {
  wf::Run after = taking(2e-3);
  after.points[1].status = Status::wrong;
  const Described described = describe_chart(
      {std::make_shared<const wf::Run>(after), std::make_shared<const wf::Run>(taking(1e-3))},
      {.metric = Metric::ratio, .reference = 1});
  ASSERT_EQ(described.chart.plots.at(0).curves.size(), 1);
  const std::vector<Dot>& dots = described.chart.plots[0].curves[0].dots;
  EXPECT_DOUBLE_EQ(dots.at(0).y, 2);
  EXPECT_GT(dots[0].low, 1.5);
  EXPECT_LT(dots[0].low, 2);
  EXPECT_FALSE(dots[0].unsure);
  EXPECT_EQ(dots.at(1).kind, DotKind::wrong);
  EXPECT_THAT(described.chart.subtitle, HasSubstr("Time of run 1 divided by time of run 2"));
}

TEST_F(Comparing, TheRecordedGpusAreOneChoiceAway) {
  start();
  pick("recorded-gpu", "All");
  EXPECT_THAT(chart().run_labels, ElementsAre("H100", "H200"));
  pick("recorded-gpu", "H100");
  EXPECT_EQ(chart().runs.size(), 1);
  open_compare();
  EXPECT_THAT(chart().subtitle, HasSubstr("Time of H200 divided by time of H100"));
  wait_for_engine();
  EXPECT_FALSE(find<QToolButton>("all-again").isEnabled());
  EXPECT_THAT(find<QToolButton>("all-again").toolTip().toStdString(), HasSubstr("cannot be"));
}

TEST_F(Comparing, TicksOverlayRunsAndTheTableSaysWhoseAPointIs) {
  start({.files = {write_run(taking(1e-3), "before.json"), write_run(taking(2e-3), "after.json")}});
  const QAbstractItemModelTester tester(&window->session().runs);
  press("Ctrl+T");
  auto& table = accessible<QTableView>("Points");
  EXPECT_THAT(column_of(table, "Run"), ElementsAre("before", "after", "before", "after"));
  table.selectRow(0);
  QTest::keyClick(&view(), Qt::Key_Right);
  EXPECT_TRUE(view().readout().contains("Run: before"));
  EXPECT_EQ(table.currentIndex().row(), 2);

  pick("metric", "Ratio to a run");
  pick("reference", "to after");
  EXPECT_DOUBLE_EQ(chart().plots.at(0).curves.at(0).dots.at(0).y, 0.5);

  click_run(2, true);
  EXPECT_EQ(chart().runs.size(), 3);
  EXPECT_EQ(window->session().runs.current_row(), 0);
  click_run(0, true);
  EXPECT_EQ(chart().runs.size(), 2);
  click_run(0, false);
  EXPECT_EQ(chart().runs.size(), 1);
  EXPECT_THAT(column_of(table, "Run"), testing::IsEmpty());
  click_run(0, true);
  EXPECT_EQ(run().points.size(), 2);
}

TEST_F(Comparing, TheTabListsVerdictsUnmatchedPointsAndWarnings) {
  wf::Run after = taking(2e-3);
  after.complete = false;
  after.points.push_back(on_device("tuned", 1024, 1e-3));
  start({.files = {write_run(taking(1e-3), "a.json"), write_run(after, "b.json")}});
  open_compare();
  auto& pairs = find<QTableView>("pairs");
  const QAbstractItemModelTester tester(pairs.model());
  EXPECT_THAT(column_of(pairs, "Verdict"), ElementsAre("slower", "within noise"));
  find<QTabWidget>("compared").setCurrentIndex(1);
  wait_until_idle();
  EXPECT_THAT(column_of(find<QTableView>("unmatched"), "Verdict"), ElementsAre("only new"));
  find<QTabWidget>("compared").setCurrentIndex(0);
  wait_until_idle();
  EXPECT_EQ(find<QListWidget>("warnings").item(0)->text(),
            "The new run was stopped before its end.");
  EXPECT_TRUE(window->workspace().current_page().figure());

  pairs.selectRow(1);
  EXPECT_EQ(window->session().selection.point()->n, 2048);
  pairs.setCurrentIndex(pairs.model()->index(1, 3));
  QTest::keyClick(&pairs, Qt::Key_Return);
  wait_until_idle();
  EXPECT_THAT(column_of(pairs, "New / old"), ElementsAre("1.000", "2.000"));
  click("swap");
  wait_until_idle();
  EXPECT_THAT(column_of(pairs, "Verdict"), ElementsAre("faster", "within noise"));
}

TEST_F(Comparing, ADoubtfulPointIsMeasuredAgainIntoACopy) {
  start();
  wait_for_engine();
  wf::Run before = begin_run(*window->session().measurer.engine(), 0, {}, {});
  before.complete = true;
  before.points = {on_cpu("cpu-sequential", 1024, 10), on_cpu("cpu-sequential", 2048, 10)};
  wf::Run after = before;
  after.points[0] = on_cpu("cpu-sequential", 1024, 11);
  window->session().runs.open({write_run(before, "a.json"), write_run(after, "b.json")});
  wait_until_idle();
  open_compare();
  EXPECT_FALSE(find<QToolButton>("again").isEnabled());
  click("all-again");
  wait_for("the point", [&] { return !window->session().measurer.running(); });
  wait_until_idle();

  EXPECT_THAT(column_of(find<QTableView>("pairs"), "Verdict"),
              ElementsAre("faster", "within noise"));
  EXPECT_THAT(run().points.at(0).note, HasSubstr("measured again"));
  EXPECT_TRUE(run().points.at(1) == after.points[1]);
  EXPECT_EQ(window->session().runs.index(0).data(), "Unsaved: b.json (again)");
  EXPECT_TRUE(*window->session().runs.run(1) == after);
  EXPECT_TRUE(open_run(path("b.json").toStdString()) == after);
  EXPECT_THAT(chart().run_labels.at(0), "a");
}

TEST_F(Comparing, DroppedFilesOpenTogetherAndABadOneIsNamed) {
  start();
  write_run(taking(1e-3), "a.json");
  write_run(taking(2e-3), "b.json");
  drop({path("a.json"), path("none.json"), path("b.json")});
  EXPECT_THAT(chart().run_labels, ElementsAre("a", "b"));
  EXPECT_THAT(notice().toStdString(), HasSubstr("none.json"));
}

TEST_F(Comparing, RecentFilesOutlastTheWindowAndAVanishedOneSaysSo) {
  start({.files = {write_run(taking(1e-3), "a, &b.json")}});
  window->close();
  start();
  EXPECT_TRUE(first_recent().text().endsWith("a, &&b.json"));
  first_recent().trigger();
  wait_until_idle();
  EXPECT_EQ(run().points.size(), 2);

  QFile::remove(path("a, &b.json"));
  first_recent().trigger();
  EXPECT_THAT(notice().toStdString(), HasSubstr("has been moved or deleted"));
  EXPECT_FALSE(first_recent().text().contains(".json"));
}

}  // namespace
}  // namespace wf
