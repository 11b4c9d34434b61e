// What the simulator saw while it ran one case: counts, faults and, on request, every step.
// A trace never holds a time.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/core/types.hpp"

namespace wf {

inline constexpr int warp_lanes = 32;
inline constexpr int shared_banks = 32;
inline constexpr int bank_bytes = 4;
inline constexpr int sector_bytes = 32;

/// Longer inputs are refused before anything is compiled or allocated.
inline constexpr std::uint64_t max_traced_elements = std::uint64_t{1} << 22;
inline constexpr std::uint64_t max_recorded_elements = std::uint64_t{1} << 14;
inline constexpr std::uint64_t max_traced_outputs = std::uint64_t{1} << 21;
inline constexpr std::uint64_t max_listed_results = 1024;

/// Bit i stands for lane i of a warp.
using LaneMask = std::uint32_t;

// ---- Counts -------------------------------------------------------------------------------------

/// An instruction, request, shuffle or barrier counts once for each warp that executes it.
struct Counts {
  std::uint64_t instructions = 0;  // PTX instructions
  std::uint64_t active_lanes = 0;  // summed over those instructions
  std::uint64_t branches = 0;      // conditional ones
  std::uint64_t divergent_branches = 0;
  std::uint64_t shared_load_requests = 0;
  std::uint64_t shared_load_wavefronts = 0;
  std::uint64_t shared_store_requests = 0;
  std::uint64_t shared_store_wavefronts = 0;
  std::uint64_t bank_conflicts = 0;  // wavefronts of loads and stores beyond the least possible
  std::uint64_t shared_atomics = 0;
  std::uint64_t global_load_requests = 0;
  std::uint64_t global_load_sectors = 0;
  std::uint64_t global_load_bytes = 0;  // the part of those sectors that some lane asked for
  std::uint64_t global_store_requests = 0;
  std::uint64_t global_store_sectors = 0;
  std::uint64_t global_atomics = 0;
  std::uint64_t shuffles = 0;  // with votes and warp reductions
  std::uint64_t barriers = 0;  // block barriers

