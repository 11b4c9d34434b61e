#include "engine/model/enums.hpp"

#include <fmt/core.h>

#include "engine/model/errors.hpp"
#include "engine/model/text.hpp"

namespace wf {

size_t index_of_id(std::string_view text, std::span<const char* const> ids, std::string_view what) {
  const std::string wanted = lower_case(text);
  for (size_t i = 0; i < ids.size(); ++i) {
    if (wanted == ids[i]) {
      return i;
    }
  }
  throw InputError(fmt::format("unknown {} {}; choose from {}", what, quote(text),
                               join(ids, ", ", [](const char* id) { return id; })));
}

std::string_view describe(Memory memory) {
  constexpr std::array sentences = {
      "Ordinary memory, reduced by a CPU kernel.",
      "The card's own memory.",
      "Pinned host memory that the kernel reads across the bus.",
      "Pinned host memory, copied to the card; the copy is timed.",
      "Ordinary host memory, copied to the card; the copy is timed.",
      "Managed memory that the host has just written, so it migrates on first touch.",
      "Managed memory that the host has just written, moved by a timed prefetch.",
      "Managed memory that is already on the card."};
  return sentences[static_cast<size_t>(memory)];
}

}  // namespace wf
