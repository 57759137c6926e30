//! Finds the endings, nodes, lines and hooks that no play can reach.
//!
//! Most content turns up in the proofs' own searches and plays, and most of the rest on a tour or a few random walks.
//! Only what is left then needs a search of every state that it depends on.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use crate::analysis::{StateVar, StaticAnalysis};
use crate::content::{self, Candidate, Source};
use crate::guide::{Guide, tour};
use crate::milestone::Milestone;
use crate::model::{Model, Node, Successors};
use crate::search::{Budget, Search, Visit};
use crate::{Content, Limit, Settings};

const STEPS_OF_THE_TOUR: usize = 4_000;
const WALKS: usize = 100;
const STEPS_OF_A_WALK: usize = 150;
/// For the search for all that is left, and then as many again for the searches for each part of it.
const MOST_STATES: usize = 200_000;
const MOST_STATES_EACH: usize = 20_000;

pub struct Reachability<'a> {
    analysis: &'a StaticAnalysis<'a>,
    unseen: Vec<Candidate>,
}

impl<'a> Reachability<'a> {
    pub fn of(analysis: &'a StaticAnalysis<'a>, unseen: Vec<Candidate>) -> Self {
        Self { analysis, unseen }
    }

    /// What came about outside a model's slice does not count, since that part of its states is wiped.
    pub fn note(&mut self, model: &Model) {
        self.unseen.retain(|candidate| {
            !candidate.source.is_in(&model.game.slice) || !model.seen.contains(&candidate.milestone)
        });
    }

    /// What is unreachable, and what is undecided.
    pub fn finish(mut self, guide: Option<&Guide>, budget: &mut Budget) -> (Vec<Content>, Vec<Content>) {
        let (analysis, settings) = (self.analysis, self.analysis.settings);
        let (unreachable, mut undecided) = self.settle(guide, budget);
        let most = analysis.compiled.players.as_ref().map_or(1, |players| *players.end() as usize);
        if unreachable.is_empty() || settings.players.is_some() || analysis.players >= most {
            return (unreachable, undecided);
        }
        // It may take one more player, as a door with two plates does.
        let more = Settings { players: Some(analysis.first_players as u32 + 1), ..settings.clone() };
        let with_more = StaticAnalysis::of(analysis.authored, analysis.program, analysis.worlds, &more);
        let mut again = Reachability::of(&with_more, content::all(&with_more));
        again.unseen.retain(|candidate| unreachable.contains(&candidate.content));
        let (unreachable, more_undecided) = again.settle(None, budget);
        undecided.extend(more_undecided);
        (unreachable, undecided)
    }

    /// Tours the game. Returns what cannot happen even if nothing is ever used up.
    fn follow(&mut self, guide: &Guide, budget: &Budget) -> FxHashSet<Milestone> {
        let unseen = self.unseen.iter().filter(|candidate| !guide.has_seen(&candidate.milestone));
        let mut wanted = FxHashSet::from_iter(unseen.map(|candidate| candidate.milestone.clone()));
        tour(guide, &mut wanted, STEPS_OF_THE_TOUR, budget, &mut |_| {}, &mut |_| {});
        self.unseen.retain(|candidate| wanted.contains(&candidate.milestone));
        wanted.retain(|milestone| guide.rules_out(milestone));
        wanted
    }

