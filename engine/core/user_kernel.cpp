#include "engine/core/user_kernel.hpp"

#include <set>

#include "engine/text/text.hpp"

namespace wf {
namespace {

/// "import a.b as c, d" gives a, a.b and d; "from a import b" gives a and a.b.
std::set<std::string> imported_modules(std::string_view source) {
  std::set<std::string> modules;
  const auto first_word = [](std::string_view text) {
    return std::string(text.substr(0, text.find_first_of(" \t#;")));
  };
  for (const std::string_view line : split(source, '\n')) {
    const size_t names = line.find("import ");
    const bool from = line.starts_with("from ");
    if (names != 0 && (!from || names == std::string_view::npos)) {
      continue;
    }
    const std::string package = from ? first_word(trim(line.substr(5))) + '.' : "";
    for (const std::string_view item :
         split(line.substr(names + 7, line.find('#') - names - 7), ',')) {
      const std::string name = package + first_word(item);
      modules.insert({name, name.substr(0, name.find('.'))});
    }
  }
  return modules;
}

}  // namespace

bool is_python(std::string_view name) {
  return name.ends_with(".py") || name.find(".py:") != std::string_view::npos ||
         name.find(".py #") != std::string_view::npos;
}

ArrayLibrary array_library_of(const UserKernel& kernel) {
  if (kernel.array) {
    return *kernel.array;
  }
  const std::set<std::string> modules = imported_modules(kernel.source);
  for (const auto& [name, library] : {std::pair{"torch", ArrayLibrary::torch},
                                      {"triton", ArrayLibrary::torch},
                                      {"cupy", ArrayLibrary::cupy},
                                      {"numba.cuda", ArrayLibrary::cupy}}) {
    if (modules.contains(name)) {
      return library;
    }
  }
  return ArrayLibrary::numpy;
}

}  // namespace wf
