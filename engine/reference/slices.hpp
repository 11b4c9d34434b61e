// Which elements of an input each output is made from.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "engine/core/case.hpp"

namespace wf {

/// A row, a column, a segment, or the whole array.
struct Slice {
  uint64_t first = 0;
  uint64_t count = 0;
  uint64_t stride = 1;
};

/// Element `i` of the `count` behind an output. Outside every segment the count is 0.
struct SlicePosition {
  uint64_t output = 0;
  uint64_t i = 0;
  uint64_t count = 0;
};

class Slices {
 public:
  /// Throws an InputError for a file of offsets that does not fit. Random offsets are shared with
  /// any other Slices of the same input, since millions of them take a while to draw.
  explicit Slices(const InputSpec& input);

  uint64_t size() const { return extents_.outer * extents_.inner; }
  Slice operator[](uint64_t output) const;
  SlicePosition position(uint64_t element) const;

  /// Empty unless there are segments.
  std::span<const int64_t> offsets() const {
    return offsets_ ? std::span(*offsets_) : std::span<const int64_t>();
  }

 private:
  Extents extents_;
  std::shared_ptr<const std::vector<int64_t>> offsets_;
};

}  // namespace wf
