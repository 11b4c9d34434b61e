#include "engine/own/device_code.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "engine/compiler/headers.hpp"
#include "engine/model/text.hpp"
#include "engine/own/host_code.hpp"
#include "engine/own/outline.hpp"
#include "engine/simulator/trace_case.hpp"

namespace wf::own {
namespace {

/// How the toolkit's headers for device code begin. Any other unknown header is the host's.
constexpr auto toolkit_headers = std::to_array<std::string_view>(
    {"cooperative_groups", "cub/", "cuda/", "cuda_awbarrier", "cuda_bf", "cuda_fp", "cuda_pipeline",
     "math_constants.h", "mma.h", "nv/"});

/// What nvcc's own headers would have declared.
constexpr const char* prelude = R"(#pragma once
#include <warpfold-floats.h>
#include <warpfold-integers.h>
typedef unsigned int uint;
typedef unsigned short ushort;
typedef unsigned long ulong;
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
  if (header == "cub/cub.cuh") {  // which refuses NVRTC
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

/// Returns the names of the headers that nothing stands behind.
std::vector<std::string> add_stand_ins(CompileRequest& request) {
  std::string all = request.source;
  for (const Header& header : request.headers) {
    all += '\n' + header.text;
  }
  std::vector<std::string> names;
  for (const std::string& name : Outline(all).includes()) {
    const bool of_toolkit =
        name != "cub/cub.cuh" &&
        std::ranges::any_of(toolkit_headers, [&](auto start) { return name.starts_with(start); });
    if (!of_toolkit && !has_header(built_in_headers(), name) &&
        !has_header(request.headers, name)) {
      request.headers.push_back({name, stand_in(name, all)});
      names.push_back(name);
    }
  }
  return names;
}

std::string some_of(std::vector<std::string> names) {
  constexpr size_t most = 4;
  const size_t count = names.size();
  names.resize(std::min(count, most));
  return join(names, ", ", printable) +
         (count > most ? fmt::format(" and {} more", count - most) : "");
}

std::string_view advice_for(std::string_view message) {
  const auto says = [&](std::string_view words) { return message.find(words) != message.npos; };
  if (says("considered a host function") || says("host functions are not allowed")) {
    return "Mark this function __device__ if a kernel calls it, and remove it if not.";
  }
  if (says("considered host variables") || says("host variables are not allowed")) {
    return "Make this variable constexpr or __device__ if a kernel uses it, and remove it if not.";
  }
  if (says("namespace \"std\" has no member")) {
    return "Kernels have no standard library here: use min, max, fminf or cuda::std instead.";
  }
  return {};
}

/// A line such as `mine.cu(12): warning #177-D: variable "x" was declared but never referenced`.
std::optional<Finding> read_message(std::string_view line, const OwnKernel& kernel) {
  for (const auto& [mark, severity] : {std::pair{"): error", Severity::error},
                                       {"): catastrophic error", Severity::error},
                                       {"): warning", Severity::warning}}) {
    const size_t close = line.find(mark);
    const size_t open = line.rfind('(', close);
    const size_t colon = close == line.npos ? close : line.find(": ", close + 3);
    if (colon == line.npos || open == line.npos) {
      continue;
    }
    const std::string_view file = line.substr(0, open);
    const std::string_view number = line.substr(open + 1, close - open - 1);
    Finding finding{.severity = severity, .text = printable(line.substr(colon + 2))};
    if (file == kernel.file_name) {
      finding.line = whole_text_as<uint64_t>(number).value_or(0);
    } else if (file.starts_with("__nv_name_map")) {
      finding.text = "in the entry's name: " + finding.text;
    } else if (severity == Severity::warning && !has_header(kernel.headers, std::string(file))) {
      return std::nullopt;  // of a header that the user can do nothing about
    } else {
      finding.text = fmt::format("in {}, line {}: {}", printable(file), number, finding.text);
    }
    append(finding.text, finding.text.ends_with('.') ? " " : ". ", advice_for(line));
    return finding;
  }
  return std::nullopt;
}

}  // namespace

DeviceCode compile_device_code(const OwnKernel& kernel, const std::vector<std::string>& entries) {
  DeviceCode code{.request = {kernel.file_name, kernel.source, entries, CodeKind::ptx,
                              simulated_capability, kernel.headers}};
  CompileRequest& request = code.request;
  const std::vector<std::string> missing = add_stand_ins(request);
  try {
    code.ptx = compile(request);
    return code;
  } catch (const CompileError&) {
    // A file that compiles as it stands is never changed. This one may want what nvcc gives it.
    request.headers.push_back({"warpfold-prelude.h", prelude});
    request.prelude = request.headers.back().name;
  }
  CompileRequest stripped = request;
  std::vector<std::string*> files = {&stripped.source};
  for (size_t i = 0; i < kernel.headers.size(); ++i) {
    files.push_back(&stripped.headers[i].text);
  }
  // With no sign of a host program, a declaration that fails is a mistake to be shown.
  if (const auto functions = blank_host_code(files); !functions.empty() || !missing.empty()) {
    request = std::move(stripped);
    code.left_out = functions.empty() ? "" : "Host code is left out: " + some_of(functions) + '.';
  }
  code.ptx = compile(request);
  return code;
}

std::vector<Finding> read_log(std::string_view log, const OwnKernel& kernel) {
  std::vector<Finding> findings;
  for (const std::string_view line : split(log, '\n')) {
    auto finding = read_message(line, kernel);
    if (finding && std::ranges::find(findings, *finding) == findings.end()) {
      findings.push_back(std::move(*finding));
    }
  }
  return findings;
}

}  // namespace wf::own
