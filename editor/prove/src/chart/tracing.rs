//! Works back from each goal to the deeds and the other goals that it needs.

use std::collections::{BTreeMap, BTreeSet};

use fixedbitset::FixedBitSet;
use throughline_runtime::internal::{Graph, Ix, Role};
use throughline_schemas::content::MissionStage;

use super::{Id, Unlock};
use crate::guide::{Guide, Plan};
use crate::progression::{Change, Fact, Quantity, Snapshot, Subject};

/// Each thing that is needed, with the facts that it is needed for.
type Needs<T> = BTreeMap<T, BTreeSet<Ix<Fact>>>;

pub struct Node {
    pub owner: Id,
    needs: Needs<usize>,
}

/// Where a happening comes from.
struct Origin {
    product: Id,
    /// The nearest content that it comes of.
    owner: Option<Id>,
    /// What that needs, and what more is needed for this to come of it.
    needs: [Needs<Id>; 2],
}

pub struct Tracer<'g, 'a> {
    guide: &'g Guide<'a>,
    plan: Plan<'g>,
    pub nodes: Vec<Node>,
}

impl<'g, 'a> Tracer<'g, 'a> {
    pub fn new(guide: &'g Guide<'a>, now: &'g Snapshot) -> Self {
        Self { guide, plan: Plan { progression: &guide.progression, outlook: &guide.outlook, now }, nodes: Vec::new() }
    }

    fn is_a_deed(&self, happening: Id) -> bool {
        let it = &self.guide.progression[happening];
        match it.subject {
            Subject::Hook(_) | Subject::Section(_) | Subject::State(Graph::Flow(_), _) => true,
            Subject::Line(_) => it.is_a_choice(),
            Subject::Nothing => self.guide.titles().of(happening).is_some(),
            _ => false,
        }
    }

    fn look_back(&self, product: Id) -> Origin {
        let stands_alone = self.guide.progression[product].is_a_place() || is_a_goal(self.guide, product);
        let mut origin = Origin { product, owner: stands_alone.then_some(product), needs: Default::default() };
        for (link, _) in self.plan.chain(product) {
            let is_the_last =
                link != product && (is_a_goal(self.guide, link) || (stands_alone && self.is_a_deed(link)));
            origin.owner = origin.owner.or((self.is_a_deed(link) && !is_the_last).then_some(link));
            let needs = &mut origin.needs[usize::from(origin.owner.is_none())];
            if is_the_last {
                needs.entry(link).or_default();
                break;
            }
            for part in self.plan.parts_of(link) {
                for by in part.by.into_iter().chain(part.fact.into_iter().flat_map(|it| self.counting_towards(it))) {
                    needs.entry(self.state_entered(by, part.fact).unwrap_or(by)).or_default().extend(part.fact);
                }
            }
        }
        for needs in &mut origin.needs {
            needs.retain(|by, _| self.guide.outlook.rank(*by) < self.guide.outlook.rank(product));
        }
        origin
    }

    /// To need a quest at a node is to need that node, rather than the transition into it.
    fn state_entered(&self, by: Id, fact: Option<Ix<Fact>>) -> Option<Id> {
        let progression = &self.guide.progression;
        let Quantity::Machine(graph) = progression.facts.scales[progression.facts[fact?].quantity].quantity else {
            return None;
        };
        let is_its_state = |it: &Id| matches!(progression[*it].subject, Subject::State(of, _) if of == graph);
        progression[by].sequels.iter().copied().find(is_its_state).filter(|it| self.guide.outlook.has(*it))
    }

    /// Where a count is made up of things that each happen once, all of those up to the one that completes it.
    fn counting_towards(&self, fact: Ix<Fact>) -> Vec<Id> {
        let Plan { progression, outlook, .. } = self.plan;
        let Some(last) = outlook.supporter(fact).filter(|it| progression.stability.is_once[*it]) else {
            return Vec::new();
        };
        let shifts = || progression.shifts_of(progression.facts[fact].quantity);
        let way = |change| if let Change::Add(amount) = change { Some(amount > 0) } else { None };
        let Some(wanted) = shifts().filter(|it| it.by == last).find_map(|it| way(it.change)) else { return Vec::new() };
        let counting = shifts().filter(|it| way(it.change) == Some(wanted)).map(|it| it.by);
        counting.filter(|it| outlook.rank(*it) <= outlook.rank(last)).collect()
    }

