#pragma once

#include <set>

#include "engine/trace/inspection.hpp"

namespace wf::user {

/// A note on the headers that were not found.
std::string on_missing(const std::vector<std::string>& headers);

/// The messages of a compiler's log, with advice where a cause is known. `missing` are the headers
/// that counted as empty.
std::vector<Finding> read_log(std::string_view log, const UserKernel& kernel,
                              const std::vector<std::string>& missing);

/// The identifiers that the log calls undefined.
std::set<std::string> undefined_names(std::string_view log);

/// Whether the compiler found no kernel of that name.
bool lacks_entry(std::string_view log, std::string_view name);

}  // namespace wf::user
