#include "engine/user/trial_set.hpp"

#include <algorithm>
#include <numeric>

#include "engine/reference/elements.hpp"
#include "engine/reference/generator.hpp"
#include "engine/user/matrix.hpp"

namespace wf::user {
namespace {

constexpr uint64_t past_16_bits = (1 << 16) + 259;

}  // namespace

TrialSet::TrialSet(const ResolvedKernel& resolved, const Coverage& coverage)
    : resolved_(resolved),
      config_(resolved.config),
      coverage_(coverage),
      inputs_(inputs_for(case_of({.n = 1}))) {}

Case TrialSet::case_of(const Trial& trial) const {
  const uint64_t n = trial.n;
  if (config_.exact) {
    return resolved_.point;
  }
  Case point = with_length(resolved_.point, config_.shape, n,
                           trial.has_many_outputs ? past_16_bits : outputs_for(n));
  for (const uint64_t outer : {3, 2}) {
    if (config_.takes_middle_axis() && point.axis == 0 && point.outputs() % outer == 0) {
      point.shape = {outer, n, point.outputs() / outer};
      point.axis = 1;
    }
  }
  point.seed = point.segments.empty() ? n : point.seed;  // `trace` must draw the same segments
  return point;
}

/// For rows or columns of this length: enough for three blocks, as far as that stays cheap. One
/// short length gets many more, and every seventh gets few.
uint64_t TrialSet::outputs_for(uint64_t n) const {
  if (config_.is_square) {
    return n;
  }
  const uint64_t per_block = config_.tiling.outputs != 0 ? config_.tiling.outputs : config_.block;
  if (n == 3 || n == wide_length_) {
    return (n <= 256 ? 3 : 1) * config_.block + 1;
  }
  return n % 7 == 5
             ? 2
             : std::clamp<uint64_t>(2048 / std::max<uint64_t>(n, 1), 2, 2 * per_block + 1 + n % 5);
}

std::vector<CheckInput> TrialSet::inputs_for(const Case& point) const {
  std::vector<CheckInput> inputs = check_inputs(point, resolved_.launchable.digits);
  std::erase_if(inputs, [](const CheckInput& each) { return each.has_special_values; });
  return inputs;
}

CheckInput TrialSet::input_of(const Trial& trial, const Case& point) const {
  CheckInput input = inputs_for(point).at(trial.input);
  if (trial.ties_from != 0) {
    const bool greatest = info_of(point.op).reference == Formula::greatest;
    input.generator = with_element_type(point.type, [&]<class T>() {
      return generator_of<T>([greatest, from = trial.ties_from](uint64_t i) {
        return (i >= from) == greatest ? 2.0 : 1.0;
      });
    });
  }
  return input;
}

std::vector<uint64_t> TrialSet::fitted(std::vector<uint64_t> lengths) const {
  lengths = fit_sizes(coverage_, lengths);
  std::erase_if(lengths, [](uint64_t n) { return n > longest_trial; });
  // A square matrix grows so fast that only short sides, and those around a block, are tried.
  std::erase_if(lengths, [&](uint64_t n) {
    return config_.is_square && n > 65 && (n + 1 < config_.block || n > config_.block + 1);
  });
  std::ranges::sort(lengths);
  return lengths;
}

std::vector<Trial> TrialSet::on_every_input(const std::vector<uint64_t>& lengths) const {
  std::vector<Trial> trials;
  for (const uint64_t n : fitted(lengths)) {
    for (size_t input = 0; input < inputs_.size(); ++input) {
      trials.push_back({n, input});
    }
  }
  return trials;
}

std::vector<Trial> TrialSet::once_each(const std::vector<uint64_t>& lengths) const {
  const auto last = std::ranges::find_if(
      inputs_, [](const CheckInput& each) { return each.name.ends_with("last place"); });
  std::vector<Trial> trials;
  for (const uint64_t n : fitted(lengths)) {
    trials.push_back({n, last != inputs_.end() ? static_cast<size_t>(last - inputs_.begin())
                                               : trials.size() % inputs_.size()});
  }
  return trials;
}

std::vector<Trial> TrialSet::short_trials() const {
  std::vector<uint64_t> lengths(2 * config_.block + 1);
  std::iota(lengths.begin(), lengths.end(), 1);
  const uint64_t share = config_.strides
                             ? small_grid * config_.block * std::max<uint64_t>(4 * config_.items, 8)
                             : config_.tile();
  for (uint64_t k = 1; k <= 16 && share > config_.block; ++k) {
    lengths.push_back(share * k / 8 + (k % 4 == 0 ? 0 : 37 * k));
  }
  std::vector<Trial> trials = once_each(lengths);
  const auto ties = std::ranges::find_if(
      inputs_, [](const CheckInput& each) { return each.name.starts_with("ties"); });
  for (const uint64_t n : ties != inputs_.end() ? fitted(lengths) : std::vector<uint64_t>()) {
    trials.push_back({n, static_cast<size_t>(ties - inputs_.begin())});
  }
  std::ranges::sort(trials);
  return trials;
}

/// segment-tile gives a lane a second element only from 2^19 elements on.
uint64_t TrialSet::long_length() const {
  return config_.shape == ShapeKind::segments ? 270'000 : 70'000;
}

/// For argmin and argmax. The partial results of a grid-stride loop are not in the order of their
/// indices, so there the first of the tied elements belongs to a late block.
std::vector<Trial> TrialSet::tie_trials() const {
  std::vector<Trial> trials;
  if (config_.shape != ShapeKind::whole && finds_index(resolved_.point.op)) {
    for (const uint64_t n :
         fitted({3 * config_.block, long_length()})) {  // ties within each thread
      trials.push_back({.n = n, .ties_from = 1});
    }
  }
  const uint64_t round = large_grid * config_.tile();
  if (config_.strides && finds_index(resolved_.point.op)) {
    for (const uint64_t n : fitted({2 * round})) {
      for (const uint64_t block : {large_grid - 1, uint64_t{255}}) {
        trials.push_back({.n = n, .grid = large_grid, .ties_from = block * config_.tile()});
      }
    }
  }
  return trials;
}

std::vector<Trial> TrialSet::long_trials() const {
  std::vector<Trial> trials = on_every_input({past_16_bits});
  if (config_.strides && !trials.empty()) {  // so that one block's index passes 2^16
    trials.back().grid = 1;
  }
  if (config_.needs_grid) {  // so that its loop goes round three times
    std::ranges::copy(once_each({2 * config_.grid * config_.tile() + 3}),
                      std::back_inserter(trials));
  }
  if (config_.tiling.outputs >= 8 && !config_.is_square && !config_.exact) {
    for (Trial trial : coverage_.has(2) ? on_every_input({2}) : once_each({2})) {
      trial.has_many_outputs = true;
      if (trial.n <= 8) {
        trials.push_back(trial);
      }
    }
  }
  std::ranges::copy(tie_trials(), std::back_inserter(trials));
  return trials;
}

std::vector<Trial> TrialSet::in_a_large_grid() const {
  const uint64_t blocks = std::min(config_.block + 44, large_grid);
  std::vector<Trial> trials = once_each(
      {std::clamp<uint64_t>(blocks * config_.tile(), long_length(), (1 << 20) + 4096) + 7});
  for (Trial& trial : trials) {
    trial.grid = config_.strides ? large_grid : trial.grid;
  }
  return trials;
}

}  // namespace wf::user
