#include "engine/user/exact_launch.hpp"

#include <algorithm>

#include "engine/core/accumulator.hpp"
#include "engine/reference/answers.hpp"
#include "engine/simulator/plan_runner.hpp"
#include "engine/user/probe.hpp"
#include "engine/user/ptx_text.hpp"
#include "engine/user/scalars.hpp"
#include "engine/user/trial_set.hpp"

namespace wf::user {
namespace {

using Grid = std::array<uint64_t, 3>;

// A launch within these is simulated in about a second.
constexpr uint64_t most_launched_threads = 1 << 19;
constexpr uint64_t most_instructions = 10'000'000;
constexpr uint64_t most_accesses = 4 * longest_trial;

/// Every way to reduce one axis of an array with that many elements to that many outputs.
std::vector<Case> shapes_of(Case point, uint64_t elements, uint64_t outputs) {
  std::vector<Case> shapes;
  const uint64_t length = elements / outputs;
  point.n = elements;
  for (uint64_t inner = 1; inner <= outputs; ++inner) {
    if (outputs % inner == 0) {
      point.shape = inner == 1         ? std::vector{outputs, length}
                    : inner == outputs ? std::vector{length, inner}
                                       : std::vector{outputs / inner, length, inner};
      point.axis = inner != 1 && inner == outputs ? 0 : 1;
      shapes.push_back(point);
    }
  }
  return shapes;
}

class ExactFinder {
 public:
  ExactFinder(ResolvedStage& stage, const Entry& entry, const RequestedCase& requested)
      : stage_(stage),
        config_(stage.config),
        parameters_(config_.signature.parameters),
        ptx_(stage.code.ptx),
        entry_(entry),
        requested_(requested) {}

  bool find() {
    const uint64_t given = entry_.file().kernel().grid;
    if (const auto own = given != 0 ? Grid{given, 1, 1} : grid_of_its_launch()) {
      if (std::optional<Probe> probe = watch(*own); probe || given != 0) {
        return probe && adopts(*probe);
      }
    }
    if (has_instruction(ptx_, {"%ctaid.y", "%ctaid.z"})) {
      return false;
    }
    stage_.notes.guesses.emplace_back("the grid (--grid)");
    return std::ranges::any_of(std::array<uint64_t, 2>{small_grid, 1}, [&](uint64_t blocks) {
      std::optional<Probe> probe = watch({blocks, 1, 1});
      return probe && adopts(*probe);
    });
  }

 private:
  std::optional<Grid> grid_of_its_launch() const {
    std::map<size_t, int64_t> numbers;
    for (size_t place = 0; place < parameters_.size(); ++place) {
      if (parameters_[place].is_integer()) {
        numbers[place] = static_cast<int64_t>(parameters_[place].value);
      }
    }
    Grid grid{};
    for (size_t axis = 0; axis < grid.size(); ++axis) {
      const auto blocks = entry_.grid_with(numbers, axis);
      if (!(blocks > 0) || blocks > int64_t{max_grid_rows}) {
        return std::nullopt;
      }
      grid[axis] = *blocks;
    }
    return grid;
  }

  /// Empty if that launch is too large to simulate. Its last block shows that quickly.
  std::optional<Probe> watch(const Grid& grid) {
    config_.exact->grid = grid;
    const uint64_t blocks = config_.exact->blocks();
    if (blocks > most_launched_threads / config_.block || blocks % config_.cluster != 0) {
      return std::nullopt;
    }
    ProbeLaunch launch{.n = longest_trial / 4,
                       .element_bytes = size_of(stage_.point.type),
                       .blocks = blocks,
                       .first_block = blocks - 1,
                       .most_accesses = most_accesses / blocks * 2};
    try {
      Probe probe = run_probe(config_, ptx_, launch);
      if (!probe.ended || probe.instructions * blocks > most_instructions) {
        return std::nullopt;
      }
      if (blocks == 1 || is_plainly_no_reduction(probe)) {
        return probe;
      }
      launch.first_block = 0;
      launch.most_accesses = most_accesses;
      return run_probe(config_, ptx_, launch);
    } catch (const Unwatchable&) {
      return std::nullopt;
    }
  }

  static bool is_plainly_no_reduction(const Probe& probe) {
    uint64_t read = 0;
    uint64_t written = 0;
    for (const auto& [name, usage] : probe.usage) {
      read = std::max(read, usage.read_bytes);
      written = std::max(written, usage.written_bytes);
    }
    return written > 64 && written >= read;
  }

  /// It must read all of one array, and write all of a shorter one.
  bool adopts(Probe& probe) {
    const auto usage_of = [&](const Parameter& each) -> const Usage& {
      return probe.usage[std::to_string(&each - parameters_.data())];
    };
    Parameter& in = *std::ranges::max_element(
        parameters_, {}, [&](const Parameter& each) { return usage_of(each).read_bytes; });
    Parameter& out = *std::ranges::max_element(parameters_, {}, [&](const Parameter& each) {
      return std::pair(&each != &in && usage_of(each).is_written(), each.role == Role::out);
    });
    const Usage& input = usage_of(in);
    const Usage& output = usage_of(out);
    if (!probe.ended || &in == &out || !output.is_written() || input.read_bytes != input.read_end ||
        output.written_bytes != output.write_end) {
      return false;
    }
    for (Parameter& each : parameters_) {
      if (each.is_pointer && &each != &in && &each != &out &&
          (usage_of(each).read_end != 0 || usage_of(each).write_end > output.write_end)) {
        return false;
      }
      each.role = !each.is_pointer ? Role::value : Role::scratch;
    }
    in.role = Role::in;
    out.role = Role::out;
    config_.writes_input = input.is_written();
    config_.output = output.atomics || output.tickets || output.read_bytes != 0 ? Output::atomic
                                                                                : Output::partials;
    return std::ranges::any_of(likely_points(in, out), [&](const Case& point) {
      const uint64_t elements = input.read_end / size_of(point.type);
      const uint64_t outputs =
          output.write_end / (config_.narrow_output ? out.bytes : output_bytes(point));
      // One result is for the usual launch to check, and pairs are only a level of a tree.
      return outputs > (info_of(point.op).basic ? 1 : 0) && elements % outputs == 0 &&
             elements > 2 * outputs && elements <= longest_trial &&
             adopts_one_of(shapes_of(point, elements, outputs));
    });
  }

