#include "engine/user/device_code.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "engine/compiler/headers.hpp"
#include "engine/text/text.hpp"
#include "engine/user/host_code.hpp"
#include "engine/user/outline.hpp"

namespace wf::user {
namespace {

/// How the toolkit's headers for device code begin. Any other unknown header is the host's.
constexpr auto toolkit_headers = std::to_array<std::string_view>(
    {"cooperative_groups", "cub/", "cuda/", "cuda_awbarrier", "cuda_bf", "cuda_fp", "cuda_pipeline",
     "math_constants.h", "mma.h", "nv/"});

/// Where repositories keep their headers, relative to a source file. The first match is used.
constexpr auto usual_folders = std::to_array<std::string_view>(
    {"include/", "../include/", "../", "../common/", "../../include/", "../../common/"});

/// What nvcc's own headers would have declared.
constexpr const char* prelude = R"(#pragma once
#include <warpfold-floats.h>
#include <warpfold-integers.h>
typedef unsigned int uint;
typedef unsigned short ushort;
typedef unsigned long ulong;
#define HUGE_VALF INFINITY
#define HUGE_VAL ((double)INFINITY)
#define LLONG_MAX INT64_MAX
#define LLONG_MIN INT64_MIN
#define ULLONG_MAX UINT64_MAX
#define SHRT_MAX 32767
#define UCHAR_MAX 255
namespace std {
using ::abs, ::fabs, ::fma, ::fmax, ::fmin, ::isinf, ::isnan, ::max, ::min, ::printf, ::sqrt;
}
)";

/// A standard name that libcu++ has too. Its header is slow, and is read only if the name is used.
struct Borrowed {
  std::string_view header;
  std::string_view name;
};

constexpr auto borrowed = std::to_array<Borrowed>({{"limits", "numeric_limits"},
                                                   {"type_traits", "is_same"},
                                                   {"type_traits", "is_same_v"},
                                                   {"type_traits", "is_integral_v"},
                                                   {"type_traits", "is_floating_point_v"},
                                                   {"type_traits", "conditional_t"},
                                                   {"type_traits", "enable_if_t"}});

std::string stand_in(std::string_view header, std::string_view source) {
  // cub.cuh refuses NVRTC. So does Thrust, through which some files get CUB.
  if (header == "cub/cub.cuh" ||
      (header.starts_with("thrust/") && source.find("cub::") != source.npos)) {
    return "#include <cub/block/block_load.cuh>\n#include <cub/block/block_reduce.cuh>\n"
           "#include <cub/warp/warp_reduce.cuh>\n";
  }
  std::string text = "#pragma once\nnamespace std {}\n";
  for (const Borrowed& each : borrowed) {
    if (each.header == header && source.find(each.name) != std::string_view::npos) {
      text += fmt::format("#include <cuda/std/{}>\nnamespace std {{ using cuda::std::{}; }}\n",
                          header, each.name);
    }
  }
  return text;
}

bool has_header(const std::vector<Header>& headers, const std::string& name) {
  return std::ranges::find(headers, name, &Header::name) != headers.end();
}

/// The paths that a header may have in the usual folders. One in angle brackets has none, as it is
/// the system's. A path that the source itself includes is left out, so that no file is read twice.
std::vector<std::string> usual_paths(const std::string& header, std::string_view source) {
  const auto is_quoted = [&](const std::string& name) {
    return source.find('"' + name + '"') != source.npos;
  };
  std::vector<std::string> paths;
  if (is_quoted(header)) {
    for (const std::string_view folder : usual_folders) {
      paths.push_back(std::string(folder) + header);
    }
  }
  std::erase_if(paths, is_quoted);
  return paths;
}

/// Null if the header was not found in any usual folder.
const Header* in_usual_folder(const std::vector<Header>& headers, const std::string& name,
                              std::string_view source) {
  for (const std::string& path : usual_paths(name, source)) {
    if (const auto found = std::ranges::find(headers, path, &Header::name);
        found != headers.end()) {
      return &*found;
    }
  }
  return nullptr;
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

bool is_helper(const std::string& entry) {
  return entry.starts_with("warpfold::");
}

}  // namespace

DeviceCompiler::DeviceCompiler(const UserKernel& kernel) : kernel_(kernel) {
  const std::string all = with_headers(kernel);
  const Outline outline(all);
  for (const std::string& name : outline.includes()) {
    note_if_missing(name);
  }
  compiles_unchanged_ = std::ranges::all_of(outline.declarations(), [](const Declaration& each) {
    return std::ranges::search(each.tokens, std::array<Token, 3>{"<", "<", "<"}).empty();
  });
}

std::vector<std::string> DeviceCompiler::missing_headers() const {
  const std::string all = with_headers(kernel_);
  std::vector<std::string> names = missing_;
  std::erase_if(names, [&](const std::string& name) {
    return in_usual_folder(kernel_.headers, name, all) != nullptr;
  });
  return names;
}

std::vector<std::string> DeviceCompiler::wanted_headers() const {
  std::vector<std::string> names = missing_headers();
  if (has_failed_) {
    const std::string all = with_headers(kernel_);
    for (const std::string& name : missing_headers()) {
      const std::vector<std::string> paths = usual_paths(name, all);
      names.insert(names.end(), paths.begin(), paths.end());
    }
  }
  return names;
}

bool DeviceCompiler::note_if_missing(const std::string& header) {
  const bool of_toolkit =
      header != "cub/cub.cuh" &&
      std::ranges::any_of(toolkit_headers, [&](auto start) { return header.starts_with(start); });
  if (header.empty() || of_toolkit || has_header(built_in_headers(), header) ||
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
        const Header* found = in_usual_folder(code.request.headers, name, all);
        code.request.headers.push_back(
            {name, found != nullptr ? found->text : stand_in(name, all)});
      }
    }
    try {
      code.ptx = wf::compile(code.request);
      return;
    } catch (const CompileError& error) {
      // A log that begins with advice is about the toolkit's own headers.
      const std::string_view log = error.what();
      if (log.starts_with("CUDA's") || missing_.size() > most_missing ||
          !note_if_missing(unopened_header(log))) {
        throw;
      }
    }
  }
}

