//! The part of a save game that is one player's own.

use serde::{Deserialize, Serialize};
use throughline_schemas::Time;
use throughline_schemas::content::Rename;

use super::{Alarm, Context, Conversation, Machine, Player, State, Tally, VERSION, records};

records! {
    pub(crate) struct Progress {
        version: u32,
        renames: Vec<Rename>,
        /// The session's time, which the times below are in.
        now: Time,
        player: Player,
        machines: Vec<Machine>,
        conversation: Option<Conversation>,
        tallies: Vec<(Tally, u32)>,
        timers: Vec<(Time, Alarm)>,
    }
}

impl Progress {
    pub fn of(state: State, id: u32) -> Option<Self> {
        let State { renames, now, players, machines, conversations, watching, tallies, timers, .. } = state;
        // Runs stay behind, so a script that waits for one plays it anew, and a clip's rows are dropped.
        let mut talks = watching.into_iter().map(|(_, talk)| talk).chain(conversations);
        let (player, own) = (players.into_iter().find(|player| player.id == id)?, Some(id));
        // What waits in a match, or for an agent, belongs to that session.
        let is_theirs = |alarm: &Alarm| match alarm {
            Alarm::Effects(_, context) => context.player == own && context.instance.is_none() && context.host.is_none(),
            Alarm::Choice(owner) => *owner == own,
            _ => false,
        };
        Some(Self {
            version: VERSION,
            renames,
            now,
            player: Player { level: None, bound_for: None, inside: Vec::new(), ..player },
            machines: machines.into_iter().filter(|machine| machine.owner == own).collect(),
            conversation: talks.find(|talk| talk.owner == own && talk.staging.is_none()),
            tallies: tallies.into_iter().filter(|it| it.0 == own).map(|(_, tally, count)| (tally, count)).collect(),
            timers: timers.into_iter().filter(|(_, alarm)| is_theirs(alarm)).collect(),
        })
    }

    pub fn write(&self) -> String {
        ron::to_string(self).unwrap_or_default()
    }

    pub fn read(text: &str) -> Result<Self, String> {
        super::read(text, "player's progress")
    }

    /// A save game that holds only this, for the player with that id, with no time having passed until `now`.
    pub fn into_state(self, id: u32, now: Time) -> State {
        let Self { version, renames, now: then, player, mut machines, mut conversation, tallies, mut timers } = self;
        let (own, shift) = (Some(id), now - then);
        let adopt = |context: &mut Context| (context.player, context.instance) = (own, None);
        for machine in &mut machines {
            (machine.owner, machine.entered) = (own, machine.entered + shift);
            adopt(&mut machine.context);
        }
        if let Some(talk) = &mut conversation {
            talk.owner = own;
            adopt(&mut talk.context);
            talk.waiting.retain(|(.., staging)| staging.is_none());
            for (_, context, _) in &mut talk.waiting {
                adopt(context);
            }
        }
        timers.retain(|(_, alarm)| matches!(alarm, Alarm::Effects(..) | Alarm::Choice(_)));
        for (due, alarm) in &mut timers {
            *due += shift;
            match alarm {
                Alarm::Effects(_, context) => adopt(context),
                _ => *alarm = Alarm::Choice(own),
            }
        }
        State {
            version,
            renames,
            now,
            players: vec![Player { id, ..player }],
            machines,
            conversations: Vec::from_iter(conversation),
            tallies: tallies.into_iter().map(|(tally, count)| (own, tally, count)).collect(),
            timers,
            ..State::default()
        }
    }
}
