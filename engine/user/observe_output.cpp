#include "engine/user/observe_output.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "engine/text/errors.hpp"
#include "engine/user/computed_arguments.hpp"
#include "engine/user/printed_result.hpp"

namespace wf::user {
namespace {

constexpr uint64_t watched_clusters = 3;

class OutputObserver : KernelWatch {
 public:
  explicit OutputObserver(const KernelWatch& watch) : KernelWatch(watch) {}

  std::string observe(Probe& first) {
    // The other pointer of a kernel that works in place may give a value to start from.
    const Usage& other = first.usage[buffer_of(Role::out)];
    if (first.usage[input_].is_written() && !other.is_written() &&
        other.read_end == element_bytes() && point_.op == Op::sum) {
      pointer_named(buffer_of(Role::out))->role = Role::scratch;
    }
    refuse_printed_elements(first);
    if (config_.block < 32) {  // the later probe is then too short to show it
      refuse_second_input(first, first.usage[input_]);
    }
    find_result_in_input(first.usage[input_]);
    count_partials(first);
    return find_output();
  }

 private:
  /// They too would add up to the sum.
  void refuse_printed_elements(Probe& first) const {
    const uint64_t elements = first.usage[input_].read_bytes / element_bytes();
    for (const auto& [name, usage] : first.usage) {
      if (name.starts_with(printed_by) && elements != 0 && 2 * usage.writes > elements) {
        throw InputError(printable(config_.entry) + " prints as much as it reads");
      }
    }
  }

  /// Besides its length. It may be the stride of one level of a tree.
  bool takes_number() const {
    return std::ranges::any_of(parameters_, [&](const Parameter& each) {
      return each.role == Role::value && reads_parameter(ptx_, &each - parameters_.data());
    });
  }

  /// Block b may leave its partial result in in[b], or at the start of its own tile.
  bool leaves_partials_in_input(const Usage& in, bool few_write) {
    if (hints_.stage != Stage::only || config_.signature.find(Role::out) != nullptr ||
        takes_number() || config_.one_block || hints_.grid == 1 || !(few_write || in.reads_back) ||
        in.written_bytes >= in.read_bytes) {
      return false;
    }
    const std::set<uint64_t> places = run(3 * config_.tile(), 3).usage[input_].places();
    for (const uint64_t stride : {uint64_t{1}, config_.tile()}) {
      const uint64_t step = stride * element_bytes();
      if (places == std::set<uint64_t>{0, step, 2 * step} &&
          (stride == 1 || (hints_.is_launched && !config_.strides))) {
        config_.partial_stride = stride;
        return true;
      }
    }
    return false;
  }

  /// An in-place tree overwrites half of what it reads. An element-wise kernel overwrites it all.
  void find_result_in_input(const Usage& in) {
    // With several blocks, a kernel in which every thread writes leaves partial results instead,
    // unless it goes on to combine them.
    const bool few_write = 4 * in.written_bytes <= 3 * config_.block * element_bytes();
    if (leaves_partials_in_input(in, few_write)) {
      config_.in_place = true;
      return;
    }
    // Every block of its launch works towards in[0], with no stride from the host to order them.
    const bool spans_blocks =
        reads_block_ && hints_.is_launched && hints_.grid != 1 && in.reads_back && !takes_number();
    const bool is_atomic = reads_block_ && in.atomics && in.write_end == element_bytes();
    const bool is_alone =
        !reads_block_ || hints_.grid == 1 || (config_.strides && !reads_grid_ && !in.reads_back) ||
        (hints_.grid == 0 && (few_write || (in.reads_back && !hints_.is_launched)));
    const bool seems_so = (is_alone || spans_blocks || is_atomic) && in.places().contains(0) &&
                          4 * in.written_bytes <= 3 * in.read_bytes;
    config_.in_place = hints_.stage == Stage::only &&
                       config_.signature.find(Role::out) == nullptr &&
                       (seems_so || pointer_named(input_)->is_given_result);
    if (!config_.in_place || is_atomic) {
      return;
    }
    if (!is_alone) {
      config_.strides = config_.strides && reads_grid_;
      config_.grid = 0;
      config_.items = 1;
    } else {
      config_.grid = config_.strides ? 1 : 0;
      config_.one_block = !config_.strides;
    }
  }

