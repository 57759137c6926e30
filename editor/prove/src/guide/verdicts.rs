//! Draws verdicts from arguments and hunts. What neither settles is left to a search.

use throughline_schemas::content::Playtest;

use super::hunt::Hunt;
use super::{Guide, Pilot, Pursuit, Titles};
use crate::argument::{Argument, Finding, MOST_ROUNDS, Obstacle, obstacle};
use crate::faults::Faults;
use crate::game::Help;
use crate::progression::{Progression, Quantity, Snapshot, Subject};
use crate::search::{Budget, Goal};
use crate::{Ending, Proven, Reach, Stuck, Suspect, Verdict, blame, endings, leaning};

/// A question that is left open hunts at random only if it is one of so few.
const MOST_RANDOM_HUNTS: usize = 3;
/// A lead with a whole history can take thousands of rounds to find, so a rough one is followed after each of these.
const ROUNDS: [usize; 3] = [30, 200, MOST_ROUNDS];

#[derive(Clone, Copy, PartialEq)]
pub enum Effort {
    Prove,
    /// Also to look for a dead end where there is no proof, with so many steps for plays at random.
    Hunt(usize),
}

enum Argued {
    /// With the helps that it takes.
    Proven(Vec<Help>),
    Stuck(Box<Stuck>),
}

fn argue(argument: &mut Argument, goal: &Goal, hunt: Option<&Hunt>, budget: &Budget) -> Option<Argued> {
    for rounds in ROUNDS {
        let lead = match argument.settle(goal, rounds, budget).ok()? {
            Finding::Proven(helps) => return Some(Argued::Proven(helps)),
            Finding::Lead(lead) => lead,
            Finding::Nothing => return None,
        };
        let stuck = hunt.and_then(|hunt| hunt.follow(&lead));
        if stuck.is_some() || !lead.is_rough {
            return stuck.map(|stuck| Argued::Stuck(stuck.into()));
        }
    }
    None
}

