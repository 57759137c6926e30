//! Plays on the stage towards something that can happen.
//!
//! It looks at the stage anew after every step, so it needs no graph of states, and goes on from wherever a step has
//! really led.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};
use throughline_runtime::Time;
use throughline_runtime::internal::{Ix, Logic, Move};
use throughline_schemas::content::{Question, Verb};
use throughline_stage::Stage;

use super::plan::{Next, Plan};
use super::{Guide, Id};
use crate::game::{Help, Observed, Step, StepResult, player_at};
use crate::milestone::Milestone;
use crate::progression::{Change, Drive, Outlook, Quantity, Snapshot, Subject, Trigger};
use crate::replay::{Mark, Replay};
use crate::search::Budget;

const MOST_STEPS: usize = 20_000;
/// A pursuit is given up after so many steps have come to nothing.
const MOST_SETBACKS: usize = 12;
/// In one and the same state.
const MOST_TRIES: usize = 2;
const MOST_WAITS: usize = 2_000;
/// For what only may happen, such as an agent's action.
const MOST_IDLE_WAITS: usize = 40;
const MOST_RUSES: usize = 6;

pub struct Pilot<'g, 'a> {
    guide: &'g Guide<'a>,
    pub replay: Replay,
    observed: Observed,
    pub now: Snapshot,
    /// From now.
    pub outlook: Outlook,
    /// The step or the choice that it has just taken, and the outlook from before that.
    pub last: Option<(Id, Outlook)>,
    /// All that has come about in its play.
    pub seen: FxHashSet<Milestone>,
    /// How much of the log that takes in.
    read: usize,
    /// How many it has tried, those that it went back on too.
    pub steps: usize,
}

pub struct Pursuit<'t> {
    /// Any one of them will do.
    pub targets: &'t [Id],
    /// What it may count on happening.
    pub is_allowed: Option<&'t dyn Fn(Id) -> bool>,
    /// Called after each step. The pursuit ends well once it returns true.
    pub is_over: &'t mut dyn FnMut(&Pilot) -> bool,
}

/// What a pursuit has learnt.
#[derive(Default)]
struct Setbacks {
    /// Steps that came to nothing, or that put the targets out of reach.
    barred: BTreeSet<Id>,
    /// Errands that did that, and that may not once others are done.
    put_off: BTreeSet<Id>,
    tries: FxHashMap<(Vec<i64>, Vec<Id>, Next), usize>,
    count: usize,
}

impl<'g, 'a> Pilot<'g, 'a> {
    pub fn begin(guide: &'g Guide<'a>) -> Option<Self> {
        Self::after(guide, Replay::begin(&guide.game)?)
    }

    pub fn after(guide: &'g Guide<'a>, replay: Replay) -> Option<Self> {
        let (observed, now, outlook) = look(guide, &replay)?;
        let mut pilot =
            Self { guide, replay, observed, now, outlook, last: None, steps: 0, seen: FxHashSet::default(), read: 0 };
        pilot.read_the_log();
        Some(pilot)
    }

    pub fn logic(&self) -> &Logic {
        self.replay.stage.session().logic()
    }

    fn read_the_log(&mut self) {
        for milestone in self.replay.log[self.read..].iter().filter_map(|output| Milestone::of(&output.event)) {
            if self.seen.insert(milestone.clone()) {
                self.guide.seen.borrow_mut().insert(milestone);
            }
        }
        self.read = self.replay.log.len();
    }

    /// Returns the outlook that it had until now.
    fn look(&mut self) -> Option<Outlook> {
        let outlook;
        (self.observed, self.now, outlook) = look(self.guide, &self.replay)?;
        self.read_the_log();
        Some(std::mem::replace(&mut self.outlook, outlook))
    }

    pub fn go_back_to(&mut self, mark: &Mark) {
        self.replay.go_back_to(mark);
        (self.seen, self.read) = Default::default();
        self.look();
    }

    /// As far as that can be told from the stage.
    pub fn has_reached(&self, target: Id) -> bool {
        let (program, happening) = (self.guide.game.analysis.compiled, &self.guide.progression[target]);
        let is_there = |it: &crate::progression::Effect| it.change == Change::Set(self.now.values[it.quantity]);
        match happening.subject {
            Subject::Place(_) => self.now.places.contains(&target),
            Subject::State(graph, state) if self.logic().states_of(graph).any(|it| it == state) => true,
            subject => match subject.milestone(program) {
                Some(milestone) => self.seen.contains(&milestone),
                None => !happening.effects.is_empty() && happening.effects.iter().all(is_there),
            },
        }
    }

    /// Returns whether it has come to one of some targets. If not, it is back where it was.
    pub fn reach(&mut self, targets: &[Id], budget: &Budget) -> bool {
        self.pursue(Pursuit { targets, is_allowed: None, is_over: &mut |_| false }, budget)
    }

