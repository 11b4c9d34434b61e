#include "engine/user/observe.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "engine/core/accumulator.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"
#include "engine/user/probe.hpp"
#include "engine/user/ptx_text.hpp"
#include "engine/user/trials.hpp"

namespace wf::user {
namespace {

/// Elements per thread in a probe: more than a kernel without a grid-stride loop usually reads.
constexpr uint64_t offered_items = 136;
constexpr uint64_t watched_clusters = 3;

class Observer {
 public:
  Observer(UserLaunch& config, const Case& point, const CompiledCode& ptx, const SourceHints& hints)
      : config_(config),
        parameters_(config.signature.parameters),
        point_(point),
        ptx_(ptx),
        hints_(hints),
        reads_block_(has_instruction(ptx, {"%ctaid", "%clusterid", "%cluster_cta"})),
        reads_grid_(has_instruction(ptx, {"%nctaid", "%nclusterid"})) {}

  std::string observe() {
    try {
      Probe first = run(offered_items * config_.block * config_.cluster, config_.cluster);
      find_input(first);
      refuse_constant_width();
      if (!config_.takes_length() && hints_.stage != Stage::second) {
        find_fixed_length();
      }
      find_coverage(first);
      find_result_in_input(first.usage[input_]);
      count_partials(first);
      return find_output();
    } catch (const Unwatchable&) {
      config_.strides =
          config_.lesson != nullptr ? config_.strides : config_.takes_length() && reads_grid_;
      config_.one_block = !config_.strides && !reads_block_;
      if (config_.lesson == nullptr) {
        config_.output = output_by_instructions();
        const Parameter* in = config_.signature.find(Role::in);
        config_.writes_input = in != nullptr && !in->is_const;
      }
      return {};
    }
  }

  bool reads_square() const {
    constexpr uint64_t side = 7;
    try {
      const Usage in = run(side, side * config_.cluster).usage[buffer_of(Role::in)];
      // Blocks that cover seven elements each read as much, if they ignore the length.
      return in.read_bytes == side * side * element_bytes() && in.read_end == in.read_bytes &&
             side % config_.block != 0;
    } catch (const Unwatchable&) {
      return false;
    }
  }

 private:
  Output output_by_instructions() const {
    return has_instruction(ptx_, {"atom.global", "red.global"}) ? Output::atomic : Output::partials;
  }

  uint64_t element_bytes() const {
    const Parameter* in = config_.signature.find(Role::in);
    return in != nullptr && in->bytes != 0 ? in->bytes
           : hints_.stage == Stage::second ? accumulator_bytes(point_)
                                           : size_of(point_.type);
  }

  Probe run(uint64_t n, uint64_t blocks, uint64_t first_block = 0, uint64_t more_steps = 0) const {
    return run_probe(config_, ptx_, {n, element_bytes(), blocks, first_block, more_steps});
  }

  Parameter* pointer_named(std::string_view buffer) const {
    const auto place = whole_text_as<size_t>(buffer);
    return place ? &parameters_.at(*place) : nullptr;
  }

  std::string buffer_of(Role role) const {
    const Parameter* parameter = config_.signature.find(role);
    return parameter != nullptr ? std::to_string(parameter - parameters_.data()) : "";
  }

  /// The input is the buffer that it reads most. A second stage may read a __device__ variable.
  void find_input(Probe& probe) {
    input_ = buffer_of(Role::in);
    uint64_t most = probe.usage[input_].read_bytes;
    for (const auto& [name, usage] : probe.usage) {
      if (usage.read_bytes > most &&
          (hints_.stage == Stage::second || pointer_named(name) != nullptr)) {
        most = usage.read_bytes;
        input_ = name;
      }
    }
    if (const std::string guessed = buffer_of(Role::in); guessed != input_) {
      Parameter* found = pointer_named(input_);
      if (!guessed.empty()) {
        pointer_named(guessed)->role = found != nullptr ? found->role : Role::out;
      }
      if (found != nullptr) {
        found->role = Role::in;
      }
      probe = run(offered_items * config_.block * config_.cluster, config_.cluster);
    }
  }

  uint64_t reach(Probe probe) const { return probe.usage[input_].read_end / element_bytes(); }

