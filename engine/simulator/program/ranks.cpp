// Orders the instructions so that each comes after all that lead to it, and a loop's exits come
// after its whole body. Always running the lanes that are earliest in this order makes a warp
// reconverge where its paths join, however the compiler laid the code out.
#include <algorithm>
#include <numeric>
#include <optional>

#include "engine/simulator/program/program.hpp"

namespace wf::sim {
namespace {

using Nodes = std::vector<std::uint32_t>;

/// Loops nested deeper keep the order of the text.
constexpr int max_loop_depth = 32;

class Ranker {
 public:
  explicit Ranker(std::vector<Instruction>& code) : code_(code), marks_(code.size()) {}

  /// Ranks `nodes`, minding only the edges among them.
  void rank(const Nodes& nodes, int depth) {
    for (Nodes& component : components(nodes)) {
      // The node by which the search entered a loop is its head. Without it the loop falls apart.
      code_[component.back()].rank = next_rank_++;
      component.pop_back();
      std::ranges::sort(component);
      if (depth < max_loop_depth && !component.empty()) {
        rank(component, depth + 1);
        continue;
      }
      for (const std::uint32_t node : component) {
        code_[node].rank = next_rank_++;
      }
    }
  }

 private:
  struct Mark {
    bool open = false;  // among the nodes, and in no component yet
    std::uint32_t visit = 0;
    std::uint32_t low = 0;
    int edges_tried = 0;
  };

  /// The target before the fall-through, which therefore comes first in the result.
  std::optional<std::uint32_t> successor(std::uint32_t node, int edge) const {
    const Instruction& instruction = code_[node];
    const bool jumps = instruction.action == Action::branch;
    if (edge == 0) {
      return jumps ? std::optional(instruction.target) : std::nullopt;
    }
    const bool ends = !instruction.guarded && (jumps || instruction.action == Action::exit);
    return ends ? std::nullopt : std::optional(node + 1);
  }

  /// Strongly connected components in topological order, by Tarjan's method.
  std::vector<Nodes> components(const Nodes& nodes) {
    for (const std::uint32_t node : nodes) {
      marks_[node] = {.open = true};
    }
    std::vector<Nodes> found;
    for (const std::uint32_t root : nodes) {
      if (marks_[root].open) {
        search(root, found);
      }
    }
    std::ranges::reverse(found);
    return found;
  }

  void search(std::uint32_t root, std::vector<Nodes>& found) {
    Nodes path = {root};
    Nodes pending;
    while (!path.empty()) {
      const std::uint32_t node = path.back();
      Mark& mark = marks_[node];
      if (mark.visit == 0) {
        mark.visit = mark.low = ++visits_;
        pending.push_back(node);
      }
      if (mark.edges_tried < 2) {
        const std::optional<std::uint32_t> next = successor(node, mark.edges_tried++);
        if (next && marks_[*next].open && marks_[*next].visit == 0) {
          path.push_back(*next);
        } else if (next && marks_[*next].open) {
          mark.low = std::min(mark.low, marks_[*next].visit);
        }
        continue;
      }
      path.pop_back();
      if (mark.low == mark.visit) {
        found.push_back(close_component(node, pending));
      } else {
        marks_[path.back()].low = std::min(marks_[path.back()].low, mark.low);
      }
    }
  }

  Nodes close_component(std::uint32_t head, Nodes& pending) {
    Nodes component;
    do {
      component.push_back(pending.back());
      marks_[pending.back()].open = false;
      pending.pop_back();
    } while (component.back() != head);
    return component;
  }

  std::vector<Instruction>& code_;
  std::vector<Mark> marks_;
  std::uint32_t visits_ = 0;
  std::uint32_t next_rank_ = 0;
};

}  // namespace

void rank_instructions(std::vector<Instruction>& code) {
  Nodes nodes(code.size());
  std::iota(nodes.begin(), nodes.end(), 0);
  Ranker(code).rank(nodes, 0);
}

}  // namespace wf::sim
