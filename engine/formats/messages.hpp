// The messages on the pipe between a client and `warpfold serve`: one JSON object a line.
// docs/files.md describes them.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <variant>

#include "engine/core/job.hpp"
#include "engine/core/machine.hpp"
#include "engine/core/measurement.hpp"
#include "engine/trace/inspection.hpp"

namespace wf {

inline constexpr uint64_t pipe_version = 1;

namespace message {

struct Hello {
  static constexpr auto kind = "hello";
  uint64_t version = pipe_version;
  EngineInfo engine;
};
/// The engine has turned to this case of the job.
struct Working {
  static constexpr auto kind = "working";
  uint64_t index;
  /// A user's kernel is running until the next message, and so may be held to a time limit.
  bool launching = false;
};
struct Point {
  static constexpr auto kind = "point";
  uint64_t index;
  Measurement measurement;
};
struct Done {
  static constexpr auto kind = "done";
};
/// The whole answer to an InspectRequest.
struct Inspected {
  static constexpr auto kind = "inspected";
  Inspection inspection;
};
/// A fault, reported with its point, has corrupted the CUDA context, and the engine is ending.
struct ContextLost {
  static constexpr auto kind = "spoiled";
};
/// The request was not understood, and nothing of it was done.
struct Refused {
  static constexpr auto kind = "refused";
  std::string reason;
};

}  // namespace message

using Message = std::variant<message::Hello, message::Working, message::Point, message::Done,
                             message::ContextLost, message::Refused, message::Inspected>;

using Send = std::function<void(const Message&)>;

/// A part of an input file, for an engine that cannot open the client's path. The answer is Done.
struct Upload {
  std::string path;
  uint64_t offset = 0;
  std::string bytes;
};

using Request = std::variant<Job, InspectRequest, Upload>;

/// Lines have no line end.
std::string to_line(const Job& job);
std::string to_line(const InspectRequest& inspect_request);
std::string to_line(const Upload& upload);
std::string to_line(const Message& message);

/// Throws an InputError.
Request read_request(std::string_view line);

/// Empty for a line that is no message, or one of a kind that this version does not know. Throws
/// an InputError for a known kind with bad contents.
std::optional<Message> read_message(std::string_view line);

}  // namespace wf
