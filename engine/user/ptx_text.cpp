#include "engine/user/ptx_text.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "engine/text/text.hpp"

namespace wf::user {
namespace {

/// The PTX of the kernel that was compiled first.
std::string_view first_entry(const CompiledCode& ptx) {
  const std::string_view all = ptx.code;
  const size_t start = std::min(all.find(".entry " + ptx.symbols.at(0) + '('), all.size());
  return all.substr(start, all.find(".entry ", start + 1) - start);
}

}  // namespace

std::optional<uint64_t> launch_bounds(const CompiledCode& ptx) {
  constexpr std::string_view directive = ".maxntid ";
  const std::string_view entry = first_entry(ptx);
  const size_t at = entry.substr(0, entry.find('{')).find(directive);
  if (at == entry.npos) {
    return std::nullopt;
  }
  const std::string_view sizes = entry.substr(at + directive.size());
  return whole_text_as<uint64_t>(sizes.substr(0, sizes.find_first_of(",\n")));
}

bool has_instruction(const CompiledCode& ptx, std::initializer_list<std::string_view> texts) {
  const std::string_view all = ptx.code;
  std::string_view body = first_entry(ptx);
  // A function that is not inlined stands outside the entry.
  for (size_t call = body.find("call.uni"); call != body.npos;
       call = body.find("call.uni", call + 1)) {
    const std::string_view statement = body.substr(call, body.find(';', call) - call);
    if (statement.find("vprintf") == body.npos && statement.find("__assertfail") == body.npos) {
      body = all;
      break;
    }
  }
  return std::ranges::any_of(texts,
                             [&](std::string_view text) { return body.find(text) != body.npos; });
}

bool reads_grid_size(const CompiledCode& ptx) {
  return has_instruction(ptx, {"%nctaid", "%nclusterid"});
}

bool reads_parameter(const CompiledCode& ptx, size_t place) {
  const std::string_view entry = first_entry(ptx);
  const std::string name = fmt::format("{}_param_{}", ptx.symbols.at(0), place);
  return entry.find(name, entry.find('{')) != entry.npos;
}

}  // namespace wf::user
