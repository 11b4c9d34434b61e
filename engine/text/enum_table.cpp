#include "engine/text/enum_table.hpp"

#include <algorithm>
#include <functional>

#include <fmt/core.h>

#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"

namespace wf {

std::string either_of(const std::vector<std::string_view>& ids) {
  std::string list = join(at_most(ids, ids.size() - 1), ", ", std::identity());
  append(list, " or ", ids.back());
  return list;
}

size_t index_of_id(std::string_view text, const std::vector<std::string_view>& ids,
                   std::string_view what) {
  const auto found = std::ranges::find(ids, lower_case(text));
  if (found == ids.end()) {
    throw InputError(fmt::format("unknown {} {}; choose from {}", what, quote(text),
                                 join(ids, ", ", std::identity())));
  }
  return found - ids.begin();
}

}  // namespace wf