    /// Likewise for a milestone, by way of one of its happenings. `watch` is shown each step.
    pub fn come_to(
        &mut self,
        target: Id,
        milestone: &Milestone,
        budget: &Budget,
        watch: &mut dyn FnMut(&Pilot),
    ) -> bool {
        let mut is_over = |pilot: &Pilot| {
            watch(pilot);
            pilot.seen.contains(milestone)
        };
        if !self.pursue(Pursuit { targets: &[target], is_allowed: None, is_over: &mut is_over }, budget) {
            return false;
        }
        let Milestone::Volume(volume) = milestone else { return true };
        let before = self.replay.mark();
        if !self.seen.contains(milestone)
            && self.replay.go_to(&self.guide.game, volume).and_then(|()| self.look()).is_none()
        {
            self.go_back_to(&before);
        }
        self.seen.contains(milestone)
    }

    /// On the stage, a guard may throw the player out every time. It then tries each of the guide's ruses first.
    pub fn pursue(&mut self, mut pursuit: Pursuit, budget: &Budget) -> bool {
        let mut setbacks = Setbacks::default();
        if self.pursue_directly(&mut pursuit, &mut setbacks, budget) {
            return true;
        } else if setbacks.barred.is_empty() {
            return false;
        }
        let is_open = |it: &Id| self.outlook.has(*it) && !self.has_reached(*it);
        for ruse in Vec::from_iter(self.guide.ruses.iter().copied().filter(is_open).take(MOST_RUSES)) {
            let start = self.replay.mark();
            let mut first = Pursuit { targets: &[ruse], is_allowed: pursuit.is_allowed, is_over: &mut |_| false };
            if self.pursue_directly(&mut first, &mut Setbacks::default(), budget) {
                if self.pursue_directly(&mut pursuit, &mut Setbacks::default(), budget) {
                    return true;
                }
                self.go_back_to(&start);
            }
        }
        false
    }

    fn pursue_directly(&mut self, pursuit: &mut Pursuit, setbacks: &mut Setbacks, budget: &Budget) -> bool {
        let (start, acts) = (self.replay.mark(), self.replay.acts.len());
        for _ in 0..MOST_STEPS {
            if pursuit.targets.iter().any(|target| self.has_reached(*target)) {
                return true;
            } else if setbacks.count > MOST_SETBACKS || budget.check().is_err() {
                break;
            }
            self.steps += 1;
            match self.advance(pursuit, setbacks) {
                Some(true) => return true,
                Some(false) => {}
                None => break,
            }
        }
        if self.replay.acts.len() > acts {
            self.go_back_to(&start);
        }
        false
    }

    /// Returns whether the pursuit is over. `None` if there is nothing left to try.
    fn advance(&mut self, pursuit: &mut Pursuit, setbacks: &mut Setbacks) -> Option<bool> {
        let Some((target, errand, next)) = self.plan(pursuit, setbacks, &self.now) else {
            // What was put off is all that is left, so other ways are looked for.
            setbacks.barred.extend(Some(std::mem::take(&mut setbacks.put_off)).filter(|it| !it.is_empty())?);
            return Some(false);
        };
        let next = self.unless_stale(next, pursuit, setbacks).unwrap_or(next);
        let (Next::Do(blamed, _) | Next::Wait(blamed)) = next;
        let values = Vec::from_iter(self.now.values.values().copied());
        let tries =
            setbacks.tries.entry((values, [&self.now.places[..], &self.now.pending].concat(), next)).or_default();
        *tries += 1;
        let most = match next {
            Next::Wait(awaited) if matches!(self.guide.progression[awaited].drive, Drive::Restless | Drive::Acted) => {
                MOST_IDLE_WAITS
            }
            Next::Wait(_) => MOST_WAITS,
            // It first has to sit a cutscene out.
            Next::Do(..) if self.logic().is_held(player_at(0)) && !self.logic().is_talking() => MOST_WAITS,
            Next::Do(..) => MOST_TRIES,
        };
        let before = self.replay.mark();
        let is_taken = if *tries > most { None } else { self.go_on(next) };
        let Some((is_taken, earlier)) = is_taken.and_then(|it| Some((it, self.look()?))) else {
            self.replay.go_back_to(&before);
            setbacks.count += 1;
            setbacks.barred.insert(if self.now.pending.contains(&blamed) { errand } else { blamed });
            return Some(false);
        };
        self.last = (is_taken && matches!(next, Next::Do(..))).then_some((blamed, earlier));
        let has_no_mark = self.guide.progression[target].subject == Subject::Nothing;
        if (pursuit.is_over)(self) || (is_taken && has_no_mark && errand == target && matches!(next, Next::Do(_, true)))
        {
            return Some(true);
        } else if !pursuit.targets.iter().any(|it| self.outlook.has(*it) || self.has_reached(*it)) {
            self.go_back_to(&before);
            setbacks.count += 1;
            setbacks.put_off.insert(errand);
        } else if is_taken && matches!(next, Next::Do(_, true)) {
            setbacks.put_off.clear();
        }
        Some(false)
    }

