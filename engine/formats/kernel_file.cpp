#include "engine/formats/kernel_file.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <set>

#include <fmt/core.h>

#include "engine/core/catalogue.hpp"
#include "engine/system/files.hpp"
#include "engine/system/repository.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/limits.hpp"
#include "engine/text/text.hpp"
#include "engine/text/units.hpp"

namespace wf {
namespace {

namespace fs = std::filesystem;

/// Only these, and .c and .cpp files that it includes, go into a run file with a source.
constexpr auto header_endings = std::to_array<std::string_view>(
    {".h", ".hh", ".hpp", ".hxx", ".cuh", ".cu", ".inl", ".inc", ".ipp", ".tpp"});

constexpr size_t max_headers = 500;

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

/// As a compiler does, it looks beside the file that includes it first. A project's copy of
/// cuda_runtime.h is not read: NVRTC has its declarations built in.
void add_header(UserKernel& kernel, const std::string& name, const fs::path& beside,
                const HeaderFilter& allows) {
  const bool is_code = names_header(name) || name.ends_with(".c") || name.ends_with(".cpp");
  if (std::ranges::count(kernel.headers, name, &Header::name) > 0 || !is_code ||
      name == kernel.file_name || fs::path(name).filename().native().starts_with("cuda_runtime")) {
    return;
  }
  std::vector<fs::path> folders = {beside};
  folders.insert(folders.end(), kernel.search_path.begin(), kernel.search_path.end());
  const auto folder = std::ranges::find_if(folders, [&](const fs::path& each) {
    std::error_code ignored;
    return fs::is_regular_file(each / name, ignored) && (!allows || allows(each / name));
  });
  if (folder == folders.end()) {
    return;
  }
  const fs::path file = *folder / name;
  kernel.headers.push_back({name, read_source_file(file)});
  size_t bytes = kernel.source.size();
  for (const Header& header : kernel.headers) {
    bytes += header.text.size();
  }
  require_size(bytes, kernel.file_name);
  if (kernel.headers.size() > max_headers) {
    throw InputError(
        fmt::format("{} includes over {} headers", quote(kernel.file_name), max_headers));
  }
  for (const std::string& included : quoted_includes(kernel.headers.back().text)) {
    add_header(kernel, included, file.parent_path(), allows);
  }
}

bool includes(std::string_view source, const std::string& name) {
  return std::ranges::count(quoted_includes(source), name) > 0;
}

/// Another program in the folder may have a kernel of the same name. So the neighbour must not
/// define it, and must have it from a prototype, a header of the source, or a file named like it.
bool launches(std::string_view neighbour, std::string_view name, const UserKernel& kernel) {
  bool is_launched = false;
  bool is_declared = std::ranges::any_of(quoted_includes(neighbour), [&](const std::string& each) {
    const auto header = std::ranges::find(kernel.headers, each, &Header::name);
    return fs::path(each).stem() == fs::path(kernel.file_name).stem() ||
           (header != kernel.headers.end() && header->text.find(name) != std::string::npos);
  });
  for (const std::string_view statement : split(neighbour, ';')) {
    const size_t at = statement.rfind(name);
    const size_t global = statement.rfind("__global__", at);
    if (at != statement.npos && global != statement.npos && statement.find('{', global) > at) {
      if (statement.find('{', at) != statement.npos) {
        return false;
      }
      is_declared = true;
    }
    is_launched = is_launched || statement.find("<<<", at) != statement.npos;
  }
  return is_launched && is_declared;
}

/// The first file of the folder, by name, whose text suits; or an empty string.
std::string first_neighbour(const fs::path& folder,
                            const std::function<bool(const std::string&)>& suits) {
  std::set<fs::path> files;
  std::error_code error;
  for (fs::directory_iterator each(folder / ".", error); !error && each != fs::directory_iterator();
       each.increment(error)) {
    if (std::error_code ignored; names_header(each->path()) && each->is_regular_file(ignored) &&
                                 each->file_size(ignored) <= max_source_bytes) {
      files.insert(each->path());
    }
  }
  for (const fs::path& file : files) {
    try {
      if (suits(read_source_file(file))) {
        return file.filename();
      }
    } catch (const InputError&) {
      continue;  // a neighbour that cannot be read is no fault of this source
    }
  }
  return {};
}

/// The path, from the source's folder, that a name of add_headers stands for.
std::string path_for(const std::string& name, const UserKernel& kernel) {
  const fs::path folder = kernel.search_path.front();
  if (name == including_file) {
    return first_neighbour(folder,
                           [&](const auto& text) { return includes(text, kernel.file_name); });
  }
  if (name.starts_with(launching_file)) {
    return first_neighbour(folder, [&](const auto& text) {
      return launches(text, name.substr(launching_file.size()), kernel);
    });
  }
  if (!name.starts_with(in_repository)) {
    return name;
  }
  const std::string ending = name.substr(in_repository.size());
  const bool is_known = std::ranges::any_of(
      kernel.headers, [&](const Header& each) { return each.name.ends_with('/' + ending); });
  return is_known || !names_header(ending) ? "" : nearest_in_repository(folder, ending).string();
}

}  // namespace

bool names_header(const std::string& path) {
  return std::ranges::count(header_endings, extension_of(path)) > 0;
}

std::string read_source_file(const std::string& path) {
  const std::string text = read_text_file(path);
  require_size(text.size(), path);
  if (text.find('\0') != std::string::npos) {
    throw InputError(quote(path) + " is not text, so it cannot be source code");
  }
  std::string source;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text.compare(at, 2, "\u00a0") == 0) {  // as slides and web pages indent
      source += ' ';
      ++at;
    } else if (text[at] == '\\') {  // nvcc joins lines even if blanks follow it
      const size_t next = std::min(text.find_first_not_of(" \t", at + 1), text.size());
      source += '\\';
      at = text[next] == '\r' || text[next] == '\n' ? next - 1 : at;
    } else if (text.compare(at, 2, "\r\n") != 0) {
      source += text[at] == '\r' ? '\n' : text[at];
    }
  }
  return source;
}

UserKernel user_kernel_of(std::string source, const std::string& path, const HeaderFilter& allows) {
  const std::string name = printable(fs::path(path).filename().string());
  UserKernel kernel{.file_name = name,
                    .source = std::move(source),
                    .id = find_kernel(name) != nullptr ? name + ".cu" : name};
  if (is_python(name)) {
    kernel.search_path = {fs::absolute(path).parent_path()};
    return kernel;
  }
  kernel.search_path = {fs::path(path).parent_path()};
  add_headers(kernel, quoted_includes(kernel.source), allows);
  return kernel;
}

UserKernel read_python_function(const std::string& text) {
  const size_t colon = text.ends_with(".py") ? std::string::npos : text.rfind(':');
  const std::string path = text.substr(0, colon);
  if (!path.ends_with(".py") || colon == text.size() - 1) {
    throw InputError(quote(text) + " is neither FILE.py nor FILE.py:FUNCTION");
  }
  UserKernel kernel = user_kernel_of(read_source_file(path), path);
  if (colon != std::string::npos) {
    kernel.entry = printable(text.substr(colon + 1));
    kernel.id += ':' + kernel.entry;
  }
  return kernel;
}

bool add_headers(UserKernel& kernel, const std::vector<std::string>& names,
                 const HeaderFilter& allows) {
  const size_t before = kernel.headers.size();
  for (const std::string& name : kernel.search_path.empty() ? std::vector<std::string>() : names) {
    add_header(kernel, allows ? name : path_for(name, kernel), kernel.search_path.front(), allows);
  }
  return kernel.headers.size() > before;
}

}  // namespace wf
