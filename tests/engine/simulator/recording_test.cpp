// The steps that the Step view shows, and their way through JSON.
#include <cstring>
#include <map>
#include <numeric>

#include <gmock/gmock.h>

#include "engine/formats/trace_json.hpp"
#include "engine/formats/trace_table.hpp"
#include "engine/simulator/trace_case.hpp"
#include "engine/text/errors.hpp"
#include "tests/engine/simulator/harness.hpp"

namespace wf {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

Trace recorded(std::string kernel, const InputSpec& input, uint64_t block = 64,
               bool debug_ptx = false) {
  Case point{input};
  point.kernel = std::move(kernel);
  point.block = block;
  return trace_case(point, {.steps = true, .debug_ptx = debug_ptx});
}

std::vector<Operation> operations_of(const Recording& recording, OperationKind kind) {
  std::vector<Operation> found;
  for (const Step& step : recording.steps) {
    std::ranges::copy_if(step.operations, std::back_inserter(found),
                         [&](const Operation& operation) { return operation.kind == kind; });
  }
  return found;
}

/// Memory as a viewer rebuilds it from the steps.
class Replay {
 public:
  explicit Replay(const Recording& recording) : recording_(recording) {
    for (const Step& step : recording.steps) {
      for (const Operation& operation : step.operations) {
        for (const Transfer& transfer : operation.transfers) {
          apply(step, operation.kind, transfer);
        }
      }
    }
  }

  std::string result() {
    const auto cell =
        std::span(memory({}, recording_.result_buffer)).subspan(recording_.result_offset);
    return cell_text(recording_.buffers[recording_.result_buffer].format, cell);
  }

  std::vector<SourceId> result_sources;

 private:
  std::vector<uint8_t>& memory(const Step& step, uint16_t index) {
    const TraceBuffer& buffer = recording_.buffers.at(index);
    const uint32_t owner = buffer.space == MemorySpace::shared ? step.launch << 16 | step.block : 0;
    std::vector<uint8_t>& bytes = memory_.try_emplace({index, owner}, buffer.initial).first->second;
    bytes.resize(buffer.bytes);
    return bytes;
  }

  void apply(const Step& step, OperationKind kind, const Transfer& transfer) {
    EXPECT_NE(step.active >> transfer.lane & 1, 0);
    if (kind >= OperationKind::shuffle) {
      return;
    }
    uint8_t* place = &memory(step, transfer.buffer).at(transfer.offset);
    if (kind == OperationKind::load) {
      EXPECT_TRUE(transfer.undefined || std::memcmp(place, &transfer.bits, transfer.bytes) == 0);
      return;
    }
    std::memcpy(place, &transfer.bits, transfer.bytes);
    if (transfer.buffer == recording_.result_buffer &&
        transfer.offset == recording_.result_offset) {
      result_sources = {transfer.sources};
    }
  }

