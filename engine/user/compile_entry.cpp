#include "engine/user/compile_entry.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "engine/compiler/symbols.hpp"
#include "engine/simulator/simulator.hpp"
#include "engine/text/text.hpp"
#include "engine/user/block_size.hpp"
#include "engine/user/compiler_log.hpp"
#include "engine/user/ptx_text.hpp"
#include "engine/user/template_arguments.hpp"

namespace wf::user {
namespace {

/// For a macro such as COARSE_FACTOR that nothing defines. One would hide a wrong stride.
constexpr uint64_t guessed_items = 4;

std::string only_hidden_kernel(const SourceFile& file, DeviceCompiler& compiler) {
  const std::string text = with_headers(file.kernel());
  const bool may_have_one =
      !file.has_main() || file.outline().mentions(lex(text).code, "__global__");
  const auto names = may_have_one ? hidden_kernels(file, compiler) : std::vector<std::string>();
  if (names.size() != 1) {
    const std::string file_name = quote(file.kernel().file_name);
    throw InputError(names.empty()
                         ? file_name + " has no kernel: no function is __global__"
                         : fmt::format("{} has several kernels; choose one with --entry: {}",
                                       file_name, join(names, ", ", printable)));
  }
  return names.front();
}

/// A file may leave its sizes to -D, or to the file that it is pasted into. In a whole program, a
/// name that no launch depends on is more likely a mistake.
std::vector<std::string> likely_defines(const Entry& entry, uint64_t block, std::string_view log) {
  const SourceFile& file = entry.file();
  if (entry.declaration() != nullptr && lacks_entry(log, entry.declaration()->names.back())) {
    return file.outline().undefined_conditions(*entry.declaration());
  }
  std::vector<std::string> defines;
  for (const std::string& name : undefined_names(log)) {
    const bool is_block = names_block(name) || file.sizes_shared(name);
    if (std::ranges::any_of(name, [](char c) { return c >= 'a' && c <= 'z'; }) ||
        !(is_block || names_items(name)) || (file.has_main() && !file.precedes_launch(name))) {
      return {};
    }
    defines.push_back(fmt::format("{}={}", name, is_block ? block : guessed_items));
  }
  return defines;
}

void compile_with_defines(ResolvedStage& stage, const Entry& entry, DeviceCompiler& compiler) {
  CompileChoices& choices = stage.choices;
  if (const std::string overload = entry.overload(); !overload.empty()) {
    choices.overloads = {overload};
  }
  try {
    stage.code = compiler.compile({stage.config.entry}, choices);
  } catch (const CompileError& error) {
    if (compiler.may_guess()) {
      choices.defines = likely_defines(entry, stage.point.block, error.what());
    }
    if (choices.defines.empty()) {
      throw;
    }
    for (const std::string& each : choices.defines) {
      stage.notes.guesses.push_back("-D " + printable(each));
    }
    stage.code = compiler.compile({stage.config.entry}, choices);
  }
}

/// A third pointer may be optional. A launch with no input either is only there to be compiled.
void leave_out_pointers(Signature& signature, const Entry& entry) {
  std::vector<Parameter>& parameters = signature.parameters;
  const bool has_input = !entry.passes_null(signature.find(Role::in) - parameters.data());
  for (Parameter& each : parameters) {
    const auto given = given_argument(entry.file().kernel(), each.name);
    if (each.role == Role::scratch &&
        (given ? is_null(*given) : has_input && entry.passes_null(&each - parameters.data()))) {
      each = {.name = each.name, .is_null = true};
    }
  }
}

/// The only pointer is then both the input and the output.
void take_given_result(UserLaunch& config, const UserKernel& kernel) {
  std::vector<Parameter>& parameters = config.signature.parameters;
  const auto out = std::ranges::find(parameters, Role::out, &Parameter::role);
  for (Parameter& each : parameters) {
    const std::string given = each.is_pointer ? given_argument(kernel, each.name).value_or("") : "";
    const bool has_index = given.starts_with("out[") && given.ends_with(']');
    each.is_given_result = given == "out" || has_index;
    if (has_index) {
      config.result_index = whole_text_as<uint64_t>(given.substr(4, given.size() - 5));
      if (!config.result_index || out == parameters.end() || config.shape != ShapeKind::whole) {
        throw InputError(
            "--arg NAME=out[K] takes a number K, and a kernel that reduces one whole array into "
            "another");
      }
    }
    if (each.is_given_result && out != parameters.end()) {
      std::swap(each.role, out->role);
    }
  }
}

}  // namespace

void compile_entry(ResolvedStage& stage, const Entry& entry, DeviceCompiler& compiler,
                   bool type_is_given) {
  UserLaunch& config = stage.config;
  config.entry = entry.name().empty()
                     ? only_hidden_kernel(entry.file(), compiler)
                     : name_expression(entry, stage.point, type_is_given,
                                       block_hint(entry).value_or(BlockHint{}).threads);
  compile_with_defines(stage, entry, compiler);
  const CompiledCode& ptx = stage.code.ptx;
  const std::string& symbol = ptx.symbols.at(0);
  const sim::Simulator module(ptx.code);
  config.signature = signature_of(symbol, entry.parameters(), module.parameter_bytes(symbol));
  take_given_result(config, entry.file().kernel());
  leave_out_pointers(config.signature, entry);
  for (Parameter& each : config.signature.parameters) {  // __nv_fp8_storage_t holds either
    if (each.type == Type::fp8 && each.type_name == "unsigned char" &&
        has_instruction(ptx, {".e5m2"})) {
      each.type = Type::e5m2;
    }
  }
  config.cluster = module.cluster_blocks(symbol);
  config.cooperative = has_instruction(ptx, {"%envreg"});
}

std::vector<std::string> hidden_kernels(const SourceFile& file, DeviceCompiler& compiler) {
  std::vector<std::string> names;
  for (const std::string& symbol : sim::Simulator(compiler.compile({}).ptx.code).entries()) {
    if (const std::string name = cpp_name(symbol); Entry(file, name).declaration() == nullptr) {
      names.push_back(name);
    }
  }
  return names;
}

}  // namespace wf::user
