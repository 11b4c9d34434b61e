#include "app/cli/trace_picture.hpp"

#include <algorithm>

#include "app/command/console.hpp"
#include "app/command/picture_options.hpp"
#include "engine/core/catalogue.hpp"
#include "engine/session/trace_painter.hpp"
#include "engine/session/trace_request.hpp"
#include "engine/text/text.hpp"

namespace wf {

std::vector<Option> trace_picture_options() {
  std::vector<Option> options = picture_options();
  for (Option& option : options) {
    option.needs = "output-file";
    option.heading = "The picture, with -o";
  }
  options.insert(options.begin(),
                 {.name = "o",
                  .value_name = "FILE",
                  .help = "draw every read and write: an animated .gif, a .pdf with a page for "
                          "each, or numbered .png files",
                  .alias = "output-file"});
  return options;
}

Arguments with_picture_defaults(Arguments arguments) {
  const auto fill = [&](const char* name, std::string_view value) {
    if (!arguments.has(name)) {
      arguments.options.emplace(name, value);
    }
  };
  const std::string ops = arguments["op"];
  TraceRequest request{.op = ops.empty() ? Op::sum : parse_id<Op>(split(ops, ',').at(0))};
  std::vector<const KernelInfo*> kernels;
  const std::string ids = arguments["kernel"];
  for (const std::string_view id : split(ids, ',')) {
    if (const KernelInfo* kernel = find_kernel(id)) {
      kernels.push_back(kernel);
      request = fitted_to(*kernel, request);
    }
  }
  // A user's kernel declares its type, and may need a certain block size.
  const bool built_in = !arguments.has("source");
  const auto block = whole_text_as<uint64_t>(arguments["block"]);
  request.block = std::clamp<uint64_t>(block.value_or(built_in ? request.block : 256), 1, 1024);
  if (built_in) {
    fill("block", std::to_string(request.block));
    fill("op", id_of(request.op));
  }
  if (arguments.has("values") || arguments.has("input")) {
    return arguments;
  }
  if (built_in && !arguments.has("pattern") && request.op != Op::histogram) {
    fill("type", id_of(*request.type));
  }
  request = with_input(request, std::nullopt, kernels);
  if (!arguments.has("shape")) {
    fill("sizes", std::to_string(request.n));
  }
  if (!arguments.has("shape") && !arguments.has("width") && !arguments.has("segments")) {
    for (const auto& [option, value] : shape_options(request)) {
      fill(option.c_str(), value);
    }
  }
  if (!arguments.has("pattern") && !arguments.has("seed")) {
    fill("values", request.values);
  }
  return arguments;
}

void draw_traces(std::span<const Trace> traces, const Arguments& arguments) {
  std::vector<std::string> words = {"-o", arguments["o"]};
  for (const Option& option : picture_options()) {
    if (const auto text = arguments.text(option.name)) {
      words.push_back(option.dashed() + '=' + *text);
    }
  }
  say(paint_traces(traces, words));
}

}  // namespace wf
