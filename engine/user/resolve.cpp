#include "engine/user/resolve.hpp"

#include <fmt/core.h>

#include "engine/core/accumulator.hpp"
#include "engine/core/sweep.hpp"
#include "engine/simulator/simulator.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"
#include "engine/user/device_code.hpp"
#include "engine/user/entry.hpp"
#include "engine/user/observe.hpp"

namespace wf::user {
namespace {

class Resolver {
 public:
  Resolver(const UserKernel& kernel, const RequestedCase& requested)
      : kernel_(kernel), requested_(requested), entry_(kernel) {
    choose_point();
    config_.lesson = entry_.lesson();
    if (config_.lesson != nullptr) {
      start_from_lesson();
    } else {
      start_from_signature();
    }
    ObservedAccesses seen = observe(config_, point_, code_);
    if (const Signature& found = config_.signature; config_.lesson == nullptr &&
                                                    seen.writes_input && !seen.reads_input &&
                                                    found.in == found.out) {
      swap_pointers(config_.signature);
      seen = observe(config_, point_, code_);
    }
    adopt(seen);
  }

  ResolvedKernel finish() && {
    if (const auto entries = entries_for(config_, point_); entries != code_.request.entries) {
      compile_for(entries);
    }
    if (code_.ptx.code.find(".attribute(.managed)") != std::string::npos) {
      throw InputError(
          "a __managed__ variable would escape the limit on managed memory; make it "
          "__device__");
    }
    Launchable launchable = make_launchable(config_, point_, code_.request);
    std::string launched = describe();
    const bool reads_grid_size = body_of(code_.ptx).find("%nctaid") != std::string::npos;
    return {point_,
            config_,
            std::move(launchable),
            std::move(code_.ptx),
            reads_grid_size,
            std::move(launched)};
  }

 private:
  void choose_point() {
    if (requested_.op == Op::sort) {
      throw InputError("a kernel of your own cannot be a sort");
    }
    point_.kernel = kernel_.id;
    point_.op = requested_.op;
    point_.type = requested_.type.value_or(info_of(requested_.op).default_type);
    point_.accumulate = requested_.accumulate.value_or(Accumulate::native);
    const auto hint = entry_.block();
    point_.block = requested_.block.value_or(hint ? hint->threads : Sweep().blocks.front());
    if (hint && point_.block == hint->threads) {
      block_origin_ = fmt::format(" (from {})", printable(hint->origin));
    } else if (hint) {
      block_origin_ = fmt::format(" (though {} has {})", printable(hint->origin), hint->threads);
    }
    if (!hint && !requested_.block) {
      guesses_.emplace_back("the block size");
    }
    if (point_.block == 0 || point_.block > 1024) {
      throw InputError(fmt::format("a block has 1 to 1024 threads, not {}", point_.block));
    }
  }

  void compile_for(const std::vector<std::string>& entries) {
    UserKernel kernel = kernel_;
    if (config_.lesson == nullptr && entries.size() > 1) {
      kernel.source += "\n#include \"common/finish.cuh\"\n";
    }
    code_ = compile_device_code(kernel, entries);
  }

  void start_from_lesson() {
    const KernelInfo& lesson = *config_.lesson;
    Case probe = point_;
    probe.chunk_bytes = Sweep().chunks.front();
    if (const std::string reason = why_unsupported(lesson, probe); !reason.empty()) {
      throw InputError(fmt::format("it is launched as {} is, and {}", lesson.id, reason));
    }
    config_.entry = entry_.name();
    config_.items =
        lesson.config.loads * (lesson.config.vector_loads ? 16 / size_of(point_.type) : 1);
    config_.strides = lesson.config.grid_stride;
    config_.output = lesson.config.finish == Finish::atomic ? Output::atomic : Output::partials;
    compile_for(entries_for(config_, point_));
  }

  /// For a kernel that only the compiler can see, as one in a macro or a header.
  std::string compiled_name() {
    compile_for({});
    const std::vector<std::string> symbols = sim::Simulator(code_.ptx.code).entries();
    if (symbols.size() != 1) {
      throw InputError(symbols.empty()
                           ? quote(kernel_.file_name) + " has no kernel: no function is __global__"
                           : fmt::format("{} has several kernels; choose one with --entry: {}",
                                         quote(kernel_.file_name), join(symbols, ", ", cpp_name)));
    }
    return cpp_name(symbols.front());
  }

  void start_from_signature() {
    config_.entry = entry_.name().empty() ? compiled_name() : entry_.expression(point_);
    compile_for({config_.entry});
    config_.signature = signature_of(code_.ptx.symbols.at(0), entry_.parameters());
    const Signature& signature = config_.signature;
    point_.type = requested_.type.value_or(signature.in.value_or(point_.type));
    if (!requested_.accumulate && point_.op == Op::sum && signature.out &&
        size_of(*signature.out) > accumulator_bytes(point_)) {
      point_.accumulate = Accumulate::wide;
    }
    require_types(signature, config_.entry, point_);
  }

