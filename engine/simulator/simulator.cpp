#include "engine/simulator/simulator.hpp"

#include <algorithm>
#include <cstring>
#include <map>

#include <fmt/core.h>

#include "engine/compiler/symbols.hpp"
#include "engine/simulator/machine/child_launch.hpp"
#include "engine/simulator/program/opcode.hpp"
#include "engine/text/errors.hpp"

namespace wf::sim {
namespace {

constexpr std::uint64_t max_threads = 1024;
constexpr std::uint64_t max_shared_bytes = 227 * 1024;
constexpr std::uint32_t max_launch_depth = 4096;
constexpr std::uint64_t max_variable_bytes = std::uint64_t{64} << 20;  // all of a module's together

void check_shape(const KernelCall& call, std::uint64_t most_blocks) {
  if (call.threads == 0 || call.threads > max_threads) {
    throw InputError(fmt::format("a block has 1 to {} threads, not {}", max_threads, call.threads));
  }
  if (call.blocks == 0 || call.blocks > most_blocks) {
    throw InputError(
        fmt::format("the simulator runs 1 to {} blocks, not {}", most_blocks, call.blocks));
  }
  if (call.shared_bytes > max_shared_bytes) {
    throw InputError(fmt::format("a block has at most {} bytes of shared memory, not {}",
                                 max_shared_bytes, call.shared_bytes));
  }
}

std::uint32_t given_or(std::uint64_t given, std::uint64_t otherwise) {
  return static_cast<std::uint32_t>(given != 0 ? given : otherwise);
}

LaunchTrace summarise(const KernelCall& call, const LaunchState& launch) {
  LaunchTrace trace{.entry = call.label, .blocks = launch.blocks, .threads = launch.threads};
  std::map<int, Counts> by_line;
  for (std::size_t pc = 0; pc < launch.counts.size(); ++pc) {
    if (launch.counts[pc] != Counts{}) {
      by_line[launch.program.code[pc].line] += launch.counts[pc];
      trace.counts += launch.counts[pc];
    }
  }
  for (const auto& [line, counts] : by_line) {
    trace.lines.push_back({line, counts});
  }
  return trace;
}

}  // namespace

struct Simulator::State {
  ptx::Module module;
  SimulatorOptions options;
  std::deque<Region> regions{first_variable_window};
  std::map<std::string, Program> programs;
  FaultLog faults;
  std::optional<Recorder> recorder;
  Trace trace;
  bool halted = false;
  Address grid_workspace = 0;

  Region& add_region(std::string name, AddressSpace space, std::uint64_t bytes, bool is_defined) {
    Region& region = regions.emplace_back();
    region.name = std::move(name);
    region.space = space;
    region.base = far_address(regions.size() - 1);
    region.reset(bytes, is_defined, recorder.has_value());
    return region;
  }

  /// The value of an initialiser; 0 for the address of a function, which nothing can call.
  std::uint64_t initial_bits(const ptx::Operand& value, ScalarType type) const {
    if (value.kind != ptx::Operand::Kind::name) {
      return literal_bits(value, type);
    }
    const auto found = module.variable_index.find(value.name);
    return found == module.variable_index.end()
               ? 0
               : far_address(first_variable_window + found->second) + value.bits;
  }

  void add_variables() {
    std::uint64_t total = 0;
    for (const ptx::Variable& variable : module.variables) {
      const bool constant = variable.space == ptx::Space::constant;
      const std::uint64_t bytes =
          constant || variable.space == ptx::Space::global ? variable.bytes : 0;
      total += bytes;
      if (total > max_variable_bytes) {
        throw ptx::SyntaxError(fmt::format("its variables have over {} bytes", max_variable_bytes));
      }
      Region& region =
          add_region(plain_name(variable.name),
                     constant ? AddressSpace::constant : AddressSpace::global, bytes, true);
      const ScalarType type = find_scalar_type(variable.type).value_or(long_type);
      for (std::size_t i = 0; bytes != 0 && i < variable.initial.size(); ++i) {
        const std::uint64_t bits = initial_bits(variable.initial[i], type);
        std::memcpy(&region.data[i * variable.element_bytes], &bits,
                    std::min<std::size_t>(variable.element_bytes, sizeof bits));
      }
    }
  }

