#include "app/cli/case_options.hpp"

#include "engine/formats/npy.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"

namespace wf {

std::vector<Option> case_options() {
  std::vector<Option> options;
  for (const SweepOption& option : sweep_options()) {
    options.push_back(
        {std::string(option.name),
         option.name.starts_with("input") || option.name == "operator" ? "FILE" : "LIST",
         std::string(option.help)});
  }
  return options;
}

Sweep read_sweep(const Arguments& arguments, Sweep sweep) {
  if (int{arguments.has("pattern")} + int{arguments.has("values")} + int{arguments.has("input")} >
      1) {
    throw InputError("--pattern, --values and --input each give the input; choose one");
  }
  if (arguments.has("shape") && arguments.has("sizes")) {
    throw InputError(
        "--shape and --sizes each give the size; choose one, or add --width to --sizes");
  }
  if (arguments.has("op") && arguments.has("operator")) {
    throw InputError("--op and --operator each give the operation; choose one");
  }
  if (arguments.has("shape") || arguments.has("width") || arguments.has("segments")) {
    sweep.shapes = sweep.segments = {};  // a preset's way of dividing the input gives way
    sweep.widths.clear();
  }
  if (arguments.has("values") || arguments.has("input") || arguments.has("values2") ||
      arguments.has("input2") ||
      lower_case(arguments.text("segments").value_or("")).ends_with(".npy")) {
    sweep.sizes.clear();  // a preset's sizes and types give way to the user's numbers
  }
  if (arguments.has("input")) {
    sweep.types.clear();
  }
  for (const SweepOption& option : sweep_options()) {
    if (const auto text = arguments.text(option.name)) {
      set_option(sweep, option.name, *text);
    }
  }
  resolve_input_file(sweep);
  return sweep;
}

Option format_option() {
  return {"format", "NAME", "table (default), csv or json"};
}

Format read_format(const Arguments& arguments) {
  Format format = Format::table;
  arguments.read("format", format, parse_id<Format>);
  return format;
}

std::pair<std::string, std::string> split_kernels(std::string_view text,
                                                  const std::vector<std::string>& known) {
  size_t comma = std::min(text.find(','), text.size());
  for (const std::string& id : known) {
    if (text == id || text.starts_with(id + ',')) {
      comma = std::max(comma, id.size());
    }
  }
  return {std::string(text.substr(0, comma)),
          std::string(trim(text.substr(std::min(comma + 1, text.size()))))};
}

}  // namespace wf
