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
  explicit NpyFile(const std::string& path);

  Type type() const { return type_; }
  uint64_t size() const { return size_; }

  /// Copies one element, in this machine's byte order.
  void read(uint64_t index, std::byte* element) const;

 private:
  void read_header(std::string_view header);
  uint64_t place_in_file(uint64_t index) const;

  std::shared_ptr<const char> mapping_;
  std::string_view data_;
  Type type_ = Type::f32;
  uint64_t size_ = 1;
  std::vector<uint64_t> shape_;
  bool fortran_order_ = false;
  bool swapped_ = false;
};

/// Gives a sweep over a file the file's type and, unless it has sizes, the file's length. Leaves
/// any other sweep as it is.
void resolve_input_file(Sweep& sweep);

}  // namespace wf
