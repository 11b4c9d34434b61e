// `--remote` and `--launcher`, for the commands that need an engine.
#pragma once

#include <memory>

#include "app/command/command.hpp"
#include "engine/client/engine_client.hpp"

namespace wf {

Option remote_option();
Option remote_program_option();
Option launcher_option();

/// For the machine that the arguments name. ssh's questions are asked on the terminal, if there is
/// one, and `tell` gets all other news of the connection.
std::unique_ptr<EngineClient> client_for(const Arguments& arguments,
                                         std::function<void(const std::string&)> tell);

}  // namespace wf
