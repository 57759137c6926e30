//! Settles what depends on all of the happenings together, once they are written down.

use throughline_runtime::Time;
use throughline_runtime::internal::{Compiled, Ix, Table};

use super::builder::Notes;
use super::{Cascade, Change, Drive, Happening, Landmarks, Link, Need, Progression, Quantity, Snapshot};

/// Below so many sequels, a thing that is to be avoided is taken to follow whatever their needs.
const DEEPEST: usize = 12;

type Id = Ix<Happening>;

/// Something to be avoided.
struct Hazard {
    /// For each happening, whether it is that itself, and whether that can follow from it.
    is_it: Table<Happening, bool>,
    can_follow: Table<Happening, bool>,
}

impl Progression {
    pub(super) fn refine(&mut self, program: &Compiled, notes: &Notes) {
        // Until it is known what else can happen in their steps.
        for (happening, _) in &notes.fragile {
            self.happenings[*happening].needs = Need::Unknown;
        }
        self.find_pauses();
        self.index();
        self.prune();
        self.find_once();
        self.find_exits(notes);
        self.guard(notes);
        self.index();
        self.landmarks = Landmarks::of(self);
        self.rule_out();
        self.prune();
        self.find_once();
        self.landmarks = Landmarks::of(self);
        self.take_precautions(program);
        self.index();
        self.find_stability(program);
    }

    pub(super) fn index(&mut self) {
        self.writers = self.facts.scales.values().map(|_| Vec::new()).collect();
        self.counters = self.facts.scales.values().map(|_| Vec::new()).collect();
        self.fact_needers = self.facts.all.values().map(|_| Vec::new()).collect();
        self.needers = self.happenings.values().map(|_| Vec::new()).collect();
        self.onward = self.happenings.values().map(|_| Vec::new()).collect();
        self.fetchers.clear();
        let add = |list: &mut Vec<Id>, index| list.extend((list.last() != Some(&index)).then_some(index));
        for (index, happening) in self.happenings.iter() {
            for cause in &happening.causes {
                self.onward[cause.from].push((index, cause.link));
            }
            for effect in &happening.effects {
                add(&mut self.writers[effect.quantity], index);
                if let Change::Add(amount) = effect.change {
                    self.counters[effect.quantity].push((index, amount));
                }
            }
            for leaf in happening.needs.leaves() {
                match *leaf {
                    Need::Fact(fact) => add(&mut self.fact_needers[fact], index),
                    Need::After(other) => add(&mut self.needers[other], index),
                    Need::Fetched(_) => add(&mut self.fetchers, index),
                    Need::Unknown | Need::All(_) | Need::Any(_) => {}
                }
            }
        }
        self.index_shifts();
    }

    pub(super) fn relink(&mut self, from: Id, to: Id, link: impl Fn(Link) -> Link) {
        for cause in self.happenings[to].causes.iter_mut().filter(|cause| cause.from == from) {
            cause.link = link(cause.link);
        }
    }

    /// Takes out what can never happen, and puts their values in place of the facts that never change.
    fn prune(&mut self) {
        let outlook = self.outlook(&Snapshot::initial(self), |_| true);
        for index in self.happenings.indices() {
            let happening = &mut self.happenings[index];
            if !outlook.has(index) {
                (happening.needs, happening.effects) = (Need::IMPOSSIBLE, Vec::new());
            }
            happening.causes.retain(|cause| outlook.has(index) && outlook.has(cause.from));
            happening.sequels.retain(|sequel| outlook.has(index) && outlook.has(*sequel));
        }
        self.index();
        for index in self.happenings.indices() {
            self.happenings[index].needs = self[index].needs.map(&mut |leaf| match *leaf {
                Need::Fact(fact) if !outlook.has_fact(fact) => Need::IMPOSSIBLE,
                Need::Fact(fact) if self.writers(self.facts[fact].quantity).is_empty() => Need::NOTHING,
                _ => leaf.clone(),
            });
        }
        self.index();
    }

    /// A fact is false for a happening if something that has to come before it has ended that fact for good.
    fn rule_out(&mut self) {
        for index in self.happenings.indices() {
            let is_over = |fact| {
                let writers = self.writers(self.facts[fact].quantity).iter();
                let earlier = writers.filter(|it| self.landmarks.precedes(**it, index));
                earlier.flat_map(|it| self.shifts(*it)).any(|shift| self.ends(&shift, fact))
            };
            let needs = self[index].needs.map(&mut |leaf| match *leaf {
                Need::Fact(fact) if is_over(fact) => Need::IMPOSSIBLE,
                _ => leaf.clone(),
            });
            self.happenings[index].needs = needs;
        }
        self.index();
    }

    fn hazard(&self, cascade: Cascade, is_it: impl Fn(&Happening) -> bool) -> Hazard {
        let can_follow = self.leading_to(cascade, &is_it);
        let mut is_it = Table::from_iter(self.happenings.values().map(is_it));
        for happening in self.happenings.indices().filter(|it| can_follow[*it] && cascade == Cascade::Waking) {
            for waker in self.wakers(happening) {
                is_it[waker] = true;
            }
        }
        Hazard { is_it, can_follow }
    }

    /// What keeps a hazard from coming of a sequel. `may_look` says whether the needs of one of a happening's own
    /// sequels can be gone by.
    fn avoiding(
        &mut self,
        sequel: Id,
        hazard: &Hazard,
        may_look: &impl Fn(&Self, Id, Id) -> bool,
        depth: usize,
    ) -> Need {
        if !hazard.can_follow[sequel] {
            return Need::NOTHING;
        }
        let is_unmet = self.facts.negated(&self.happenings[sequel].needs);
        Need::any([is_unmet, self.avoiding_after(sequel, hazard, may_look, depth)])
    }

