#include "engine/compiler/toolkit.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>

#include <fmt/core.h>
#include <glob.h>

#include "engine/compiler/compiler.hpp"
#include "engine/system/process.hpp"
#include "engine/text/text.hpp"

namespace wf {
namespace {

namespace fs = std::filesystem;

constexpr const char* library_name = "libnvrtc.so." WARPFOLD_CUDA_MAJOR;
constexpr const char* only_root_variable = "WARPFOLD_TOOLKIT";

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

bool is_there(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

/// What a pattern matches below a folder, the highest version first.
std::vector<fs::path> matches(const fs::path& folder, std::string_view pattern) {
  std::string text;
  for (const char c : folder.string()) {
    text += c == '/' ? std::string{c} : std::string{'\\', c};
  }
  glob_t found{};
  std::vector<fs::path> paths;
  if (glob(fmt::format("{}/{}", text, pattern).c_str(), GLOB_BRACE, nullptr, &found) == 0) {
    paths.assign(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  }
  globfree(&found);
  std::ranges::reverse(paths);
  return paths;
}

/// The folders that may be a toolkit, or a conda environment with one.
std::vector<fs::path> toolkit_roots() {
  if (const std::string_view only = variable(only_root_variable); !only.empty()) {
    return {only};
  }
  std::vector<fs::path> roots = {fs::path(WARPFOLD_CUDA_LIBRARY_DIR).parent_path(),
                                 fs::path(WARPFOLD_CUDA_INCLUDE_DIR).parent_path(),
                                 variable("CUDA_HOME"), variable("CUDA_PATH"),
                                 variable("CONDA_PREFIX")};
  std::error_code ignored;
  roots.push_back(fs::path(running_program()).parent_path().parent_path());
  for (const fs::path folder : split(variable("PATH"), ':')) {
    if (folder.is_absolute()) {
      roots.push_back(fs::canonical(folder / "nvcc", ignored).parent_path().parent_path());
    }
  }
  std::ranges::copy(matches("/usr/local", "cuda-" WARPFOLD_CUDA_MAJOR "*"),
                    std::back_inserter(roots));
  roots.insert(roots.end(), {"/usr/local/cuda", "/opt/cuda", "/usr"});
  std::erase(roots, fs::path());
  return roots;
}

/// Debian's names end in the toolkit's version; conda's do not.
std::string how_to_get(std::string_view packages) {
  const std::string for_apt = join(split(packages, ' '), " ", [](std::string_view name) {
    return fmt::format("{}-" WARPFOLD_CUDA_MAJOR "-" WARPFOLD_CUDA_MINOR,
                       name == "cuda-cccl" ? WARPFOLD_CCCL_PACKAGE : name);
  });
  const std::string_view only = variable(only_root_variable);
  return fmt::format(
      "install {} from NVIDIA's apt repository, or {} with cuda-version={} from conda-forge; {}",
      for_apt, packages, WARPFOLD_CUDA_MAJOR,
      only.empty() ? "or set CUDA_HOME to a toolkit"
                   : fmt::format("{} limits the search to {}", only_root_variable, quote(only)));
}

SharedLibrary load_from_toolkit(std::string_view name) {
  constexpr std::string_view folders =
      "{extras/CUPTI/lib64,lib/*-linux-gnu,targets/*/lib,lib,lib64}";
  std::vector<std::string> places;
  for (const fs::path& root : toolkit_roots()) {
    std::ranges::copy(matches(root, fmt::format("{}/{}", folders, name)),
                      std::back_inserter(places));
  }
  if (variable(only_root_variable).empty()) {
    places.emplace_back(name);  // wherever the loader looks
  }
  return SharedLibrary(places);
}

}  // namespace

SharedLibrary load_cupti() {
  return load_from_toolkit("libcupti.so." WARPFOLD_CUDA_MAJOR);
}

std::string how_to_get_cupti() {
  return how_to_get("cuda-cupti");
}

SharedLibrary load_nvrtc() {
  SharedLibrary nvrtc = load_from_toolkit(library_name);
  if (nvrtc) {
    // NVRTC asks for its other half by bare name, which off the loader's path finds it only if it
    // is loaded already. It stays loaded.
    const auto halves = matches(nvrtc.folder(), "libnvrtc-builtins.so." WARPFOLD_CUDA_MAJOR ".*");
    const SharedLibrary builtins({halves.begin(), halves.end()});
  }
  return nvrtc;
}

fs::path include_folder(const SharedLibrary& nvrtc) {
  std::vector<fs::path> roots = toolkit_roots();
  roots.insert(roots.begin(), fs::path(nvrtc.folder()).parent_path());
  for (const fs::path& root : roots) {
    if (const auto found = matches(root, "{targets/*/,}include/cooperative_groups.h");
        !found.empty()) {
      return fs::canonical(found.front().parent_path());
    }
  }
  return {};
}

std::vector<std::string> toolkit_include_options(const SharedLibrary& nvrtc) {
  const fs::path folder = include_folder(nvrtc);
  if (folder.empty()) {
    return {};
  }
  return {"-I" + folder.string(), "-I" + (folder / "cccl").string()};
}

std::string find_nvdisasm() {
  std::vector<fs::path> folders;
  for (const fs::path& root : toolkit_roots()) {
    folders.push_back(root / "bin");
  }
  if (variable(only_root_variable).empty()) {
    std::ranges::copy(split(variable("PATH"), ':'), std::back_inserter(folders));
  }
  for (const fs::path& folder : folders) {
    if (folder.is_absolute() && is_there(folder / "nvdisasm")) {
      return folder / "nvdisasm";
    }
  }
  throw CompileError("nvdisasm was not found, so there is no SASS; " + how_to_get("cuda-nvdisasm"));
}

std::string missing_nvrtc_message() {
  return fmt::format("NVRTC ({}) was not found; {}", library_name, how_to_get("cuda-nvrtc"));
}

std::string with_advice_on_headers(std::string_view log, const SharedLibrary& nvrtc) {
  if (log.find("open source file") == std::string_view::npos) {
    return std::string(log);
  }
  struct Package {
    std::string_view name;
    std::string_view header;  // one of its own
  };
  constexpr std::array packages = {Package{"cuda-cudart-dev", "cooperative_groups.h"},
                                   Package{"cuda-crt", "crt/host_defines.h"},
                                   Package{"cuda-cccl", "cuda/std/type_traits"}};
  const fs::path folder = include_folder(nvrtc);
  const std::string missing = join(packages, " ", [&](const Package& package) {
    const bool there = !folder.empty() && (is_there(folder / package.header) ||
                                           is_there(folder / "cccl" / package.header));
    return there ? "" : package.name;
  });
  return missing.empty()
             ? std::string(log)
             : fmt::format("CUDA's headers were not found; {}\n{}", how_to_get(missing), log);
}

}  // namespace wf
