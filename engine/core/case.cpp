#include "engine/core/case.hpp"

#include <fmt/core.h>

#include "engine/core/imported.hpp"
#include "engine/core/shape.hpp"
#include "engine/text/text.hpp"
#include "engine/text/units.hpp"

namespace wf {

ShapeKind InputSpec::shape_kind() const {
  if (shape.size() < 2) {
    return segments.empty() ? ShapeKind::whole : ShapeKind::segments;
  }
  return axis + 1 == shape.size() ? ShapeKind::rows : ShapeKind::columns;
}

Extents InputSpec::extents() const {
  Extents extents{.outer = segments.empty() ? 1 : segment_count, .reduced = n};
  for (size_t i = 0; i < shape.size(); ++i) {
    extents.outer *= i < axis ? shape[i] : 1;
    extents.inner *= i > axis ? shape[i] : 1;
  }
  extents.reduced = shape.empty() ? n : shape[axis];
  return extents;
}

std::string describe(const Case& point) {
  if (const auto& imported = point.imported) {
    std::string text = point.kernel;
    append(text, ", ", describe(imported->coordinates));
    append(text, ", ", imported->device > 0 ? fmt::format("device {}", imported->device) : "");
    return text;
  }
  return fmt::format("{}, {} of {} in {} memory", point.kernel, id_of(point.op),
                     describe_elements(point), id_of(point.memory));
}

}  // namespace wf
