// Builds the Recording that the Step view shows.
#pragma once

#include <map>
#include <unordered_map>

#include "engine/simulator/machine/region.hpp"

namespace wf::sim {

class Recorder {
 public:
  /// `inputs` is how many elements the input has.
  explicit Recorder(std::uint32_t inputs);

  SourceId join(SourceId a, SourceId b);
  SourceId sources_of(const Region& region, std::uint64_t offset, unsigned bytes);

  /// Call this before the first launch for a global buffer, to keep what it starts with.
  std::uint16_t buffer_of(const Region& region);

  void begin_step(const Step& step);
  /// Drops the latest step if it did nothing to show.
  void drop_empty_step();
  /// Null once the recording is full.
  Step* step() { return recording_.truncated ? nullptr : &recording_.steps.back(); }
  void add(Operation operation);
  /// Appends what these bytes hold now, a transfer for each cell.
  void add_transfers(Operation& operation, int lane, const Region& region, std::uint64_t offset,
                     unsigned bytes);

  void set_result(const Region& region, std::uint64_t offset);
  Recording finish();

 private:
  void drop_unused_joins();

  Recording recording_;
  std::size_t transfers_ = 0;
  std::map<std::pair<Address, std::string>, std::uint16_t> buffers_;
  std::vector<std::uint64_t> reach_;  // for each buffer, the end of its last byte accessed
  std::unordered_map<std::uint64_t, SourceId> joins_;
};

}  // namespace wf::sim