  /// A block may leave a partial result for each of its warps or threads, side by side.
  void count_partials(Probe& first) {
    const Parameter* out = config_.signature.find(Role::out);
    if (out == nullptr || out->bytes == 0 || config_.signature.find(Role::scratch) != nullptr ||
        hints_.stage == Stage::second || !info_of(point_.op).basic || config_.cluster > 1 ||
        config_.is_matrix || point_.op == Op::histogram) {
      return;
    }
    const Usage& usage = first.usage[buffer_of(Role::out)];
    const uint64_t count = usage.written_bytes / out->bytes;
    if (count > 1 && (count == config_.block || count * 32 == config_.block) && usage.stores &&
        usage.read_end == 0 && usage.write_end == usage.written_bytes &&
        first.usage[input_].read_bytes >= 2 * count * element_bytes()) {
      config_.partials_per_block = count;
    }
  }

  /// Picks the result among the written pointers. It prefers one that all blocks write at the same
  /// address and that is not a ticket counter.
  void choose_result(Probe& probe) {
    const auto likelihood = [&](const Parameter& each) {
      const Usage& usage = probe.usage[std::to_string(&each - parameters_.data())];
      const bool is_candidate = each.role == Role::out || each.role == Role::scratch;
      return std::tuple(is_candidate, each.is_given_result, usage.is_written(),
                        !usage.tickets || each.is_float, usage.places().size() == 1,
                        each.role == Role::out);
    };
    if (config_.signature.find(Role::out) != nullptr) {
      Parameter& result = *std::ranges::max_element(parameters_, {}, likelihood);
      std::swap(pointer_named(buffer_of(Role::out))->role, result.role);
    }
  }

  /// A kernel with no `out` may leave its result in a __device__ variable.
  void find_result_variable(const Probe& probe) {
    if (hints_.stage != Stage::only || config_.signature.find(Role::out) != nullptr) {
      return;
    }
    for (const auto& [name, usage] : probe.usage) {
      if (pointer_named(name) == nullptr && usage.is_written() && !usage.tickets &&
          usage.size == accumulator_bytes(point_) && config_.result_variable.empty()) {
        config_.result_variable = name;
      }
    }
  }

  void size_scratch(Probe& probe, uint64_t blocks) {
    for (const auto& [name, usage] : probe.usage) {
      if (pointer_named(name) == nullptr && usage.stride() != 0) {
        config_.most_blocks = usage.size / usage.stride();
      }
    }
    for (Parameter& each : parameters_) {
      const Usage& usage = probe.usage[std::to_string(&each - parameters_.data())];
      if (each.role == Role::scratch) {
        const uint64_t end = std::min(std::max(usage.read_end, usage.write_end), max_watched_bytes);
        each.value = std::max<uint64_t>((end + blocks - 1) / blocks, accumulator_bytes(point_));
      }
    }
  }

  Output kind_of(const Usage& out, const Probe& probe) const {
    const bool synchronises = std::ranges::any_of(probe.usage, [&](const auto& each) {
      return &each.second != &out && (each.second.tickets || each.second.atomics);
    });
    // It may also update its result under a lock.
    if (out.atomics || out.tickets ||
        (out.read_bytes != 0 && out.stores && !config_.cooperative &&
         (out.places().size() == 1 || !synchronises))) {
      const bool one_place = out.places().size() == 1 || point_.op == Op::histogram;
      return one_place ? Output::atomic : Output::atomic_partials;
    }
    if (!out.stores) {
      return probe.ended || config_.lesson != nullptr ? config_.output : output_by_instructions();
    }
    const bool child_finishes = launches_kernels() && out.writers() == 1;
    return synchronises || child_finishes ? Output::last_block : Output::partials;
  }

  /// The numbers that all blocks update, or that each one stores.
  void count_given_results(const Usage& usage, uint64_t cell) {
    const uint64_t step = usage.stride() != 0 ? usage.stride() : usage.write_end;
    config_.results = config_.partial_stride = step / cell;
    if (step % cell != 0 || *config_.result_index >= config_.results) {
      throw InputError(
          fmt::format("{} writes {} bytes for each result, which have no number {} of {} bytes",
                      printable(config_.entry), step, *config_.result_index, cell));
    }
  }

