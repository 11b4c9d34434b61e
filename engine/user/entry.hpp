// One kernel of a user's file, and what the source says of how to call it.
#pragma once

#include "engine/core/catalogue.hpp"
#include "engine/text/errors.hpp"
#include "engine/user/source_file.hpp"

namespace wf::user {

/// Neither the options nor the file give a value for this parameter, or template parameter.
struct MissingArgument : InputError {
  MissingArgument(const std::string& message, std::string parameter,
                  std::vector<std::string> values)
      : InputError(message), name(std::move(parameter)), likely_values(std::move(values)) {}

  std::string name;
  std::vector<std::string> likely_values;
};

/// For a number with that name, in a block of that size. Two comes before one, which would leave a
/// loop untried.
std::vector<std::string> likely_counts(std::string_view name, uint64_t block);

inline bool is_null(std::string_view pointer) {
  return pointer == "nullptr" || pointer == "NULL" || pointer == "0";
}

/// What --arg gives the parameter of that name.
std::optional<std::string> given_argument(const UserKernel& kernel, std::string_view name);

class Entry {
 public:
  /// `given` is as for --entry, and empty for a kernel that only the compiler can see. The file
  /// must outlive it.
  Entry(const SourceFile& file, std::string given);

  /// If it is never launched: with the launches of another kernel that has the same parameters.
  Entry or_launched_as_twin() const;

  /// With its namespaces and no template arguments.
  const std::string& name() const { return name_; }
  /// If other kernels have its name: that, with its parameter_types. Otherwise empty.
  std::string overload() const;
  /// Whether its template arguments are still to be chosen.
  bool is_open() const;
  /// As it was given, with any template arguments but no parameters.
  const std::string& given() const { return given_; }
  const SourceFile& file() const { return file_; }
  /// Null where the outline cannot find it.
  const Declaration* declaration() const { return declaration_; }
  /// Its parameters as they are written.
  std::vector<std::string> parameters() const;

  // What the file's first launch of it says, if it has one and that can be worked out.
  std::optional<int64_t> configured(size_t place, size_t axis = 0) const;
  uint64_t grid() const;
  /// One dimension of its grid, if the arguments at these places had these values.
  std::optional<int64_t> grid_with(const std::map<size_t, int64_t>& arguments, size_t axis) const;
  bool is_launched() const { return !launches_.empty(); }
  /// Worked out if it is an integer constant, and else as it is written. It may be a default.
  std::string argument(size_t place, uint64_t block) const;
  /// For an argument that is no constant: what the first caller of the launching function passes
  /// for it. With no launch, what another kernel with the same parameters is given.
  std::optional<int64_t> likely_argument(size_t place, uint64_t block) const;
  /// Whether that parameter is named like a number of vectors, or is given a quotient.
  bool counts_vectors(size_t place) const;
  /// The bytes that the host allocates for that pointer: worked out, or else as they are written.
  /// Empty if the file does not show them.
  std::string allocation(size_t place) const;
  /// Whether every launch gives that pointer as null.
  bool passes_null(size_t place) const;
  /// Whether that argument comes from the dim3 of its blocks, as `block.x` does, and there are
  /// several.
  bool passes_block(size_t place) const;
  /// Whether that argument is the launch's own number of blocks, by its name too.
  bool passes_grid(size_t place) const;

  /// An argument that the host multiplies or divides in a loop around the launch; empty if none.
  Token loop_argument() const;

  const std::vector<const HostLaunch*>& launches() const { return launches_; }
  /// If that launch's block size is no constant: the variables that give it, set to `block`.
  Values block_variables(const HostLaunch& launch, uint64_t block) const;

  using Lengths = std::map<uint64_t, std::string, std::greater<>>;
  /// The constants that it could take for its length, by value, each with its name if it has one.
  /// `compiled` is its name with its template arguments.
  Lengths possible_lengths(std::string_view compiled) const;

  /// The lesson that it is an edit of, and whose launch it therefore takes; null if none.
  const KernelInfo* lesson() const;

 private:
  const SourceFile& file_;
  std::string given_;
  std::string name_;
  const Declaration* declaration_ = nullptr;
  bool is_overloaded_ = false;
  std::vector<const HostLaunch*> launches_;
};

}  // namespace wf::user
