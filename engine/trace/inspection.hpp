// What the compiler and the simulator make of a user's kernel, before it may go near a GPU.
#pragma once

#include "engine/core/case.hpp"
#include "engine/core/user_kernel.hpp"
#include "engine/trace/trace.hpp"

namespace wf {

/// What the kernel is to reduce. What is left empty is taken from its source.
struct RequestedCase {
  Op op = Op::sum;
  std::optional<Type> type;
  std::optional<Accumulate> accumulate;
  std::optional<uint64_t> block;
  uint64_t offset = 0;
  ShapeKind shape = ShapeKind::whole;  // `whole` gives way to a kernel that takes a matrix
  bool guess_op = false;        // `op` gives way if the kernel plainly finds a minimum or maximum
  std::vector<uint64_t> sizes;  // to try besides the usual ones

  bool operator==(const RequestedCase&) const = default;
};

inline RequestedCase requested_case(const Case& point) {
  return {point.op, point.type, point.accumulate, point.block, point.offset, point.shape_kind()};
}

struct InspectRequest {
  UserKernel kernel;
  RequestedCase requested;
  uint64_t device = 0;  // whose architecture it is checked for
  /// The requests that will follow. The engine may work on them at the same time.
  std::vector<InspectRequest> next;
};

enum class Severity { note, warning, error };

template <>
struct EnumTable<Severity> {
  static constexpr auto what = "severity";
  static constexpr auto rows = std::to_array<Named<Severity>>(
      {{Severity::note, "note"}, {Severity::warning, "warning"}, {Severity::error, "error"}});
};

struct Finding {
  Severity severity = Severity::note;
  uint64_t line = 0;  // of the kernel's source; 0 for none
  std::string text;
  // An input that shows it in the simulator, as --sizes and --values take it; none if n is 0.
  uint64_t n = 0;
  std::string values;
  uint64_t grid = 0;   // as for --grid, if it shows only with so few blocks
  uint64_t width = 0;  // of the matrix, or the mean length of the segments

  bool operator==(const Finding&) const = default;
};

/// From best to worst.
enum class Soundness {
  sound,      // right and free of faults at every length that was tried
  unchecked,  // the simulator cannot run it
  faulty,     // right, but with a race or the like
  wrong,
  unsafe,   // out of bounds or never ending: it is launched only if forced
  refused,  // it does not compile, or has no shape that can be launched
};

template <>
struct EnumTable<Soundness> {
  static constexpr auto what = "soundness";
  static constexpr auto rows = std::to_array<Named<Soundness>>({{Soundness::sound, "sound"},
                                                                {Soundness::unchecked, "unchecked"},
                                                                {Soundness::faulty, "faulty"},
                                                                {Soundness::wrong, "wrong"},
                                                                {Soundness::unsafe, "unsafe"},
                                                                {Soundness::refused, "refused"}});
};

/// A set of lengths: of the whole array, or of each row or column.
struct Coverage {
  uint64_t multiple = 1;
  uint64_t longest = 0;        // 0 for no limit
  bool powers_of_two = false;  // only those; `multiple` and `longest` are then such too
  bool one_shape = false;      // only that of the kernel's case, whose length this is

  bool has(uint64_t n) const;
  bool operator==(const Coverage&) const = default;
};

/// Such as "for multiples of 256" or "up to 256 elements"; empty for all lengths.
std::string describe(const Coverage& coverage);

/// Each size moved to the nearest that is covered, upwards if there is one, with no repeats.
std::vector<uint64_t> fit_sizes(const Coverage& coverage, const std::vector<uint64_t>& sizes);

/// Attempts are compared by their counts at this length.
inline constexpr uint64_t counted_length = 4096;

struct Inspection {
  Soundness soundness = Soundness::refused;
  std::string summary;   // of the worst that was found, as a clause
  std::string launched;  // how, with every guess
  Case point;            // what it reduces; the length is one block's share
  std::vector<Finding> findings;
  std::string log;  // the compiler's
  std::string ptx;
  std::optional<Counts> counts;
  uint64_t architecture = 0;  // that it was checked for, unless that is the one that `trace` takes

  Coverage coverage;  // the lengths that it can take, or the only ones at which it is right
  Soundness covered = Soundness::refused;  // at those lengths
  /// If the file has several kernels that reduce and none was named, all of them. The rest is
  /// about the first.
  std::vector<std::string> entries;
  std::vector<std::string> missing_headers;  // that the compiler asked for, and took as empty
  /// All that went into it, once the client has looked for the missing ones. Not on the pipe.
  std::vector<Header> headers;

  bool operator==(const Inspection&) const = default;
};

bool same_extents(const InputSpec& one, const InputSpec& other);

/// A length that is not covered counts as wrong at best.
Soundness soundness_at(const Inspection& inspection, const InputSpec& input);

/// The kernel with what a run should remember of its inspection.
UserKernel annotated(UserKernel kernel, const Inspection& inspection);

/// The kernel with the options under which `trace` shows that finding, which may be null.
UserKernel as_tried(UserKernel kernel, const Inspection& inspection, const Finding* finding);

}  // namespace wf
