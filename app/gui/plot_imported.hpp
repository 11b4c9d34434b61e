// What `warpfold plot` does for imported files. Every failure is an InputError.
#pragma once

#include <string>
#include <vector>

#include "app/gui/commands.hpp"
#include "engine/plot/describe.hpp"

namespace wf {

/// Every run of the files. A file with several gives way to a name for each, as "both.csv#2".
std::vector<RunPtr> open_all(std::vector<std::string>& files);

/// Refuses a metric or a view that the points lack, and tells standard error what was chosen.
void account_for_imports(const Arguments& arguments, const ChartRequest& asked,
                         const Described& described);

}  // namespace wf
