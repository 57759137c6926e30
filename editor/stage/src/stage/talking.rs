//! The stage's stand-in for players who read: unless it is paced, conversations run on to their next choice.

use throughline_runtime::{Input, Oracle, Said};

use super::Stage;

/// A conversation that goes round with no choice in it would never hand back.
const MOST_LINES: usize = 100_000;

impl Stage {
    /// Makes conversations wait at each line for `next`. The stage acts on commands at once all the same.
    #[must_use]
    pub fn paced(self, paced: bool) -> Self {
        Self { paced, ..self }
    }

    /// Carries out the command that the current player's conversation waits at, if it does.
    pub(super) fn finish_command(&mut self, oracle: &mut dyn Oracle) -> Result<(), String> {
        let theirs =
            self.session.logic().conversations().filter(|(owner, _)| owner.is_none() || *owner == self.current);
        match theirs.last() {
            Some((_, Said::Command(text))) => self.carry_out(&text.clone(), self.current, oracle),
            _ => Ok(()),
        }
    }

    pub(super) fn read_on(&mut self, oracle: &mut dyn Oracle) -> Result<(), String> {
        if self.follows {
            return Ok(());
        }
        for _ in 0..MOST_LINES {
            let waiting = self.session.logic().conversations();
            let mut waiting = waiting.filter_map(|(owner, said)| match said {
                Said::Command(text) if !self.busy => Some((owner, Some(text.clone()))),
                Said::Line(_) if !self.paced => Some((owner, None)),
                _ => None,
            });
            let Some((owner, command)) = waiting.next() else { return Ok(()) };
            drop(waiting);
            if let Some(command) = command {
                self.carry_out(&command, owner.or(self.current), oracle)?;
            }
            let next = owner.into_iter().fold(Input::next(), Input::by);
            self.with_session(oracle, |session, answers| session.apply_with(next, answers))
                .map_err(|it| it.to_string())?;
        }
        self.paced = true;
        Err(format!("a conversation went on for {MOST_LINES} rows with no choice and no end, so `pace` is now on"))
    }
}
