#include "ui/exporting/plot_line.hpp"

#include <fmt/core.h>

#include "engine/text/text.hpp"

namespace wf {
namespace {

void add_options(std::string& line, const PlotOptions& options) {
  for (const auto& [name, value] : options) {
    // On its own, such a value would be taken for an option.
    line += fmt::format(" --{}{}{}", name, value.starts_with('-') ? '=' : ' ', shell_word(value));
  }
}

}  // namespace

std::string plot_line(const Figure& figure, const std::vector<std::string>& files,
                      const PictureSettings& settings, const std::string& output) {
  std::string line = "warpfold plot";
  for (const std::string& file : files) {
    line += " " + shell_word(file);
  }
  PlotOptions options = figure.options;
  if (!settings.trim.title.empty()) {
    std::erase_if(options, [](const PlotOption& option) { return option.name == "title"; });
  }
  add_options(line, options);
  add_options(line, options_of(settings));
  return line + " -o " + shell_word(output);
}

}  // namespace wf
