#include "engine/grade/submission.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include <fmt/core.h>
#include <fnmatch.h>

#include "engine/formats/run_file.hpp"
#include "engine/session/launch_options.hpp"
#include "engine/system/files.hpp"
#include "engine/system/paths.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/limits.hpp"
#include "engine/text/text.hpp"
#include "engine/text/units.hpp"
#include "engine/user/device_code.hpp"

namespace wf::grading {
namespace {

namespace fs = std::filesystem;

bool is_source(const fs::path& path) {
  return extension_of(path) == ".cu";
}

bool is_hand_in(const fs::path& path) {
  const std::string name = lower_case(path.filename().string());
  return name.ends_with(".json") || name.ends_with(".json.gz");
}

/// Empty if it cannot be resolved.
fs::path resolved(const fs::path& path) {
  std::error_code ignored;
  return fs::weakly_canonical(fs::absolute(path, ignored), ignored);
}

bool is_real_folder(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(fs::symlink_status(path, ignored));
}

/// In order, and without hidden ones.
std::set<fs::path> entries_of(const fs::path& folder) {
  std::set<fs::path> entries;
  std::error_code error;
  for (fs::directory_iterator at(folder, error); !error && at != fs::directory_iterator();
       at.increment(error)) {
    if (!at->path().filename().string().starts_with('.')) {
      entries.insert(at->path());
    }
  }
  return entries;
}

/// The path itself unless it is a folder. No link is followed.
std::vector<fs::path> files_under(const fs::path& path) {
  if (!is_real_folder(path)) {
    return {path};
  }
  std::vector<fs::path> files;
  for (const fs::path& entry : entries_of(path)) {
    std::ranges::copy(files_under(entry), std::back_inserter(files));
  }
  return files;
}

/// A submission's own folder is the one that it lies in, or the highest above that which holds no
/// other, so that src/sum.cu reaches ../include. The folder that was searched is never reached so.
void add_submissions(const std::vector<fs::path>& files, const fs::path& searched, Class& found) {
  std::map<fs::path, size_t> counts;
  for (const fs::path& file : files) {
    for (fs::path at = file.lexically_relative(searched).parent_path(); !at.empty();
         at = at.parent_path()) {
      ++counts[at];
    }
  }
  for (const fs::path& file : files) {
    const fs::path name = file.lexically_relative(searched);
    fs::path own = name.parent_path();
    while (own.has_parent_path() && counts[own.parent_path()] == counts[own]) {
      own = own.parent_path();
    }
    found.submissions.push_back({file, own.empty() ? searched : searched / own, name});
  }
}

bool has_only_headers(const std::vector<fs::path>& files) {
  return !files.empty() && std::ranges::all_of(files, [](const fs::path& file) {
    return names_header(file) && !is_source(file);
  });
}

void search_folder(const fs::path& folder, const Search& search, Class& found) {
  const auto is_ignored = [&](const fs::path& path) {
    return path.filename() == "__MACOSX" ||
           std::ranges::count(search.ignored, resolved(path), resolved) > 0;
  };
  const std::string nothing = "it has no .cu file or hand-in" +
                              (search.pattern == "*" ? "" : " named " + quote(search.pattern));
  const size_t before = found.submissions.size();
  for (const fs::path& entry : entries_of(folder)) {
    std::vector<fs::path> files = files_under(entry);
    if (has_only_headers(files) || is_ignored(entry)) {
      continue;
    }
    std::erase_if(files, [&](const fs::path& file) {
      return !(is_source(file) || is_hand_in(file)) || is_ignored(file) ||
             fnmatch(search.pattern.c_str(), file.filename().c_str(), FNM_CASEFOLD) != 0;
    });
    if (!files.empty()) {
      add_submissions(files, folder, found);
    } else if (is_real_folder(entry) && !search.one_student) {
      found.submissions.push_back({entry, entry, entry.filename(), nothing});
    } else {
      found.left_out.push_back(entry);
    }
  }
  for (size_t i = before; search.one_student && i < found.submissions.size(); ++i) {
    found.submissions[i].folder = folder;
  }
  if (found.submissions.size() == before) {
    found.submissions.push_back({folder, folder, resolved(folder).filename(), nothing});
  }
}

/// Every .cu file is a submission, and a subfolder that has one is that submission's.
bool is_own_header(const fs::path& path, const Submission& submission) {
  const fs::path own = resolved(submission.folder);
  const fs::path header = resolved(path);
  if (!lies_in(header, own) || is_source(header) || extension_of(header) != extension_of(path)) {
    return false;
  }
  const fs::path branch = own / *header.lexically_relative(own).begin();
  return lies_in(resolved(submission.path), branch) ||
         std::ranges::none_of(files_under(branch), is_source);
}

/// Nothing is read from disk for a hand-in: it holds its headers, or lacks them.
bool stays_in_folder(const fs::path& name) {
  return name.is_relative() && !lies_in(name.lexically_normal(), "..") && !is_source(name);
}

Work read_hand_in(const std::string& path) {
  std::string bytes = read_bytes(path);
  const Run run = run_from_json(decode_text(is_gzip(bytes) ? gunzip(bytes) : std::move(bytes)));
  if (run.user_kernels.empty()) {
    throw InputError("this run holds no source; save the run that has the attempts");
  }
  const UserKernel& last = run.user_kernels.back();
  for (const UserKernel& other : run.user_kernels) {
    if (other.file_name != last.file_name) {
      throw InputError(
          fmt::format("a hand-in holds the attempts at one file, but this has {} and {}",
                      quote(other.file_name), quote(last.file_name)));
    }
  }
  const std::string name = printable(fs::path(last.file_name).stem().string()) + ".cu";
  Work work{
      .kernel = {.file_name = name, .source = last.source, .headers = last.headers, .id = name},
      .allows = stays_in_folder};
  if (user::with_headers(work.kernel).size() > max_source_bytes) {
    throw InputError("its source and headers are longer than " + format_bytes(max_source_bytes));
  }
  for (const LaunchOption& option : launch_options()) {
    // With these, a student would choose the lengths or the GPU.
    const bool chooses_task = option.name == "pad" || option.name == "arch";
    if (const std::string text = option.spell(last); !chooses_task && text != option.spell({})) {
      option.parse(work.kernel, text);
    }
  }
  for (const Measurement& m : run.points) {
    if (m.point.kernel == last.id && m.point.block != 0) {
      work.block = m.point.block;
    }
  }
  return work;
}

}  // namespace

Class find_submissions(const std::vector<std::string>& paths, const Search& search) {
  Class found;
  for (const fs::path path : paths) {
    std::error_code error;
    if (fs::is_directory(path, error)) {
      search_folder(path, search, found);
    } else if (fs::exists(fs::symlink_status(path, error))) {
      found.submissions.push_back(
          {path, path.has_parent_path() ? path.parent_path() : ".", path.filename()});
    } else {
      throw InputError(fmt::format("cannot read {}: {}", quote(path.string()), error.message()));
    }
  }
  std::set<fs::path> seen;
  std::erase_if(found.submissions, [&](const Submission& each) {
    return !seen.insert(fs::absolute(each.path).lexically_normal()).second;
  });
  return found;
}

Work read_submission(const Submission& submission) {
  const std::string& path = submission.path;
  if (std::error_code ignored; !fs::is_regular_file(fs::symlink_status(path, ignored))) {
    throw InputError("it is a link or a special file, and only ordinary files are graded");
  }
  if (is_hand_in(path)) {
    return read_hand_in(path);
  }
  if (!is_source(path)) {
    throw InputError("it is neither a .cu file nor a hand-in (.json or .json.gz)");
  }
  const HeaderFilter allows = [submission](const std::string& header) {
    return is_own_header(header, submission);
  };
  return {.kernel = user_kernel_of(read_source_file(path), path, allows), .allows = allows};
}

}  // namespace wf::grading
