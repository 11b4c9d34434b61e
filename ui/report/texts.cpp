// A report's prose: the kernels, the method, the GPU and the versions.
#include <algorithm>
#include <span>

#include <fmt/core.h>

#include "engine/core/catalogue.hpp"
#include "engine/session/lesson.hpp"
#include "engine/text/text.hpp"
#include "engine/text/units.hpp"
#include "ui/report/html.hpp"
#include "ui/report/sections.hpp"

namespace wf::reporting {
namespace {

std::string user_kernel_html(const UserKernel& kernel) {
  std::string text =
      html::element("h3", kernel.id) +
      html::facts(
          {{"File", kernel.file_name}, {"Entry", kernel.entry}, {"Launch", kernel.launched}}) +
      html::element(R"(p class="alarm")", kernel.warning) + html::source_code(kernel.source);
  for (const Header& header : kernel.headers) {
    text += html::element("h4", header.name) + html::source_code(header.text);
  }
  return text;
}

std::string lesson_html(const KernelInfo& kernel) {
  return html::element("h3", fmt::format("{} ({})", kernel_name(kernel.id), kernel.id)) +
         html::from_markdown(lesson_text(kernel.id).value_or("")) + "<details>" +
         html::element("summary", "Source in this version of Warpfold: " + kernel.source_path()) +
         html::source_code(kernel.source()) + "</details>\n";
}

std::string timing_html(const Run& run) {
  const auto any = [&](auto test) { return std::ranges::any_of(run.points, test); };
  const auto when = [](bool present, const char* text) { return present ? text : ""; };
  const bool on_device = any([](auto& m) { return m.device_time.has_value(); });
  return html::facts(
      {{"Checks",
        "Each point was checked against an exact reference on the host, before and after it was "
        "timed. The check uses inputs whose result does not depend on the order of operations. The "
        "error is |result − exact| / |exact| on the timed input."},
       {"Device time",
        when(on_device,
             "The time between two CUDA events. The events and the work are queued while a "
             "blocking kernel holds the stream, so launch latency is excluded. It includes all "
             "passes and timed copies, but not compiling or allocating scratch memory.")},
       {"Call time",
        "The wall-clock time until the result is on the host. CPU kernels, Thrust and pageable "
        "copies have only a call time, which is marked † among device times. A ratio never mixes "
        "the two clocks."},
       {"Cold cache",
        when(any([](auto& m) { return m.point.cache == Cache::cold; }),
             "Before each sample the input is driven out of the cache: on the GPU by reading a "
             "buffer of four times L2, and on the CPU by flushing it.")},
       {"Hot cache", when(any([](auto& m) { return m.point.cache == Cache::hot; }),
                          "The kernel runs once just before each sample. An input that fits L2 is "
                          "marked as cached, and can exceed the peak.")},
       {"Samples",
        "Kernels that share an input take turns, until their medians are steady or the point has "
        "used its time. Charts show the median and the quartiles."},
       {"Rates",
        "Bandwidth is the input's bytes divided by the time, in 10⁹ B/s. The peak is the peak "
        "bandwidth "
        "of "
        "the GPU's memory, or the measured rate of a pinned copy for data that crosses the "
        "bus."}});
}

std::string sweep_text(const Sweep& sweep) {
  return join(sweep_options(), " ", [&](const SweepOption& option) {
    const std::string value = option.spell(sweep);
    constexpr size_t longest = 300;  // a list of sizes or of the user's numbers can fill pages
    return value == option.spell(Sweep())
               ? std::string()
               : fmt::format("--{} {}{}", option.name, value.substr(0, longest),
                             value.size() > longest ? "…" : "");
  });
}

}  // namespace

std::string kernels_section(const RunPtr& run) {
  std::string text;
  for (const UserKernel& kernel : run->user_kernels) {
    text += user_kernel_html(kernel);
  }
  for (const KernelInfo& kernel : catalogue()) {
    // Another tool's benchmark may share a name with one of these, and nothing else.
    const auto is_it = [&](const Measurement& m) {
      return !m.imported && m.point.kernel == kernel.id;
    };
    text += std::ranges::any_of(run->points, is_it) ? lesson_html(kernel) : "";
  }
  return text;
}

std::string method_section(const Run& run) {
  if (run.origin == Origin::imported) {
    const bool imported = std::ranges::any_of(run.points, [](auto& m) { return bool(m.imported); });
    return html::element(
        "p", imported
                 ? fmt::format("{} measured these points, by its own method. Warpfold has "
                               "checked no result, and gives only the rates that the file has.",
                               run.imported_from)
                 : "These points were read from a table, which has no samples. Their times and "
                   "statuses are copied from it.");
  }
  constexpr size_t most_sweeps = 40;
  std::string sweeps = join(std::span(run.sweeps).first(std::min(run.sweeps.size(), most_sweeps)),
                            "\n", [](const Sweep& sweep) { return printable(sweep_text(sweep)); });
  append(sweeps, "\n", run.sweeps.size() > most_sweeps ? "…" : "");
  return timing_html(run) + (sweeps.empty()
                                 ? ""
                                 : html::element("p", "The sweep, as options of 'warpfold run':") +
                                       html::preformatted(sweeps));
}

std::string machine_section(const Run& run) {
  const GpuInfo gpu = run.gpu.value_or(GpuInfo());
  const Platform& platform = run.platform;
  const auto known = [](auto number, std::string text) {
    return number > 0 ? std::move(text) : "";
  };
  std::string cpu = platform.cpu;
  append(cpu, ", ", known(platform.cpu_threads, fmt::format("{} threads", platform.cpu_threads)));
  return html::facts(
      {{"GPU", gpu.name},
       {"Compute capability",
        known(gpu.compute_capability,
              fmt::format("{}.{}", gpu.compute_capability / 10, gpu.compute_capability % 10))},
       {"Multiprocessors", known(gpu.multiprocessors, std::to_string(gpu.multiprocessors))},
       {"Memory", known(gpu.memory_bytes, format_bytes(gpu.memory_bytes))},
       {"L2 cache", known(gpu.l2_bytes, format_bytes(gpu.l2_bytes))},
       {"Peak bandwidth", known(gpu.peak_gb_s, format_figure(gpu.peak_gb_s) + " GB/s")},
       {"CPU", cpu},
       {"Driver", platform.driver},
       {"CUDA", platform.toolkit},
       {"CUB", platform.cub},
       {"Warpfold", platform.program},
       {"Imported from", run.imported_from},
       {"Date", run.date}});
}

}  // namespace wf::reporting