  const Recording& recording_;
  std::map<std::pair<uint16_t, uint32_t>, std::vector<uint8_t>> memory_;
};

TEST(Recording, ReplaysToTheResultWhichComesFromEveryInput) {
  std::vector<uint32_t> all(1100);
  std::iota(all.begin(), all.end(), 0);
  for (const char* kernel : {"strided-global", "sequential-shared", "vector-tree", "shuffle",
                             "warp-reduce", "atomic-each", "last-block", "in-place"}) {
    for (const bool debug_ptx : {false, true}) {
      SCOPED_TRACE(std::string(kernel) + (debug_ptx ? " with -G" : ""));
      const Trace trace =
          recorded(kernel, {.type = Type::i32, .n = all.size(), .offset = 1}, 64, debug_ptx);
      EXPECT_EQ(trace.recording->debug_ptx, debug_ptx);
      Replay replay(*trace.recording);
      EXPECT_EQ(replay.result(), trace.expected);
      EXPECT_EQ(source_elements(*trace.recording, replay.result_sources), all);
    }
  }
}

TEST(Recording, AValueKnowsJustItsOwnInputs) {
  const Trace trace =
      recorded("sequential-shared", {.type = Type::i32, .n = 8, .pattern = Pattern::iota}, 8);
  const std::vector<Operation> stores = operations_of(*trace.recording, OperationKind::store);
  const Transfer& odd = stores.at(2).transfers.at(1);  // s[1], after the strides 4 and 2
  EXPECT_EQ(odd.bits, 1 + 3 + 5 + 7);
  EXPECT_THAT(source_elements(*trace.recording, {&odd.sources, 1}), ElementsAre(1, 3, 5, 7));
}

TEST(Recording, ACellWithAnIndexShowsBoth) {
  const Trace trace =
      recorded("sequential-shared", {.op = Op::argmax, .n = 100, .pattern = Pattern::iota});
  EXPECT_EQ(Replay(*trace.recording).result(), "99 @99");
}

TEST(Recording, ShufflesNameTheirSourceLanes) {
  const Trace trace = recorded("shuffle", {.type = Type::i32, .n = 128}, 32);
  const Operation first = operations_of(*trace.recording, OperationKind::shuffle).at(0);
  EXPECT_EQ(first.transfers.at(1).from_lane, 17);
  EXPECT_THAT(source_elements(*trace.recording, {&first.transfers[1].sources, 1}),
              ElementsAre(68, 69, 70, 71));
}

TEST(Recording, AgreesWithTheCounts) {
  const Trace trace = recorded("strided-shared", {.type = Type::i32, .n = 256}, 256);
  Counts seen;
  for (const Step& step : trace.recording->steps) {
    seen.barriers += step.barrier ? 1 : 0;
    for (const Operation& operation : step.operations) {
      seen.bank_conflicts += operation.conflicts;
      seen.global_load_sectors += operation.kind == OperationKind::load ? operation.sectors : 0;
      EXPECT_EQ(operation.conflicts != 0, operation.conflicting_lanes != 0);
    }
  }
  EXPECT_EQ(seen.bank_conflicts, 105);
  EXPECT_EQ(seen.global_load_sectors, 32);
  EXPECT_EQ(seen.barriers, total_counts(trace).barriers);
  EXPECT_EQ(trace.recording->steps.back().interval, 9);
}

TEST(Recording, CountsComeFromTheOptimisedPtxEvenIfTheStepsDoNot) {
  const InputSpec input{.type = Type::i32, .n = 500};
  EXPECT_EQ(recorded("first-add", input, 64, true).launches, recorded("first-add", input).launches);
}

TEST(TraceJson, ReadsBackWhatItWrote) {
  Trace trace = recorded("last-block", {.op = Op::argmin, .type = Type::f16, .n = 3000});
  trace.faults = run_body("*out = in[t + 1];").trace.faults;
  ASSERT_EQ(trace.faults.size(), 2);
  trace.notes = {"a \"note\"\n"};
  EXPECT_TRUE(trace_from_json(trace_to_json(trace)) == trace);
}

TEST(TraceJson, ResultsAreNumbersWhereTheyCanBe) {
  for (const char* text :
       {"33", "-0.1", "1e+30", "18446744073709551615", "nan", "-inf", "none", ""}) {
    EXPECT_EQ(trace_from_json(trace_to_json({.result = text})).result, text);
  }
  EXPECT_THAT(trace_to_json({.result = "33"}), testing::ContainsRegex("\"result\": ?33,"));
}

TEST(TraceJson, ADamagedRecordingIsRefused) {
  const Trace sound = recorded("sequential-shared", {.type = Type::i32, .n = 8}, 8);
  const auto expect_refused = [&](auto damage) {
    Trace trace = sound;
    const auto busy = std::ranges::find_if(
        trace.recording->steps, [](const Step& step) { return !step.operations.empty(); });
    damage(*trace.recording, *busy, busy->operations[0].transfers[0]);
    EXPECT_THROW(trace_from_json(trace_to_json(trace)), InputError);
  };
  expect_refused([](Recording&, Step&, Transfer& transfer) { transfer.offset = 30; });
  expect_refused([](Recording&, Step&, Transfer& transfer) { transfer.buffer = 9; });
  expect_refused([](Recording&, Step&, Transfer& transfer) { transfer.sources = 99; });
  expect_refused([](Recording&, Step& step, Transfer&) { step.warp = 1; });
  expect_refused([](Recording& all, Step&, Transfer&) { all.joins[0][1] = all.inputs + 1; });
  expect_refused([](Recording& all, Step&, Transfer&) { all.buffers[0].format.bytes = 0; });
  EXPECT_THROW(trace_from_json(trace_to_json(sound).substr(0, 900)), InputError);
}

TEST(TraceTable, ClaimsNoMoreThanWasSeenAndKeepsSourceHarmless) {
  Trace trace =
      recorded("sequential-shared", {.type = Type::i32, .n = 8, .pattern = Pattern::ones}, 8);
  trace.source = std::string(6, '\n') + "\x1b[2J";
  const std::string text = render_traces({&trace, 1}, Format::table);
  EXPECT_THAT(text, HasSubstr("Result 8, expected 8: right."));
  EXPECT_THAT(text, HasSubstr("No fault found on this input and this schedule"));
  EXPECT_THAT(text, HasSubstr("?[2J"));
  EXPECT_THAT(text, Not(HasSubstr("\x1b")));
}

}  // namespace
}  // namespace wf