    fn settle(&mut self, guide: Option<&Guide>, budget: &mut Budget) -> (Vec<Content>, Vec<Content>) {
        budget.doing = "unreachable content".into();
        let ruled_out = guide.map(|guide| self.follow(guide, budget)).unwrap_or_default();
        let all = self.unseen.clone();
        self.unseen.retain(|candidate| !ruled_out.contains(&candidate.milestone));
        let mut settled = Vec::from_iter(self.unseen.iter().map(|candidate| candidate.source));
        if self.search(&settled, MOST_STATES, budget).is_err() {
            let mut groups = BTreeMap::<_, Vec<_>>::new();
            for source in BTreeSet::from_iter(self.unseen.iter().map(|candidate| candidate.source)) {
                if budget.check().is_ok() {
                    groups.entry(Source::slice(self.analysis, &[source])).or_default().push(source);
                }
            }
            let (mut groups, last) = (Vec::from_iter(groups), budget.states + MOST_STATES);
            groups.sort_by_key(|(slice, _)| slice.rules.len());
            settled.clear();
            for (_, sources) in groups {
                if budget.states < last && self.search(&sources, MOST_STATES_EACH, budget).is_ok() {
                    settled.extend(sources);
                }
            }
        }
        settled.sort();
        let unseen = FxHashSet::from_iter(self.unseen.drain(..).map(|candidate| candidate.milestone));
        let left = all.into_iter().filter(|it| unseen.contains(&it.milestone) || ruled_out.contains(&it.milestone));
        let (unreachable, undecided): (Vec<_>, Vec<_>) =
            left.partition(|it| ruled_out.contains(&it.milestone) || settled.binary_search(&it.source).is_ok());
        let contents = |candidates: Vec<Candidate>| candidates.into_iter().map(|candidate| candidate.content).collect();
        (contents(unreachable), contents(undecided))
    }

    /// `Ok` if whatever of those sources it leaves unseen is unreachable.
    fn search(&mut self, sources: &[Source], most: usize, budget: &mut Budget) -> Result<(), Limit> {
        let mut wanted =
            Vec::from_iter(self.unseen.iter().filter(|it| sources.contains(&it.source)).map(|it| it.milestone.clone()));
        if wanted.is_empty() {
            return Ok(());
        }
        budget.check()?;
        let mut model = Source::model(self.analysis, sources)?;
        let mut has_all = |model: &Model| {
            while wanted.pop_if(|milestone| model.seen.contains(milestone)).is_some() {}
            wanted.is_empty()
        };
        let result = model.starts().and_then(|starts| {
            wander(&mut model, &starts, budget, &mut has_all)?;
            let search =
                Search { model: &mut model, stubborn: None, most_states: most.min(budget.settings.max_states) };
            let graph =
                search.run(&starts, budget, |model, _| if has_all(model) { Visit::Stop } else { Visit::Expand });
            graph.limit.map_or(Ok(()), Err)
        });
        self.note(&model);
        // With more players than were tried, a count of them may come out otherwise.
        let most = self.analysis.compiled.players.as_ref().map_or(1, |players| *players.end() as usize);
        let minds_players = model.game.slice.has(StateVar::Players) && most > self.analysis.players;
        if model.untried.is_some() || (minds_players && self.analysis.settings.players.is_none()) {
            Err(Limit::Outcomes)
        } else {
            result
        }
    }
}

/// Each step is of a kind that is picked first, so that a kind with many steps does not crowd out the others.
fn wander(
    model: &mut Model,
    starts: &[Node],
    budget: &Budget,
    is_done: &mut impl FnMut(&Model) -> bool,
) -> Result<(), Limit> {
    let (mut random, mut successors) = (fastrand::Rng::with_seed(0), Successors::default());
    for start in starts.iter().cycle().take(WALKS.min(budget.settings.max_states.div_ceil(STEPS_OF_A_WALK))) {
        let (mut state, mut times) = (start.state.clone(), start.times.clone());
        for _ in 0..STEPS_OF_A_WALK {
            budget.check()?;
            if is_done(model) {
                return Ok(());
            }
            model.expand((&state, &times), |_| Vec::new(), &mut successors)?;
            let allowed = successors
                .iter(state.len())
                .filter_map(|(kind, label, next)| Some((kind, next, model.times_after(&times, label)?)));
            let mut next = Vec::from_iter(allowed);
            let mut kinds = Vec::from_iter(next.iter().map(|(kind, ..)| *kind));
            kinds.sort();
            kinds.dedup();
            let Some(kind) = random.choice(kinds) else { break };
            next.retain(|(it, ..)| *it == kind);
            let (_, chosen, later) = next.swap_remove(random.usize(..next.len()));
            (state, times) = (chosen.to_vec(), later);
        }
    }
    Ok(())
}
