#include "engine/user/probe.hpp"

#include <algorithm>
#include <cstring>

#include "engine/simulator/simulator.hpp"

namespace wf::user {
namespace {

/// Returns how many of these bytes were not marked before.
uint64_t mark_bytes(std::vector<bool>& bytes, uint64_t start, uint64_t end) {
  uint64_t count = 0;
  bytes.resize(std::max<uint64_t>(bytes.size(), end <= max_watched_bytes ? end : 0));
  for (uint64_t byte = start; end <= max_watched_bytes && byte < end; ++byte) {
    count += bytes[byte] ? 0 : 1;
    bytes[byte] = true;
  }
  return count;
}

std::vector<uint64_t> probe_arguments(sim::Simulator& simulator, const UserLaunch& config,
                                      const ProbeLaunch& launch) {
  std::vector<uint64_t> arguments;
  for (const Parameter& parameter : config.signature.parameters) {
    uint64_t value = parameter.value;
    if (parameter.role == Role::length || parameter.role == Role::elements) {
      value = std::min((launch.n + config.unit - 1) / config.unit, parameter.largest());
    } else if (parameter.role == Role::outputs || parameter.role == Role::outer) {
      value = 1;
    } else if (parameter.role == Role::blocks) {
      value = launch.blocks;
    }
    if (parameter.is_pointer) {
      // Small numbers above zero in every type for the input, and zeros for counters.
      std::vector<uint8_t> bytes(
          std::min<uint64_t>(launch.n, 1 << 18) * launch.element_bytes + 4096,
          parameter.role == Role::in ? 1 : 0);
      const bool is_operand = parameter.role == Role::in || parameter.role == Role::out;
      for (size_t i = 0; launch.varies && is_operand && i < bytes.size(); ++i) {
        bytes[i] = static_cast<uint8_t>(
            parameter.role == Role::out ? 2 : (i / launch.element_bytes + 1) % 3 + 1);
      }
      std::memcpy(bytes.data(), &value, parameter.role == Role::length ? sizeof value : 0);
      value = simulator.allocate({std::to_string(arguments.size()), bytes.size(), 0, {}, bytes});
    }
    arguments.push_back(value);
  }
  return arguments;
}

}  // namespace

void Usage::add(const sim::GlobalAccess& access) {
  using Kind = sim::GlobalAccess::Kind;
  const auto start = static_cast<uint64_t>(std::max<int64_t>(access.offset, 0));
  const uint64_t end = start + access.bytes;
  size = access.buffer_bytes;
  const uint64_t first_touched = mark_bytes(touched_, start, end);
  if (access.kind == Kind::load) {
    read_bytes += first_touched;
    reads_back = reads_back || (start < written_.size() && written_[start]);
    read_end = std::max(read_end, end);
    return;
  }
  ++writes;
  written_bytes += mark_bytes(written_, start, end);
  write_end = std::max(write_end, end);
  (access.kind == Kind::store ? stores : access.kind == Kind::atomic ? atomics : tickets) = true;
  uint64_t& first = first_writes_.try_emplace(access.block, start).first->second;
  first = std::min(first, start);
}

std::set<uint64_t> Usage::places() const {
  std::set<uint64_t> starts;
  for (const auto& [block, start] : first_writes_) {
    starts.insert(start);
  }
  return starts;
}

uint64_t Usage::stride() const {
  const std::set<uint64_t> starts = places();
  return starts.size() > 1 ? *std::next(starts.begin()) - *starts.begin() : 0;
}

Probe run_probe(const UserLaunch& config, const CompiledCode& ptx, const ProbeLaunch& launch) {
  Probe probe;
  uint64_t accesses = 0;
  const auto watch = [&](const sim::GlobalAccess& access) {
    if (++accesses > launch.most_accesses) {
      throw Unwatchable{};
    }
    auto found = probe.usage.find(access.buffer);
    (found != probe.usage.end() ? found : probe.usage.emplace(access.buffer, Usage()).first)
        ->second.add(access);
  };
  // The limit is low, because the trials report a kernel that never ends.
  sim::Simulator simulator(
      ptx.code, {.step_limit = 100'000 + 16 * launch.n + launch.more_steps, .watch = watch});
  const uint64_t plenty = std::clamp(config.shared_bytes, 32 * config.block, max_shared_bytes);
  sim::KernelCall call{ptx.symbols.at(0),
                       config.entry,
                       launch.blocks,
                       config.block,
                       launch.shared_bytes != 0 ? launch.shared_bytes : plenty,
                       probe_arguments(simulator, config, launch),
                       config.is_matrix ? 1U : 0U,
                       config.block_x,
                       launch.first_block};
  if (config.exact) {
    call.blocks_x = config.exact->grid[0];
    call.blocks_y = config.exact->grid[1];
    call.threads_y = config.exact->block_y;
  }
  probe.ended = simulator.launch(call);
  if (const Parameter* out = config.signature.find(Role::out); out != nullptr && probe.ended) {
    simulator.read_result(call.arguments.at(out - config.signature.parameters.data()), {});
  }
  const Trace trace = simulator.finish();
  if (!trace.unsupported.empty()) {
    throw Unwatchable{};
  }
  probe.instructions = total_counts(trace).instructions;
  probe.uses_unwritten = std::ranges::any_of(trace.faults, [](const Fault& fault) {
    return fault.kind == FaultKind::uninitialized || fault.kind == FaultKind::bad_shuffle;
  });
  probe.overruns_shared = std::ranges::any_of(trace.faults, [](const Fault& fault) {
    return fault.kind == FaultKind::out_of_bounds && fault.address.starts_with("shared");
  });
  return probe;
}

}  // namespace wf::user
