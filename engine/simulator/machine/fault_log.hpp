// Collects faults, one for each kind and pair of lines, and writes their messages.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "engine/simulator/machine/region.hpp"

namespace wf::sim {

struct Site {
  int line = 0;
  ThreadId thread;
};

/// An address as an offset from a region. It may be out of bounds.
struct Place {
  const Region* region = nullptr;
  std::int64_t offset = 0;
};

enum class Use { result, address, branch };

class FaultLog {
 public:
  /// `earlier_blocks` is as in a LaunchState.
  void begin_launch(std::uint32_t launch, std::uint32_t earlier_blocks);
  const std::vector<Fault>& faults() const { return faults_; }
  /// Remarks that are not faults.
  std::vector<std::string> notes() const;

  // An undefined value is no fault until it is used, so these only note where it came from.
  CauseId unwritten_memory(const Site& site, const Place& place);
  CauseId unfinished_copy(const Site& site, const Place& place);
  CauseId unset_variable(const Site& site);
  CauseId absent_lane(const Site& site, int lane);

  void undefined_used(CauseId cause, Use use, const Site& site);
  void race(const Site& site, const Access& access, const Conflict& conflict, const Place& place);
  /// `cell_bytes` is the size of an element of the array.
  void out_of_bounds(const Site& site, bool writes, unsigned bytes, unsigned cell_bytes,
                     const Place& place);
  void barrier_after_exit(int line) { barriers_after_exits_.insert(line); }
  void misaligned(const Site& site, bool writes, unsigned bytes, const Place& place);
  /// "Line 7: thread 0 of block 0 <does>." `other` is mentioned by `does` itself.
  void report(FaultKind kind, const Site& site, std::string_view does, const Site* other = nullptr);

 private:
  enum class CauseKind : std::uint8_t { memory, copy, variable, shuffle };

  struct Cause {
    CauseKind kind = CauseKind::memory;
    std::uint32_t launch = 0;
    Site site;
    std::uint32_t region_name = 0;  // into region_names_
    std::int64_t detail = 0;        // the offset, or the lane
  };

  CauseId add(const Cause& cause);
  CauseId add_in_memory(CauseKind kind, const Site& site, const Place& place);
  /// Adds a fault. For a repeat of a known one, counts it and returns null.
  Fault* open(FaultKind kind, const Site& site, int other_line);

  std::uint32_t launch_ = 0;
  std::vector<std::uint32_t> grid_starts_;  // the earlier_blocks of each grid since the host's
  std::vector<Fault> faults_;
  std::set<int> barriers_after_exits_;  // their lines
  std::vector<Cause> causes_{never_written + 1};
  std::map<std::pair<CauseKind, int>, CauseId> first_causes_;  // by line
  std::vector<std::pair<AddressSpace, std::string>> region_names_;
};

}  // namespace wf::sim
