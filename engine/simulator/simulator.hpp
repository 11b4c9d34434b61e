// Runs PTX on the host, a warp at a time, counting and checking as it goes.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "engine/simulator/machine/global_access.hpp"
#include "engine/simulator/machine/profile.hpp"
#include "engine/trace/trace.hpp"

namespace wf::sim {

struct BufferSpec {
  std::string name;
  std::uint64_t bytes = 0;
  /// Bytes past an address that is aligned for everything.
  std::uint64_t skew = 0;
  CellFormat format;
  /// All of its bytes, or none to leave it undefined.
  std::span<const std::uint8_t> contents;
  bool is_input = false;
  /// The contents are shorter than the buffer, and repeat. Only for Simulator::profile.
  bool repeats = false;
};

struct KernelCall {
  std::string entry;  // as in the PTX
  std::string label;  // for people
  std::uint64_t blocks = 1;
  std::uint64_t threads = 1;
  std::uint64_t shared_bytes = 0;  // dynamic
  /// Each parameter takes one word for every 8 bytes of its size, or part of them.
  std::vector<std::uint64_t> arguments;
  // For a launch in two dimensions, how many of the blocks and threads stand in a row; else 0.
  std::uint64_t blocks_x = 0;
  std::uint64_t threads_x = 0;
  std::uint64_t first_block = 0;  // those before it are left out
  // For a launch in three dimensions, how many such rows there are for each z; else 0.
  std::uint64_t blocks_y = 0;
  std::uint64_t threads_y = 0;
};

struct SimulatorOptions {
  bool record_steps = false;
  std::uint32_t input_elements = 0;  // for the recording
  CellFormat shared_format;          // likewise
  /// How many warp instructions may pass without any block ending.
  std::uint64_t step_limit = 4'000'000;
  std::function<void(const GlobalAccess&)> watch;
};

/// One GPU's global memory and one PTX module, through a series of launches.
class Simulator {
 public:
  /// Throws an InputError if the text is not PTX.
  explicit Simulator(std::string ptx, const SimulatorOptions& options = {});
  ~Simulator();

  /// The names of the kernels, sorted.
  std::vector<std::string> entries() const;
  /// The size of each of a kernel's parameters. Throws an InputError if there is no such kernel.
  std::vector<std::uint64_t> parameter_bytes(const std::string& entry) const;

  /// How many blocks its __cluster_dims__ put in a cluster.
  std::uint64_t cluster_blocks(const std::string& entry) const;

  /// Returns its address.
  std::uint64_t allocate(const BufferSpec& buffer);

  /// Fills a buffer from that address on, as the host may between launches.
  void write(std::uint64_t address, std::span<const std::uint8_t> bytes);

  /// False, now and from then on, once a fault or an unsupported instruction has ended a launch.
  /// Throws an InputError for a launch that no GPU would accept.
  bool launch(const KernelCall& call);

  /// Runs only these blocks of a launch of any size: whole clusters, in rising order. `l1_bytes` is
  /// a block's share of L1. Gives a profile for each, or none where launch() would give false.
  std::vector<BlockProfile> profile(const KernelCall& call, std::span<const SampledBlock> blocks,
                                    std::uint64_t l1_bytes);

  /// The bytes of `cells` cells, any undefined one of which is a fault. Padding is not looked at.
  std::vector<std::uint8_t> read_result(std::uint64_t address, const CellFormat& format,
                                        std::uint64_t cells = 1);

  /// Has the launches, the faults, the recording and what was unsupported. Call it once, last.
  Trace finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace wf::sim
