#pragma once

#include "engine/user/entry.hpp"
#include "engine/user/stage.hpp"

namespace wf::user {

/// Compiles the kernel for the stage's point, with the template arguments and macros that it needs,
/// and reads its signature. Throws a CompileError, a MissingArgument or an InputError.
void compile_entry(ResolvedStage& stage, const Entry& entry, DeviceCompiler& compiler,
                   bool type_is_given);

/// Those that the compiler finds and the outline does not, such as one that a macro defines.
std::vector<std::string> hidden_kernels(const SourceFile& file, DeviceCompiler& compiler);

}  // namespace wf::user
