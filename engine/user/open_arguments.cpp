#include "engine/user/open_arguments.hpp"

#include <exception>

#include <fmt/core.h>

#include "engine/text/text.hpp"
#include "engine/user/recognise.hpp"
#include "engine/user/scalars.hpp"

namespace wf::user {
namespace {

constexpr int most_guesses = 2;

/// For an identity, a scale, an offset, or a count of elements or threads. Two comes before one,
/// which would leave a loop untried.
std::vector<std::string> likely_values(const MissingArgument& missing) {
  const std::string& name = missing.parameter.name;
  if (has_any(name, {"init", "ident", "neutral", "default"})) {
    return {"max", "lowest", "0"};
  }
  if (missing.parameter.is_float) {
    return {"1", "0"};
  }
  if (missing.has_scratch) {  // the number may say how that is laid out
    return {};
  }
  const std::string block = std::to_string(missing.block);
  if (has_any(name, {"warp"})) {
    return {"32", std::to_string(missing.block / 32)};
  }
  return names_block(name) ? std::vector<std::string>{block, "1"}
                           : std::vector<std::string>{"2", "1", "0", block};
}

ResolvedKernel resolve_guessing(const SourceFile& file, DeviceCompiler& compiler,
                                const std::string& entry, const RequestedCase& requested,
                                int guesses_left) {
  try {
    return resolve_entry(file, compiler, entry, requested);
  } catch (const MissingArgument& missing) {
    const std::string& name = missing.parameter.name;
    if (guesses_left == 0 || name.empty() || !compiler.may_guess_macros()) {
      throw;
    }
    for (const std::string& value : likely_values(missing)) {
      UserKernel kernel = file.kernel();
      kernel.arguments.push_back(fmt::format("{}={}", name, value));
      try {
        ResolvedKernel guessed =
            resolve_guessing(SourceFile(kernel), compiler, entry, requested, guesses_left - 1);
        if (guessed.why_no_reduction.empty() &&
            launchable_lengths(guessed.config, guessed.point).longest != 1 &&
            reduces_whole_tiles(guessed)) {
          guessed.launched += fmt::format(
              " The file does not give {0}, so it is checked only with {0}={1} (see --arg "
              "{0}=VALUE).",
              printable(name), value);
          return guessed;
        }
      } catch (const InputError&) {
        continue;  // another value may suit it
      }
    }
    throw;
  }
}

}  // namespace

ResolvedKernel resolve_with_guesses(const SourceFile& file, DeviceCompiler& compiler,
                                    const std::string& entry, const RequestedCase& requested) {
  try {
    return resolve_guessing(file, compiler, entry, requested, most_guesses);
  } catch (const CompileLimitError&) {
    throw;
  } catch (const CompileError&) {
    const std::exception_ptr first = std::current_exception();
    if (requested.type || !Entry(file, entry).is_open()) {
      throw;
    }
    RequestedCase of_integers = requested;
    of_integers.type = Type::i32;
    try {
      return resolve_guessing(file, compiler, entry, of_integers, most_guesses);
    } catch (const std::runtime_error&) {
      std::rethrow_exception(first);
    }
  }
}

}  // namespace wf::user
