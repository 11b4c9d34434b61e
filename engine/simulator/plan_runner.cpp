#include "engine/simulator/plan_runner.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include <fmt/core.h>

#include "engine/core/accumulator.hpp"
#include "engine/reference/answers.hpp"
#include "engine/reference/result.hpp"
#include "engine/reference/slices.hpp"
#include "engine/simulator/program/float_format.hpp"
#include "engine/text/text.hpp"

namespace wf::sim {
namespace {

using Bytes = std::vector<uint8_t>;

/// Enough for one thread to go through the whole input.
constexpr uint64_t steps_per_element = 16;

CellFormat plain_format(NumberKind kind, size_t bytes) {
  return {.kind = kind,
          .value_bytes = static_cast<uint8_t>(bytes),
          .bytes = static_cast<uint8_t>(bytes)};
}

CellFormat element_format(Type type) {
  return plain_format(info_of(type).kind, size_of(type));
}

/// A partial result with several numbers takes several cells.
CellFormat accumulator_format(const Case& point) {
  const ScalarInfo& scalar = info_of(accumulator_of(point));
  CellFormat format = plain_format(scalar.kind, scalar.bytes);
  format.index_offset = finds_index(point.op) ? index_offset : 0;
  format.bytes = static_cast<uint8_t>(finds_index(point.op) ? output_bytes(point) : scalar.bytes);
  return format;
}

ScalarType scalar_type(const CellFormat& format) {
  return {.kind = format.kind, .bits = static_cast<uint8_t>(8 * format.value_bytes)};
}

Bytes as_numbers(std::span<const std::byte> bytes) {
  const auto* first = reinterpret_cast<const uint8_t*>(bytes.data());
  return {first, first + bytes.size()};
}

Bytes identities(const Case& point, uint64_t bytes) {
  return as_numbers(identity_accumulators(point, bytes / accumulator_bytes(point)));
}

long double sum_of_sizes(const Case& point, const Bytes& input) {
  const CellFormat format = element_format(point.type);
  long double sum = 0;
  for (size_t i = 0; is_float(point.type) && i < point.bytes(); i += format.bytes) {
    uint64_t bits = 0;
    std::memcpy(&bits, &input[i], format.bytes);
    sum += std::abs(float_value(scalar_type(format), bits));
  }
  return sum;
}

Bytes make_input(const Case& point, const Generator& generator, uint64_t padding) {
  const uint64_t count = point.n * operator_of(point).inputs;
  Bytes input = as_numbers(identity_elements(point, count + padding));
  if (count != 0) {
    generator(0, count, reinterpret_cast<std::byte*>(input.data()));
  }
  return input;
}

/// Gives each array that the plan keeps in its scratch a buffer of its own, so that an access
/// which strays from one into the next is out of bounds.
class Buffers {
 public:
  Buffers(Simulator& simulator, const Job& job, const Bytes& input) {
    const Case& point = job.point;
    const CellFormat format = accumulator_format(point);
    input_ = simulator.allocate({.name = "input",
                                 .bytes = input.size(),
                                 .skew = point.offset * size_of(point.type),
                                 .format = element_format(point.type),
                                 .contents = input,
                                 .is_input = true});
    if (!point.segments.empty()) {
      const Bytes offsets = as_numbers(std::as_bytes(Slices(point).offsets()));
      offsets_ = simulator.allocate(
          {"offsets", offsets.size(), 0, plain_format(NumberKind::signed_integer, 8), offsets});
    }
    allocate_scratch(simulator, job);
    if (job.plan.result.buffer == Buffer::result) {
      const Bytes start =
          identities(point, job.plan.result_starts_at_identity ? result_bytes(point) : 0);
      result_ = simulator.allocate({"result", result_bytes(point), 0, format, start});
    }
  }

  uint64_t address_of(const Pointer& pointer) const {
    if (pointer.buffer == Buffer::scratch) {
      return scratch_.at(pointer.offset_bytes);
    }
    if (pointer.buffer == Buffer::offsets) {
      return offsets_ + pointer.offset_bytes;
    }
    return (pointer.buffer == Buffer::input ? input_ : result_) + pointer.offset_bytes;
  }

 private:
  void allocate_scratch(Simulator& simulator, const Job& job) {
    for (const Launch& launch : job.plan.launches) {
      for (const Argument& argument : launch.arguments) {
        const auto* pointer = std::get_if<Pointer>(&argument);
        if (pointer != nullptr && pointer->buffer == Buffer::scratch) {
          scratch_[pointer->offset_bytes] = 0;
        }
      }
    }
    int arrays = 0;
    for (auto part = scratch_.begin(); part != scratch_.end(); ++part) {
      const uint64_t start = part->first;
      const auto next = std::next(part);
      const uint64_t bytes =
          (next == scratch_.end() ? job.plan.scratch_bytes : next->first) - start;
      if (start < job.plan.zeroed_bytes) {
        const Bytes zeros(std::min(bytes, job.plan.zeroed_bytes - start));
        const char* name = job.plan.zeroed_bytes == sizeof(uint32_t) ? "ticket" : "scratch";
        part->second = simulator.allocate({name, zeros.size(), 0, {}, zeros});
        continue;
      }
      const CellFormat format = accumulator_format(job.point);
      const Bytes contents = identities(job.point, job.plan.padded_tile != 0 ? bytes : 0);
      const std::string name = ++arrays == 1 ? "partials" : fmt::format("partials{}", arrays);
      part->second = simulator.allocate({name, bytes, 0, format, contents});
    }
  }

