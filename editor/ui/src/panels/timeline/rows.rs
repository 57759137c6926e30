//! The panel's rows: tracks, in groups by the object that they animate.

use std::collections::HashSet;

use rustc_hash::{FxBuildHasher, FxHashMap};
use throughline_schemas::content::{ClipSource, Target, Timeline, Track, TrackKind};

use crate::theme::ROW;
use crate::widgets::matches_filter;

pub enum Row<'a> {
    /// With no target, it is the group of cue tracks, or that of the clip tracks which have no actor.
    Group {
        name: &'a str,
        target: Option<&'a Target>,
        tracks: Vec<usize>,
        folded: bool,
    },
    Track(usize),
}

impl Row<'_> {
    pub fn tracks(&self) -> &[usize] {
        match self {
            Self::Group { tracks, .. } => tracks,
            Self::Track(track) => std::slice::from_ref(track),
        }
    }
}

pub struct Rows<'a> {
    rows: Vec<Row<'a>>,
    /// How far each is from the top of the first, and last, how tall they all are.
    tops: Vec<f32>,
}

pub fn track_name(track: &Track) -> &str {
    // The id of an actor's track begins with its group's name.
    let own =
        || track.target().and_then(|it| track.id.strip_prefix(it.label())?.strip_prefix('_')).unwrap_or(&track.id);
    track.keyed().map_or_else(own, |keyed| keyed.property.field())
}

fn group_name(track: &Track) -> &str {
    track.target().map_or(if matches!(track.kind, TrackKind::Clips(_)) { "Scene" } else { "Cues" }, Target::label)
}

/// Shots have room for their pictures.
fn height(timeline: &Timeline, row: &Row) -> f32 {
    let is_a_shot =
        |index: usize| timeline.tracks[index].clips().iter().any(|it| matches!(it.plays, ClipSource::Shot { .. }));
    if matches!(*row, Row::Track(index) if is_a_shot(index)) { 1.75 * ROW } else { ROW }
}

/// As a screen reader says it: "door position".
pub fn full_name(track: &Track) -> String {
    track.target().map_or(track.id.to_string(), |_| format!("{} {}", group_name(track), track_name(track)))
}

impl<'a> Rows<'a> {
    /// Groups come in the order of their first tracks.
    pub fn new(timeline: &'a Timeline, filter: &str, folded: &HashSet<String>) -> Self {
        let (mut groups, mut positions) = (
            Vec::<(&Track, Vec<usize>)>::new(),
            FxHashMap::with_capacity_and_hasher(timeline.tracks.len(), FxBuildHasher),
        );
        for (index, track) in timeline
            .tracks
            .iter()
            .enumerate()
            .filter(|(_, it)| filter.is_empty() || matches_filter(&full_name(it), filter))
        {
            let key = (track.target().map(std::mem::discriminant), group_name(track));
            let position = *positions.entry(key).or_insert_with(|| {
                groups.push((track, Vec::new()));
                groups.len() - 1
            });
            groups[position].1.push(index);
        }
        let mut rows = Vec::new();
        for (first, tracks) in groups {
            let (name, target) = (group_name(first), first.target());
            let folded = folded.contains(name);
            let first = rows.len();
            rows.extend(tracks.iter().copied().filter(|_| !folded).map(Row::Track));
            rows.insert(first, Row::Group { name, target, tracks, folded });
        }
        let mut tops = vec![0.0];
        for row in &rows {
            tops.push(tops[tops.len() - 1] + height(timeline, row));
        }
        Self { rows, tops }
    }

    /// Past the last row, there are as if more plain ones.
    pub fn top(&self, row: usize) -> f32 {
        self.tops[row.min(self.len())] + row.saturating_sub(self.len()) as f32 * ROW
    }

    pub fn at(&self, y: f32) -> usize {
        self.tops.partition_point(|top| *top <= y).saturating_sub(1)
    }

    /// A track's own row, or its group's if that is folded.
    pub fn of_track(&self, track: usize) -> Option<usize> {
        self.iter().rposition(|row| row.tracks().contains(&track))
    }
}

impl<'a> std::ops::Deref for Rows<'a> {
    type Target = [Row<'a>];

    fn deref(&self) -> &[Row<'a>] {
        &self.rows
    }
}