  const ptx::Function& entry_named(const std::string& name) const {
    const auto found = module.functions.find(name);
    if (found == module.functions.end() || !found->second.is_entry) {
      throw InputError(fmt::format("the PTX has no kernel named {}", name));
    }
    return found->second;
  }

  const Program& program_for(const ptx::Function& entry) {
    if (entry.cluster_blocks == 0 || entry.cluster_blocks > max_cluster_blocks) {
      throw Halt{
          fmt::format("its clusters are not one row of up to {} blocks", max_cluster_blocks)};
    }
    const std::string name(entry.name);
    if (!programs.contains(name)) {
      try {
        programs.emplace(name, lower(module, entry));
      } catch (const ptx::SyntaxError& error) {
        throw Halt{error.what()};
      }
    }
    return programs.at(name);
  }

  Region& parameters_for(const Program& program) {
    Region& region = regions[parameter_window];
    region.name = "list";
    region.space = AddressSpace::parameter;
    region.base = far_address(parameter_window);
    region.reset(program.parameter_bytes, true, recorder.has_value());
    return region;
  }

  void pass_arguments(const Program& program, const KernelCall& call) {
    Region& region = parameters_for(program);
    std::size_t words = 0;
    for (const Parameter& parameter : program.parameters) {
      for (std::uint32_t done = 0; done < parameter.bytes; done += 8, ++words) {
        const std::uint64_t word = words < call.arguments.size() ? call.arguments[words] : 0;
        std::memcpy(&region.data[parameter.offset + done], &word,
                    std::min(parameter.bytes - done, 8U));
      }
    }
    if (words != call.arguments.size()) {
      throw InputError(fmt::format("{} takes {} words of arguments, not {}", call.label, words,
                                   call.arguments.size()));
    }
  }

  /// A launch by the host, and then the grids that it launches.
  void run(const KernelCall& call, std::span<BlockProfiler> sample = {}) {
    const ptx::Function& entry = entry_named(call.entry);
    if (call.blocks % std::max<std::uint64_t>(entry.cluster_blocks, 1) != 0) {
      throw InputError(
          fmt::format("{} blocks do not make clusters of {}", call.blocks, entry.cluster_blocks));
    }
    if (grid_workspace == 0) {
      grid_workspace = add_region("the grid's barrier", AddressSpace::global, 8, true).base;
    }
    pass_arguments(program_for(entry), call);
    // The end of a launch orders everything.
    for (Region& region : regions) {
      region.history = {};
      region.history.reset(region.data.size() + sector_bytes);
    }
    GridTree tree;
    run_grid(call, tree, {}, sample);
    while (const std::optional<ChildLaunch> child = tree.next()) {
      run_child(*child, tree);
    }
  }

  void run_child(const ChildLaunch& child, GridTree& tree) {
    const auto [kernel, stream, grid, block, shared_bytes] = child.config;
    const auto count = [](std::array<std::uint32_t, 3> size) {
      return std::min(std::uint64_t{size[0]} * size[1], max_blocks + 1) * size[2];
    };
    const KernelCall call{.entry = child.entry,
                          .label = cpp_name(child.entry),
                          .blocks = count(grid),
                          .threads = count(block),
                          .shared_bytes = shared_bytes,
                          .blocks_x = grid[0],
                          .threads_x = block[0],
                          .blocks_y = grid[1],
                          .threads_y = block[1]};
    const ptx::Function& entry = entry_named(call.entry);
    const Program& program = program_for(entry);
    if (call.blocks == 0 || call.blocks % entry.cluster_blocks != 0 || call.threads == 0 ||
        call.threads > std::min(max_threads, entry.max_threads) || block[2] > 64 ||
        std::max(grid[1], grid[2]) > 65535 || shared_bytes > 48 * 1024) {
      return;  // on a GPU too, such a launch only fails
    }
    if (child.depth > max_launch_depth) {
      faults.report(FaultKind::step_limit, child.site,
                    fmt::format("launches a kernel that is nested {} deep, so the launches may "
                                "never end",
                                child.depth));
      throw Halt{};
    }
    if (call.blocks > max_blocks - tree.blocks) {
      throw Halt{fmt::format("it launches more than {} blocks", max_blocks)};
    }
    Region& parameters = parameters_for(program);
    std::copy_n(child.arguments.begin(), program.parameter_bytes, parameters.data.begin());
    parameters.causes.assign(child.causes.begin(), child.causes.begin() + program.parameter_bytes);
    run_grid(call, tree, child, {});
  }