    /// The nearest target, the errand for it, and the next thing for that.
    fn plan(&self, pursuit: &Pursuit, setbacks: &Setbacks, now: &Snapshot) -> Option<(Id, Id, Next)> {
        let progression = &self.guide.progression;
        let is_allowed =
            |it| !setbacks.barred.contains(&it) && pursuit.is_allowed.is_none_or(|is_allowed| is_allowed(it));
        let is_plain = setbacks.barred.is_empty() && pursuit.is_allowed.is_none() && now.pending == self.now.pending;
        let own = (!is_plain).then(|| progression.outlook(now, is_allowed));
        let plan = Plan { progression, outlook: own.as_ref().unwrap_or(&self.outlook), now };
        let target = plan.outlook.soonest(pursuit.targets)?;
        let errand = plan.errand(target, &setbacks.put_off)?;
        Some((target, errand, plan.next(errand)))
    }

    /// A choice that was disabled when it was offered stays so, until the conversation comes to it anew.
    fn unless_stale(&self, next: Next, pursuit: &Pursuit, setbacks: &Setbacks) -> Option<Next> {
        let Next::Do(choice, _) = next else { return None };
        let menu = self.guide.progression[choice].causes.first().filter(|_| self.choose(choice).is_none())?.from;
        let mut without = self.now.clone();
        without.pending.retain(|it| *it != menu);
        Some(self.plan(pursuit, setbacks, &without)?.2)
    }

    fn choose(&self, choice: Id) -> Option<Step> {
        let Subject::Line(row) = self.guide.progression[choice].subject else { return None };
        let (position, _) = self.logic().open_choices(player_at(0)).find(|(_, open)| *open == row)?;
        Some(Step::Play(Move::Respond(Some(player_at(0)), Some(position))))
    }

    /// The choices on offer that lead out of the conversation.
    fn exits(&self) -> Vec<Id> {
        let exits = self.now.pending.iter().filter_map(|menu| self.guide.progression.closing.exits.get(menu));
        exits.flatten().copied().filter(|exit| self.choose(*exit).is_some()).collect()
    }

    /// Returns whether it has done that very thing, and not first what was in the way of it.
    fn go_on(&mut self, next: Next) -> Option<bool> {
        let (progression, exits) = (&self.guide.progression, self.exits());
        let trigger = match next {
            Next::Do(choice, _) if progression[choice].is_a_choice() => {
                return self.take(&self.choose(choice)?).map(|()| true);
            }
            Next::Do(step, _) if let Drive::Step(trigger) = &progression[step].drive => trigger,
            Next::Wait(awaited) if matches!(progression[awaited].drive, Drive::Stray | Drive::Switched) => return None,
            Next::Wait(awaited) if !progression.closing.pauses.contains(&awaited) && self.wait().is_some() => {
                return Some(true);
            }
            Next::Do(..) | Next::Wait(_) => return self.get_free().map(|()| false),
        };
        // A person says goodbye before they walk off.
        if let [exit] = exits[..]
            && !self.guide.has_consequences[exit]
        {
            return self.take(&self.choose(exit)?).map(|()| false);
        }
        if let Trigger::Solve(question) = *trigger {
            return self.solve(question).map(|()| true);
        }
        let steps = self.guide.game.steps(&self.observed.state).into_iter().map(|(_, step)| step);
        let steps = Vec::from_iter(steps.filter(|step| is_step_for(step, trigger)));
        let is_laden =
            matches!(trigger, Trigger::Handle(_, Verb::Grab | Verb::Push)) && self.logic().held(player_at(0)).is_some();
        match steps.len() {
            0 if is_laden && !self.logic().is_held(player_at(0)) => {
                let held = self.logic().held(player_at(0))?;
                self.take(&Step::Play(Move::Interact(player_at(0), held, Verb::Release))).map(|()| false)
            }
            0 if self.logic().is_held(player_at(0)) || matches!(trigger, Trigger::Game(_)) => {
                self.get_free().map(|()| false)
            }
            count => self.take(steps.get(self.replay.acts.len() % count.max(1))?).map(|()| true),
        }
    }

    fn solve(&mut self, question: Ix<Question>) -> Option<()> {
        let question = &self.guide.game.analysis.compiled.boards.questions[question];
        for (pairs, tie) in [(&question.forbidden, false), (&question.necessary, true)] {
            for &pair in pairs {
                if self.logic().is_tied(pair) != tie {
                    self.take(&Step::Play(Move::Connect(player_at(0), pair, tie)))?;
                    self.look()?;
                }
            }
        }
        Some(())
    }