  /// A structure may hold numbers of any type.
  std::vector<Case> likely_points(const Parameter& in, const Parameter& out) const {
    std::vector<Type> types = {Type::f32, Type::i32, Type::f64, Type::i64};
    if (requested_.type || in.bytes != 0 || out.type) {
      types = {requested_.type || in.bytes != 0 ? stage_.point.type : *out.type};
    }
    std::vector<Op> ops = {requested_.op};
    if (requested_.guess_op) {
      ops = {Op::sum, Op::max, Op::min, Op::mean, Op::sum_squares, Op::norm};
      ops.resize(has_instruction(ptx_, {"div.rn.f", "mul.f", "fma.rn.f"}) ? ops.size() : 3);
      // The input that tells the shape has no negative element to tell these apart.
      ops[1] = names_absmax(config_.entry) ? Op::absmax : Op::max;
    }
    std::vector<Case> points;
    for (const Type type : types) {
      for (const Op op : ops) {
        Case point = stage_.point;
        point.op = op;
        point.type = type;
        point.offset = 0;
        if ((in.bytes == 0 || reads_alike(in, point)) &&
            (config_.narrow_output
                 ? op == Op::sum && out.type_name == narrow_type_
                 : out.bytes == 0 || static_cast<size_t>(out.bytes) == output_bytes(point)) &&
            (config_.output != Output::atomic || accumulator_bytes(point) == output_bytes(point))) {
          points.push_back(point);
        }
      }
    }
    return points;
  }

  /// A size that is no extent shows a kernel that drops or overruns the end of its input.
  bool fits_its_sizes(const Case& point) const {
    const auto [outer, reduced, inner] = point.extents();
    const std::array sizes = {outer, reduced, inner, point.outputs(), point.n};
    return std::ranges::all_of(parameters_, [&](const Parameter& each) {
      if (!each.is_integer() || !reads_parameter(ptx_, &each - parameters_.data())) {
        return true;
      }
      return says_size(each) ? std::ranges::count(sizes, each.value) > 0
                             : !names_length(each.name) || each.value <= point.n;
    });
  }

  /// They differ only in their shapes, so one simulation tells which is right.
  bool adopts_one_of(std::vector<Case> shapes) {
    std::erase_if(shapes, [&](const Case& each) { return !fits_its_sizes(each); });
    if (shapes.empty()) {
      return false;
    }
    const Case first = shapes.front();
    take(first);
    const Generator input = timed_input(first);
    const sim::JobOutcome outcome = sim::run_job(
        sim::make_job(make_launchable(config_, first, stage_.code.request), first, ptx_, 1), input,
        false);
    if (outcome.outputs.empty() ||
        std::ranges::count(outcome.trace.faults, FaultKind::out_of_bounds, &Fault::kind) > 0) {
      return false;  // a guess may be to blame
    }
    std::vector<std::byte> elements(first.bytes());
    input(0, first.n, elements.data());
    std::erase_if(shapes, [&](const Case& each) {
      return !expected_of_elements(each, elements.data())
                  .answers->judge(outcome.outputs, 1)
                  .fault.empty();
    });
    if (shapes.size() != 1) {
      return false;
    }
    take(shapes.front());
    stage_.point = shapes.front();
    stage_.point.offset = requested_.offset;
    return true;
  }

  void take(const Case& point) {
    config_.exact->input = point.input();
    config_.shape = point.shape_kind();
  }

  ResolvedStage& stage_;
  UserLaunch& config_;
  std::vector<Parameter>& parameters_;
  const CompiledCode& ptx_;
  const Entry& entry_;
  const RequestedCase& requested_;
  /// That which the helper kernels were compiled for.
  std::string narrow_type_ =
      config_.narrow_output ? config_.signature.find(Role::out)->type_name : "";
};

}  // namespace

bool find_exact_launch(ResolvedStage& stage, const Entry& entry, const RequestedCase& requested) {
  std::vector<std::string>& guesses = stage.notes.guesses;
  const std::vector<std::string> earlier = guesses;
  std::set<std::vector<std::string>> tried;
  for (const Integers integers : {Integers::partial_block, Integers::one_block, Integers::small}) {
    guesses = earlier;
    choose_values(stage.config, entry, stage.code.ptx, integers, guesses);
    if (tried.insert(guesses).second && ExactFinder(stage, entry, requested).find()) {
      return true;
    }
  }
  return false;
}

bool takes_total(const UserLaunch& config) {
  return std::ranges::any_of(config.signature.parameters, [&](const Parameter& each) {
    return each.is_integer() && each.value == config.exact->input.n;
  });
}

}  // namespace wf::user
