// The right answer, worked out on the host by code that shares nothing with any kernel. It is
// exact, but for float products, which get a 64-bit significand and an unbounded exponent.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "engine/core/case.hpp"
#include "engine/core/value.hpp"
#include "engine/reference/generator.hpp"

namespace wf {

class Answers;

struct Expected {
  Value value;
  /// For float sums and products, where a kernel's own rounding is no fault.
  std::optional<long double> unrounded;
  /// For min, max and their indices: the winning element, or the identity.
  long double extreme = 0;
  std::string remark;  // such as that the result wrapped
  /// If has_answers(), these judge a kernel's outputs, and `value` shows only the first few.
  std::shared_ptr<const Answers> answers;
};

/// Takes an input in parts, in any order.
class Reference {
 public:
  virtual ~Reference() = default;
  virtual void add(uint64_t first, uint64_t count, const std::byte* elements) = 0;
  /// `other` must have been made for the same input.
  virtual void merge(const Reference& other) = 0;
  virtual Expected finish() const = 0;
};

std::unique_ptr<Reference> make_reference(const InputSpec& input);

/// The nearest number that the accumulator of a float input holds.
double correctly_rounded(const InputSpec& input, long double truth);

/// |result - truth| / |truth|; empty where that means nothing, as for a digest that differs.
std::optional<double> relative_error(const Value& result, const Expected& expected);

/// Takes the bytes that belong this far into the input.
using Deliver = std::function<void(uint64_t offset_bytes, std::span<const std::byte> bytes)>;

/// Makes an input on all cores, one `staging` at a time, and returns its right answer. `staging`
/// must be aligned for the elements and hold at least one. A user's operator gets no answer.
Expected produce(const InputSpec& input, const Generator& generator, std::span<std::byte> staging,
                 const Deliver& deliver);

}  // namespace wf
