#pragma once

#include <memory>
#include <string>
#include <vector>

#include "engine/session/recovery_file.hpp"
#include "engine/session/selection_state.hpp"

namespace wf {

struct OpenRun {
  RunPtr run;
  std::string path;                        // opens this run alone; empty if it is in no file
  std::shared_ptr<RecoveryFile> recovery;  // null unless it has unsaved measurements
  bool browsed = false;                    // the next experiment that is chosen replaces it
  unsigned id = 0;
  bool ticked = false;
  std::string title;  // in place of the usual name, while it has no path
  /// Names the text that its attempts are edits of. A run that was opened or restored has a name of
  /// its own, as it may be another person's.
  std::string document;

  /// Its file's name, or its experiment with the GPU or the time.
  std::string name() const;
};

/// The runs of a file or a recorded name. Several of one file are "both.csv#1" and so on. Throws an
/// InputError.
std::vector<OpenRun> read_runs(const std::string& path, const TableOptions& options = {});

enum class Arrival {
  opened,   // shown, and kept until closed
  browsed,  // shown, in place of the runs that were last browsed to
  beside,   // added to those, and not shown
};

/// The runs that are open, newest first. The selection shows one, overlaid with any others that are
/// ticked. A measured run has a recovery file until it is saved or discarded.
class OpenRuns {
 public:
  OpenRuns(SelectionState& selection, std::string recovery_folder)
      : selection_(selection), recovery_folder_(std::move(recovery_folder)) {}
  virtual ~OpenRuns() = default;

  int size() const { return static_cast<int>(entries_.size()); }
  const OpenRun& at(int row) const { return entries_.at(row); }
  const RunPtr& run(int row) const { return at(row).run; }
  bool live(int row) const { return at(row).id == live_; }
  /// -1 while there is none.
  int current_row() const { return row_of(current_); }
  /// The file or recorded name that holds all of that run; empty if there is none.
  std::string path_of(const Run& run) const;
  std::vector<OpenRun> unsaved() const;
  /// The run that an attempt at this document, file name and operation joins, the current one by
  /// choice; or -1. `here` is an empty run of the engine that would measure it.
  int row_for_attempt(const Run& here, const std::string& document, const std::string& file_name,
                      Op op) const;

  /// The ticked rows, in the order of their opening. The current one is among them.
  std::vector<int> overlaid_rows() const;
  Overlay overlay_of(const std::vector<int>& rows) const;

  /// Keeps the overlay if the run is part of it, and otherwise shows the run alone.
  void show(int row);
  /// False for the last tick, which stays.
  bool tick(int row, bool ticked);
  /// Overlays every run, or shows the current one alone.
  void tick_all(bool ticked);

  /// Those that arrive together are overlaid.
  void admit(std::vector<OpenRun> arrivals, Arrival arrival);
  /// Adds the unsaved runs of earlier windows, oldest first.
  void restore(const std::vector<OpenRun>& found, bool show_newest);
  /// False if the run has grown or been closed since that state of it was written.
  bool mark_saved(const OpenRun& written, const std::string& path);
  /// Takes the run off the list, unless it is being measured.
  void discard(int row);

  /// Makes the next live run a copy of this one, with its points in place of their earlier selves.
  void amend_next(int row);
  /// Makes the next live run this one with a further attempt of a user's. If it is in no file, the
  /// new run takes its place. With -1, it holds the first attempt at that document.
  void extend_next(int row, const std::string& document) {
    extended_ = row >= 0 ? at(row) : OpenRun{.document = document};
  }
  /// Takes the newest state of the run that is being measured.
  void update_live(const RunPtr& measured);
  void end_live();

  /// The run of the user's latest attempts is on screen only while they edit. When they stop, the
  /// runs that it displaced come back.
  void set_editing(bool editing);

 protected:
  const std::string& recovery_folder() const { return recovery_folder_; }

  // Rows are added at the top.
  virtual void before_adding() {}
  virtual void after_adding() {}
  virtual void before_removing(int /*row*/) {}
  virtual void after_removing() {}
  virtual void current_changed() {}
  /// Follows any change of the list, of a run in it, or of what is shown.
  virtual void changed() {}
  virtual void remove_file(const std::shared_ptr<RecoveryFile>& file) { file->remove(); }

 private:
  int row_of(unsigned id) const;
  void add(OpenRun entry);
  void remove(int row);
  void forget_recovery(int row);
  void show_attempts(unsigned id);

  SelectionState& selection_;
  std::string recovery_folder_;
  std::vector<OpenRun> entries_;
  unsigned last_id_ = 0;
  unsigned current_ = 0;
  unsigned live_ = 0;
  bool editing_ = false;
  unsigned attempts_ = 0;
  std::vector<unsigned> displaced_;  // those that were overlaid, and last the current one
  OpenRun amended_;                  // has a run while one is measured again
  OpenRun extended_;                 // has a run while an attempt is added to it
};

}  // namespace wf
