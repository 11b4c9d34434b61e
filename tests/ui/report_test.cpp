// The HTML report of a run.
#include "ui/report/report.hpp"

#include <QXmlStreamReader>
#include <map>

#include <gmock/gmock.h>

#include "engine/formats/built_in.hpp"
#include "tests/ui/hostile.hpp"
#include "tests/ui/window_test.hpp"

namespace wf {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

/// What a reader sees of a page. Fails unless it is well formed and can neither run nor fetch.
struct Reading {
  explicit Reading(const std::string& html) {
    const QStringList forbidden = {"script", "img", "image", "link", "iframe", "object", "use"};
    QXmlStreamReader xml(QByteArray::fromStdString(html));
    while (!xml.atEnd()) {
      if (xml.readNext() == QXmlStreamReader::StartElement) {
        EXPECT_FALSE(forbidden.contains(xml.name()));
        ++elements[xml.name().toString().toStdString()];
        check(xml.attributes());
      } else if (xml.isCharacters()) {
        text += xml.text().toString().toStdString();
      } else if (xml.isEndElement() && xml.name() == u"td") {
        text += '|';
      }
    }
    EXPECT_FALSE(xml.hasError()) << xml.errorString().toStdString();
    EXPECT_THAT(text, AllOf(Not(HasSubstr("url(")), Not(HasSubstr("@import"))));
  }

  static void check(const QXmlStreamAttributes& attributes) {
    for (const QXmlStreamAttribute& attribute : attributes) {
      EXPECT_FALSE(attribute.name().startsWith(u"on") || attribute.name() == u"src" ||
                   (attribute.name() == u"href" && !attribute.value().startsWith(u'#')));
    }
  }

