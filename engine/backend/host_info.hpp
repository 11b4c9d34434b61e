// What Linux says of the host.
#pragma once

#include <cstdint>
#include <string>

namespace wf {

/// The rest of the first line that starts with `key`, trimmed; empty if there is none.
std::string system_field(const std::string& path, std::string_view key);

std::string cpu_name();
/// Those that this process may use.
uint64_t cpu_threads();

}  // namespace wf
