#include <QLocale>
#include <QXmlStreamReader>
#include <cmath>
#include <future>
#include <thread>

#include <gmock/gmock.h>

#include "engine/formats/built_in.hpp"
#include "engine/session/freeing.hpp"
#include "tests/ui/made_up.hpp"
#include "tests/ui/window_test.hpp"
#include "ui/charts/painters.hpp"
#include "ui/widgets/strings.hpp"

namespace wf {
namespace {

using testing::HasSubstr;

class Painting : public HomeTest {
 protected:
  ChartGeometry paint(const Chart& chart, const Zoom& zoom = {}) {
    image = QImage(800, 450, QImage::Format_RGB32);
    image.fill(Qt::white);
    QPainter painter(&image);
    return paint_chart({painter, light_theme()}, image.size(), chart, zoom);
  }

  QByteArray exported(const Chart& chart, const QString& name, QSize size = {1920, 1080}) {
    prepare_export(chart_figure(std::make_shared<const Chart>(chart)), path(name).toStdString(),
                   size, light_theme())();
    return contents_of(path(name));
  }

  /// Fails unless the SVG is well formed.
  QStringList texts_of(const Chart& chart, QSize size = {1920, 1080}) {
    QXmlStreamReader xml(exported(chart, "chart.svg", size));
    QStringList texts;
    while (!xml.atEnd()) {
      if (xml.readNext() == QXmlStreamReader::StartElement && xml.name() == u"text") {
        texts << xml.readElementText();
      }
    }
    EXPECT_FALSE(xml.hasError()) << xml.errorString().toStdString();
    return texts;
  }

  bool painted_in(const std::string& kernel, QPointF at) const {
    const QColor wanted = light_theme()(kernel_style(kernel).colour);
    const QColor got = image.pixelColor(static_cast<int>(at.x()), static_cast<int>(at.y()));
    return std::abs(got.red() - wanted.red()) + std::abs(got.blue() - wanted.blue()) < 90;
  }

