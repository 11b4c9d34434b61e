// Inputs on which a reduction gives the same bits in every order, and on which a dropped or doubled
// element shows. Uniform data does neither: rounding swallows a float, a product is 0 within some
// hundred elements, and the least byte turns up among the first few.
#pragma once

#include <string>
#include <vector>

#include "engine/core/case.hpp"
#include "engine/reference/generator.hpp"

namespace wf {

/// Before the samples, after them, or only under `warpfold check`.
enum class CheckTime { before, after, thorough };

struct CheckInput {
  CheckTime moment;
  std::string name;  // completes "wrong on ..."
  Generator generator;
  bool has_special_values = false;  // NaN, -0 or the identity, for which few users write
  bool rounds = false;              // so the result is held to the operation's error bound instead
};

/// `digits`, unless it is 0, is for a sum that adds in fewer binary digits than its accumulator
/// has.
std::vector<CheckInput> check_inputs(const InputSpec& input, int digits = 0);

/// Its part for many outputs and for the statistics.
std::vector<CheckInput> slice_check_inputs(const InputSpec& input, int digits);

/// For a minimum or maximum of floats. It exposes a large number that stands in for infinity.
double huge_number(const InputSpec& input);

/// What surrounds an input: any result that takes one of these in comes out wrong.
Generator poison(const InputSpec& input);

}  // namespace wf
