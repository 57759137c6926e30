//! The panel's rows: tracks, in groups by the object that they animate.

use std::collections::HashSet;

use rustc_hash::{FxBuildHasher, FxHashMap};
use throughline_schemas::content::{Target, Timeline, Track};

use crate::widgets::matches_filter;

pub enum Row<'a> {
    /// With no target, it is the group of cue tracks.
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

pub struct Rows<'a>(Vec<Row<'a>>);

pub fn track_name(track: &Track) -> &str {
    track.keyed().map_or(&track.id, |keyed| keyed.property.name())
}

fn group_name(track: &Track) -> &str {
    track.keyed().map_or("Cues", |keyed| keyed.target.label())
}

/// As a screen reader says it: "door position".
pub fn full_name(track: &Track) -> String {
    track.keyed().map_or(track.id.to_string(), |_| format!("{} {}", group_name(track), track_name(track)))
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
            let key = (track.keyed().map(|keyed| std::mem::discriminant(&keyed.target)), group_name(track));
            let position = *positions.entry(key).or_insert_with(|| {
                groups.push((track, Vec::new()));
                groups.len() - 1
            });
            groups[position].1.push(index);
        }
        let mut rows = Vec::new();
        for (first, tracks) in groups {
            let (name, target) = (group_name(first), first.keyed().map(|keyed| &keyed.target));
            let folded = folded.contains(name);
            let first = rows.len();
            rows.extend(tracks.iter().copied().filter(|_| !folded).map(Row::Track));
            rows.insert(first, Row::Group { name, target, tracks, folded });
        }
        Self(rows)
    }

    /// A track's own row, or its group's if that is folded.
    pub fn of_track(&self, track: usize) -> Option<usize> {
        self.iter().rposition(|row| row.tracks().contains(&track))
    }
}

impl<'a> std::ops::Deref for Rows<'a> {
    type Target = [Row<'a>];

    fn deref(&self) -> &[Row<'a>] {
        &self.0
    }
}
