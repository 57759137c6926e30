//! Queues and matches in the preview: directing stand-in players, and what the level shows of them.

use egui::Color32;
use throughline_runtime::{Event, MatchChange, PlayerId, Queue, QueueChange, Time};
use throughline_schemas::command::OwnedCommand;
use throughline_schemas::content::Declarations;

use super::Preview;
use super::opponents::Opponent;
use crate::theme;

/// How long a message stays on the screen.
const MESSAGE_LENGTH: Time = Time::from_millis(4000);

impl Preview {
    /// The queue that the current player waits in.
    pub fn own_queue(&self) -> Option<Queue<'_>> {
        let current = self.recording.stage().current()?;
        self.session().queues().find(|queue| queue.players.iter().any(|(player, _)| *player == current))
    }

    /// Queues as many players as a match still needs: the current one, then those who are idle, then new ones.
    pub fn fill_queue(&mut self, minigame: &str) {
        let (stage, session) = (self.recording.stage(), self.session());
        let Some(queue) = session.queues().find(|queue| queue.minigame == minigame) else { return };
        let is_queued = |player| session.queues().flat_map(|queue| queue.players).any(|(it, _)| it == player);
        let mut idle: Vec<_> = stage.players().map(|(player, _)| player).collect();
        idle.retain(|player| !is_queued(*player) && session.scoreboard(*player).is_none());
        idle.sort_by_key(|player| Some(*player) != stage.current());
        let missing = (queue.needed as usize).saturating_sub(queue.players.len()).max(1);
        let players = idle.into_iter().map(Some).chain(std::iter::repeat(None)).take(missing);
        let before = Vec::from_iter(stage.players().map(|(player, _)| player));
        self.direct(players.collect(), &OwnedCommand::Queue(minigame.into()));
        let added = self.recording.stage().players().map(|(player, _)| player).filter(|it| !before.contains(it));
        self.opponents.extend(added.map(Opponent::new));
    }

    /// Has each of some players give a command, where `None` is a new player. The current player stays so.
    pub(super) fn direct(&mut self, players: Vec<Option<PlayerId>>, command: &OwnedCommand) {
        let (current, notices) = (self.recording.stage().current(), self.notices.len());
        for player in players {
            self.switch(player);
            if self.notices.len() > notices {
                break;
            }
            self.perform(command);
        }
        if current.is_some() {
            self.switch(current);
        }
    }

    /// What the current player has just been told, oldest first, each with whether it is a refusal.
    pub(super) fn messages(&self) -> Vec<(&str, bool)> {
        let now = self.session().now();
        let recent = self.recording.log().iter().rev().take_while(|output| now - output.time < MESSAGE_LENGTH);
        let told = recent.filter(|output| self.reaches_client(output)).filter_map(|output| match &output.event {
            Event::Match { change: MatchChange::Message { text, .. }, .. } => Some((&**text, false)),
            Event::Queue { change: QueueChange::Refused { reason, .. }, .. } => Some((&**reason, true)),
            _ => None,
        });
        let mut latest: Vec<_> = told.take(3).collect();
        latest.reverse();
        latest
    }

    pub(super) fn team_colour(&self, team: &str) -> Option<Color32> {
        let mut teams = self.recording.project().all::<Declarations>().flat_map(|(_, it)| &it.teams);
        let [red, green, blue, _] = teams.find(|it| *it.id == *team)?.colour.0;
        Some(theme::authored([red, green, blue, 1.0]))
    }

    /// That of their team, while they are on one.
    pub fn colour_of(&self, player: PlayerId) -> Option<Color32> {
        self.team_colour(self.session().scoreboard(player)?.players.iter().find(|it| it.player == player)?.team?)
    }

    /// Whether a match has filled a volume with blocks.
    pub fn is_filled(&self, volume: &str) -> bool {
        self.session().matches().any(|game| game.blocks.iter().any(|(filled, _)| *filled == volume))
    }
}
