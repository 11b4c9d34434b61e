// The four floating-point formats, with PTX's four ways of rounding.
#pragma once

#include "engine/simulator/program/arithmetic.hpp"

namespace wf::sim {

/// Exact.
double float_value(ScalarType type, std::uint64_t bits);

/// Rounds once. A long double holds every double and every 64-bit integer.
std::uint64_t float_bits(ScalarType type, long double value, Rounding rounding);

long double round_to_whole(long double value, Rounding rounding);

/// Zero of the same sign in place of a subnormal.
std::uint64_t flush_subnormal(ScalarType type, std::uint64_t bits);

}  // namespace wf::sim
