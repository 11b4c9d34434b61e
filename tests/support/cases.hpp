// Cases from options, and inputs with known answers that every kernel is held to.
#pragma once

#include <string>
#include <vector>

#include "engine/backend/backend.hpp"
#include "engine/core/job.hpp"
#include "engine/reference/exact_sum.hpp"
#include "engine/reference/generator.hpp"
#include "tests/support/scratch.hpp"

namespace wf::test {

/// From options without their dashes: "kernel=cub sizes=1,2".
Sweep sweep_of(std::string_view options);
/// Those that their kernels support.
std::vector<Case> cases_of(std::string_view options);

struct KnownAnswer {
  std::string options;
  std::string result;
  std::string note;  // a part of it
};

/// Each stands for a kind of fault that reductions have shipped with.
std::vector<KnownAnswer> known_answers();
/// For the statistics and for many outputs.
struct KnownOutputs {
  std::string options;
  std::vector<double> outputs;  // to six digits; an index of `none` is -1. One stands for all
};
/// Writes the arrays that they read into the folder.
std::vector<KnownOutputs> known_outputs(const Folder& folder);

/// Those that need gigabytes.
std::vector<KnownAnswer> large_known_answers();

/// The case's outputs as text must be those.
void expect_outputs(const std::vector<std::string>& texts, const KnownOutputs& known);

/// An operator whose partial result is a struct: the greatest element divided by the mean.
std::string peak_to_mean();

/// Fills a back end from a generator, with no poison, and returns each case's answer.
std::vector<Value> answers_on(Backend& backend, const std::vector<Case>& cases,
                              const Generator& generator);

/// Sums that need every bit: cancellation, ties, subnormals, overflow on the way, infinities, and
/// seeded bit patterns of every exponent.
template <class Real>
std::vector<std::vector<Real>> hard_sums();

/// By the host's exact reference.
template <class Real>
Value rounded_sum(const std::vector<Real>& terms) {
  ExactSum sum;
  for (const Real x : terms) {
    sum.add(x);
  }
  return double{static_cast<Real>(sum.total())};
}

/// n floats that fill one exponent bin of the exact sum as fast as can be, with the bin's least bit
/// in use. The last few cancel all but that bit, whose value this is:
inline constexpr float full_bin_sum = 0x1p-22F;
Generator full_bins(uint64_t n);

}  // namespace wf::test