  QImage image;
};

Chart errors_of(const std::vector<double>& errors) {
  auto run = run_of({});
  for (const double error : errors) {
    run.points.push_back(on_device("cub", 1024U << run.points.size(), 5e-6));
    run.points.back().rel_error = error;
  }
  return describe_run(run, {.metric = Metric::error, .log_y = true}).chart;
}

TEST_F(Painting, LargeTextIsTheSameWhateverWasDrawnBefore) {
  const auto drawn = [](const char* text, double x, double scale) {
    QImage picture(1200, 160, QImage::Format_ARGB32_Premultiplied);
    picture.fill(Qt::white);
    QPainter painter(&picture);
    painter.scale(scale, scale);
    Canvas(painter, light_theme()).text({x, 0, 180, 20}, text, figure_font(11), Qt::black);
    painter.end();
    return picture;
  };
  const QImage first = drawn("Error against the exact result", 0, 6.25);
  for (const double x : {0.25, 0.5, 0.75}) {
    drawn("Z", x, 1);
    EXPECT_TRUE(drawn("Error against the exact result", 0, 6.25) == first) << x;
  }
}

TEST_F(Painting, ALogAxisDrawsThreeOfFourValuesAndReportsTheZero) {
  const Chart chart = errors_of({1, 0, 20, 90});
  const PlacedCurve curve = paint(chart).plots.at(0).curves.at(0);
  EXPECT_EQ(std::ranges::count_if(curve.dots, [](auto& d) { return d.dot->drawn(); }), 3);
  for (const size_t i : {0, 2, 3}) {
    EXPECT_TRUE(painted_in("cub", curve.dots.at(i).at)) << i;
  }
  EXPECT_TRUE(painted_in("cub", (curve.dots[2].at + curve.dots[3].at) / 2));
  EXPECT_FALSE(painted_in("cub", (curve.dots[0].at + curve.dots[2].at) / 2));
  ASSERT_EQ(chart.notes.size(), 1U);
  EXPECT_THAT(chart.notes[0].text, HasSubstr("1 point"));
}

TEST_F(Painting, WhatIsNotFiniteIsReportedAndTheRestDrawn) {
  const Chart chart = errors_of({1, 2, INFINITY, NAN, 1e308});
  const PlacedCurve curve = paint(chart).plots.at(0).curves.at(0);
  EXPECT_TRUE(painted_in("cub", (curve.dots.at(0).at + curve.dots.at(1).at) / 2));
  EXPECT_THAT(chart.notes.at(0).text, HasSubstr("3 points with no finite value"));
}

TEST_F(Painting, OnePointAndAFlatCurveAreDrawnWithTicks) {
  for (const auto& values : {std::vector<double>{7}, {7, 7, 7}}) {
    const Chart chart = errors_of(values);
    const PlacedPlot plot = paint(chart).plots.at(0);
    EXPECT_TRUE(plot.area.adjusted(5, 5, -5, -5).contains(plot.curves[0].dots.at(0).at));
    EXPECT_TRUE(painted_in("cub", plot.curves[0].dots[0].at));
    EXPECT_GE(ticks(chart.plots[0].y, plot.view.y, 8).size(), 2U);
  }
}

TEST_F(Painting, AZoomedChartStaysInsideItsPlotWithoutClipping) {
  const Chart chart = describe_run(made_up_run("overview")).chart;
  const PlacedPlot plot = paint(chart, {Viewport{{5.1, 6.4}, {1.9, 2.5}}}).plots.at(0);
  const QRectF inside = plot.area.adjusted(-0.1, -0.1, 0.1, 0.1);
  size_t vertices = 0;
  for (const PlacedCurve& curve : plot.curves) {
    std::vector<QPolygonF> shapes = curve.lines;
    for (const Band& band : curve.bands) {
      shapes.emplace_back(band.upper + band.lower);
    }
    for (const QPolygonF& shape : shapes) {
      vertices += shape.size();
      EXPECT_TRUE(std::ranges::all_of(shape, [&](QPointF p) { return inside.contains(p); }));
    }
  }
  EXPECT_GT(vertices, 20U);
}

TEST_F(Painting, ThinningKeepsSpikesAndWrongResults) {
  auto run = run_of({});
  for (uint64_t n = 1000; n < 21'000; ++n) {
    run.points.push_back(on_device("cub", n, n == 7777 ? 50e-6 : 5e-6));
  }
  run.points[12'345].status = Status::wrong;
  const Chart chart = describe_run(run, {.metric = Metric::time}).chart;
  const auto dots = paint(chart).plots.at(0).curves.at(0).dots;
  EXPECT_LT(dots.size(), 2000U);
  EXPECT_EQ(std::ranges::count_if(dots, [](auto& d) { return d.dot->x == 7777; }), 1);
  EXPECT_EQ(std::ranges::count_if(dots, [](auto& d) { return d.dot->kind == DotKind::wrong; }), 1);
}

TEST(LargeValues, AreFreedOnAnotherThreadThanTheirLastOwners) {
  std::promise<std::thread::id> freed_on;
  auto large = share_large(std::shared_ptr<void>(
      nullptr, [&](void* /*nothing*/) { freed_on.set_value(std::this_thread::get_id()); }));
  large.reset();
  QThreadPool::globalInstance()->waitForDone();
  EXPECT_NE(freed_on.get_future().get(), std::this_thread::get_id());
}

TEST_F(Painting, TwentyCurvesHaveWholeNamesThatDoNotOverlap) {
  const Chart chart = describe_run(made_up_run("ladder")).chart;
  const auto curves = paint(chart).plots.at(0).curves;
  ASSERT_GE(curves.size(), 20U);
  const QStringList texts = texts_of(chart, {640, 400});
  for (const PlacedCurve& curve : curves) {
    EXPECT_TRUE(texts.contains(shown(curve.curve->name))) << curve.curve->name;
    for (const PlacedCurve& other : curves) {
      EXPECT_TRUE(&other == &curve ||
                  !other.legend.adjusted(0, 0.1, 0, -0.1).intersects(curve.legend));
    }
  }
}

TEST_F(Painting, EveryRecordedRunGivesAChartWithNothingCutShort) {
  ASSERT_FALSE(recordings().empty());
  for (const RecordedRun& recording : recordings()) {
    const wf::Run run = open_recorded(recording.name());
    const QString text = texts_of(describe_run(run, default_request(run)).chart).join('\n');
    EXPECT_THAT(text.toStdString(), HasSubstr("RECORDED")) << recording.name();
    EXPECT_THAT(text.toStdString(), testing::Not(HasSubstr("…"))) << recording.name();
  }
}

TEST_F(Painting, ExportsHoldNoBitmapAndAPngHasItsExactSize) {
  for (const View view : every<View>()) {
    const Chart chart = describe_run(made_up_run("accuracy"), {.view = view}).chart;
    EXPECT_FALSE(exported(chart, "chart.svg").contains("<image"));
    const QByteArray pdf = exported(chart, "chart.pdf");
    EXPECT_TRUE(pdf.startsWith("%PDF") && pdf.contains("/FontDescriptor"));
    EXPECT_FALSE(pdf.contains("/Subtype /Image"));
    EXPECT_EQ(QImage::fromData(exported(chart, "chart.png", {801, 333})).size(), QSize(801, 333));
  }
}

TEST_F(Painting, NamesFromAFileStayText) {
  auto run = run_of({on_device("<b>a&b</b>", 1024, 5e-6)});
  run.gpu->name = "</title><i>\x1b[31m\xef\xbf\xbf";
  for (const View view : {View::curves, View::ladder}) {
    const QStringList texts = texts_of(describe_run(run, {.view = view}).chart);
    EXPECT_TRUE(texts.contains("<b>a&b</b>"));
    EXPECT_FALSE(texts.filter("</title><i>?[31m?").empty());
  }
  EXPECT_EQ(plain_tip("<img src=x>"), "<qt>&lt;img src=x&gt;</qt>");
}

TEST_F(Painting, AGermanLocaleChangesNothing) {
  const auto svg = [&] {
    return exported(describe_run(made_up_run("ladder"), {.view = View::ladder}).chart, "chart.svg");
  };
  const QByteArray plain = svg();
  const QLocale before;
  QLocale::setDefault(QLocale(QLocale::German));
  const QByteArray german = svg();
  QLocale::setDefault(before);
  EXPECT_TRUE(german == plain);
}

}  // namespace
}  // namespace wf