  void run_grid(const KernelCall& call, GridTree& tree, const ChildLaunch& origin,
                std::span<BlockProfiler> sample) {
    const ptx::Function& entry = entry_named(call.entry);
    const Program& program = program_for(entry);
    const std::uint32_t blocks_x = given_or(call.blocks_x, call.blocks);
    const std::uint32_t threads_x = given_or(call.threads_x, call.threads);
    LaunchState launch{.program = program,
                       .far_regions = regions,
                       .faults = faults,
                       .ordering = tree.ordering,
                       .recorder = recorder ? &*recorder : nullptr,
                       .index = static_cast<std::uint32_t>(trace.launches.size()),
                       .blocks = static_cast<std::uint32_t>(call.blocks),
                       .threads = static_cast<std::uint32_t>(call.threads),
                       .blocks_x = blocks_x,
                       .threads_x = threads_x,
                       .blocks_y = given_or(call.blocks_y, call.blocks / blocks_x),
                       .threads_y = given_or(call.threads_y, call.threads / threads_x),
                       .cluster_blocks = static_cast<std::uint32_t>(entry.cluster_blocks),
                       .first_block = static_cast<std::uint32_t>(
                           call.first_block / entry.cluster_blocks * entry.cluster_blocks),
                       .earlier_blocks = tree.blocks,
                       .origin = origin,
                       .grid_workspace = grid_workspace,
                       .watch = options.watch,
                       .dynamic_shared_bytes = static_cast<std::uint32_t>(call.shared_bytes),
                       .shared_format = options.shared_format,
                       .step_limit = options.step_limit,
                       .sample = sample,
                       .steps = tree.child_steps};
    faults.begin_launch(launch.index, tree.blocks);
    try {
      run_blocks(launch);
    } catch (const Halt&) {
      trace.launches.push_back(summarise(call, launch));
      throw;
    }
    trace.launches.push_back(summarise(call, launch));
    tree.add_children_of(launch);
  }

