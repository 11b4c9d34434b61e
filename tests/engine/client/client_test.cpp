#include <csignal>

#include <gmock/gmock.h>

#include "engine/client/engine_client.hpp"
#include "engine/core/counters.hpp"
#include "engine/formats/messages.hpp"
#include "tests/support/cases.hpp"
#include "tests/support/scratch.hpp"

namespace wf::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

class Client : public testing::Test {
 protected:
  /// An engine that is this shell script, in which `serve` becomes the real one.
  EngineClient scripted(const std::string& script) {
    return EngineClient({"sh", "-c",
                         R"(cd "$1"; serve() { echo $$ > pid; exec "$0" serve; }; )" + script,
                         sibling_program("warpfold"), folder / ""});
  }

  static std::string says(const Message& message) { return "echo '" + to_line(message) + "'; "; }

  bool run(EngineClient& client, const std::string& sizes) {
    return client.run(
        {.sampling = {.point_s = 0.01}, .cases = cases_of("kernel=cpu-sequential sizes=" + sizes)},
        listener, stop);
  }

  Folder folder;
  StopFlag stop = false;
  std::vector<Status> statuses;
  std::vector<std::string> notices;
  JobListener listener{
      .point = [this](const Measurement& point) { statuses.push_back(point.status); },
      .notice = [this](const std::string& text) { notices.push_back(text); }};
};

TEST_F(Client, OneEngineTakesJobAfterJobThroughChatter) {
  EngineClient client = scripted(R"(echo Welcome; echo '{"message":"newer"}'; serve)");
  EXPECT_TRUE(run(client, "1,2"));
  const std::string pid = folder.read("pid");
  EXPECT_TRUE(run(client, "3"));
  EXPECT_EQ(folder.read("pid"), pid);
  EXPECT_THAT(statuses, ElementsAre(Status::ok, Status::ok, Status::ok));
}

TEST_F(Client, SaysOnceHowToGetTheRightsToCounters) {
  const std::vector<Case> cases = cases_of("kernel=cub sizes=1,2");
  std::string script = says(message::Hello{}) + R"(read -r job; echo "$job" > job; )";
  for (size_t i = 0; i < cases.size(); ++i) {
    Measurement refused{cases[i]};
    note_no_counters(refused, no_counter_rights);
    script += says(message::Point{i, refused});
  }
  EngineClient client = scripted(script + says(message::Done{}) + "read end");
  EXPECT_TRUE(client.run({.cases = cases, .counters = true}, listener, stop));
  EXPECT_TRUE(std::get<Job>(read_request(folder.read("job"))).counters);
  EXPECT_THAT(statuses, ElementsAre(Status::ok, Status::ok));
  EXPECT_THAT(notices, ElementsAre(HasSubstr("NVreg_RestrictProfilingToAdminUsers=0")));
}

TEST_F(Client, AKilledEngineCostsOnePoint) {
  EngineClient client = scripted("serve");
  bool killed = false;
  listener.progress = [&](const Progress& progress) {
    if (progress.current.n == 1 << 26 && !std::exchange(killed, true)) {
      kill(std::stoi(folder.read("pid")), SIGKILL);
    }
  };
  EXPECT_TRUE(run(client, "1,2^26,2^26+1"));
  EXPECT_THAT(statuses, ElementsAre(Status::ok, Status::failed, Status::ok));
  EXPECT_THAT(notices, ElementsAre(HasSubstr("the engine died (signal 9")));
}

