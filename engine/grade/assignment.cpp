#include "engine/grade/assignment.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include <fmt/core.h>
#include <toml++/toml.h>

#include "engine/core/catalogue.hpp"
#include "engine/core/sweep.hpp"
#include "engine/session/launch_options.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"
#include "engine/text/units.hpp"
#include "engine/user/trials.hpp"

namespace wf::grading {
namespace {

using Node = const toml::node&;

struct Key {
  std::string_view name;
  std::function<void(Node)> read;
  bool required = false;
};

/// Gains no further line on its way out of the tables.
class PlacedError : public InputError {
  using InputError::InputError;
};

void read_keys(Node node, const std::vector<Key>& keys) {
  const toml::table* table = node.as_table();
  if (table == nullptr) {
    throw InputError("it must be a table, with its name in brackets on a line of its own");
  }
  for (const auto& [name, value] : *table) {
    try {
      const auto key = std::ranges::find(keys, name.str(), &Key::name);
      if (key == keys.end()) {
        throw InputError("there is no such key here; choose from " +
                         join(keys, ", ", [](const Key& each) { return each.name; }));
      }
      key->read(value);
    } catch (const PlacedError&) {
      throw;
    } catch (const InputError& error) {
      throw PlacedError(fmt::format("line {}: {}: {}", name.source().begin.line, quote(name.str()),
                                    error.what()));
    }
  }
  for (const Key& key : keys) {
    if (key.required && !table->contains(key.name)) {
      throw InputError(fmt::format("{} is missing", quote(key.name)));
    }
  }
}

std::string text_of(Node node) {
  if (!node.is_string()) {
    throw InputError("it must be text in quotes");
  }
  return node.as_string()->get();
}

bool flag_of(Node node) {
  if (!node.is_boolean()) {
    throw InputError("it must be true or false");
  }
  return node.as_boolean()->get();
}

double positive_of(Node node) {
  const double number = node.is_number() ? node.value_or(0.0) : 0;
  if (!std::isfinite(number) || number <= 0) {
    throw InputError("it must be a number above 0");
  }
  return number;
}

/// As the command line takes it: 256, "2^20" or [1, 255, "1Ki"].
std::string option_text(Node node) {
  if (node.is_array()) {
    return join(*node.as_array(), ",", option_text);
  }
  if (!node.is_integer() && !node.is_string()) {
    throw InputError("it must be a whole number, or text in quotes");
  }
  return node.is_integer() ? std::to_string(node.as_integer()->get()) : text_of(node);
}

uint64_t count_of(Node node, uint64_t least, uint64_t most) {
  const uint64_t count = parse_count(option_text(node));
  if (count < least || count > most) {
    throw InputError(fmt::format("choose from {} to {}", least, most));
  }
  return count;
}

std::vector<uint64_t> lengths_of(Node node) {
  std::vector<uint64_t> lengths = parse_counts(option_text(node));
  std::ranges::sort(lengths);
  lengths.erase(std::ranges::unique(lengths).begin(), lengths.end());
  uint64_t total = 0;
  for (const uint64_t n : lengths) {
    if (n == 0 || n > user::longest_trial) {
      throw InputError(
          fmt::format("the simulator checks lengths from 1 to {}, not {}", user::longest_trial, n));
    }
    total += n;
  }
  if (lengths.empty() || lengths.size() > max_lengths || total > max_elements) {
    throw InputError(fmt::format("give 1 to {} lengths, with up to {} elements in all", max_lengths,
                                 max_elements));
  }
  return lengths;
}

/// Among those that a user's kernel may compute of a whole array.
Op op_of(Node node) {
  std::vector<Op> ops = every<Op>();
  std::erase_if(ops, [](Op op) { return !info_of(op).basic || op == Op::sort; });
  return ops[index_of_id(text_of(node), ids_of(ops), "operation")];
}

uint64_t architecture_of(Node node) {
  UserKernel kernel;
  std::ranges::find(launch_options(), "arch", &LaunchOption::name)
      ->parse(kernel, node.is_floating_point() ? fmt::format("{:.1f}", positive_of(node))
                                               : option_text(node));
  return kernel.architecture;
}

void read_ceilings(Node table, std::vector<Ceiling>& ceilings) {
  std::vector<Key> keys;
  for (const CountField& count : count_fields()) {
    keys.push_back(
        {count.id, [&](Node node) { ceilings.push_back({count, count_of(node, 0, max_count)}); }});
  }
  read_keys(table, keys);
}

void read_requirements(Node table, Assignment& assignment) {
  const auto read_speed = [&](Node speed) {
    SpeedGoal& goal = assignment.speed.emplace();
    read_keys(speed,
              {{"kernel", [&](Node node) { goal.baseline.kernel = kernel_named(text_of(node)).id; },
                true},
               {"size", [&](Node node) { goal.baseline.n = count_of(node, 1, max_count); }, true},
               {"at_least", [&](Node node) { goal.at_least = positive_of(node); }, true}});
  };
  read_keys(table, {{"no_races", [&](Node node) { assignment.no_races = flag_of(node); }},
                    {"at_most", [&](Node node) { read_ceilings(node, assignment.ceilings); }},
                    {"speed", read_speed}});
}

/// Throws an InputError if the kernel cannot do the assignment's reduction.
Case case_for(const std::string& kernel, uint64_t n, const RequestedCase& requested) {
  const Sweep sweep{.kernels = {kernel},
                    .ops = {requested.op},
                    .types = {*requested.type},
                    .sizes = {n},
                    .blocks = {requested.block.value_or(Sweep().blocks.front())}};
  Case point = expand({&sweep, 1}).at(0);
  if (const std::string reason = why_unsupported(kernel_or_user(kernel), point); !reason.empty()) {
    throw InputError(reason);
  }
  return point;
}

}  // namespace

Assignment parse_assignment(std::string text) {
  Assignment assignment{.text = std::move(text)};
  RequestedCase& requested = assignment.requested;
  try {
    read_keys(toml::parse(assignment.text),
              {{"title", [&](Node node) { assignment.title = text_of(node); }},
               {"op", [&](Node node) { requested.op = op_of(node); }, true},
               {"type", [&](Node node) { requested.type = parse_id<Type>(text_of(node)); }, true},
               {"sizes", [&](Node node) { requested.sizes = lengths_of(node); }, true},
               {"block", [&](Node node) { requested.block = count_of(node, 1, 1024); }},
               {"entry", [&](Node node) { assignment.entry = text_of(node); }},
               {"arch", [&](Node node) { assignment.architecture = architecture_of(node); }},
               {"files", [&](Node node) { assignment.files = text_of(node); }},
               {"points", [&](Node node) { assignment.points = positive_of(node); }},
               {"require", [&](Node node) { read_requirements(node, assignment); }}});
  } catch (const toml::parse_error& error) {
    throw InputError(
        fmt::format("line {}: {}", error.source().begin.line, printable(error.description())));
  }
  const Case submitted{{.op = requested.op, .type = *requested.type, .n = 1}};
  if (const std::string reason = why_unsupported(kernel_or_user("a submission"), submitted);
      !reason.empty()) {
    throw InputError(reason);
  }
  if (auto& goal = assignment.speed) {
    goal->baseline = case_for(goal->baseline.kernel, goal->baseline.n, requested);
  }
  return assignment;
}

}  // namespace wf::grading
