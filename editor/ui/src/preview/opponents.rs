//! The players that "Fill the queue" adds go after points, so that a match has someone to beat.

use throughline_runtime::internal::{Compiled, Ix, MatchOp, Occasion, Op};
use throughline_runtime::{PlayerId, Scoreboard, Time};
use throughline_schemas::command::OwnedCommand;
use throughline_schemas::content::Volume;

use super::Preview;

/// How long one makes for a volume, and stays there, before it tries the next.
const PATIENCE: Time = Time::from_millis(7000);

pub struct Opponent {
    pub player: PlayerId,
    next_move_at: Time,
    moves: usize,
}

impl Opponent {
    pub fn new(player: PlayerId) -> Self {
        Self { player, next_move_at: Time::ZERO, moves: player.0 as usize }
    }
}

/// The volumes of a match's map whose hooks score for whoever is in them.
fn scoring_volumes(program: &Compiled, game: &Scoreboard) -> Option<Vec<Ix<Volume>>> {
    let mut maps = program.minigames.maps_of(program.find(&game.arena.minigame)?);
    let map = maps.find(|map| program.minigames.maps[*map].arena == *game.arena)?;
    let mut volumes = Vec::new();
    for hook in program.hooks_of(map).map(|hook| &program.levels.hooks[hook]) {
        let mut ops = hook.effects.iter().flat_map(|block| &program.blocks[*block].ops);
        if let Occasion::Volume(volume, trigger) = hook.on
            && trigger.has_a_player()
            && ops.any(|op| matches!(op, Op::Match(MatchOp::Score(..) | MatchOp::ObjectiveProgress(..))))
        {
            volumes.push(volume);
        }
    }
    Some(volumes).filter(|it| !it.is_empty())
}

impl Preview {
    /// They move by commands, so a rewind or a playtest has them do the same again.
    pub(super) fn move_opponents(&mut self) {
        let (now, current) = (self.session().now(), self.recording.stage().current());
        // One whom the designer has taken over is theirs from then on.
        self.opponents.retain(|it| Some(it.player) != current);
        for index in 0..self.opponents.len() {
            let Opponent { player, next_move_at, moves } = self.opponents[index];
            // After a rewind, the time that was set is far off.
            if (next_move_at - PATIENCE..next_move_at).contains(&now) {
                continue;
            }
            if let Some(volume) = self.next_volume_for(player, moves) {
                self.opponents[index] = Opponent { player, next_move_at: now + PATIENCE, moves: moves + 1 };
                self.direct(vec![Some(player)], &OwnedCommand::Start(Box::new(OwnedCommand::Goto(volume))));
            }
        }
    }

    fn next_volume_for(&self, player: PlayerId, moves: usize) -> Option<String> {
        let (program, game) = (self.session().program().compiled(), self.session().scoreboard(player)?);
        let is_playing = game.players.iter().any(|it| it.player == player && it.status == "playing");
        let is_on = ["ACTIVE", "OVERTIME", "SUDDEN_DEATH"].contains(&game.phase);
        let volumes = scoring_volumes(program, &game).filter(|_| is_playing && is_on)?;
        Some(program.id(volumes[moves % volumes.len()]).to_string())
    }
}