  /// What the user said counts before what was seen.
  void adopt(const ObservedAccesses& seen) {
    if (kernel_.items_per_thread != 0) {
      config_.items = kernel_.items_per_thread;
    }
    if (kernel_.grid != 0) {
      config_.strides = true;
      config_.grid = kernel_.grid;
    } else if (kernel_.items_per_thread == 0) {
      guess_coverage(seen);
    }
    const bool of_lesson = config_.lesson != nullptr && seen.output == Output::last_block;
    config_.output =
        kernel_.output.value_or(of_lesson ? config_.output : seen.output.value_or(config_.output));
    if (!kernel_.output) {
      guesses_.emplace_back("the output");
    }
    const bool has_dynamic = code_.ptx.code.find(".extern .shared") != std::string::npos;
    config_.shared_bytes =
        kernel_.shared_bytes.value_or(has_dynamic ? point_.block * accumulator_bytes(point_) : 0);
    if (has_dynamic && !kernel_.shared_bytes) {
      guesses_.emplace_back("the shared memory");
    }
    config_.writes_input = seen.writes_input;
    config_.padded = kernel_.padded;
    config_.one_block = !config_.strides && body_of(code_.ptx).find("%ctaid") == std::string::npos;
  }

  void guess_coverage(const ObservedAccesses& seen) {
    if (seen.strides || seen.items != 0) {
      config_.strides = seen.strides;
      config_.items = seen.strides ? config_.items : seen.items;
    }
    config_.grid = seen.grid;
    guesses_.emplace_back(config_.strides ? "the grid" : "the elements a thread");
  }

  std::string coverage() const {
    if (!config_.strides) {
      return fmt::format("{} element{} a thread", config_.items, config_.items == 1 ? "" : "s");
    }
    return config_.grid != 0 ? fmt::format("a grid of {}", config_.grid)
                             : "a grid-stride loop in as many blocks as run at once";
  }

  std::string call() const {
    if (config_.lesson != nullptr) {
      return fmt::format("{} (like the lesson {})", code_.request.entries.front(),
                         config_.lesson->id);
    }
    return fmt::format("{}({})", config_.entry, join(config_.signature.roles, ", ", [](Role role) {
                         return std::array{"in", "out", "n"}.at(static_cast<size_t>(role));
                       }));
  }

  std::string describe() const {
    std::string text = fmt::format(
        "Launched as {} on {}{}, in blocks of {}{}, with {}, {} dynamic shared memory and {}.",
        printable(call()), id_of(point_.type),
        point_.accumulate == Accumulate::wide ? " with a wide sum" : "", point_.block,
        block_origin_, coverage(),
        config_.shared_bytes == 0 ? "no" : fmt::format("{} bytes of", config_.shared_bytes),
        std::array{"one partial a block", "an atomic result in out[0]",
                   "partials that the last block totals"}
            .at(static_cast<size_t>(config_.output)));
    std::string guessed = entry_.is_open() ? "the template arguments" : "";
    append(guessed, ", ", join(guesses_, ", ", std::identity()));
    for (const auto& [holds, sentence] : std::initializer_list<std::pair<bool, std::string>>{
             {!guessed.empty(), "Guessed: " + guessed + '.'},
             {config_.one_block,
              "As it pays no heed to blockIdx, it takes one block's share at most."},
             {config_.padded && config_.takes_length(), "Its input is padded with the identity."},
             {!config_.takes_length(),
              "As it takes no length, its input is padded with the identity."},
             {config_.lesson == nullptr && code_.request.entries.size() > 1,
              "As it cannot read its own partials, a plain tree finishes them."},
             {config_.writes_input, "Its input is restored after each call, outside the timing."},
             {true, code_.left_out}}) {
      append(text, " ", holds ? sentence : "");
    }
    return text;
  }

  const UserKernel& kernel_;
  const RequestedCase& requested_;
  Entry entry_;
  Case point_;
  UserLaunch config_;
  DeviceCode code_;
  std::string block_origin_;
  std::vector<std::string> guesses_;
};

}  // namespace

ResolvedKernel resolve(const UserKernel& kernel, const RequestedCase& requested) {
  return Resolver(kernel, requested).finish();
}

Trace trace_user_kernel(const UserKernel& kernel, const Case& point, const TraceOptions& options) {
  require_traceable_size(point, options);
  const ResolvedKernel resolved = resolve(kernel, requested_case(point));
  Case named = point;
  named.kernel = kernel.file_name;
  try {
    Trace trace = trace_launchable(resolved.launchable, named, options);
    trace.source = kernel.source;
    trace.notes.insert(trace.notes.begin(), resolved.launched);
    return trace;
  } catch (const Skipped& reason) {
    throw InputError(reason.what());
  }
}

}  // namespace wf::user
