#include "engine/user/inspect.hpp"

#include <algorithm>
#include <deque>

#include "engine/text/text.hpp"
#include "engine/user/compiler_log.hpp"
#include "engine/user/trials.hpp"

namespace wf::user {
namespace {

void refuse_by_log(Inspection& inspection, const UserKernel& kernel) {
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

Inspected inspect_anew(const UserKernel& kernel, const RequestedCase& requested) {
  Inspected result;
  Inspection& inspection = result.inspection;
  try {
    ResolvedKernel resolved = resolve(kernel, requested);
    inspection.launched = resolved.launched;
    inspection.point = resolved.point;
    inspection.point.n = resolved.point.block * resolved.config.items;
    inspection.log = resolved.ptx.log;
    inspection.findings = read_log(inspection.log, kernel);
    run_trials(resolved, inspection);
    inspection.ptx = std::move(resolved.ptx.code);
    result.launchable = std::move(resolved.launchable);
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
  UserKernel kernel;
  RequestedCase requested;
  std::shared_ptr<const Inspected> result;
};

}  // namespace

std::shared_ptr<const Inspected> inspect(const UserKernel& kernel, const RequestedCase& requested) {
  // A sweep asks again at every size, for each of its types and block sizes.
  constexpr size_t most = 512;
  thread_local std::deque<Remembered> memory;

  UserKernel key = kernel;
  key.forced = false;
  key.launched.clear();
  key.warning.clear();
  for (const Remembered& known : memory) {
    const Inspection& found = known.result->inspection;
    const bool fulfils =
        found.soundness != Soundness::refused && requested_case(found.point) == requested;
    if ((known.requested == requested || fulfils) && known.kernel == key) {
      return known.result;
    }
  }
  // The answers for other sources are of no more use.
  std::erase_if(memory, [&](const Remembered& known) {
    return known.kernel.id == key.id && known.kernel != key;
  });
  memory.resize(std::min(memory.size(), most));
  auto result = std::make_shared<const Inspected>(inspect_anew(key, requested));
  memory.push_front({std::move(key), requested, result});
  return result;
}

}  // namespace wf::user
