//! The part of a game that a question depends on.

use std::collections::{BTreeMap, BTreeSet};

use super::{Deed, Rule, Rules, Thing, Things};

/// It holds *every* writer of each thing that it holds, with all that the writer reads. Anything less is unsound: the
/// rule that is left out may be the one that takes the key away.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slice {
    /// Positions among the game's rules.
    pub rules: BTreeSet<usize>,
    pub things: Things,
}

/// All that a step can come to read and write, by way of the rules that it sets going.
#[derive(Clone, Debug, Default)]
pub struct Footprint {
    pub rules: BTreeSet<usize>,
    pub reads: Things,
    pub writes: Things,
}

impl Slice {
    /// What some things and some rules depend on.
    pub fn behind(all: &Rules, things: impl IntoIterator<Item = Thing>, rules: &[usize]) -> Self {
        let mut slice = Self { rules: rules.iter().copied().collect(), things: Things::new() };
        let mut open =
            Vec::from_iter(things.into_iter().chain(rules.iter().flat_map(|it| all.all[*it].reads.iter().copied())));
        while let Some(thing) = open.pop() {
            if slice.things.insert(thing) {
                let new = all.writers(thing).iter().filter(|rule| slice.rules.insert(**rule));
                open.extend(new.flat_map(|rule| &all.all[*rule].reads));
            }
        }
        slice
    }

    /// The whole game.
    pub fn whole(all: &Rules) -> Self {
        let has_agents = all.all.iter().any(|rule| rule.deed == Some(Deed::Agents));
        let written = all.all.iter().flat_map(|rule| rule.writes.iter().copied());
        let written = written.filter(|thing| *thing != Thing::Stir && (has_agents || *thing != Thing::Agents));
        Self::behind(all, written.chain([Thing::Over]), &Vec::from_iter(0..all.all.len()))
    }

    pub fn has(&self, thing: Thing) -> bool {
        self.things.contains(&thing)
    }

    pub fn rules<'a>(&self, all: &'a Rules) -> impl Iterator<Item = (usize, &'a Rule)> {
        self.rules.iter().map(|index| (*index, &all.all[*index]))
    }

    /// Each kind of step that makes a difference, with the rules that it sets off itself.
    pub fn deeds(&self, all: &Rules) -> BTreeMap<Deed, Vec<usize>> {
        let mut deeds = BTreeMap::<_, Vec<_>>::new();
        for (index, deed) in self.rules(all).filter_map(|(index, rule)| Some((index, rule.deed?))) {
            deeds.entry(deed).or_default().push(index);
        }
        deeds
    }

    /// Rules that are `asleep` count among its rules if it could wake them, and add nothing else.
    pub fn footprint(&self, all: &Rules, first: &[usize], asleep: impl Fn(usize) -> bool) -> Footprint {
        let mut footprint = Footprint { rules: first.iter().copied().collect(), ..Footprint::default() };
        let mut open = first.to_vec();
        while let Some(rule) = open.pop().map(|index| &all.all[index]) {
            footprint.reads.extend(&rule.reads);
            for thing in rule.writes.iter().filter(|thing| self.has(**thing) && footprint.writes.insert(**thing)) {
                let woken =
                    all.woken_by(*thing).iter().filter(|it| self.rules.contains(it) && footprint.rules.insert(**it));
                open.extend(woken.filter(|it| !asleep(**it)));
            }
        }
        footprint
    }
}
