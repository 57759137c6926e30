//! A timeline: one timed event, as tracks of keys, cues and clips.

use std::sync::Arc;

use throughline_derive::content;

use super::{
    Angles, Argument, Clip, ClipSource, ClipTrack, Colour, Effect, Literal, Object, Operand, Room, Script, Shake,
    Sound, TypedArgument, ValueType, Vector, Waiver,
};
use crate::Time;
use crate::id::Id;
use crate::site::{Site, Step};

#[content]
pub struct Timeline {
    #[field(required)]
    pub id: Id<Timeline>,
    #[field(required, default = Time::from_millis(3000))]
    pub duration: Time,
    /// It starts over at its end, until it is stopped.
    pub looping: bool,
    /// The grid that keys snap to in the editor. Playback is not tied to it.
    #[field(default = 30)]
    pub frame_rate: u32,
    /// The object under which tracks look for names, unless whoever runs it gives another.
    pub root: Option<Id<Object>>,
    /// Where its tracks run, unless one says otherwise.
    pub side: Side,
    /// Only the player who set it off sees and hears its client tracks, and those of the timelines nested in it.
    pub only_triggered_player: bool,
    /// While it runs, the players who see it can neither walk nor handle things.
    pub takes_control: bool,
    /// While it runs, the players who see it are not drawn, so that a figure of the level can act their part.
    pub hides_players: bool,
    /// How long after one start the next is refused.
    pub cooldown: Option<Cooldown>,
    /// Values that each run can give differently.
    pub parameters: Vec<Parameter>,
    /// Applied before any track starts. They may set parameters.
    pub on_start: Vec<Effect>,
    /// Applied when its duration is over, but not when it is stopped.
    pub on_end: Vec<Effect>,
    #[field(hidden)]
    pub tracks: Vec<Arc<Track>>,
    pub notes: String,
    /// The warnings about it that you accept.
    pub waivers: Vec<Waiver>,
}

impl Timeline {
    /// Each clip, with its site and its track. `site` is the timeline's own.
    pub fn clips(&self, site: &Site) -> impl Iterator<Item = (Site, &Track, &Clip)> + use<'_> {
        let site = site.clone();
        self.tracks.iter().enumerate().flat_map(move |(position, track)| {
            let body =
                (!track.clips().is_empty()).then(|| site.item("tracks", position).join("kind").join(Step::PAYLOAD));
            let clips = track.clips().iter().enumerate();
            clips.filter_map(move |(index, clip)| Some((body.as_ref()?.item("clips", index), &**track, clip)))
        })
    }

    pub fn has_shots(&self) -> bool {
        let mut clips = self.tracks.iter().filter(|track| !track.muted).flat_map(|track| track.clips());
        clips.any(|clip| matches!(clip.plays, ClipSource::Shot { .. }))
    }

    /// The time of a frame, counted from 0.
    pub fn at_frame(&self, frame: f64) -> Time {
        Time::from_seconds(frame / f64::from(self.frame_rate.max(1)))
    }

    pub fn frame(&self) -> Time {
        self.at_frame(1.0)
    }

    /// The time of the frame that is so many on from the one nearest to `time`.
    pub fn frames_from(&self, time: Time, frames: i32) -> Time {
        self.at_frame((time.seconds() * f64::from(self.frame_rate.max(1))).round() + f64::from(frames))
    }
}

#[content]
#[derive(Copy, Eq)]
pub enum Side {
    /// Each player's own machine: for what is only seen or heard.
    Client,
    /// The server: for what changes the game for everyone.
    Server,
}

#[content]
#[derive(Copy)]
pub struct Cooldown {
    /// With the fewest players that the project allows.
    #[field(required, default = Time::from_millis(5000))]
    pub min: Time,
    /// With the most players that the project allows.
    #[field(required, default = Time::from_millis(5000))]
    pub max: Time,
    /// Each player waits on their own.
    pub per_player: bool,
}

