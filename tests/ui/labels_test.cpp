// Whether a picture could go on a slide untouched: no label is cut short, hidden or struck through.
#include <gmock/gmock.h>

#include "engine/formats/built_in.hpp"
#include "engine/plot/why_chart.hpp"
#include "engine/text/text.hpp"
#include "tests/support/counters.hpp"
#include "tests/ui/made_up.hpp"
#include "tests/ui/notary.hpp"
#include "ui/charts/painters.hpp"
#include "ui/views/step/step_figure.hpp"

namespace wf {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

/// Arrows run among a tree's values on purpose, so only a chart's lines count.
std::vector<std::string> flaws_of(const Notary& notary, bool with_lines = true) {
  std::vector<std::string> flaws;
  for (auto text = notary.texts.begin(); text != notary.texts.end(); ++text) {
    const std::string words = text->text.toStdString();
    const QRectF box = text->place.boundingRect();
    if (text->text.contains(u'…') || !QRectF({}, notary.sheet.units).contains(box)) {
      flaws.push_back("cut short: " + words);
    }
    for (auto other = notary.texts.begin(); other != text; ++other) {
      if (box.intersects(other->place.boundingRect()) && text->place.intersects(other->place)) {
        flaws.push_back(words + " collides with " + other->text.toStdString());
      }
    }
    const auto crosses = [&](const QLineF& line) {
      const auto part = clipped(line, box);
      return part && text->place.containsPoint(part->center(), Qt::OddEvenFill);
    };
    if (with_lines && std::ranges::any_of(notary.strokes, crosses)) {
      flaws.push_back("struck through: " + words);
    }
  }
  return flaws;
}

std::vector<RunPtr> recordings_of(const std::string& preset) {
  std::vector<RunPtr> runs;
  for (const RecordedRun& recording : recordings()) {
    if (recording.preset == preset) {
      runs.push_back(std::make_shared<const Run>(open_recorded(recording.name())));
    }
  }
  return runs;
}

Chart usual_chart(const std::vector<RunPtr>& runs) {
  return describe_chart(runs, default_request(*runs.front())).chart;
}

Figure exportable(Chart chart) {
  return chart_figure(std::make_shared<const Chart>(std::move(chart)));
}

std::string words_in(const Notary& notary) {
  return join(notary.texts, "\n", [](const Notary::Text& text) { return text.text.toStdString(); });
}

Figure trace_figure(const KernelInfo& kernel, uint64_t block = 64) {
  const TraceRequest request =
      with_input(fitted_to(kernel, {.block = block, .steps = true}), std::nullopt, {&kernel});
  const auto timeline = std::make_shared<const stepping::Timeline>(run_trace(request, StopFlag()));
  const size_t frame = timeline->key_frame();
  const auto tree = std::make_shared<const stepping::Tree>(
      stepping::build_tree(*timeline, timeline->frames[frame].scene));
  return stepping::step_figure({{{timeline, tree, frame}, request}});
}

TEST(Labels, TheCheckFindsEachKindOfFlaw) {
  const Figure flawed{
      .paint = [](QPainter& painter, const QSizeF&, const Theme& theme, const Trim&) {
        const Canvas canvas(painter, theme);
        for (const auto& [text, box] : {std::pair{"one", QRectF(10, 10, 90, 12)},
                                        {"two", {14, 12, 90, 12}},
                                        {"too long", {10, 40, 30, 12}},
                                        {"peak", {10, 70, 90, 12}}}) {
          canvas.text(box, text, figure_font(11), theme.ink);
        }
        canvas.line({20, 60}, {20, 90}, QPen(theme.ink));
      }};
  EXPECT_THAT(flaws_of(Notary(flawed, {})),
              testing::ElementsAre("two collides with one", HasSubstr("cut short: to"),
                                   "struck through: peak"));
}

TEST(Labels, NoneHasAFlawInTheWhyChart) {
  const auto run = std::make_shared<const wf::Run>(test::counted_ladder());
  for (const Explained& explained :
       {Explained{&run->points[1]}, {&run->points[5], &run->points[4]}, {&run->points[7]}}) {
    for (const PictureStyle style : every<PictureStyle>()) {
      const Notary notary(exportable(describe_why(run, explained)), settings_for(style));
      EXPECT_THAT(flaws_of(notary), IsEmpty()) << id_of(style);
    }
  }
}

TEST(Labels, NoneHasAFlawInAnyExperimentStyleOrTheme) {
  for (const Preset& preset : presets()) {
    const std::vector<RunPtr> all = recordings_of(preset.id);
    std::vector<std::vector<RunPtr>> choices = {all};
    std::ranges::transform(all, std::back_inserter(choices),
                           [](const RunPtr& run) { return std::vector{run}; });
    for (const std::vector<RunPtr>& runs : all.empty() ? decltype(choices)() : choices) {
      const Chart chart = usual_chart(runs);
      const Figure figure = exportable(chart);
      for (const PictureStyle style : every<PictureStyle>()) {
        for (const PictureTheme theme : every<PictureTheme>()) {
          PictureSettings settings = settings_for(style);
          settings.theme = theme;
          // Colours move nothing, so one theme tries the wider font that stands in for a missing
          // one.
          settings.font = theme == PictureTheme::dark ? family_of({}).toStdString() : "";
          EXPECT_THAT(flaws_of(Notary(figure, settings)), IsEmpty())
              << preset.id << ", " << chart.title << ", " << id_of(style) << ", " << id_of(theme);
        }
      }
    }
  }
}

TEST(Labels, NoneHasAFlawOnASlideOfAnyKindOfChart) {
  for (const Preset& preset : presets()) {
    const std::vector<RunPtr> all = recordings_of(preset.id);
    for (const View view : all.empty() ? std::vector<View>() : every<View>()) {
      const Chart chart = describe_chart({all.front()}, {.view = view}).chart;
      EXPECT_THAT(flaws_of(Notary(exportable(chart), settings_for(PictureStyle::slide))), IsEmpty())
          << preset.id << ", " << id_of(view);
    }
  }
}

/// Twelve variants and CUB. The fastest time of the first round is not the winner's.
wf::Run tuning_run() {
  wf::Run run = run_of({on_device("cub", 1 << 26, 95e-6)});
  run.points[0].round = 3;
  for (const int items : {16, 1, 2, 4}) {
    const std::string setting = "ITEMS=" + std::to_string(items);
    run.user_kernels.push_back({.file_name = "k.cu", .id = "k.cu " + setting, .tuned = {setting}});
    for (const int block : {128, 256, 1024}) {
      const double seconds = items == 16 ? 90e-6 : (70 + 120.0 / items + block / 128.0) * 1e-6;
      Measurement& m = run.points.emplace_back(on_device("k.cu " + setting, 1 << 26, seconds));
      m.point.block = block;
      m.round = items == 4 ? 3 : 1;
      m.status = items == 16 && block != 128 ? Status::wrong : Status::ok;
    }
  }
  return run;
}

TEST(Labels, ATuningRunOpensAsAHeatMapWithItsWinnerBesideCub) {
  const Chart chart = usual_chart({std::make_shared<const wf::Run>(tuning_run())});
  const HeatMap& map = chart.heat_map.value();
  EXPECT_THAT(map.x.categories, testing::ElementsAre("128", "256", "1024", kernel_name("cub")));
  EXPECT_THAT(map.y.categories, testing::ElementsAre("1", "2", "4", "16"));
  EXPECT_EQ(map.cells.size(), 13);
  EXPECT_EQ(map.cells.back().row, 2);
  EXPECT_THAT(chart.notes.at(0).text, HasSubstr("ITEMS=4, block 128, at 0.94 times the speed"));
  EXPECT_THAT(flaws_of(Notary(exportable(chart), settings_for(PictureStyle::slide))), IsEmpty());
}

TEST(Labels, NoneHasAFlawOnALaptopsScreen) {
  for (const RecordedRun& recording : recordings()) {
    const Chart chart =
        usual_chart({std::make_shared<const wf::Run>(open_recorded(recording.name()))});
    for (const QSizeF size : {QSizeF(1110, 480), QSizeF(780, 450)}) {  // and beside the lesson
      Notary notary({.paint = [&](QPainter& painter, const QSizeF&, const Theme& theme,
                                  const Trim&) { paint_chart({painter, theme}, size, chart, {}); }},
                    {});
      notary.sheet.units = size;
      EXPECT_THAT(flaws_of(notary), IsEmpty()) << recording.name() << ", " << size.width();
    }
  }
}

TEST(Labels, NoneHasAFlawInAnyLessonsTrace) {
  for (const KernelInfo& kernel : catalogue()) {
    if (kernel.provider != Provider::lesson || kernel.config.finish == Finish::grid_sync) {
      continue;
    }
    const Figure figure = trace_figure(kernel);
    for (const PictureStyle style : every<PictureStyle>()) {
      EXPECT_THAT(flaws_of(Notary(figure, settings_for(style)), false), IsEmpty())
          << kernel.id << ", " << id_of(style);
    }
  }
}

TEST(Slides, AKernelWithManyOutputsIsShownAsItReadsItsInput) {
  for (const char* kernel : {"row-thread", "row-warp", "column-thread", "segment-warp"}) {
    EXPECT_THAT(words_in(Notary(trace_figure(kernel_named(kernel)), {})),
                HasSubstr("load from input"))
        << kernel;
  }
}

TEST(Labels, LargeTypeHidesNoFigure) {
  const PictureSettings usual = settings_for(PictureStyle::slide);
  PictureSettings large = usual;
  large.font_points = 28;
  const auto numbers = [](const Notary& notary) {
    return std::ranges::count_if(notary.texts, [](const Notary::Text& text) {
      return text.text.front().isDigit() && (text.text.size() < 3 || text.text.endsWith(u'×'));
    });
  };
  for (const Figure& figure : {trace_figure(kernel_named("sequential-shared")),
                               exportable(usual_chart({recordings_of("ladder").front()}))}) {
    EXPECT_GT(numbers(Notary(figure, usual)), 30);
    EXPECT_GE(numbers(Notary(figure, large)), numbers(Notary(figure, usual)) - 2);
    EXPECT_THAT(flaws_of(Notary(figure, large), false), IsEmpty());
  }
}

TEST(Slides, TwoGpusShareEachRowOfALadderInColoursOfTheirOwn) {
  const Chart chart = usual_chart(recordings_of("ladder"));
  const std::vector<Bar>& bars = chart.groups.at(0).bars;
  EXPECT_EQ(2 * std::ranges::count_if(bars, &Bar::starts_row), std::ssize(bars));
  ASSERT_EQ(chart.key.size(), 2);
  EXPECT_NE(chart.key[0].colour, chart.key[1].colour);
  for (const Bar& bar : bars) {
    EXPECT_EQ(bar.segments.at(0).colour,
              chart.key[bar.source.run == chart.runs[0].get() ? 0 : 1].colour);
  }
}

TEST(Slides, SpeakToTheirReader) {
  const auto words = [](const char* preset) {
    return words_in(Notary(exportable(usual_chart({recordings_of(preset).front()})), {}));
  };
  EXPECT_THAT(words("memory"),
              testing::AllOf(HasSubstr("turned off"), Not(HasSubstr("WARPFOLD_"))));
  EXPECT_THAT(words("min-index"),
              testing::AllOf(HasSubstr("peak 838 Gelem/s"), Not(HasSubstr("GB/s"))));
  EXPECT_THAT(words("accuracy"),
              testing::AllOf(HasSubstr("lower right is better"), HasSubstr("digits")));
}

}  // namespace
}  // namespace wf
