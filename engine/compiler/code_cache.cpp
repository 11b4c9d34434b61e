#include "engine/compiler/code_cache.hpp"

#include <cstdlib>
#include <filesystem>

#include <fmt/core.h>

#include "engine/system/files.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"

// An entry is a line with a checksum of the rest, a line of symbols, a line with the length of the
// log, the log, and the code.

namespace wf {
namespace {

namespace fs = std::filesystem;

std::string digest(std::string_view bytes) {
  return fmt::format("{:016x}-{}", std::hash<std::string_view>()(bytes), bytes.size());
}

/// Empty for a user with no home.
fs::path entry_path(std::string_view recipe) {
  for (const auto& [variable, below] :
       {std::pair{"XDG_CACHE_HOME", "warpfold/kernels"}, {"HOME", ".cache/warpfold/kernels"}}) {
    if (const char* folder = std::getenv(variable); folder != nullptr && folder[0] == '/') {
      return fs::path(folder) / below / digest(recipe);
    }
  }
  return {};
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(text.size(), line.size() + 1));
  return line;
}

}  // namespace

std::optional<CompiledCode> find_in_cache(std::string_view recipe) {
  try {
    const std::string entry = read_bytes(entry_path(recipe));
    std::string_view rest = entry;
    if (const std::string_view checksum = take_line(rest); checksum != digest(rest)) {
      return std::nullopt;
    }
    const auto symbols = split(take_line(rest), ' ');
    const auto log_bytes = whole_text_as<size_t>(take_line(rest));
    if (!log_bytes || *log_bytes > rest.size()) {
      return std::nullopt;
    }
    return CompiledCode{std::string(rest.substr(*log_bytes)),
                        {symbols.begin(), symbols.end()},
                        std::string(rest.substr(0, *log_bytes))};
  } catch (const InputError&) {
    return std::nullopt;
  }
}

void keep_in_cache(std::string_view recipe, const CompiledCode& compiled) {
  const fs::path path = entry_path(recipe);
  std::error_code error;
  fs::create_directories(path.parent_path(), error);
  if (error) {
    return;
  }
  const std::string rest = fmt::format("{}\n{}\n{}{}", join(compiled.symbols, " ", std::identity()),
                                       compiled.log.size(), compiled.log, compiled.code);
  try {
    write_file(path, digest(rest) + '\n' + rest);
  } catch (const InputError&) {
    return;  // it will be compiled again
  }
}

}  // namespace wf