#[content]
pub struct Parameter {
    #[field(required)]
    pub id: Id<Parameter>,
    /// Its type, and its value where a run gives none. An object may be left unchosen.
    #[field(required)]
    pub default: Literal,
    pub notes: String,
}

#[content]
pub struct Track {
    #[field(required)]
    pub id: Id<Track>,
    /// It does nothing, in the editor and in the game.
    pub muted: bool,
    /// Where it runs, in place of the timeline's side.
    pub side: Option<Side>,
    #[field(required)]
    pub kind: TrackKind,
    pub notes: String,
}

impl Track {
    /// How many keys, cues or clips it has.
    pub fn entry_count(&self) -> usize {
        match &self.kind {
            TrackKind::Property(track) => track.keys.len(),
            TrackKind::Cues(cues) => cues.len(),
            TrackKind::Clips(track) => track.clips.len(),
        }
    }

    /// When one of its keys, cues or clips begins. A key that wrongly has no time is shown at the start.
    pub fn time(&self, index: usize, duration: Time) -> Time {
        match &self.kind {
            TrackKind::Property(track) => track.key_time(index, duration),
            TrackKind::Cues(cues) => cues.get(index).map(|cue| cue.time),
            TrackKind::Clips(track) => track.clips.get(index).map(|clip| clip.start),
        }
        .unwrap_or_default()
    }

    /// When one of them is over. Only a clip lasts.
    pub fn end(&self, index: usize, duration: Time) -> Time {
        self.clips().get(index).map_or_else(|| self.time(index, duration), Clip::end)
    }

    /// Every time at which one of them begins or ends.
    pub fn edges(&self, duration: Time) -> impl Iterator<Item = Time> {
        (0..self.entry_count()).map(move |index| self.time(index, duration)).chain(self.clips().iter().map(Clip::end))
    }

    pub fn cues(&self) -> &[Cue] {
        if let TrackKind::Cues(cues) = &self.kind { cues } else { &[] }
    }

    pub fn clips(&self) -> &[Clip] {
        if let TrackKind::Clips(track) = &self.kind { &track.clips } else { &[] }
    }

    /// What it animates, or its actor.
    pub fn target(&self) -> Option<&Target> {
        match &self.kind {
            TrackKind::Property(track) => Some(&track.target),
            TrackKind::Clips(track) => track.actor.as_ref(),
            TrackKind::Cues(_) => None,
        }
    }

    pub fn target_mut(&mut self) -> Option<&mut Target> {
        match &mut self.kind {
            TrackKind::Property(track) => Some(&mut track.target),
            TrackKind::Clips(track) => track.actor.as_mut(),
            TrackKind::Cues(_) => None,
        }
    }

    pub fn keyed(&self) -> Option<&PropertyTrack> {
        match &self.kind {
            TrackKind::Property(track) => Some(track),
            TrackKind::Cues(_) | TrackKind::Clips(_) => None,
        }
    }
}