DeviceCode DeviceCompiler::compile(const std::vector<std::string>& entries) {
  const auto prepare = [&](std::string preamble) {
    DeviceCode code{.request = {kernel_.file_name, kernel_.source, entries, CodeKind::ptx}};
    CompileRequest& request = code.request;
    request.compute_capability =
        kernel_.architecture != 0 ? kernel_.architecture : request.compute_capability;
    request.headers = kernel_.headers;
    request.defines = kernel_.defines;
    // Before the source, whose macros might change them.
    preamble += std::ranges::any_of(entries, is_helper) ? "#include \"common/finish.cuh\"\n" : "";
    if (!preamble.empty()) {
      request.prelude = "warpfold-prelude.h";
      request.headers.push_back({request.prelude, preamble});
    }
    return code;
  };
  try {
    if (compiles_unchanged_) {
      DeviceCode code = prepare("");
      compile_with_stand_ins(code);
      return code;
    }
  } catch (const CompileLimitError&) {
    throw;
  } catch (const CompileError&) {
    compiles_unchanged_ = false;  // it may need the declarations that nvcc adds
  }
  DeviceCode code = prepare(prelude);
  CompileRequest stripped = code.request;
  std::vector<std::string*> files = {&stripped.source};
  for (size_t i = 0; i < kernel_.headers.size(); ++i) {
    files.push_back(&stripped.headers[i].text);
  }
  // If the file has no host code, keep it whole, so that every compile error is reported.
  const LeftOut left_out = blank_unneeded_code(files, entries);
  if (!left_out.host_functions.empty() || left_out.device_functions > 0 || !missing_.empty()) {
    code.request = std::move(stripped);
  }
  if (!left_out.host_functions.empty()) {
    code.left_out = "Host code is left out: " + some_of(left_out.host_functions) + '.';
  }
  try {
    compile_with_stand_ins(code);
  } catch (const CompileError&) {
    has_failed_ = true;
    throw;
  }
  return code;
}

std::string with_headers(const UserKernel& kernel) {
  std::string all = kernel.source;
  for (const Header& header : kernel.headers) {
    all += '\n' + header.text;
  }
  return all;
}

}  // namespace wf::user
