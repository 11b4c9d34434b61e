// `warpfold plot` and `warpfold gui`, as processes.
#include <QDir>
#include <QImage>
#include <QImageReader>
#include <QPainter>
#include <QProcess>
#include <csignal>

#include <gmock/gmock.h>

#include "engine/system/files.hpp"
#include "tests/ui/made_up.hpp"
#include "tests/ui/window_test.hpp"

namespace wf {
namespace {

using testing::HasSubstr;

class Command : public WindowTest {
 protected:
  void launch(const QString& line, const QStringList& settings = {}) {
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}) {
      environment.remove(name);
    }
    for (const QString& setting : settings) {
      environment.insert(setting.section('=', 0, 0), setting.section('=', 1));
    }
    process.setProcessEnvironment(environment);
    process.setWorkingDirectory(path(""));
    process.setProcessChannelMode(QProcess::MergedChannels);
    process.start(QString::fromStdString(sibling_program("warpfold")),
                  QProcess::splitCommand(line));
  }

  int status_of(const QString& line, const QStringList& settings = {}) {
    launch(line, settings);
    process.waitForFinished(60'000);
    output = process.readAll().toStdString();
    return process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1;
  }

  std::string svg_of(const QString& arguments) {
    EXPECT_EQ(status_of("plot -o out.svg " + arguments), 0) << output;
    EXPECT_EQ(output, "");
    return contents_of(path("out.svg")).toStdString();
  }

  QProcess process;
  std::string output;
};

TEST_F(Command, PlotGivesExactPixelsWithNoDisplayAtAnyScale) {
  ASSERT_EQ(status_of("plot recorded:h100/ladder --size 1001x707 --theme dark -o out.png",
                      {"QT_SCALE_FACTOR=2"}),
            0)
      << output;
  const QImage image(path("out.png"));
  EXPECT_EQ(image.size(), QSize(1001, 707));
  EXPECT_EQ(image.pixelColor(1000, 706), dark_theme().paper);
}

TEST_F(Command, PlotTakesItsDefaultsFromTheExperimentAndOptionsOverThem) {
  write_run(made_up_run("block-size"), "blocks.json");
  write_run(made_up_run("memory"), "memory.json");
  EXPECT_THAT(svg_of("blocks.json"), HasSubstr("Block size (threads)"));
  EXPECT_THAT(svg_of("memory.json --at 1000000"),
              testing::AllOf(HasSubstr("Copy back"), HasSubstr("of 1e6 i32")));
  EXPECT_THAT(
      svg_of("memory.json --metric throughput --clock call --only op=sort --title \"A <b> & c\""),
      testing::AllOf(HasSubstr("Throughput"), HasSubstr("Sort of i32"), HasSubstr("Call time"),
                     HasSubstr("A &lt;b&gt; &amp; c")));
  EXPECT_THAT(svg_of("blocks.json --baseline first-add"), HasSubstr("Speed-up over 8. First add"));
}

TEST_F(Command, ATracesGifHoldsTheSameFramesAsItsPngFiles) {
  const QString line = "trace --kernel strided-shared --block 16 --size 640x400 -o ";
  ASSERT_EQ(status_of(line + "tree.gif"), 0) << output;
  ASSERT_EQ(status_of(line + "tree.png"), 0) << output;
  QImageReader gif(path("tree.gif"));
  EXPECT_EQ(gif.loopCount(), -1);
  // The load, four levels, and the result, whose load and store the compiler may separate.
  const int frames = gif.imageCount();
  ASSERT_THAT(frames, testing::AnyOf(6, 7));
  EXPECT_THAT(output, HasSubstr(std::to_string(frames) + " frames to tree-01.png"));
  for (int frame = 1; frame <= frames; ++frame) {
    QImage difference = gif.read().convertToFormat(QImage::Format_RGB32);
    QPainter painter(&difference);
    painter.setCompositionMode(QPainter::CompositionMode_Difference);
    painter.drawImage(0, 0, QImage(path(QString("tree-0%1.png").arg(frame))));
    painter.end();
    const QImage grey = difference.convertToFormat(QImage::Format_Grayscale8);
    EXPECT_LT(*std::max_element(grey.bits(), grey.bits() + grey.sizeInBytes()), 48) << frame;
  }
}

TEST_F(Command, FeedbackHasAPictureOfTheFailure) {
  write_file(path("a.toml").toStdString(),
             "op = 'sum'\ntype = 'i32'\nsizes = 256\nrequire.no_races = true");
  ASSERT_EQ(status_of("grade a.toml " WARPFOLD_SOURCE_DIR "/docs/lab/exercise_1.cu --feedback f"),
            0)
      << output;
  const QString page = contents_of(path("f/exercise_1.cu.html"));
  const QString picture = page.section("image/png;base64,", 1).section('"', 0, 0);
  EXPECT_EQ(QImage::fromData(QByteArray::fromBase64(picture.toLatin1())).width(), 1400);
  EXPECT_EQ(QDir(path("f")).entryList(QDir::Files | QDir::Hidden).size(), 1);
}

TEST_F(Command, TraceDrawsAFaultyKernelAndRefusesWhatItCannotDraw) {
  EXPECT_EQ(status_of("trace --source " WARPFOLD_SOURCE_DIR "/docs/lab/exercise_1.cu -o a.pdf"), 1);
  EXPECT_GT(contents_of(path("a.pdf")).count("/Type /Page\n"), 5) << output;
  for (const auto& [line, cause] : {std::pair{"-o a.svg", "end the name in .gif, .pdf or .png"},
                                    {"-o absent/a.gif", "absent/a.gif"},
                                    {"--sizes 8,16,32 -o a.gif", "these settings make 3"},
                                    {"--kernel cub -o a.gif", "has no trace to draw"},
                                    {"--block 4 --sizes 2048 -o a.gif", "the limit is 1000"},
                                    {"--theme pink -o a.gif", "--theme"},
                                    {"--theme dark", "--theme"}}) {
    EXPECT_EQ(status_of(QString("trace ") + line), 2) << line;
    EXPECT_THAT(output, HasSubstr(cause));
  }
  EXPECT_FALSE(QFile::exists(path("a.gif")));
}

TEST_F(Command, PlotOverlaysRuns) {
  write_run(made_up_run("overview"));
  EXPECT_THAT(svg_of("recorded:h100/overview run.json --only kernel=cub"),
              testing::AllOf(HasSubstr("CUB · H100"), HasSubstr("CUB · Made-up"),
                             HasSubstr("RECORDED AND MEASURED")));
}

TEST_F(Command, PlotDrawsRatiosToAChosenRun) {
  const QString gpus = "recorded:h100/overview recorded:h200/overview ";
  EXPECT_THAT(svg_of(gpus + "--view compare"), HasSubstr("Time of H200 divided by time of H100"));
  EXPECT_THAT(svg_of(gpus + "--reference recorded:h200/overview --view ladder"),
              HasSubstr("Time of H100 divided by time of H200"));
  EXPECT_EQ(status_of("plot -o out.svg " + gpus + "--reference 3"), 2);
  EXPECT_EQ(status_of("plot -o out.svg recorded:h100/overview --metric ratio"), 2);
}

TEST_F(Command, PlotCallsOverlaidRunsByTheNamesGiven) {
  EXPECT_THAT(
      svg_of(
          "recorded:h100/overview recorded:h200/overview --only kernel=cub --name old --name new"),
      testing::AllOf(HasSubstr("CUB · old"), HasSubstr("CUB · new")));
}

TEST_F(Command, ReportWritesAPageWithNoDisplay) {
  ASSERT_EQ(status_of("report recorded:h200/ladder --title Week -o out.html"), 0) << output;
  EXPECT_THAT(contents_of(path("out.html")).toStdString(),
              testing::AllOf(HasSubstr("<h1>Week</h1>"), HasSubstr("<svg"), HasSubstr("H200")));
}

TEST_F(Command, BadInputGetsOneLineAndLeavesTheOldPicture) {
  write_run(made_up_run("overview"));
  write_run(run_of({}), "empty.json");
  write_file(path("old.png").toStdString(), "old");
  for (const auto& [line, cause] :
       {std::pair{"plot run.json", "-o run.png"},
        {"plot run.json -o out.gif", ".png, .svg or .pdf"},
        {"plot run.json -o absent/out.png", "absent/out.png"},
        {"plot absent.json -o old.png", "absent.json"},
        {"plot empty.json -o old.png", "no points"},
        {"plot run.json -o old.png --metric speed",
         "--metric: unknown metric 'speed'; choose from"},
        {"plot run.json -o old.png --metric \"\"", "--metric"},
        {"plot run.json -o old.png --baseline first-add", "the runs have cpu-sequential"},
        {"plot run.json -o old.png --size 0x0", "--size"},
        {"plot run.json -o old.png --x chunk", "no point of these runs has a chunk"},
        {"plot run.json -o old.png --view ladder --at 3001", "--at: no point has n '3001'"},
        {"plot run.json -o old.png --view memory --metric time", "--metric has no effect"},
        {"plot run.json -o old.png --bogus", "--bogus"},
        {"plot run.json -o old.png --y-range 5..1", "--y-range: '5..1' must go from low to high"},
        {"plot run.json -o old.png --name a", "give a different --name"},
        {"plot run.json -o old.png --kernel cub", "--only kernel="},
        {"plot run.json -o old.png --font Nope", "'Nope' is not installed"},
        {"plot run.json -o old.png --view step --kernel shuffle", "takes no run"},
        {"plot -o old.png --view step", "--kernel or --source"},
        {"plot -o old.png --view step --kernel cpu-sequential", "has no trace to draw"},
        {"plot -o old.png --view trace --kernel shuffle --frame 9999", "--frame: '9999' is not"},
        {"plot -o old.png --view trace --kernel shuffle --pick 99:0", "--pick: '99:0' is not"},
        {"plot -o old.png --view step --source absent.cu", "absent.cu"},
        {"plot run.json -o out.html", "warpfold report"},
        {"report run.json -o old.png", "in .html"},
        {"report empty.json -o out.html", "no points"},
        {"report run.json", "-o run.html"},
        {"gui --preset nope", "choose from overview"},
        {"gui absent.json", "absent.json"},
        {"gui", "no display"}}) {
    EXPECT_EQ(status_of(line), 2) << line;
    EXPECT_THAT(output, testing::AllOf(testing::StartsWith("warpfold: "), HasSubstr(cause)))
        << line;
    EXPECT_EQ(std::ranges::count(output, '\n'), 1) << output;
  }
  EXPECT_EQ(contents_of(path("old.png")), "old");
}

TEST_F(Command, APlatformThatCannotStartGetsOneLine) {
  EXPECT_EQ(status_of("gui", {"QT_QPA_PLATFORM=absent"}), 2);
  EXPECT_THAT(output, testing::MatchesRegex("warpfold: cannot open a window[^\n]*\n"));
}

TEST_F(Command, HelpHasExamples) {
  for (const std::string command : {"gui", "plot", "report"}) {
    EXPECT_EQ(status_of(QString::fromStdString(command) + " --help"), 0);
    EXPECT_THAT(output, testing::AllOf(HasSubstr("Examples:"), HasSubstr("warpfold " + command)));
  }
}

TEST_F(Command, AWindowThatIsInterruptedOrKilledLeavesNoEngineAndLosesNoRun) {
  start();
  measure("1Ki");
  window.reset();
  for (const int signal : {SIGINT, SIGKILL}) {
    launch("gui", {"QT_QPA_PLATFORM=offscreen"});
    std::vector<int> engines;
    wait_for("its engine", [&] { return !(engines = children_of(process.processId())).empty(); });
    kill(static_cast<pid_t>(process.processId()), signal);
    ASSERT_TRUE(process.waitForFinished(60'000));
    EXPECT_EQ(process.exitStatus() == QProcess::NormalExit, signal == SIGINT);
    wait_for("the engine to end", [&] { return !is_alive(engines[0]); });
  }
  start();
  EXPECT_EQ(run().origin, Origin::measured);
}

}  // namespace
}  // namespace wf
