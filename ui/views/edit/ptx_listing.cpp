#include "ui/views/edit/ptx_listing.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "engine/text/text.hpp"

namespace wf {
namespace {

std::vector<std::string_view> words_of(std::string_view line) {
  std::vector<std::string_view> words;
  constexpr std::string_view gaps = " \t,";
  for (size_t at = 0; (at = line.find_first_not_of(gaps, at)) != line.npos;) {
    at += words.emplace_back(line.substr(at, line.find_first_of(gaps, at) - at)).size();
  }
  return words;
}

/// From ".loc 2 7 1, function_name f, inlined_at 1 12 5": the first place that is in this file.
std::optional<int> line_in(std::string_view file, std::string_view directive) {
  const auto words = words_of(directive);
  for (size_t at = 0; at + 2 < words.size(); ++at) {
    if ((at == 0 || words[at] == "inlined_at") && words[at + 1] == file) {
      return whole_text_as<int>(words[at + 2]);
    }
  }
  return std::nullopt;
}

}  // namespace

PtxListing::PtxListing(std::string_view ptx, const UserKernel& kernel) {
  const std::vector<std::string_view> lines = split(ptx, '\n');
  const std::vector<std::string_view> source = split(kernel.source, '\n');
  const auto user_file = std::ranges::find_if(lines, [&](std::string_view line) {
    return line.starts_with(".file") && line.find(kernel.file_name + '"') != line.npos;
  });
  const std::string_view file = user_file != lines.end() ? words_of(*user_file).at(1) : "1";

  int row = 0;
  int current = 0;
  int quoted = 0;
  const auto add = [&](std::string_view indent, std::string_view line) {
    text += fmt::format("{}{}\n", indent, line);
    rows[current].push_back(++row);
  };
  for (const std::string_view line : lines) {
    if (line.starts_with(".section")) {
      break;
    }
    if (line.starts_with(".loc") && !line.starts_with(".local")) {
      current = line_in(file, line).value_or(current);
    } else if (!line.empty() && !line.starts_with("//") && !line.starts_with(".file")) {
      current = line == "}" ? 0 : current;
      if (current != quoted && current > 0 && current <= std::ssize(source)) {
        add("", fmt::format("// {}: {}", current, source[current - 1]));
      }
      quoted = current;
      std::string spaced(line);
      std::erase(spaced, '\t');
      add(line.ends_with(';') && !line.starts_with('.') ? "  " : "",
          line.starts_with('.') || line.find(" \t") == line.npos ? line : spaced);
    }
  }
  rows.erase(0);
}

}  // namespace wf
