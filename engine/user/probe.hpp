// Runs a few blocks of a user's kernel in the simulator, and records what memory they access.
#pragma once

#include <map>
#include <set>

#include "engine/simulator/machine/global_access.hpp"
#include "engine/user/launch.hpp"

namespace wf::user {

inline constexpr uint64_t max_watched_bytes = uint64_t{64} << 20;

/// What one launch did with one buffer or variable.
class Usage {
 public:
  void add(const sim::GlobalAccess& access);

  bool is_written() const { return write_end != 0; }
  size_t writers() const { return first_writes_.size(); }
  /// The different places at which blocks begin to write.
  std::set<uint64_t> places() const;
  /// The bytes between the first two of them; 0 if there are fewer.
  uint64_t stride() const;

  uint64_t size = 0;
  uint64_t read_bytes = 0;     // that nothing had touched before
  uint64_t written_bytes = 0;  // each counted once
  uint64_t writes = 0;
  uint64_t read_end = 0;
  uint64_t write_end = 0;
  bool reads_back = false;  // what it has written
  bool stores = false;
  bool atomics = false;
  bool tickets = false;

 private:
  std::vector<bool> touched_;
  std::vector<bool> written_;
  std::map<uint32_t, uint64_t> first_writes_;  // by block
};

struct Probe {
  std::map<std::string, Usage, std::less<>> usage;  // a parameter's is under its place
  uint64_t instructions = 0;
  bool ended = false;
  bool uses_unwritten = false;  // memory or lanes, for out[0]
  bool overruns_shared = false;
};

struct ProbeLaunch {
  uint64_t n = 0;
  uint64_t element_bytes = 0;
  uint64_t blocks = 1;
  uint64_t first_block = 0;  // those before it are left out
  uint64_t more_steps = 0;
  uint64_t shared_bytes = 0;  // 0 for plenty
  uint64_t most_accesses = UINT64_MAX;
  bool varies = false;  // some elements are less than the first and than `out`, and some greater
};

/// The simulator cannot run it, or it has too many accesses.
struct Unwatchable {};

/// Every pointer gets a buffer that could be the input. An access beyond it is seen all the same.
/// Throws Unwatchable.
Probe run_probe(const UserLaunch& config, const CompiledCode& ptx, const ProbeLaunch& launch);

}  // namespace wf::user