TEST_F(Client, ALaunchPastItsLimitEndsTheEngineAndThatKernelsLargerSizes) {
  // It takes its time before the launch, which is not held against it, and then stalls.
  EngineClient client =
      scripted("[ -e once ] && serve; touch once; echo $$ > stalled; " + says(message::Hello{}) +
               "read job; " + says(message::Working{0, true}) + says(message::Working{0}) +
               "sleep 1; " + says(message::Working{3, true}) + "exec sleep 600");
  std::map<std::string, std::string> outcomes;
  listener.point = [&](const Measurement& point) {
    outcomes[point.point.kernel + ' ' + std::to_string(point.point.n)] =
        std::string(id_of(point.status)) + ' ' + point.note;
  };
  const Job job{.sampling = {.point_s = 0.01},
                .cases = cases_of("kernel=cpu-sequential,cpu-parallel sizes=1,2,3"),
                .launch_limit_s = 0.5};
  EXPECT_TRUE(client.run(job, listener, stop));
  EXPECT_THAT(outcomes,
              ElementsAre(Pair("cpu-parallel 1", "ok "),
                          Pair("cpu-parallel 2", "failed a launch passed the limit of 500 ms"),
                          Pair("cpu-parallel 3",
                               "skipped not launched: a launch passed the limit of 500 ms at 2"),
                          Pair("cpu-sequential 1", "ok "), Pair("cpu-sequential 2", "ok "),
                          Pair("cpu-sequential 3", "ok ")));
  EXPECT_NE(kill(std::stoi(folder.read("stalled")), 0), 0);
}

TEST_F(Client, AnEngineThatKnowsNoInspectRequestSaysSo) {
  EngineClient client = scripted(says(message::Hello{}) + "read job; " +
                                 says(message::Refused{"unknown task"}) + "read more");
  EXPECT_THAT(error_of([&] { client.inspect({}, stop); }), HasSubstr("needs a newer Warpfold"));
}

TEST_F(Client, AnEngineThatLostItsContextIsReplacedAndNoSecondPointIsBlamed) {
  const Case first = cases_of("kernel=cpu-sequential sizes=1").at(0);
  EngineClient client =
      scripted("[ -e once ] && serve; touch once; " + says(message::Hello{}) + "read job; " +
               says(message::Point{0, unmeasured(first, Status::failed, "fault")}) +
               says(message::ContextLost{}));
  EXPECT_TRUE(run(client, "1,2,3"));
  EXPECT_THAT(statuses, ElementsAre(Status::failed, Status::ok, Status::ok));
}

TEST_F(Client, GivesUpOnEnginesThatKeepDying) {
  EngineClient client = scripted(says(message::Hello{}) + "read job; echo boom >&2; exit 7");
  EXPECT_THAT(error_of([&] { run(client, "1..100:+1"); }),
              HasSubstr("5 engines died in a row (exit status 7: boom)"));
  EXPECT_EQ(statuses.size(), 5);
}

TEST_F(Client, StopEndsAStalledEngineAndTheNextJobGetsAFreshOne) {
  EngineClient client =
      scripted("[ -e once ] && serve; touch once; echo $$ > pid; " + says(message::Hello{}) +
               says(message::Working{0}) + "exec sleep 600");
  listener.progress = [&](const Progress&) { stop = statuses.empty() && notices.empty(); };
  EXPECT_FALSE(run(client, "1"));
  EXPECT_THAT(statuses, ElementsAre());
  const int stalled = std::stoi(folder.read("pid"));

  stop = false;
  listener.progress = [](const Progress&) {};
  EXPECT_TRUE(run(client, "1"));
  EXPECT_EQ(kill(stalled, 0), -1) << "the stalled engine is gone";
}

TEST_F(Client, SaysWhyAnEngineCannotBeHad) {
  const auto why = [&](EngineClient client) { return error_of([&] { run(client, "1"); }); };
  EXPECT_THAT(why(EngineClient({folder / "none"})), HasSubstr("none': No such file"));
  EXPECT_THAT(why(scripted("echo 'bad library' >&2; exit 127")),
              HasSubstr("exit status 127: bad library"));
  EXPECT_THAT(why(scripted(says(message::Hello{.version = 9}) + "cat")), HasSubstr("version 9"));
  EXPECT_THAT(why(scripted(says(message::Hello{}) + says(message::Working{5}) + "cat")),
              HasSubstr("not given"));
}

TEST(Forecast, WeighsLargeInputsMore) {
  const auto cases = cases_of("kernel=cub sizes=1,2^30");
  Forecast forecast(cases);
  EXPECT_FALSE(forecast.seconds_left(1));
  forecast.finished({.point = cases[0]});
  EXPECT_GT(forecast.seconds_left(0.02), 0.5);
  forecast.finished({.point = cases[1]});
  EXPECT_NEAR(*forecast.seconds_left(2), 0, 1e-9);
}

}  // namespace
}  // namespace wf::test
