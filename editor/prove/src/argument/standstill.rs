//! What the player can surely do in a standstill, and that none of it is new.
//!
//! Settled quantities are constant there. A *fluent* one, such as gold that is earned and spent or what is in the hand,
//! goes on changing. A step that needs a fact about one is sure only if the player can first bring that about, and
//! then get to the step with nothing disturbing it. So it is told apart whether a happening can be come to *calmly*:
//! with no fluent quantity being needed or changed on the way. A dial is turned from each of its values to the next by
//! steps that need only itself, and so leave all others as they were.

use std::collections::BTreeSet;

use batsat::Lit;
use throughline_runtime::Time;
use throughline_runtime::internal::{Ix, Table};

use super::Argument;
use crate::game::Help;
use crate::progression::{
    Cascade, Change, Drive, Fact, Happening, Link, Need, Progression, Quantity, Subject, Trigger,
};

type Id = Ix<Happening>;

/// What is known of fluent quantities before any clause is written.
struct Fluents {
    /// Only those that something sure needs.
    is_fluent: Table<Quantity, bool>,
    /// It, or what follows from it, changes one.
    stirs: Table<Happening, bool>,
    teleports: Table<Happening, bool>,
    /// Time passes on some way to it from the step that sets it going.
    is_late: Table<Happening, bool>,
}

struct Clauses<'a, 'p> {
    argument: &'a mut Argument<'p>,
    fluents: Fluents,
    is_calm: Table<Happening, Lit>,
    /// It can be come to calmly, and what it needs itself is at hand.
    is_ready: Table<Happening, Lit>,
    /// The player can bring it about, and keep it so while they walk.
    is_at_hand: Table<Fact, Lit>,
    /// Something that players have moved may lie where they cannot get to.
    has_strayed: Lit,
}

impl Fluents {
    fn of(progression: &Progression) -> Self {
        let mut is_fluent = Table::from_iter(progression.facts.scales.values().map(|_| false));
        for need in progression.happenings.values().map(|happening| happening.needs.sure_part()) {
            for quantity in need.facts().map(|fact| progression.facts[fact].quantity) {
                is_fluent[quantity] = !progression.stability.is_settled[quantity];
            }
        }
        let place = progression.facts.find(Quantity::Place);
        let mut is_late = Table::from_iter(progression.happenings.values().map(|_| false));
        let is_delayed =
            |it: &Id| progression[*it].causes.iter().any(|cause| cause.delay > Time::ZERO && cause.link.is_sure());
        let mut open = Vec::from_iter(progression.happenings.indices().filter(is_delayed));
        while let Some(happening) = open.pop() {
            if !std::mem::replace(&mut is_late[happening], true) {
                open.extend(&progression[happening].sequels);
            }
        }
        Self {
            stirs: progression
                .leading_to(Cascade::Lasting, |it| it.effects.iter().any(|effect| is_fluent[effect.quantity])),
            teleports: progression.leading_to(Cascade::Lasting, |it| place.is_some_and(|place| it.changes(place))),
            is_fluent,
            is_late,
        }
    }
}

impl Argument<'_> {
    pub(super) fn require_a_standstill(&mut self, minds_losses: bool) {
        let progression = self.progression;
        let mut clauses = Clauses {
            fluents: Fluents::of(progression),
            is_calm: progression.happenings.values().map(|_| self.solver.unknown()).collect(),
            is_ready: progression.happenings.values().map(|_| self.solver.unknown()).collect(),
            is_at_hand: progression.facts.all.values().map(|_| self.solver.unknown()).collect(),
            has_strayed: self.solver.unknown(),
            argument: self,
        };
        for index in progression.happenings.indices() {
            clauses.allow(index, minds_losses);
            clauses.require_nothing_new(index);
        }
        for fact in progression.facts.all.indices() {
            clauses.allow_fact(fact);
        }
        for quantity in progression.facts.scales.indices() {
            if clauses.fluents.is_fluent[quantity] && !progression.stability.is_churning[quantity] {
                clauses.argument.require_a_way_to_its_values(quantity, &clauses.is_at_hand);
            }
        }
        clauses.require_a_place();
    }

    fn help(&mut self, help: &Help) -> Lit {
        *self.helps.entry(help.clone()).or_insert_with(|| self.solver.unknown())
    }
}

impl Clauses<'_, '_> {
    fn require(&mut self, all: impl IntoIterator<Item = Lit>, any: impl IntoIterator<Item = Lit>) {
        self.argument.solver.require(all, any);
    }

