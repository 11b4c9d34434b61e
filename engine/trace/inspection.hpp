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

  bool operator==(const RequestedCase&) const = default;
};

inline RequestedCase requested_case(const Case& point) {
  return {point.op, point.type, point.accumulate, point.block};
}

struct InspectRequest {
  UserKernel kernel;
  RequestedCase requested;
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

/// Attempts are compared by their counts at this length.
inline constexpr uint64_t counted_length = 4096;

struct Inspection {
  Soundness soundness = Soundness::refused;
  std::string summary;   // of the worst that was found, as a clause
  std::string launched;  // how, with every guess
  Case point;            // the request, completed; its length is one block's share
  std::vector<Finding> findings;
  std::string log;  // the compiler's
  std::string ptx;
  std::optional<Counts> counts;

  bool operator==(const Inspection&) const = default;
};

/// The kernel with what a run should remember of its inspection.
inline UserKernel annotated(UserKernel kernel, const Inspection& inspection) {
  kernel.launched = inspection.launched;
  kernel.warning = inspection.soundness == Soundness::sound ? "" : inspection.summary;
  return kernel;
}

}  // namespace wf
