// The options that several commands share.
#pragma once

#include "app/command/command.hpp"
#include "engine/core/sweep.hpp"
#include "engine/formats/table.hpp"

namespace wf {

/// One for each of sweep_options().
std::vector<Option> case_options();

/// `sweep` with what was typed laid over it, and with an input file's type and size filled in.
Sweep read_sweep(const Arguments& arguments, Sweep sweep = {});

Option format_option();
Format read_format(const Arguments& arguments);

/// The ids of "A,B", or of "A" and nothing. One of the `known` ids may itself have commas, as
/// "f<int, 4>" has.
std::pair<std::string, std::string> split_kernels(std::string_view text,
                                                  const std::vector<std::string>& known);

}  // namespace wf
