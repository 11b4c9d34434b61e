#include "engine/own/settle.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "engine/model/accumulator.hpp"
#include "engine/model/errors.hpp"
#include "engine/model/sweep.hpp"
#include "engine/model/text.hpp"
#include "engine/own/device_code.hpp"
#include "engine/own/entry.hpp"
#include "engine/own/habits.hpp"
#include "engine/simulator/simulator.hpp"

namespace wf::own {
namespace {

class Settler {
 public:
  Settler(const OwnKernel& kernel, const Wish& wish)
      : kernel_(kernel), wish_(wish), entry_(kernel) {
    choose_point();
    shape_.lesson = entry_.lesson();
    if (shape_.lesson != nullptr) {
      start_from_lesson();
    } else {
      start_from_signature();
    }
    Habits seen = watch(shape_, point_, code_);
    if (const Signature& found = shape_.signature; shape_.lesson == nullptr && seen.writes_input &&
                                                   !seen.reads_input && found.in == found.out) {
      swap_pointers(shape_.signature);
      seen = watch(shape_, point_, code_);
    }
    adopt(seen);
  }

  Settled finish() && {
    if (const auto entries = entries_for(shape_, point_); entries != code_.request.entries) {
      compile_for(entries);
    }
    if (code_.ptx.code.find(".attribute(.managed)") != std::string::npos) {
      throw InputError(
          "a __managed__ variable would escape the limit on managed memory; make it "
          "__device__");
    }
    Launchable launchable = make_launchable(shape_, point_, code_.request);
    std::string launched = describe();
    const bool reads_grid_size = body_of(code_.ptx).find("%nctaid") != std::string::npos;
    return {point_,
            shape_,
            std::move(launchable),
            std::move(code_.ptx),
            reads_grid_size,
            std::move(launched)};
  }

 private:
  void choose_point() {
    if (wish_.op == Op::sort) {
      throw InputError("a kernel of your own cannot be a sort");
    }
    point_.kernel = kernel_.id;
    point_.op = wish_.op;
    point_.type = wish_.type.value_or(default_type(wish_.op));
    point_.accumulate = wish_.accumulate.value_or(Accumulate::native);
    const auto hint = entry_.block();
    point_.block = wish_.block.value_or(hint ? hint->threads : Sweep().blocks.front());
    if (hint && point_.block == hint->threads) {
      block_origin_ = fmt::format(" (from {})", printable(hint->origin));
    } else if (hint) {
      block_origin_ = fmt::format(" (though {} has {})", printable(hint->origin), hint->threads);
    }
    if (!hint && !wish_.block) {
      guesses_.emplace_back("the block size");
    }
    if (point_.block == 0 || point_.block > 1024) {
      throw InputError(fmt::format("a block has 1 to 1024 threads, not {}", point_.block));
    }
  }

  void compile_for(const std::vector<std::string>& entries) {
    OwnKernel kernel = kernel_;
    if (shape_.lesson == nullptr && entries.size() > 1) {
      kernel.source += "\n#include \"common/finish.cuh\"\n";
    }
    code_ = compile_device_code(kernel, entries);
  }

  void start_from_lesson() {
    const KernelInfo& lesson = *shape_.lesson;
    Case probe = point_;
    probe.chunk_bytes = Sweep().chunks.front();
    if (const std::string reason = why_unsupported(lesson, probe); !reason.empty()) {
      throw InputError(fmt::format("it is launched as {} is, and {}", lesson.id, reason));
    }
    shape_.entry = entry_.name();
    shape_.items = lesson.shape.loads * (lesson.shape.vector_loads ? 16 / size_of(point_.type) : 1);
    shape_.strides = lesson.shape.grid_stride;
    shape_.output = lesson.shape.finish == Finish::atomic ? Output::atomic : Output::partials;
    compile_for(entries_for(shape_, point_));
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
    shape_.entry = entry_.name().empty() ? compiled_name() : entry_.expression(point_);
    compile_for({shape_.entry});
    shape_.signature = signature_of(code_.ptx.symbols.at(0), entry_.parameters());
    const Signature& signature = shape_.signature;
    point_.type = wish_.type.value_or(signature.in.value_or(point_.type));
    if (!wish_.accumulate && point_.op == Op::sum && signature.out &&
        size_of(*signature.out) > accumulator_bytes(point_)) {
      point_.accumulate = Accumulate::wide;
    }
    require_types(signature, shape_.entry, point_);
  }

