//! Clips: the stretches of a timeline in which a shot, an animation, a line, a sound or another timeline plays.

use throughline_derive::content;

use super::{Angles, Argument, Line, Object, Section, Sound, Target, Timeline, Vector};
use crate::Time;
use crate::id::Id;

#[content]
pub struct ClipTrack {
    /// The object that its clips animate, walk, turn or attach, and that its sounds come from.
    pub actor: Option<Target>,
    #[field(hidden)]
    pub clips: Vec<Clip>,
}

#[content]
pub struct Clip {
    #[field(required)]
    pub start: Time,
    #[field(required, default = Time::from_millis(2000))]
    pub length: Time,
    #[field(required)]
    pub plays: ClipSource,
    /// How far into what it plays it begins.
    pub offset: Time,
    /// 1 is as it was made.
    #[field(default = 1.0, range = Clip::SLOWEST..=Clip::FASTEST)]
    pub speed: f64,
    /// What it plays starts over, until the clip ends.
    pub looping: bool,
    /// How long it takes to come in. Where it overlaps the clip before it, that overlap counts instead.
    pub blend_in: Time,
    /// How long it takes to go out. Where it overlaps the clip after it, that overlap counts instead.
    pub blend_out: Time,
}

#[content]
pub enum ClipSource {
    /// Shows the game through a camera.
    Shot {
        camera: Id<Object>,
        /// The camera turns to keep this object in the middle of the picture.
        look_at: Option<Id<Object>>,
        /// How many metres above that object's origin it looks.
        #[field(default = 1.4)]
        aim_height: f64,
        /// The camera moves as far as this object has moved from where the level has it.
        follow: Option<Id<Object>>,
    },
    /// Plays one of the clips of the actor's model.
    Animation(String),
    /// Walks the actor to a mark, facing the way that it goes.
    Walk {
        /// The mark: any object, such as an empty one.
        to: Id<Object>,
        /// A mark to start at. With none, it starts where the actor is.
        from: Option<Id<Object>>,
        /// The corners of its way, in the world.
        via: Vec<Vector>,
        /// The clip that it plays meanwhile. With none, it plays its model's walk.
        animation: String,
    },
    /// Turns the actor to face an object.
    Face(Id<Object>),
    /// Shows the actor on a bone of another object's model, such as a torch in a hand.
    Attach {
        to: Id<Object>,
        bone: String,
        /// From the bone, along its axes.
        position: Vector,
        rotation: Angles,
    },
    /// Says one line of a dialogue, with its subtitle and its recording.
    Line {
        line: Id<Line>,
        /// Where the line lasts longer than the clip, the timeline waits at the clip's end until it is over.
        #[field(default = true)]
        holds: bool,
    },
    /// Plays rows of a section as a conversation, such as a choice, up to the line of the next line clip. The timeline
    /// waits at the clip's end until they are over.
    Conversation {
        section: Id<Section>,
        /// It begins just after this line. With none, it begins at the top.
        after: Option<Id<Line>>,
    },
    /// Plays a sound, which can be trimmed and faded.
    Sound {
        sound: Id<Sound>,
        /// 1 is as recorded.
        #[field(default = 1.0)]
        gain: f64,
    },
    /// Plays another timeline, in step with this one.
    Timeline {
        timeline: Id<Timeline>,
        /// Without one, it has this run's root.
        root: Option<Id<Object>>,
        arguments: Vec<Argument>,
    },
}

impl ClipSource {
    pub fn shot(camera: Id<Object>) -> Self {
        let mut shot = Self::default();
        if let Self::Shot { camera: own, .. } = &mut shot {
            *own = camera;
        }
        shot
    }

    /// Whether an offset, a speed and a loop mean anything to it.
    pub fn has_own_time(&self) -> bool {
        matches!(self, Self::Animation(_) | Self::Walk { .. } | Self::Sound { .. } | Self::Timeline { .. })
    }

    pub fn blends(&self) -> bool {
        matches!(self, Self::Shot { .. } | Self::Animation(_) | Self::Walk { .. } | Self::Sound { .. })
    }

    pub fn needs_an_actor(&self) -> bool {
        matches!(self, Self::Animation(_) | Self::Walk { .. } | Self::Face(_) | Self::Attach { .. })
    }

    /// Two halves of any other would each do all of it.
    pub fn can_be_split(&self) -> bool {
        !matches!(self, Self::Walk { .. } | Self::Face(_) | Self::Line { .. } | Self::Conversation { .. })
    }
}

impl Clip {
    pub const SLOWEST: f64 = 0.01;
    pub const FASTEST: f64 = 100.0;

    pub fn new(start: Time, length: Time, plays: ClipSource) -> Self {
        Self { start, length, plays, ..Self::default() }
    }

    pub fn end(&self) -> Time {
        self.start + self.length
    }

    /// How far into what it plays it is at a time of its timeline, before any loop is taken off.
    pub fn source_time(&self, time: Time) -> Time {
        self.offset + (time - self.start).scaled(self.speed)
    }
}

impl ClipTrack {
    /// How long one of its clips takes to come in and to go out. Two that overlap cross-fade for as long as they do.
    pub fn blends(&self, index: usize) -> [Time; 2] {
        let clip = &self.clips[index];
        if !clip.plays.blends() {
            return [Time::ZERO; 2];
        }
        let overlap = |earlier: &Clip, later: &Clip| {
            let crosses = earlier.start < later.start && later.start < earlier.end() && earlier.end() <= later.end();
            let is_alike =
                matches!(earlier.plays, ClipSource::Sound { .. }) == matches!(later.plays, ClipSource::Sound { .. });
            (crosses && is_alike && earlier.plays.blends() && later.plays.blends()).then(|| earlier.end() - later.start)
        };
        let coming = self.clips.iter().filter_map(|other| overlap(other, clip)).max();
        let going = self.clips.iter().filter_map(|other| overlap(clip, other)).max();
        [coming.unwrap_or(clip.blend_in), going.unwrap_or(clip.blend_out)].map(|blend| blend.min(clip.length))
    }
}
