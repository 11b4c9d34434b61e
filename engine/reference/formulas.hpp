// The right answer for one output, by the textbook's formula in long double, and the most that a
// sound kernel may differ from it. The bounds are those of <warpfold/statistics.cuh>.
#pragma once

#include <cstddef>

#include "engine/core/case.hpp"
#include "engine/reference/slices.hpp"

namespace wf {

struct Answer {
  long double value = 0;  // a number or an index; for minmax, the minimum
  /// For minmax, the maximum; for an index, the element there; for a variance, at least max |x|.
  long double other = 0;
  long double bound = 0;  // infinite if a partial result may overflow or underflow
  bool wrapped = false;
};

class Formulas {
 public:
  /// `elements` is the whole input, and must outlive this.
  Formulas(const InputSpec& input, const std::byte* elements);

  Answer answer(Slice slice) const;

 private:
  template <class Tally, class Take>
  Tally tally(Slice slice, Take take) const;
  template <class Term>
  auto total(Slice slice, Term term) const;
  long double element(uint64_t i) const { return read_(elements_ + i * element_bytes_); }

  Answer sum(Slice slice, bool of_products) const;
  Answer integer_result(Slice slice) const;
  Answer product(Slice slice) const;
  Answer extremes(Slice slice) const;
  Answer mean(Slice slice) const;
  Answer norm(Slice slice) const;
  Answer variance(Slice slice) const;
  Answer logsumexp(Slice slice) const;
  long double relative_bound(uint64_t count) const;

  const InputSpec& input_;
  const OpInfo& op_;
  const ScalarInfo& result_;
  const std::byte* elements_;
  uint64_t element_bytes_;
  uint64_t second_;  // how far on the other factor of a product is
  long double (*read_)(const std::byte*);
  long double least_element_;
  long double greatest_element_;
  // Of the result's type, if it is a float.
  long double unit_roundoff_;
  long double least_normal_;
  long double greatest_;
};

}  // namespace wf
