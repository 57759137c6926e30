//! What a session tells the game.

mod agent;
mod event;
mod minigame;
mod speech;

use std::f64::consts::TAU;
use std::sync::Arc;

use glam::DVec3;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use throughline_schemas::Time;
use throughline_schemas::site::Site;

pub use self::agent::{Activity, AgentChange, Target};
pub use self::event::Event;
pub use self::minigame::{Arena, MatchChange, QueueChange};
pub use self::speech::{Choice, Markup, Said, Speech};
use crate::PlayerId;
use crate::logic::trace::Link;

/// One of a few fixed words. Under its own name, serde would take it for text that is borrowed from what is read.
type Word = &'static str;

/// One thing that happened. It serialises as one flat object whose `event` field names the variant.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Output {
    /// What happened.
    #[serde(flatten)]
    pub event: Event,
    /// The exact time of it, which may lie anywhere within the last `advance`.
    pub time: Time,
    /// Whose machines need to know.
    pub audience: Audience,
    /// The content that brought it about. There is none where the game's own input did.
    #[cfg_attr(feature = "json-schema", schemars(with = "Option<String>"))]
    pub cause: Option<Cause>,
    #[doc(hidden)]
    #[serde(skip)]
    pub link: Option<Link>,
}

impl Output {
    /// For everyone, and with no cause.
    pub(crate) fn plain(event: Event, time: Time) -> Self {
        Self { event, time, audience: Audience::All, cause: None, link: None }
    }

    /// How far a shake throws a camera along that's own axes. `None` once it has died down, and for any other output.
    #[doc(hidden)]
    pub fn shake_at(&self, now: Time) -> Option<[f32; 3]> {
        let Event::Shake { amplitude, frequency, sustain, fade_out, .. } = self.event else { return None };
        let elapsed = (now - self.time).seconds();
        let strength = (1.0 - (elapsed - sustain.seconds()) / fade_out.seconds().max(1e-3)).min(1.0);
        // Rates that share no period, so that the path does not look like a line or a circle.
        let swing = DVec3::new(1.0, 1.37, 0.0).map(|rate| (elapsed * frequency * rate * TAU).sin());
        (strength > 0.0).then(|| (swing * amplitude * strength).as_vec3().into())
    }
}

/// Who an output is for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Audience {
    /// Every player.
    All,
    /// One player.
    Player(PlayerId),
    /// The server, which passes on to players whatever comes of it.
    Server,
}

impl Audience {
    /// Whether that player's client gets it.
    pub fn includes(self, player: PlayerId) -> bool {
        self == Self::All || self == Self::Player(player)
    }
}

/// A place in the content. It serialises as its asset's id.
#[derive(Clone, Debug, PartialEq)]
pub struct Cause(Arc<(Arc<str>, Site)>);

impl Cause {
    pub(crate) fn new(asset: Arc<str>, site: Site) -> Self {
        Self(Arc::new((asset, site)))
    }

    /// The id of the asset that it is in, such as a level, a timeline or a quest.
    pub fn asset(&self) -> &str {
        &self.0.0
    }

    #[doc(hidden)]
    pub fn site(&self) -> &Site {
        &self.0.1
    }
}

impl Serialize for Cause {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.asset().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Cause {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self::new(Arc::deserialize(deserializer)?, Site::of(&"".into())))
    }
}
