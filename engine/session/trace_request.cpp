#include "engine/session/trace_request.hpp"

#include <algorithm>
#include <random>

#include <fmt/core.h>

#include "engine/core/shape.hpp"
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
  const bool has_shape = std::ranges::any_of(
      request.file.options, [](const std::string& each) { return each.starts_with("--shape="); });
  add(request.n > 0 && !has_shape, "--sizes=", std::to_string(request.n));
  add(!request.values.empty(), "--values=", request.values);
  for (const auto& [option, value] : shape_options(request)) {
    words.push_back(fmt::format("--{}={}", option, value));
  }
  add(request.steps, "--steps", "");
  add(request.debug_ptx, "--debug-ptx", "");
  words.insert(words.end(), request.file.options.begin(), request.file.options.end());
  return words;
}

/// How many elements give each thread something to do, and no more.
uint64_t elements_a_thread(const LaunchConfig& config, Type type) {
  if (config.finish == Finish::block_each || config.finish == Finish::column_tiles) {
    return 2;  // a second row, or a second turn of each warp
  }
  return config.vector_loads ? 16 / size_of(type) : std::min(config.loads, 4U);
}

/// One at which the picture shows the kernel's idea.
uint64_t telling_width(const KernelInfo& kernel, uint64_t block) {
  if (kernel.support.shapes(ShapeKind::segments, Op::sum)) {
    return 24;
  }
  if (kernel.config.finish == Finish::thread_each) {
    return kernel.support.shapes(ShapeKind::rows, Op::sum) ? 4 : 16;
  }
  return kernel.config.finish == Finish::block_each ? block : 32;
}

}  // namespace

bool can_be_drawn(Op op) {
  return !info_of(op).device.finalizes && info_of(op).outputs != Outputs::range;
}

std::vector<std::pair<std::string, std::string>> shape_options(const TraceRequest& request) {
  const KernelInfo* kernel = request.file.path.empty() ? find_kernel(request.kernel) : nullptr;
  if (kernel == nullptr || kernel->family != Family::shapes) {
    return {};
  }
  const uint64_t length = request.n > 0 ? request.n : split(request.values, ',').size();
  const uint64_t wanted = request.width > 0 ? request.width : telling_width(*kernel, request.block);
  const std::string width = std::to_string(std::clamp<uint64_t>(length, 1, wanted));
  if (kernel->support.shapes(ShapeKind::segments, request.op)) {
    return {{"segments", "uniform:" + width}};
  }
  return {{"width", width},
          {"axis", kernel->support.shapes(ShapeKind::rows, request.op) ? "1" : "0"}};
}

uint64_t parse_length(std::string_view text, TraceRequest& request) {
  if (text.find_first_of("xX") == std::string_view::npos) {
    return parse_count(text);
  }
  const std::vector<uint64_t> shape = parse_shape(text);
  if (shape.size() != 2) {
    throw InputError(
        fmt::format("{} cannot be drawn; write rows and a width, such as 4x16", quote(text)));
  }
  request.width = shape[1];
  return shape[0] * shape[1];
}

std::string format_length(const TraceRequest& request) {
  if (request.width > 0 && request.n > 0 && request.n % request.width == 0) {
    return format_shape({request.n / request.width, request.width});
  }
  return request.n > 0 ? std::to_string(request.n) : "";
}

TraceRequest fitted_to(const KernelInfo& kernel, TraceRequest request) {
  request.kernel = kernel.id;
  request.block = std::max<uint64_t>(request.block, kernel.config.min_block);
  if (kernel.family == Family::shapes && request.width == 0) {
    request.width = telling_width(kernel, request.block);
  }
  std::vector<Op> ops = built_in_ops();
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
  const std::string json = process.read_all(stop);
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
