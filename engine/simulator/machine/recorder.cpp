#include "engine/simulator/machine/recorder.hpp"

#include <algorithm>
#include <cstring>

namespace wf::sim {
namespace {

constexpr std::size_t max_steps = 200'000;
constexpr std::size_t max_transfers = 1'000'000;
constexpr std::size_t max_joins = 1'000'000;

}  // namespace

Recorder::Recorder(std::uint32_t inputs) {
  recording_.inputs = inputs;
}

SourceId Recorder::join(SourceId a, SourceId b) {
  const auto [older, newer] = std::minmax(a, b);
  if (older == 0 || older == newer || recording_.truncated) {
    return newer;
  }
  const SourceId first_join = recording_.inputs + 1;
  if (newer >= first_join && std::ranges::count(recording_.joins[newer - first_join], older) > 0) {
    return newer;
  }
  const auto next = static_cast<SourceId>(first_join + recording_.joins.size());
  const auto [entry, added] = joins_.try_emplace(std::uint64_t{older} << 32 | newer, next);
  if (added) {
    recording_.joins.push_back({older, newer});
    recording_.truncated = recording_.joins.size() == max_joins;
  }
  return entry->second;
}

SourceId Recorder::sources_of(const Region& region, std::uint64_t offset, unsigned bytes) {
  SourceId all = 0;
  for (const SourceId id : std::span(region.sources).subspan(offset, bytes)) {
    all = join(all, id);
  }
  return all;
}

std::uint16_t Recorder::buffer_of(const Region& region) {
  const auto [entry, added] = buffers_.try_emplace(
      {region.base, region.name}, static_cast<std::uint16_t>(recording_.buffers.size()));
  if (added) {
    const bool shared = region.space == AddressSpace::shared;
    recording_.buffers.push_back({.name = region.name,
                                  .space = shared ? MemorySpace::shared : MemorySpace::global,
                                  .format = region.format,
                                  .skew = static_cast<std::uint32_t>(region.base % 128),
                                  .is_input = region.is_input});
    if (!shared && region.causes.empty()) {
      recording_.buffers.back().initial = region.data;
    }
    reach_.push_back(0);
  }
  // Dynamic shared memory can differ from launch to launch.
  std::uint64_t& bytes = recording_.buffers[entry->second].bytes;
  bytes = std::max<std::uint64_t>(bytes, region.data.size());
  return entry->second;
}

void Recorder::begin_step(const Step& step) {
  recording_.truncated |= recording_.steps.size() >= max_steps || transfers_ >= max_transfers;
  if (!recording_.truncated) {
    recording_.steps.push_back(step);
  }
}

void Recorder::drop_empty_step() {
  if (step() != nullptr && step()->operations.empty()) {
    recording_.steps.pop_back();
  }
}

void Recorder::add(Operation operation) {
  if (step() != nullptr && !operation.transfers.empty()) {
    transfers_ += operation.transfers.size();
    step()->operations.push_back(std::move(operation));
  }
}

void Recorder::add_transfers(Operation& operation, int lane, const Region& region,
                             std::uint64_t offset, unsigned bytes) {
  const std::uint16_t buffer = buffer_of(region);
  CellFormat& format = recording_.buffers[buffer].format;
  // PTX does not say what a variable holds. One that is first accessed in smaller parts than an
  // accumulator is something else, such as a flag or a histogram's counters.
  if (reach_[buffer] == 0 && !region.is_input && bytes < format.value_bytes) {
    const auto size = static_cast<std::uint8_t>(bytes);
    format = {.value_bytes = size, .bytes = size};
  }
  const std::uint64_t end = offset + bytes;
  reach_[buffer] = std::max(reach_[buffer], end);
  while (offset < end) {
    const auto size = static_cast<std::uint8_t>(
        std::min<std::uint64_t>(end - offset, format.bytes - offset % format.bytes));
    Transfer transfer{.lane = static_cast<std::uint8_t>(lane),
                      .bytes = size,
                      .buffer = buffer,
                      .offset = static_cast<std::uint32_t>(offset),
                      .sources = sources_of(region, offset, size)};
    std::memcpy(&transfer.bits, &region.data[offset], size);
    transfer.undefined = !region.causes.empty() &&
                         std::ranges::any_of(std::span(region.causes).subspan(offset, size),
                                             [](CauseId cause) { return cause != defined; });
    operation.transfers.push_back(transfer);
    offset += size;
  }
}

void Recorder::set_result(const Region& region, std::uint64_t offset) {
  recording_.result_buffer = buffer_of(region);
  recording_.result_offset = static_cast<std::uint32_t>(offset);
}

void Recorder::drop_unused_joins() {
  const SourceId first_join = recording_.inputs + 1;
  const auto each_transfer = [&](auto visit) {
    for (Step& step : recording_.steps) {
      for (Operation& operation : step.operations) {
        std::ranges::for_each(operation.transfers, visit);
      }
    }
  };
  std::vector<bool> used(first_join + recording_.joins.size());
  each_transfer([&](const Transfer& transfer) { used[transfer.sources] = true; });
  for (std::size_t id = used.size(); id-- > first_join;) {
    for (const SourceId part : recording_.joins[id - first_join]) {
      used[part] = used[part] || used[id];
    }
  }
  std::vector<SourceId> renamed(used.size());
  std::vector<std::array<SourceId, 2>> kept;
  for (SourceId id = 0; id < used.size(); ++id) {
    renamed[id] = id < first_join ? id : first_join + static_cast<SourceId>(kept.size());
    if (id >= first_join && used[id]) {
      const auto [a, b] = recording_.joins[id - first_join];
      kept.push_back({renamed[a], renamed[b]});
    }
  }
  recording_.joins = std::move(kept);
  each_transfer([&](Transfer& transfer) { transfer.sources = renamed[transfer.sources]; });
}

Recording Recorder::finish() {
  drop_unused_joins();
  for (std::size_t i = 0; i < recording_.buffers.size(); ++i) {
    // Leave out the padding that follows an array of partial results.
    TraceBuffer& buffer = recording_.buffers[i];
    if (buffer.space == MemorySpace::global && buffer.initial.empty() && reach_[i] != 0) {
      const std::uint64_t cells = (reach_[i] + buffer.format.bytes - 1) / buffer.format.bytes;
      buffer.bytes = std::min(buffer.bytes, cells * buffer.format.bytes);
    }
  }
  return std::move(recording_);
}

}  // namespace wf::sim
