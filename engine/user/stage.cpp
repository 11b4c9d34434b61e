#include "engine/user/stage.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include <fmt/core.h>

#include "engine/core/accumulator.hpp"
#include "engine/core/sweep.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"
#include "engine/user/block_size.hpp"
#include "engine/user/compile_entry.hpp"
#include "engine/user/exact_launch.hpp"
#include "engine/user/launch_settings.hpp"
#include "engine/user/levels.hpp"
#include "engine/user/matrix.hpp"
#include "engine/user/ptx_text.hpp"
#include "engine/user/scalars.hpp"
#include "engine/user/template_arguments.hpp"
#include "engine/user/tiling.hpp"

namespace wf::user {
namespace {

bool takes_offsets(const std::vector<std::string>& parameters) {
  return std::ranges::any_of(parameters, [](const std::string& text) {
    const Parameter parameter = parse_parameter(text);
    return parameter.is_pointer && parameter.is_const && is_named(parameter, {"offsets"});
  });
}

/// The other lessons have special launch sequences, which observe() cannot run.
bool can_be_watched(const KernelInfo& lesson, const Case& point) {
  const Finish finish = lesson.config.finish;
  return finish == Finish::relaunch || finish == Finish::atomic ||
         (finish == Finish::relaunch_in_input && accumulates_in_element_type(point));
}

/// A GPU refuses to launch a larger block than __launch_bounds__ allows.
void require_launch_bounds(const CompiledCode& ptx, const UserLaunch& config) {
  if (const auto most = launch_bounds(ptx); most && config.block > *most) {
    throw InputError(fmt::format("a block of {} threads exceeds the __launch_bounds__({}) of {}",
                                 config.block, *most, printable(config.entry)));
  }
}

class StageResolver : public ResolvedStage {
 public:
  StageResolver(const SourceFile& file, DeviceCompiler& compiler, const std::string& entry,
                RequestedCase requested, Stage stage)
      : file_(file),
        kernel_(file.kernel()),
        compiler_(compiler),
        requested_(std::move(requested)),
        stage_(stage),
        entry_(stage == Stage::exact ? Entry(file, entry).or_launched_as_twin()
                                     : Entry(file, entry)) {
    choose_point();
    config.lesson = stage == Stage::only ? entry_.lesson() : nullptr;
    if (config.lesson != nullptr) {
      start_from_lesson();
    } else {
      start_from_signature();
    }
    if (stage != Stage::second && !config.levels && !config.exact) {
      adopt_options(*this, entry_, stage == Stage::only);
    }
    is_launched = entry_.is_launched();
    host_in = argument(Role::in);
    host_out = argument(Role::out);
    host_grid = entry_.grid();
  }

 private:
  std::string argument(Role role) const {
    const Parameter* parameter = config.signature.find(role);
    return parameter != nullptr
               ? entry_.argument(parameter - config.signature.parameters.data(), config.block)
               : "";
  }

  void choose_point() {
    if (requested_.op == Op::sort) {
      throw InputError("a kernel of your own cannot be a sort");
    }
    config.shape = requested_.shape;
    point = with_length(point, config.shape, 256, config.shape == ShapeKind::columns ? 64 : 4);
    point.kernel = kernel_.id;
    point.op = requested_.op;
    point.type = requested_.type.value_or(info_of(requested_.op).default_type);
    point.accumulate = requested_.accumulate.value_or(Accumulate::native);
    point.offset = requested_.offset;
    if (const std::string reason = why_unsupported(kernel_or_user(kernel_.id), point);
        !reason.empty() && !info_of(point.op).basic) {
      throw InputError(reason);
    }
    const auto hint = block_hint(entry_);
    config.block = point.block =
        requested_.block.value_or(hint ? hint->threads : Sweep().blocks.front());
    if (hint && point.block == hint->threads) {
      notes.block_origin = fmt::format(" (from {})", printable(hint->origin));
    } else if (hint) {
      notes.block_origin =
          fmt::format(" (though {} has {})", printable(hint->origin), hint->threads);
    }
    if (entry_.is_open()) {
      notes.guesses.emplace_back("the template arguments (--arg, --type)");
    }
    if (!hint && !requested_.block) {
      notes.guesses.emplace_back("the block size (--block)");
      block_is_guessed = true;
    }
    if (point.block == 0 || point.block > 1024) {
      throw InputError(fmt::format("a block has 1 to 1024 threads, not {}", point.block));
    }
    config.block_x = kernel_.block_x != 0 && stage_ != Stage::second ? kernel_.block_x
                     : hint                                          ? hint->threads_x
                                                                     : 0;
    if (config.block_x != 0 && config.block % config.block_x != 0) {
      throw InputError(
          fmt::format("the block size {} is not a multiple of blockDim.x, {}; see --block-x",
                      config.block, config.block_x));
    }
  }

