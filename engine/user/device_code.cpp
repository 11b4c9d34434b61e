#include "engine/user/device_code.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "engine/compiler/headers.hpp"
#include "engine/simulator/trace_case.hpp"
#include "engine/text/text.hpp"
#include "engine/user/host_code.hpp"
#include "engine/user/outline.hpp"

namespace wf::user {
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
#define HUGE_VALF INFINITY
#define HUGE_VAL ((double)INFINITY)
#define LLONG_MAX INT64_MAX
#define LLONG_MIN INT64_MIN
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

std::string some_of(std::vector<std::string> names) {
  constexpr size_t most = 4;
  const size_t count = names.size();
  names.resize(std::min(count, most));
  return join(names, ", ", printable) +
         (count > most ? fmt::format(" and {} more", count - most) : "");
}

}  // namespace

DeviceCode compile_device_code(const UserKernel& kernel, const std::vector<std::string>& entries) {
  DeviceCode code{.request = {kernel.file_name, kernel.source, entries, CodeKind::ptx,
                              simulated_capability, kernel.headers}};
  CompileRequest& request = code.request;
  const std::vector<std::string> missing = missing_headers(kernel);
  for (const std::string& name : missing) {
    request.headers.push_back({name, stand_in(name, with_headers(kernel))});
  }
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

std::string with_headers(const UserKernel& kernel) {
  std::string all = kernel.source;
  for (const Header& header : kernel.headers) {
    all += '\n' + header.text;
  }
  return all;
}

std::vector<std::string> missing_headers(const UserKernel& kernel) {
  const std::string all = with_headers(kernel);
  std::vector<std::string> names;
  for (const std::string& name : Outline(all).includes()) {
    const bool of_toolkit =
        name != "cub/cub.cuh" &&
        std::ranges::any_of(toolkit_headers, [&](auto start) { return name.starts_with(start); });
    if (!of_toolkit && !has_header(built_in_headers(), name) && !has_header(kernel.headers, name) &&
        std::ranges::count(names, name) == 0) {
      names.push_back(name);
    }
  }
  return names;
}

}  // namespace wf::user
