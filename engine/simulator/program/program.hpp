// A kernel ready to run: every call inlined, every name a number, every opcode decoded.
#pragma once

#include <string>
#include <vector>

#include "engine/simulator/program/arithmetic.hpp"
#include "engine/simulator/ptx/module.hpp"

namespace wf::sim {

// All state spaces lie in one range of addresses, so a generic address equals the specific one.
// Each variable and buffer stands alone in the middle of a wide window: a stray index then misses
// every other, and the window still tells which one was meant.
using Address = std::uint64_t;

inline constexpr int near_window_bits = 24;  // local and shared memory, within 32 bits
inline constexpr int far_window_bits = 40;   // global memory, constants and kernel parameters
inline constexpr std::uint32_t local_window = 1;
inline constexpr std::uint32_t first_shared_window = 2;
inline constexpr std::uint32_t near_windows = 255;
inline constexpr std::uint32_t parameter_window = 1;
inline constexpr std::uint32_t first_variable_window = 2;

constexpr Address near_address(std::uint64_t window) {
  return (2 * window + 1) << (near_window_bits - 1);
}

/// An address in the shared memory of another block of the cluster has that block's rank plus one
/// in these bits, which no offset into a variable reaches.
inline constexpr int rank_shift = 19;
inline constexpr Address rank_bits = Address{15} << rank_shift;
inline constexpr std::uint32_t max_cluster_blocks = 8;

constexpr Address far_address(std::uint64_t window) {
  return (2 * window + 1) << (far_window_bits - 1);
}

/// A register's number, or with `constant_flag` that of one of Program::constants.
using Slot = std::uint32_t;
inline constexpr Slot constant_flag = Slot{1} << 31;
inline constexpr Slot zero_slot = constant_flag;
inline constexpr Slot sink_slot = 0;  // receives results that nobody wants

enum class Action : std::uint8_t {
  compute,  // out[0] = how(in[0..3])
  load,     // out[0..width] = [in[0] + offset]
  store,    // [in[0] + offset] = in[1..width]
  atomic,   // out[0] = [in[0] + offset], which becomes how(out[0], in[1], in[2])
  fence,
  branch,  // to `target`
  exit,
  barrier,      // number in[0], for in[1] threads (0: all); out[0] = reduction of predicate in[2]
  collective,   // among the lanes in[0], on in[1..3]; a value to out[0] and a predicate to out[1]
  active_mask,  // to out[0]
  async,        // see Async
  launch,       // a child grid, by the DeviceLaunch at `offset` in local memory
  nothing,
  trap,         // Program::messages[target] says what failed
  unsupported,  // Program::messages[target] says why
};

enum class Collective : std::uint8_t {
  sync,
  shuffle_up,
  shuffle_down,
  shuffle_xor,
  shuffle_index,
  vote_all,
  vote_any,
  vote_uniform,
  ballot,
  match_any,
  match_all,
  reduce,
  elect,
};

/// Asynchronous copies, and the barriers on which arriving and waiting are two steps. The address
/// of an mbarrier is in[0] + offset.
enum class Async : std::uint8_t {
  commit_copies,
  wait_for_copies,  // but for the latest in[1] groups
  bulk_copy,        // in[3] bytes from in[2] to in[1]; completes on the mbarrier, if there is one
  init,             // for in[1] arrivals
  arrive,           // in[1] times, after expecting in[2] more bytes; the phase to out[0]
  arrive_and_drop,  // likewise, and later phases expect in[1] fewer
  track_copies,     // the thread's copies complete with this phase; then as `arrive`
  test_phase,       // out[0] = whether the phase in[1] has ended
  test_parity,      // likewise for the latest phase of that parity
  cluster_arrive,
  cluster_wait,
};

enum class BarrierKind : std::uint8_t { sync, arrive, count, all, any };

enum class AddressSpace : std::uint8_t { generic, global, shared, local, constant, parameter };

struct MemoryOrder {
  bool atomic = false;
  bool release = false;
  bool block_scope = false;
  bool is_volatile = false;
  /// The value that was read is used, so the thread can learn from it what others have done.
  bool observes = false;
};

struct Instruction {
  Action action = Action::nothing;
  /// False for the second and later parts of one PTX instruction.
  bool counted = true;
  bool guarded = false;
  bool guard_negated = false;
  Slot guard = zero_slot;
  int line = 0;
  /// A warp runs its divergent path with the lowest rank first, so that the paths reconverge.
  std::uint32_t rank = 0;
  std::uint32_t target = 0;
  std::array<Slot, 5> in = {zero_slot, zero_slot, zero_slot, zero_slot, zero_slot};
  std::array<Slot, 4> out = {sink_slot, sink_slot, sink_slot, sink_slot};
  Arithmetic how;
  std::uint8_t result_bytes = 8;
  AddressSpace space = AddressSpace::generic;
  std::uint8_t width = 1;  // elements of a vector access
  MemoryOrder order;
  std::uint64_t offset = 0;
  bool limited = false;   // a load reads only in[1] bytes, and the rest are zeros
  bool deferred = false;  // what a store writes is undefined until the thread waits for its copies
  Async async = Async::commit_copies;
  Collective collective = Collective::sync;
  BarrierKind barrier = BarrierKind::sync;
  bool aligned = false;    // all threads must use this very barrier instruction
  bool no_unroll = false;  // its loop must stay as it is
};

enum class Special {
  thread_x,
  thread_y,
  thread_z,
  threads_x,
  threads_y,
  threads_z,
  block_x,
  block_y,
  block_z,
  blocks_x,
  blocks_y,
  blocks_z,
  cluster,
  clusters,
  cluster_rank,
  cluster_blocks,
  lane,
  warp,
  lanes_equal,
  lanes_below,
  lanes_up_to,
  lanes_above,
  lanes_from,
  dynamic_shared_bytes,
  grid_workspace_high,  // the halves of the address at which cooperative groups count arrivals
  grid_workspace_low,
};

struct SpecialRegister {
  Special value = Special::thread_x;
  Slot slot = sink_slot;
};

struct SharedVariable {
  std::string name;
  std::uint32_t bytes = 0;
  bool dynamic = false;   // has the size that the launch gives
  bool reserved = false;  // the system's, for cooperative groups; starts as zeros
};

struct Parameter {
  std::uint32_t offset = 0;
  std::uint32_t bytes = 0;
};

/// What a kernel has in its local memory when it launches another. The arguments follow it.
struct DeviceLaunch {
  std::uint64_t kernel = 0;  // counts Program::kernels from 1
  std::uint64_t stream = 0;
  std::array<std::uint32_t, 3> grid{};
  std::array<std::uint32_t, 3> block{};
  std::uint32_t shared_bytes = 0;
};

struct Program {
  std::vector<Instruction> code;  // ends with an exit
  std::vector<std::uint64_t> constants;
  std::uint32_t registers = 0;
  std::vector<SpecialRegister> specials;
  std::vector<Parameter> parameters;
  std::uint32_t parameter_bytes = 0;
  std::uint32_t local_bytes = 0;
  std::vector<SharedVariable> shared;  // from first_shared_window on
  std::vector<std::string> messages;
  std::vector<std::string> kernels;         // whose addresses it takes
  std::uint32_t child_parameter_bytes = 0;  // enough for any of them
  bool reads_clock = false;                 // which stands still
};

/// An instruction that the simulator lacks becomes Action::unsupported, and matters only if it is
/// reached. Lines are those of the file that holds the kernel: code from a header takes the line
/// that called it. Throws ptx::SyntaxError if the kernel is beyond a limit.
Program lower(const ptx::Module& module, const ptx::Function& entry);

/// Fills in Instruction::rank.
void rank_instructions(std::vector<Instruction>& code);

/// The last part of a mangled C++ name: "partial" for "_ZZ6reducePfE7partial".
std::string plain_name(std::string_view mangled);

/// The bits of a literal as an operand of the given type.
std::uint64_t literal_bits(const ptx::Operand& literal, ScalarType type);

}  // namespace wf::sim