    /// Makes the nodes for every goal, for some more happenings, and for all that those need.
    pub fn trace(&mut self, more: impl Iterator<Item = Id>) {
        let outlook = &self.guide.outlook;
        let goals = outlook.order.iter().copied().filter(|it| is_a_goal(self.guide, *it));
        let asked = BTreeSet::from_iter(more.filter(|it| outlook.has(*it)));
        let (mut open, mut found) = (Vec::from_iter(goals.chain(asked.iter().copied())), BTreeMap::new());
        while let Some(product) = open.pop() {
            found.entry(outlook.rank(product)).or_insert_with(|| {
                let origin = self.look_back(product);
                open.extend(origin.needs.iter().flat_map(Needs::keys));
                origin
            });
        }
        // Each happening stands for its node, if it has one, and for what else it needs.
        let (mut standing, mut known) = (BTreeMap::<Id, Needs<usize>>::new(), BTreeMap::new());
        for origin in found.into_values() {
            let [mut own, mut more] = origin.needs.each_ref().map(|needs| nodes_for(needs, &standing));
            if let Some(owner) = origin.owner.filter(|it| asked.contains(it) || !self.is_walked_into(&origin)) {
                if own.is_empty() && !self.nodes.is_empty() {
                    own.entry(0).or_default();
                }
                let node = known.entry(owner).or_insert_with(|| {
                    self.nodes.push(Node { owner, needs: own });
                    self.nodes.len() - 1
                });
                more.entry(*node).or_default();
            } else {
                more.extend(own);
            }
            standing.insert(origin.product, more);
        }
    }

    /// Whether it is a place that takes nothing more than the one before it does.
    fn is_walked_into(&self, Origin { product, needs: [needs, _], .. }: &Origin) -> bool {
        let is_a_place = |it: Id| self.guide.progression[it].is_a_place();
        is_a_place(*product)
            && needs.iter().all(|(by, facts)| facts.is_empty() && (is_a_place(*by) || is_a_goal(self.guide, *by)))
    }

    /// For each node, whether it is on the way to one of some happenings.
    pub fn leading_to(&self, targets: &[Id]) -> Vec<bool> {
        let mut leads = Vec::from_iter(self.nodes.iter().map(|node| targets.contains(&node.owner)));
        for (index, node) in self.nodes.iter().enumerate().rev() {
            let is_on_the_way = leads[index];
            node.needs.keys().for_each(|needed| leads[*needed] |= is_on_the_way);
        }
        leads
    }

    pub fn unlocks(&self) -> Vec<Unlock> {
        let (mut before, mut unlocks) = (Vec::<FixedBitSet>::new(), Vec::new());
        for (to, node) in self.nodes.iter().enumerate() {
            let mut all = FixedBitSet::with_capacity(self.nodes.len());
            for (&from, facts) in node.needs.iter().rev() {
                if !all.put(from) {
                    all.union_with(&before[from]);
                    let by = BTreeSet::from_iter(facts.iter().filter_map(|fact| self.name(*fact)));
                    unlocks.push(Unlock { from, to, by: by.into_iter().collect() });
                }
            }
            before.push(all);
        }
        unlocks.sort_by_key(|it| (it.from, it.to));
        unlocks
    }

    /// `None` for what the stop that brings it about says already.
    fn name(&self, fact: Ix<Fact>) -> Option<String> {
        let (program, facts) = (self.guide.game.analysis.compiled, &self.guide.progression.facts);
        let Quantity::Slot(slot) = facts.scales[facts[fact].quantity].quantity else { return None };
        let slot = &program.slots[slot];
        matches!(slot.role, Role::Variable | Role::Tag | Role::Item | Role::Lock).then(|| slot.name.to_string())
    }
}

/// Whether it is a node whatever it is needed for.
pub fn is_a_goal(guide: &Guide, happening: Id) -> bool {
    match guide.progression[happening].subject {
        Subject::Start | Subject::Ending(_) => true,
        Subject::State(graph @ Graph::Quest(_), state) => {
            guide.game.analysis.compiled.machines.get(graph).states[state].early.is_none()
        }
        Subject::State(Graph::Mission(_), stage) => stage == MissionStage::Solved.into(),
        _ => false,
    }
}

fn nodes_for(wanted: &Needs<Id>, standing: &BTreeMap<Id, Needs<usize>>) -> Needs<usize> {
    let mut needs = Needs::new();
    for (by, facts) in wanted {
        for (node, own) in &standing[by] {
            needs.entry(*node).or_default().extend(if own.is_empty() { facts } else { own });
        }
    }
    needs
}