  std::string text;
  std::map<std::string, size_t> elements;
};

Reading read_report(Run run, const std::string& title = {}) {
  Report report(std::make_shared<const Run>(std::move(run)), title);
  while (report.draw_next()) {
  }
  return Reading(report.html());
}

TEST(Report, HasChartsTableLessonsMethodAndGpu) {
  Reading page = read_report(
      run_of({on_device("shuffle", 1'000'000, 8e-6), on_device("shuffle", 2'000'000, 10e-6),
              on_device("cub", 1'000'000, 5e-6)}));
  EXPECT_EQ(page.elements["svg"], 3U);
  EXPECT_EQ(page.elements["tr"], 4U);
  // 4 MB in 5 µs, on a GPU whose peak is 1000 GB/s.
  EXPECT_THAT(page.text,
              testing::ContainsRegex(R"(cub\|1e6\|5.00 µs\|device\|[^|]*\|[0-9]+\|800\|80.0%)"));
  EXPECT_THAT(page.text,
              AllOf(HasSubstr("A shuffle reads a register"), HasSubstr("__shfl_down_sync"),
                    HasSubstr("two CUDA events"), HasSubstr("Made-up 1000"),
                    HasSubstr("3 points: all right."), Not(HasSubstr("Thrust allocates"))));
}

TEST(Report, OfEveryRecordedRunIsWholeAndHasEveryPoint) {
  for (const RecordedRun& recording : recordings()) {
    const wf::Run run = open_recorded(recording.name());
    Reading page = read_report(run);
    EXPECT_GT(page.elements["tr"], run.points.size()) << recording.name();
    EXPECT_GE(page.elements["svg"], recording.preset == "versus" ? 40U : 1U) << recording.name();
    EXPECT_THAT(page.text, HasSubstr("Recorded 20")) << recording.name();
  }
}

TEST(Report, AWrongPointHasItsReasonAndNoFigures) {
  wf::Run run =
      run_of({on_device("cub", 1024, 5e-6), on_device("cub", 2048, 1.23e-6),
              unmeasured(on_device("cub", 4096, 1).point, Status::skipped, "needs 9 GiB")});
  run.points[1].status = Status::wrong;
  run.points[1].note = "one short";
  run.complete = false;
  EXPECT_THAT(read_report(run).text,
              AllOf(HasSubstr("1 right, 1 skipped, 1 wrong."), HasSubstr("incomplete"),
                    HasSubstr("CUB|wrong|1|2Ki|one short|"),
                    HasSubstr("CUB|skipped|1|4Ki|needs 9 GiB|"), Not(HasSubstr("1.23 µs"))));
}

TEST(Report, OfAHundredThousandPointsIsSmallAndKeepsTheWrongOne) {
  wf::Run run = run_of({});
  for (uint64_t n = 1; n <= 100'000; ++n) {
    run.points.push_back(on_device(n % 2 == 0 ? "cub" : "tuned", n, 5e-6));
  }
  run.points[54'320].status = Status::wrong;
  Reading page = read_report(std::move(run));
  EXPECT_EQ(page.elements["tr"], 2000U + 3);
  EXPECT_LT(page.elements["path"] + page.elements["circle"], 5000U);
  EXPECT_THAT(page.text, AllOf(HasSubstr("2000 of the 100000 points"), HasSubstr("tuned|54321|")));
}

TEST(Report, ShowsAUsersSourceAndKeepsHostileNamesAsText) {
  wf::Run run = hostile_run();
  run.remarks = {"<iframe>\x01"};
  run.user_kernels = {{.file_name = "<i>.cu",
                       .source = "if (a < b && c) {\r\n\tx(); // </pre><script>\x1b\xff\n}",
                       .headers = {{"<h>", "#define H <u>"}},
                       .id = hostile_kernel,
                       .warning = "a race <b>"}};
  EXPECT_THAT(
      read_report(run, "</title><script>").text,
      AllOf(HasSubstr(harmless_kernel), HasSubstr("</title></svg>?? GPU"),
            HasSubstr("if (a < b && c) {\n\tx(); // </pre><script>?"), HasSubstr("#define H <u>"),
            HasSubstr("a race <b>"), HasSubstr("<img src=x onerror=y>"), HasSubstr("<iframe>?")));
}

TEST(Report, OfAnotherToolsRunClaimsNoCheckNoLessonAndNoRate) {
  wf::Run run{.origin = Origin::imported, .imported_from = "NVBench"};
  for (const char* elements : {"1024", "2048"}) {
    Measurement& m = run.points.emplace_back();
    m.point = imported_case("cub", {.coordinates = {{"Elements", elements}}});
    m.imported = SharedOptional(Imported());
    m.device_time = Timing::from_summary({.seconds = 5e-6, .is_mean = true});
  }
  EXPECT_THAT(
      read_report(run).text,
      AllOf(HasSubstr("all unchecked"), HasSubstr("NVBench measured these points"),
            HasSubstr("|Elements=2048|5.00 µs|device, mean|unchecked|"), Not(HasSubstr("GB/s")),
            Not(HasSubstr("The idea")), Not(HasSubstr("CUDA events"))));
}

TEST(Report, ChartsEveryBenchmarkThoughTheyShareNoAxis) {
  wf::Run run{.origin = Origin::imported, .imported_from = "NVBench"};
  for (const auto& [name, axis] : {std::pair{"copy", "Rows"}, {"scan", "Threads"}}) {
    for (const char* value : {"64", "128", "256"}) {
      Measurement& m = run.points.emplace_back();
      m.point = imported_case(name, {.coordinates = {{axis, value}}});
      m.imported = SharedOptional(Imported());
      m.device_time = Timing::from_summary({.seconds = 5e-6});
    }
  }
  EXPECT_THAT(read_report(run).text, AllOf(HasSubstr("NVBench results"), HasSubstr("Time of copy"),
                                           HasSubstr("Time of scan")));
}

using Reporting = WindowTest;

TEST_F(Reporting, OneActionWritesIt) {
  start({.preset = "memory"});
  press("Ctrl+Shift+R");
  answer_file_dialog(path("page"));
  EXPECT_THAT(Reading(contents_of(path("page.html")).toStdString()).text,
              AllOf(HasSubstr("Where the data lives, H100"), HasSubstr("Copy back"),
                    HasSubstr("wins from")));
  press("Ctrl+Shift+R");
  answer_file_dialog(path("run.json"));
  EXPECT_THAT(notice().toStdString(), HasSubstr("in .html"));
}

}  // namespace
}  // namespace wf
