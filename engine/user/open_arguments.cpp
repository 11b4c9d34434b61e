#include "engine/user/open_arguments.hpp"

#include <exception>

#include <fmt/core.h>

#include "engine/text/text.hpp"
#include "engine/user/recognise.hpp"
#include "engine/user/template_arguments.hpp"

namespace wf::user {
namespace {

constexpr int most_guesses = 2;

/// A functor that is named like an operation is taken even if the kernel is wrong with it.
bool suits(const ResolvedKernel& guessed, const std::string& value) {
  const bool is_functor = value != "max" && has_any(value, {"add", "sum", "plus", "min", "max"});
  return may_reduce(guessed) && (is_functor || reduces_whole_tiles(guessed));
}

ResolvedKernel resolve_guessing(const SourceFile& file, DeviceCompiler& compiler,
                                const std::string& entry, const RequestedCase& requested,
                                int guesses_left) {
  try {
    ResolvedKernel resolved = resolve_entry(file, compiler, entry, requested);
    require_recognised(resolved);
    return resolved;
  } catch (const MissingArgument& missing) {
    const std::string& name = missing.name;
    const bool is_pair = entry.find('+') != entry.npos;  // each of the two gets its own turn
    if (guesses_left == 0 || is_pair || name.empty() || !compiler.may_guess()) {
      throw;
    }
    for (const std::string& value : missing.likely_values) {
      UserKernel kernel = file.kernel();
      kernel.arguments.push_back(fmt::format("{}={}", name, value));
      try {
        ResolvedKernel guessed =
            resolve_guessing(SourceFile(kernel), compiler, entry, requested, guesses_left - 1);
        if (suits(guessed, value)) {
          guessed.launched += fmt::format(
              " The file does not give {0}, so it is checked only with {0}={1} (see --arg "
              "{0}=VALUE).",
              printable(name), value);
          return guessed;
        }
      } catch (const CompileLimitError&) {
        throw;
      } catch (const std::runtime_error&) {
        continue;  // another value may suit it
      }
    }
    want_launch(Entry(file, entry), compiler);
    throw;
  }
}

}  // namespace

void want_launch(const Entry& entry, DeviceCompiler& compiler) {
  if (entry.declaration() != nullptr && !entry.is_launched() && !entry.file().has_main()) {
    compiler.want_launch_of(entry.declaration()->names.back());
  }
}

ResolvedKernel resolve_with_guesses(const SourceFile& file, DeviceCompiler& compiler,
                                    const std::string& entry, const RequestedCase& requested) {
  try {
    return resolve_guessing(file, compiler, entry, requested, most_guesses);
  } catch (const CompileLimitError&) {
    throw;
  } catch (const MissingArgument&) {
    throw;
  } catch (const std::runtime_error&) {
    const std::exception_ptr first = std::current_exception();
    if (requested.type || !Entry(file, entry).is_open()) {
      throw;
    }
    RequestedCase of_integers = requested;
    of_integers.type = instantiated_type(Entry(file, entry)).value_or(Type::i32);
    try {
      return resolve_guessing(file, compiler, entry, of_integers, most_guesses);
    } catch (const MissingArgument&) {
      throw;  // it compiles for integers
    } catch (const std::runtime_error&) {
      std::rethrow_exception(first);
    }
  }
}

}  // namespace wf::user
