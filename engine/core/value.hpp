#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "engine/core/types.hpp"

namespace wf {

/// What a reduction gives: a number or index; or text, which is "none" for the index of no
/// elements and a digest for a histogram or a sorted array. Empty where nothing ran.
using Value = std::variant<std::monostate, int64_t, uint64_t, double, std::string>;

/// Every digit that is needed to read the value back.
std::string to_text(const Value& value);

/// Equality by the project's rules: NaN equals NaN, -0 equals +0, and 3 equals 3.0.
bool same_value(const Value& a, const Value& b);

/// The numbers of `--values 1,5,nan`: int64_t for an integer type, double for a float type.
/// Throws an InputError for one that the type cannot hold.
std::vector<Value> parse_values(std::string_view text, Type type);

}  // namespace wf
