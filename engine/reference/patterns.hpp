#pragma once

#include "engine/core/case.hpp"
#include "engine/reference/generator.hpp"

namespace wf {

/// The input that is timed: a pattern, or the user's numbers, repeated if n is larger than they
/// are many. Throws an InputError for numbers or a file that do not fit the type.
Generator timed_input(const InputSpec& input);

}  // namespace wf