  /// False if a launch has been halted, in this work or before it.
  bool unless_halted(const std::function<void()>& work) {
    try {
      if (!halted) {
        work();
      }
    } catch (const Halt& halt) {
      halted = true;
      trace.unsupported = halt.unsupported;
    }
    return !halted;
  }
};

Simulator::Simulator(std::string ptx, const SimulatorOptions& options)
    : state_(std::make_unique<State>()) {
  state_->options = options;
  if (options.record_steps) {
    state_->recorder.emplace(options.input_elements);
  }
  try {
    state_->module = ptx::parse(std::move(ptx));
    state_->add_variables();
  } catch (const ptx::SyntaxError& error) {
    throw InputError(fmt::format("the simulator cannot read this PTX: {}", error.what()));
  }
}

Simulator::~Simulator() = default;

std::vector<std::string> Simulator::entries() const {
  std::vector<std::string> names;
  for (const auto& [name, function] : state_->module.functions) {
    if (function.is_entry) {
      names.emplace_back(name);
    }
  }
  std::ranges::sort(names);
  return names;
}

std::vector<std::uint64_t> Simulator::parameter_bytes(const std::string& entry) const {
  const ptx::Function& function = state_->entry_named(entry);
  std::vector<std::uint64_t> sizes;
  for (const ptx::Variable& variable :
       std::span(function.variables).first(function.results + function.parameters)) {
    sizes.push_back(variable.bytes);
  }
  return sizes;
}

std::uint64_t Simulator::cluster_blocks(const std::string& entry) const {
  return std::max<std::uint64_t>(state_->entry_named(entry).cluster_blocks, 1);
}

void Simulator::write(std::uint64_t address, std::span<const std::uint8_t> bytes) {
  Region& region = state_->regions.at(address >> far_window_bits);
  const std::uint64_t offset = address - region.base;
  std::ranges::copy(bytes, region.data.data() + offset);
  if (!region.causes.empty()) {
    std::fill_n(region.causes.data() + offset, bytes.size(), defined);
  }
}

std::uint64_t Simulator::allocate(const BufferSpec& buffer) {
  const std::uint64_t stored = buffer.repeats ? buffer.contents.size() : buffer.bytes;
  const bool is_defined = buffer.contents.size() == stored;
  Region& region = state_->add_region(buffer.name, AddressSpace::global, stored, is_defined);
  region.repeated_bytes = stored < buffer.bytes ? buffer.bytes : 0;
  region.base += buffer.skew % 256;
  region.format = buffer.format;
  region.is_input = buffer.is_input;
  region.is_buffer = true;
  if (is_defined) {
    std::ranges::copy(buffer.contents, region.data.begin());
  }
  if (state_->recorder) {
    const std::uint64_t input_bytes =
        std::uint64_t{state_->options.input_elements} * buffer.format.bytes;
    for (std::uint64_t byte = 0; buffer.is_input && byte < std::min(input_bytes, buffer.bytes);
         ++byte) {
      region.sources[byte] = static_cast<SourceId>(1 + byte / buffer.format.bytes);
    }
    state_->recorder->buffer_of(region);
  }
  return region.base;
}

bool Simulator::launch(const KernelCall& call) {
  check_shape(call, max_blocks);
  return state_->unless_halted([&] { state_->run(call); });
}

std::vector<BlockProfile> Simulator::profile(const KernelCall& call,
                                             std::span<const SampledBlock> blocks,
                                             std::uint64_t l1_bytes) {
  check_shape(call, INT32_MAX);
  std::vector<BlockProfile> profiles;
  state_->unless_halted([&] {
    const Program& program = state_->program_for(state_->entry_named(call.entry));
    std::vector<BlockProfiler> sample;
    for (const SampledBlock& block : blocks) {
      sample.emplace_back(program, block, static_cast<std::uint32_t>(call.threads), l1_bytes);
    }
    state_->run(call, sample);
    for (BlockProfiler& profiler : sample) {
      profiles.push_back(std::move(profiler).finish());
    }
  });
  return profiles;
}

std::vector<std::uint8_t> Simulator::read_result(std::uint64_t address, const CellFormat& format,
                                                 std::uint64_t cells) {
  const Region& region = state_->regions.at(address >> far_window_bits);
  const std::uint64_t offset = address - region.base;
  std::vector<std::uint8_t> bytes(cells * format.bytes);
  CauseId cause = defined;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    bytes[i] = region.data.at(offset + i);
    const std::size_t place = i % format.bytes;
    const bool padding = place >= format.value_bytes && place < format.index_offset;
    if (!padding && !region.causes.empty()) {
      cause = std::max(cause, region.causes[offset + i]);
    }
  }
  if (cause != defined) {
    state_->faults.undefined_used(cause, Use::result, {});
  }
  if (state_->recorder) {
    state_->recorder->set_result(region, offset);
  }
  return bytes;
}

Trace Simulator::finish() {
  state_->trace.faults = state_->faults.faults();
  state_->trace.notes = state_->faults.notes();
  if (state_->recorder) {
    state_->trace.recording = state_->recorder->finish();
  }
  return std::move(state_->trace);
}

}  // namespace wf::sim