impl Guide<'_> {
    /// One for each of the goal's quests and missions, or one for any other goal.
    pub fn verdicts(&self, goal: &Goal, effort: Effort, faults: &mut Faults, budget: &Budget) -> Vec<Option<Verdict>> {
        let (program, each) = (self.game.analysis.compiled, goal.each());
        match goal {
            _ if !self.is_exhaustive() => return vec![None; each.len()],
            Goal::Close => return vec![self.close(faults, budget)],
            Goal::Result | Goal::Ending(_) => return vec![None],
            Goal::Win | Goal::Finish(_) => {}
        }
        let minds_losses = *goal == Goal::Win;
        let random_steps = if let Effort::Hunt(steps) = effort { steps } else { 0 };
        let mut argument = obstacle(&self.progression, program, minds_losses)
            .is_none()
            .then(|| Argument::new(&self.progression, program, minds_losses));
        let (mut verdicts, mut proven, mut hunts) = (vec![None; each.len()], Vec::new(), 0..MOST_RANDOM_HUNTS);
        for (position, goal) in each.iter().enumerate() {
            let hunt = (effort != Effort::Prove).then(|| Hunt::new(self, goal, budget));
            if self.outlook.soonest(&self.targets(goal)).is_none() && self.is_never_excused(goal) {
                verdicts[position] =
                    hunt.map(|_| Verdict::Stuck(Stuck::new(Playtest::default(), None, goal.loss(program))));
                continue;
            }
            match argument.as_mut().and_then(|it| argue(it, goal, hunt.as_ref(), budget)) {
                Some(Argued::Proven(helps)) => proven.push((position, goal, helps)),
                Some(Argued::Stuck(stuck)) => verdicts[position] = Some(Verdict::Stuck(*stuck)),
                None => {
                    let stuck = hunt.and_then(|hunt| hunts.next().and_then(|_| hunt.at_random(random_steps)));
                    verdicts[position] = stuck.map(Verdict::Stuck);
                }
            }
        }
        for (position, proven) in self.play_out(proven, faults, budget) {
            verdicts[position] = Some(Verdict::Proven(proven));
        }
        verdicts
    }

    /// A game that cannot be won may still be lost at once.
    fn is_never_excused(&self, goal: &Goal) -> bool {
        *goal != Goal::Win || self.game.analysis.compiled.declared.losses.is_empty()
    }

    /// One play goes to as many of the goals as it can, the nearest first.
    fn play_out(
        &self,
        mut open: Vec<(usize, &Goal, Vec<Help>)>,
        faults: &mut Faults,
        budget: &Budget,
    ) -> Vec<(usize, Proven)> {
        let (program, mut won) = (self.game.analysis.compiled, Vec::new());
        while let Some(mut pilot) = Pilot::begin(self).filter(|_| !open.is_empty()) {
            let (mut left, mut is_fresh) = (Vec::from_iter(open.drain(..).map(|it| (self.targets(it.1), it))), true);
            while let Some(nearest) =
                (0..left.len()).min_by_key(|it| pilot.outlook.soonest(&left[*it].0).map(|it| pilot.outlook.rank(it)))
            {
                let (targets, (position, goal, helps)) = left.swap_remove(nearest);
                let is_right = |pilot: &Pilot| {
                    *goal != Goal::Win || pilot.logic().ending().is_some_and(|it| goal.is_met_by_ending(program, it))
                };
                if pilot.reach(&targets, budget) && is_right(&pilot) {
                    let leans = helps.iter().map(|help| leaning::lean(&self.game, help, None)).collect();
                    won.push((position, Proven { playtest: pilot.replay.winning(program, goal), leans }));
                    is_fresh = false;
                } else if !is_fresh {
                    open.push((position, goal, helps));
                }
            }
            faults.note_play(&pilot.replay);
        }
        won
    }

    /// Every conversation can be ended however its conditions come out, and nothing keeps starting more.
    fn close(&self, faults: &mut Faults, budget: &Budget) -> Option<Verdict> {
        let (program, progression) = (self.game.analysis.compiled, &self.progression);
        let starters = progression.writers(progression.facts.find(Quantity::Attention)?);
        if !progression.closing.endless_rows.is_empty()
            || starters.iter().any(|it| progression.stability.is_restless[*it])
        {
            return None;
        }
        let mut pilot = Pilot::begin(self)?;
        // A story that the game has yet to begin is at its close already, which would show nothing.
        if program.dialogue.opening.is_none() {
            pilot.reach(&progression.find(|subject| matches!(subject, Subject::Section(_))), budget);
        }
        let is_closed = pilot.finish_talking(budget);
        faults.note_play(&pilot.replay);
        is_closed.then(|| {
            Verdict::Proven(Proven { playtest: pilot.replay.winning(program, &Goal::Close), leans: Vec::new() })
        })
    }

    /// Why a goal is out of reach from the start.
    pub fn cause_at_the_start(&self, goal: &Goal) -> Option<String> {
        let progression = self.unrefined.get_or_init(|| Progression::unrefined(&self.game));
        let (now, targets) = (Snapshot::initial(progression), self.targets(goal));
        Titles { game: &self.game, progression }.cause(&progression.outlook(&now, |_| true), &now, &targets)
    }

    /// What has kept a goal from being argued, if that is one thing.
    pub fn hindrance(&self, goal: &Goal) -> Option<Suspect> {
        let (analysis, progression) = (self.game.analysis, &self.progression);
        let (at_fault, advice) = match obstacle(progression, analysis.compiled, *goal == Goal::Win)? {
            Obstacle::Moves(it) => {
                (it, "it can keep moving the player, whatever they do: let it do so only once, or only when they act")
            }
            Obstacle::Interrupts(it) => {
                (it, "it can keep interrupting the player: let it do so only once, or only when they act")
            }
            Obstacle::Holds(it) => {
                (it, "it holds the player and may never end: give each round of it a way out that has no condition")
            }
            Obstacle::LacksAPlayer(it) => (
                it,
                "it can lead to effects on a player while none is involved: set those off by something that a player does",
            ),
            Obstacle::Loses(it) => (
                it,
                "it can lose the game without the player's choosing, or after more than a minute: let the loss follow soon from what they do",
            ),
        };
        let site = progression.site_of(analysis.compiled, at_fault)?;
        Some(Suspect { name: blame::asset_name(analysis, &site.file), values: 0, advice, site: Some(site.clone()) })
    }

    /// Plays to each ending, and notes on the way which step rules each other one out.
    pub fn endings(&self, verdict: Option<&Verdict>, budget: &Budget) -> Vec<Ending> {
        let program = self.game.analysis.compiled;
        let mut endings = endings::undecided(program);
        if let ([only], Some(Verdict::Proven(proven))) = (&mut endings[..], verdict) {
            only.reach = Reach::Reached(proven.playtest.clone());
            return endings;
        }
        let goals = Vec::from_iter(endings.iter().filter_map(|it| program.find(&it.content.name).map(Goal::Ending)));
        let hunts = Vec::from_iter(goals.iter().map(|goal| Hunt::new(self, goal, budget)));
        let mut losses = vec![None; goals.len()];
        for (goal, ending) in goals.iter().zip(&mut endings) {
            let (targets, Some(mut pilot)) = (self.targets(goal), Pilot::begin(self)) else { continue };
            let mut note_losses = |pilot: &Pilot| {
                for (hunt, loss) in hunts.iter().zip(&mut losses) {
                    if loss.as_ref().is_none_or(|it: &crate::replay::Replay| it.acts.len() > pilot.replay.acts.len())
                        && hunt.is_stuck(pilot)
                    {
                        *loss = Some(pilot.replay.clone());
                    }
                }
                false
            };
            if self.outlook.soonest(&targets).is_none() && self.is_exhaustive() {
                ending.reach = Reach::Unreachable;
            } else if pilot.pursue(Pursuit { targets: &targets, is_allowed: None, is_over: &mut note_losses }, budget) {
                ending.reach = Reach::Reached(pilot.replay.winning(program, goal));
            }
        }
        for ((ending, hunt), loss) in endings.iter_mut().zip(&hunts).zip(losses) {
            let own = || Some(hunt.explain(Pilot::after(self, loss?)?));
            let lost_by = if goals.len() == 1 { verdict.and_then(Verdict::stuck).cloned() } else { own() };
            ending.lost_by = lost_by.filter(|it| it.fatal_step.is_some() && matches!(ending.reach, Reach::Reached(_)));
        }
        endings
    }
}
