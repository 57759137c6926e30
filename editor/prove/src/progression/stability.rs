//! What comes to rest if players keep doing all that they can, and what never does.

use std::collections::{BTreeMap, BTreeSet};

use throughline_runtime::Time;
use throughline_runtime::internal::{Compiled, Ix, Table};

use super::{Change, Drive, Fact, Happening, Link, Need, Progression, Quantity, Scale, Shift, Trigger};

/// A state of a cycle that is shorter than this is too short to count on.
const LONG_ENOUGH: Time = Time::from_millis(1_000);

type Id = Ix<Happening>;

#[derive(Default)]
pub struct Stability {
    /// It happens at most once in any play.
    pub is_once: Table<Happening, bool>,
    /// It cannot go on happening, while players give up no quest and keep to what is sure.
    pub is_final: Table<Happening, bool>,
    /// It may go on happening while players do nothing.
    pub is_restless: Table<Happening, bool>,
    /// Sooner or later no fact about it changes any more.
    pub is_settled: Table<Quantity, bool>,
    /// It may change while the player walks or waits.
    pub is_churning: Table<Quantity, bool>,
    /// The transitions of flows that go round for ever, by time alone.
    pub turns: BTreeSet<Id>,
    /// The values that those bring back again and again, for long enough to act on.
    pub recurring: Vec<Fact>,
}

impl Progression {
    pub(super) fn find_once(&mut self) {
        let is_its_own_end = |index: Id| {
            let facts = Vec::from_iter(self[index].needs.required_facts());
            let sequels = if facts.is_empty() { Vec::new() } else { self.with_sequels(index) };
            let mut shifts = sequels.into_iter().flat_map(|it| self.shifts(it));
            shifts.any(|shift| facts.iter().any(|fact| self.ends(&shift, *fact)))
        };
        let mut open =
            Vec::from_iter(self.happenings.indices().filter(|it| *it == self.start() || is_its_own_end(*it)));
        let mut is_once = Table::from_iter(self.happenings.values().map(|_| false));
        while let Some(happening) = open.pop() {
            if !std::mem::replace(&mut is_once[happening], true) {
                let is_its_alone = |sequel: &&Id| self[**sequel].causes.iter().all(|cause| cause.from == happening);
                let times = |sequel: &&Id| self[**sequel].causes.len() == 1 || self[**sequel].is_a_choice();
                open.extend(self[happening].sequels.iter().filter(is_its_alone).filter(times));
            }
        }
        self.stability.is_once = is_once;
    }

    pub(super) fn find_stability(&mut self, program: &Compiled) {
        self.stability.is_final = self.stability.is_once.clone();
        loop {
            self.stability.is_settled = self.facts.scales.indices().map(|it| self.settles(it)).collect();
            let mut has_grown = false;
            for index in self.happenings.indices() {
                if !self.stability.is_final[index] && self.stops(index) {
                    (self.stability.is_final[index], has_grown) = (true, true);
                }
            }
            if !has_grown {
                break;
            }
        }
        self.find_restless();
        let is_churning = |(index, scale): (_, &Scale)| {
            // What is held stays behind in the level that the player leaves.
            (scale.quantity == Quantity::Hand && program.levels.played().count() > 1)
                || self.writers(index).iter().any(|writer| self.stability.is_restless[*writer])
        };
        self.stability.is_churning = self.facts.scales.iter().map(is_churning).collect();
        for quantity in self.facts.scales.indices() {
            self.find_cycle(quantity);
        }
    }

    fn lasting_shifts(&self, quantity: Ix<Quantity>) -> Vec<Shift> {
        self.shifts_of(quantity).filter(|shift| !self.stability.is_final[shift.by]).collect()
    }

    /// It only rises, only falls, or is only ever set to one value. Each fact about it then changes only so often.
    fn settles(&self, quantity: Ix<Quantity>) -> bool {
        let shifts = self.lasting_shifts(quantity);
        !shifts.iter().any(Shift::can_rise)
            || !shifts.iter().any(Shift::can_fall)
            || shifts.iter().all(|shift| matches!(shift.change, Change::Set(_)) && shift.change == shifts[0].change)
    }

