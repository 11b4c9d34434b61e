#include "ui/views/edit/estimate_pane.hpp"

#include <algorithm>

#include "engine/core/axes.hpp"
#include "engine/formats/built_in.hpp"
#include "engine/text/errors.hpp"
#include "ui/charts/chart_view.hpp"
#include "ui/session/kernel_copy.hpp"
#include "ui/widgets/controls.hpp"

namespace wf {
namespace {

/// The latest few that did the same job, and then the new one.
std::vector<EstimatedKernel> with_estimate(std::vector<EstimatedKernel> kernels,
                                           EstimatedKernel newest) {
  constexpr std::ptrdiff_t most_earlier = 3;
  const auto job_of = [](const EstimatedKernel& kernel) {
    return InputSpec(without_size(kernel.rows.at(0).estimate.point));
  };
  std::erase_if(kernels, [&](const EstimatedKernel& earlier) {
    return earlier.name == newest.name || job_of(earlier) != job_of(newest);
  });
  kernels.erase(kernels.begin(), kernels.end() - std::min(std::ssize(kernels), most_earlier));
  kernels.push_back(std::move(newest));
  return kernels;
}

}  // namespace

EstimatePane::EstimatePane() : chart_(new ChartView(selection_)) {
  auto* bar = new QToolBar;
  gpu_ = add_field<QComboBox>(*bar, "estimate-gpu", "Estimate for",
                              "The GPU whose recorded runs the model was fitted to", 4);
  for (const RecordedRun& run : recordings()) {
    if (gpu_->findData(shown(run.gpu)) < 0) {
      gpu_->addItem(shown(run.gpu).toUpper(), shown(run.gpu));
    }
  }
  connect(gpu_, &QComboBox::activated, this, [this] {
    shown_.clear();
    ask_again();
  });
  chart_->setObjectName("estimate");
  stack({bar, chart_}, chart_, this);
}

Tracer::Job EstimatePane::job_for(const Attempt& attempt) {
  if (chart_->chart().plots.empty()) {
    show_text("Estimating…");
  }
  return [this, attempt, earlier = shown_,
          gpu = gpu_->currentData().toString().toStdString()](const StopFlag& stop) {
    UserKernel kernel = attempt.kernel;
    kernel.architecture = 0;  // it is the GPU's
    const CommandOutput output =
        run_on_kernel({"estimate", "--format=json", "--gpu=" + gpu}, kernel, attempt.sweep, stop);
    if (output.printed.empty() || stop) {
      throw InputError("No estimate: " + output.problem.toStdString());
    }
    auto kernels = with_estimate(earlier, {kernel.id, estimates_from_json(output.printed)});
    const std::vector<std::string>& baselines = attempt.sweep.kernels;
    auto chart = std::make_shared<const Chart>(
        describe_estimates(kernels, gpu, baselines.empty() ? "" : baselines.front()));
    return [this, kernels, chart] {
      shown_ = kernels;
      chart_->set_chart(chart);
    };
  };
}

void EstimatePane::show_text(const QString& text) {
  chart_->set_chart(std::make_shared<const Chart>(Chart{.blank = text.toStdString()}));
}

std::optional<Figure> EstimatePane::figure() const {
  return chart_->chart().plots.empty() ? std::nullopt : std::optional(chart_->figure());
}

void EstimatePane::set_scale(double scale) {
  chart_->set_scale(scale);
}

}  // namespace wf
