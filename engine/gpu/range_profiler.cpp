#include "engine/gpu/range_profiler.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "engine/compiler/toolkit.hpp"
#include "engine/core/counters.hpp"
#include "engine/text/text.hpp"
#include "engine/text/units.hpp"

#ifdef WARPFOLD_CUPTI
#include <cupti_profiler_host.h>
#include <cupti_range_profiler.h>
#include <cupti_target.h>
#endif

namespace wf {
namespace {

// What the counters are scaled by.
constexpr const char* range_ns = "gpu__time_duration.sum";
constexpr const char* warp_cycles = "smsp__average_warp_latency_per_inst_issued.ratio";

}  // namespace

Counters counters_from(const CuptiValues& values, double seconds) {
  const auto value_of = [&](std::string_view name) {
    const auto found = values.find(name);
    return found == values.end() ? NAN : found->second;
  };
  Counters counters;
  for (const MetricInfo& metric : counter_metrics()) {
    const double scale = metric.counter == CounterKind::load ? value_of(range_ns) * 1e-9 / seconds
                         : metric.counter == CounterKind::stall ? 100 / value_of(warp_cycles)
                                                                : 1;
    if (const double value = value_of(metric.cupti_name) * scale;
        std::isfinite(value) && value >= 0) {
      counters[metric.value] = *whole_text_as<double>(format_rounded(value));
    }
  }
  return counters;
}

#ifdef WARPFOLD_CUPTI

namespace {

/// Never unloaded, since it has hooks in the driver.
const SharedLibrary& cupti() {
  static const auto* const library = new SharedLibrary(load_cupti());
  if (!*library) {
    throw NoCounters("CUPTI was not found; " + how_to_get_cupti());
  }
  return *library;
}

void require_success(CUptiResult result, std::string_view function) {
  if (result == CUPTI_ERROR_INSUFFICIENT_PRIVILEGES ||
      result == CUPTI_ERROR_VIRTUALIZED_DEVICE_INSUFFICIENT_PRIVILEGES) {
    throw NoCounters(std::string(no_counter_rights));
  }
  if (result == CUPTI_ERROR_HARDWARE_BUSY) {
    throw NoCounters("another profiler or monitor, such as DCGM, is using them");
  }
  if (result != CUPTI_SUCCESS) {
    const char* name = "an unknown error";
    cupti().find<decltype(cuptiGetResultString)>("cuptiGetResultString")(result, &name);
    throw NoCounters(fmt::format("{} gave {}", function, name));
  }
}

/// Returns the parameters, in which CUPTI gives its answers.
template <class Function, class Params>
Params call_cupti(const char* name, Params params) {
  auto* function = cupti().find<Function>(name);
  if (function == nullptr) {
    throw NoCounters("this CUPTI is too old; " + how_to_get_cupti());
  }
  require_success(function(&params), name);
  return params;
}

// Each function takes one struct, whose size is a macro named after it.
#define WF_CUPTI(function, Params, ...) \
  call_cupti<decltype(function)>(       \
      #function, Params{.structSize = Params##_STRUCT_SIZE __VA_OPT__(, ) __VA_ARGS__})

/// For clean-up, and for questions that CUPTI answers with an error.
bool succeeds(const std::function<void()>& calls) {
  try {
    calls();
    return true;
  } catch (const NoCounters&) {
    return false;
  }
}

}  // namespace

/// The counters of one chip, scheduled into passes. It needs no GPU.
class MetricSet {
 public:
  MetricSet(const char* chip, const uint8_t* availability)
      : host_(WF_CUPTI(cuptiProfilerHostInitialize, CUpti_Profiler_Host_Initialize_Params,
                       .profilerType = CUPTI_PROFILER_TYPE_RANGE_PROFILER, .pChipName = chip,
                       .pCounterAvailabilityImage = availability)
                  .pHostObject,
              release) {
    std::vector<const char*> wanted = {range_ns, warp_cycles};
    for (const MetricInfo& metric : counter_metrics()) {
      wanted.push_back(metric.cupti_name.data());  // a literal, so it ends in a null
    }
    // One unknown name would spoil the whole set.
    for (const char* name : wanted) {
      if (exists(name)) {
        names.push_back(name);
      } else {
        missing.emplace_back(name);
      }
    }
    // Added one at a time, they would take seven times as many passes.
    WF_CUPTI(cuptiProfilerHostConfigAddMetrics, CUpti_Profiler_Host_ConfigAddMetrics_Params,
             .pHostObject = host_.get(), .ppMetricNames = names.data(), .numMetrics = names.size());
    config.resize(WF_CUPTI(cuptiProfilerHostGetConfigImageSize,
                           CUpti_Profiler_Host_GetConfigImageSize_Params,
                           .pHostObject = host_.get())
                      .configImageSize);
    WF_CUPTI(cuptiProfilerHostGetConfigImage, CUpti_Profiler_Host_GetConfigImage_Params,
             .pHostObject = host_.get(), .configImageSize = config.size(),
             .pConfigImage = config.data());
    passes = WF_CUPTI(cuptiProfilerHostGetNumOfPasses, CUpti_Profiler_Host_GetNumOfPasses_Params,
                      .configImageSize = config.size(), .pConfigImage = config.data())
                 .numOfPasses;
  }

