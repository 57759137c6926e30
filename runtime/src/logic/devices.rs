//! Surfaces that take paint, and terminals that show files.

use glam::Vec2;
use serde::{Deserialize, Serialize};
use throughline_schemas::content::{File, Object};

use super::{Context, Logic, Turn};
use crate::program::{Compiled, Ix};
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

impl Logic {
    pub fn canvas(&self, object: Ix<Object>) -> Option<&Canvas> {
        self.canvases.get(&object)
    }

    pub(super) fn is_covered(&self, program: &Compiled, object: Ix<Object>) -> bool {
        let both = program.levels.objects[object].surface.zip(self.canvas(object));
        both.is_some_and(|(surface, canvas)| canvas.coverage() >= surface.enough)
    }

    pub(crate) fn shown(&self, terminal: Ix<Object>) -> Option<Ix<File>> {
        self.screens.get(&terminal).copied()
    }
}

impl Turn<'_> {
    pub fn paint(&mut self, player: PlayerId, index: Ix<Object>, mark: Mark, erased: bool) {
        let Some(surface) = self.program.levels.objects[index].surface else { return };
        let was_covered = self.logic.is_covered(self.program, index);
        let canvas = self.logic.canvases.entry(index).or_default();
        canvas.mark(mark, erased);
        let (object, coverage) = (self.program.id(index), canvas.coverage());
        self.emit(Event::Painted { player, object, at: mark.at, radius: mark.radius, erased, coverage });
        if self.logic.is_covered(self.program, index) != was_covered {
            let block = if was_covered { surface.on_uncovered } else { surface.on_covered };
            self.run_blocks(&[block], Context::of(Some(player)));
        }
    }

    pub fn show(&mut self, player: PlayerId, terminal: Ix<Object>, file: Option<Ix<File>>) {
        let id = file.map(|file| self.program.levels.files(terminal)[file.position()].id.shared());
        self.emit(Event::Terminal { player, object: self.program.id(terminal), file: id });
        self.logic.screens.remove(&terminal);
        if let Some(file) = file {
            self.logic.screens.insert(terminal, file);
            self.run_blocks(&[self.program.levels.objects[terminal].files[file]], Context::of(Some(player)));
        }
    }
}