    /// Takes one step towards the end of a conversation or a cutscene.
    pub fn get_free(&mut self) -> Option<()> {
        let open = Vec::from_iter(self.logic().open_choices(player_at(0)).map(|(position, _)| position));
        if open.is_empty() {
            return self.wait();
        }
        // Where no one choice is known to lead out, each has its turn.
        let any = Step::Play(Move::Respond(Some(player_at(0)), Some(open[self.replay.acts.len() % open.len()])));
        self.take(&self.exits().last().and_then(|exit| self.choose(*exit)).unwrap_or(any))
    }

    /// Returns whether it has come to the end of all conversations.
    pub fn finish_talking(&mut self, budget: &Budget) -> bool {
        for _ in 0..MOST_STEPS {
            if !self.logic().is_talking()
                || budget.check().is_err()
                || self.get_free().and_then(|()| self.look()).is_none()
            {
                break;
            }
        }
        !self.logic().is_talking()
    }

    fn wait(&mut self) -> Option<()> {
        let (game, now) = (&self.guide.game, self.logic().now());
        let left = self.logic().next_deadline(game.analysis.compiled)?.max(Time::from_micros(1));
        self.replay.wait(game, Stage::step_after(now + left - Time::from_micros(1)) - now)
    }

    /// Where luck or the game decides how a step turns out, each time that it is taken has the next outcome.
    fn take(&mut self, step: &Step) -> Option<()> {
        let (guide, game) = (self.guide, &self.guide.game);
        let mut outcomes = game.outcomes(&self.observed.state, 0, step).ok()?;
        outcomes.sort_by_key(|outcome| outcome.label.trust);
        outcomes.dedup_by(|a, b| (&a.answers, &a.presets) == (&b.answers, &b.presets));
        let is_new = |outcome: &&StepResult| {
            let milestones = outcome.outputs.iter().filter_map(|output| Milestone::of(&output.event));
            milestones.into_iter().any(|it| !self.seen.contains(&it))
        };
        let turn = self.replay.acts.len() % outcomes.len().max(1);
        let outcome = outcomes.iter().cycle().skip(turn).take(outcomes.len()).find(is_new).or(outcomes.get(turn))?;
        self.replay.take(game, &self.observed, (step, outcome), |replay| is_as_foreseen(guide, replay, outcome))
    }
}

fn look(guide: &Guide, replay: &Replay) -> Option<(Observed, Snapshot, Outlook)> {
    let observed = guide.game.observe(&replay.stage, &replay.log).ok()?;
    let now = Snapshot::of(&guide.progression, &guide.game, &replay.stage, &observed.state);
    let outlook = guide.progression.outlook(&now, |_| true);
    Some((observed, now, outlook))
}

/// Whether the stage has come to a step's outcome, but for what changes by itself meanwhile.
fn is_as_foreseen(guide: &Guide, replay: &Replay, outcome: &StepResult) -> bool {
    let (game, progression, logic) = (&guide.game, &guide.progression, replay.stage.session().logic());
    let is_alike = progression.facts.scales.iter().all(|(index, scale)| {
        !matches!(scale.quantity, Quantity::Slot(_) | Quantity::Hand)
            || (progression.stability.is_churning[index] && scale.quantity != Quantity::Hand)
            || progression.value(game, logic, scale.quantity)
                == progression.value(game, &outcome.state.logic, scale.quantity)
    });
    let feet = replay.stage.players().next().zip(logic.level(player_at(0)));
    let sector = feet.map(|((_, feet), level)| game.resting(game.sector_at(&outcome.state, level, feet)));
    is_alike && sector.is_some_and(|sector| game.range_of(&outcome.state, 0).contains(&sector))
}

fn is_step_for(step: &Step, trigger: &Trigger) -> bool {
    step.player().is_none_or(|player| player == player_at(0))
        && match (trigger, step) {
            (Trigger::Handle(object, verb), Step::Play(Move::Interact(_, it, its))) => (object, verb) == (it, its),
            (Trigger::Release, Step::Play(Move::Interact(_, _, verb))) => *verb == Verb::Release,
            (Trigger::Paint(object), Step::Play(Move::Paint(_, it, _))) => object == it,
            (Trigger::Open(object, file), Step::Play(Move::Open(_, it, its))) => (object, file) == (it, its),
            (Trigger::Walk(sector, passage), Step::Walk(_, it, its)) => (sector, passage) == (it, its),
            (Trigger::Abandon(quest), Step::Play(Move::Abandon(_, it))) => quest == it,
            (Trigger::Game(help), _) => Help::for_taking(step).as_ref() == Some(help),
            _ => false,
        }
}
