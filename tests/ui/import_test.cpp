// Other tools' files in charts, in the window and in `warpfold plot`.
#include <QApplication>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QProcess>
#include <QPushButton>
#include <QTableView>

#include <gmock/gmock.h>

#include "engine/import/open.hpp"
#include "engine/plot/describe.hpp"
#include "engine/plot/wording.hpp"
#include "engine/text/text.hpp"
#include "tests/ui/made_up.hpp"
#include "tests/ui/window_test.hpp"

namespace wf {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

RunPtr benchmarks(const std::vector<std::string>& names) {
  const std::string rows = join(names, ",", [](const std::string& name) {
    return R"({"real_time":2,"time_unit":"us","name":")" + name + "\"}";
  });
  return std::make_shared<const Run>(runs_from_text("{\"benchmarks\":[" + rows + "]}")[0]);
}

/// Six sizes of tile for each of three numbers of rows.
RunPtr tiles(const std::vector<std::string>& kernels = {"<b>tile"}) {
  std::vector<std::string> names;
  for (const std::string& kernel : kernels) {
    for (int i = 0; i < 18; ++i) {
      names.push_back(kernel + "/rows:" + std::to_string(1 + i / 6) +
                      "/tile:" + std::to_string(8 << i % 6));
    }
  }
  return benchmarks(names);
}

std::vector<std::string> legend(const Chart& chart) {
  std::vector<std::string> names;
  for (const Curve& curve : chart.plots.at(0).curves) {
    names.push_back(curve.name);
  }
  return names;
}

RunPtr nvbench() {
  return std::make_shared<const Run>(
      open_run(WARPFOLD_SOURCE_DIR "/tests/fixtures/import/nvbench.json"));
}

TEST(ImportedChart, ShowsOnlyWhatTheFileGives) {
  const Described described = describe_chart({tiles()}, {});
  const Chart& chart = described.chart;
  EXPECT_EQ(chart.title, "Time of <b>tile");
  EXPECT_EQ(chart.subtitle, "Real time, mean");
  EXPECT_EQ(chart.origin, "Imported");
  EXPECT_THAT(described.metrics, ElementsAre(Metric::time, Metric::ratio));
  EXPECT_EQ(chart.plots[0].x.title, "tile");
  EXPECT_THAT(legend(chart), ElementsAre("rows=1", "rows=2", "rows=3"));
  const Dot& dot = chart.plots[0].curves[0].dots.at(5);
  EXPECT_EQ(std::pair(dot.x, dot.y), std::pair(256.0, 2e-6));
  EXPECT_THAT(point_details(*dot.source.run, *dot.source.measurement, true),
              ElementsAre("rows=1, tile=256", "Real time 2.00 µs (mean, 1 sample)",
                          "Imported from Google Benchmark"));
  for (const View view : {View::memory, View::accuracy}) {
    EXPECT_THAT(describe_chart({tiles()}, {.view = view}).chart.blank, HasSubstr("Imported files"));
  }
}

TEST(ImportedChart, HasTheReportedRateAndAGapWithItsReason) {
  const Chart chart = describe_chart({nvbench()}, {}).chart;
  EXPECT_THAT(legend(chart), ElementsAre("Alpha", "Beta"));
  EXPECT_EQ(chart.plots[0].curves[0].dots.at(1).y, 800);
  EXPECT_EQ(chart.plots[0].y_guides.at(0).label, "Alpha peak 1000 GB/s");
  EXPECT_THAT(join(chart.notes, "\n", [](const Note& note) { return note.text; }),
              testing::AllOf(HasSubstr("1 benchmark with no Elements"),
                             HasSubstr("(Beta, 1 point): Too large for this card.")));
}

TEST(ImportedChart, StandsBesideOwnPointsAtItsSize) {
  const auto own = std::make_shared<const wf::Run>(run_of({on_device("cub", 1 << 20, 20e-6)}));
  const Chart chart = describe_chart({own, nvbench()}, {}).chart;
  EXPECT_THAT(legend(chart).at(1), testing::EndsWith("imported"));
  EXPECT_EQ(chart.plots[0].curves[1].dots.at(0).x, chart.plots[0].curves[0].dots.at(0).x);
}

