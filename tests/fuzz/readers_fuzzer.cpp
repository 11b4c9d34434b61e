// libFuzzer's target for the readers of files; scripts/fuzz builds and runs it. What opens is also
// printed and saved, and must then open again.
#include <array>
#include <stdexcept>

#include <sys/mman.h>
#include <unistd.h>

#include "engine/formats/npy.hpp"
#include "engine/formats/run_file.hpp"
#include "engine/formats/run_table.hpp"
#include "engine/import/open.hpp"
#include "engine/system/files.hpp"
#include "engine/system/resources.hpp"
#include "engine/text/errors.hpp"

// No reader needs the embedded files, which only CMake can build.
const std::vector<wf::Resource>& wf::all_resources() {
  static const std::vector<Resource> none;
  return none;
}

namespace {

/// The path of a file in memory that holds the bytes.
std::string as_file(std::string_view bytes) {
  static const wf::Descriptor file(memfd_create("input", 0));
  if (ftruncate(file.get(), 0) != 0 ||
      pwrite(file.get(), bytes.data(), bytes.size(), 0) != std::ssize(bytes)) {
    throw std::logic_error("cannot write the input");
  }
  return "/proc/self/fd/" + std::to_string(file.get());
}

void read_array(const std::string& path) {
  const wf::NpyFile array(path);
  std::array<std::byte, 8> element{};
  for (uint64_t i = 0; i < array.size(); ++i) {
    array.read(i, element.data());
  }
}

/// Throws what libFuzzer takes for a crash: anything but an InputError.
void write_again(const wf::Run& run) {
  if ((wf::run_to_text(run) + wf::runs_to_csv({&run, 1})).find('\x1b') != std::string::npos) {
    throw std::logic_error("an escape code came through");
  }
  try {
    if (wf::run_from_json(wf::run_to_json(run)).points.size() != run.points.size()) {
      throw std::logic_error("a saved run lost points");
    }
  } catch (const wf::InputError& error) {
    throw std::logic_error(std::string("a saved run does not open: ") + error.what());
  }
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer fixes the name
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string bytes(data, data + size);
  try {
    if (bytes.starts_with('\x93')) {
      read_array(as_file(bytes));
    } else {
      for (const wf::Run& run : wf::open_runs(as_file(bytes))) {
        write_again(run);
      }
    }
  } catch (const wf::InputError&) {
    return 0;  // a refusal is the right answer to a bad file
  }
  return 0;
}
