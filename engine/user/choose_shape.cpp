#include "engine/user/choose_shape.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "engine/core/shape.hpp"
#include "engine/text/text.hpp"
#include "engine/user/exact_launch.hpp"
#include "engine/user/matrix_roles.hpp"
#include "engine/user/open_arguments.hpp"
#include "engine/user/recognise.hpp"
#include "engine/user/repeats.hpp"
#include "engine/user/template_arguments.hpp"
#include "engine/user/trials.hpp"

namespace wf::user {
namespace {

/// A template's default of one element per thread may disagree with the loads that its body spells
/// out. The caller must then pass that number.
ResolvedKernel with_items_read(ResolvedKernel resolved, const SourceFile& file,
                               DeviceCompiler& compiler, const std::string& name,
                               const RequestedCase& requested) {
  const Entry entry(file, name);
  UserKernel kernel = file.kernel();
  if (!takes_items(entry) || entry.is_launched() || resolved.config.strides ||
      resolved.config.items == 1 ||
      std::exchange(kernel.items_per_thread, resolved.config.items) != 0) {
    return resolved;
  }
  ResolvedKernel other = resolve_with_guesses(SourceFile(kernel), compiler, name, requested);
  return other.config.items == resolved.config.items && other.ptx.symbols != resolved.ptx.symbols
             ? other
             : resolved;
}

/// Two integers may be the extents of a matrix whatever their names, if the kernel is right as
/// that.
std::optional<ResolvedKernel> as_unnamed_matrix(const SourceFile& file, DeviceCompiler& compiler,
                                                const std::string& name, RequestedCase requested) {
  const auto is_integer = [&](const std::string& text) {
    const Parameter each = parse_parameter(text);
    return !each.is_pointer && !each.is_float && each.bytes >= 4 &&
           !given_argument(file.kernel(), each.name);
  };
  const Entry entry(file, name);
  const auto integers = std::ranges::count_if(entry.parameters(), is_integer);
  if (integers < 2 || integers > 3 || name.find('+') != name.npos) {
    return std::nullopt;
  }
  for (const ShapeKind shape : {ShapeKind::rows, ShapeKind::columns}) {
    requested.shape = shape;
    try {
      ResolvedKernel resolved = resolve_entry(file, compiler, name, requested);
      if (may_reduce(resolved) && reduces_whole_tiles(resolved)) {
        return resolved;
      }
    } catch (const CompileLimitError&) {
      throw;
    } catch (const std::runtime_error&) {
      continue;  // its parameters do not suit that shape, or it needs another type
    }
  }
  return std::nullopt;
}

/// For a kernel whose parameters are named like a matrix: the shape on which it is right.
ResolvedKernel resolve_matrix(const SourceFile& file, DeviceCompiler& compiler,
                              const std::string& name, RequestedCase requested) {
  const auto resolve = [&](ShapeKind shape) {
    requested.shape = shape;
    return resolve_with_guesses(file, compiler, name, requested);
  };
  std::optional<ResolvedKernel> first;
  bool first_is_wrong = true;
  std::vector<ShapeKind> shapes = {ShapeKind::rows, ShapeKind::columns, ShapeKind::whole};
  if (names_middle_axis(Entry(file, name).parameters())) {  // its rows would leave `inner` at 1
    shapes = {ShapeKind::columns};
  }
  for (const ShapeKind shape : shapes) {
    try {
      ResolvedKernel resolved = resolve(shape);
      // Along the wrong axis of a square matrix, a block seems to cover one element.
      if (resolved.config.is_square && resolved.config.tiling.elements == 1) {
        continue;
      }
      const Verdict verdict =
          run_first_trials(resolved, launchable_lengths(resolved.config, resolved.point));
      if (verdict.passes() || (requested.guess_op && other_operation(resolved))) {
        return resolved;
      }
      // With a fault on every axis, it is meant for one on which its results are right.
      const bool is_wrong = verdict.soundness == Soundness::wrong;
      const bool is_better =
          (first_is_wrong && !is_wrong) || resolved.config.tiling.leaves_partials();
      if (!first || (is_better && shape != ShapeKind::whole)) {
        first = std::move(resolved);
        first_is_wrong = is_wrong;
      }
    } catch (const InputError&) {
      continue;  // another shape may suit its parameters
    }
  }
  return first ? std::move(*first) : resolve(ShapeKind::rows);
}

/// If no shape was asked for, a kernel that takes a matrix gets the one on which it is right.
ResolvedKernel resolve_any_size(const SourceFile& file, DeviceCompiler& compiler,
                                const std::string& name, const RequestedCase& requested) {
  const auto resolve = [&](ShapeKind shape) {
    RequestedCase shaped = requested;
    shaped.shape = shape;
    return resolve_with_guesses(file, compiler, name, shaped);
  };
  if (requested.shape != ShapeKind::whole) {
    return resolve(requested.shape);
  }
  const Entry entry(file, name);
  if (const KernelInfo* lesson = entry.lesson()) {
    const std::vector<ShapeKind> shapes = every<ShapeKind>();
    return resolve(*std::ranges::find_if(
        shapes, [&](ShapeKind shape) { return lesson->support.shapes(shape, Op::sum); }));
  }
  if (!names_matrix(entry.parameters())) {
    if (auto matrix = as_unnamed_matrix(file, compiler, name, requested)) {
      return std::move(*matrix);
    }
    if (ResolvedKernel resolved = resolve(ShapeKind::whole); !resolved.config.is_square) {
      resolved = with_items_read(std::move(resolved), file, compiler, name, requested);
      if (compiler.may_guess()) {
        require_undivided(resolved);
      }
      if (compiler.may_guess() && requested.guess_op) {
        require_no_count(resolved);
      }
      return without_repeats(std::move(resolved), file, compiler, name, requested);
    }
  }
  return resolve_matrix(file, compiler, name, requested);
}

bool may_be_exact(const SourceFile& file, const DeviceCompiler& compiler, const std::string& name) {
  const UserKernel& kernel = file.kernel();
  const Entry entry(file, name);
  return compiler.may_guess() && name.find('+') == name.npos && entry.lesson() == nullptr &&
         entry.loop_argument().empty() && !kernel.padded && !kernel.output &&
         kernel.items_per_thread == 0;
}

/// One launch says little of a kernel that takes its whole length, and could hide its bug. So such
/// a kernel gets one only as a last resort.
std::optional<ResolvedKernel> as_launched(const SourceFile& file, DeviceCompiler& compiler,
                                          const std::string& name, const RequestedCase& requested,
                                          bool is_last_resort) {
  try {
    ResolvedKernel resolved = resolve_exact(file, compiler, name, requested);
    if ((requested.shape == ShapeKind::whole || requested.shape == resolved.config.shape) &&
        (is_last_resort || !takes_total(resolved.config))) {
      return resolved;
    }
  } catch (const CompileLimitError&) {
    throw;
  } catch (const std::runtime_error&) {
    return std::nullopt;  // the usual launch has the better message
  }
  return std::nullopt;
}

/// Whether it may fail only because it was taken for a whole array's. An exact launch gets as much
/// input as it reads, so it would hide the overrun of a size or of a constant length.
bool is_in_doubt(const ResolvedKernel& resolved) {
  const UserLaunch& config = resolved.config;
  const Parameter* length = config.signature.find(Role::length);
  return !resolved.why_no_reduction.empty() ||
         (config.shape == ShapeKind::whole && !config.levels && config.fixed_length == 0 &&
          (length == nullptr || !says_size(*length)) && !reduces_whole_tiles(resolved));
}

/// Rows that are the tiles of its blocks are no other shape at all.
bool leaves_usual_partials(const ResolvedKernel& exact, const UserLaunch& usual) {
  return exact.config.shape == ShapeKind::rows && exact.point.extents().reduced == usual.tile();
}

ResolvedKernel resolve_or_launch_exactly(const SourceFile& file, DeviceCompiler& compiler,
                                         const std::string& name, const RequestedCase& requested) {
  try {
    ResolvedKernel resolved = resolve_any_size(file, compiler, name, requested);
    auto exact =
        is_in_doubt(resolved) ? as_launched(file, compiler, name, requested, false) : std::nullopt;
    return exact && !leaves_usual_partials(*exact, resolved.config) ? std::move(*exact)
                                                                    : std::move(resolved);
  } catch (const InputError& error) {
    const bool lacks_argument = dynamic_cast<const MissingArgument*>(&error) != nullptr;
    if (auto exact = as_launched(file, compiler, name, requested, !lacks_argument)) {
      return std::move(*exact);
    }
    RequestedCase any_op = requested;
    any_op.guess_op = true;
    if (const auto other = requested.guess_op
                               ? std::nullopt
                               : as_launched(file, compiler, name, any_op, !lacks_argument)) {
      throw InputError(fmt::format("{0} seems to find the {1}; if so, choose --op {1}",
                                   printable(other->config.entry), id_of(other->point.op)));
    }
    throw;
  }
}

}  // namespace

ResolvedKernel resolve_shape(const SourceFile& file, DeviceCompiler& compiler,
                             const std::string& name, const RequestedCase& requested) {
  if (!may_be_exact(file, compiler, name)) {
    return resolve_any_size(file, compiler, name, requested);
  }
  ResolvedKernel resolved = resolve_or_launch_exactly(file, compiler, name, requested);
  if (requested.shape == ShapeKind::whole || resolved.config.exact ||
      reduces_whole_tiles(resolved)) {
    return resolved;
  }
  // Measuring asks for the shape that an exact launch has found, and must get that launch again.
  RequestedCase open = requested;
  open.shape = ShapeKind::whole;
  try {
    ResolvedKernel other = resolve_or_launch_exactly(file, compiler, name, open);
    return other.config.exact && other.config.shape == requested.shape ? other : resolved;
  } catch (const InputError&) {
    return resolved;
  }
}

}  // namespace wf::user
