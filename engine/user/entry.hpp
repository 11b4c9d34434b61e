// One kernel of a user's file, and what the source says of how to call it.
#pragma once

#include "engine/core/catalogue.hpp"
#include "engine/user/source_file.hpp"

namespace wf::user {

struct BlockHint {
  uint64_t threads;
  std::string origin;
  uint64_t threads_x = 0;  // if it has two dimensions
};

/// Whether it is named as a block size is, or as the elements per thread are.
bool names_block(Token name);
bool names_items(Token name);

/// What --arg gives the parameter of that name.
std::optional<std::string> given_argument(const UserKernel& kernel, std::string_view name);

class Entry {
 public:
  /// `given` is as for --entry, and empty for a kernel that only the compiler can see. The file
  /// must outlive it.
  Entry(const SourceFile& file, std::string given);

  /// With its namespaces and no template arguments.
  const std::string& name() const { return name_; }
  /// Whether its template arguments are still to be chosen.
  bool is_open() const;
  /// Whether --items-per-thread is one of its template arguments.
  bool takes_items() const;
  /// Its parameters as they are written.
  std::vector<std::string> parameters() const;

  /// What a template argument, the file's own launch, or a constant such as BLOCK_SIZE says.
  std::optional<BlockHint> block() const;

  // What the file's first launch of it says, if it has one and that can be worked out.
  std::optional<uint64_t> shared_bytes(const Case& point) const;
  uint64_t grid() const;
  bool is_launched() const { return !launches_.empty(); }
  /// Worked out if it is an integer constant, and else as it is written.
  std::string argument(size_t place, uint64_t block) const;
  /// For an argument that is no constant: what the first caller of the launching function passes
  /// for it. With no launch, what another kernel with the same parameters is given.
  std::optional<int64_t> likely_argument(size_t place, uint64_t block) const;
  /// Whether that argument is the launch's own number of blocks, by its name too.
  bool passes_grid(size_t place) const;

  /// An argument that the host multiplies or divides in a loop around the launch; empty if none.
  Token loop_argument() const;

  const std::vector<const HostLaunch*>& launches() const { return launches_; }
  /// If that launch's block size is no constant: the variables that give it, set to `block`.
  Values block_variables(const HostLaunch& launch, uint64_t block) const;

  /// The size of an element of its `extern __shared__` array; 0 if that is not a plain number.
  uint64_t shared_element_bytes() const;

  /// Whether the name only gives the sizes of its __shared__ arrays.
  bool only_sizes_shared(Token name) const;

  /// The constants that it could take for its length, by value, each with its name if it has one.
  std::map<uint64_t, std::string, std::greater<>> possible_lengths() const;

  /// The lesson that it is an edit of, and whose launch it therefore takes; null if none.
  const KernelInfo* lesson() const;

  /// As NVRTC takes it. Throws an InputError if a template argument cannot be guessed.
  std::string expression(const Case& point, bool type_is_given) const;

 private:
  std::string argument_for(size_t place, const Case& point, bool type_is_given) const;
  /// The template argument on which these launches agree; empty if there is none.
  std::string agreed_argument(size_t place, const std::vector<const HostLaunch*>& launches) const;
  /// That of the file's launches. Where they switch on the block size, those with `block` decide.
  std::string launched_with(size_t place, uint64_t block) const;
  std::optional<int64_t> configured(size_t place, size_t axis = 0) const;
  const Tokens* block_parameter() const;
  std::optional<BlockHint> block_from_constants(bool must_be_used) const;
  /// As in `__shared__ float s[SIZE]`.
  std::optional<BlockHint> block_in_brackets(Token word, Token bracket) const;
  std::optional<BlockHint> block_from_surroundings() const;

  const SourceFile& file_;
  std::string given_;
  std::string name_;
  const Declaration* declaration_ = nullptr;  // null where the outline cannot find it
  std::vector<const HostLaunch*> launches_;
};

}  // namespace wf::user
