// What the compiler and the simulator make of a user's kernel, before it may go near a card.
#pragma once

#include "engine/model/case.hpp"
#include "engine/model/own_kernel.hpp"
#include "engine/model/trace.hpp"

namespace wf {

/// What the kernel is to reduce. What is left empty is taken from its source.
struct Wish {
  Op op = Op::sum;
  std::optional<Type> type;
  std::optional<Accumulate> accumulate;
  std::optional<uint64_t> block;

  bool operator==(const Wish&) const = default;
};

inline Wish wish_for(const Case& point) {
  return {point.op, point.type, point.accumulate, point.block};
}

struct Inquiry {
  OwnKernel kernel;
  Wish wish;
};

enum class Severity { note, warning, error };

template <>
struct Ids<Severity> {
  static constexpr auto what = "severity";
  static constexpr std::array list = {"note", "warning", "error"};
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
struct Ids<Soundness> {
  static constexpr auto what = "soundness";
  static constexpr std::array list = {"sound", "unchecked", "faulty", "wrong", "unsafe", "refused"};
};

/// Attempts are compared by their counts at this length.
inline constexpr uint64_t counted_length = 4096;

struct Inspection {
  Soundness soundness = Soundness::refused;
  std::string summary;   // of the worst that was found, as a clause
  std::string launched;  // how, with every guess
  Case point;            // the wish, fulfilled; its length is one block's share
  std::vector<Finding> findings;
  std::string log;  // the compiler's
  std::string ptx;
  std::optional<Counts> counts;

  bool operator==(const Inspection&) const = default;
};

/// The kernel with what a run should remember of its inspection.
inline OwnKernel annotated(OwnKernel kernel, const Inspection& inspection) {
  kernel.launched = inspection.launched;
  kernel.warning = inspection.soundness == Soundness::sound ? "" : inspection.summary;
  return kernel;
}

}  // namespace wf
