#include "engine/user/matrix_roles.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "engine/core/shape.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"

namespace wf::user {
namespace {

bool names_columns(const Parameter& parameter) {
  return is_named(
      parameter, {"cols", "columns", "width", "w", "nx", "col_num", "tokens", "features", "inner"});
}

bool names_outer(const Parameter& parameter) {
  return has_any(parameter.name, {"outer", "before"});
}

bool names_inner(const Parameter& parameter) {
  return has_any(parameter.name, {"inner", "after"});
}

bool names_total(const Parameter* parameter) {
  return !names_rows(*parameter) && (has_any(parameter->name, {"numel", "total", "elem"}) ||
                                     parameter->name == "nums" || parameter->name == "size");
}

/// The reduced extent stands between the two others.
template <class Parameters, class Projection>
auto middle_extent(Parameters& list, Projection of) {
  auto at = std::ranges::find_if(list, names_outer, of);
  return list.end() - at > 2 && names_inner(of(at[2])) ? at + 1 : list.end();
}

}  // namespace

void refuse_parameters(const UserLaunch& config) {
  throw InputError(fmt::format(
      "to reduce {}, {} needs the parameters (in, out, rows, cols); give any other integers "
      "with --arg NAME=VALUE{}{}",
      id_of(config.shape), printable(config.entry),
      config.signature.find(Role::scratch) != nullptr
          ? ", and the elements of another array with --arg 'NAME[i]=EXPRESSION'"
          : "",
      for_one_shape));
}

bool names_rows(const Parameter& parameter) {
  return is_named(parameter,
                  {"rows", "height", "m", "h", "ny", "row_num", "batch", "batch_size", "outer"});
}

bool names_middle_axis(const std::vector<std::string>& parameters) {
  return middle_extent(parameters, parse_parameter) != parameters.end();
}

bool names_matrix(const std::vector<std::string>& parameters) {
  bool rows = false;
  bool columns = false;
  for (const std::string& text : parameters) {
    const Parameter each = parse_parameter(text);
    columns = columns || names_columns(each) || (rows && is_named(each, {"n"}));
    rows = rows || names_rows(each);
  }
  return (rows && columns) || names_middle_axis(parameters);
}

void choose_matrix_roles(UserLaunch& config, std::vector<Parameter*> integers) {
  const auto middle = middle_extent(integers, [](const Parameter* each) { return *each; });
  if (middle != integers.end()) {
    middle[-1]->role = Role::outer;
    middle[0]->role = Role::length;
    middle[1]->role = Role::outputs;
    return;
  }
  if (integers.size() == 3 && std::ranges::count_if(integers, names_total) == 1) {
    const auto total = std::ranges::find_if(integers, names_total);
    (*total)->role = Role::elements;
    integers.erase(total);
  }
  if (integers.size() > 2) {
    std::erase_if(integers, [](const Parameter* each) {
      return !names_rows(*each) && !names_columns(*each) && !is_named(*each, {"n"});
    });
  }
  if (integers.empty() || integers.size() > 2) {
    refuse_parameters(config);
  }
  if (integers.size() == 1) {
    integers[0]->role = Role::length;
    return;
  }
  const bool columns_first =
      names_columns(*integers[0]) || (names_rows(*integers[1]) && integers[1]->name.size() > 1);
  const bool length_first = columns_first == (config.shape == ShapeKind::rows);
  integers[0]->role = length_first ? Role::length : Role::outputs;
  integers[1]->role = length_first ? Role::outputs : Role::length;
}

}  // namespace wf::user