    /// With no `fluents`, it is not met by way of those. Else that says whether one that time changes will do.
    fn is_met(&mut self, need: &Need, fluents: Option<bool>) -> Lit {
        let progression = self.argument.progression;
        match need {
            Need::Fact(index) => {
                let fact = progression.facts[*index];
                match fluents {
                    _ if progression.stability.is_settled[fact.quantity] => self.argument.holds(fact),
                    Some(can_wait) if can_wait || !progression.stability.is_churning[fact.quantity] => {
                        self.is_at_hand[*index]
                    }
                    _ => self.argument.solver.constant(false),
                }
            }
            Need::After(happening) => self.argument.can_happen[*happening],
            Need::Fetched(_) => !self.has_strayed,
            Need::Unknown => self.argument.solver.constant(false),
            Need::All(parts) => {
                let fluents = fluents.filter(|_| self.are_independent(parts));
                let parts = Vec::from_iter(parts.iter().map(|part| self.is_met(part, fluents)));
                self.argument.solver.all(&parts)
            }
            Need::Any(parts) => {
                let parts = Vec::from_iter(parts.iter().map(|part| self.is_met(part, fluents)));
                self.argument.solver.any(&parts)
            }
        }
    }

    /// No two are about one fluent quantity, and at most one is about those that have to be waited for.
    fn are_independent(&self, parts: &[Need]) -> bool {
        let (progression, mut seen) = (self.argument.progression, BTreeSet::new());
        parts.iter().all(|part| {
            let quantities = part.facts().map(|fact| progression.facts[fact].quantity);
            let fluent = quantities.filter(|it| !progression.stability.is_settled[*it]);
            let own = BTreeSet::from_iter(fluent.map(|it| (!progression.stability.is_churning[it]).then_some(it)));
            own.into_iter().all(|quantity| seen.insert(quantity))
        })
    }

    fn is_calm_on_the_way(&self, cause: Id, sequel: Id) -> bool {
        let progression = self.argument.progression;
        !progression[cause].effects.iter().any(|effect| self.fluents.is_fluent[effect.quantity])
            && !progression.siblings(cause, sequel).any(|sibling| self.fluents.stirs[sibling])
    }

    /// Says when a happening can be made to happen.
    fn allow(&mut self, index: Id, minds_losses: bool) {
        let progression = self.argument.progression;
        let (happening, can_happen, is_calm) =
            (&progression[index], self.argument.can_happen[index], self.is_calm[index]);
        let mut given = Vec::new();
        if let Some(precaution) = progression.precautions.get(&index).filter(|_| minds_losses) {
            given.push(self.is_met(precaution, None));
        }
        let is_a_sure_root = match &happening.drive {
            Drive::Step(Trigger::Game(help)) => {
                given.push(self.argument.help(help));
                // The game starts no conversation while one is under way.
                !matches!(help, Help::Entry(_)) || progression.closing.endless_rows.is_empty()
            }
            Drive::Step(trigger) => !matches!(trigger, Trigger::Abandon(_)),
            // Another may go first, which is as much of a change.
            Drive::Automatic(_) => progression.stability.is_final[index],
            Drive::Caused | Drive::Stray | Drive::Acted | Drive::Switched | Drive::Restless => false,
        };
        let steadily = [self.is_met(&happening.needs, None)];
        let steadily = self.argument.solver.all(&[&given[..], &steadily].concat());
        let is_fluent = happening.needs.facts().any(|it| self.fluents.is_fluent[progression.facts[it].quantity]);
        given.push(if is_fluent {
            self.is_met(&happening.needs, Some(!self.fluents.is_late[index]))
        } else {
            steadily
        });
        let readily = self.argument.solver.all(&given);
        let is_ready = self.is_ready[index];
        self.require([is_calm], [can_happen]);
        self.require([is_ready], [can_happen]);
        if is_a_sure_root {
            self.require([steadily], [is_calm]);
            self.require([readily], [is_ready]);
        } else if progression.stability.turns.contains(&index) {
            self.require([], [can_happen]);
        }
        for cause in &happening.causes {
            let [cause_can_happen, cause_is_calm] = [&self.argument.can_happen, &self.is_calm].map(|it| it[cause.from]);
            if cause.link == Link::Waiting && !happening.is_a_choice() {
                // A run cannot stay where a transition is open.
                let mut branch = progression[cause.from].branches.iter().filter(|it| it.members.contains(&index));
                if let Some(branch) = branch.next_back() {
                    let left = Vec::from_iter(branch.members.iter().map(|it| self.argument.has_happened[*it]));
                    self.require([self.argument.has_happened[cause.from], steadily], left);
                }
            }
            if !cause.link.is_sure() {
                continue;
            } else if happening.is_a_place() {
                self.require([cause_is_calm], [can_happen]);
                continue;
            }
            self.require([cause_can_happen, steadily], [can_happen]);
            if self.is_calm_on_the_way(cause.from, index) {
                self.require([cause_is_calm, steadily], [is_calm]);
                self.require([cause_is_calm, readily], [is_ready]);
            }
        }
    }

