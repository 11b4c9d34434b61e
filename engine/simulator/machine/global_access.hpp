#pragma once

#include <cstdint>
#include <string_view>

namespace wf::sim {

/// What one lane asks of a buffer or a __device__ variable, whether it is within bounds or not.
struct GlobalAccess {
  enum class Kind {
    load,
    store,
    atomic,
    ticket,  // an atomic whose result is used, other than a compare-and-swap
  };

  Kind kind = Kind::load;
  std::string_view buffer;
  std::uint64_t buffer_bytes = 0;
  std::int64_t offset = 0;
  unsigned bytes = 0;
  std::uint32_t block = 0;
};

}  // namespace wf::sim
