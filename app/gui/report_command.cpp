#include "app/gui/commands.hpp"
#include "engine/import/open.hpp"
#include "engine/system/files.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"
#include "ui/report/report.hpp"

namespace wf {

int report(const ReportArguments& arguments) {
  if (arguments.file.empty() || arguments.output.empty()) {
    throw InputError("name a run and a page, as in 'warpfold report run.json -o run.html'");
  }
  require_report_name(arguments.output);
  require_writable(arguments.output);
  const auto run = std::make_shared<const Run>(open_run(arguments.file));
  if (run->points.empty()) {
    throw InputError(quote(arguments.file) + " has no points to report");
  }
  with_no_display([&] {
    Report page(run, arguments.title);
    while (page.draw_next()) {
    }
    write_file(arguments.output, page.html());
  });
  return 0;
}

}  // namespace wf
