#include "ui/exporting/plot_line.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "ui/base/strings.hpp"

namespace wf {
namespace {

bool is_plain(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
         std::string_view("-_./:,=+@").find(c) != std::string_view::npos;
}

void add_options(std::string& line, const PlotOptions& options) {
  for (const auto& [name, value] : options) {
    // On its own, such a value would be taken for an option.
    line += fmt::format(" --{}{}{}", name, value.starts_with('-') ? '=' : ' ', shell_word(value));
  }
}

}  // namespace

std::string shell_word(std::string_view text) {
  // To zsh, a leading = asks for a program's path.
  if (!text.empty() && text[0] != '=' && std::ranges::all_of(text, is_plain)) {
    return std::string(text);
  }
  // A text box or the clipboard would turn a no-break space into a plain one.
  const bool as_is =
      shown(text).toStdString() == text && text.find("\u00a0") == std::string_view::npos;
  std::string word = as_is ? "'" : "$'";
  for (const char c : text) {
    if (as_is) {
      word += c == '\'' ? R"('\'')" : std::string(1, c);
    } else {
      word +=
          is_plain(c) ? std::string(1, c) : fmt::format("\\{:03o}", static_cast<unsigned char>(c));
    }
  }
  return word + "'";
}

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
