//! A compiled timeline: cues for the logic, and tracks for the presentation.

use std::collections::BTreeSet;
use std::sync::Arc;

use throughline_schemas::Time;
use throughline_schemas::content::{
    self, Cooldown, Line, Object, Property, PropertyTrack, Reach, Section, Shake, Side, Target, ValueType,
};

use super::{Block, Call, Clip, Compiled, Ix, Mount, Shown, Table, Walk};
use crate::presentation::Curve;
use crate::{Cause, Value};

#[derive(Debug, Default)]
pub struct Timelines {
    pub all: Table<content::Timeline, Timeline>,
    /// The objects that are given as values, and so may end up in a parameter.
    pub(crate) passed: BTreeSet<Ix<Object>>,
    /// Whether the object that set an effect off may end up in one too.
    pub(crate) passes_source: bool,
    /// The lines that clips say.
    pub lines: BTreeSet<Ix<Line>>,
    /// Whether any clip plays a conversation.
    pub talks: bool,
    /// Whether any run can take its players' control.
    pub take_control: bool,
}

#[derive(Debug)]
pub struct Timeline {
    pub id: Arc<str>,
    pub cause: Cause,
    pub duration: Time,
    pub looping: bool,
    pub root: Option<Ix<Object>>,
    pub only_triggered_player: bool,
    pub takes_control: bool,
    pub hides_players: bool,
    pub cooldown: Option<Cooldown>,
    pub parameters: Vec<Parameter>,
    pub on_start: Ix<Block>,
    pub on_end: Ix<Block>,
    /// In the order of their times, then of their tracks, then as written.
    pub cues: Vec<Cue>,
    pub tracks: Vec<Track>,
    /// Those that are seen or heard, in the order of their tracks.
    pub clips: Vec<Clip>,
    pub walks: Vec<Walk>,
    /// Whether it has clips of any kind.
    pub has_clips: bool,
    /// Nothing that it does once started, nested timelines included, can change the logic's state or move a solid.
    pub cosmetic: bool,
    /// It would be cosmetic, but that its own tracks move something [tangible](Compiled::tangible).
    pub only_moves: bool,
}

#[derive(Debug)]
pub struct Parameter {
    pub id: Arc<str>,
    pub value_type: ValueType,
    pub default: Value,
}

#[derive(Debug)]
pub struct Cue {
    pub time: Time,
    pub cause: Cause,
    pub side: Side,
    pub action: CueAction,
}

#[derive(Debug)]
pub enum CueAction {
    Effects(Ix<Block>),
    Shake {
        shake: Ix<Shake>,
        sustain: Time,
        reach: Reach,
    },
    /// With an excerpt, it is a clip's.
    Nest(Call, Option<Excerpt>),
    Marker(Arc<str>),
    Sound {
        sound: Arc<str>,
        gain: f64,
        is_a_clip: bool,
    },
    /// The line of the clip at that position.
    Say(usize),
    Talk(Passage),
    /// Waits for so long, for a line that outlasts its clip.
    Hold(Time),
    HoldForTalk,
}

/// The part of a timeline that a clip plays.
#[derive(Clone, Copy, Debug)]
pub struct Excerpt {
    pub from: Time,
    /// With none, it plays to the end.
    pub cut: Option<Time>,
    pub speed: f64,
}

/// The rows of a section that lie between two of its lines.
#[derive(Clone, Copy, Debug, Hash)]
pub struct Passage {
    pub section: Ix<Section>,
    pub after: Option<Ix<Line>>,
    pub until: Option<Ix<Line>>,
}

impl CueAction {
    pub fn nested(&self) -> Option<&Call> {
        if let Self::Nest(call, _) = self { Some(call) } else { None }
    }

    pub fn is_a_hold(&self) -> bool {
        matches!(self, Self::Hold(_) | Self::HoldForTalk)
    }
}

#[derive(Debug)]
pub struct Track {
    pub cause: Cause,
    pub side: Side,
    /// Always a property track.
    pub content: Arc<content::Track>,
    /// Built here once, unless a key's value is known only when a run starts.
    pub curve: Option<Curve>,
}

impl Timeline {
    /// Whether all that it does is to play animations.
    pub(crate) fn is_a_gesture(&self) -> bool {
        let only_acts = self.clips.iter().all(|it| matches!(it.shows, Shown::Animation(_)));
        only_acts && !self.clips.is_empty() && self.tracks.is_empty()
    }

    /// Whether its runs leave the logic's state alone.
    pub fn is_only_seen(&self) -> bool {
        self.cosmetic || self.only_moves
    }

    /// Its tracks that move, turn, scale or hide an object, each with its position among the tracks.
    pub fn moving_tracks(&self) -> impl Iterator<Item = (usize, &PropertyTrack)> {
        let keyed = self.tracks.iter().enumerate().filter_map(|(index, track)| Some((index, track.content.keyed()?)));
        keyed.filter(|(_, it)| {
            matches!(it.property, Property::Position | Property::Rotation | Property::Scale | Property::Visible)
        })
    }
}