  void start_from_lesson() {
    const KernelInfo& lesson = *config.lesson;
    Case probe = point;
    probe.chunk_bytes = Sweep().chunks.front();
    if (const std::string reason = why_unsupported(lesson, probe); !reason.empty()) {
      throw InputError(fmt::format("it is launched as {} is, and {}", lesson.id, reason));
    }
    config.entry = entry_.name();
    config.items =
        lesson.config.loads * (lesson.config.vector_loads ? 16 / size_of(point.type) : 1);
    config.strides = lesson.config.grid_stride;
    config.output = lesson.config.finish == Finish::atomic ? Output::atomic : Output::partials;
    config.tiling.outputs = lesson.config.finish == Finish::thread_each  ? config.block
                            : lesson.config.finish == Finish::block_each ? 1
                                                                         : 8;
    code = compiler_.compile(entries_for(config, point));
    require_launch_bounds(code.ptx, config);
    choose_shared_bytes(*this, entry_);
    if (!can_be_watched(lesson, point)) {
      return;
    }
    UserLaunch watched = config;
    watched.signature.parameters = {{.role = Role::in, .is_pointer = true},
                                    {.role = Role::out, .is_pointer = true},
                                    {.role = Role::length, .bytes = 8}};
    if (lesson.config.chunked) {
      watched.signature.parameters.push_back({.value = probe.chunk_bytes});
    }
    observe(watched, point, code.ptx, {});
    config.items = watched.items;
    config.strides = watched.strides;
    config.grid = watched.grid;
    config.one_block = watched.one_block;
    config.writes_input = watched.writes_input;
    if (watched.output == Output::atomic || watched.output == Output::partials) {
      config.output = watched.output;
    }
  }

  void start_from_signature() {
    if (config.shape == ShapeKind::segments || takes_offsets(entry_.parameters())) {
      throw InputError("for segments, a kernel of your own must be an edit of a segment lesson");
    }
    compile_entry(*this, entry_, compiler_, requested_.type.has_value());
    if (stage_ == Stage::exact) {
      start_exact();
      return;
    }
    if ((entry_.configured(0, 2) > 1 && has_instruction(code.ptx, {"%ctaid.z"})) ||
        (entry_.configured(1, 2) > 1 && has_instruction(code.ptx, {"%tid.z"}))) {
      throw InputError(printable(entry_.name()) +
                       " is launched in three dimensions, so it is checked only in that launch, "
                       "and there it is right for no shape. For other sizes, see --arg NAME=VALUE");
    }
    if (starts_from_levels()) {
      return;
    }
    choose_scalars(config, kernel_, entry_, code.ptx, notes.guesses);
    if (!requested_.block) {
      choose_small_block(*this, entry_);
    }
    require_launch_bounds(code.ptx, config);
    choose_block_shape(*this);
    choose_types();
    choose_shared_bytes(*this, entry_);
    config.is_square = stage_ == Stage::only && config.signature.find(Role::outputs) == nullptr &&
                       reads_square(config, point, code.ptx);
    if (config.is_square) {  // resolve_shape tries the columns too
      config.shape = config.shape == ShapeKind::whole ? ShapeKind::rows : config.shape;
      point = with_length(point, config.shape, config.block, config.block);
    }
    if (config.shape != ShapeKind::whole) {
      observe_matrix();
    } else {
      observe_whole();
    }
  }