  /// In its file's grid, such a kernel takes its length for one extent of a matrix.
  void refuse_constant_width() const {
    const Parameter* out = config_.signature.find(Role::out);
    if (hints_.stage != Stage::only || !config_.takes_length() || config_.is_matrix ||
        out == nullptr || out->bytes == 0 || hints_.grid == 0 || hints_.grid > 1024) {
      return;
    }
    // The rows and the columns, if it reads all of a matrix and writes a result for each column.
    const auto extents_at = [&](uint64_t n) {
      Probe probe = run(n, hints_.grid * config_.cluster);
      const Usage& in = probe.usage[input_];
      const uint64_t width = probe.usage[buffer_of(Role::out)].written_bytes / out->bytes;
      const bool is_matrix = width > 1 && in.read_bytes % (width * element_bytes()) == 0 &&
                             in.read_end == in.read_bytes;
      return is_matrix ? std::pair(in.read_bytes / element_bytes() / width, width)
                       : std::pair<uint64_t, uint64_t>();
    };
    const auto [rows, columns] = extents_at(7);
    if ((rows == 7 && extents_at(11) == std::pair(uint64_t{11}, columns)) ||
        (columns == 7 && rows > 2 && !says_size(*config_.signature.find(Role::length)) &&
         extents_at(11) == std::pair(rows, uint64_t{11}))) {
      throw InputError(fmt::format(
          "{} reduces a matrix {}, not one array to one; to check it, give it the parameters "
          "(in, out, rows, cols)",
          printable(config_.entry),
          rows == 7 ? fmt::format("to a constant {} results", columns)
                    : fmt::format("with a constant {} elements for each result", rows)));
    }
  }

  /// A constant is the length if some block reads up to it and later blocks do not read past it.
  void find_fixed_length() {
    for (const uint64_t length : hints_.possible_lengths) {
      const auto reach_of = [&](uint64_t block) {
        const uint64_t blocks = (block / config_.cluster + 1) * config_.cluster;
        Probe probe = run(config_.block, blocks, block,
                          reads_grid_ ? 0 : std::min(length, max_traced_elements));
        return probe.ended ? reach(std::move(probe)) : length + 1;
      };
      const bool fills_one_block =
          !reads_block_ && length % config_.block == 0 && length <= 16 * config_.block;
      if (fills_one_block || length / config_.block >= max_traced_elements / 2 ||
          reach_of(length / config_.block + 1) > length) {
        continue;
      }
      for (uint64_t items = 1; items <= 32; items *= 2) {
        // The last block may overrun it, if it guards only the first of a thread's loads.
        const uint64_t end = reach_of((length - 1) / (items * config_.block));
        if (end == length || (end > length && end < length + items * config_.block &&
                              reach_of(length / config_.block + 1) == 0)) {
          config_.fixed_length = length;
          return;
        }
      }
    }
  }

  /// Elements per thread. It is rounded, so that an off-by-one error is not taken for the design.
  uint64_t items_in(Probe& probe) const {
    const uint64_t threads = config_.block * config_.cluster;
    return (probe.usage[input_].read_bytes / element_bytes() + threads / 2) / threads;
  }

  bool reads_to_the_end(Probe& probe, uint64_t items) const {
    const Parameter* length = config_.signature.find(Role::length);
    const uint64_t n = std::min(items * config_.block * config_.cluster, length->largest());
    return probe.usage[input_].read_end / element_bytes() >= n - n / 32;
  }

  /// An argument may give each thread more elements than a probe offers. Returns 0 if none does.
  uint64_t items_by_argument() const {
    if (config_.strides || !config_.takes_length() || config_.lesson != nullptr) {
      return 0;
    }
    for (const Parameter& each : parameters_) {
      if (each.role != Role::value || each.is_float || each.value <= offered_items ||
          each.value > max_items_per_thread) {
        continue;
      }
      const uint64_t tile = each.value * config_.block * config_.cluster;
      if (Probe probe = run(tile, config_.cluster); items_in(probe) != each.value) {
        continue;
      }
      if (tile > longest_trial) {
        throw InputError(fmt::format(
            "with {0}={1}, a block of {2} takes {3} elements, too many to simulate; give a smaller "
            "value with --arg {0}=VALUE",
            printable(each.name), each.value, printable(config_.entry), tile));
      }
      return each.value;
    }
    return 0;
  }

