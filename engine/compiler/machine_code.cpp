#include "engine/compiler/machine_code.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include "engine/compiler/toolkit.hpp"
#include "engine/system/process.hpp"
#include "engine/text/text.hpp"

namespace wf {
namespace {

/// 16 for " registers" in "Used 16 registers"; 0 if the words are not there.
uint64_t number_before(std::string_view text, std::string_view words) {
  const size_t end = text.find(words);
  if (end == text.npos) {
    return 0;
  }
  text = text.substr(0, end);
  return whole_text_as<uint64_t>(text.substr(text.rfind(' ') + 1)).value_or(0);
}

void read_usage(std::string_view log, KernelCode& kernel) {
  const size_t start = log.find(fmt::format("Function properties for {}\n", kernel.symbol));
  const size_t used = log.find("Used ", start);
  if (used == log.npos) {
    throw CompileError("ptxas did not report the registers of " + printable(kernel.entry));
  }
  const std::string_view report = log.substr(start, log.find('\n', used) - start);
  kernel.registers = number_before(report, " register");
  kernel.shared_bytes = number_before(report, " bytes smem");
  kernel.stack_bytes = number_before(report, " bytes stack frame");
  kernel.spill_store_bytes = number_before(report, " bytes spill stores");
  kernel.spill_load_bytes = number_before(report, " bytes spill loads");
}

/// From `File "a.cuh", line 3 inlined at "b.cu", line 9`: the first line that is in that file.
int own_line(std::string_view comment, std::string_view file_name) {
  for (const char before : {'"', '/'}) {
    const std::string place = fmt::format("{}{}\", line ", before, file_name);
    if (const size_t at = comment.find(place); at != comment.npos) {
      const std::string_view rest = comment.substr(at + place.size());
      return whole_text_as<int>(rest.substr(0, rest.find(' '))).value_or(0);
    }
  }
  return 0;
}

}  // namespace

MachineCode assemble(CompileRequest request) {
  request.kind = CodeKind::verbose_cubin;
  CompiledCode compiled = compile(request);
  MachineCode code{request.file_name, std::move(compiled.code)};
  for (size_t i = 0; i < request.entries.size(); ++i) {
    code.kernels.push_back({request.entries[i], compiled.symbols.at(i)});
    read_usage(compiled.log, code.kernels.back());
  }
  return code;
}

void read_listing(std::string_view listing, MachineCode& code) {
  for (KernelCode& kernel : code.kernels) {
    const size_t start = listing.find(fmt::format("\n.text.{}:\n", kernel.symbol));
    if (start == listing.npos) {
      throw CompileError("nvdisasm did not list " + printable(kernel.entry));
    }
    const size_t body = listing.find('\n', start + 1);
    int line = 0;
    bool placed = false;  // an instruction's comments go from the innermost call outwards
    for (const std::string_view text :
         split(listing.substr(body, listing.find("\n//---", body) - body), '\n')) {
      if (text.starts_with("//##") && !placed) {
        line = own_line(text, code.file_name);
        placed = line != 0;
      } else if (const size_t end = text.find("*/"); text.starts_with("/*") && end != text.npos) {
        kernel.sass.push_back({std::string(text.substr(2, end - 2)),
                               std::string(trim(text.substr(end + 2, text.rfind(';') - end - 2))),
                               line});
        placed = false;
      } else if (text.ends_with(':') && text != kernel.symbol + ':') {
        line = text.starts_with(".L") ? line : 0;  // else a function starts
        kernel.sass.push_back({.text = std::string(text)});
      }
    }
    // The code is padded to a whole number of cache lines.
    while (!kernel.sass.empty() &&
           (kernel.sass.back().address.empty() || kernel.sass.back().text == "NOP")) {
      kernel.sass.pop_back();
    }
  }
}

void disassemble(MachineCode& code) {
  const std::string program = find_nvdisasm();
  const Descriptor cubin(memfd_create("cubin", MFD_CLOEXEC));
  write_all(cubin, code.cubin, "a temporary file");
  Process process({program, "-c", "-gi", fmt::format("/proc/{}/fd/{}", getpid(), cubin.get())});
  const std::string listing = process.read_all(StopFlag(false));
  process.dismiss();
  if (process.exit_status() != 0) {
    throw CompileError(fmt::format("{} failed ({})", quote(program), process.cause_of_end()));
  }
  read_listing(listing, code);
}

}  // namespace wf