  void start_exact() {
    config.exact.emplace();
    const int64_t z = entry_.configured(1, 2).value_or(1);
    if (const int64_t x = entry_.configured(1).value_or(0), y = entry_.configured(1, 1).value_or(0);
        z > 1 && x > 0 && y > 0 && x * y * z <= 1024) {
      config.block = point.block = x * y * z;
      config.block_x = x;
      config.exact->block_y = y;
    }
    require_launch_bounds(code.ptx, config);
    choose_types();
    if (const Parameter* out = config.signature.find(Role::out);
        out != nullptr && out->bytes == sizeof(int) && !out->is_float && point.op == Op::sum &&
        !is_float(point.type) && size_of(point.type) == 1) {
      config.narrow_output = true;
      code = compiler_.compile(matrix_entries(config, point), choices);
    }
    std::vector<std::string> ignored;  // these values serve only to size the shared memory
    choose_values(config, entry_, code.ptx, Integers::partial_block, ignored);
    choose_shared_bytes(*this, entry_);
    config.shared_bytes = kernel_.shared_bytes.value_or(config.shared_bytes);
    if (find_exact_launch(*this, entry_, requested_)) {
      return;
    }
    throw InputError(printable(config.entry) + " is right for no shape in its launch");
  }

  void observe_matrix() {
    config.shared_bytes = kernel_.shared_bytes.value_or(config.shared_bytes);
    const Parameter* out = config.signature.find(Role::out);
    config.narrow_output =
        out != nullptr && out->bytes != 0 &&
        (out->is_float ? out->bytes == 2 : static_cast<size_t>(out->bytes) < output_bytes(point));
    observe_tiling(config, point, code.ptx);
    why_no_reduction = writes_a_matrix(config, point, code.ptx) ? "it writes a matrix"
                       : config.tiling.covered() == 1 ? "it reads one element for each result"
                                                      : "";
    require_input_type(*config.signature.find(Role::in), config.entry, point);
    config.narrow_output = is_narrow_output(*out, config.entry, point);
    if (config.narrow_output && out->is_float &&
        has_instruction(code.ptx, {"div.rn.f", "sqrt.", "mul.f32", "fma.rn.f32", "ex2."})) {
      throw InputError(fmt::format("{} writes {}, and Warpfold checks a statistic only in float",
                                   printable(config.entry), printable(out->type_name)));
    }
  }

  std::vector<std::string> allocations() const {
    std::vector<std::string> sizes(config.signature.parameters.size());
    for (size_t i = 0; i < sizes.size(); ++i) {
      const bool is_given = given_argument(kernel_, config.signature.parameters[i].name) == "n";
      sizes[i] = is_given ? "n" : entry_.allocation(i);
    }
    return sizes;
  }

  /// What its launch shows of the length, which is the parameter at that place.
  void read_launched_length(size_t place, SourceHints& hints) {
    constexpr int64_t long_input = 1 << 24;
    hints.counts_vectors = entry_.counts_vectors(place);
    if (const auto blocks = entry_.grid_with({{place, long_input}}, 0);
        blocks > 0 && blocks != entry_.grid_with({{place, 2 * long_input}}, 0)) {
      hints.length_per_block = long_input / *blocks;
    }
    const uint64_t n = whole_text_as<uint64_t>(argument(Role::length)).value_or(0);
    const uint64_t tile =
        hints.length_per_block != 0 || hints.grid == 0 ? hints.length_per_block : n / hints.grid;
    host_items = tile % config.block == 0 && !takes_items(entry_) ? tile / config.block : 0;
  }

