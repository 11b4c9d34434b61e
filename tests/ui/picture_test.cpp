// Exported pictures: their sizes, their text, and their layout in each style.
#include <QProcess>
#include <QStandardPaths>
#include <QXmlStreamReader>
#include <algorithm>
#include <set>

#include <gmock/gmock.h>

#include "engine/formats/built_in.hpp"
#include "engine/text/errors.hpp"
#include "tests/ui/hostile.hpp"
#include "tests/ui/notary.hpp"
#include "tests/ui/window_test.hpp"
#include "ui/charts/zoom_options.hpp"
#include "ui/picture/fonts.hpp"
#include "ui/picture/picture_settings.hpp"

namespace wf {
namespace {

using testing::HasSubstr;
using testing::Not;

Figure figure_of(const Run& run, const ChartRequest& request) {
  return chart_figure(std::make_shared<const Chart>(describe_run(run, request).chart));
}

Figure recorded_figure(const std::string& name) {
  const Run run = open_recorded(name);
  return figure_of(run, default_request(run));
}

class Pictures : public HomeTest {
 protected:
  QByteArray exported(const Figure& figure, const QString& name, const PlotOptions& options) {
    prepare_export(figure, path(name).toStdString(), settings_from(options))();
    return contents_of(path(name));
  }

  /// Fails unless it is well formed, and made of shapes and text alone.
  static std::string text_of_svg(const QByteArray& svg) {
    const QStringList allowed = {"svg",  "title",  "desc",    "defs",     "g",       "path",
                                 "rect", "circle", "ellipse", "polyline", "polygon", "text"};
    QXmlStreamReader xml(svg);
    QStringList texts;
    while (!xml.atEnd()) {
      if (xml.readNext() == QXmlStreamReader::StartElement) {
        EXPECT_TRUE(allowed.contains(xml.name())) << xml.name().toString().toStdString();
        texts << (xml.name() == u"text" ? QStringList(xml.readElementText()) : QStringList());
      }
    }
    EXPECT_FALSE(xml.hasError()) << xml.errorString().toStdString();
    return texts.join(' ').toStdString();
  }

