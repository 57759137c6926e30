//! Surfaces that take paint, and terminals that show files.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::Hash;

use glam::Vec2;
use serde::{Deserialize, Serialize};
use throughline_schemas::content::{File, Object};
use throughline_schemas::id::Kind;

use super::{Context, Key, Logic, System, Turn};
use crate::program::{Compiled, Ix, Resource};
use crate::save::{Address, Finder, State};
use crate::{Event, PlayerId};

/// A round spot of a surface, whose sides run from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mark {
    pub at: [f32; 2],
    pub radius: f32,
}

/// Which cells of a surface are painted: a bit for each, a number for each row.
#[doc(hidden)]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Canvas([u32; Canvas::SIDE]);

impl Canvas {
    pub const SIDE: usize = 32;
    pub const WHOLE: Mark = Mark { at: [0.5; 2], radius: 1.0 };

    pub fn is_painted(&self, column: usize, row: usize) -> bool {
        self.0[row] >> column & 1 == 1
    }

    pub fn coverage(&self) -> f64 {
        f64::from(self.0.iter().map(|row| row.count_ones()).sum::<u32>()) / Self::SIDE.pow(2) as f64
    }

    /// A mark takes the cells whose middles it covers, and the one that its own middle is in however small it is.
    fn mark(&mut self, mark: Mark, erase: bool) {
        let (at, radius) = (Vec2::from(mark.at) * Self::SIDE as f32, mark.radius * Self::SIDE as f32);
        for (row, bits) in self.0.iter_mut().enumerate() {
            let is_hit = |cell: Vec2| (cell + 0.5).distance(at) <= radius || cell == at.floor();
            let hit = (0..Self::SIDE).filter(|column| is_hit(Vec2::new(*column as f32, row as f32)));
            let mask = hit.fold(0, |mask, column| mask | 1 << column);
            *bits = if erase { *bits & !mask } else { *bits | mask };
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Devices {
    /// The surfaces that have been painted on.
    canvases: BTreeMap<Ix<Object>, Canvas>,
    /// The file that each terminal shows, if it shows one.
    screens: BTreeMap<Ix<Object>, Ix<File>>,
}

impl System for Devices {
    fn new(_: &Compiled) -> Self {
        Self::default()
    }

    /// No rule depends on single marks, or on the file that a terminal shows.
    fn key(&self, key: &mut Key) {
        let Self { canvases, screens: _ } = self;
        Vec::from_iter(canvases.keys().filter(|object| self.is_covered(key.program, **object))).hash(key);
    }

    fn save(&self, program: &Compiled, saved: &mut State) {
        let Self { canvases, screens } = self;
        saved.canvases = canvases.iter().map(|(object, canvas)| (program.id(*object), canvas.clone())).collect();
        for (terminal, file) in screens {
            let file = &program.levels.files(*terminal)[file.position()];
            saved.open_files.push(Address::new(Kind::File, &program.id(*terminal), &file.id));
        }
    }

    fn restore(logic: &mut Logic, saved: &State, finder: &mut Finder, _: &mut Vec<Event>) {
        let canvases = saved.canvases.iter().filter_map(|(id, canvas)| Some((finder.find(id)?, canvas.clone())));
        logic.devices.canvases = canvases.collect();
        for address in saved.open_files.iter().filter(|file| file.kind() == Some(Kind::File)) {
            if let Some(file) = finder.position(address)
                && let Some(terminal) = finder.owner(address)
            {
                logic.devices.screens.insert(terminal, Ix::new(file));
            }
        }
    }

    /// Code hears of a device only through its signals.
    fn is_among(&self, _: &Compiled, _: &BTreeSet<Resource>) -> bool {
        false
    }
}

impl Logic {
    pub fn canvas(&self, object: Ix<Object>) -> Option<&Canvas> {
        self.devices.canvases.get(&object)
    }

    /// The surfaces that have been painted on.
    pub fn painted(&self) -> impl Iterator<Item = Ix<Object>> {
        self.devices.canvases.keys().copied()
    }
}

impl Devices {
    pub fn wipe(&mut self, surface: Ix<Object>) {
        self.canvases.remove(&surface);
    }

    pub fn close_files(&mut self) {
        self.screens.clear();
    }

    pub(super) fn is_covered(&self, program: &Compiled, object: Ix<Object>) -> bool {
        let both = program.levels.objects[object].surface.zip(self.canvases.get(&object));
        both.is_some_and(|(surface, canvas)| canvas.coverage() >= surface.enough)
    }

    pub(crate) fn shown(&self, terminal: Ix<Object>) -> Option<Ix<File>> {
        self.screens.get(&terminal).copied()
    }
}

pub fn paint(turn: &mut Turn, player: PlayerId, index: Ix<Object>, mark: Mark, erased: bool) {
    let Some(surface) = turn.program.levels.objects[index].surface else { return };
    let was_covered = turn.logic.devices.is_covered(turn.program, index);
    let canvas = turn.logic.devices.canvases.entry(index).or_default();
    canvas.mark(mark, erased);
    let (object, coverage) = (turn.program.id(index), canvas.coverage());
    turn.emit(Event::Painted { player, object, at: mark.at, radius: mark.radius, erased, coverage });
    if turn.logic.devices.is_covered(turn.program, index) != was_covered {
        let block = if was_covered { surface.on_uncovered } else { surface.on_covered };
        turn.run_blocks(&[block], Context::of(Some(player)));
    }
}

pub fn show(turn: &mut Turn, player: PlayerId, terminal: Ix<Object>, file: Option<Ix<File>>) {
    let id = file.map(|file| turn.program.levels.files(terminal)[file.position()].id.shared());
    turn.emit(Event::Terminal { player, object: turn.program.id(terminal), file: id });
    turn.logic.devices.screens.remove(&terminal);
    if let Some(file) = file {
        turn.logic.devices.screens.insert(terminal, file);
        turn.run_blocks(&[turn.program.levels.objects[terminal].files[file]], Context::of(Some(player)));
    }
}