    fn avoiding_after(
        &mut self,
        at: Id,
        hazard: &Hazard,
        may_look: &impl Fn(&Self, Id, Id) -> bool,
        depth: usize,
    ) -> Need {
        let risks =
            self.links_from(at).filter(|(sequel, cause)| hazard.can_follow[*sequel] && cause.link != Link::Chosen);
        let risks = Vec::from_iter(risks.map(|(sequel, _)| sequel));
        if hazard.is_it[at] || depth == DEEPEST || !risks.iter().all(|sequel| may_look(self, at, *sequel)) {
            return Need::IMPOSSIBLE;
        }
        Need::all(Vec::from_iter(risks.into_iter().map(|sequel| self.avoiding(sequel, hazard, may_look, depth + 1))))
    }

    /// An arrival is sure only if nothing else in its step teleports the player, and a conversation only if nothing
    /// takes its place.
    fn guard(&mut self, notes: &Notes) {
        for quantity in [Quantity::Place, Quantity::Attention] {
            let Some(index) = self.facts.find(quantity) else { continue };
            let hazard = self.hazard(Cascade::Sequels, |it| it.changes(index));
            let woken = self.hazard(Cascade::Waking, |it| it.changes(index));
            for &(fragile, _) in notes.fragile.iter().filter(|(_, of)| *of == quantity) {
                let Some(cause) = self[fragile].causes.first().map(|cause| cause.from) else { continue };
                let rivals = self.rivals(fragile, self[cause].changes(index));
                if quantity == Quantity::Attention && rivals.iter().any(|rival| woken.can_follow[*rival]) {
                    self.relink(cause, fragile, |_| Link::Unhindered);
                }
                let avoided = Vec::from_iter(rivals.iter().map(|it| self.avoiding(*it, &hazard, &|_, _, _| true, 0)));
                let mut needs = vec![Need::any([Need::all(avoided), Need::Unknown])];
                if let Drive::Step(_) = self[cause].drive {
                    needs.extend(self.escapes(cause, &hazard));
                }
                self.happenings[fragile].needs = Need::all(needs);
            }
            if quantity == Quantity::Attention {
                self.expose_visits(&woken);
            }
        }
    }

    /// Leaving a section can wake something that starts another conversation.
    fn expose_visits(&mut self, woken: &Hazard) {
        for happening in self.happenings.indices().filter(|it| woken.is_it[*it]) {
            let mut quantities = self[happening].effects.iter().map(|it| self.facts.scales[it.quantity].quantity);
            if quantities.any(|it| matches!(it, Quantity::Tally(_))) {
                for sequel in self[happening].sequels.clone() {
                    self.relink(happening, sequel, |link| if link == Link::Always { Link::Unhindered } else { link });
                }
            }
        }
    }

    /// What can happen beside one, and with `all_the_way`, beside each thing that leads to it within its step.
    pub fn rivals(&self, happening: Id, all_the_way: bool) -> Vec<Id> {
        let (mut path, mut rivals, mut next) = (vec![happening], Vec::new(), 0);
        while let Some(&sequel) = path.get(next) {
            next += 1;
            for cause in self[sequel].causes.iter().filter(|cause| !cause.link.is_a_choice()) {
                rivals.extend(self.siblings(cause.from, sequel));
                // What a row leads to has nothing to fear from the rows before it.
                let is_a_row = matches!(self[cause.from].subject, super::Subject::Row(_));
                if all_the_way && !is_a_row && !path.contains(&cause.from) {
                    path.push(cause.from);
                }
            }
        }
        rivals.retain(|rival| !path.contains(rival));
        rivals
    }

    /// A walk does not get past a volume with a hook that is bound to teleport the player.
    fn escapes(&mut self, walk: Id, hazard: &Hazard) -> Vec<Need> {
        let at_once = |progression: &Self, from| {
            let links =
                progression.links_from(from).filter(|(_, it)| it.link == Link::Always && it.delay == Time::ZERO);
            Vec::from_iter(links.map(|(sequel, _)| sequel))
        };
        let mut needs = Vec::new();
        for crossing in at_once(self, walk) {
            for hook in at_once(self, crossing) {
                if self.with_sequels(hook).into_iter().any(|it| hazard.is_it[it]) {
                    let fires = Need::all([crossing, hook].map(|it| self[it].needs.clone()));
                    needs.push(self.facts.negated(&fires));
                }
            }
        }
        needs
    }

    /// The needs of a sequel are gone by only where nothing can have changed since before the step.
    fn take_precautions(&mut self, program: &Compiled) {
        let hazard = self.hazard(Cascade::Waking, |it| it.is_a_loss(program));
        let changes = self.leading_to(Cascade::Sequels, |it| !it.effects.is_empty());
        let may_look = |progression: &Self, cause: Id, sequel: Id| {
            progression[cause].effects.is_empty() && !progression.siblings(cause, sequel).any(|it| changes[it])
        };
        for index in self.happenings.indices().filter(|it| hazard.can_follow[*it]) {
            if matches!(self[index].drive, Drive::Step(_)) || self[index].is_a_choice() {
                let precaution = self.avoiding_after(index, &hazard, &may_look, 0);
                self.precautions.insert(index, precaution);
            }
        }
    }
}
