#include "engine/compiler/symbols.hpp"

#include <algorithm>
#include <cstdlib>
#include <memory>

#include <cxxabi.h>

namespace wf {

std::string demangled(const std::string& symbol) {
  const std::unique_ptr<char, void (*)(void*)> text(
      symbol.starts_with("_Z") ? abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr)
                               : nullptr,
      std::free);
  return text ? text.get() : symbol;
}

std::string cpp_name(const std::string& symbol) {
  const std::string text = demangled(symbol);
  const size_t start = text.starts_with("void ") ? 5 : 0;
  return text.substr(start, std::min(text.rfind('('), text.size()) - start);
}

}  // namespace wf
