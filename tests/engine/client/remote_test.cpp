// Engines behind a real ssh and sshd, and the words that a stand-in for ssh is given.
#include <csignal>
#include <filesystem>
#include <fstream>
#include <thread>

#include <gmock/gmock.h>

#include "engine/client/engine_client.hpp"
#include "engine/formats/messages.hpp"
#include "engine/import/open.hpp"
#include "engine/system/stopwatch.hpp"
#include "tests/support/cases.hpp"
#include "tests/support/kernel_shapes.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/ssh_server.hpp"

namespace wf::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::SizeIs;

void write_script(const Folder& folder, const std::string& name, const std::string& body) {
  fs::remove(folder / name);
  fs::permissions(folder.write(name, "#!/bin/sh\n" + body + '\n'), fs::perms::owner_all);
}

/// The state and the parent of a process; '?' if there is none.
std::pair<char, int> status_of(int process) {
  std::string line;
  std::getline(std::ifstream("/proc/" + std::to_string(process) + "/stat"), line);
  const size_t end = line.rfind(')');
  return line.empty() ? std::pair('?', 0)
                      : std::pair(line[end + 2], std::stoi(line.substr(end + 4)));
}

bool ends(int process) {
  for (const Stopwatch watch; watch.seconds() < 30;) {
    if (const char state = status_of(process).first; state == '?' || state == 'Z') {
      return true;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return false;
}

class OverSsh : public testing::Test {
 protected:
  void SetUp() override {
    if (!server.ready()) {
      GTEST_SKIP() << SshServer::absent;
    }
    install("serve");
  }

  /// Makes `warpfold` on the server this shell script, in which `serve` becomes the real engine.
  void install(const std::string& script) const {
    write_script(folder, "home/bin/warpfold",
                 "cd '" + folder / "" + "'; serve() { echo $$ >pid; exec '" +
                     sibling_program("warpfold") + "' serve; }\n" + script);
  }
  static std::string says(const Message& message) { return "echo '" + to_line(message) + "'; "; }
  void configure(const std::string& lines) const {
    folder.write("ssh_config", lines + '\n' + folder.read("ssh_config"));
  }

  EngineClient client(const Remote& remote = {"server"}, double patience_s = 120) {
    return EngineClient(std::make_unique<EngineLink>(remote, prompter, patience_s));
  }
  bool run(EngineClient&& engines, const std::string& sizes = "1") {
    return engines.run(
        {.sampling = {.point_s = 0.01}, .cases = cases_of("kernel=cpu-sequential sizes=" + sizes)},
        listener, stop);
  }
  std::string why_not(const Remote& remote = {"server"}) {
    return error_of([&] { run(client(remote)); });
  }

  /// Calls `work` once, when the engine turns to this size.
  void at_size(uint64_t n, const std::function<void()>& work) {
    listener.progress = [n, work, done = false](const Progress& progress) mutable {
      if (progress.current.n == n && !std::exchange(done, true)) {
        work();
      }
    };
  }
  int engine() const { return std::stoi(folder.read("pid")); }
  /// The server's process that holds the engine's connection.
  int connection() const {
    int process = engine();
    for (std::string name; process > 1 && !name.starts_with("sshd");) {
      process = status_of(process).second;
      std::ifstream("/proc/" + std::to_string(process) + "/comm") >> name;
    }
    if (process <= 1) {
      throw std::runtime_error("the engine has no sshd above it");
    }
    return process;
  }

  Folder folder;
  SshServer server{folder / "."};
  StopFlag stop = false;
  std::vector<Status> statuses;
  std::vector<std::string> notices;
  LoginPrompter prompter{.tell = [this](const std::string& text) { notices.push_back(text); }};
  JobListener listener{
      .point = [this](const Measurement& point) { statuses.push_back(point.status); },
      .notice = prompter.tell};
};

TEST_F(OverSsh, RunCheckAndDevicesUseTheEngineThere) {
  for (const std::string command :
       {"run --kernel cpu-sequential --type i32 --values 1,5,3 -o run.json",
        "check --kernel cpu-sequential --sizes 5", "devices"}) {
    fs::remove(folder / "pid");
    const auto printed = folder.run("warpfold " + command + " --remote server");
    EXPECT_EQ(printed.status, 0) << printed.err;
    EXPECT_THAT(printed.out, HasSubstr(command == "devices" ? "threads" : "cpu-sequential"));
    EXPECT_TRUE(ends(engine())) << command;
  }
  EXPECT_EQ(to_text(open_run(folder / "run.json").points.at(0).result), "9");
  EXPECT_THAT(folder.read("run.json"), Not(HasSubstr("server")));
}

TEST_F(OverSsh, AKernelOfTheUsersTravelsWithItsHeaderAndIsCompiledThere) {
  folder.write("zero.h", "#define ZERO 1\n");
  folder.write("k.cu", "#include \"zero.h\"\n" + plain_kernel(": 0", ": ZERO").source);
  // With no compiler on this side.
  const auto printed =
      folder.run("WARPFOLD_TOOLKIT=/nowhere warpfold check --source k.cu --remote server");
  EXPECT_EQ(printed.status, 1);
  EXPECT_THAT(printed.err, HasSubstr("wrong at length 1: expected 3, got 258"));
}

TEST_F(OverSsh, ChatterAndSettingsForALoginByHandAreRiddenOut) {
  configure(
      "RequestTTY force\nRemoteCommand sleep 600\nPermitLocalCommand yes\nLocalCommand false\n"
      "StdinNull yes\nSessionType none\nForkAfterAuthentication yes\n"
      "ExitOnForwardFailure yes\nLocalForward " +
      folder / "no/such/socket" + " " + folder / "none");
  install(R"(echo '{"message":"point"}'; echo Welcome >&2; printf 'no line end'; serve)");
  EXPECT_TRUE(run(client(), "1,2"));
  EXPECT_THAT(statuses, ElementsAre(Status::ok, Status::ok));
}

TEST_F(OverSsh, TheProgramIsFoundByAnyPathOrInTheHomeFolder) {
  const std::string odd = "it's \"a\" $(touch x) `b`; \\ !é*";
  fs::rename(folder / "home/bin/warpfold", folder / ("home/" + odd));
  EXPECT_THAT(why_not(), AllOf(HasSubstr("not on the PATH"), HasSubstr("--remote-program")));
  EXPECT_EQ(why_not({"server", "~/" + odd}), "");
  EXPECT_EQ(why_not({"server", folder / ("home/" + odd)}), "");
  EXPECT_EQ(why_not({"server", "~/none"}), "there is no '~/none' on server");
  EXPECT_THAT(why_not({"server", folder / "ssh_config"}), HasSubstr("cannot be run"));
  fs::create_directories(folder / "home/.local/bin");
  fs::rename(folder / ("home/" + odd), folder / "home/.local/bin/warpfold");
  EXPECT_EQ(why_not(), "");
  EXPECT_THAT(statuses, ElementsAre(Status::ok, Status::ok, Status::ok));
}

TEST_F(OverSsh, AnotherReleaseWorksAndAnotherPipeIsRefused) {
  install(R"(serve | sed -u 's/"program":"[^"]*"/"program":"9.9.9","later":1/')");
  EXPECT_TRUE(run(client()));
  EXPECT_THAT(notices, ElementsAre(HasSubstr("server has Warpfold 9.9.9")));
  install(says(message::Hello{.version = 9}) + "cat");
  EXPECT_THAT(why_not(), HasSubstr("the engine on server speaks version 9"));
  install("echo 'libx.so: error while loading shared libraries' >&2; exit 127");
  EXPECT_THAT(why_not(), HasSubstr("ended as it started (exit status 127: libx.so"));
}

TEST_F(OverSsh, ALoginThatNeverAnswersIsToldOfAndGivenUp) {
  install("cat >/dev/null");
  EXPECT_THAT(error_of([&] { run(client({"server"}, 1)); }), HasSubstr("no engine answered from"));
  EXPECT_THAT(notices, ElementsAre(HasSubstr("still waiting for server")));
}

TEST_F(OverSsh, ANewHostKeyAndAPassphraseAreAskedAbout) {
  folder.write("known_hosts", "");
  EXPECT_THAT(why_not(),
              AllOf(HasSubstr("Host key verification failed"), HasSubstr("no terminal")));

  std::vector<Prompt> prompts;
  prompter.ask = [&](const Prompt& prompt, const StopFlag&) {
    prompts.push_back(prompt);
    return prompt.kind == Prompt::Kind::text ? "yes"
           : prompts.size() == 2             ? "wrong"
                                             : "open sesame";
  };
  EXPECT_EQ(why_not({"locked"}), "");
  ASSERT_THAT(prompts, SizeIs(3));
  EXPECT_THAT(prompts[0].text, HasSubstr("SHA256:"));
  EXPECT_THAT(prompts[2].text, HasSubstr("passphrase"));
  EXPECT_EQ(prompts[2].kind, Prompt::Kind::secret);

  prompter.ask = [](const Prompt&, const StopFlag&) { return std::nullopt; };
  EXPECT_EQ(why_not({"locked"}), "the login to locked was cancelled");
}

TEST_F(OverSsh, OnATerminalThePassphraseIsAskedThereAndNotShown) {
  const auto printed = folder.run(
      "{ for i in $(seq 600); do grep -qs passphrase screen && break; sleep 0.1; done;"
      "  echo 'open sesame'; for i in $(seq 600); do [ -e over ] && break; sleep 0.1; done; } |"
      "script -qefc 'warpfold devices --remote locked; touch over' screen");
  EXPECT_THAT(printed.out,
              AllOf(HasSubstr("Enter passphrase"), HasSubstr("threads"), Not(HasSubstr("sesame"))));
}

TEST_F(OverSsh, ADroppedConnectionCostsNoPoint) {
  at_size(1 << 26, [&] { kill(connection(), SIGKILL); });
  EXPECT_TRUE(run(client(), "1,2^26,2^26+1"));
  EXPECT_THAT(statuses, ElementsAre(Status::ok, Status::ok, Status::ok));
  EXPECT_THAT(notices, ElementsAre(HasSubstr("the connection to server was lost")));
}

TEST_F(OverSsh, ADeadLinkIsNoticedAndTheEngineBehindItEnds) {
  int silent = 0;
  int stranded = 0;
  at_size(1 << 26, [&] {
    stranded = engine();
    silent = connection();
    kill(silent, SIGSTOP);
  });
  EXPECT_EQ(error_of([&] { run(client(), "1,2^26"); }), "");
  EXPECT_THAT(statuses, ElementsAre(Status::ok, Status::ok));
  EXPECT_THAT(notices, ElementsAre(HasSubstr("not responding")));
  ASSERT_NE(silent, 0);
  EXPECT_TRUE(ends(stranded));
  kill(silent, SIGKILL);
}

TEST_F(OverSsh, TheDeathOfTheEngineIsNotTakenForALostConnection) {
  at_size(1 << 26, [&] { kill(engine(), SIGKILL); });
  EXPECT_TRUE(run(client(), "1,2^26,2^26+1"));
  EXPECT_THAT(statuses, ElementsAre(Status::ok, Status::failed, Status::ok));
}

TEST_F(OverSsh, ARunDoesNotGoOnWithOtherHardware) {
  at_size(1 << 26, [&] {
    install(says(message::Hello{.engine = {.gpus = {{.name = "Other"}}}}) + "cat");
    kill(connection(), SIGKILL);
  });
  EXPECT_THAT(error_of([&] { run(client(), "1,2^26"); }), HasSubstr("other hardware"));
  EXPECT_THAT(statuses, ElementsAre(Status::ok));
}

TEST_F(OverSsh, ALinkThatKeepsFailingIsGivenUp) {
  install(says(message::Hello{}) + "read job; exit 255");
  EXPECT_THAT(why_not(), HasSubstr("3 times with no point finished"));
  EXPECT_THAT(statuses, ElementsAre());
}

TEST_F(OverSsh, WhenTheServerGoesTheFinishedPointsAreSaved) {
  // The login ends as a dropped one does after two points, and there is then nothing to call.
  install(R"(kill $(cat sshd.pid); serve | sed -u '/"point","index":1,/q'; exit 255)");
  const auto printed = folder.run(
      "warpfold run --remote server --kernel cpu-sequential --sizes 1..9:+1 -o run.json");
  EXPECT_EQ(printed.status, 1);
  EXPECT_THAT(printed.err, AllOf(HasSubstr("was lost"), HasSubstr("Connection refused")));
  const wf::Run saved = open_run(folder / "run.json");
  EXPECT_FALSE(saved.complete);
  EXPECT_THAT(saved.points,
              AllOf(SizeIs(2), Each(testing::Field(&Measurement::status, Status::ok))));
}

TEST_F(OverSsh, StopEndsTheEngineThere) {
  at_size(4000001, [&] { stop = true; });
  EngineClient engines = client();
  EXPECT_FALSE(engines.run({.cases = cases_of("kernel=cpu-sequential sizes=4000000..4050000:+1")},
                           listener, stop));
  EXPECT_TRUE(ends(engine()));
}

TEST_F(OverSsh, AnInputFileIsSentToEachEngine) {
  // In several parts, and the engine's folder has another file of that name.
  const Folder here;
  here.write("a.npy", npy_bytes("'|u1'", "(4000000,)", false, std::string(4'000'000, 2)));
  folder.write("a.npy", npy_bytes("'|u1'", "(3,)", false, "abc"));
  const auto printed = here.run(
      "warpfold run --remote server --kernel cpu-sequential --input a.npy --processes 2 "
      "--format csv");
  ASSERT_EQ(printed.status, 0) << printed.err;
  EXPECT_EQ(parse_csv(printed.out).at(0).at("result"), "8000000");
}

TEST_F(OverSsh, WaitingInALaunchersQueueIsToldAndIsNoTimeOut) {
  write_script(folder, "home/bin/srun",
               R"(echo "srun: queued for $1" >&2; sleep 2; shift; exec "$@")");
  EXPECT_TRUE(run(client({.host = "server", .launcher = "srun 'a $(b); c'"}, 1)));
  EXPECT_THAT(notices, ElementsAre("srun: queued for a $(b); c"));
  EXPECT_THAT(statuses, ElementsAre(Status::ok));
}

/// Here the launcher is a script that acts as srun or docker do.
class Launcher : public testing::Test {
 protected:
  Folder::Printed launch(const std::string& script, const std::string& after = {}) const {
    write_script(folder, "launch", script);
    return folder.run(
        "warpfold run --launcher ./launch --kernel cpu-sequential --sizes 1..3:+1 -o run.json" +
        after);
  }

  Folder folder;
};

TEST_F(Launcher, StartsAnEngineForEachProcess) {
  EXPECT_EQ(launch(R"(echo Welcome; echo job >>jobs; exec "$@")", " --processes 2").status, 0);
  EXPECT_EQ(folder.read("jobs"), "job\njob\n");
  EXPECT_THAT(open_run(folder / "run.json").points, SizeIs(3));
}

TEST_F(Launcher, ItsFailuresAreExplained) {
  EXPECT_THAT(launch("echo 'srun: error: Invalid gres' >&2; exit 1").err,
              HasSubstr("started no engine (exit status 1: srun: error: Invalid gres)"));
  EXPECT_THAT(launch(R"(exec "$@" </dev/null)").err, HasSubstr("as 'docker run -i' does"));
}

TEST_F(Launcher, AJobThatIsEndedIsNotSubmittedAgain) {
  const auto printed = launch(R"(echo job >>jobs; "$@" | sed -u '/"point","index":1,/q'
      echo 'STEP 7.0 CANCELLED DUE TO TIME LIMIT' >&2; exit 143)");
  EXPECT_EQ(printed.status, 1);
  EXPECT_THAT(printed.err, HasSubstr("job was ended (STEP 7.0 CANCELLED DUE TO TIME LIMIT)"));
  EXPECT_EQ(folder.read("jobs"), "job\n");
  EXPECT_THAT(open_run(folder / "run.json").points, SizeIs(2));
}

TEST_F(Launcher, AQueuedJobIsCancelledEvenIfTheClientIsKilled) {
  launch("trap 'echo >cancelled; exit' TERM; echo $$ >queued; sleep 100 & wait",
         " & for i in $(seq 600); do [ -s queued ] && break; sleep 0.1; done; kill -9 $!");
  EXPECT_TRUE(ends(std::stoi(folder.read("queued"))));
  EXPECT_TRUE(fs::exists(folder / "cancelled"));
}

/// Here `ssh` only writes down its arguments.
class HostNames : public testing::Test {
 protected:
  HostNames() { write_script(folder, "ssh", R"(printf '%s\n' "$@" >"$0.words"; exit 255)"); }

  Folder::Printed try_host(const std::string& host) const {
    folder.write("host", host);
    return folder.run("warpfold devices --remote \"$(cat host)\"");
  }

  Folder folder;
  FirstOnPath path{folder / ""};
};

TEST_F(HostNames, WhatAShellOrSshCouldActOnNeverReachesSsh) {
  for (const char* host : {"-oProxyCommand=touch x",
                           "-J",
                           "me@-x",
                           "-l@host",
                           "a b",
                           "a;b",
                           "$(b)",
                           "`b`",
                           "a|b",
                           "a'b",
                           "a\nb",
                           "`b`@a",
                           "a*",
                           "a[b]",
                           "ssh://%60b%60@a",
                           "ssh://a%3bb",
                           "ssh://-x",
                           "@a",
                           "a@",
                           ""}) {
    const auto printed = try_host(host);
    EXPECT_EQ(printed.status, 2) << host;
    EXPECT_THAT(printed.err, HasSubstr("--remote")) << host;
  }
  EXPECT_FALSE(fs::exists(folder / "ssh.words"));
}

TEST_F(HostNames, AHostIsOneWordAfterTheOptions) {
  for (const std::string host :
       {"gpu-1.lab", "a.b@c.d@gpu_1", "fe80::1%eth0", "ssh://me@[::1]:22"}) {
    EXPECT_THAT(try_host(host).err, HasSubstr("cannot connect to " + host));
    EXPECT_THAT(folder.read("ssh.words"), HasSubstr("\n--\n" + host + "\nsh -c "));
  }
}

TEST_F(HostNames, AMissingSshIsNamed) {
  const auto printed =
      folder.run(R"sh(w=$(command -v warpfold); PATH=/none "$w" run --remote a)sh");
  EXPECT_EQ(printed.status, 1);
  EXPECT_THAT(printed.err, HasSubstr("openssh-client"));
}

}  // namespace
}  // namespace wf::test
