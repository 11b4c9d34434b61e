#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "engine/simulator/machine/access_history.hpp"

namespace wf::sim {

/// Why a byte is undefined: an entry of the fault log's causes.
using CauseId = std::uint32_t;
inline constexpr CauseId defined = 0;
/// Marks a byte that has not been written. Its first read becomes the cause.
inline constexpr CauseId never_written = 1;

/// A buffer or variable.
struct Region {
  std::string name;
  AddressSpace space = AddressSpace::global;
  Address base = 0;
  std::vector<std::uint8_t> data;
  std::vector<CauseId> causes;    // a byte; empty while all are defined
  std::vector<SourceId> sources;  // a byte; empty unless steps are recorded
  AccessHistory history;
  CellFormat format;
  bool is_input = false;
  bool is_buffer = false;  // the host's, and no variable of the kernel's

  /// If this is not 0, the buffer is that long, and `data` repeats to fill it.
  std::uint64_t repeated_bytes = 0;

  std::uint64_t size() const { return repeated_bytes != 0 ? repeated_bytes : data.size(); }
  /// Where in `data` an access within size() goes.
  std::uint64_t stored_at(std::uint64_t offset, std::uint64_t bytes) const {
    return repeated_bytes != 0 ? std::min(offset % data.size(), data.size() - bytes) : offset;
  }

  /// Clears it for the next block.
  void reset(std::uint64_t bytes, bool is_defined, bool with_sources) {
    data.assign(bytes, 0);
    causes.assign(is_defined ? 0 : bytes, never_written);
    sources.assign(with_sources ? bytes : 0, 0);
    history.reset(bytes + sector_bytes);
  }

  bool is_traced() const { return space == AddressSpace::global || space == AddressSpace::shared; }
};

}  // namespace wf::sim
