#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "engine/core/case.hpp"

namespace wf {

/// How long to spend.
struct SamplingLimits {
  /// Sampling of a point ends once it has used this long, even if it is still noisy.
  double point_s = 0.25;
  /// Once one call takes this long, the kernel's larger sizes are skipped.
  double slow_call_s = 2;

  bool operator==(const SamplingLimits&) const = default;
};

/// A list of values for each axis, of which every combination is a point.
struct Sweep {
  std::vector<std::string> kernels;  // empty: the default ones that support the operation
  std::vector<Op> ops = {Op::sum};
  std::vector<Type> types;      // empty: f32, or the only type that the operation has
  std::vector<uint64_t> sizes;  // empty: default_sizes(), or as many as the user's numbers
  std::vector<Memory> memories = {Memory::device};
  std::vector<Pattern> patterns = {Pattern::uniform};
  std::string source;  // see InputSpec
  std::vector<uint64_t> seeds = {1};
  std::vector<uint64_t> blocks = {256};
  std::vector<uint64_t> offsets = {0};
  std::vector<Accumulate> accumulates = {Accumulate::native};
  std::vector<Cache> caches = {Cache::cold};
  std::vector<uint64_t> chunks = {4096};
  // At most one of these three. A shape takes the place of the sizes.
  std::vector<std::string> shapes;
  std::vector<uint64_t> widths;
  std::vector<std::string> segments;
  std::vector<std::string> axes;  // empty: the last
  // One item each at the most.
  std::vector<std::string> values2;
  std::vector<std::string> inputs2;
  std::vector<std::string> operators;  // takes the place of `ops`

  // What resolve_input_file found in the files.
  uint64_t segments_in_file = 0;
  SharedOptional<UserOperator> user_operator;

  bool operator==(const Sweep&) const = default;
};

std::vector<uint64_t> default_sizes();
/// The sweep's first input, as far as it decides which kernels can run.
InputSpec first_input(const Sweep& sweep, Op op, Type type);
/// Those that suit the input's operation, type and shape.
std::vector<std::string> default_kernels(const InputSpec& input);

/// An axis of a sweep as text, or a user's own numbers. The command line, the settings panel,
/// presets and run files all spell it this way.
struct SweepOption {
  std::string name;  // without the dashes
  std::string label;
  std::string help;
  std::string placeholder;                // for an empty field
  std::vector<std::string_view> choices;  // none for numbers or a path
  std::function<void(Sweep&, std::string_view)> parse;
  std::function<std::string(const Sweep&)> spell;  // empty where nothing is set
};

std::span<const SweepOption> sweep_options();
/// Null if there is none of that name.
const SweepOption* find_sweep_option(std::string_view name);
/// Throws an InputError that names the option and says what it accepts.
void set_option(Sweep& sweep, std::string_view name, std::string_view text);

/// What becomes of a combination that its kernel does not support. One that is kept is skipped
/// with the reason when its turn comes.
enum class Unsupported { keep, leave_out };

/// Every point once, in the order of measuring: those that share an input side by side, and sizes
/// rising. A kernel that reads one kind of memory always gets that kind, and a setting that a
/// kernel lacks is left out.
/// Throws an InputError beyond max_points_per_sweep. A sweep over a file needs its type and size
/// filled in first (engine/formats/npy.hpp).
/// `user` is the id of a user's kernel, which joins every sweep in place of the default kernels.
std::vector<Case> expand(std::span<const Sweep> sweeps, Unsupported unsupported = Unsupported::keep,
                         std::string_view user = {});

/// Each case once, in the order that `expand` gives. Throws as that does.
std::vector<Case> in_measuring_order(std::vector<Case> cases);

/// The sweep that expands to that point alone.
Sweep sweep_of(const Case& point);

}  // namespace wf
