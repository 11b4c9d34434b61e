#include "app/command/table_options.hpp"
#include "app/gui/commands.hpp"
#include "engine/import/open.hpp"
#include "engine/system/files.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"
#include "ui/report/report.hpp"

namespace wf {
namespace {

Exit report(const Arguments& arguments) {
  refuse_empty_values(arguments);
  if (arguments.files.empty() || !arguments.has("o")) {
    throw InputError("name a run and a page, as in 'warpfold report run.json -o run.html'");
  }
  require_report_name(arguments["o"]);
  require_writable(arguments["o"]);
  const auto run =
      std::make_shared<const Run>(open_run(arguments.files[0], read_table_options(arguments)));
  if (run->points.empty()) {
    throw InputError(quote(arguments.files[0]) + " has no points to report");
  }
  with_no_display([&] {
    Report page(run, arguments["title"]);
    while (page.draw_next()) {
    }
    write_file(arguments["o"], page.html());
  });
  return Exit::fine;
}

}  // namespace

Command report_command() {
  return {.name = "report",
          .summary = "Write a run as one HTML page",
          .options = with_table_options(
              {{.name = "o",
                .value_name = "FILE",
                .help = "The page to write: .html",
                .alias = "output"},
               {"title", "TEXT", "Your own title, instead of the experiment and the GPU"}}),
          .files_help = "A run file, or a name such as recorded:h100/ladder",
          .files = FileCount::at_most_one,
          .examples =
              "  warpfold report run.json -o run.html\n"
              "  warpfold report recorded:h200/ladder --title 'Week 3' -o ladder.html",
          .run = report};
}

}  // namespace wf
