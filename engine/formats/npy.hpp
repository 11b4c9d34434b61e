// NumPy's .npy files. Every failure is an InputError that names the file and the cause.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "engine/core/sweep.hpp"

namespace wf {

/// An array of any shape, order and byte order, seen as NumPy's `ravel()` would give it, so that
/// an index from argmin is the one that NumPy gives.
class NpyFile {
 public:
  explicit NpyFile(const std::string& path, const std::vector<Type>& wanted = {});

  /// Bool is read as u8, and a 16-bit integer as a 32-bit one unless its own type is wanted.
  Type type() const { return type_; }
  uint64_t size() const { return size_; }
  const std::vector<uint64_t>& shape() const { return shape_; }

  /// Copies one element, in this machine's byte order.
  void read(uint64_t index, std::byte* element) const;

 private:
  void read_header(std::string_view header);
  uint64_t place_in_file(uint64_t index) const;

  std::shared_ptr<const char> mapping_;
  std::string_view data_;
  Type type_ = Type::f32;
  size_t stored_bytes_ = 4;  // of an element
  uint64_t size_ = 1;
  std::vector<uint64_t> shape_;
  bool fortran_order_ = false;
  bool swapped_ = false;
};

/// Where each segment starts, and where the last one ends. Refuses offsets that are not integers in
/// one dimension, that decrease, or that pass `n`.
std::vector<int64_t> read_offsets(const std::string& path, uint64_t n);

/// Reads what a sweep needs to know of the files that it names: an input's type, length and shape,
/// the number of segments, and an operator's text. Throws an InputError for one that does not fit.
void resolve_input_file(Sweep& sweep);

}  // namespace wf
