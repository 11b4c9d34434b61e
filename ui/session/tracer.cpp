#include "ui/session/tracer.hpp"

#include <QStringList>
#include <algorithm>
#include <utility>

#include "engine/formats/trace_json.hpp"
#include "engine/text/text.hpp"
#include "ui/widgets/strings.hpp"

namespace wf {
namespace {

/// Each value is joined to its option, so that "-5" or an odd file name is never taken for one.
std::vector<std::string> command_for(const TraceRequest& request) {
  std::vector<std::string> words = {sibling_program("warpfold"), "trace", "--format=json"};
  const auto add = [&](bool wanted, const char* option, std::string_view value) {
    if (wanted) {
      words.push_back(std::string(option).append(value));
    }
  };
  const bool from_file = !request.file.path.empty();
  add(from_file, "--source=", request.file.path);
  add(!from_file, "--kernel=", request.kernel);
  add(true, "--op=", id_of(request.op));
  add(request.type.has_value(), "--type=", id_of(request.type.value_or(Type::i32)));
  add(true, "--block=", std::to_string(request.block));
  add(request.n > 0, "--sizes=", std::to_string(request.n));
  add(!request.values.empty(), "--values=", request.values);
  add(request.steps, "--steps", "");
  add(request.debug_ptx, "--debug-ptx", "");
  words.insert(words.end(), request.file.options.begin(), request.file.options.end());
  return words;
}

/// Keeps the lines apart, as a compiler's messages need.
QString message_of(const std::exception& error) {
  QStringList lines;
  for (std::string_view line : split(error.what(), '\n')) {
    constexpr std::string_view prefix = "warpfold: ";
    line.remove_prefix(line.starts_with(prefix) ? prefix.size() : 0);
    lines << shown(line);
  }
  return lines.join('\n');
}

}  // namespace

TraceRequest fitted_to(const KernelInfo& kernel, TraceRequest request) {
  request.kernel = kernel.id;
  request.block = std::max<uint64_t>(request.block, kernel.config.min_block);
  std::vector<Op> ops = every<Op>();
  std::vector<Type> types = every<Type>();
  ops.insert(ops.begin(), request.op);
  types.insert(types.begin(), {request.type.value_or(Type::i32), Type::i32});
  for (const Op op : ops) {
    for (const Type type : types) {
      if (supports(kernel, op, type)) {
        request.op = op;
        request.type = type;
        return request;
      }
    }
  }
  return request;
}

Trace run_trace(const TraceRequest& request, const StopFlag& stop) {
  Process process(command_for(request));
  std::string json;
  while (const std::optional<std::string> line = process.read_line(stop)) {
    json += *line;
    json += '\n';
  }
  // A fault or a wrong result changes the exit status, but still comes with its trace.
  if (json.empty() || stop) {
    const std::string cause = process.cause_of_end();
    const std::string_view said = trim(process.last_errors());
    throw EngineError(said.empty() ? "the simulator ended with " + cause : std::string(said));
  }
  return trace_from_json(json);
}

Tracer::Tracer(std::function<void(const QString&)> failed)
    : failed_(std::move(failed)), background_(failed_) {}

Tracer::~Tracer() {
  cancel();
}

void Tracer::start(Job job) {
  cancel();
  stop_ = std::make_shared<StopFlag>();
  background_.run_latest([this, stop = stop_, work = std::move(job)]() -> Background::Result {
    Background::Result result;
    try {
      result = work(*stop);
    } catch (const std::exception& error) {
      result = [this, message = message_of(error)] { failed_(message); };
    }
    return [stop, result] {
      if (!*stop) {
        result();
      }
    };
  });
}

}  // namespace wf
