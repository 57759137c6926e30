//! What happens when a player enters a volume or handles an object.

use throughline_derive::content;

use super::{Condition, Effect, Phase, Signal, TypedParameter, Waiver};
use crate::Time;
use crate::id::Id;

/// Conditions and effects that are written once, and used by name anywhere.
#[content]
pub struct RuleSet {
    #[field(required)]
    pub id: Id<RuleSet>,
    /// What each use can give it. Its conditions and effects use them by name.
    pub parameters: Vec<TypedParameter>,
    /// All of these must hold.
    pub conditions: Vec<Condition>,
    pub effects: Vec<Effect>,
    /// Effects for when a condition does not hold.
    pub rejected: Vec<Effect>,
    pub notes: String,
    /// The warnings about it that you accept.
    pub waivers: Vec<Waiver>,
}

/// What hooks and interactions have in common.
pub struct Rules<'a> {
    pub id: &'a str,
    pub who: &'a Option<Condition>,
    pub once: bool,
    pub cooldown: Time,
    pub cooldown_per_player: bool,
    pub delay: Time,
    pub rule_sets: &'a [Id<RuleSet>],
    pub conditions: &'a [Condition],
    pub effects: &'a [Effect],
    pub rejected: &'a [Effect],
}

/// Both get the same fields, rather than a nested record, so that their files and forms stay flat.
macro_rules! with_rules {
    ($name:ident { $($first:tt)* } { $($after_delay:tt)* }) => {
        #[content]
        pub struct $name {
            #[field(required)]
            pub id: Id<$name>,
            $($first)*
            /// It ignores players for whom this does not hold. They get no prompt and no rejection.
            pub who: Option<Condition>,
            /// It applies its effects only the first time that its conditions hold.
            pub once: bool,
            /// How long after firing it does not fire again.
            pub cooldown: Time,
            /// Each player has their own cooldown.
            pub cooldown_per_player: bool,
            /// How long after its conditions hold its effects apply.
            pub delay: Time,
            $($after_delay)*
            /// Shared conditions and effects, which come before its own.
            pub rule_sets: Vec<Id<RuleSet>>,
            /// All of these must hold.
            pub conditions: Vec<Condition>,
            pub effects: Vec<Effect>,
            /// Effects for when a condition does not hold.
            pub rejected: Vec<Effect>,
            pub notes: String,
        }

        impl $name {
            pub fn rules(&self) -> Rules<'_> {
                let Self { once, cooldown, cooldown_per_player, delay, .. } = *self;
                let Self { id, who, rule_sets, conditions, effects, rejected, .. } = self;
                Rules { id, who, once, cooldown, cooldown_per_player, delay, rule_sets, conditions, effects, rejected }
            }
        }
    };
}

with_rules!(Hook {
    #[field(required)]
    pub on: Trigger,
} {
    /// A player who exits during the delay gets no effects.
    pub cancel_on_exit: bool,
});

with_rules!(Interaction {
    #[field(required)]
    pub on: Verb,
    /// What the player is offered, such as "Light the lamp".
    #[field(shown)]
    pub prompt: String,
} {});

with_rules!(LevelHook {
    #[field(required)]
    pub on: LevelTrigger,
} {});

#[content]
#[derive(Copy, Eq)]
pub enum LevelTrigger {
    /// A player comes from another level, or joins the game here.
    Arrive,
    /// A player goes to another level, or leaves the game.
    Leave,
}

#[content]
#[derive(Copy, Eq)]
pub enum Trigger {
    /// A player comes in.
    Enter,
    /// A player goes out.
    Exit,
    /// A player has been inside for another interval.
    Tick {
        #[field(required, default = Time::from_millis(1000))]
        interval: Time,
    },
    /// A match on its map reaches a phase. It fires once, for no player.
    PhaseStart(Phase),
    /// A match on its map begins a round. It fires once, for no player.
    RoundStart,
    /// An object that it notices comes in. It fires for no player, and the object is its source.
    ObjectEnter,
    /// An object that it notices goes out, or is picked up. It fires for no player, and the object is its source.
    ObjectExit,
    /// It was empty, and now a player or something that it notices is in it. It fires for no player.
    Occupied,
    /// The last player or thing that was in it has gone. It fires for no player.
    Vacated,
}

impl Trigger {
    /// Whether a match sets it off, and not a player.
    pub fn is_of_a_match(self) -> bool {
        matches!(self, Self::PhaseStart(_) | Self::RoundStart)
    }

    /// Whether it fires for a player.
    pub fn has_a_player(self) -> bool {
        matches!(self, Self::Enter | Self::Exit | Self::Tick { .. })
    }
}

#[content]
#[derive(Copy, Eq)]
pub enum Verb {
    /// A player clicks it.
    Click,
    /// A player pushes it.
    Push,
    /// A player picks it up. Its children are parts of it, and come along.
    Grab,
    /// It leaves a player's hand, for whatever reason.
    Release,
    /// A player throws it from their hand.
    Throw,
    /// A player uses what they hold on it.
    Use,
}

/// A surface that players can paint and wipe clean.
#[content]
pub struct Surface {
    /// What the player is offered.
    #[field(shown)]
    pub prompt: String,
    /// The share of it that must be covered, from 0 to 1.
    #[field(default = 0.5)]
    pub enough: f64,
    /// Raised when enough is covered, and reverted when that is no longer so.
    pub signal: Option<Id<Signal>>,
}

/// A screen that lists files and shows one at a time.
#[content]
pub struct Terminal {
    /// What the player is offered.
    #[field(shown)]
    pub prompt: String,
    pub files: Vec<File>,
}

#[content]
pub struct File {
    #[field(required)]
    pub id: Id<File>,
    /// What the list calls it.
    #[field(shown)]
    pub title: String,
    #[field(shown)]
    pub text: String,
    /// Raised each time that it is opened.
    pub signal: Option<Id<Signal>>,
    pub notes: String,
}
