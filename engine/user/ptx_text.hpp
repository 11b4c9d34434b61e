// What the text of a kernel's PTX shows, without running it.
#pragma once

#include "engine/compiler/compiler.hpp"

namespace wf::user {

/// The largest block that the first entry's __launch_bounds__ allows, if it has one.
std::optional<uint64_t> launch_bounds(const CompiledCode& ptx);

/// Whether the PTX of the first entry has any of these.
bool has_instruction(const CompiledCode& ptx, std::initializer_list<std::string_view> texts);

/// Whether the first entry reads the size of its grid.
bool reads_grid_size(const CompiledCode& ptx);

/// Whether the first entry makes any use of its parameter at this place.
bool reads_parameter(const CompiledCode& ptx, size_t place);

}  // namespace wf::user
