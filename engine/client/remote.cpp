#include "engine/client/remote.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "engine/client/engine_client.hpp"
#include "engine/system/process.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"

namespace wf {
namespace {

bool is_plain(char c, std::string_view others) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
         others.find(c) != std::string_view::npos;
}

bool is_name(std::string_view text, std::string_view others) {
  return !text.empty() && !text.starts_with('-') &&
         std::ranges::all_of(text, [&](char c) { return is_plain(c, others); });
}

/// One word for the login shell. Backslashes mean the same to sh, csh and fish, which quotes do
/// not. A leading ~ is left for the shell to expand.
std::string login_word(std::string_view text) {
  std::string word;
  for (const char c : text) {
    const bool bare =
        is_plain(c, "/._-") || static_cast<unsigned char>(c) > 127 || (c == '~' && word.empty());
    word += bare ? std::string{c} : std::string{'\\', c};
  }
  return word;
}

/// Runs the launcher, $1, on the program, $0. Nothing tells a queued or running job that its client
/// has gone, so the end of the input does: the launcher then gets a SIGTERM, on which srun cancels
/// its job and docker stops its container. The pause lets an idle engine end by itself.
constexpr std::string_view launcher_script =
    R"(trap : TERM; exec 3<&0; eval "$1"' "$0" serve' )"
    R"(< <(exec 2>/dev/null; cat <&3; exec >&-; sleep 1; kill 0) 3<&-; exit)";

std::string login_command(const Remote& remote, std::string_view client_id) {
  const std::string path = parse_remote_program(remote.program);
  const std::string program = login_word(path.empty() ? "warpfold" : path);
  const std::string settings =
      fmt::format(R"(PATH="$PATH:$HOME/.local/bin"; export {}={};)", client_id_variable, client_id);
  if (!remote.launcher.empty()) {
    return fmt::format("bash -c {} {} {}",
                       login_word(fmt::format("{} {}", settings, launcher_script)), program,
                       login_word(parse_launcher(remote.launcher)));
  }
  // sh gives the same statuses whatever the login shell is. It outlives the engine because ssh
  // reports a death by signal as it does a lost connection.
  return fmt::format(R"(sh -c '{} "$0" serve; exit' {})", settings, program);
}

}  // namespace

std::string Remote::name() const {
  return host.empty() ? launcher.substr(0, launcher.find(' ')) : host;
}

std::string parse_launcher(std::string_view text) {
  if (text != printable(text)) {
    throw InputError(fmt::format("the command {} has a control character", quote(text)));
  }
  return std::string(trim(text));
}

std::string parse_host(std::string_view text) {
  // ssh pastes the host and the user, unquoted, into a ProxyCommand or a Match exec of the user's
  // configuration, and a shell runs those. In a URI it first decodes any %XX.
  constexpr std::string_view scheme = "ssh://";
  const bool uri = text.starts_with(scheme);
  const std::string_view rest = text.substr(uri ? scheme.size() : 0);
  const size_t at = rest.rfind('@');
  std::string host(rest.substr(at + 1));
  if (const size_t end = host.find(']'); uri && host.starts_with('[') && end != std::string::npos) {
    host.erase(end, 1).erase(0, 1);
  }
  if (!is_name(host, uri ? "._-+:" : "._-+:%") ||
      (at != std::string_view::npos && !is_name(rest.substr(0, at), "._-+@"))) {
    throw InputError(quote(text) +
                     " is not a host; give HOST, USER@HOST, ssh://USER@HOST:PORT or a name from "
                     "~/.ssh/config");
  }
  return std::string(text);
}

std::string parse_remote_program(std::string_view text) {
  if (text != printable(text)) {
    throw InputError(fmt::format("the path {} has a control character", quote(text)));
  }
  return std::string(text);
}

std::vector<std::string> engine_command(const Remote& remote, std::string_view client_id,
                                        bool attended) {
  if (remote.host.empty()) {
    return {"bash", "-c", std::string(launcher_script),
            remote.program.empty() ? sibling_program("warpfold") : remote.program, remote.launcher};
  }
  std::vector<std::string> words = {"ssh", "-T", "-x"};
  for (const char* option : {
           // Before 8.7, ssh lacks the next three. A list here would replace the user's own.
           "IgnoreUnknown=*",
           // What suits a login by hand would spoil the pipe, or open a port.
           "StdinNull=no",
           "SessionType=default",
           "ForkAfterAuthentication=no",
           "RemoteCommand=none",
           "PermitLocalCommand=no",
           "ClearAllForwardings=yes",
           // Stop kills this ssh, which must not take other logins with it. It still shares theirs.
           "ControlMaster=no",
           "ServerAliveInterval=5",
           "ServerAliveCountMax=3",
           attended ? "BatchMode=no" : "BatchMode=yes",
       }) {
    words.insert(words.end(), {"-o", option});
  }
  words.insert(words.end(), {"--", parse_host(remote.host), login_command(remote, client_id)});
  return words;
}

}  // namespace wf
