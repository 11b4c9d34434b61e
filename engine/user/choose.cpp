#include "engine/user/choose.hpp"

#include <algorithm>
#include <exception>
#include <filesystem>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "engine/core/shape.hpp"
#include "engine/formats/kernel_file.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"
#include "engine/user/compiler_log.hpp"
#include "engine/user/entry.hpp"
#include "engine/user/matrix.hpp"
#include "engine/user/matrix_roles.hpp"
#include "engine/user/observe.hpp"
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
      if (!first || (first_is_wrong && !is_wrong && shape != ShapeKind::whole)) {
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
ResolvedKernel resolve_shape(const SourceFile& file, DeviceCompiler& compiler,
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
      return without_repeats(std::move(resolved), file, compiler, name, requested);
    }
  }
  return resolve_matrix(file, compiler, name, requested);
}

/// Tries every kernel of a file that has several.
class Candidates {
 public:
  Candidates(const SourceFile& file, DeviceCompiler& compiler, const RequestedCase& requested)
      : file_(file), compiler_(compiler), requested_(requested) {}

  Choice choose(const std::vector<std::string>& names) && {
    std::set<std::string> chained;
    for (const auto& [first, second] : file_.launched_in_a_row()) {
      if (why_not(fmt::format("{}+{}", first, second)).empty()) {
        chained.insert({first, second});
      }
    }
    for (const std::string& name : names) {
      const bool is_chained = chained.contains(name.substr(name.rfind(':') + 1));
      if (const std::string reason = is_chained ? "" : why_not(name); !reason.empty()) {
        choice_.notes.push_back(fmt::format("{} is left out: {}", printable(name), reason));
      }
    }
    if (choice_.entries.empty() && compile_error_) {
      std::rethrow_exception(compile_error_);
    }
    if (choice_.entries.empty()) {
      throw InputError(
          fmt::format("no kernel of {} seems to reduce an array ({}); choose one with --entry: {}",
                      quote(file_.kernel().file_name), join(choice_.notes, "; ", std::identity()),
                      join(names, ", ", printable)));
    }
    choice_.entry = choice_.entries.front();
    choice_.entries.resize(choice_.entries.size() > 1 ? choice_.entries.size() : 0);
    return std::move(choice_);
  }

 private:
  /// Returns why the kernel is not a reduction. If it is one, adds it to the choice.
  std::string why_not(const std::string& entry) {
    try {
      ResolvedKernel resolved = resolve_shape(file_, compiler_, entry, requested_);
      if (const std::string reason = why_left_out(resolved, entry, compiler_.may_guess());
          !reason.empty()) {
        return reason;
      }
      if (choice_.entries.empty()) {
        choice_.resolved = std::move(resolved);
      }
      choice_.entries.push_back(entry);
      return {};
    } catch (const CompileLimitError&) {
      throw;
    } catch (const CompileError& error) {
      compile_error_ = compile_error_ ? compile_error_ : std::current_exception();
      const std::vector<Finding> findings = read_log(error.what(), file_.kernel(), {});
      const auto first = std::ranges::find(findings, Severity::error, &Finding::severity);
      if (first == findings.end()) {
        return "it does not compile";
      }
      const bool lacks_name =
          first->text.ends_with("is undefined") || first->text.ends_with("or namespace name");
      return fmt::format(
          "it does not compile (line {}: {}){}", first->line, first->text,
          lacks_name ? ". To define that, see -D, or for a header in another folder see -I" : "");
    } catch (const InputError& error) {
      return error.what();
    }
  }

  const SourceFile& file_;
  DeviceCompiler& compiler_;
  const RequestedCase& requested_;
  Choice choice_;
  std::exception_ptr compile_error_;
};

void require_allowed(const std::vector<std::string>& headers, const UserKernel& kernel,
                     const HeaderFilter& allows) {
  const std::filesystem::path folder = kernel.search_path.empty() ? "" : kernel.search_path.front();
  for (const std::string& name : headers) {
    if (allows && !allows(folder / name)) {
      throw InputError(
          fmt::format("it includes {}, which is not a header in its own folder", quote(name)));
    }
  }
}

}  // namespace

Choice choose_kernel(const SourceFile& file, DeviceCompiler& compiler,
                     const RequestedCase& requested) {
  const std::vector<std::string> names = file.kernel_names();
  const std::string& given = file.kernel().entry;
  Choice choice;
  if (given.empty() && names.size() > 1) {
    choice = Candidates(file, compiler, requested).choose(names);
  } else {
    choice.entry = given.empty() && !names.empty() ? names[0] : given;
    choice.resolved = resolve_shape(file, compiler, choice.entry, requested);
    // Its launch shows that it is part of a program, and no first draft of a reduction.
    if (given.empty() && compiler.may_guess() &&
        choice.resolved.why_no_reduction == writes_as_much &&
        Entry(file, choice.entry).is_launched()) {
      throw InputError(fmt::format(
          "{0} does not seem to reduce an array: {1}. To check it anyway, use --entry {0}",
          printable(choice.entry), writes_as_much));
    }
  }
  if (const auto op = requested.guess_op ? other_operation(choice.resolved) : std::nullopt) {
    require_checkable(choice.resolved, *op);
    RequestedCase other = requested;
    other.op = *op;
    other.shape = choice.resolved.config.shape;
    choice.resolved = resolve_with_guesses(file, compiler, choice.entry, other);
    choice.resolved.launched +=
        fmt::format(" It seems to find the {}, and is checked as that.", id_of(*op));
  }
  return choice;
}

Choice choose_with_headers(UserKernel& kernel, const RequestedCase& requested,
                           const HeaderFilter& allows) {
  while (true) {
    const UserKernel known = kernel;
    DeviceCompiler compiler(known, !allows);
    std::optional<Choice> choice;
    std::exception_ptr error;
    try {
      choice = choose_kernel(SourceFile(known), compiler, requested);
    } catch (const std::runtime_error&) {
      error = std::current_exception();
    }
    if (add_headers(kernel, compiler.wanted_headers(), allows)) {
      continue;
    }
    require_allowed(compiler.missing_headers(), kernel, allows);
    if (error) {
      std::rethrow_exception(error);
    }
    return std::move(*choice);
  }
}

Trace trace_user_kernel(UserKernel kernel, const Case& point, const TraceOptions& options) {
  require_traceable_size(point, options);
  const Choice choice = choose_with_headers(kernel, requested_case(point));
  Case named = point;
  named.kernel = kernel.file_name;
  try {
    Trace trace = trace_launchable(
        reshaped(choice.resolved.config, named, choice.resolved.launchable), named, options);
    trace.source = kernel.source;
    if (!choice.entries.empty()) {
      trace.notes.push_back("The file has several kernels; choose one with --entry: " +
                            join(choice.entries, ", ", printable));
    }
    trace.notes.insert(trace.notes.begin(), choice.resolved.launched);
    return trace;
  } catch (const Skipped& reason) {
    throw InputError(reason.what());
  }
}

}  // namespace wf::user
