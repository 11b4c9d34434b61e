#include "engine/core/case.hpp"

#include <fmt/core.h>

#include "engine/core/imported.hpp"
#include "engine/text/text.hpp"
#include "engine/text/units.hpp"

namespace wf {

std::string describe(const Case& point) {
  if (const auto& imported = point.imported) {
    std::string text = point.kernel;
    append(text, ", ", describe(imported->coordinates));
    append(text, ", ", imported->device > 0 ? fmt::format("device {}", imported->device) : "");
    return text;
  }
  return fmt::format("{}, {} of {} {} in {} memory", point.kernel, id_of(point.op),
                     format_count(point.n), id_of(point.type), id_of(point.memory));
}

}  // namespace wf
