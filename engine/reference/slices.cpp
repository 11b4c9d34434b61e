#include "engine/reference/slices.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <numeric>

#include <fmt/core.h>

#include "engine/core/shape.hpp"
#include "engine/formats/npy.hpp"
#include "engine/reference/generator.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"

namespace wf {
namespace {

using Offsets = std::shared_ptr<const std::vector<int64_t>>;

/// The lengths are uniform from 0 to twice the mean, or Pareto with shape 1.5, scaled to add up
/// to n.
std::vector<int64_t> draw_offsets(const InputSpec& input, bool pareto) {
  const Noise noise(input.seed, ~uint64_t{0});
  std::vector<double> ends(input.segment_count);
#pragma omp parallel for if (ends.size() > 1 << 16)
  for (size_t k = 0; k < ends.size(); ++k) {
    const double draw = 1 - noise.fraction(53, k);
    ends[k] = pareto ? 1 / std::cbrt(draw * draw) : draw;
  }
  std::partial_sum(ends.begin(), ends.end(), ends.begin());

  std::vector<int64_t> offsets(ends.size() + 1);
  std::ranges::transform(ends, offsets.begin() + 1, [&](double end) {
    return std::llround(end / ends.back() * static_cast<double>(input.n));
  });
  return offsets;
}

Offsets random_offsets(const InputSpec& input, bool pareto) {
  static std::mutex mutex;
  static InputSpec last_input;
  static Offsets::weak_type last;
  const std::scoped_lock lock(mutex);
  Offsets offsets = last_input == input ? last.lock() : nullptr;
  if (!offsets) {
    offsets = std::make_shared<const std::vector<int64_t>>(draw_offsets(input, pareto));
    last_input = input;
    last = offsets;
  }
  return offsets;
}

}  // namespace

Slices::Slices(const InputSpec& input) : extents_(input.extents()) {
  if (input.segments.empty()) {
    return;
  }
  const auto random = parse_segments(input.segments);
  offsets_ =
      random ? random_offsets(input, random->pareto)
             : std::make_shared<const std::vector<int64_t>>(read_offsets(input.segments, input.n));
  if (offsets_->size() != size() + 1) {
    throw InputError(fmt::format("{} now has {} segments, not {}", quote(input.segments),
                                 offsets_->size() - 1, size()));
  }
}

Slice Slices::operator[](uint64_t output) const {
  if (offsets_) {
    const auto first = static_cast<uint64_t>((*offsets_)[output]);
    return {first, (*offsets_)[output + 1] - first};
  }
  const auto [outer, reduced, inner] = extents_;
  return {output / inner * reduced * inner + output % inner, reduced, inner};
}

SlicePosition Slices::position(uint64_t element) const {
  if (!offsets_) {
    const auto [outer, reduced, inner] = extents_;
    const uint64_t row = element / inner;
    return {row / reduced * inner + element % inner, row % reduced, reduced};
  }
  const std::vector<int64_t>& starts = *offsets_;
  const auto at = static_cast<int64_t>(element);
  if (at < starts.front() || at >= starts.back()) {
    return {};
  }
  // Elements are mostly asked for in order, which spares the search.
  thread_local uint64_t segment = 0;
  const auto holds = [&] {
    return segment < size() && starts[segment] <= at && at < starts[segment + 1];
  };
  segment += holds() ? 0 : 1;
  if (!holds()) {
    segment = std::ranges::upper_bound(starts, at) - starts.begin() - 1;
  }
  const Slice slice = (*this)[segment];
  return {segment, element - slice.first, slice.count};
}

}  // namespace wf
