#include "engine/user/observe.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/core.h>

#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"
#include "engine/user/kernel_watch.hpp"
#include "engine/user/matrix_roles.hpp"
#include "engine/user/observe_output.hpp"
#include "engine/user/ptx_text.hpp"
#include "engine/user/trials.hpp"

namespace wf::user {
namespace {

/// Elements per thread in a probe: more than a kernel without a grid-stride loop usually reads.
constexpr uint64_t offered_items = 136;

constexpr uint64_t widest_vector = 16;

class Observer : KernelWatch {
 public:
  using KernelWatch::KernelWatch;

  std::string observe() {
    try {
      Probe first = first_probe();
      find_input(first);
      refuse_constant_width();
      if (!config_.takes_length() && hints_.stage != Stage::second) {
        find_fixed_length();
        find_length_of_one_block(first);
      }
      find_coverage(first);
      return observe_output(*this, first);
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
  /// A minimum or maximum may store nothing while all elements are equal.
  Probe first_probe() {
    const uint64_t n = offered_items * config_.block * config_.cluster;
    Probe plain = run(n, config_.cluster);
    varies_ =
        plain.ended && std::ranges::none_of(plain.usage | std::views::values, &Usage::is_written);
    Probe varied = varies_ ? run(n, config_.cluster) : Probe();
    varies_ = std::ranges::any_of(varied.usage | std::views::values, [](const Usage& each) {
      return each.is_written() && each.read_end != 0;  // a flag is stored without a comparison
    });
    return varies_ ? varied : plain;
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
      throw InputError(
          fmt::format("{} reduces a matrix {}, not one array to one{}", printable(config_.entry),
                      rows == 7 ? fmt::format("to a constant {} results", columns)
                                : fmt::format("with a constant {} elements for each result", rows),
                      for_one_shape));
    }
  }

  /// Whether the last block of its file's launch reads up to there. Unless the constant is named
  /// like a length, one more block must read less.
  bool ends_with_its_grid(uint64_t length) const {
    if (hints_.grid < 2 || reads_grid_ || config_.cluster > 1 || length % hints_.grid != 0) {
      return false;
    }
    const auto read_by = [&](uint64_t block) {
      return run(config_.block, block + 1, block).usage[input_];
    };
    const Usage last = read_by(hints_.grid - 1);
    return last.read_end == length * element_bytes() &&
           (length == hints_.named_length || read_by(hints_.grid).read_bytes < last.read_bytes);
  }

  /// A constant is the length if some block reads up to it and later blocks do not read past it.
  void find_fixed_length() {
    for (const uint64_t length : hints_.possible_lengths) {
      if (ends_with_its_grid(length)) {
        config_.fixed_length = length;
        return;
      }
      const auto reach_of = [&](uint64_t block) {
        const uint64_t blocks = (block / config_.cluster + 1) * config_.cluster;
        Probe probe = run(config_.block, blocks, block,
                          reads_grid_ ? 0 : std::min(length, max_traced_elements));
        return probe.ended ? reach(std::move(probe)) : UINT64_MAX;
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

  /// A block that reads far beyond a tile stops at a constant, or had not stopped when the probe
  /// did.
  void find_length_of_one_block(Probe& first) {
    const uint64_t end = first.usage[input_].read_end / element_bytes();
    for (const uint64_t length : hints_.possible_lengths) {
      if (config_.fixed_length == 0 && end > offered_items * config_.block &&
          (first.ended ? length == end : length > end)) {
        config_.fixed_length = length;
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
    if (reads_grid_ || !reads_block_ || !config_.takes_length() || hints_.grid < 2 ||
        launches_kernels()) {
      return false;
    }
    const uint64_t n = std::min(64 * hints_.grid * config_.block, max_traced_elements);
    const auto share = [&](uint64_t length) {
      return run(length, config_.cluster).usage[input_].read_bytes;
    };
    return share(2 * n) > share(n);
  }

  /// Returns the elements per thread, which a longer probe may correct.
  uint64_t find_strides(Probe& first, uint64_t items) {
    if (config_.fixed_length != 0) {
      config_.strides = reads_grid_ || !reads_block_;
    } else if (config_.takes_length() && items > 8 * offered_items) {
      // It reads far more than it was given, so longer probes would take minutes.
      config_.strides = reads_grid_;
      return 1;
    } else if (config_.takes_length() && first.ended) {
      config_.strides = reads_to_the_end(first, offered_items) && (items > 8 || reads_grid_);
      if (config_.strides && !reads_grid_) {  // a large tile, or one block for the whole input
        Probe further = run(8 * offered_items * config_.block * config_.cluster, config_.cluster);
        config_.strides = !further.ended || reads_to_the_end(further, 8 * offered_items);
        items = items_in(further);
      }
    } else {
      config_.strides = config_.takes_length() && reads_grid_ && items != 1;
    }
    if (first.ended && items != 0 && is_written_for_its_grid()) {
      config_.strides = true;
      config_.grid = hints_.grid;
    }
    return items;
  }

  /// Whether its integer is half its length, the distance to a thread's second element.
  bool takes_half(Probe& first) const {
    const uint64_t block = config_.block;
    const auto reads_second_half = [&](uint64_t half) {
      return reach(run(half, config_.cluster)) == half + block;
    };
    return config_.lesson == nullptr && !says_size(*config_.signature.find(Role::length)) &&
           items_in(first) == 2 && reads_second_half(4 * block) && reads_second_half(6 * block);
  }

  /// Not if it sizes the grid or is named like a total: the kernel then overruns its input.
  bool may_count_for_each_thread() const {
    const Parameter& length = *config_.signature.find(Role::length);
    return config_.lesson == nullptr && hints_.length_per_block == 0 &&
           (!says_size(length) || has_any(length.name, {"batch", "chunk", "seg", "row"}));
  }

  /// The elements that its length counts as one. To read more than n is a bug, unless its pointer
  /// or its file speaks of vectors, or it is one level of a tree and n counts its outputs.
  uint64_t unit_of_length(uint64_t lanes, Probe& first) const {
    if (lanes > 1 && hints_.length_per_block == items_in(first) * config_.block) {
      return 1;  // its grid shows that its launch passes elements
    }
    Probe four = run(4, config_.cluster);
    const bool writes_each = four.usage[buffer_of(Role::out)].written_bytes == 4 * element_bytes();
    const uint64_t unit = reach(std::move(four)) / 4;
    if (unit == config_.block && unit > widest_vector && may_count_for_each_thread() &&
        reach(run(12, config_.cluster)) == 12 * unit) {
      throw InputError(fmt::format("{} takes the elements for each thread, and no length{}",
                                   printable(config_.entry), for_one_shape));
    }
    if (lanes > 1 || unit < 2 || config_.lesson != nullptr || hints_.stage == Stage::second) {
      return unit == lanes ? lanes : 1;
    }
    const bool is_meant = hints_.counts_vectors ? unit <= widest_vector : writes_each && unit == 2;
    return is_meant && reach(run(12, config_.cluster)) == 12 * unit ? unit : 1;
  }

  void find_coverage(Probe& first) {
    const Parameter* in = config_.signature.find(Role::in);
    const uint64_t lanes = in != nullptr ? in->lanes : 1;
    config_.writes_input = first.usage[input_].is_written();
    if (config_.takes_length() && !config_.is_matrix) {
      config_.unit = takes_half(first) ? 2 : unit_of_length(lanes, first);
    }
    if (config_.unit > 1 && !config_.is_matrix) {
      first = run(offered_items * config_.block * config_.cluster, config_.cluster);
    }
    uint64_t items = items_in(first);
    if (config_.is_matrix) {
      return;
    }
    items = find_strides(first, items);
    items = std::max(items, items_by_argument());
    if (!config_.strides && items != 0) {
      config_.items = items;
    } else if (config_.lesson == nullptr) {
      config_.items = std::max(lanes, config_.unit);
    }
    // A kernel that reads blockIdx is tested with several blocks, unless its file launches one.
    if (config_.strides && (!reads_block_ || (hints_.twin_has_one_block && !reads_grid_))) {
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
