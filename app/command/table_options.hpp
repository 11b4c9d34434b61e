// `--unit` and `--columns`, for the commands that open files.
#pragma once

#include "app/command/command.hpp"
#include "engine/core/imported.hpp"

namespace wf {

std::vector<Option> with_table_options(std::vector<Option> options);

TableOptions read_table_options(const Arguments& arguments);

}  // namespace wf
