#include "engine/own/inspect.hpp"

#include <algorithm>
#include <deque>

#include "engine/model/text.hpp"
#include "engine/own/compiler_log.hpp"
#include "engine/own/trials.hpp"

namespace wf::own {
namespace {

void refuse_by_log(Inspection& inspection, const OwnKernel& kernel) {
  inspection.findings = read_log(inspection.log, kernel);
  const auto error = std::ranges::find(inspection.findings, Severity::error, &Finding::severity);
  if (error == inspection.findings.end()) {  // NVRTC is missing, or the log is of another kind
    inspection.summary = join(split(inspection.log, '\n'), " ", printable);
    inspection.findings.push_back({Severity::error, 0, inspection.summary});
  } else {
    inspection.summary = "it does not compile: " + error->text;
    // The compiler's own advice, such as which package has CUDA's headers, comes before its log.
    if (const std::string_view first = split(inspection.log, '\n').front();
        first.find(": error") == std::string_view::npos &&
        first.find("): ") == std::string_view::npos) {
      inspection.findings.push_back({Severity::note, 0, printable(first)});
    }
  }
}

Inspected inspect_anew(const OwnKernel& kernel, const Wish& wish) {
  Inspected result;
  Inspection& inspection = result.inspection;
  try {
    Settled settled = settle(kernel, wish);
    inspection.launched = settled.launched;
    inspection.point = settled.point;
    inspection.point.n = settled.point.block * settled.shape.items;
    inspection.log = settled.ptx.log;
    inspection.findings = read_log(inspection.log, kernel);
    run_trials(settled, inspection);
    inspection.ptx = std::move(settled.ptx.code);
    result.launchable = std::move(settled.launchable);
  } catch (const CompileError& error) {
    inspection.log = error.what();
    refuse_by_log(inspection, kernel);
  } catch (const std::runtime_error& error) {  // an InputError, or Skipped at every length
    inspection.soundness = Soundness::refused;
    inspection.summary = error.what();
    inspection.findings = {{Severity::error, 0, error.what()}};
  }
  std::ranges::stable_sort(inspection.findings, std::greater(), &Finding::severity);
  return result;
}

struct Remembered {
  OwnKernel kernel;
  Wish wish;
  std::shared_ptr<const Inspected> result;
};

}  // namespace

std::shared_ptr<const Inspected> inspect(const OwnKernel& kernel, const Wish& wish) {
  // A sweep asks again at every size, for each of its types and block sizes.
  constexpr size_t most = 512;
  thread_local std::deque<Remembered> memory;

  OwnKernel key = kernel;
  key.forced = false;
  key.launched.clear();
  key.warning.clear();
  for (const Remembered& known : memory) {
    const Inspection& found = known.result->inspection;
    const bool fulfils = found.soundness != Soundness::refused && wish_for(found.point) == wish;
    if ((known.wish == wish || fulfils) && known.kernel == key) {
      return known.result;
    }
  }
  // The answers for other sources are of no more use.
  std::erase_if(memory, [&](const Remembered& known) {
    return known.kernel.id == key.id && known.kernel != key;
  });
  memory.resize(std::min(memory.size(), most));
  auto result = std::make_shared<const Inspected>(inspect_anew(key, wish));
  memory.push_front({std::move(key), wish, result});
  return result;
}

}  // namespace wf::own
