//! Cuts a replay at the moment that something comes about.

use throughline_runtime::{Event, Said};
use throughline_schemas::command::OwnedCommand;

use super::oracle::ScriptedOracle;
use super::{Act, MOST_LINES, Replay};
use crate::analysis::StaticAnalysis;
use crate::milestone::Milestone;

impl Replay {
    /// All that has come about in it. Only one that is traced knows of hooks.
    pub fn milestones(&self) -> impl Iterator<Item = Milestone> {
        self.log.iter().filter_map(|output| Milestone::of(&output.event))
    }

    /// The same play, traced, up to where one of some milestones first comes about. A line is left on the screen.
    pub fn until(&self, analysis: &StaticAnalysis, is_wanted: &dyn Fn(&Milestone) -> bool) -> Option<Self> {
        let traced = Self { traced: true, ..self.clone() }.again(analysis, |_| true)?;
        let is_the_moment = |event: &Event| Milestone::of(event).is_some_and(|it| is_wanted(&it));
        let logged = traced.log.iter().position(|output| is_the_moment(&output.event))?;
        let last = traced.acts.iter().position(|act| act.logged > logged).unwrap_or(0);
        let is_spoken = matches!(traced.log[logged].event, Event::Line { .. } | Event::Section { .. });
        let paced = is_spoken.then(|| traced.paced_through(analysis, last, is_wanted)).flatten();
        paced.or_else(|| traced.again(analysis, |act| act <= last))
    }

    /// Less its last act, and with a walk up to an object in place of that, if one is given and can be walked to.
    pub fn short_of(&self, analysis: &StaticAnalysis, object: Option<&str>) -> Option<Self> {
        let before = self.undone(analysis)?;
        let Some(object) = object else { return Some(before) };
        let walk = Act { commands: vec![OwnedCommand::Goto(object.into())], ..Act::default() };
        self.of_acts(analysis, self.paced, before.acts.iter().cloned().chain([walk])).or(Some(before))
    }

    /// In one act, the last, it waits at each line, and reads on only until it is there.
    fn paced_through(
        &self,
        analysis: &StaticAnalysis,
        last: usize,
        is_wanted: &dyn Fn(&Milestone) -> bool,
    ) -> Option<Self> {
        let mut replay = self.of_acts(analysis, self.paced || last == 0, self.acts[..last].iter().cloned())?;
        let (oracle, logged) = (&mut ScriptedOracle::new(analysis, &[]), if last == 0 { 0 } else { replay.log.len() });
        replay.acts.push(Act { words: self.acts[last].words.clone(), commands: Vec::new(), logged });
        let is_there = |replay: &Self| {
            replay.log.iter().skip(logged).filter_map(|it| Milestone::of(&it.event)).any(|it| is_wanted(&it))
        };
        let is_at_a_line = |replay: &Self| {
            replay.stage.session().logic().conversations().any(|(_, said)| matches!(said, Said::Line(_)))
        };
        let mut is_first = true;
        for command in [OwnedCommand::Pace(true)].iter().chain(&self.acts[last].commands) {
            // The act may be the very reading on from a line at which the play had stopped.
            if *command == OwnedCommand::Next && !is_first {
                continue;
            }
            replay.perform(command, oracle)?;
            if matches!(command, OwnedCommand::Pace(_) | OwnedCommand::As(_)) || super::is_a_pin(command) {
                continue;
            }
            is_first = false;
            for _ in 0..MOST_LINES {
                if is_there(&replay) || !is_at_a_line(&replay) {
                    break;
                }
                replay.perform(&OwnedCommand::Next, oracle)?;
            }
            if is_there(&replay) {
                break;
            }
        }
        is_there(&replay).then_some(replay)
    }
}
