#include "engine/user/device_code.hpp"

#include <algorithm>
#include <array>
#include <exception>
#include <utility>

#include <fmt/core.h>

#include "engine/compiler/headers.hpp"
#include "engine/formats/kernel_file.hpp"
#include "engine/text/text.hpp"
#include "engine/user/compiler_log.hpp"
#include "engine/user/host_code.hpp"
#include "engine/user/outline.hpp"
#include "engine/user/stand_ins.hpp"

namespace wf::user {
namespace {

/// How the toolkit's headers for device code begin. Any other unknown header is the host's.
constexpr auto toolkit_headers = std::to_array<std::string_view>(
    {"cooperative_groups", "cub/", "cuda/", "cuda_awbarrier", "cuda_bf", "cuda_fp", "cuda_pipeline",
     "math_constants.h", "mma.h", "nv/"});

/// Where repositories keep their headers, relative to a source file. The first match is used.
constexpr auto usual_folders = std::to_array<std::string_view>(
    {"include/", "../include/", "../", "../common/", "../../include/", "../../common/"});

bool has_header(const std::vector<Header>& headers, const std::string& name) {
  return std::ranges::find(headers, name, &Header::name) != headers.end();
}

/// Where else a header may be, unless it is one of CUDA's in angle brackets. A path that the source
/// itself includes is left out, so that no file is read twice.
std::vector<std::string> other_paths(const std::string& header, std::string_view source) {
  std::vector<std::string> paths;
  const bool is_cudas =
      header.starts_with("cub/") || header.starts_with("thrust/") || header == "cuda.h";
  if (is_quoted(header, source) || (names_header(header) && !is_cudas)) {
    for (const std::string_view folder : usual_folders) {
      paths.push_back(std::string(folder) + header);
    }
    paths.push_back(std::string(in_repository) + header);
  }
  std::erase_if(paths, [&](const std::string& path) { return is_quoted(path, source); });
  return paths;
}

/// Null if the header was not found at any of its other paths.
const Header* found_elsewhere(const std::vector<Header>& headers, const std::string& name,
                              std::string_view source) {
  const auto found = std::ranges::find_if(headers, [&](const Header& each) {
    return each.name.ends_with('/' + name) && !is_quoted(each.name, source);
  });
  return found != headers.end() && !other_paths(name, source).empty() ? &*found : nullptr;
}

/// Where the line begins on which this header includes the kernel's file; npos if it does not.
size_t inclusion_of_source(const Header& header, const UserKernel& kernel) {
  for (const Tokens directive : lex(header.text).directives) {
    if (directive.size() == 2 && directive[0] == "include" &&
        directive[1] == '"' + kernel.file_name + '"' && !is_quoted(header.name, kernel.source)) {
      return header.text.rfind('#', directive[0].data() - header.text.data());
    }
  }
  return std::string::npos;
}

std::string include_line(std::string_view header) {
  return fmt::format("#include \"{}\"\n", header);
}

/// An #endif for each condition that is still open at its end.
std::string closing_directives(std::string_view text) {
  return join(open_conditions(lex(text), text.end()), "", [](Tokens) { return "\n#endif\n"; });
}

/// NVRTC would not see that two paths lead to one header, and would ignore its `#pragma once`.
std::vector<Header> without_copies(std::vector<Header> headers) {
  for (auto each = headers.rbegin(); each != headers.rend(); ++each) {
    const auto first = std::ranges::find(headers, each->text, &Header::text);
    each->text = &*first != &*each ? include_line(first->name) : each->text;
  }
  return headers;
}

std::string some_of(std::vector<std::string> names) {
  constexpr size_t most = 4;
  const size_t count = names.size();
  names.resize(std::min(count, most));
  return join(names, ", ", printable) +
         (count > most ? fmt::format(" and {} more", count - most) : "");
}

/// The header that a compiler's log says it could not open; empty if it says no such thing.
std::string unopened_header(std::string_view log) {
  constexpr std::string_view mark = "open source file \"";
  const size_t start = log.find(mark);
  const std::string_view rest = start == log.npos ? "" : log.substr(start + mark.size());
  return std::string(rest.substr(0, rest.find('"')));
}

/// NVRTC declares it only with -rdc.
bool lacks_device_runtime(std::string_view log) {
  return std::ranges::any_of(std::array{"device-side kernel launch", "\"cudaStreamTailLaunch\"",
                                        "\"cudaStreamFireAndForget\"", "\"cudaGetLastError\""},
                             [&](const char* words) { return log.find(words) != log.npos; });
}

bool is_helper(const std::string& entry) {
  return entry.starts_with("warpfold::");
}

}  // namespace

DeviceCompiler::DeviceCompiler(const UserKernel& kernel, bool may_guess)
    : kernel_(kernel), may_guess_(may_guess) {
  const std::string all = with_headers(kernel);
  const Outline outline(all);
  for (const std::string& name : outline.includes()) {
    note_if_missing(name);
  }
  compiles_unchanged_ = std::ranges::all_of(outline.declarations(), [](const Declaration& each) {
    return std::ranges::search(each.tokens, std::array<Token, 3>{"<", "<", "<"}).empty();
  });
  for (const Header& header : kernel.headers) {
    compiles_unchanged_ =
        compiles_unchanged_ && inclusion_of_source(header, kernel) == std::string::npos;
  }
}

std::vector<std::string> DeviceCompiler::missing_headers() const {
  const std::string all = with_headers(kernel_);
  std::vector<std::string> names = missing_;
  std::erase_if(names, [&](const std::string& name) {
    return found_elsewhere(kernel_.headers, name, all) != nullptr;
  });
  return names;
}

std::vector<std::string> DeviceCompiler::wanted_headers() const {
  std::vector<std::string> names = missing_headers();
  if (has_failed_) {
    const std::string all = with_headers(kernel_);
    for (const std::string& name : missing_headers()) {
      // One in angle brackets is usually the system's.
      const bool is_own = lacks_name_ || is_quoted(name, all) || name.ends_with(".cuh");
      const auto paths = is_own ? other_paths(name, all) : std::vector<std::string>();
      names.insert(names.end(), paths.begin(), paths.end());
    }
  }
  if (lacks_name_) {
    names.emplace_back(including_file);
  }
  names.insert(names.end(), wanted_launches_.begin(), wanted_launches_.end());
  return names;
}

void DeviceCompiler::want_launch_of(std::string_view kernel) {
  wanted_launches_.insert(fmt::format("{}{}", launching_file, kernel));
}

bool DeviceCompiler::note_if_missing(const std::string& header) {
  // libcu++'s public headers have no ending.
  const bool is_in_own_cuda_folder = header.starts_with("cuda/") && names_header(header) &&
                                     header.find("/__") == header.npos &&
                                     !header.starts_with("cuda/std/");
  const bool of_toolkit =
      !is_cub_for_host(header) && !is_in_own_cuda_folder &&
      std::ranges::any_of(toolkit_headers, [&](auto start) { return header.starts_with(start); });
  const bool is_for_cub = header == "thrust/iterator/counting_iterator.h" &&  // CUB includes it too
                          with_headers(kernel_).find("cub::") != std::string::npos;
  if (header.empty() || of_toolkit || is_for_cub || has_header(built_in_headers(), header) ||
      has_header(kernel_.headers, header) || std::ranges::count(missing_, header) > 0) {
    return false;
  }
  missing_.push_back(header);
  return true;
}

void DeviceCompiler::compile_with_stand_ins(DeviceCode& code) {
  constexpr size_t most_missing = 200;
  const std::string all = with_headers(kernel_);
  while (true) {
    for (const std::string& name : missing_) {
      if (!has_header(code.request.headers, name)) {
        const Header* found = found_elsewhere(code.request.headers, name, all);
        code.request.headers.push_back(
            {name, found != nullptr ? include_line(found->name) : stand_in(name, all)});
      }
    }
    try {
      code.ptx = wf::compile(code.request);
      return;
    } catch (const CompileError& error) {
      const std::string_view log = error.what();
      if (may_guess_ && lacks_device_runtime(log) &&
          !std::exchange(code.request.relocatable, true)) {
        continue;
      }
      // A log that begins with advice is about the toolkit's own headers.
      if (log.starts_with("CUDA's") || missing_.size() > most_missing ||
          !note_if_missing(unopened_header(log))) {
        throw;
      }
    }
  }
}

DeviceCode DeviceCompiler::compile(const std::vector<std::string>& entries,
                                   const CompileChoices& choices) {
  const auto prepare = [&](std::string preamble) {
    DeviceCode code{.request = {kernel_.file_name, kernel_.source, entries, CodeKind::ptx}};
    CompileRequest& request = code.request;
    request.compute_capability =
        kernel_.architecture != 0 ? kernel_.architecture : request.compute_capability;
    request.headers = without_copies(kernel_.headers);
    request.defines = kernel_.defines;
    std::ranges::copy(choices.defines, std::back_inserter(request.defines));
    if (is_notebook_cell(request.source)) {
      request.source.replace(0, 2, "//");
    }
    // Before the source, whose macros might change them.
    preamble += std::ranges::any_of(entries, is_helper) ? "#include \"common/finish.cuh\"\n" : "";
    if (!preamble.empty()) {
      request.prelude = "warpfold-prelude.h";
      request.headers.push_back({request.prelude, preamble});
    }
    return code;
  };
  try {
    if (compiles_unchanged_ && choices.overloads.empty()) {
      DeviceCode code = prepare("");
      compile_with_stand_ins(code);
      return code;
    }
  } catch (const CompileLimitError&) {
    throw;
  } catch (const CompileError&) {
    compiles_unchanged_ = false;  // it may need the declarations that nvcc adds
  }
  DeviceCode code = prepare(prelude_for(with_headers(kernel_)));
  // A file that includes this one is read first, up to that line.
  for (size_t i = 0; i < kernel_.headers.size(); ++i) {
    Header& header = code.request.headers[i];
    if (const size_t end = inclusion_of_source(header, kernel_); end != std::string::npos) {
      header.text.resize(end);
      header.text += closing_directives(header.text);
      code.request.headers.back().text += include_line(header.name);
      break;
    }
  }
  try {
    return compile_needed_code(code, choices, true);
  } catch (const CompileError& error) {
    has_failed_ = true;
    lacks_name_ = lacks_name_ || !undefined_names(error.what()).empty();
    throw;
  }
}

DeviceCode DeviceCompiler::compile_needed_code(const DeviceCode& whole,
                                               const CompileChoices& choices,
                                               bool keeps_macro_calls) {
  DeviceCode code = whole;
  std::vector<std::string*> files = {&code.request.source};
  for (size_t i = 0; i < kernel_.headers.size(); ++i) {
    files.push_back(&code.request.headers[i].text);
  }
  std::vector<std::string> entries = code.request.entries;
  std::erase_if(entries, is_helper);
  const LeftOut left_out =
      blank_unneeded_code(files, entries, choices.overloads, keeps_macro_calls);
  // If the file has no host code, keep it whole, so that every compile error is reported.
  if (left_out.host_functions.empty() && left_out.device_functions == 0 && missing_.empty()) {
    code = whole;
  }
  if (!left_out.host_functions.empty()) {
    code.left_out = "Host code is left out: " + some_of(left_out.host_functions) + '.';
  }
  std::exception_ptr first;
  try {
    compile_with_stand_ins(code);
    return code;
  } catch (const CompileLimitError&) {
    throw;
  } catch (const CompileError&) {
    if (!keeps_macro_calls || !left_out.has_macro_calls) {
      throw;
    }
    first = std::current_exception();
  }
  try {  // such a macro may define host code too
    return compile_needed_code(whole, choices, false);
  } catch (const CompileError&) {
    std::rethrow_exception(first);
  }
}

std::string with_headers(const UserKernel& kernel) {
  std::string all = kernel.source;
  for (const Header& header : kernel.headers) {
    all += '\n' + header.text;
  }
  return all;
}

}  // namespace wf::user