impl Compiled {
    /// Every placed object that a track may find, in one run or another.
    pub fn possible_targets(&self, target: &Target) -> Vec<Ix<Object>> {
        let objects = self.levels.objects.iter();
        match target {
            Target::Object(id) => self.find(id).into_iter().collect(),
            Target::Named(name) => objects.filter(|(_, it)| it.content.name() == name).map(|it| it.0).collect(),
            Target::Room(_) => Vec::new(),
            Target::Parameter(_) => {
                let sources =
                    objects.filter(|(_, it)| self.timelines.passes_source && !it.hooks.is_empty()).map(|it| it.0);
                sources
                    .filter(|it| !self.timelines.passed.contains(it))
                    .chain(self.timelines.passed.iter().copied())
                    .collect()
            }
        }
    }

    /// Agents' bodies, and the objects that a timeline can move or turn, but for those that it gets as parameters.
    pub fn drifting(&self) -> BTreeSet<Ix<Object>> {
        let tracks = self.timelines.all.values().flat_map(|timeline| timeline.moving_tracks());
        let (mut objects, mut names) =
            (BTreeSet::from_iter(self.agents.all.values().filter_map(|it| it.object)), BTreeSet::new());
        for (_, track) in tracks.filter(|(_, it)| matches!(it.property, Property::Position | Property::Rotation)) {
            match &track.target {
                Target::Object(id) => objects.extend(self.find::<Object>(id)),
                Target::Named(name) => _ = names.insert(name.as_str()),
                Target::Parameter(_) | Target::Room(_) => {}
            }
        }
        let named = self.levels.objects.iter().filter(|(_, it)| names.contains(it.content.name()));
        objects.extend(named.map(|(index, _)| index));
        objects
    }

    /// Whether an object can be elsewhere than the level has it, given what [`Self::drifting`] gives.
    pub fn can_move(&self, drifting: &BTreeSet<Ix<Object>>, object: Ix<Object>) -> bool {
        let levels = &self.levels;
        levels
            .lineage(object)
            .any(|it| drifting.contains(&it) || levels.is_loose(it) || !levels.objects[it].destinations.is_empty())
    }

    /// Whether an object stops players. What can be picked up does not, and nor does an agent's body.
    pub fn is_solid(&self, object: Ix<Object>) -> bool {
        let is_a_body = |it| self.agents.all.values().any(|agent| agent.object == Some(it));
        self.levels.objects[object].content.solid
            && self.levels.model(object, content::Verb::Grab).is_none()
            && !self.levels.lineage(object).any(is_a_body)
    }

    /// The objects whose places matter to players: solids, what they handle, and what bears a volume.
    pub(crate) fn tangible(&self) -> impl Iterator<Item = Ix<Object>> {
        let objects = self.levels.objects.iter().filter(|(index, it)| it.can_be_handled() || self.is_solid(*index));
        let mounts = self.levels.volumes.values().map(|volume| volume.mount);
        let bearers = mounts.filter_map(|it| if let Mount::Object(parent) = it { Some(parent) } else { None });
        objects.map(|(index, _)| index).chain(bearers)
    }

    /// Those that move, turn, scale or hide some objects, or their ancestors.
    pub fn timelines_that_move(&self, objects: impl Iterator<Item = Ix<Object>>) -> Vec<Ix<content::Timeline>> {
        let bearers = BTreeSet::from_iter(objects.flat_map(|it| self.levels.lineage(it)));
        if bearers.is_empty() {
            return Vec::new();
        }
        let bears = |track: &PropertyTrack| self.possible_targets(&track.target).iter().any(|it| bearers.contains(it));
        self.timelines
            .all
            .iter()
            .filter(|(_, it)| it.moving_tracks().any(|(_, track)| bears(track)))
            .map(|it| it.0)
            .collect()
    }

    /// Whether a list of effects can change the logic's state.
    pub fn writes(&self, block: Ix<Block>) -> bool {
        !self.blocks[block].access.writes.is_empty()
    }

    /// Whether a timeline's cues or its end are more than seen and heard.
    pub(crate) fn has_consequences(&self, timeline: &Timeline) -> bool {
        timeline.takes_control || self.writes(timeline.on_end) || timeline.cues.iter().any(|cue| self.matters(cue))
    }

    /// Whether a cue is more than seen and heard.
    pub(crate) fn matters(&self, cue: &Cue) -> bool {
        match &cue.action {
            CueAction::Effects(block) => self.writes(*block),
            CueAction::Talk(_) => true,
            CueAction::Nest(call, _) => {
                let inner = &self.timelines.all[call.timeline];
                !inner.cosmetic || inner.cooldown.is_some() || self.writes(inner.on_start)
            }
            CueAction::Shake { .. } | CueAction::Marker(_) | CueAction::Sound { .. } | CueAction::Say(_) => false,
            CueAction::Hold(_) | CueAction::HoldForTalk => false,
        }
    }
}
