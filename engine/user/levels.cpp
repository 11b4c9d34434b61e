#include "engine/user/levels.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "engine/simulator/simulator.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"
#include "engine/user/computed_arguments.hpp"
#include "engine/user/host_loop.hpp"

namespace wf::user {

/// The loop is followed again for each length, so this keeps its own copy of the source.
struct Levels {
  explicit Levels(UserKernel source) : kernel(std::move(source)) {}

  std::optional<std::vector<HostCall>> calls(uint64_t n) const {
    return follow_host_loop(file, *launch, assumed, length, static_cast<int64_t>(n));
  }

  UserKernel kernel;
  SourceFile file{kernel};
  const HostLaunch* launch = nullptr;
  Values assumed;
  Token length;
  int64_t input = 0;           // the array that the first launch reads
  size_t output = 0;           // the parameter through which a launch writes
  bool has_one_array = false;  // though the host code has two names for it
  Coverage lengths;
};

namespace {

/// A pointer is the number of its array above these bits, and an offset in elements below.
constexpr int offset_bits = 44;
constexpr uint64_t probed_length = 1024;
constexpr uint64_t long_probe = probed_length << 16;  // too long to simulate
constexpr int64_t most_block_threads = 1024;

int64_t array_of(int64_t pointer) {
  return pointer >> offset_bits;
}

int64_t offset_of(int64_t pointer) {
  return pointer - (array_of(pointer) << offset_bits);
}

/// A GPU refuses a launch with no threads, and the host code goes on.
bool is_empty(const HostCall& call) {
  return call.grid <= 0 || call.block <= 0;
}

bool is_too_large(const HostCall& call) {
  return call.block > most_block_threads || call.grid > INT32_MAX ||
         call.shared_bytes > int64_t{max_shared_bytes};
}

/// What the launches for up to `probed_length` elements do in the simulator.
struct LevelProbe {
  std::map<int64_t, uint64_t> first_reads;  // for each array, the elements up to the last one read
  std::set<int64_t> first_writes;
  std::set<int64_t> writes;
  std::set<int64_t> new_starts;  // the arrays whose first element has changed
};

LevelProbe probe_levels(const UserLaunch& config, const CompiledCode& ptx,
                        const std::vector<HostCall>& calls) {
  const uint64_t bytes = config.signature.find(Role::in)->bytes;
  LevelProbe probe;
  bool is_first = true;
  const auto watch = [&](const sim::GlobalAccess& access) {
    const int64_t array = whole_text_as<int64_t>(access.buffer).value_or(0);
    if (access.kind != sim::GlobalAccess::Kind::load) {
      probe.writes.insert(array);
    } else if (is_first) {
      uint64_t& reach = probe.first_reads[array];
      reach =
          std::max(reach, static_cast<uint64_t>(std::max<int64_t>(access.offset, 0)) / bytes + 1);
    }
  };
  sim::Simulator simulator(ptx.code, {.step_limit = 100'000, .watch = watch});
  // Numbers above zero in every type. The first is neither the least nor the greatest.
  std::vector<uint8_t> numbers(4 * probed_length * bytes);
  for (size_t i = 0; i < numbers.size(); ++i) {
    numbers[i] = static_cast<uint8_t>(0x30 + (i / bytes + 3) % 7);
  }
  std::map<int64_t, uint64_t> addresses;
  for (const HostCall& call : calls) {
    sim::KernelCall launch{ptx.symbols.at(0), config.entry,
                           std::min<uint64_t>(call.grid, 4 * probed_length),
                           static_cast<uint64_t>(call.block), 32 * 1024};
    for (size_t i = 0; i < call.arguments.size(); ++i) {
      uint64_t& argument = launch.arguments.emplace_back(call.arguments[i]);
      if (const int64_t array = array_of(call.arguments[i]);
          config.signature.parameters[i].is_pointer) {
        if (!addresses.contains(array)) {
          addresses[array] =
              simulator.allocate({std::to_string(array), numbers.size(), 0, {}, numbers});
        }
        argument = addresses[array] + offset_of(call.arguments[i]) * bytes;
      }
    }
    if (!is_empty(call)) {
      simulator.launch(launch);
      probe.first_writes = std::exchange(is_first, false) ? probe.writes : probe.first_writes;
    }
  }
  for (const auto& [array, address] : addresses) {
    const auto start = simulator.read_result(address, {.value_bytes = 1, .bytes = 1}, bytes);
    if (!std::ranges::equal(start, std::span(numbers).first(bytes))) {
      probe.new_starts.insert(array);
    }
  }
  return probe;
}

class LevelFinder {
 public:
  LevelFinder(UserLaunch& config, const CompiledCode& ptx, Levels& levels)
      : config_(config), parameters_(config.signature.parameters), ptx_(ptx), levels_(levels) {}

  /// The length is the variable at which the first launch reads as far as its value.
  bool find(const Entry& entry, const HostLaunch& launch) {
    levels_.launch = &launch;
    levels_.assumed = entry.block_variables(launch, config_.block);
    std::map<std::string, int64_t> arrays;
    for (const HostLaunch* each : entry.launches()) {
      for (size_t i = 0; i < std::min(each->arguments.size(), parameters_.size()); ++i) {
        if (parameters_[i].is_pointer && !each->arguments[i].empty()) {
          // The caller may pass one array for two pointers.
          const Tokens origin = levels_.file.origin_of(*each, each->arguments[i].first(1)).tokens;
          const int64_t array =
              arrays.try_emplace(spelled(origin), std::ssize(arrays) + 1).first->second;
          levels_.assumed.try_emplace(each->arguments[i][0], array << offset_bits);
        }
      }
    }
    const Tokens tokens = launch.function->tokens;
    std::set<Token> names(tokens.begin(), tokens.end());
    for (const auto& [name, value] : levels_.file.constants().all()) {
      names.insert(name);
    }
    Token best;
    std::pair<int, int64_t> best_fit;
    for (const Token name : names) {
      levels_.length = name;
      if (!is_name(name) || !is_tree() || !find_input(probed_length / 2)) {
        continue;
      }
      const auto error = find_input(probed_length);
      if (error && std::pair(sizes_that_grow(), -*error) > best_fit) {
        best_fit = {sizes_that_grow(), -*error};
        best = name;
      }
    }
    levels_.length = best;
    return !best.empty() && find_input(probed_length);
  }

  /// Throws if the result is not where Warpfold would look for it.
  void adopt(const Declaration& kernel, std::vector<std::string>& guesses) {
    const std::vector<HostCall> calls = *levels_.calls(probed_length);
    const HostCall& first = calls.front();
    for (size_t i = parameters_.size(); i-- > 0;) {
      if (parameters_[i].is_pointer) {
        const int64_t array = array_of(first.arguments[i]);
        parameters_[i].role = array == levels_.input ? Role::in : Role::scratch;
        levels_.output = probe_.first_writes.contains(array) ? i : levels_.output;
      }
    }
    const int64_t last = array_of(calls.back().arguments[levels_.output]);
    if (probe_.first_reads.size() > (may_be_one_array() ? 2U : 1U)) {
      throw InputError(reads_two_arrays(config_.entry));
    }
    if (probe_.first_writes.size() != 1 || !probe_.new_starts.contains(last)) {
      throw InputError(fmt::format(
          "the loop that launches {} leaves no result in the first element of its array",
          printable(config_.entry)));
    }
    // As in out[i] += in[i + stride], whose caller passes one array for both.
    levels_.has_one_array = probe_.first_reads.size() == 2;
    if (levels_.has_one_array) {
      guesses.emplace_back("that its two pointers are the same array");
    }
    config_.writes_input =
        levels_.has_one_array || probe_.writes.size() > 1 || probe_.writes.contains(levels_.input);
    config_.block = first.block;
    find_lengths(kernel);
  }

 private:
  /// Finds the array that the first launch reads to about element n, and says by how much it
  /// misses.
  std::optional<int64_t> find_input(int64_t n) {
    const auto calls = levels_.calls(n);
    if (!calls || std::ranges::any_of(*calls, is_too_large)) {
      return std::nullopt;
    }
    probe_ = probe_levels(config_, ptx_, *calls);
    int64_t least = n / 2;
    for (const auto& [array, reach] : probe_.first_reads) {
      if (const int64_t error = std::abs(static_cast<int64_t>(reach) - n);
          array != 0 && error < least) {
        least = error;
        levels_.input = array;
      }
    }
    return least < n / 2 ? std::optional(least) : std::nullopt;
  }

  /// Of the first launch. A copy of the length changes fewer of them than the length itself.
  int sizes_that_grow() const {
    const HostCall small = levels_.calls(probed_length)->front();
    const HostCall large = levels_.calls(long_probe)->front();
    int count = 1 + int{small.grid != large.grid} + int{small.block != large.block};
    for (size_t i = 0; i < small.arguments.size(); ++i) {
      count += small.arguments[i] != large.arguments[i] ? 1 : 0;
    }
    return count;
  }

  /// A kernel that writes a partial result for each block to `out` needs no help from its loop.
  bool is_tree() const {
    const auto calls = levels_.calls(probed_length);
    const auto longer = calls ? levels_.calls(long_probe) : std::nullopt;
    if (!longer || calls->empty() || longer->size() <= calls->size() || is_empty(calls->front()) ||
        std::ranges::any_of(*calls, is_too_large)) {
      return false;
    }
    bool has_stride = false;
    for (size_t i = 0; i < parameters_.size(); ++i) {
      const int64_t start = longer->front().arguments[i];
      const bool is_pointer = parameters_[i].is_pointer;
      has_stride = has_stride || (!is_pointer && (*longer)[1].arguments[i] > start);
      if (std::ranges::any_of(*longer, [&](const HostCall& call) {
            return is_pointer != (array_of(call.arguments[i]) > 0);
          })) {
        return false;
      }
    }
    // A loop that stops early leaves the rest to other code.
    const auto shortest = levels_.calls(2);
    const auto shorter = levels_.calls(16);
    const bool halves = calls->size() >= 5 && shorter && shorter->size() > 1;
    return shortest && !shortest->empty() &&
           (halves || has_stride || config_.signature.find(Role::out) == nullptr);
  }

  /// Whether all launches write to one array, which the function takes from its caller.
  bool may_be_one_array() const {
    const HostLaunch& launch = *levels_.launch;
    return probe_.writes.size() == 1 && !probe_.writes.contains(levels_.input) &&
           has(launch.function->head(), launch.arguments[levels_.output][0]);
  }

  void find_lengths(const Declaration& kernel) {
    Coverage& lengths = levels_.lengths;
    const auto constant = levels_.file.constants().value({&levels_.length, 1});
    if (constant > 0 && has(kernel.tokens, levels_.length) &&
        !has(kernel.head(), levels_.length)) {  // the kernel has it built in
      lengths = {static_cast<uint64_t>(*constant), static_cast<uint64_t>(*constant)};
      return;
    }
    lengths.powers_of_two = !levels_.calls(probed_length - 1);
    for (uint64_t n = probed_length; n < uint64_t{1} << 32 && lengths.longest == 0; n *= 2) {
      const auto calls = levels_.calls(2 * n);
      lengths.longest = !calls || std::ranges::any_of(*calls,
                                                      [](const HostCall& call) {
                                                        return call.block > most_block_threads;
                                                      })
                            ? n
                            : 0;
    }
  }

  UserLaunch& config_;
  std::vector<Parameter>& parameters_;
  const CompiledCode& ptx_;
  Levels& levels_;
  LevelProbe probe_;
};

bool may_be_in_loop(const HostLaunch* launch) {
  return has(launch->before, "for") || has(launch->before, "while") || has(launch->before, "do");
}

}  // namespace

bool find_levels(UserLaunch& config, const UserKernel& kernel, const Entry& entry,
                 const CompiledCode& ptx, std::vector<std::string>& guesses) {
  const std::vector<Parameter>& parameters = config.signature.parameters;
  const Parameter& in = *config.signature.find(Role::in);
  const auto suits = [&](const Parameter& each) {
    return each.is_pointer ? each.type && each.type == in.type && each.lanes == 1
                           : !each.is_float && each.bytes != 0;
  };
  if (std::ranges::none_of(entry.launches(), may_be_in_loop) ||
      !std::ranges::all_of(parameters, suits) || config.cluster > 1 || config.cooperative ||
      !kernel.arguments.empty() || kernel.grid != 0 || kernel.output || kernel.padded) {
    return false;
  }
  const auto levels = std::make_shared<Levels>(kernel);
  const Entry own(levels->file, entry.name());
  for (const HostLaunch* launch : own.launches()) {
    LevelFinder finder(config, ptx, *levels);
    // A later launch in the same function may be a last level.
    const bool is_last = std::ranges::none_of(own.launches(), [&](const HostLaunch* other) {
      return other > launch && other->function == launch->function;
    });
    if (is_last && may_be_in_loop(launch) && launch->arguments.size() == parameters.size() &&
        finder.find(own, *launch)) {
      finder.adopt(*own.declaration(), guesses);
      config.levels = levels;
      return true;
    }
  }
  return false;
}

Coverage lengths_of(const Levels& levels) {
  return levels.lengths;
}

void add_levels(LaunchPlan& plan, const UserLaunch& config, const Case& point) {
  const Levels& levels = *config.levels;
  const std::vector<Parameter>& parameters = config.signature.parameters;
  auto calls = levels.calls(point.n);
  if (!calls || std::ranges::any_of(*calls, is_too_large)) {
    throw Skipped(fmt::format("its host loop has no valid launches for {} elements", point.n));
  }
  std::erase_if(*calls, is_empty);
  // Another array is as long as the input, or has an element for each thread.
  uint64_t elements = point.n;
  for (const HostCall& call : *calls) {
    elements = std::max<uint64_t>(elements, call.grid * call.block);
  }
  std::map<int64_t, Pointer> arrays;
  const auto pointer_to = [&](int64_t pointer) {
    const int64_t array = array_of(pointer);
    if (array == levels.input || levels.has_one_array) {
      return Pointer{Buffer::input, offset_of(pointer) * size_of(point.type)};
    }
    if (offset_of(pointer) != 0) {
      throw Skipped("its host loop passes a pointer into the middle of a second array");
    }
    if (!arrays.contains(array)) {
      arrays[array] = reserve_scratch(plan, elements * size_of(point.type));
    }
    return arrays[array];
  };
  for (const HostCall& call : *calls) {
    Launch& launch = plan.launches.emplace_back(config.entry, call.grid, call.block,
                                                call.shared_bytes.value_or(config.shared_bytes));
    for (size_t i = 0; i < parameters.size(); ++i) {
      const int64_t argument = call.arguments[i];
      if (parameters[i].is_pointer) {
        launch.arguments.emplace_back(pointer_to(argument));
      } else if (argument > 0 && static_cast<uint64_t>(argument) > parameters[i].largest()) {
        throw Skipped(fmt::format("{} does not fit the kernel's {}", argument,
                                  printable(parameters[i].name)));
      } else {
        launch.arguments.emplace_back(static_cast<uint64_t>(argument));
      }
    }
    plan.result = pointer_to(call.arguments[levels.output]);
  }
}

}  // namespace wf::user
