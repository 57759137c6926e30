//! A stage that goes on from a real game's save, and one that only follows such a game.

use throughline_runtime::internal::{Action, Step};
use throughline_runtime::{Input, Oracle, Save, Session};
use throughline_schemas::command::Command;
use throughline_world::{Footing, Legs};

use super::Stage;
use super::walking::Walker;

impl Stage {
    /// Makes it leave to a game all that a game does: it walks nobody, moves nothing, reads no line and is no agent's body.
    #[must_use]
    pub fn following(self, follows: bool) -> Self {
        Self { follows, ..self }
    }

    pub fn follows_a_game(&self) -> bool {
        self.follows
    }

    /// Opens at a save game, in place of the beginning. Returns what of that no longer has a place in the content.
    pub fn resume(&mut self, save: &Save, oracle: &mut dyn Oracle) -> Vec<String> {
        let (mut session, lost) = Session::restore(self.session.program(), save);
        if self.session.logic().is_traced() {
            session.trace();
        }
        (self.session, self.walkers, self.robots, self.orders) = (session, [].into(), [].into(), [].into());
        self.pinned = Default::default();
        self.with_session(oracle, |_, _| ());
        self.place_walkers();
        self.stand_on_the_floors(oracle);
        lost
    }

    /// Has each player's feet exactly where the session does.
    pub(super) fn place_walkers(&mut self) {
        self.walkers.retain(|player, _| self.session.level(*player).is_some());
        for it in self.session.players() {
            let footing = Footing { position: self.feet_below(it.position), patch: None };
            let walker = self.walkers.entry(it.player).or_insert_with(|| Walker::new(footing));
            walker.face(footing.position);
            walker.legs = Legs::new(footing);
        }
        self.current = self.current.filter(|it| self.walkers.contains_key(it)).or(self.walkers.keys().next().copied());
    }

    /// What a command is to a game, in which the stage takes no walk for it. `None` for one that is the same as ever.
    pub(super) fn input_for(&self, command: &Command) -> Result<Option<Input>, String> {
        Ok(Some(match *command {
            Command::Walk(feet) => Input::walk(self.player()?, self.middle(feet.into())),
            Command::Teleport(feet) => Input::teleport(self.player()?, self.middle(feet.into())),
            Command::Click(object) => Input::click(self.player()?, object),
            Command::Push(object) => Input::push(self.player()?, object),
            Command::Use(object) => Input::use_on(self.player()?, object),
            Command::Open { terminal, file } => Input::open(self.player()?, terminal, file),
            Command::Grab { object, at: Some(at) } => Input::grab(self.player()?, object, at),
            Command::Paint { object, at, radius, erase: false } => Input::paint(self.player()?, object, at, radius),
            Command::Paint { object, at, radius, erase: true } => Input::erase(self.player()?, object, at, radius),
            Command::Goto(_) | Command::Steer(_) | Command::Grab { at: None, .. } | Command::Noise(_) => {
                return Err(ONLY_THE_GAME.into());
            }
            _ => return Ok(None),
        }))
    }

    /// The inputs that a command comes to, for a game to be given. Nothing changes here.
    pub fn inputs_of(&self, command: &Command) -> Result<Vec<Action>, String> {
        if let Command::Walk(_)
        | Command::Teleport(_)
        | Command::Start(_)
        | Command::Join
        | Command::Leave
        | Command::Rejoin = command
        {
            return Err(ONLY_THE_GAME.into());
        }
        let (mut trial, link) = (self.clone(), std::sync::Arc::new(()));
        trial.session.start_tape(std::sync::Arc::downgrade(&link));
        trial.begin(command, &mut ())?;
        let steps = trial.session.take_steps().into_iter().flatten();
        Ok(steps.filter_map(|step| if let Step::Input(action) = step { Some(action) } else { None }).collect())
    }
}

const ONLY_THE_GAME: &str = "only the game can move its players, and let them in and out";