    fn require_nothing_new(&mut self, index: Id) {
        let (progression, can_happen) = (self.argument.progression, self.argument.can_happen[index]);
        self.require([can_happen], [self.argument.has_happened[index]]);
        if progression.stability.is_final[index] && !progression[index].is_a_place() {
            return self.require([can_happen], []);
        }
        for shift in progression.shifts(index).filter(|it| progression.stability.is_settled[it.to.quantity]) {
            let thresholds = self.argument.is_at_least[shift.to.quantity].values().copied();
            let holding = match shift.change {
                Change::Set(_) => Vec::from(self.argument.bounds(shift.to)),
                Change::Add(amount) => thresholds.map(|lit| if amount > 0 { lit } else { !lit }).collect(),
                Change::Any => Vec::new(),
            };
            for lit in holding {
                self.require([can_happen], [lit]);
            }
        }
    }

    /// Says when a fact about a fluent quantity is at hand.
    fn allow_fact(&mut self, index: Ix<Fact>) {
        let (progression, is_at_hand) = (self.argument.progression, self.is_at_hand[index]);
        let (fact, scale) = (progression.facts[index], progression.facts.scales[progression.facts[index].quantity]);
        if !self.fluents.is_fluent[fact.quantity] {
            return;
        } else if progression.stability.is_churning[fact.quantity] {
            if progression.stability.recurring.iter().any(|value| value.meets(&fact)) {
                self.require([], [is_at_hand]);
            }
            return;
        }
        self.require(self.argument.bounds(fact), [is_at_hand]);
        for shift in progression.shifts_of(fact.quantity) {
            let brings_it_about = match shift.change {
                Change::Set(value) => fact.has(value),
                Change::Add(amount) => fact.has(if amount > 0 { scale.most } else { scale.least }),
                Change::Any => matches!(progression[shift.by].drive, Drive::Step(Trigger::Game(Help::Set(_)))),
            };
            if brings_it_about && self.does_nothing_else(shift.by) {
                self.require([self.is_calm[shift.by]], [is_at_hand]);
                if matches!(shift.change, Change::Set(_)) && self.needs_only(shift.by, fact.quantity) {
                    self.require([self.is_ready[shift.by]], [is_at_hand]);
                }
            }
        }
    }

    /// Of the quantities that are not settled.
    fn needs_only(&self, index: Id, quantity: Ix<Quantity>) -> bool {
        let progression = self.argument.progression;
        let mut needed = progression[index].needs.facts().map(|fact| progression.facts[fact].quantity);
        needed.all(|it| it == quantity || progression.stability.is_settled[it])
    }

    /// Whether it has one effect on a fluent quantity, and neither it nor the rest of its step has any other or sends
    /// the player away.
    fn does_nothing_else(&self, index: Id) -> bool {
        let (progression, Fluents { is_fluent, stirs, teleports, .. }) = (self.argument.progression, &self.fluents);
        let mut sequels = progression.links_from(index).filter(|(_, cause)| cause.link != Link::Chosen);
        progression[index].effects.iter().filter(|effect| is_fluent[effect.quantity]).count() == 1
            && !sequels.any(|(sequel, _)| stirs[sequel] || teleports[sequel])
            && !progression.rivals(index, true).into_iter().any(|rival| teleports[rival])
    }

    /// The player is somewhere. What they have let go of lies where they have been, or has been thrown on from there.
    fn require_a_place(&mut self) {
        let progression = self.argument.progression;
        let places = progression.find(|subject| matches!(subject, Subject::Place(_)));
        let (has_happened, can_happen) = (self.argument.has_happened.clone(), self.argument.can_happen.clone());
        self.require([], places.iter().map(|place| can_happen[*place]));
        let mut lost =
            Vec::from_iter(places.iter().map(|it| self.argument.solver.all(&[has_happened[*it], !can_happen[*it]])));
        for opening in &progression.openings {
            let [from, to] = opening.ends;
            let was_open = self.argument.was_met(&opening.needs);
            lost.push(self.argument.solver.all(&[has_happened[from], was_open, !can_happen[to]]));
        }
        self.require([self.has_strayed], lost);
    }
}
