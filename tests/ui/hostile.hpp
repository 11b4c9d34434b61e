// Names that would do harm if they ever took effect as markup, as a command or as a control.
#pragma once

#include <string>

#include "tests/ui/made_up.hpp"

namespace wf {

inline const std::string hostile_kernel = "<script>a('$(b)', \"&lt;\")</script>]]>\x1b[2J";
/// As it is shown.
inline const std::string harmless_kernel = "<script>a('$(b)', \"&lt;\")</script>]]>?[2J";

inline Run hostile_run() {
  Run run = run_of({on_device(hostile_kernel, 1024, 5e-6), on_device(hostile_kernel, 2048, 6e-6),
                    on_device("cub", 1024, 4e-6), on_device("cub", 2048, 5e-6)});
  run.points[3].status = Status::wrong;
  run.points[3].note = std::string("<img src=x onerror=y>") + '\0' + "\x0b<!--";
  // U+FFFF, which XML forbids; U+202E, which would reverse the rest of the line.
  run.gpu->name = std::string("</title></svg>\xef\xbf\xbf\xe2\x80") + "\xae GPU";
  run.platform.driver = "<a href=\"x\">";
  return run;
}

}  // namespace wf
