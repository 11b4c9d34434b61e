#include <charconv>
#include <iterator>
#include <limits>

#include <fmt/core.h>

#include "engine/formats/trace_json.hpp"
#include "engine/text/errors.hpp"

namespace wf {

template <>
struct EnumTable<NumberKind> {
  static constexpr auto what = "kind of number";
  static constexpr auto rows =
      std::to_array<Named<NumberKind>>({{NumberKind::unsigned_integer, "unsigned"},
                                        {NumberKind::signed_integer, "signed"},
                                        {NumberKind::ieee_float, "float"},
                                        {NumberKind::brain_float, "bfloat"},
                                        {NumberKind::e4m3_float, "e4m3"},
                                        {NumberKind::e5m2_float, "e5m2"}});
};

template <>
struct EnumTable<MemorySpace> {
  static constexpr auto what = "memory space";
  static constexpr auto rows = std::to_array<Named<MemorySpace>>(
      {{MemorySpace::global, "global"}, {MemorySpace::shared, "shared"}});
};

template <>
struct EnumTable<OperationKind> {
  static constexpr auto what = "memory operation";
  static constexpr auto rows =
      std::to_array<Named<OperationKind>>({{OperationKind::load, "load"},
                                           {OperationKind::store, "store"},
                                           {OperationKind::atomic, "atomic"},
                                           {OperationKind::shuffle, "shuffle"},
                                           {OperationKind::warp_reduce, "warp-reduce"},
                                           {OperationKind::offer, "offer"}});
};

namespace {

constexpr size_t numbers_per_transfer = 8;
constexpr uint64_t max_buffer_bytes = uint64_t{1} << 26;

JsonText buffer_json(const TraceBuffer& buffer) {
  std::string hex;
  for (const uint8_t byte : buffer.initial) {
    fmt::format_to(std::back_inserter(hex), "{:02x}", byte);
  }
  return JsonObject()
      .add("name", buffer.name)
      .add("space", buffer.space)
      .add("number", buffer.format.kind)
      .add("value_bytes", buffer.format.value_bytes)
      .add("index_offset", buffer.format.index_offset)
      .add("cell_bytes", buffer.format.bytes)
      .add("bytes", buffer.bytes)
      .add("skew", buffer.skew)
      .add("is_input", buffer.is_input)
      .add("initial", hex)
      .finish();
}

JsonText operation_json(const Operation& operation) {
  const auto transfer_json = [](const Transfer& each) {
    return JsonText{fmt::format("{},{},{},{:d},{},{},{},{}", each.lane, each.from_lane, each.bytes,
                                each.undefined, each.buffer, each.offset, each.sources, each.bits)};
  };
  return {fmt::format("[\"{}\",{},{},{},{},{},{}]", id_of(operation.kind), operation.wavefronts,
                      operation.conflicts, operation.conflicting_lanes, operation.sectors,
                      operation.used_bytes, json_list(operation.transfers, transfer_json).text)};
}

template <class Number>
Number narrow(Json json, uint64_t most = std::numeric_limits<Number>::max()) {
  return static_cast<Number>(json.count(most));
}

std::vector<Json> items_in_groups(Json json, size_t group, bool only_one) {
  std::vector<Json> items = json.items();
  if (only_one ? items.size() != group : items.size() % group != 0) {
    json.must_be(fmt::format("a list of {}{} items", only_one ? "" : "a multiple of ", group));
  }
  return items;
}

Operation read_operation(Json json) {
  const std::vector<Json> parts = items_in_groups(json, 7, true);
  Operation operation{.kind = parts[0].as<OperationKind>(),
                      .wavefronts = narrow<uint8_t>(parts[1]),
                      .conflicts = narrow<uint8_t>(parts[2]),
                      .conflicting_lanes = narrow<LaneMask>(parts[3]),
                      .sectors = narrow<uint8_t>(parts[4]),
                      .used_bytes = narrow<uint16_t>(parts[5])};
  const std::vector<Json> numbers = items_in_groups(parts[6], numbers_per_transfer, false);
  for (size_t i = 0; i < numbers.size(); i += numbers_per_transfer) {
    operation.transfers.push_back({.lane = narrow<uint8_t>(numbers[i], warp_lanes - 1),
                                   .from_lane = narrow<uint8_t>(numbers[i + 1], warp_lanes - 1),
                                   .bytes = narrow<uint8_t>(numbers[i + 2], 8),
                                   .undefined = numbers[i + 3].count(1) != 0,
                                   .buffer = narrow<uint16_t>(numbers[i + 4]),
                                   .offset = narrow<uint32_t>(numbers[i + 5]),
                                   .sources = narrow<SourceId>(numbers[i + 6]),
                                   .bits = numbers[i + 7].count()});
  }
  return operation;
}

void require(bool holds, std::string_view what) {
  if (!holds) {
    throw InputError(fmt::format("the trace's recording is damaged: {}", what));
  }
}

TraceBuffer read_buffer(Json json) {
  TraceBuffer buffer{.name = json["name"].text(),
                     .space = json["space"].as<MemorySpace>(),
                     .format = {.kind = json["number"].as<NumberKind>(),
                                .value_bytes = narrow<uint8_t>(json["value_bytes"], 8),
                                .index_offset = narrow<uint8_t>(json["index_offset"], 8),
                                .bytes = narrow<uint8_t>(json["cell_bytes"], 16)},
                     .bytes = json["bytes"].count(max_buffer_bytes),
                     .skew = narrow<uint32_t>(json["skew"], 127),
                     .is_input = json["is_input"].flag()};
  require(buffer.format.value_bytes != 0 && buffer.format.value_bytes <= buffer.format.bytes,
          "a cell is smaller than its value");
  const std::string& hex = json["initial"].text();
  require(hex.empty() || hex.size() == 2 * buffer.bytes, "a buffer's contents are not of its size");
  for (size_t i = 0; i < hex.size(); i += 2) {
    const char* end = hex.data() + i + 2;
    require(std::from_chars(end - 2, end, buffer.initial.emplace_back(), 16).ptr == end,
            "a buffer's contents are not hexadecimal");
  }
  return buffer;
}

void check_step(const Step& step, const Recording& recording,
                std::span<const LaunchTrace> launches) {
  require(step.launch < launches.size() && step.block < launches[step.launch].blocks &&
              step.warp * warp_lanes < launches[step.launch].threads,
          "a step is of no warp that was launched");
  for (const Operation& operation : step.operations) {
    for (const Transfer& transfer : operation.transfers) {
      require(transfer.sources <= recording.inputs + recording.joins.size(),
              "a value has no such source");
      require(!in_memory(operation.kind) || (transfer.buffer < recording.buffers.size() &&
                                             uint64_t{transfer.offset} + transfer.bytes <=
                                                 recording.buffers[transfer.buffer].bytes),
              "an access is outside every buffer");
    }
  }
}

}  // namespace

JsonText recording_json(const Recording& recording) {
  const auto join_json = [](const std::array<SourceId, 2>& parts) {
    return JsonText{fmt::format("{},{}", parts[0], parts[1])};
  };
  return JsonObject()
      .add("debug_ptx", recording.debug_ptx)
      .add("truncated", recording.truncated)
      .add("inputs", recording.inputs)
      .add("result_buffer", recording.result_buffer)
      .add("result_offset", recording.result_offset)
      .add("buffers", json_list(recording.buffers, buffer_json, Layout::line_each))
      .add("joins", json_list(recording.joins, join_json))
      .finish();
}

JsonText step_json(const Step& step) {
  return {fmt::format("[{},{},{},{},{},{},{:d},{}]", step.launch, step.block, step.warp,
                      step.interval, step.active, step.line, step.barrier,
                      json_list(step.operations, operation_json).text)};
}

Step read_step(Json json) {
  const std::vector<Json> parts = items_in_groups(json, 8, true);
  Step step{.launch = narrow<uint32_t>(parts[0]),
            .block = narrow<uint32_t>(parts[1]),
            .warp = narrow<uint32_t>(parts[2], warp_lanes - 1),
            .interval = narrow<uint32_t>(parts[3]),
            .active = narrow<LaneMask>(parts[4]),
            .line = narrow<int>(parts[5]),
            .barrier = parts[6].count(1) != 0};
  for (const Json operation : parts[7].items()) {
    step.operations.push_back(read_operation(operation));
  }
  return step;
}

Recording read_recording(Json json, std::vector<Step> steps,
                         std::span<const LaunchTrace> launches) {
  Recording recording{.debug_ptx = json["debug_ptx"].flag(),
                      .truncated = json["truncated"].flag(),
                      .steps = std::move(steps),
                      .inputs = narrow<uint32_t>(json["inputs"], max_recorded_elements),
                      .result_buffer = narrow<uint16_t>(json["result_buffer"]),
                      .result_offset = narrow<uint32_t>(json["result_offset"])};
  for (const Json buffer : json["buffers"].items()) {
    recording.buffers.push_back(read_buffer(buffer));
  }
  require(recording.result_buffer < recording.buffers.size() &&
              recording.result_offset <= recording.buffers[recording.result_buffer].bytes,
          "the result is outside every buffer");
  const std::vector<Json> parts = items_in_groups(json["joins"], 2, false);
  for (size_t i = 0; i < parts.size(); i += 2) {
    const uint64_t latest = recording.inputs + recording.joins.size();
    recording.joins.push_back(
        {narrow<SourceId>(parts[i], latest), narrow<SourceId>(parts[i + 1], latest)});
  }
  for (const Step& step : recording.steps) {
    check_step(step, recording, launches);
  }
  return recording;
}

}  // namespace wf
