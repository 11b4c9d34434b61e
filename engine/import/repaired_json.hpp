#pragma once

#include <string>
#include <string_view>

namespace wf {

struct RepairedJson {
  std::string text;
  size_t last_whole_line = 0;  // above zero if the text was cut short
};

/// Makes JSON of what benchmarks write. A bare NaN or infinity becomes the string "nan", "inf" or
/// "-inf". Text that stops early is closed after the last whole item of a list called "benchmarks"
/// or "states". Lines keep their numbers, and every other fault is left for the parser to name.
RepairedJson repair_json(std::string_view text);

}  // namespace wf