  uint64_t input_ = 0;
  uint64_t offsets_ = 0;
  uint64_t result_ = 0;
  std::map<uint64_t, uint64_t> scratch_;  // addresses by offset
};

/// False if it did not end.
bool call(Simulator& simulator, const Job& job, const Buffers& buffers) {
  return std::ranges::all_of(job.plan.launches, [&](const Launch& launch) {
    return simulator.launch(call_of(launch, job.symbols.at(launch.entry),
                                    [&](const Pointer& each) { return buffers.address_of(each); }));
  });
}

}  // namespace

KernelCall call_of(const Launch& launch, const std::string& symbol,
                   const std::function<uint64_t(const Pointer&)>& address_of) {
  KernelCall call{.entry = symbol,
                  .label = launch.entry,
                  .blocks = launch.grid,
                  .threads = launch.block,
                  .shared_bytes = launch.shared_bytes,
                  .blocks_x = launch.grid_x,
                  .threads_x = launch.block_x,
                  .blocks_y = launch.grid_y,
                  .threads_y = launch.block_y};
  for (const Argument& argument : launch.arguments) {
    const auto* pointer = std::get_if<Pointer>(&argument);
    call.arguments.push_back(pointer != nullptr ? address_of(*pointer)
                                                : std::get<uint64_t>(argument));
  }
  return call;
}

Job make_job(const Launchable& launchable, const Case& point, const CompiledCode& ptx,
             uint64_t resident_blocks) {
  Job job{point, launchable.plan(point.n, resident_blocks), ptx.code};
  for (size_t i = 0; i < launchable.request.entries.size(); ++i) {
    job.symbols[launchable.request.entries[i]] = ptx.symbols.at(i);
  }
  return job;
}

std::string fault_of(const JobOutcome& outcome, double bounds) {
  if (outcome.expected.answers && outcome.result != Value()) {
    return outcome.expected.answers->judge(outcome.outputs, bounds).fault;
  }
  return same_value(outcome.result, outcome.expected.value)
             ? ""
             : fmt::format("got {}, expected {}", to_text(outcome.result),
                           to_text(outcome.expected.value));
}

std::string list_elements(const Case& point, const Generator& input) {
  const Bytes elements = make_input(point, input, 0);
  const CellFormat format = element_format(point.type);
  std::string list;
  for (size_t at = 0; at < elements.size(); at += format.bytes) {
    append(list, ",", cell_text(format, std::span(elements).subspan(at, format.bytes)));
  }
  return list;
}

JobOutcome run_job(const Job& job, const Generator& input, bool record_steps) {
  const Case& point = job.point;
  const Bytes elements = make_input(point, input, padding_of(job.plan, point.n));
  JobOutcome outcome{.sum_of_sizes = sum_of_sizes(point, elements)};
  if (!point.user_operator) {
    outcome.expected =
        expected_of_elements(point, reinterpret_cast<const std::byte*>(elements.data()));
  }

  SimulatorOptions options{.record_steps = record_steps,
                           .input_elements = static_cast<uint32_t>(point.n),
                           .shared_format = accumulator_format(point)};
  options.step_limit +=
      (has_answers(point) ? 16 : 1) * steps_per_element * (point.n + point.outputs());
  Simulator simulator(job.ptx, options);
  const Buffers buffers(simulator, job, elements);
  if (job.earlier_input) {
    const uint64_t first = buffers.address_of({Buffer::input});
    simulator.write(first, make_input(point, job.earlier_input, 0));
    call(simulator, job, buffers);
    simulator.write(first, elements);
    if (job.plan.result_starts_at_identity) {
      simulator.write(buffers.address_of(job.plan.result), identities(point, result_bytes(point)));
    }
  }
  if (call(simulator, job, buffers)) {
    const CellFormat format = accumulator_format(point);
    const Bytes result = simulator.read_result(buffers.address_of(job.plan.result), format,
                                               result_bytes(point) / format.bytes);
    const std::span<const std::byte> bytes = std::as_bytes(std::span(result));
    outcome.outputs.assign(bytes.begin(), bytes.end());
    outcome.result =
        has_answers(point) ? summarise_outputs(point, bytes) : decode_result(point, bytes.data());
  }
  outcome.trace = simulator.finish();
  return outcome;
}

}  // namespace wf::sim