  void observe_whole() {
    const auto lengths =
        config.takes_length() ? Entry::Lengths() : entry_.possible_lengths(config.entry);
    SourceHints hints{.is_launched = entry_.is_launched(), .grid = entry_.grid(), .stage = stage_};
    hints.twin_has_one_block = entry_.or_launched_as_twin().grid() == 1;
    if (const Parameter* length = config.signature.find(Role::length)) {
      read_launched_length(length - config.signature.parameters.data(), hints);
    }
    for (const auto& [length, name] : lengths | std::views::take(8)) {
      hints.possible_lengths.push_back(length);
      hints.named_length =
          names_length(name) && hints.named_length == 0 ? length : hints.named_length;
    }
    if (stage_ == Stage::only && compiler_.may_guess() && info_of(point.op).basic &&
        point.op != Op::histogram) {
      hints.allocations = allocations();
    }
    why_no_reduction = observe(config, point, code.ptx, hints);
    config.result_variable = file_.qualified(config.result_variable);
    refuse_single_level();
    notes.length_constant = config.fixed_length != 0 ? lengths.at(config.fixed_length) : "";
    choose_types();  // the pointers may have changed their roles
    const Parameter* in = config.signature.find(Role::in);
    const Parameter* out = config.signature.find(Role::out);
    if (stage_ != Stage::second) {
      require_input_type(*in, config.entry, point);
    }
    if (config.in_place) {
      require_partials_fit_input();
    } else if (stage_ == Stage::only && out == nullptr && config.result_variable.empty()) {
      throw InputError(fmt::format(
          "{} does not seem to reduce its one array to the first element. If it should, give "
          "--arg {}=out. If it takes several launches, put their loop in the same file; or give it "
          "the parameters (in, out) or (in, out, n), and write each block's result to out",
          printable(config.entry), in->name.empty() ? "NAME" : printable(in->name)));
    }
    config.narrow_output = out != nullptr && is_narrow_output(*out, config.entry, point);
    for (Parameter& each : config.signature.parameters) {
      const std::string array =
          entry_.argument(&each - config.signature.parameters.data(), config.block);
      each.is_cleared = each.role == Role::scratch && !array.empty() && file_.fills(array);
    }
  }

  /// One level of a tree is no reduction by itself.
  void refuse_single_level() const {
    const std::string_view variable = entry_.loop_argument();
    if (!variable.empty() && (!why_no_reduction.empty() || config.partials_per_block > 1)) {
      throw InputError(fmt::format(
          "{} is launched in a loop over {} that Warpfold cannot follow. Compute the launch's "
          "sizes and arguments from the length by plain arithmetic, and give none of --arg, "
          "--grid, --output and --pad",
          printable(config.entry), quote(variable)));
    }
  }

  bool starts_from_levels() {
    if (stage_ != Stage::only || config.shape != ShapeKind::whole ||
        !find_levels(config, kernel_, entry_, code.ptx, notes.guesses)) {
      return false;
    }
    if (requested_.block && *requested_.block != config.block) {
      throw InputError(fmt::format("its host loop launches {} in blocks of {}, not {}",
                                   printable(config.entry), config.block, *requested_.block));
    }
    if (std::exchange(point.block, config.block) != config.block) {
      notes.block_origin = " (from its launch)";
    }
    block_is_guessed = false;
    choose_types();
    choose_shared_bytes(*this, entry_);
    require_input_type(*config.signature.find(Role::in), config.entry, point);
    require_partials_fit_input();
    return true;
  }

  void require_partials_fit_input() const {
    if (!accumulates_in_element_type(point)) {
      throw InputError(fmt::format("{} keeps its partial results in {}, but a {} needs {}",
                                   printable(config.entry), id_of(point.type), id_of(point.op),
                                   accumulator_type_name(point)));
    }
  }

  void choose_types() {
    const Parameter* in = config.signature.find(Role::in);
    const Parameter* out = config.signature.find(Role::out);
    point.type =
        requested_.type.value_or(in != nullptr ? in->type.value_or(point.type) : point.type);
    point.accumulate = requested_.accumulate.value_or(Accumulate::native);
    if (!requested_.accumulate && point.op == Op::sum && out != nullptr &&
        static_cast<size_t>(out->bytes) > accumulator_bytes(point)) {
      point.accumulate = Accumulate::wide;
    }
    // The baselines have the signed types.
    for (const Type type : {Type::u8, Type::i32, Type::i64}) {
      InputSpec alike = point;
      alike.type = type;
      point.type = !requested_.type && in != nullptr && reads_alike(*in, alike) ? type : point.type;
    }
  }

  const SourceFile& file_;
  const UserKernel& kernel_;
  DeviceCompiler& compiler_;
  RequestedCase requested_;
  Stage stage_;
  Entry entry_;
};

}  // namespace

ResolvedStage resolve_stage(const SourceFile& file, DeviceCompiler& compiler,
                            const std::string& entry, const RequestedCase& requested, Stage stage) {
  StageResolver resolver(file, compiler, entry, requested, stage);
  return std::move(static_cast<ResolvedStage&>(resolver));
}

}  // namespace wf::user
