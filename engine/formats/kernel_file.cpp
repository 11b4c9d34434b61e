#include "engine/formats/kernel_file.hpp"

#include <algorithm>
#include <array>
#include <filesystem>

#include <fmt/core.h>

#include "engine/core/catalogue.hpp"
#include "engine/system/files.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/limits.hpp"
#include "engine/text/text.hpp"
#include "engine/text/units.hpp"

namespace wf {
namespace {

namespace fs = std::filesystem;

/// Nothing else goes into a run file, whatever a source may ask for.
constexpr auto header_endings =
    std::to_array<std::string_view>({".h", ".hh", ".hpp", ".hxx", ".cuh", ".cu", ".inl", ".inc"});

void require_size(size_t bytes, const std::string& path) {
  if (bytes > max_source_bytes) {
    throw InputError(fmt::format("{} is too long for a kernel, which with its headers may have {}",
                                 quote(path), format_bytes(max_source_bytes)));
  }
}

std::vector<std::string> quoted_includes(std::string_view source) {
  std::vector<std::string> names;
  for (const std::string_view line : split(source, '\n')) {
    const std::vector<std::string_view> parts = split(line, '"');
    if (parts.size() >= 3 && parts[0].starts_with('#') && trim(parts[0].substr(1)) == "include") {
      names.emplace_back(parts[1]);
    }
  }
  return names;
}

}  // namespace

std::string read_source_file(const std::string& path) {
  const std::string text = read_text_file(path);
  require_size(text.size(), path);
  if (text.find('\0') != std::string::npos) {
    throw InputError(quote(path) + " is not text, so it cannot be CUDA source");
  }
  std::string source;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text.compare(at, 2, "\u00a0") == 0) {  // as slides and web pages indent
      source += ' ';
      ++at;
    } else if (text.compare(at, 2, "\r\n") != 0) {
      source += text[at] == '\r' ? '\n' : text[at];
    }
  }
  return source;
}

UserKernel user_kernel_of(std::string source, const std::string& path) {
  const std::string name = printable(fs::path(path).filename().string());
  UserKernel kernel{.file_name = name,
                    .source = std::move(source),
                    .id = find_kernel(name) != nullptr ? name + ".cu" : name};
  size_t bytes = kernel.source.size();
  std::vector<std::pair<fs::path, std::string>> waiting = {{path, kernel.source}};
  while (!waiting.empty()) {
    const auto [includer, text] = std::move(waiting.back());
    waiting.pop_back();
    for (const std::string& included : quoted_includes(text)) {
      const fs::path file = includer.parent_path() / included;
      std::error_code ignored;
      if (std::ranges::count(kernel.headers, included, &Header::name) == 0 &&
          std::ranges::count(header_endings, extension_of(included)) > 0 &&
          fs::is_regular_file(file, ignored)) {
        kernel.headers.push_back({included, read_source_file(file)});
        require_size(bytes += kernel.headers.back().text.size(), path);
        waiting.emplace_back(file, kernel.headers.back().text);
      }
    }
  }
  return kernel;
}

}  // namespace wf
