#include "models/monitor/fast/pe_graph.h"

namespace vp {

PeGraph::Node& PeGraph::enter() {
  if (nodes_.size() > kMostNodes) clear();
  return find();
}

void PeGraph::clear() {
  if (nodes_.empty()) return;
  places_.fill(nullptr);
  nodes_.clear();
  siblings_.clear();
}

PeGraph::Node& PeGraph::find() {
  const Pe::Control control = pe_.control();
  Node*& first = places_[control.pc / 2 % places_.size()];
  for (Node* node = first; node != nullptr; node = node->same_place) {
    if (node->control.is_same(control)) return *node;
  }
  const PeCommit commit{.pc = control.pc,
                        .instruction = control.instruction.expanded,
                        .compressed = control.instruction.compressed(),
                        .privilege = PeCsrs::kMachineMode,
                        .rd = control.instruction.rd};
  first = &nodes_.emplace_back(Node{.control = control, .commit = commit, .same_place = first});
  return *first;
}

[[gnu::noinline]] const PeGraph::Edge& PeGraph::new_edge(Node& node, std::uint32_t outcome) {
  Edge* edge = &node.edge;
  if (edge->outcome != kNoOutcome)
    edge = node.edge.sibling = &siblings_.emplace_back(Edge{.sibling = node.edge.sibling});
  edge->outcome = outcome;
  measure(node, *edge);
  return *edge;
}

void PeGraph::measure(const Node& node, Edge& edge) {
  const PeInstruction& instruction = node.control.instruction;
  const Pe::Data data = pe_.data();
  const std::uint32_t address = data.registers[instruction.rs1] + instruction.imm;
  std::uint32_t* stored = instruction.op == isa::Op::kStore ? &dspm_.word(address) : nullptr;
  const std::uint32_t old = stored != nullptr ? *stored : 0;

  pe_.set_control(node.control);
  do {
    const Pe::Effects& effects = pe_.step({});
    if (effects.retired) edge.retires_in = edge.cycles;
    edge.goes_back |= effects.went_back;
    ++edge.cycles;
  } while (!pe_.starts_instruction());
  for (unsigned index = 0; index < data.counters.size(); ++index)
    edge.counts.set(index, pe_.counters()[index] - data.counters[index]);
  edge.next = &find();

  pe_.set_data(data);
  if (stored != nullptr) *stored = old;
}

}  // namespace vp
