// Which kernel of a user's file is meant, and what its source says of how to call it.
#pragma once

#include "engine/core/catalogue.hpp"
#include "engine/core/user_kernel.hpp"
#include "engine/user/outline.hpp"

namespace wf::user {

struct BlockHint {
  uint64_t threads;
  std::string origin;
};

class Entry {
 public:
  /// The kernel must outlive it. Throws an InputError if it has several kernels and names none.
  explicit Entry(const UserKernel& kernel);

  /// With its namespaces and no template arguments. Empty if the source shows no kernel.
  const std::string& name() const { return name_; }
  /// Whether its template arguments are still to be chosen.
  bool is_open() const;
  /// Its parameters as they are written.
  std::vector<std::string> parameters() const;

  /// What a template argument, a constant such as BLOCK_SIZE, or the file's own launch says.
  std::optional<BlockHint> block() const;

  /// The lesson that it is an edit of, and whose launch it therefore takes; null if none.
  const KernelInfo* lesson() const;

  /// As NVRTC takes it. Throws an InputError if a template argument cannot be guessed.
  std::string expression(const Case& point) const;

 private:
  std::string argument_for(Tokens parameter, const Case& point) const;
  const Tokens* block_parameter() const;
  /// The named numbers that could be a block size.
  std::map<Token, uint64_t> constants() const;
  /// Names and numbers that may give the block size, the likeliest first.
  std::vector<Token> block_words() const;

  const UserKernel& kernel_;
  std::string text_;
  Outline outline_;
  std::string name_;
  const Declaration* declaration_ = nullptr;  // null where the outline cannot find it
};

}  // namespace wf::user
