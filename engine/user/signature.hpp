// The parameters of a compiled kernel of a user's.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/core/case.hpp"

namespace wf::user {

/// Of a matrix, `length` is the extent that is reduced and `outputs` the other, and `elements`
/// their product. Beside `outer`, `outputs` is the inner extent. `blocks` is the size of the grid.
enum class Role { in, out, scratch, length, outputs, outer, elements, blocks, value };

struct Parameter {
  Role role = Role::value;
  std::string name;
  bool is_pointer = false;
  bool is_const = false;

  // Of the number that it is, or points at. `bytes` is 0 if that is no number.
  std::string type_name;
  std::optional<Type> type;  // if it is one of the element types
  int64_t bytes = 0;
  int64_t lanes = 1;  // of a vector such as float4
  bool is_float = false;
  bool is_signed = true;
  bool is_enum = false;  // or something else of the size of an int

  uint64_t value = 0;            // the bits of a value; for scratch, the bytes that a block needs
  bool is_cleared = false;       // scratch that the host code fills before a call
  bool is_given_result = false;  // by --arg NAME=out
  bool is_null = false;          // a pointer that its launch leaves out, and so a value

  bool is_integer() const { return !is_pointer && !is_float && bytes != 0; }
  /// Of an integer.
  uint64_t largest() const { return ~uint64_t{0} >> (64 - 8 * bytes + (is_signed ? 1 : 0)); }
};

/// From a declaration, or from a type alone.
Parameter parse_parameter(const std::string& text);

/// Whether one of these is a part of the name, in any case.
bool has_any(std::string_view name, std::initializer_list<std::string_view> parts);
/// Whether it is named as a block size is, as the elements per thread are, or as a length is.
bool names_block(std::string_view name);
bool names_items(std::string_view name);
bool names_length(std::string_view name);
inline bool names_absmax(std::string_view kernel) {
  return has_any(kernel, {"abs", "_amax"}) || kernel.starts_with("amax");
}
/// Whether its name ends with one of these, in any case. A single letter must be the whole name.
bool is_named(const Parameter& parameter, std::initializer_list<std::string_view> endings);
/// Whether its name can hardly mean anything but the number of elements.
bool says_size(const Parameter& parameter);

struct Signature {
  std::vector<Parameter> parameters;

  /// The first with that role; null if there is none.
  const Parameter* find(Role role) const;
};

/// `written` are the parameters in the source, and `sizes` their bytes in the PTX. Pointers get
/// their roles from const and their names; all others are values. Throws an InputError if there
/// is no pointer, or a parameter is neither a pointer nor a number.
Signature signature_of(const std::string& symbol, const std::vector<std::string>& written,
                       const std::vector<uint64_t>& sizes);

/// As C++ spells it.
std::string accumulator_type_name(const InputSpec& input);

/// Whether `in` points at the input's elements, or at ones that reduce to the same bits.
bool reads_alike(const Parameter& in, const InputSpec& input);
/// Throws an InputError if `in` is known to do neither.
void require_input_type(const Parameter& in, const std::string& name, const InputSpec& input);

/// Whether `out` points at a narrower type than the accumulator, as an int is for a sum of bytes.
/// Throws an InputError if it cannot hold the result at all.
bool is_narrow_output(const Parameter& out, const std::string& name, const InputSpec& input);

}  // namespace wf::user
