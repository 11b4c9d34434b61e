// A user's kernel: its text, and what its author says of how to launch it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/text/enum_table.hpp"

namespace wf {

enum class Output {
  partials,         // a block leaves its result in out[blockIdx.x]
  atomic,           // it combines that into out[0]
  last_block,       // as partials, and the last block to finish leaves their total in out[0]
  atomic_partials,  // it combines its result into out[blockIdx.x]
};

template <>
struct EnumTable<Output> {
  static constexpr auto what = "kind of output";
  static constexpr auto rows =
      std::to_array<Named<Output>>({{Output::partials, "partials"},
                                    {Output::atomic, "atomic"},
                                    {Output::last_block, "last-block"},
                                    {Output::atomic_partials, "atomic-partials"}});
};

/// Whose array a Python function is given.
enum class ArrayLibrary { numpy, torch, cupy };

template <>
struct EnumTable<ArrayLibrary> {
  static constexpr auto what = "array library";
  static constexpr auto rows = std::to_array<Named<ArrayLibrary>>({{ArrayLibrary::numpy, "numpy"},
                                                                   {ArrayLibrary::torch, "torch"},
                                                                   {ArrayLibrary::cupy, "cupy"}});
};

struct Header {
  std::string name;  // as an #include spells it
  std::string text;

  bool operator==(const Header&) const = default;
};

/// Whatever is left empty or 0 of the launch is guessed.
struct UserKernel {
  std::string file_name;
  std::string source;

  std::string entry;  // a name expression, such as "reduce<float, 256>"; or two, as "first+second"
  uint64_t items_per_thread = 0;
  uint64_t grid = 0;  // for a grid-stride loop
  std::optional<Output> output;
  std::optional<uint64_t> shared_bytes;  // dynamic, for a block
  bool padded = false;  // to whole shares of a block, as one with no length always is

  uint64_t block_x = 0;                // threads in a row of a block that has two dimensions
  std::vector<std::string> arguments;  // NAME=VALUE, for further parameters
  std::vector<std::string> defines;    // NAME or NAME=VALUE
  uint64_t architecture = 0;           // to check it for, such as 86; 0 for the GPU's, or else 90

  std::optional<ArrayLibrary> array;  // for Python source, whose `entry` is a function

  /// Where headers are looked for: its own folder, then those of -I. Never saved, and sent only as
  /// the folder that Python source imports from.
  std::vector<std::string> search_path;
  std::vector<Header> headers;  // the user's own files that the source includes
  std::string id;               // what points call it; never an id of the catalogue
  /// NAME=VALUE for each parameter that `tune` varied. They are already in effect in the rest.
  std::vector<std::string> tuned;
  /// Launch it even if the simulator finds it out of bounds or never ending.
  bool forced = false;

  // What was found when it was tried, for the readers of a run.
  std::string launched;  // how, with every guess
  std::string warning;   // a race, or whatever else its curve should be marked for

  bool operator==(const UserKernel&) const = default;
};

/// Of a file's name, or of an id that is made from it: "mine.py", "mine.py:total", "mine.py #2".
bool is_python(std::string_view name);

/// The one that was asked for, or else the one that the source's imports point to.
ArrayLibrary array_library_of(const UserKernel& kernel);

/// Null if none has that id.
inline const UserKernel* find_user_kernel(const std::vector<UserKernel>& kernels,
                                          std::string_view id) {
  for (const UserKernel& kernel : kernels) {
    if (kernel.id == id) {
      return &kernel;
    }
  }
  return nullptr;
}

}  // namespace wf
