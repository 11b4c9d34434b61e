// `warpfold --complete WORD... CURRENT`, which the shells' scripts in packaging/ call at each Tab.
// The answer comes from the same tables as the parsing and the help, so it cannot fall behind them.
#pragma once

#include <span>
#include <string>

#include "app/command/command.hpp"

namespace wf {

inline bool asks_to_complete(int argc, char** argv) {
  return argc > 2 && std::string_view(argv[1]) == "--complete";
}

/// A line that says what the shell should add itself (files, hosts or nothing), and then a line for
/// each word that could replace the last of `words`.
std::string complete(std::span<const Command> commands, std::span<char*> words);

}  // namespace wf