  Counts& operator+=(const Counts& other);
  bool operator==(const Counts&) const = default;
};

struct CountField {
  std::string_view id;     // as in JSON and CSV
  std::string_view label;  // for people
  std::uint64_t Counts::* member;
};

/// Every member of Counts, in order.
std::span<const CountField> count_fields();

/// From 0 to 32.
double mean_active_lanes(const Counts& counts);

struct LineCounts {
  int line = 0;  // of Trace::source, from 1; 0 gathers what the compiler gave no line
  Counts counts;
  bool operator==(const LineCounts&) const = default;
};

struct LaunchTrace {
  std::string entry;  // the kernel's name in C++
  std::uint32_t blocks = 0;
  std::uint32_t threads = 0;  // in a block
  Counts counts;
  std::vector<LineCounts> lines;  // the lines that ran, ascending
  bool operator==(const LaunchTrace&) const = default;
};

// ---- Faults -------------------------------------------------------------------------------------

enum class FaultKind {
  race,
  out_of_bounds,
  misaligned,
  uninitialized,
  divergent_barrier,
  bad_shuffle,
  step_limit,
  trap,  // a failed assert, or __trap()
};

template <>
struct EnumTable<FaultKind> {
  using enum FaultKind;
  static constexpr auto what = "kind of fault";
  // clang-format off
  static constexpr auto rows = std::to_array<Named<FaultKind>>({
      {race, "race"}, {out_of_bounds, "out-of-bounds"}, {misaligned, "misaligned"},
      {uninitialized, "uninitialized"}, {divergent_barrier, "divergent-barrier"},
      {bad_shuffle, "bad-shuffle"}, {step_limit, "step-limit"}, {trap, "trap"}});
  // clang-format on
};

struct ThreadId {
  std::uint32_t block = 0;
  std::uint32_t thread = 0;
  bool operator==(const ThreadId&) const = default;
};

/// The first of all faults with the same kind and lines.
struct Fault {
  FaultKind kind = FaultKind::race;
  /// For a race, the later access; for an undefined value, the read or shuffle that made it.
  int line = 0;
  /// For a race, the earlier access; for an undefined value, its use; else 0.
  int other_line = 0;
  std::uint32_t launch = 0;
  std::vector<ThreadId> threads;  // the one at `line`, then the one at `other_line` if any
  std::string address;            // such as "shared s + 128"; empty where there is none
  std::string message;            // a whole sentence of plain text that says all of the above
  std::uint64_t occurrences = 1;
  bool operator==(const Fault&) const = default;
};

// ---- The recording ------------------------------------------------------------------------------

/// How the bytes of one memory cell are read: a number, and for argmin and argmax an index too.
struct CellFormat {
  NumberKind kind = NumberKind::unsigned_integer;
  std::uint8_t value_bytes = 4;   // the number is at the start of the cell
  std::uint8_t index_offset = 0;  // of a 64-bit index; 0 for none
  std::uint8_t bytes = 4;         // the whole cell, padding included
  bool operator==(const CellFormat&) const = default;
};

/// "7", or "7 @12" for a value with its index. `cell` has format.bytes bytes.
std::string cell_text(const CellFormat& format, std::span<const std::uint8_t> cell);

enum class MemorySpace { global, shared };

/// Global memory lasts through all launches. Each block has its own copy of a shared buffer,
/// which starts undefined.
struct TraceBuffer {
  std::string name;
  MemorySpace space = MemorySpace::global;
  CellFormat format;
  std::uint64_t bytes = 0;
  /// The address of byte 0 modulo 128, which places the buffer among banks and sectors.
  std::uint32_t skew = 0;
  /// Cell i starts as input element i.
  bool is_input = false;
  /// Contents before the first launch; empty if they are undefined.
  std::vector<std::uint8_t> initial;
  bool operator==(const TraceBuffer&) const = default;
};

int bank_of(const TraceBuffer& buffer, std::uint64_t offset);
/// Numbered from the 128-byte line in which the buffer starts.
std::uint64_t sector_of(const TraceBuffer& buffer, std::uint64_t offset);

/// Names the set of input elements that a value was computed from. 0 is the empty set, 1 + i is
/// element i alone, and 1 + Recording::inputs + k is the union that Recording::joins[k] names.
using SourceId = std::uint32_t;

/// What one lane moved. A transfer never crosses a cell, so a vector access is several, and so is
/// a value with its index.
struct Transfer {
  std::uint8_t lane = 0;
  std::uint8_t from_lane = 0;  // shuffles only
  std::uint8_t bytes = 0;      // 1 to 8
  bool undefined = false;      // some of the bytes are padding or were never written
  std::uint16_t buffer = 0;    // into Recording::buffers; memory operations only, as is `offset`
  std::uint32_t offset = 0;    // in bytes
  SourceId sources = 0;
  std::uint64_t bits = 0;  // what was read, received or, for a store or atomic, left in memory
  bool operator==(const Transfer&) const = default;
};

enum class OperationKind {
  load,
  store,
  atomic,
  shuffle,      // 32 bits at a time: a wider value takes several
  warp_reduce,  // every lane receives the reduction over all lanes listed
  offer,        // the lanes' own values, as they go into the shuffle or reduction that follows
};

constexpr bool in_memory(OperationKind kind) {
  return kind == OperationKind::load || kind == OperationKind::store ||
         kind == OperationKind::atomic;
}

/// One instruction of one warp. Local memory and accesses out of bounds are not recorded.
struct Operation {
  OperationKind kind = OperationKind::load;
  std::uint8_t wavefronts = 0;      // shared memory
  std::uint8_t conflicts = 0;       // wavefronts beyond the least possible
  LaneMask conflicting_lanes = 0;   // those that want another word of a bank than some other lane
  std::uint8_t sectors = 0;         // global memory
  std::uint16_t used_bytes = 0;     // of those sectors; the rest is wasted
  std::vector<Transfer> transfers;  // by lane, then by offset
  bool operator==(const Operation&) const = default;
};

/// Some lanes of one warp running through one source line.
struct Step {
  std::uint32_t launch = 0;
  std::uint32_t block = 0;
  std::uint32_t warp = 0;      // in its block; its lane i is thread 32 * warp + i
  std::uint32_t interval = 0;  // how many barriers the block had passed
  LaneMask active = 0;
  int line = 0;
  bool barrier = false;  // the lanes pass a block barrier, which ends the interval
  std::vector<Operation> operations;
  bool operator==(const Step&) const = default;
};

/// Steps are in the order in which they ran, so applying their stores and atomics in that order
/// gives the memory at any moment. Blocks run one after another unless one waits for another.
/// The warps of a block take turns line by line, so a run of steps with the same launch, block
/// and line makes one picture; the barrier steps of all its warps stand together.
struct Recording {
  /// Made from PTX compiled with -G. The trace's counts and faults never are.
  bool debug_ptx = false;
  /// The kernel ran on after the recording was full.
  bool truncated = false;
  std::vector<TraceBuffer> buffers;
  std::vector<Step> steps;
  std::uint32_t inputs = 0;
  std::vector<std::array<SourceId, 2>> joins;  // both parts have lower ids than their union
  /// Where the result is after the last launch.
  std::uint16_t result_buffer = 0;
  std::uint32_t result_offset = 0;
  bool operator==(const Recording&) const = default;
};

/// The indices of the input elements behind any of `ids`, ascending.
std::vector<std::uint32_t> source_elements(const Recording& recording,
                                           std::span<const SourceId> ids);

// ---- The whole ----------------------------------------------------------------------------------

struct Trace {
  // Labels, as on the command line.
  std::string kernel;
  std::string op;
  std::string type;
  std::uint64_t n = 0;

  std::string source_name;
  std::string source;  // the text that all line numbers refer to
  /// What was guessed or changed to run the kernel, such as padding the input.
  std::vector<std::string> notes;

  /// Why the simulator cannot run this kernel; empty if it can.
  std::string unsupported;
  std::string result;  // empty if the run did not reach its end
  std::string expected;
  bool correct = false;

  std::vector<Fault> faults;
  std::vector<LaunchTrace> launches;
  std::optional<Recording> recording;

  // As on the command line; empty for a flat array.
  std::string shape;
  std::uint64_t axis = 0;
  std::string segments;
  std::uint64_t outputs = 1;
  std::vector<std::string> results;  // the first max_listed_results of them
  bool operator==(const Trace&) const = default;
};

/// "256 f32", "8x32 f32 along axis 1".
std::string describe_elements(const Trace& trace);

Counts total_counts(const Trace& trace);
/// One sentence on the faults. With none, it claims no more than was seen.
std::string fault_summary(const Trace& trace);

}  // namespace wf
