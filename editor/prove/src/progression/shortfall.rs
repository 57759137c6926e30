//! Why something is out of reach: the first thing on the way to it that needs what is not to be had.

use std::collections::VecDeque;

use throughline_runtime::internal::{Ix, Table};

use super::{Drive, Fact, Happening, Need, Outlook, Progression, Snapshot, Trigger, builder};
use crate::game::Game;

/// A game with more gaps is drawn only as far as these lead.
const MOST_BRIDGED: usize = 30;

type Id = Ix<Happening>;

#[derive(Clone, Copy)]
pub struct Shortfall {
    pub happening: Id,
    pub fact: Ix<Fact>,
}

impl Progression {
    /// It still has all that can never happen, and serves only for outlooks.
    pub fn unrefined(game: &Game) -> Self {
        let (mut progression, _) = builder::build(game);
        progression.index();
        progression.find_once();
        progression
    }

    /// That of the game as it would be if nothing kept some goals out of reach, with each gap that was bridged for that.
    pub fn bridged(game: &Game, goals: &[Id]) -> (Self, Vec<Shortfall>) {
        let ((mut progression, notes), mut gaps) = (builder::build(game), Vec::new());
        let now = Snapshot::initial(&progression);
        while gaps.len() < MOST_BRIDGED {
            progression.index();
            progression.find_once();
            let outlook = progression.outlook(&now, |_| true);
            let Some(gap) = progression.shortfalls(&outlook, &now, goals).first().copied() else { break };
            // It still comes after whatever gives a part of what it needs.
            let part = outlook.soonest(progression.achievers(gap.fact)).map(Need::After);
            let bridge = Need::all(part.into_iter().chain([Need::Unknown]));
            let mut replace = |leaf: &Need| if *leaf == Need::Fact(gap.fact) { bridge.clone() } else { leaf.clone() };
            progression.happenings[gap.happening].needs = progression[gap.happening].needs.map(&mut replace);
            gaps.push(gap);
        }
        progression.refine(game.analysis.compiled, &notes);
        (progression, gaps)
    }

    /// The happenings on the way to some targets that the player can come up to, and what they lack. Those come first that
    /// lack what nothing out of reach would give either, and otherwise those that are nearest to the targets.
    pub fn shortfalls(&self, outlook: &Outlook, now: &Snapshot, targets: &[Id]) -> Vec<Shortfall> {
        let mut is_seen = Table::from_iter(self.happenings.values().map(|_| false));
        let (mut open, mut found) = (VecDeque::from_iter(targets.iter().copied()), Vec::new());
        while let Some(index) = open.pop_front() {
            if outlook.has(index) || std::mem::replace(&mut is_seen[index], true) {
                continue;
            }
            let happening = &self[index];
            let is_caused = happening.drive != Drive::Caused || happening.causes.iter().any(|it| outlook.has(it.from));
            if !is_caused {
                open.extend(happening.causes.iter().map(|cause| cause.from));
            }
            let but_for_facts =
                happening.needs.map(&mut |it| if let Need::Fact(_) = it { Need::NOTHING } else { it.clone() });
            let is_at_hand = is_caused && outlook.meets(&but_for_facts, now);
            for leaf in unmet(&happening.needs, outlook, now) {
                match *leaf {
                    Need::After(other) => open.push_back(other),
                    Need::Fact(fact) => {
                        found.extend(is_at_hand.then_some(Shortfall { happening: index, fact }));
                        open.extend(self.achievers(fact));
                    }
                    Need::Fetched(_) | Need::Unknown | Need::All(_) | Need::Any(_) => {}
                }
            }
        }
        // What would open a door says more than that it is shut.
        let is_a_walk = |it: &Shortfall| matches!(self[it.happening].drive, Drive::Step(Trigger::Walk(..)));
        found.sort_by_key(|it| (self.achievers(it.fact).iter().any(|achiever| !outlook.has(*achiever)), is_a_walk(it)));
        found
    }
}

/// The leaves that keep a need from being met.
fn unmet<'n>(need: &'n Need, outlook: &Outlook, now: &Snapshot) -> Vec<&'n Need> {
    match need {
        _ if outlook.meets(need, now) => Vec::new(),
        Need::All(parts) | Need::Any(parts) => parts.iter().flat_map(|part| unmet(part, outlook, now)).collect(),
        leaf => vec![leaf],
    }
}