  /// Each block may write a structure, or two numbers that are side by side or a grid apart.
  void count_results(const Usage& usage) {
    const Parameter* out = config_.signature.find(Role::out);
    if (out == nullptr || config_.lesson != nullptr || hints_.stage != Stage::only ||
        point_.op == Op::histogram || finds_index(point_.op) || !usage.is_written()) {
      return;
    }
    const bool is_structure = out->bytes == 0 || out->lanes > 1;
    const uint64_t cell = out->bytes != 0 ? out->bytes : accumulator_bytes(point_);
    const std::set<uint64_t> places = usage.places();
    const uint64_t count = usage.written_bytes / places.size() / cell;
    const bool is_plain = config_.output == Output::partials && places.size() == usage.writers() &&
                          config_.partials_per_block == 1 && config_.cluster == 1;
    if (config_.result_index) {
      count_given_results(usage, cell);
      return;
    }
    if (is_structure && count > 1 && !is_plain) {
      throw InputError(
          fmt::format("{} writes a {} for each result, and Warpfold checks one number. To choose "
                      "the first, give --arg '{}=out[0]'",
                      printable(config_.entry), printable(out->type_name), printable(out->name)));
    }
    if (is_plain &&
        (is_structure ? count > 1 : count == 2 && usage.write_end == usage.written_bytes)) {
      config_.partial_stride = places.size() > 1 ? usage.stride() / cell : count;
      config_.results =
          std::max({count, config_.partial_stride, usage.write_end / places.size() / cell});
    }
  }

  /// A kernel may work in `out`, or spread its results over it. That is an overrun, unless its file
  /// allocates as much for it as for the input. Returns whether it then writes only results there.
  bool allow_long_output(const Usage& out, uint64_t blocks) {
    const Parameter* parameter = config_.signature.find(Role::out);
    if (parameter == nullptr || parameter->bytes == 0 || hints_.allocations.empty() ||
        config_.results > 1 || config_.partials_per_block > 1) {
      return false;
    }
    const std::string& size = hints_.allocations[parameter - parameters_.data()];
    const std::string& input_size = hints_.allocations[pointer_named(input_) - parameters_.data()];
    const uint64_t cell = parameter->bytes * parameter->lanes;
    const uint64_t room = (config_.output == Output::atomic ? 1 : blocks) * cell;
    config_.long_output = std::max(out.read_end, out.write_end) > room && out.is_written() &&
                          (size == "n" || (!size.empty() && size == input_size));
    if (!config_.long_output) {
      return false;
    }
    const std::set<uint64_t> places = out.places();
    if (config_.output == Output::partials && (config_.cooperative || places.size() == 1)) {
      config_.output = Output::last_block;
    } else if (places.size() > 1) {
      config_.partial_stride = std::min(out.stride() / cell, config_.tile());
    }
    return size == "n" || (out.written_bytes == places.size() * cell && !config_.one_block);
  }

  void find_first_block_as_writer(const Usage& out) {
    config_.first_block_writes =
        config_.output == Output::partials && out.writers() == 1 && out.places().contains(0);
    if (config_.first_block_writes && config_.strides && !reads_grid_ &&
        config_.lesson == nullptr) {
      config_.output = Output::last_block;  // that block loops over all
    }
  }

