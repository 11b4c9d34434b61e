// The lengths, inputs and grids on which a user's kernel is tried.
#pragma once

#include "engine/reference/check_inputs.hpp"
#include "engine/user/resolve.hpp"

namespace wf::user {

/// The longest input that is tried.
inline constexpr uint64_t longest_trial = (1 << 20) + (1 << 16);
/// So few blocks that a short input takes a grid-stride loop round several times.
inline constexpr uint64_t small_grid = 3;
/// With more partials than the usual block has threads.
inline constexpr uint64_t large_grid = 300;

struct Trial {
  uint64_t n = 0;
  size_t input = 0;            // among the check inputs
  uint64_t grid = small_grid;  // at most, for a grid-stride loop
  bool is_second_call = false;
  /// If set, all elements from here on tie for the extreme, in place of `input`.
  uint64_t ties_from = 0;
  bool has_many_outputs = false;  // past 2^16 rows or columns

  auto operator<=>(const Trial&) const = default;
};

class TrialSet {
 public:
  /// The kernel must outlive it.
  TrialSet(const ResolvedKernel& resolved, const Coverage& coverage);

  /// Where only multiples are covered, gives the first of them many rows or columns, as 3 has. That
  /// is too slow for a few first trials.
  void widen_first_multiple() { wide_length_ = coverage_.multiple > 1 ? coverage_.multiple : 3; }

  /// Each length has its own seed, so that an extreme or a tie falls in many places.
  Case case_of(const Trial& trial) const;
  size_t input_count() const { return inputs_.size(); }
  CheckInput input_of(const Trial& trial, const Case& point) const;

  /// Each rounded to a length that is covered, in rising order.
  std::vector<uint64_t> fitted(std::vector<uint64_t> lengths) const;
  std::vector<Trial> on_every_input(const std::vector<uint64_t>& lengths) const;
  /// For min and max the extreme is last, so a dropped tail changes the result.
  std::vector<Trial> once_each(const std::vector<uint64_t>& lengths) const;

  /// Every length up to twice the block size. Then lengths that end inside a tile, or inside an
  /// iteration of an unrolled grid-stride loop.
  std::vector<Trial> short_trials() const;
  /// Past 2^16 elements, or outputs.
  std::vector<Trial> long_trials() const;
  std::vector<Trial> in_a_large_grid() const;

 private:
  uint64_t outputs_for(uint64_t n) const;
  std::vector<CheckInput> inputs_for(const Case& point) const;
  uint64_t long_length() const;
  std::vector<Trial> tie_trials() const;

  const ResolvedKernel& resolved_;
  const UserLaunch& config_;
  Coverage coverage_;
  uint64_t wide_length_ = 3;
  std::vector<CheckInput> inputs_;  // for their number and names
};

}  // namespace wf::user
