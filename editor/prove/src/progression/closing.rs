//! Finds the rows from which a conversation can be brought to its end, however its conditions come out.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use throughline_runtime::Time;
use throughline_runtime::internal::{Beat, Ix, Pending, Table};

use super::builder::Notes;
use super::{Happening, Link, Need, Progression, Subject};

#[derive(Default)]
pub struct Closing {
    /// Where conversations go on from a line, a command, a timeline or a call.
    pub pauses: BTreeSet<Ix<Happening>>,
    /// For each row of choices, those that lead nearer to the end.
    pub exits: FxHashMap<Ix<Happening>, Vec<Ix<Happening>>>,
    /// The rows from which it may go on for ever.
    pub endless_rows: Vec<Ix<Beat>>,
    /// One of those that holds the player.
    pub holding_for_ever: Option<Ix<Happening>>,
}

impl Progression {
    pub(super) fn find_pauses(&mut self) {
        let of_rows = self.resumptions.iter().filter(|(pending, _)| matches!(pending, Pending::Row(_)));
        let all = of_rows.flat_map(|(_, happenings)| happenings.iter().copied());
        self.closing.pauses = all.filter(|it| !matches!(self[*it].subject, Subject::Row(_))).collect();
    }

    /// What happens only once counts as closing. It can lead back into the conversation only so often, and the rows that
    /// it leads to are judged by themselves.
    pub(super) fn find_exits(&mut self, notes: &Notes) {
        let mut closes = Table::<Happening, bool>::from_iter(self.happenings.values().map(|_| false));
        let (mut open, mut count) = (Vec::from_iter(self.happenings.indices()), usize::MAX);
        open.reverse();
        while open.len() < std::mem::replace(&mut count, open.len()) {
            open.retain(|&happening| {
                let Some(exits) = self.exits_of(happening, &closes) else { return true };
                closes[happening] = true;
                self.closing.exits.extend((!exits.is_empty()).then_some((happening, exits)));
                false
            });
        }
        for &happening in open.iter().rev() {
            let Subject::Row(row) = self[happening].subject else { continue };
            self.closing.endless_rows.push(row);
            if notes.holding_rows.contains(&happening) {
                self.closing.holding_for_ever = Some(happening);
            }
        }
        let is_any_endless = !self.closing.endless_rows.is_empty();
        for &(call, resumed) in notes.returns.iter().filter(|_| is_any_endless) {
            self.relink(call, resumed, |_| Link::Maybe);
        }
        for &row in &notes.binding_rows {
            let exits = self.closing.exits.get(&row).unwrap_or(&self[row].sequels).clone();
            for exit in exits {
                self.relink(row, exit, |link| if link == Link::Chosen { Link::WayOut } else { link });
            }
        }
    }

    /// `None` unless it is known to close.
    fn exits_of(&self, happening: Ix<Happening>, closes: &Table<Happening, bool>) -> Option<Vec<Ix<Happening>>> {
        let is_closing = |it: &Ix<Happening>| closes[*it] || self.stability.is_once[*it];
        let (mut choices, mut others) = (Vec::new(), Vec::new());
        for (sequel, cause) in self.links_from(happening) {
            if cause.link == Link::Chosen {
                choices.push(sequel);
            } else if cause.delay == Time::ZERO || self.closing.pauses.contains(&sequel) {
                others.push(sequel);
            }
        }
        let always_open = choices.iter().copied().rfind(|it| closes[*it] && self[*it].needs == Need::NOTHING);
        let exits = always_open.map_or(choices, |exit| vec![exit]);
        exits.iter().chain(&others).all(is_closing).then_some(exits)
    }
}
