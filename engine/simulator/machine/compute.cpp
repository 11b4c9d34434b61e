// Arithmetic, and how undefined bytes and the sources of values follow it.
#include <algorithm>

#include "engine/simulator/machine/launch_state.hpp"

namespace wf::sim {
namespace {

constexpr std::size_t source_count = std::tuple_size_v<Sources>;
using Inputs = std::array<const Register*, source_count>;
using Values = std::array<std::uint64_t, source_count>;

std::uint64_t bits_of_bytes(unsigned bytes) {
  std::uint64_t bits = 0;
  for (const int byte : EachLane(bytes)) {
    bits |= std::uint64_t{0xff} << (8 * byte);
  }
  return bits;
}

unsigned nonzero_bytes(std::uint64_t bits) {
  unsigned bytes = 0;
  for (int byte = 0; byte < 8; ++byte) {
    bytes |= (bits >> (8 * byte) & 0xff) != 0 ? 1U << byte : 0;
  }
  return bytes;
}

/// The result bits that depend on unknown ones, found by trying those as zeros and as ones. So a
/// value stays defined when it shares a register with padding, or when a select discards the
/// unknown.
std::uint64_t affected_bits(const Arithmetic& how, const Values& values, const Values& unknown) {
  // Trial i sets operand i's unknown bits; the next sets all, and the last none.
  constexpr std::size_t trials = source_count + 2;
  std::array<Lanes, source_count> tried;
  Sources sources{};
  for (std::size_t i = 0; i < source_count; ++i) {
    for (std::size_t trial = 0; trial < trials; ++trial) {
      const bool ones = trial == i || trial == source_count;
      tried[i][trial] = ones ? values[i] | unknown[i] : values[i] & ~unknown[i];
    }
    sources[i] = &tried[i];
  }
  Lanes results;
  apply(how, sources, low_bits(trials), results);
  std::uint64_t affected = 0;
  for (std::size_t trial = 1; trial < trials; ++trial) {
    affected |= results[trial] ^ results[0];
  }
  return affected;
}

Taint taint_of_result(const Context& context, const Instruction& instruction, const Inputs& in,
                      int lane) {
  Taint result;
  Values values{};
  Values unknown{};
  for (std::size_t i = 0; i < source_count; ++i) {
    const Taint taint = context.taint(*in[i], lane, instruction.line);
    values[i] = in[i]->bits[lane];
    unknown[i] = bits_of_bytes(taint.bytes);
    result = result.bytes == 0 ? taint : result;
  }
  const Arithmetic& how = instruction.how;
  unsigned bytes = 0xff;
  if (how.bitwise) {
    bytes = nonzero_bytes(affected_bits(how, values, unknown));
  } else if (how.type.packed) {
    const std::uint64_t any = unknown[0] | unknown[1] | unknown[2];
    bytes = ((any & 0xffff) != 0 ? 3 : 0) | ((any & 0xffff0000) != 0 ? 12 : 0);
  }
  result.bytes = static_cast<std::uint8_t>(bytes & low_bits(instruction.result_bytes));
  return result;
}

}  // namespace

Taint Context::taint(const Register& value, int lane, int line, unsigned bytes) const {
  if ((value.undefined & lane_bit(lane)) == 0) {
    return {};
  }
  Taint result = value.taints[lane];
  if ((value.unset & lane_bit(lane)) != 0) {
    result = {0xff, launch.faults.unset_variable(site(line, lane)) & 0xffffff};
  }
  result.bytes &= static_cast<std::uint8_t>(low_bits(bytes));
  return result;
}

void Context::require_defined(const Register& value, LaneMask lanes, Use use, int line) const {
  if ((value.undefined & lanes) != 0) {
    const int lane = std::countr_zero(value.undefined & lanes);
    launch.faults.undefined_used(taint(value, lane, line).cause, use, site(line, lane));
  }
}

void compute(const Context& context, const Instruction& instruction, LaneMask lanes) {
  Inputs in{};
  Sources sources{};
  LaneMask undefined = 0;
  for (std::size_t i = 0; i < source_count; ++i) {
    in[i] = &context.read(instruction.in[i]);
    sources[i] = &in[i]->bits;
    undefined |= in[i]->undefined & lanes;
  }
  // The result may overwrite an operand, so its bits come last.
  Register& out = context.warp.registers[instruction.out[0]];
  for (const int lane : EachLane(undefined)) {
    out.set_taint(lane, taint_of_result(context, instruction, in, lane));
  }
  out.define(lanes & ~undefined);
  if (Recorder* recorder = context.launch.recorder) {
    for (const int lane : EachLane(lanes)) {
      SourceId all = 0;
      for (const Register* operand : in) {
        all = recorder->join(all, operand->sources[lane]);
      }
      out.sources[lane] = all;
    }
  }
  apply(instruction.how, sources, lanes, out.bits);
}

}  // namespace wf::sim