    /// Whether it follows from what is known to be final that a happening is.
    fn stops(&self, index: Id) -> bool {
        let (happening, is_final) = (&self[index], |it: &Id| self.stability.is_final[*it]);
        let uses_up = |fact: Ix<Fact>| {
            let is_left =
                |shift: Shift| shift.to.quantity == self.facts[fact].quantity && !shift.to.meets(&self.facts[fact]);
            self.shifts(index).any(is_left) && self.achievers(fact).iter().all(is_final)
        };
        let has_no_cause = match happening.drive {
            Drive::Caused => happening.causes.iter().all(|cause| is_final(&cause.from)),
            Drive::Stray | Drive::Acted | Drive::Step(Trigger::Abandon(_)) => true,
            Drive::Switched => happening.needs.facts().all(|it| self.stability.is_settled[self.facts[it].quantity]),
            Drive::Step(_) | Drive::Automatic(_) | Drive::Restless => happening.needs == Need::IMPOSSIBLE,
        };
        has_no_cause || happening.needs.required_facts().any(uses_up)
    }

    /// Takes away whatever only a player sets going. What is left happens by itself, lies on a loop of sequels, or
    /// follows from one of those.
    fn find_restless(&mut self) {
        let is_final = &self.stability.is_final;
        let mut causes_left = Table::<Happening, usize>::from_iter(self.happenings.iter().map(|(index, happening)| {
            let causes = happening.causes.iter().filter(|it| it.link != Link::Chosen && !is_final[it.from]);
            let is_a_source = matches!(happening.drive, Drive::Automatic(_) | Drive::Switched | Drive::Restless)
                || happening.causes.iter().any(|cause| cause.link == Link::Waiting);
            if is_final[index] { 0 } else { causes.count() + usize::from(is_a_source) }
        }));
        let mut open = Vec::from_iter(self.happenings.indices().filter(|it| causes_left[*it] == 0 && !is_final[*it]));
        while let Some(happening) = open.pop() {
            for (sequel, _) in
                self.links_from(happening).filter(|(it, cause)| cause.link != Link::Chosen && !is_final[*it])
            {
                causes_left[sequel] -= 1;
                open.extend((causes_left[sequel] == 0).then_some(sequel));
            }
        }
        self.stability.is_restless = causes_left.values().map(|count| *count > 0).collect();
    }

    /// The transitions that a machine goes round by, if it starts with the game and nothing but time moves it on.
    fn cycle_of(&self, machine: Ix<Quantity>) -> Option<Vec<Id>> {
        let (mut next, mut first) = (BTreeMap::new(), None);
        for shift in self.shifts_of(machine) {
            let (Change::Set(to), happening) = (shift.change, &self[shift.by]) else { return None };
            let is_by_time = matches!((&happening.drive, &happening.needs), (Drive::Automatic(_), Need::Fact(_)));
            if happening.causes.iter().any(|cause| cause.from == self.start()) {
                first = Some(to);
            } else if !is_by_time || next.insert(shift.from.least, (shift.by, to)).is_some() {
                return None;
            }
        }
        let states = std::iter::successors(first, |state| Some(next.get(state)?.1));
        let on_it = states.skip(next.len()).take(next.len()).map(|state| Some(next.get(&state)?.0));
        Some(Vec::from_iter(on_it.collect::<Option<BTreeSet<_>>>()?)).filter(|turns| !turns.is_empty())
    }

    fn find_cycle(&mut self, machine: Ix<Quantity>) {
        let is_a_machine = matches!(self.facts.scales[machine].quantity, Quantity::Machine(_));
        let Some(turns) = self.cycle_of(machine).filter(|_| is_a_machine) else { return };
        let sequels = Vec::from_iter(turns.iter().map(|turn| self.with_sequels(*turn)));
        let is_of_the_cycle = |it: Id| sequels.iter().any(|all| all.contains(&it)) || self.stability.is_final[it];
        if !sequels.iter().flatten().flat_map(|it| &self[*it].causes).all(|cause| is_of_the_cycle(cause.from)) {
            return;
        }
        let mut recurring = Vec::new();
        for (&turn, own) in turns.iter().zip(&sequels) {
            let entered = self.shifts(turn).next().map(|shift| shift.to);
            let leaving = turns.iter().find(|it| self.shifts(**it).next().map(|shift| shift.from) == entered);
            if !leaving.is_some_and(|it| matches!(self[*it].drive, Drive::Automatic(after) if after >= LONG_ENOUGH)) {
                continue;
            }
            for shift in own.iter().flat_map(|it| self.shifts(*it)).filter(|it| matches!(it.change, Change::Set(_))) {
                let all = self.lasting_shifts(shift.to.quantity);
                if all.iter().all(|it| is_of_the_cycle(it.by))
                    && all.iter().filter(|it| own.contains(&it.by)).count() == 1
                {
                    recurring.push(shift.to);
                }
            }
        }
        self.stability.recurring.extend(recurring);
        self.stability.turns.extend(turns);
    }
}
