#include "engine/compiler/nvrtc.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <nvrtc.h>

#include "engine/compiler/headers.hpp"
#include "engine/compiler/toolkit.hpp"
#include "engine/text/text.hpp"

namespace wf {
namespace {

// NOLINTBEGIN(bugprone-macro-parentheses): a declaration cannot be parenthesised
#define WARPFOLD_NVRTC_FUNCTION(member, name) \
  decltype(name)* member = library.find<decltype(name)>(#name)
// NOLINTEND(bugprone-macro-parentheses)

struct Nvrtc {
  SharedLibrary library = load_nvrtc();
  WARPFOLD_NVRTC_FUNCTION(version, nvrtcVersion);
  WARPFOLD_NVRTC_FUNCTION(error_string, nvrtcGetErrorString);
  WARPFOLD_NVRTC_FUNCTION(create, nvrtcCreateProgram);
  WARPFOLD_NVRTC_FUNCTION(destroy, nvrtcDestroyProgram);
  WARPFOLD_NVRTC_FUNCTION(add_name, nvrtcAddNameExpression);
  WARPFOLD_NVRTC_FUNCTION(compile, nvrtcCompileProgram);
  WARPFOLD_NVRTC_FUNCTION(lowered_name, nvrtcGetLoweredName);
  WARPFOLD_NVRTC_FUNCTION(log_size, nvrtcGetProgramLogSize);
  WARPFOLD_NVRTC_FUNCTION(log, nvrtcGetProgramLog);
  WARPFOLD_NVRTC_FUNCTION(ptx_size, nvrtcGetPTXSize);
  WARPFOLD_NVRTC_FUNCTION(ptx, nvrtcGetPTX);
  WARPFOLD_NVRTC_FUNCTION(cubin_size, nvrtcGetCUBINSize);
  WARPFOLD_NVRTC_FUNCTION(cubin, nvrtcGetCUBIN);
};

const Nvrtc& nvrtc() {
  static const Nvrtc functions;
  if (!functions.library) {
    throw CompileError(missing_nvrtc_message());
  }
  return functions;
}

void check(nvrtcResult result) {
  if (result != NVRTC_SUCCESS) {
    throw CompileError(fmt::format("NVRTC failed: {}", nvrtc().error_string(result)));
  }
}

std::vector<std::string> options_for(const CompileRequest& request) {
  static const std::vector<std::string> includes = toolkit_include_options(nvrtc().library);
  std::vector<std::string> options = includes;
  options.emplace_back("--std=c++20");
  const bool verbose = request.kind == CodeKind::verbose_cubin;
  options.push_back(fmt::format("-arch={}_{}",
                                request.kind == CodeKind::cubin || verbose ? "sm" : "compute",
                                request.compute_capability));
  if (verbose) {
    options.emplace_back("--ptxas-options=-v");
    if (nvrtc_version() != "12.8") {
      options.emplace_back("--no-cache");  // ptxas does not run for code that the driver has kept
    }
  }
  options.emplace_back(request.kind == CodeKind::debug_ptx ? "-G" : "-lineinfo");
  if (request.relocatable) {
    options.emplace_back("-rdc=true");
  }
  if (!request.prelude.empty()) {
    options.push_back("--pre-include=" + request.prelude);
  }
  for (const std::string& define : request.defines) {
    options.push_back("-D" + define);
  }
  return options;
}

std::vector<Header> headers_for(const CompileRequest& request) {
  std::vector<Header> headers = built_in_headers();
  for (const Header& header : request.headers) {
    std::erase_if(headers, [&](const Header& other) { return other.name == header.name; });
    headers.push_back(header);
  }
  return headers;
}

template <class Range, class Get>
std::vector<const char*> c_strings(const Range& items, Get get) {
  std::vector<const char*> strings(items.size());
  std::ranges::transform(items, strings.begin(), get);
  return strings;
}

class Program {
 public:
  explicit Program(const NvrtcInput& input) {
    const std::vector<Header>& headers = input.headers;
    const auto texts = c_strings(headers, [](const Header& h) { return h.text.c_str(); });
    const auto names = c_strings(headers, [](const Header& h) { return h.name.c_str(); });
    check(nvrtc().create(&program_, input.source.c_str(), input.file_name.c_str(),
                         static_cast<int>(names.size()), texts.data(), names.data()));
  }
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program() { destroy_(&program_); }

  CompiledCode build(const NvrtcInput& input) {
    for (const std::string& entry : input.entries) {
      check(nvrtc().add_name(program_, entry.c_str()));
    }
    const auto words =
        c_strings(input.options, [](const std::string& option) { return option.c_str(); });
    if (nvrtc().compile(program_, static_cast<int>(words.size()), words.data()) != NVRTC_SUCCESS) {
      throw CompileError(
          with_advice_on_headers(trim(text(nvrtc().log_size, nvrtc().log)), nvrtc().library));
    }
    const bool for_gpu = std::ranges::any_of(
        input.options, [](const std::string& option) { return option.starts_with("-arch=sm"); });
    CompiledCode compiled{for_gpu ? bytes(nvrtc().cubin_size, nvrtc().cubin)
                                  : text(nvrtc().ptx_size, nvrtc().ptx)};
    compiled.log = trim(text(nvrtc().log_size, nvrtc().log));
    for (const std::string& entry : input.entries) {
      const char* symbol = nullptr;
      check(nvrtc().lowered_name(program_, entry.c_str(), &symbol));
      compiled.symbols.emplace_back(symbol);
    }
    return compiled;
  }

 private:
  using GetSize = decltype(nvrtcGetPTXSize)*;
  using Get = decltype(nvrtcGetPTX)*;

  std::string bytes(GetSize get_size, Get get) const {
    size_t size = 0;
    check(get_size(program_, &size));
    std::string output(size, '\0');
    check(get(program_, output.data()));
    return output;
  }

  std::string text(GetSize get_size, Get get) const {
    const std::string output = bytes(get_size, get);
    return output.substr(0, output.find('\0'));
  }

  nvrtcProgram program_ = nullptr;
  decltype(nvrtcDestroyProgram)* destroy_ = nvrtc().destroy;
};

}  // namespace

std::string nvrtc_version() {
  int major = 0;
  int minor = 0;
  check(nvrtc().version(&major, &minor));
  return fmt::format("{}.{}", major, minor);
}

std::string nvrtc_include_folder() {
  return include_folder(nvrtc().library);
}

NvrtcInput nvrtc_input(const CompileRequest& request) {
  return {request.file_name, request.source, options_for(request), request.entries,
          headers_for(request)};
}

CompiledCode run_nvrtc(const NvrtcInput& input) {
  return Program(input).build(input);
}

}  // namespace wf