TEST(ImportedChart, StaysLegible) {
  const Chart crowded =
      describe_chart({tiles({"REDUCE_a", "b_REDUCE<2>", "c_REDUCE_d"})}, {}).chart;
  EXPECT_EQ(crowded.title, "Time of REDUCE");
  EXPECT_THAT(legend(crowded), ElementsAre("a", "b<2>", "c_d"));
  EXPECT_EQ(crowded.notes.at(0).text, "Part of a larger file: rows=1 only.");
  std::vector<std::string> squares;
  for (int side = 1; side <= 12; ++side) {
    squares.push_back("square/" + std::to_string(side) + "/" + std::to_string(side));
  }
  const Chart scattered = describe_chart({benchmarks(squares)}, {}).chart;
  EXPECT_EQ(scattered.plots[0].curves.at(0).kind, CurveKind::dots);
  EXPECT_EQ(scattered.plots[0].curves[0].dots.size(), 12);
}

using Importing = WindowTest;

TEST_F(Importing, TheWindowOffersTheAxesAndListsNothingMadeUp) {
  start_on(*tiles());
  EXPECT_EQ(find<QComboBox>("metric").count(), 1);
  EXPECT_EQ(find<QComboBox>("x").currentText(), "by tile");
  pick("x", "by rows");
  EXPECT_EQ(chart().plots.at(0).x.title, "rows");
  press("Ctrl+T");
  const QAbstractItemModel& table = *find<QTableView>().model();
  std::vector<std::string> cells;
  for (int i = 0; i < table.columnCount(); ++i) {
    cells.push_back((table.headerData(i, Qt::Horizontal).toString() + ": " +
                     table.index(0, i).data().toString())
                        .toStdString());
  }
  EXPECT_THAT(cells, ElementsAre("Benchmark: <b>tile", "rows: 1", "tile: 8", "Real time: 2.00 µs",
                                 "Check: unchecked"));
}

TEST_F(Importing, ATableWithNoUnitBringsUpADialog) {
  window = std::make_unique<MainWindow>(
      WindowOptions{.files = {WARPFOLD_SOURCE_DIR "/tests/fixtures/import/a_column_a_kernel.csv"}});
  window->show();
  wait_for("a dialog", [] { return QApplication::activeModalWidget() != nullptr; });
  const QWidget& dialog = *QApplication::activeModalWidget();
  QPushButton& open = *dialog.findChild<QDialogButtonBox*>()->button(QDialogButtonBox::Open);
  EXPECT_FALSE(open.isEnabled());
  dialog.findChild<QComboBox*>("unit")->setCurrentIndex(1);
  open.click();
  wait_until_idle();
  EXPECT_THAT(legend(chart()), ElementsAre("Mine", "Torch"));
  EXPECT_DOUBLE_EQ(chart().plots[0].curves[1].dots.at(1).y, 74.5e-6);
}

TEST_F(Importing, PlotTellsItsAxisTakesAnotherAndRefusesAnAbsentMetric) {
  const QString file = QString::fromStdString(write_run(*tiles()));
  const auto plot = [&](const QString& options) {
    QProcess process;
    process.start(QString::fromStdString(sibling_program("warpfold")),
                  QStringList{"plot", file, "-o", path("a.svg")} + QProcess::splitCommand(options));
    process.waitForFinished(60'000);
    return std::to_string(process.exitCode()) + " " + process.readAllStandardError().toStdString();
  };
  EXPECT_EQ(plot(""), "0 warpfold: the x axis is 'tile'; --x chooses another: 'rows'\n");
  EXPECT_EQ(plot("--x rows --only tile=8,32"), "0 ");
  EXPECT_TRUE(contents_of(path("a.svg")).contains("tile=32"));
  EXPECT_FALSE(contents_of(path("a.svg")).contains("tile=16"));
  EXPECT_THAT(plot("--metric bandwidth"), testing::MatchesRegex("2 .*give no bandwidth\n"));
  EXPECT_THAT(plot("--x cols"), testing::MatchesRegex("2 .*there are 'rows', 'tile'\n"));
}

}  // namespace
}  // namespace wf
