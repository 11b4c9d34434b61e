#include "engine/simulator/plan_runner.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include <fmt/core.h>

#include "engine/host/answer.hpp"
#include "engine/model/accumulator.hpp"
#include "engine/simulator/program/float_format.hpp"
#include "engine/simulator/simulator.hpp"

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
  NumberKind kind = type == Type::u8 ? NumberKind::unsigned_integer : NumberKind::signed_integer;
  if (is_float(type)) {
    kind = type == Type::bf16 ? NumberKind::brain_float : NumberKind::ieee_float;
  }
  return plain_format(kind, size_of(type));
}

CellFormat accumulator_format(const Case& point) {
  const NumberKind kind =
      is_float(point.type) ? NumberKind::ieee_float : element_format(point.type).kind;
  CellFormat format = plain_format(kind, size_of(accumulator_of(point)));
  format.index_offset = finds_index(point.op) ? index_offset : 0;
  format.bytes = static_cast<uint8_t>(accumulator_bytes(point));
  return format;
}

ScalarType scalar_type(const CellFormat& format) {
  return {.kind = format.kind, .bits = static_cast<uint8_t>(8 * format.value_bytes)};
}

/// Fills `bytes` from `first` on with the identity of the operation.
void pad(Bytes& bytes, size_t first, Op op, const CellFormat& format) {
  const ScalarType type = scalar_type(format);
  const uint64_t top = low_bits(type.bits - (type.is_signed() ? 1U : 0U));
  long double real = op == Op::product ? 1 : 0;
  std::array<uint64_t, 2> cell = {op == Op::product ? 1U : 0U, no_index};
  if (op >= Op::min && op <= Op::argmax) {
    const bool least = op == Op::min || op == Op::argmin;
    real = least ? HUGE_VALL : -HUGE_VALL;
    cell[0] = least ? top : ~top;
  }
  cell[0] = type.is_float() ? float_bits(type, real, Rounding::nearest) : cell[0];
  for (size_t i = first; i + format.bytes <= bytes.size(); i += format.bytes) {
    std::memcpy(&bytes[i], cell.data(), format.bytes);
  }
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

Bytes make_input(const Job& job, const Generator& generator) {
  const Case& point = job.point;
  const uint64_t tile = job.padded_tile;
  const uint64_t count =
      tile == 0 ? point.n : std::max<uint64_t>((point.n + tile - 1) / tile, 1) * tile;
  Bytes input(count * size_of(point.type));
  if (point.n != 0) {
    generator(0, point.n, reinterpret_cast<std::byte*>(input.data()));
  }
  pad(input, point.bytes(), point.op, element_format(point.type));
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
    allocate_scratch(simulator, job);
    if (job.plan.result.buffer == Buffer::result) {
      Bytes start(job.result_starts_at_identity ? result_bytes(point) : 0);
      pad(start, 0, point.op, format);
      result_ = simulator.allocate({"result", result_bytes(point), 0, format, start});
    }
  }

  uint64_t address_of(const Pointer& pointer) const {
    if (pointer.buffer == Buffer::scratch) {
      return scratch_.at(pointer.offset_bytes);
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
      if (start < job.plan.zeroed_bytes) {
        const Bytes zeros(job.plan.zeroed_bytes - start);
        part->second = simulator.allocate({"ticket", zeros.size(), 0, {}, zeros});
        continue;
      }
      const auto next = std::next(part);
      const uint64_t bytes =
          (next == scratch_.end() ? job.plan.scratch_bytes : next->first) - start;
      const CellFormat format = accumulator_format(job.point);
      Bytes contents(job.padded_tile != 0 ? bytes : 0);
      pad(contents, 0, job.point.op, format);
      const std::string name = ++arrays == 1 ? "partials" : fmt::format("partials{}", arrays);
      part->second = simulator.allocate({name, bytes, 0, format, contents});
    }
  }

  uint64_t input_ = 0;
  uint64_t result_ = 0;
  std::map<uint64_t, uint64_t> scratch_;  // addresses by offset
};

}  // namespace

JobOutcome run_job(const Job& job, const Generator& input, bool record_steps) {
  const Case& point = job.point;
  const Bytes elements = make_input(job, input);
  const auto reference = make_reference(point);
  reference->add(0, point.n, reinterpret_cast<const std::byte*>(elements.data()));
  JobOutcome outcome{.expected = reference->finish(),
                     .sum_of_sizes = sum_of_sizes(point, elements)};

  SimulatorOptions options{.record_steps = record_steps,
                           .input_elements = static_cast<uint32_t>(point.n),
                           .shared_format = accumulator_format(point)};
  options.step_limit += steps_per_element * point.n;
  Simulator simulator(job.ptx, options);
  const Buffers buffers(simulator, job, elements);
  const bool ended = std::ranges::all_of(job.plan.launches, [&](const Launch& launch) {
    KernelCall call{job.symbols.at(launch.entry), launch.entry, launch.grid, launch.block,
                    launch.shared_bytes};
    for (const Argument& argument : launch.arguments) {
      const auto* pointer = std::get_if<Pointer>(&argument);
      call.arguments.push_back(pointer != nullptr ? buffers.address_of(*pointer)
                                                  : std::get<uint64_t>(argument));
    }
    return simulator.launch(call);
  });
  if (ended) {
    const Bytes result =
        simulator.read_result(buffers.address_of(job.plan.result), accumulator_format(point),
                              result_bytes(point) / accumulator_bytes(point));
    outcome.result = decode_result(point, reinterpret_cast<const std::byte*>(result.data()));
  }
  outcome.trace = simulator.finish();
  return outcome;
}

}  // namespace wf::sim
