#include "engine/session/trace_request.hpp"

#include <algorithm>
#include <random>

#include <fmt/core.h>

#include "engine/formats/trace_json.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"

namespace wf {
namespace {

/// Each value is joined to its option, so that "-5" or an odd file name is never taken for one.
std::vector<std::string> command_for(const TraceRequest& request) {
  std::vector<std::string> words = {sibling_program("warpfold"), "trace", "--format=json"};
  const auto add = [&](bool wanted, const char* option, std::string_view value) {
    if (wanted) {
      words.push_back(std::string(option).append(value));
    }
  };
  const bool from_file = !request.file.path.empty();
  add(from_file, "--source=", request.file.path);
  add(!from_file, "--kernel=", request.kernel);
  add(true, "--op=", id_of(request.op));
  add(request.type.has_value(), "--type=", id_of(request.type.value_or(Type::i32)));
  add(true, "--block=", std::to_string(request.block));
  add(request.n > 0, "--sizes=", std::to_string(request.n));
  add(!request.values.empty(), "--values=", request.values);
  add(request.steps, "--steps", "");
  add(request.debug_ptx, "--debug-ptx", "");
  words.insert(words.end(), request.file.options.begin(), request.file.options.end());
  return words;
}

/// How many elements give each thread something to do, and no more.
uint64_t elements_a_thread(const LaunchConfig& config, Type type) {
  return config.vector_loads ? 16 / size_of(type) : std::min(config.loads, 4U);
}

}  // namespace

TraceRequest fitted_to(const KernelInfo& kernel, TraceRequest request) {
  request.kernel = kernel.id;
  request.block = std::max<uint64_t>(request.block, kernel.config.min_block);
  std::vector<Op> ops = every<Op>();
  std::vector<Type> types = every<Type>();
  ops.insert(ops.begin(), request.op);
  types.insert(types.begin(), {request.type.value_or(Type::i32), Type::i32});
  for (const Op op : ops) {
    for (const Type type : types) {
      if (supports(kernel, op, type)) {
        request.op = op;
        request.type = type;
        return request;
      }
    }
  }
  return request;
}

Trace run_trace(const TraceRequest& request, const StopFlag& stop) {
  Process process(command_for(request));
  std::string json;
  while (const std::optional<std::string> line = process.read_line(stop)) {
    json += *line;
    json += '\n';
  }
  // A fault or a wrong result changes the exit status, but still comes with its trace.
  if (json.empty() || stop) {
    const std::string cause = process.cause_of_end();
    const std::string_view said = trim(process.last_errors());
    throw EngineError(said.empty() ? "the simulator ended with " + cause : std::string(said));
  }
  return trace_from_json(json);
}

std::string sample_numbers(const TraceRequest& request) {
  std::minstd_rand random;
  std::string list;
  for (uint64_t i = 0; i < request.n; ++i) {
    const uint64_t draw = random() >> 8;
    uint64_t number = 1 + draw % 9;
    if (request.op == Op::sum) {
      number = request.n >= 4 * request.block ? draw % 3 : 1 + draw % 4;
    } else if (request.op == Op::product) {
      number = i % 11 == 3 && i < 64 ? 2 : 1;
    } else if (request.op == Op::histogram) {
      number = draw % 256;
    }
    append(list, ",", std::to_string(number));
  }
  return list;
}

TraceRequest with_input(TraceRequest request, std::optional<uint64_t> length,
                        const std::vector<const KernelInfo*>& kernels) {
  if (length) {
    request.n = *length;
    if (request.n == 0 || request.n > max_recorded_elements) {
      throw InputError(fmt::format("a length of {} cannot be shown step by step; choose 1 to {}",
                                   request.n, max_recorded_elements));
    }
  } else if (request.values.empty()) {
    request.n = request.block;
    for (const KernelInfo* kernel : kernels) {
      request.n =
          std::max(request.n, request.block * elements_a_thread(kernel->config, *request.type));
    }
  }
  if (request.values.empty()) {
    request.values = sample_numbers(request);
  }
  return request;
}

}  // namespace wf
