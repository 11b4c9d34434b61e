// libFuzzer's target for the PTX parser; scripts/fuzz builds and runs it. What parses is also
// decoded and run for a few steps, since malformed operands get no further check.
#include <vector>

#include "engine/simulator/simulator.hpp"
#include "engine/text/errors.hpp"

namespace {

void run(std::string text) {
  const bool record_steps = text.size() % 2 == 0;
  wf::sim::Simulator simulator(
      std::move(text), {.record_steps = record_steps, .input_elements = 64, .step_limit = 400});
  const std::vector<uint8_t> input(256, 1);
  const uint64_t in = simulator.allocate({"in", input.size(), 0, {}, input, true});
  const uint64_t out = simulator.allocate({"out", 64});
  for (const std::string& entry : simulator.entries()) {
    std::vector<uint64_t> arguments = {in, out};
    arguments.resize(simulator.parameter_bytes(entry).size(), 64);
    simulator.launch({entry, entry, 2, 40, 256, arguments});
  }
  simulator.read_result(out, {});
  simulator.finish();
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer fixes the name
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  try {
    run(std::string(data, data + size));
  } catch (const wf::InputError&) {
    return 0;  // a refusal is the right answer to bad text
  }
  return 0;
}
