#include "app/cli/variants.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "app/cli/source_options.hpp"
#include "app/command/console.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"
#include "engine/text/units.hpp"
#include "engine/user/parameters.hpp"

namespace wf {
namespace {

/// The engine remembers twice as many inspections.
constexpr size_t max_variants = 256;

struct TunedParameter {
  std::string name;
  std::vector<std::string> values;
  bool is_grid = false;
};

/// "ITEMS=1,2,4", "ITEMS=1..8" or "T=float,double".
TunedParameter parse_parameter(std::string_view text) {
  const size_t sign = text.find('=');
  TunedParameter parameter{std::string(trim(text.substr(0, sign)))};
  for (const std::string_view item : split(sign == text.npos ? "" : text.substr(sign + 1), ',')) {
    if (item.find("..") == item.npos) {
      parameter.values.emplace_back(trim(item));
    } else {
      std::ranges::transform(parse_counts(item), std::back_inserter(parameter.values),
                             [](uint64_t count) { return std::to_string(count); });
    }
  }
  if (parameter.name.empty() || parameter.values.empty() || text != printable(text) ||
      std::ranges::count(parameter.values, "") > 0) {
    throw InputError(quote(text) + " is not a name with values, such as ITEMS=1,2,4");
  }
  std::set<std::string> seen;
  std::erase_if(parameter.values, [&](const auto& value) { return !seen.insert(value).second; });
  return parameter;
}

std::vector<TunedParameter> read_parameters(const Arguments& arguments) {
  std::vector<TunedParameter> parameters;
  arguments.with("param", [&](const std::string& text) {
    TunedParameter parameter = parse_parameter(text);
    if (std::ranges::count(parameters, parameter.name, &TunedParameter::name) > 0) {
      throw InputError(quote(parameter.name) + " is given twice");
    }
    parameters.push_back(std::move(parameter));
  });
  arguments.with("grid", [&](const std::string& text) {
    parameters.push_back(parse_parameter("grid=" + text));
    parameters.back().is_grid = true;
    std::ranges::for_each(parameters.back().values, parse_count);
  });
  return parameters;
}

std::vector<UserKernel> with_each_value(const std::vector<UserKernel>& kernels,
                                        const TunedParameter& parameter) {
  std::vector<UserKernel> varied;
  for (const UserKernel& kernel : kernels) {
    for (const std::string& value : parameter.values) {
      UserKernel& variant = varied.emplace_back(
          parameter.is_grid ? kernel : user::with_parameter(kernel, parameter.name, value));
      variant.grid = parameter.is_grid ? parse_count(value) : variant.grid;
      variant.tuned.push_back(parameter.name + '=' + value);
      variant.id += ' ' + variant.tuned.back();
    }
  }
  return varied;
}

/// A source's path differs from one run of the compiler to the next.
std::string without_paths(std::string_view ptx) {
  return join(split(ptx, '\n'), "\n",
              [](std::string_view line) { return trim(line).starts_with(".file") ? "" : line; });
}

/// A misspelt #ifdef, or a macro that is defined again, would have one kernel race itself.
void warn_of_idle_parameters(const std::vector<Variant>& variants) {
  const std::vector<std::string>& names = variants.front().kernel.tuned;
  for (size_t place = 0; place < names.size(); ++place) {
    std::set<std::string> values;
    std::map<std::pair<std::vector<std::string>, std::optional<uint64_t>>, std::set<std::string>>
        codes;
    for (const auto& [kernel, requested, inspection] : variants) {
      std::vector<std::string> others = kernel.tuned;
      values.insert(std::exchange(others[place], ""));
      codes[{others, requested.block}].insert(without_paths(inspection.ptx) + inspection.launched);
    }
    if (values.size() > 1 &&
        std::ranges::all_of(codes, [](const auto& each) { return each.second.size() == 1; })) {
      say(fmt::format("warning: {} changes neither the compiled code nor the launch",
                      names[place].substr(0, names[place].find('='))));
    }
  }
}

}  // namespace

std::vector<Variant> read_variants(const Arguments& arguments, const Sweep& sweep) {
  const std::vector<TunedParameter> parameters = read_parameters(arguments);
  const std::vector<RequestedCase> requests = requested_cases(sweep, asked_for(arguments));
  size_t count = requests.size();
  for (const TunedParameter& parameter : parameters) {
    count = std::min(count * parameter.values.size(), max_variants + 1);
  }
  if (count < 2 || count > max_variants) {
    throw InputError(fmt::format(
        "tune tries 2 to {} variants, which are the combinations of --param, --block and --grid",
        max_variants));
  }
  Arguments fixed = arguments;
  fixed.options.erase("grid");
  std::vector<UserKernel> kernels = {*read_user_kernel(fixed)};
  for (const TunedParameter& parameter : parameters) {
    kernels = with_each_value(kernels, parameter);
  }
  std::vector<Variant> variants;
  for (const UserKernel& kernel : kernels) {
    for (const RequestedCase& requested : requests) {
      variants.push_back({kernel, requested, {}});
    }
  }
  return variants;
}

bool inspect_variants(EngineClient& client, uint64_t device, std::vector<Variant>& variants,
                      const StopFlag& stop) {
  constexpr size_t batch = 16;
  StatusLine status;
  const auto request_for = [&](size_t place) {
    UserKernel kernel = variants[place].kernel;
    // The first finds the headers for all.
    for (const Header& header : variants[0].kernel.headers) {
      if (std::ranges::count(kernel.headers, header.name, &Header::name) == 0) {
        kernel.headers.push_back(header);
      }
    }
    return InspectRequest{std::move(kernel), variants[place].requested, device};
  };
  for (size_t i = 0; i < variants.size(); ++i) {
    status.show(fmt::format("checking variant {} of {}", i + 1, variants.size()));
    InspectRequest request = request_for(i);
    for (size_t next = i + 1; i % batch == 1 && next < std::min(i + batch, variants.size());
         ++next) {
      request.next.push_back(request_for(next));
    }
    auto found = client.inspect(std::move(request), stop);
    if (!found) {
      return false;
    }
    if (!found->entries.empty()) {
      throw InputError("the file has several kernels; choose one with --entry: " +
                       join(found->entries, ", ", printable));
    }
    variants[i].kernel = annotated(std::move(variants[i].kernel), *found);
    variants[i].inspection = std::move(*found);
  }
  status.clear();
  if (std::ranges::all_of(variants, [](const Variant& each) {
        return each.inspection.soundness == Soundness::refused;
      })) {
    say_lines(variants[0].inspection.log);
    throw InputError("no variant can be launched: " + variants[0].inspection.summary);
  }
  warn_of_idle_parameters(variants);
  return true;
}

}  // namespace wf
