// What a user's file says of a kernel's block size and dynamic shared memory.
#pragma once

#include "engine/core/case.hpp"
#include "engine/user/entry.hpp"

namespace wf::user {

struct BlockHint {
  uint64_t threads;
  std::string origin;
  uint64_t threads_x = 0;  // if it has two dimensions
};

/// What a template argument, the file's own launch, or a constant such as BLOCK_SIZE says.
std::optional<BlockHint> block_hint(const Entry& entry);

/// That of the file's launch, for the case's block size; empty if it cannot be worked out.
std::optional<uint64_t> launched_shared_bytes(const Entry& entry, const Case& point);

/// The size of an element of its `extern __shared__` array; 0 if that is not a plain number.
uint64_t shared_element_bytes(const Entry& entry);

}  // namespace wf::user