#[content]
pub enum TrackKind {
    /// Animates one property or attribute of an object.
    Property(PropertyTrack),
    /// Makes things happen at set times.
    Cues(#[field(hidden)] Vec<Cue>),
    /// Plays shots, animations, lines, sounds or other timelines, each for a stretch of time.
    Clips(ClipTrack),
}

#[content]
pub struct PropertyTrack {
    #[field(required)]
    pub target: Target,
    #[field(required)]
    pub property: Property,
    /// What becomes of the property when the run ends or is stopped.
    pub after: After,
    /// A rotation passes through its angles as they are typed, so 720 is two turns. Otherwise it takes the shortest arc.
    pub literal_angles: bool,
    #[field(hidden)]
    pub keys: Vec<Key>,
}

#[content]
pub enum Target {
    /// Always this object.
    Object(Id<Object>),
    /// The object with this name under the run's root.
    Named(String),
    /// The object that a parameter holds.
    Parameter(Id<Parameter>),
    /// A room, for its lighting.
    Room(Id<Room>),
}

impl Target {
    pub fn label(&self) -> &str {
        match self {
            Self::Object(id) => id,
            Self::Named(name) => name,
            Self::Parameter(id) => id,
            Self::Room(id) => id,
        }
    }
}

#[content]
#[derive(Eq, Hash)]
pub enum Property {
    Position,
    Rotation,
    Scale,
    Colour,
    Transparency,
    Visible,
    Text,
    /// One of the object's attributes, by name.
    Attribute(String),
    /// How bright a light is.
    Intensity,
    /// How far a light reaches, if it has a range.
    Range,
    /// A camera's lens: its angle from the bottom of the picture to the top.
    FieldOfView,
    /// How much an orthographic camera sees.
    ViewHeight,
    /// The colour of the light in a room.
    Lighting,
}

impl Property {
    /// Those that every object has, each as a field of that name.
    pub const BUILT_IN: [Self; 7] =
        [Self::Position, Self::Rotation, Self::Scale, Self::Colour, Self::Transparency, Self::Visible, Self::Text];

    /// Those of lights and cameras.
    pub const OF_LOOKS: [Self; 4] = [Self::Intensity, Self::Range, Self::FieldOfView, Self::ViewHeight];

    /// As in outputs. The dot keeps some from being taken for the attributes that games have for the same purpose.
    pub fn name(&self) -> &str {
        match self {
            Self::Position => "position",
            Self::Rotation => "rotation",
            Self::Scale => "scale",
            Self::Colour => "colour",
            Self::Transparency => "transparency",
            Self::Visible => "visible",
            Self::Text => "text",
            Self::Attribute(name) => name,
            Self::Intensity => "light.intensity",
            Self::Range => "light.range",
            Self::FieldOfView => "camera.field_of_view",
            Self::ViewHeight => "camera.height",
            Self::Lighting => "room.lighting",
        }
    }

    /// The name of the field that holds it, or of its attribute.
    pub fn field(&self) -> &str {
        match (self, self.name().split_once('.')) {
            (Self::Attribute(_), _) | (_, None) => self.name(),
            (_, Some((_, field))) => field,
        }
    }

    pub fn named(name: &str) -> Self {
        let mut known = Self::BUILT_IN.into_iter().chain(Self::OF_LOOKS).chain([Self::Lighting]);
        known.find(|it| it.name() == name).unwrap_or_else(|| Self::Attribute(name.into()))
    }

    /// `None` for an attribute, whose type is the object's to say.
    pub fn value_type(&self) -> Option<ValueType> {
        match self {
            Self::Lighting => Some(ValueType::Colour),
            _ if Self::OF_LOOKS.contains(self) => Some(ValueType::Number),
            _ => Some(Object::default().get(self)?.value_type()),
        }
    }
}

#[content]
#[derive(Copy, Eq)]
pub enum After {
    /// It keeps the last value.
    Hold,
    /// It goes back to the value that it would have without this run.
    Restore,
}

#[content]
pub struct Key {
    /// Without one, a first key is at the start and a last key at the end.
    pub time: Option<Time>,
    #[field(required)]
    pub value: KeyValue,
    /// How the value goes from this key to the next.
    pub ease: Ease,
}

impl PropertyTrack {
    /// When a key falls, or `None` for one in the middle that has no time.
    pub fn key_time(&self, index: usize, duration: Time) -> Option<Time> {
        let implied = if index == 0 { Some(Time::ZERO) } else { (index + 1 == self.keys.len()).then_some(duration) };
        self.keys.get(index)?.time.or(implied)
    }
}

#[content]
pub enum KeyValue {
    Number(f64),
    Bool(bool),
    Text(String),
    Vector(Vector),
    Colour(Colour),
    Rotation(Angles),
    /// The value of one of the timeline's parameters.
    Parameter(Id<Parameter>),
    /// The value that the property has when the run starts.
    AtStart,
}

impl KeyValue {
    pub fn literal(&self) -> Option<Literal> {
        Some(match self.clone() {
            Self::Number(it) => Literal::Number(it),
            Self::Bool(it) => Literal::Bool(it),
            Self::Text(it) => Literal::Text(it),
            Self::Vector(it) => Literal::Vector(it),
            Self::Colour(it) => Literal::Colour(it),
            Self::Rotation(it) => Literal::Rotation(it),
            Self::Parameter(_) | Self::AtStart => return None,
        })
    }

