#include "tests/engine/simulator/harness.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <stdexcept>

#include "engine/compiler/compiler.hpp"
#include "engine/simulator/simulator.hpp"

namespace wf {

std::string kernel_source(std::string_view body, std::string_view before) {
  return std::string(before) +
         "\nextern \"C\" __global__ void k(const int* in, int* out, int n) {\n"
         "[[maybe_unused]] const int t = threadIdx.x;\n" +
         std::string(body) + "\n}\n";
}

std::string ptx_kernel(std::string_view body) {
  return R"(.version 8.7
.target sm_90
.address_size 64
.visible .entry k(.param .u64 in, .param .u64 out, .param .u32 n) {
.reg .b64 %in, %out, %d<8>;
.reg .b32 %t, %r<8>;
.reg .b16 %h<8>;
.reg .pred %p<8>;
ld.param.u64 %in, [in];
ld.param.u64 %out, [out];
mov.u32 %t, %tid.x;
)" + std::string(body) +
         "\nret;\n}\n";
}

Outcome run_ptx(std::string ptx, const LaunchSetup& setup) {
  std::vector<int> input = setup.input;
  if (input.empty()) {
    input.resize(setup.blocks * setup.threads);
    std::iota(input.begin(), input.end(), 1);
  }
  const CellFormat format{.kind = NumberKind::signed_integer};
  sim::Simulator simulator(std::move(ptx), {.record_steps = setup.record_steps,
                                            .input_elements = static_cast<uint32_t>(input.size()),
                                            .shared_format = format,
                                            .step_limit = 200'000});
  const std::span bytes(reinterpret_cast<const uint8_t*>(input.data()), input.size() * sizeof(int));
  const std::vector<uint8_t> zeros(setup.zero_output ? setup.outputs * sizeof(int) : 0);
  const uint64_t in =
      simulator.allocate({"in", bytes.size(), setup.input_skew, format, bytes, true});
  const uint64_t out = simulator.allocate({"out", setup.outputs * sizeof(int), 0, format, zeros});
  Outcome outcome;
  if (simulator.launch(
          {"k", "k", setup.blocks, setup.threads, setup.shared_bytes, {in, out, input.size()}})) {
    const std::vector<uint8_t> result = simulator.read_result(out, format, setup.outputs);
    outcome.out.resize(setup.outputs);
    std::memcpy(outcome.out.data(), result.data(), result.size());
  }
  outcome.trace = simulator.finish();
  return outcome;
}

Outcome run_source(const std::string& source, const LaunchSetup& setup) {
  const CodeKind kind = setup.debug_ptx ? CodeKind::debug_ptx : CodeKind::ptx;
  return run_ptx(compile({.file_name = "test.cu", .source = source, .kind = kind}).code, setup);
}

int line_with(std::string_view source, std::string_view text) {
  const size_t place = source.find(text);
  if (place == std::string_view::npos) {
    throw std::logic_error("the source does not hold " + std::string(text));
  }
  return 1 + static_cast<int>(std::ranges::count(source.substr(0, place), '\n'));
}

}  // namespace wf