  CuptiValues evaluate(std::span<const uint8_t> data) {
    std::vector<double> figures(names.size());
    WF_CUPTI(cuptiProfilerHostEvaluateToGpuValues, CUpti_Profiler_Host_EvaluateToGpuValues_Params,
             .pHostObject = host_.get(), .pCounterDataImage = data.data(),
             .counterDataImageSize = data.size(), .rangeIndex = 0, .ppMetricNames = names.data(),
             .numMetrics = names.size(), .pMetricValues = figures.data());
    CuptiValues values;
    for (size_t i = 0; i < names.size(); ++i) {
      values[names[i]] = figures[i];
    }
    return values;
  }

  std::vector<const char*> names;
  std::vector<std::string> missing;
  std::vector<uint8_t> config;
  size_t passes = 0;

 private:
  static void release(CUpti_Profiler_Host_Object* host) {
    succeeds([&] {
      WF_CUPTI(cuptiProfilerHostDeinitialize, CUpti_Profiler_Host_Deinitialize_Params,
               .pHostObject = host);
    });
  }

  bool exists(const char* name) const {
    return succeeds([&] {
      WF_CUPTI(cuptiProfilerHostGetMetricProperties, CUpti_Profiler_Host_GetMetricProperties_Params,
               .pHostObject = host_.get(), .pMetricName = name);
    });
  }

  std::unique_ptr<CUpti_Profiler_Host_Object, decltype(&release)> host_;
};

namespace {

CUcontext current_context() {
  const SharedLibrary driver({"libcuda.so.1"});
  auto* get = driver.find<decltype(cuCtxGetCurrent)>("cuCtxGetCurrent");
  CUcontext context = nullptr;
  if (get == nullptr || get(&context) != CUDA_SUCCESS || context == nullptr) {
    throw NoCounters("there is no CUDA context");
  }
  return context;
}

MetricSet metrics_of_device(int device, CUcontext context) {
  WF_CUPTI(cuptiProfilerInitialize, CUpti_Profiler_Initialize_Params);
  const auto ask = [&](std::vector<uint8_t>& image) {
    return WF_CUPTI(cuptiProfilerGetCounterAvailability,
                    CUpti_Profiler_GetCounterAvailability_Params, .ctx = context,
                    .counterAvailabilityImageSize = image.size(),
                    .pCounterAvailabilityImage = image.empty() ? nullptr : image.data())
        .counterAvailabilityImageSize;
  };
  std::vector<uint8_t> availability;
  availability.resize(ask(availability));
  ask(availability);
  return {WF_CUPTI(cuptiDeviceGetChipName, CUpti_Device_GetChipName_Params,
                   .deviceIndex = static_cast<size_t>(device))
              .pChipName,
          availability.data()};
}

/// One range around a whole call, with all its launches. The profiler is on while this lives.
class Collection {
 public:
  Collection(CUcontext context, MetricSet& metrics)
      : profiler_(
            WF_CUPTI(cuptiRangeProfilerEnable, CUpti_RangeProfiler_Enable_Params, .ctx = context)
                .pRangeProfilerObject,
            disable) {
    data_.resize(WF_CUPTI(cuptiRangeProfilerGetCounterDataSize,
                          CUpti_RangeProfiler_GetCounterDataSize_Params,
                          .pRangeProfilerObject = profiler_.get(),
                          .pMetricNames = metrics.names.data(), .numMetrics = metrics.names.size(),
                          .maxNumOfRanges = 1, .maxNumRangeTreeNodes = 1)
                     .counterDataSize);
    WF_CUPTI(cuptiRangeProfilerCounterDataImageInitialize,
             CUpti_RangeProfiler_CounterDataImage_Initialize_Params,
             .pRangeProfilerObject = profiler_.get(), .counterDataSize = data_.size(),
             .pCounterData = data_.data());
    WF_CUPTI(cuptiRangeProfilerSetConfig, CUpti_RangeProfiler_SetConfig_Params,
             .pRangeProfilerObject = profiler_.get(), .configSize = metrics.config.size(),
             .pConfig = metrics.config.data(), .counterDataImageSize = data_.size(),
             .pCounterDataImage = data_.data(), .range = CUPTI_UserRange,
             .replayMode = CUPTI_UserReplay, .maxRangesPerPass = 1, .numNestingLevels = 1,
             .minNestingLevel = 1, .passIndex = 0, .targetNestingLevel = 1);
  }

