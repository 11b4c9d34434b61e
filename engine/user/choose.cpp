#include "engine/user/choose.hpp"

#include <algorithm>
#include <exception>
#include <filesystem>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "engine/formats/kernel_file.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"
#include "engine/user/adapt_source.hpp"
#include "engine/user/choose_shape.hpp"
#include "engine/user/compile_entry.hpp"
#include "engine/user/compiler_log.hpp"
#include "engine/user/entry.hpp"
#include "engine/user/matrix.hpp"
#include "engine/user/observe.hpp"
#include "engine/user/open_arguments.hpp"
#include "engine/user/recognise.hpp"

namespace wf::user {
namespace {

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
    if (choice_.entries.empty() && compile_error_ && !lacks_argument_) {
      std::rethrow_exception(compile_error_);
    }
    if (choice_.entries.empty()) {
      throw InputError(
          fmt::format("no kernel of {} seems to reduce an array ({}); choose one with --entry: {}",
                      quote(file_.kernel().file_name), join(choice_.notes, "; ", std::identity()),
                      join(names, ", ", printable)));
    }
    if (has_doubtful_) {
      choice_.notes.emplace_back("to check a kernel that is left out, name it with --entry");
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
      if (const std::string reason =
              why_left_out(resolved, entry, compiler_.may_guess(), requested_.guess_op);
          !reason.empty()) {
        has_doubtful_ = compiler_.may_guess();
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
      // The file itself does not compile a kernel that an #ifdef hides. Each of a pair gets its own
      // turn.
      const Declaration* kernel = Entry(file_, entry).declaration();
      if (!compile_error_ && entry.find('+') == entry.npos &&
          (kernel == nullptr || file_.outline().undefined_conditions(*kernel).empty())) {
        compile_error_ = std::current_exception();
      }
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
    } catch (const MissingArgument& error) {
      lacks_argument_ = lacks_argument_ || has_any(entry, {"reduc", "sum", "min", "max"});
      return error.what();
    } catch (const InputError& error) {
      return error.what();
    }
  }

  const SourceFile& file_;
  DeviceCompiler& compiler_;
  const RequestedCase& requested_;
  Choice choice_;
  std::exception_ptr compile_error_;
  bool has_doubtful_ = false;    // a kernel that is left out, but could be launched
  bool lacks_argument_ = false;  // in a reduction, which then matters more than that error
};

/// With those that its macros define.
std::vector<std::string> all_kernels(const SourceFile& file, DeviceCompiler& compiler) {
  std::vector<std::string> names = file.kernel_names();
  if (std::ranges::none_of(file.outline().macros(), [](const auto& macro) {
        return has(macro.second, "__global__") && has(macro.second, "{");
      })) {
    return names;
  }
  try {
    std::ranges::copy(hidden_kernels(file, compiler), std::back_inserter(names));
  } catch (const CompileLimitError&) {
    throw;
  } catch (const CompileError&) {
    return names;  // each of them may still compile by itself
  }
  return names;
}

/// For a file's only kernel. A launch shows that it is part of a program, and no first draft.
void require_reduction(const SourceFile& file, const Choice& choice,
                       const RequestedCase& requested) {
  const ResolvedKernel& resolved = choice.resolved;
  const std::string reason =
      resolved.why_no_reduction == writes_as_much && Entry(file, choice.entry).is_launched()
          ? writes_as_much
      : requested.guess_op ? why_another_algorithm(resolved, choice.entry, true)
                           : "";
  if (!reason.empty()) {
    throw InputError(fmt::format(
        "{0} does not seem to reduce an array: {1}. To check it anyway, use --entry {0}",
        printable(choice.entry), reason));
  }
}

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
  const std::string& given = file.kernel().entry;
  const std::vector<std::string> names =
      given.empty() ? all_kernels(file, compiler) : std::vector{given};
  Choice choice;
  if (given.empty() && names.size() > 1) {
    choice = Candidates(file, compiler, requested).choose(names);
  } else {
    choice.entry = names.empty() ? "" : names[0];
    choice.resolved = resolve_shape(file, compiler, choice.entry, requested);
    if (given.empty() && compiler.may_guess()) {
      require_reduction(file, choice, requested);
    }
  }
  auto op = requested.guess_op ? other_operation(choice.resolved) : std::nullopt;
  if (requested.guess_op && !op) {
    op = named_operation(choice.resolved, Entry(file, choice.entry).name());
  }
  if (op) {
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
    const AdaptedSource adapted = adapt_source(kernel, !allows);
    DeviceCompiler compiler(adapted.kernel, !allows);
    std::optional<Choice> choice;
    std::exception_ptr error;
    try {
      choice = choose_kernel(SourceFile(adapted.kernel), compiler, requested);
      append(choice->resolved.launched, " ", adapted.note_on(choice->entry));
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