  /// Whether it has a grid-stride loop with a constant in place of gridDim.x.
  bool is_written_for_its_grid() const {
    if (reads_grid_ || !reads_block_ || !config_.takes_length() || hints_.grid < 2) {
      return false;
    }
    const uint64_t n = std::min(64 * hints_.grid * config_.block, max_traced_elements);
    const auto share = [&](uint64_t length) {
      return run(length, config_.cluster).usage[input_].read_bytes;
    };
    return share(2 * n) > share(n);
  }

  /// Block b may leave its partial result in in[b], or at the start of its own tile.
  bool leaves_partials_in_input(const Usage& in, bool few_write) {
    if (hints_.stage != Stage::only || config_.signature.find(Role::out) != nullptr ||
        config_.signature.find(Role::value) != nullptr || config_.one_block || hints_.grid == 1 ||
        !(few_write || in.reads_back) || in.written_bytes >= in.read_bytes) {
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
    const bool spans_blocks = reads_block_ && hints_.is_launched && hints_.grid != 1 &&
                              in.reads_back && config_.signature.find(Role::value) == nullptr;
    const bool is_alone =
        !reads_block_ || hints_.grid == 1 || (config_.strides && !reads_grid_ && !in.reads_back) ||
        (hints_.grid == 0 && (few_write || (in.reads_back && !hints_.is_launched)));
    config_.in_place = hints_.stage == Stage::only &&
                       config_.signature.find(Role::out) == nullptr && (is_alone || spans_blocks) &&
                       in.places().contains(0) && 4 * in.written_bytes <= 3 * in.read_bytes;
    if (config_.in_place && !is_alone) {
      config_.strides = config_.strides && reads_grid_;
      config_.grid = 0;
      config_.items = 1;
    } else if (config_.in_place) {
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

  void find_coverage(Probe& first) {
    const Parameter* in = config_.signature.find(Role::in);
    const uint64_t lanes = in != nullptr ? in->lanes : 1;
    config_.writes_input = first.usage[input_].is_written();
    if (lanes > 1 && config_.takes_length() && !config_.is_matrix &&
        reach(run(4, config_.cluster)) == 4 * lanes) {
      config_.unit = lanes;
      first = run(offered_items * config_.block * config_.cluster, config_.cluster);
    }
    uint64_t items = items_in(first);
    if (config_.is_matrix) {
      return;
    }
    if (config_.fixed_length != 0) {
      config_.strides = reads_grid_ || !reads_block_;
    } else if (config_.takes_length() && first.ended) {
      config_.strides = reads_to_the_end(first, offered_items) && (items > 8 || reads_grid_);
      if (config_.strides && !reads_grid_) {  // a large tile, or one block for the whole input
        Probe further = run(8 * offered_items * config_.block * config_.cluster, config_.cluster);
        config_.strides = !further.ended || reads_to_the_end(further, 8 * offered_items);
        items = items_in(further);
      }
    } else {
      config_.strides = config_.takes_length() && reads_grid_;
    }
    if (first.ended && items != 0 && is_written_for_its_grid()) {
      config_.strides = true;
      config_.grid = hints_.grid;
    }
    items = std::max(items, items_by_argument());
    if (!config_.strides && items != 0) {
      config_.items = items;
    } else if (config_.lesson == nullptr) {
      config_.items = lanes;
    }
    // A kernel that reads blockIdx is tested with several blocks, unless its file launches one.
    if (config_.strides && (!reads_block_ || (hints_.grid == 1 && !reads_grid_))) {
      config_.grid = 1;
    }
    config_.one_block = !config_.strides && (!reads_block_ || repeats_first_block(first));
  }

  /// A kernel that times its blocks may give each the same elements. In any other that is a bug.
  bool repeats_first_block(Probe& first) const {
    const Usage& in = first.usage[input_];
    return !config_.takes_length() && has_instruction(ptx_, {"%clock"}) && config_.cluster == 1 &&
           run(config_.tile(), 2, 1).usage[input_].read_end == in.read_end;
  }

  /// Picks the result among the written pointers. It prefers one that all blocks write at the same
  /// address and that is not a ticket counter.
  void choose_result(Probe& probe) {
    const auto likelihood = [&](const Parameter& each) {
      const Usage& usage = probe.usage[std::to_string(&each - parameters_.data())];
      const bool is_candidate = each.role == Role::out || each.role == Role::scratch;
      return std::tuple(is_candidate, usage.is_written(), !usage.tickets || each.is_float,
                        usage.places().size() == 1, each.role == Role::out);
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
      const std::set<uint64_t> places = usage.places();
      if (pointer_named(name) == nullptr && places.size() > 1) {
        config_.most_blocks = usage.size / (*std::next(places.begin()) - *places.begin());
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
    return synchronises ? Output::last_block : Output::partials;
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
    config_.writes_input = config_.writes_input || in.is_written();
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
    config_.relaunches = config_.is_padded() || (config_.takes_length() && takes_any_length());
    return why_no_reduction(probe, in);
  }

  /// Whether it can be relaunched on its partial results. A kernel that needs whole blocks is
  /// relaunched too, unless its file shows another way to call it.
  bool takes_any_length() const {
    Probe probe = run(5, config_.cluster);
    return !(probe.uses_unwritten && hints_.is_launched) && reach(std::move(probe)) == 5;
  }

  std::string why_no_reduction(const Probe& probe, const Usage& in) const {
    uint64_t least_written = 0;
    bool copies = false;  // as a scan does, beside the totals of its blocks
    bool only_atomics = true;
    // More than a few counters, or than half of what a very small block reads.
    const uint64_t many =
        std::max(in.read_bytes / 2, config_.block < 32 && config_.block > 2 ? uint64_t{8} : 64);
    for (const auto& [name, usage] : probe.usage) {
      if (&usage != &in && pointer_named(name) != nullptr && !usage.is_written() &&
          usage.read_bytes >= many) {
        throw InputError(fmt::format("{} reads two arrays, and a reduction has one input",
                                     printable(config_.entry)));
      }
      copies = copies || (&usage != &in && usage.written_bytes >= std::max(in.read_bytes, many) &&
                          !usage.reads_back && !usage.atomics);
      only_atomics = only_atomics && !usage.stores;
      if (&usage != &in && usage.is_written()) {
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
    if (in.read_bytes == 0) {
      return reads_nothing;
    }
    const bool is_elementwise = (copies || (least_written > many && !only_atomics)) &&
                                config_.partials_per_block == 1 && point_.op != Op::histogram;
    return least_written == 0 ? writes_nothing
           : is_elementwise   ? "it writes as much as it reads"
                              : "";
  }

  UserLaunch& config_;
  std::vector<Parameter>& parameters_;
  const Case& point_;
  const CompiledCode& ptx_;
  const SourceHints& hints_;
  bool reads_block_;
  bool reads_grid_;
  std::string input_;  // the name of its buffer or variable
};

}  // namespace

std::string observe(UserLaunch& config, const Case& point, const CompiledCode& ptx,
                    const SourceHints& hints) {
  return Observer(config, point, ptx, hints).observe();
}

uint64_t shared_bytes_needed(const UserLaunch& config, const Case& point, const CompiledCode& ptx) {
  const uint64_t least = config.shared_bytes;
  try {
    for (uint64_t bytes = least; bytes <= std::min(8 * least, max_shared_bytes); bytes *= 2) {
      const ProbeLaunch launch{.n = 8 * config.block * config.cluster,
                               .element_bytes = size_of(point.type),
                               .blocks = config.cluster,
                               .shared_bytes = bytes};
      if (const Probe probe = run_probe(config, ptx, launch); !probe.overruns_shared) {
        return probe.uses_unwritten ? least : bytes;
      }
    }
  } catch (const Unwatchable&) {
    return least;
  }
  return least;
}

bool reads_square(UserLaunch config, const Case& point, const CompiledCode& ptx) {
  const SourceHints none;
  return config.takes_length() && !config.loads_length() && !config.is_matrix &&
         Observer(config, point, ptx, none).reads_square();
}

}  // namespace wf::user
