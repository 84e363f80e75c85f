#include "harness/cuda/counters.hpp"

#include "harness/core/errors.hpp"

#if !__has_include(<cupti_range_profiler.h>)

opsweep::CountedTraffic opsweep::count_traffic(const std::function<void()>&, const std::function<void()>&) {
  throw Unsupported("opsweep was built with a toolkit that lacks CUPTI; install that, and build again");
}

#else

#include <cupti_profiler_host.h>
#include <cupti_profiler_target.h>
#include <cupti_range_profiler.h>
#include <cupti_target.h>
#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <memory>
#include <vector>

#include "harness/cuda/driver.hpp"
#include "harness/module/toolkit.hpp"

namespace opsweep {
namespace {

void* open_cupti() {
  try {
    return dlopen(toolkit().cupti.c_str(), RTLD_NOW);
  } catch (const Unsupported&) {
    return nullptr;
  }
}

template <class Function>
Function* cupti_function(const char* name) {
  static void* const library = open_cupti();
  void* function = library != nullptr ? dlsym(library, name) : nullptr;
  if (function == nullptr)
    throw Unsupported("CUPTI 12.6 or later was not found; set CUDA_HOME to a toolkit that has it");
  return reinterpret_cast<Function*>(function);
}

/// Gives the parameters back, with what the call has written to them.
template <class Parameters>
Parameters call_cupti(const char* name, Parameters parameters) {
  const CUptiResult status = cupti_function<CUptiResult(Parameters*)>(name)(&parameters);
  if (status == CUPTI_SUCCESS) return parameters;
  if (status == CUPTI_ERROR_INSUFFICIENT_PRIVILEGES) {
    throw Unsupported(
        "the driver lets only administrators read them; ask for its module option "
        "NVreg_RestrictProfilingToAdminUsers=0, or in a container for the capability SYS_ADMIN");
  }
  const char* cause = "an unknown error";
  cupti_function<decltype(cuptiGetResultString)>("cuptiGetResultString")(status, &cause);
  throw Unsupported(
      fmt::format("{} gave {}; stop any other profiler or monitor of this GPU, such as DCGM", name, cause));
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a type and its members.
#define OPSWEEP_CUPTI(function, Parameters, ...) \
  call_cupti(#function, Parameters{.structSize = Parameters##_STRUCT_SIZE __VA_OPT__(, ) __VA_ARGS__})
// NOLINTEND(bugprone-macro-parentheses)

/// Metrics that can be asked for together: which counters they need, and how they follow from those.
class MetricPair {
 public:
  using Names = std::array<const char*, 2>;

  Names names;
  std::vector<std::uint8_t> configuration;

  MetricPair(CUcontext context, Names metrics) : names(metrics) {
    OPSWEEP_CUPTI(cuptiProfilerInitialize, CUpti_Profiler_Initialize_Params);
    const auto availability = [&](std::vector<std::uint8_t>& image) {
      return OPSWEEP_CUPTI(cuptiProfilerGetCounterAvailability, CUpti_Profiler_GetCounterAvailability_Params,
                           .ctx = context, .counterAvailabilityImageSize = image.size(),
                           .pCounterAvailabilityImage = image.data())
          .counterAvailabilityImageSize;
    };
    available_.resize(availability(available_));
    availability(available_);
    host_ = OPSWEEP_CUPTI(
                cuptiProfilerHostInitialize, CUpti_Profiler_Host_Initialize_Params,
                .profilerType = CUPTI_PROFILER_TYPE_RANGE_PROFILER,
                .pChipName = OPSWEEP_CUPTI(cuptiDeviceGetChipName, CUpti_Device_GetChipName_Params).pChipName,
                .pCounterAvailabilityImage = available_.data())
                .pHostObject;
    OPSWEEP_CUPTI(cuptiProfilerHostConfigAddMetrics, CUpti_Profiler_Host_ConfigAddMetrics_Params,
                  .pHostObject = host_, .ppMetricNames = names.data(), .numMetrics = names.size());
    configuration.resize(OPSWEEP_CUPTI(cuptiProfilerHostGetConfigImageSize,
                                       CUpti_Profiler_Host_GetConfigImageSize_Params, .pHostObject = host_)
                             .configImageSize);
    OPSWEEP_CUPTI(cuptiProfilerHostGetConfigImage, CUpti_Profiler_Host_GetConfigImage_Params,
                  .pHostObject = host_, .configImageSize = configuration.size(),
                  .pConfigImage = configuration.data());
  }

  std::array<double, 2> evaluate(const std::vector<std::uint8_t>& counters) {
    std::array<double, 2> values{};
    OPSWEEP_CUPTI(cuptiProfilerHostEvaluateToGpuValues, CUpti_Profiler_Host_EvaluateToGpuValues_Params,
                  .pHostObject = host_, .pCounterDataImage = counters.data(),
                  .counterDataImageSize = counters.size(), .ppMetricNames = names.data(),
                  .numMetrics = names.size(), .pMetricValues = values.data());
    return values;
  }

 private:
  std::vector<std::uint8_t> available_;
  CUpti_Profiler_Host_Object* host_ = nullptr;
};

/// Other programs can have the counters again once it is gone.
using Profiler = std::unique_ptr<CUpti_RangeProfiler_Object, void (*)(CUpti_RangeProfiler_Object*)>;

Profiler profiler_for(CUcontext context) {
  return {OPSWEEP_CUPTI(cuptiRangeProfilerEnable, CUpti_RangeProfiler_Enable_Params, .ctx = context)
              .pRangeProfilerObject,
          [](CUpti_RangeProfiler_Object* profiler) {
            CUpti_RangeProfiler_Disable_Params parameters{CUpti_RangeProfiler_Disable_Params_STRUCT_SIZE,
                                                          nullptr, profiler};
            cupti_function<decltype(cuptiRangeProfilerDisable)>("cuptiRangeProfilerDisable")(&parameters);
          }};
}

std::array<double, 2> count_pair(CUcontext context, MetricPair& metrics, const std::function<void()>& prepare,
                                 const std::function<void()>& work) {
  const Profiler profiler = profiler_for(context);

// NOLINTNEXTLINE(bugprone-macro-parentheses): the arguments are parts of names, and members.
#define OPSWEEP_PROFILER(verb, ...)                                            \
  OPSWEEP_CUPTI(cuptiRangeProfiler##verb, CUpti_RangeProfiler_##verb##_Params, \
                .pRangeProfilerObject = profiler.get() __VA_OPT__(, ) __VA_ARGS__)

  std::vector<std::uint8_t> counters(
      OPSWEEP_PROFILER(GetCounterDataSize, .pMetricNames = metrics.names.data(),
                       .numMetrics = metrics.names.size(), .maxNumOfRanges = 1, .maxNumRangeTreeNodes = 1)
          .counterDataSize);
  OPSWEEP_CUPTI(cuptiRangeProfilerCounterDataImageInitialize,
                CUpti_RangeProfiler_CounterDataImage_Initialize_Params,
                .pRangeProfilerObject = profiler.get(), .counterDataSize = counters.size(),
                .pCounterData = counters.data());
  OPSWEEP_PROFILER(SetConfig, .configSize = metrics.configuration.size(),
                   .pConfig = metrics.configuration.data(), .counterDataImageSize = counters.size(),
                   .pCounterDataImage = counters.data(), .range = CUPTI_UserRange,
                   .replayMode = CUPTI_UserReplay, .maxRangesPerPass = 1, .numNestingLevels = 1,
                   .minNestingLevel = 1, .targetNestingLevel = 1);
  do {
    prepare();
    OPSWEEP_PROFILER(Start);
    OPSWEEP_PROFILER(PushRange, .pRangeName = "run");
    work();
    OPSWEEP_PROFILER(PopRange);
  } while (OPSWEEP_PROFILER(Stop).isAllPassSubmitted == 0);
  OPSWEEP_PROFILER(DecodeData);
  return metrics.evaluate(counters);
}

}  // namespace

CountedTraffic count_traffic(const std::function<void()>& prepare, const std::function<void()>& work) {
  CUcontext context = nullptr;
  check(OPSWEEP_DRIVER(cuCtxGetCurrent)(&context), "find the context");
  // CUPTI refuses to set the link's counters up beside the others.
  static MetricPair memory(context, {"dram__bytes.sum", "lts__t_sector_hit_rate.pct"});
  static MetricPair link(context, {"pcie__read_bytes.sum", "pcie__write_bytes.sum"});
  const auto [dram_bytes, hit_percent] = count_pair(context, memory, prepare, work);
  const auto [read, written] = count_pair(context, link, prepare, work);
  // Hits and accesses come from different passes.
  return {dram_bytes, read + written, std::min(hit_percent / 100, 1.0)};
}

}  // namespace opsweep

#endif
