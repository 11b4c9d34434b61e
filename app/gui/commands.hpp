// The commands of warpfold-gui, and what they share.
#pragma once

#include <string>
#include <vector>

#include "app/command/command.hpp"
#include "engine/plot/describe.hpp"
#include "engine/text/enum_table.hpp"
#include "engine/text/errors.hpp"
#include "ui/picture/export.hpp"

namespace wf {

Command gui_command();
Command plot_command();
Command report_command();
/// What `warpfold trace -o` hands its traces to.
Command animate_command();

PictureSettings picture_settings(const Arguments& arguments);

/// An empty value is more likely an unset shell variable than a request for the default.
inline void refuse_empty_values(const Arguments& arguments) {
  for (const auto& [name, text] : arguments.options) {
    if (text.empty()) {
      throw InputError(Option{name}.dashed() + ": the value is empty");
    }
  }
}

/// Whether the text is the second of two words. Throws unless it is one of them.
inline bool is_second(std::string_view text, const char* what, const char* first,
                      const char* second) {
  return index_of_id(text, {first, second}, what) == 1;
}

/// For `plot --view trace`. Runs the simulator, and needs no Qt application.
Figure traced_figure(const Arguments& arguments);

/// Does the work within a Qt application that needs no display.
void with_no_display(const std::function<void()>& work);

// What `warpfold plot` does for imported files. Every failure is an InputError.
/// Every run of the files. A file with several gives way to a name for each, as "both.csv#2".
std::vector<RunPtr> open_all(std::vector<std::string>& files, const TableOptions& options);

/// Refuses a metric or a view that the points lack, and tells standard error what was chosen.
void account_for_imports(const Arguments& arguments, const ChartRequest& asked,
                         const Described& described);

}  // namespace wf