    /// `None` for an object, which no track can animate.
    pub fn from_literal(literal: Literal) -> Option<Self> {
        Some(match literal {
            Literal::Number(it) => Self::Number(it),
            Literal::Int(it) => Self::Number(it as f64),
            Literal::Bool(it) => Self::Bool(it),
            Literal::Text(it) => Self::Text(it),
            Literal::Vector(it) => Self::Vector(it),
            Literal::Colour(it) => Self::Colour(it),
            Literal::Rotation(it) => Self::Rotation(it),
            Literal::Object(_) => return None,
        })
    }
}

#[content]
pub enum Ease {
    /// At a steady pace.
    Linear,
    /// Stays put, then jumps at the next key.
    Step,
    /// Starts slowly.
    In(Easing),
    /// Ends slowly.
    Out(Easing),
    /// Starts and ends slowly.
    InOut(Easing),
    /// A curve from (0, 0) to (1, 1) with two handles, as in CSS.
    Bezier {
        #[field(required, default = 0.25)]
        x1: f64,
        #[field(required, default = 0.0)]
        y1: f64,
        #[field(required, default = 0.75)]
        x2: f64,
        #[field(required, default = 1.0)]
        y2: f64,
    },
    /// Slopes per second, one for each part of the value. Those left out are flat.
    Hermite {
        /// On leaving this key.
        leave: Vec<f64>,
        /// On arriving at the next.
        arrive: Vec<f64>,
    },
}

impl Ease {
    /// Slopes belong to one pair of keys, so an ease that is passed on to another leaves them behind.
    pub fn without_slopes(self) -> Self {
        if matches!(self, Self::Hermite { .. }) {
            Self::Hermite { leave: Vec::new(), arrive: Vec::new() }
        } else {
            self
        }
    }
}

#[content]
#[derive(Copy, Eq)]
pub enum Easing {
    Sine,
    Quad,
    Cubic,
    Quart,
    Quint,
    Expo,
    Circ,
    Back,
    Elastic,
    Bounce,
}

#[content]
pub struct Cue {
    #[field(required)]
    pub time: Time,
    #[field(required)]
    pub action: CueAction,
}

#[content]
pub enum CueAction {
    /// Applies effects. They always run on the server.
    Effects(Vec<Effect>),
    /// Asks the game to run one of its own scripts.
    Script {
        script: Id<Script>,
        /// For the values that it takes with no names.
        arguments: Vec<Operand>,
        /// For its parameters.
        with: Vec<TypedArgument>,
    },
    /// Starts a sound, which plays whole and may outlast the timeline.
    Sound {
        sound: Id<Sound>,
        /// 1 is as recorded.
        #[field(default = 1.0)]
        gain: f64,
    },
    /// Shakes players' cameras.
    Shake {
        shake: Id<Shake>,
        /// How long it stays at full strength.
        sustain: Time,
        reach: Reach,
    },
    /// Starts another timeline, which may outlast this one, and stops if this one is stopped.
    Timeline {
        timeline: Id<Timeline>,
        /// Without one, it has this run's root.
        root: Option<Id<Object>>,
        arguments: Vec<Argument>,
    },
    /// Names a moment. The game is told when it passes.
    Marker(String),
}

#[content]
#[derive(Copy)]
pub enum Reach {
    /// Every player.
    All,
    /// The player who set the timeline off.
    TriggeringPlayer,
    /// Players within so many metres of the one who set it off.
    Radius(#[field(default = 10.0)] f64),
}