  /// What the user said counts before what was seen.
  void adopt(const Habits& seen) {
    if (kernel_.items_per_thread != 0) {
      shape_.items = kernel_.items_per_thread;
    }
    if (kernel_.grid != 0) {
      shape_.strides = true;
      shape_.grid = kernel_.grid;
    } else if (kernel_.items_per_thread == 0) {
      guess_coverage(seen);
    }
    const bool of_lesson = shape_.lesson != nullptr && seen.output == Output::last_block;
    shape_.output =
        kernel_.output.value_or(of_lesson ? shape_.output : seen.output.value_or(shape_.output));
    if (!kernel_.output) {
      guesses_.emplace_back("the output");
    }
    const bool has_dynamic = code_.ptx.code.find(".extern .shared") != std::string::npos;
    shape_.shared_bytes =
        kernel_.shared_bytes.value_or(has_dynamic ? point_.block * accumulator_bytes(point_) : 0);
    if (has_dynamic && !kernel_.shared_bytes) {
      guesses_.emplace_back("the shared memory");
    }
    shape_.writes_input = seen.writes_input;
    shape_.padded = kernel_.padded;
    shape_.one_block = !shape_.strides && body_of(code_.ptx).find("%ctaid") == std::string::npos;
  }

  void guess_coverage(const Habits& seen) {
    if (seen.strides || seen.items != 0) {
      shape_.strides = seen.strides;
      shape_.items = seen.strides ? shape_.items : seen.items;
    }
    shape_.grid = seen.grid;
    guesses_.emplace_back(shape_.strides ? "the grid" : "the elements a thread");
  }

  std::string coverage() const {
    if (!shape_.strides) {
      return fmt::format("{} element{} a thread", shape_.items, shape_.items == 1 ? "" : "s");
    }
    return shape_.grid != 0 ? fmt::format("a grid of {}", shape_.grid)
                            : "a grid-stride loop in as many blocks as run at once";
  }

  std::string call() const {
    if (shape_.lesson != nullptr) {
      return fmt::format("{} (like the lesson {})", code_.request.entries.front(),
                         shape_.lesson->id);
    }
    return fmt::format("{}({})", shape_.entry, join(shape_.signature.roles, ", ", [](Role role) {
                         return std::array{"in", "out", "n"}.at(static_cast<size_t>(role));
                       }));
  }

  std::string describe() const {
    std::string text = fmt::format(
        "Launched as {} on {}{}, in blocks of {}{}, with {}, {} dynamic shared memory and {}.",
        printable(call()), id_of(point_.type),
        point_.accumulate == Accumulate::wide ? " with a wide sum" : "", point_.block,
        block_origin_, coverage(),
        shape_.shared_bytes == 0 ? "no" : fmt::format("{} bytes of", shape_.shared_bytes),
        std::array{"one partial a block", "an atomic result in out[0]",
                   "partials that the last block totals"}
            .at(static_cast<size_t>(shape_.output)));
    std::string guessed = entry_.is_open() ? "the template arguments" : "";
    append(guessed, ", ", join(guesses_, ", ", std::identity()));
    for (const auto& [holds, sentence] : std::initializer_list<std::pair<bool, std::string>>{
             {!guessed.empty(), "Guessed: " + guessed + '.'},
             {shape_.one_block,
              "As it pays no heed to blockIdx, it takes one block's share at most."},
             {shape_.padded && shape_.takes_length(), "Its input is padded with the identity."},
             {!shape_.takes_length(),
              "As it takes no length, its input is padded with the identity."},
             {shape_.lesson == nullptr && code_.request.entries.size() > 1,
              "As it cannot read its own partials, a plain tree finishes them."},
             {shape_.writes_input, "Its input is restored after each call, outside the timing."},
             {true, code_.left_out}}) {
      append(text, " ", holds ? sentence : "");
    }
    return text;
  }

  const OwnKernel& kernel_;
  const Wish& wish_;
  Entry entry_;
  Case point_;
  LaunchShape shape_;
  DeviceCode code_;
  std::string block_origin_;
  std::vector<std::string> guesses_;
};

}  // namespace

Settled settle(const OwnKernel& kernel, const Wish& wish) {
  return Settler(kernel, wish).finish();
}

Trace trace_own_kernel(const OwnKernel& kernel, const Case& point, const TraceOptions& options) {
  require_traceable_size(point, options);
  const Settled settled = settle(kernel, wish_for(point));
  Case named = point;
  named.kernel = kernel.file_name;
  try {
    Trace trace = trace_launchable(settled.launchable, named, options);
    trace.source = kernel.source;
    trace.notes.insert(trace.notes.begin(), settled.launched);
    return trace;
  } catch (const Skipped& reason) {
    throw InputError(reason.what());
  }
}

}  // namespace wf::own