  const Figure overview = recorded_figure("recorded:h100/overview");
};

TEST_F(Pictures, APaperColumnHasNoTypeUnderSevenPoints) {
  for (const RecordedRun& recording : recordings()) {
    const Notary notary(recorded_figure(recording.name()), settings_for(PictureStyle::paper));
    ASSERT_FALSE(notary.texts.empty());
    const double points_a_unit = 3.3 * 72 / notary.sheet.units.width();
    EXPECT_GE(std::ranges::min(notary.texts, {}, &Notary::Text::size).size * points_a_unit, 7)
        << recording.name();
  }
}

TEST_F(Pictures, EachFormatHasTheSizeAskedFor) {
  const PlotOptions options = {{"size", "84x70.5mm"}, {"dpi", "254"}};
  const QImage png = QImage::fromData(exported(overview, "a.png", options));
  EXPECT_EQ(png.size(), QSize(840, 705));
  EXPECT_EQ(png.dotsPerMeterX(), 10'000);
  EXPECT_EQ(png.dotsPerMeterY(), 10'000);
  EXPECT_TRUE(exported(overview, "a.svg", options).contains(R"(width="84mm" height="70.5mm")"));
  EXPECT_TRUE(exported(overview, "a.pdf", options).contains("/MediaBox [0 0 238.110 199.843"));
  EXPECT_TRUE(exported(overview, "a.pdf", {}).contains("/MediaBox [0 0 1440.000 810.000"));
}

TEST_F(Pictures, AHeightThatIsLeftOutGrowsWithTheFigure) {
  const auto height = [](const char* name) {
    return lay_out_sheet(recorded_figure(name), settings_for(PictureStyle::paper)).inches.height();
  };
  EXPECT_GT(height("recorded:h100/ladder"), height("recorded:h100/access") + 0.5);
}

TEST_F(Pictures, GreyPrintIsGreyAndNoTwoCurvesLookAlike) {
  const wf::Run ladder = open_recorded("recorded:h100/ladder");
  const PictureSettings settings = settings_for(PictureStyle::grey);
  for (const View view : every<View>()) {
    const Figure figure =
        figure_of(view == View::memory ? made_up_run("memory") : ladder, {.view = view});
    EXPECT_TRUE(to_image(figure, settings, lay_out_sheet(figure, settings), {650, 650}).allGray());
  }
  std::set<std::pair<std::vector<double>, long>> looks;
  const Notary notary(overview, settings);
  for (const auto& [dashes, marker] : notary.samples) {
    looks.emplace(std::vector(dashes.begin(), dashes.end()), std::lround(100 * marker.width()));
  }
  EXPECT_EQ(notary.samples.size(), 7U);
  EXPECT_EQ(looks.size(), 7U);
  EXPECT_EQ(QImage::fromData(exported(overview, "a.png", {{"theme", "grey"}})).format(),
            QImage::Format_Grayscale8);
}

TEST_F(Pictures, TheFooterNamesGpuVersionsAndMethodUnlessItIsOff) {
  const auto names_all = testing::AllOf(HasSubstr("on H100 80GB HBM3"), HasSubstr("CUB 3.5.0"),
                                        HasSubstr("samples by CUDA events"));
  EXPECT_THAT(text_of_svg(exported(overview, "a.svg", {})), names_all);
  const std::string bare =
      text_of_svg(exported(overview, "a.svg", {{"style", "paper"}, {"footer", "off"}}));
  EXPECT_THAT(bare, testing::AllOf(Not(HasSubstr("CUDA")), HasSubstr("RECORDED")));
  EXPECT_THAT(text_of_svg(exported(overview, "a.svg", {{"heading", "off"}})),
              testing::AllOf(names_all, Not(HasSubstr("Sum of f32"))));
}

TEST_F(Pictures, HostileNamesStayTextInAnSvg) {
  for (const View view : every<View>()) {
    auto run = hostile_run();
    for (Measurement& m : run.points) {
      if (view == View::heat_map) {
        width_axis().field.set(m.point, uint64_t{4});
      } else if (view == View::tuning) {
        m.round = 1;
        run.user_kernels.push_back({.file_name = m.point.kernel, .id = m.point.kernel});
      }
    }
    const Figure figure = figure_of(run, {.view = view, .size = 2048});
    EXPECT_THAT(text_of_svg(exported(figure, "a.svg", {{"title", "<b>&\x07\xff"}})),
                testing::AllOf(HasSubstr(harmless_kernel), HasSubstr("</title></svg>?? GPU"),
                               HasSubstr("<img src=x onerror=y>?"), HasSubstr("<b>&?")));
  }
}

TEST_F(Pictures, APdfReaderFindsTheTextAndNoImage) {
  if (QStandardPaths::findExecutable("pdftotext").isEmpty()) {
    GTEST_SKIP() << "poppler's pdftotext is not installed";
  }
  const auto output_of = [](const QString& program, const QStringList& arguments) {
    QProcess process;
    process.start(program, arguments);
    EXPECT_TRUE(process.waitForFinished(60'000));
    EXPECT_EQ(process.readAllStandardError(), "");
    return process.readAllStandardOutput().toStdString();
  };
  exported(figure_of(hostile_run(), {}), "a.pdf", {{"style", "grey"}});
  EXPECT_THAT(output_of("pdftotext", {path("a.pdf"), "-"}),
              testing::AllOf(HasSubstr(harmless_kernel), HasSubstr("Bandwidth (GB/s)")));
  exported(recorded_figure("recorded:h100/memory"), "a.pdf", {{"style", "grey"}});
  EXPECT_THAT(output_of("pdfimages", {"-list", path("a.pdf")}), Not(HasSubstr(" image ")));
}

TEST_F(Pictures, SettingsComeBackFromTheirOptions) {
  for (const PictureStyle style : every<PictureStyle>()) {
    PictureSettings settings = settings_for(style);
    EXPECT_LE(options_of(settings).size(), 1U);
    settings.size = {120.5, {}, LengthUnit::mm};
    settings.dpi = 450;
    settings.font_points = style == PictureStyle::screen ? std::optional(7.5) : std::nullopt;
    settings.theme = PictureTheme::dark;
    settings.trim = {.title = "auto", .footer = false};
    EXPECT_EQ(settings_from(options_of(settings)), settings) << id_of(style);
  }
}

TEST_F(Pictures, WhatCannotBeDrawnIsRefusedWithItsCause) {
  for (const auto& [options, cause] : std::vector<std::pair<PlotOptions, const char*>>{
           {{{"size", "84x60cm"}}, "--size: '84x60cm' is not a size"},
           {{{"size", "800.5x600"}}, "not a size"},
           {{{"size", "nanxnanin"}}, "not a size"},
           {{{"dpi", "0"}}, "--dpi: '0' is not a number from 48"},
           {{{"font", "No Such Font"}}, "'No Such Font' is not installed"},
           {{{"style", "paper"}, {"font-size", "30"}}, "30 pt is too large"},
           {{{"style", "paper"}, {"size", "3.3x1.55in"}}, "no room for the chart"},
           {{{"size", "40x30in"}}, "12000x9000 pixels is beyond"}}) {
    const auto attempt = [this, chosen = options] { exported(overview, "refused.png", chosen); };
    EXPECT_THAT(attempt, testing::ThrowsMessage<InputError>(HasSubstr(cause)));
  }
  EXPECT_FALSE(QFile::exists(path("refused.png")));
}

TEST_F(Pictures, AZoomIsSpelledInTheAxesOwnValues) {
  const Chart chart = describe_run(made_up_run("overview")).chart;
  const Zoom zoom = parse_zoom(chart, {"1e4..1Mi", ""});
  EXPECT_DOUBLE_EQ(zoom.at(0)->x.low, 4);
  EXPECT_EQ(zoom[0]->y, whole_view(chart.plots, 0).y);
  EXPECT_EQ(zoom_text(chart, zoom).x, "1e+04..1.05e+06");
  for (const char* text : {"5", "9..2", "0..10", "1..2,3..4", "a..b", "1..inf"}) {
    EXPECT_THROW(parse_zoom(chart, {"", text}), InputError) << text;
  }
}

}  // namespace
}  // namespace wf