  /// True after the last pass.
  bool take_pass(PreparedKernel& kernel) {
    bool last = false;
    std::exception_ptr failure;
    kernel.call_in([&](const std::function<void()>& call) {
      try {
        last = profile(call);
      } catch (const NoCounters&) {
        failure = std::current_exception();  // the kernel must first restore its input
      }
    });
    if (failure) {
      std::rethrow_exception(failure);
    }
    return last;
  }

  std::span<const uint8_t> decoded() {
    WF_CUPTI(cuptiRangeProfilerDecodeData, CUpti_RangeProfiler_DecodeData_Params,
             .pRangeProfilerObject = profiler_.get());
    return data_;
  }

 private:
  static void disable(CUpti_RangeProfiler_Object* profiler) {
    succeeds([&] {
      WF_CUPTI(cuptiRangeProfilerDisable, CUpti_RangeProfiler_Disable_Params,
               .pRangeProfilerObject = profiler);
    });
  }

  bool profile(const std::function<void()>& call) const {
    WF_CUPTI(cuptiRangeProfilerStart, CUpti_RangeProfiler_Start_Params,
             .pRangeProfilerObject = profiler_.get());
    WF_CUPTI(cuptiRangeProfilerPushRange, CUpti_RangeProfiler_PushRange_Params,
             .pRangeProfilerObject = profiler_.get(), .pRangeName = "call");
    call();
    WF_CUPTI(cuptiRangeProfilerPopRange, CUpti_RangeProfiler_PopRange_Params,
             .pRangeProfilerObject = profiler_.get());
    return WF_CUPTI(cuptiRangeProfilerStop, CUpti_RangeProfiler_Stop_Params,
                    .pRangeProfilerObject = profiler_.get())
               .isAllPassSubmitted != 0;
  }

  std::vector<uint8_t> data_;  // outlives the profiler, which writes to it
  std::unique_ptr<CUpti_RangeProfiler_Object, decltype(&disable)> profiler_;
};

}  // namespace

class RangeProfiler::Session {
 public:
  explicit Session(int device) : metrics_(metrics_of_device(device, context_)) {}

  CuptiValues read(PreparedKernel& kernel) {
    Collection collection(context_, metrics_);
    for (size_t pass = 0; pass < 2 * metrics_.passes; ++pass) {
      if (collection.take_pass(kernel)) {
        return metrics_.evaluate(collection.decoded());
      }
    }
    throw NoCounters("CUPTI did not finish its passes");
  }

 private:
  CUcontext context_ = current_context();
  MetricSet metrics_;
};

std::map<std::string, ChipSupport> chip_support() {
  const auto known =
      WF_CUPTI(cuptiProfilerHostGetSupportedChips, CUpti_Profiler_Host_GetSupportedChips_Params);
  std::map<std::string, ChipSupport> chips;
  for (const char* chip : std::span(known.ppChipNames, known.numChips)) {
    if (!std::string_view(chip).starts_with("GV")) {
      const MetricSet metrics(chip, nullptr);
      chips[chip] = {metrics.missing, metrics.passes};
    }
  }
  return chips;
}

#undef WF_CUPTI
#else

constexpr const char* built_without_cupti = "this Warpfold was built without CUPTI's headers";

class RangeProfiler::Session {
 public:
  explicit Session(int /*device*/) { throw NoCounters(built_without_cupti); }
  static CuptiValues read(PreparedKernel& /*kernel*/) { return {}; }
};

std::map<std::string, ChipSupport> chip_support() {
  throw NoCounters(built_without_cupti);
}

#endif

Counters RangeProfiler::read(PreparedKernel& kernel, double seconds) {
  if (!session_ && failure_.empty()) {
    try {
      session_ = std::make_shared<Session>(device_);
    } catch (const NoCounters& reason) {
      failure_ = reason.what();
    }
  }
  if (!session_) {
    throw NoCounters(failure_);
  }
  Counters counters = counters_from(session_->read(kernel), seconds);
  if (counters.empty()) {
    throw NoCounters("CUPTI gave no values");
  }
  return counters;
}

}  // namespace wf
