// Compiled code on disk. The cache only saves time: whatever goes wrong with it is a miss.
#pragma once

#include <optional>
#include <string_view>

#include "engine/compiler/compiler.hpp"

namespace wf {

/// `recipe` is all that went into the code.
std::optional<CompiledCode> find_in_cache(std::string_view recipe);
void keep_in_cache(std::string_view recipe, const CompiledCode& compiled);

}  // namespace wf