  std::string find_output() {
    if (config_.in_place) {
      return {};
    }
    const bool alone = config_.one_block || config_.grid == 1;
    const uint64_t blocks = (alone ? 1 : watched_clusters) * config_.cluster;
    const uint64_t tile =
        config_.is_matrix ? config_.unit * config_.block / config_.block_x : config_.tile();
    // With a constant length, a small grid would stride through the whole input. So the probe runs
    // only the last blocks of a large grid.
    const uint64_t idle =
        config_.fixed_length != 0 && config_.strides && !alone && !config_.cooperative
            ? config_.fixed_length / tile / 64 * config_.cluster
            : 0;
    Probe probe = run(blocks * tile, idle + blocks, idle,
                      alone ? std::min(config_.fixed_length, max_traced_elements) : 0);
    choose_result(probe);
    size_scratch(probe, idle + blocks);
    const Usage& in = probe.usage[input_];
    find_result_variable(probe);
    const Usage& out = probe.usage[config_.result_variable.empty() ? buffer_of(Role::out)
                                                                   : config_.result_variable];
    config_.output = kind_of(out, probe);
    count_results(out);
    config_.writes_input = config_.writes_input || in.is_written();
    if (!alone) {
      find_first_block_as_writer(out);
    }
    config_.partial_for_cluster = config_.cluster > 1 && out.places().size() == watched_clusters;
    if (config_.output == Output::partials && hints_.grid == 1 && out.writers() > 1 &&
        out.places().size() == 1) {
      config_.grid = config_.strides ? 1 : 0;
      config_.one_block = !config_.strides;
    }
    // A single-pass kernel may have room for only as many partial results as its own launch has.
    if (config_.strides && hints_.grid != 0 &&
        (config_.output == Output::last_block || config_.cooperative)) {
      config_.most_blocks =
          std::min(hints_.grid, config_.most_blocks != 0 ? config_.most_blocks : hints_.grid);
    }
    const bool spreads_results = allow_long_output(out, idle + blocks);
    config_.relaunches = config_.is_padded() || (config_.takes_length() && takes_any_length());
    const std::string reason = why_no_reduction(probe, in);
    return spreads_results && reason == writes_as_much ? "" : reason;
  }

  /// Whether it can be relaunched on its partial results. A kernel that needs whole blocks is
  /// relaunched too, unless its file shows another way to call it.
  bool takes_any_length() const {
    Probe probe = run(5, config_.cluster);
    return !(probe.uses_unwritten && hints_.is_launched) && reach(std::move(probe)) == 5;
  }

  /// More than a few counters, or than half of what a very small block reads.
  uint64_t many_bytes(const Usage& in) const {
    return std::max(in.read_bytes / 2, config_.block < 32 && config_.block > 2 ? uint64_t{8} : 64);
  }

  void refuse_second_input(const Probe& probe, const Usage& in) const {
    for (const auto& [name, usage] : probe.usage) {
      // Only an index that it has loaded takes it that far.
      const bool is_gathered = usage.read_end > max_watched_bytes / 4;
      if (&usage != &in && pointer_named(name) != nullptr && !usage.is_written() &&
          (is_gathered || usage.read_bytes >= std::min<uint64_t>(many_bytes(in), 256))) {
        const bool tests_pointers = has_instruction(ptx_, {"setp.eq.s64", "setp.ne.s64"});
        throw InputError(
            reads_two_arrays(config_.entry) +
            (tests_pointers ? ". If one is optional, give it as --arg NAME=nullptr" : ""));
      }
    }
  }

  std::string why_no_reduction(const Probe& probe, const Usage& in) const {
    refuse_second_input(probe, in);
    const uint64_t many = many_bytes(in);
    uint64_t least_written = 0;
    bool copies = false;  // as a scan does, beside the totals of its blocks
    bool only_atomics = true;
    for (const auto& [name, usage] : probe.usage) {
      only_atomics = only_atomics && !usage.stores;
      if (&usage != &in && usage.is_written()) {
        copies = copies || (usage.written_bytes >= std::max(in.read_bytes, many) &&
                            !usage.reads_back && !usage.atomics);
        least_written =
            least_written == 0 ? usage.write_end : std::min(least_written, usage.write_end);
      }
    }
    if (info_of(point_.op).basic && has_instruction(ptx_, {"ex2.approx"})) {
      return "it computes exponentials, as a softmax does";
    }
    if (!probe.ended || config_.fixed_length != 0) {
      return {};
    }
    if (in.read_bytes == 0 || (config_.one_block && in.read_bytes <= 2 * element_bytes())) {
      return reads_nothing;
    }
    const bool is_elementwise = !config_.result_index &&
                                (copies || (least_written > many && !only_atomics)) &&
                                config_.partials_per_block == 1 && point_.op != Op::histogram;
    return least_written == 0 ? writes_nothing : is_elementwise ? writes_as_much : "";
  }
};

}  // namespace

std::string observe_output(const KernelWatch& watch, Probe& first) {
  return OutputObserver(watch).observe(first);
}

}  // namespace wf::user
