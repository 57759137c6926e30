//! Turns triangles into columns of solid spans, for one tile and a border around it.
//!
//! A cell is solid wherever any part of a triangle is over it, so nothing is too thin to stop a walker.

use glam::{IVec2, Vec3};

use super::WINDOW;

/// In metres. Spans that are nearer than this are one.
const SEAM: f32 = 0.01;

/// A triangle whose X and Z count cells, and whose Y is in metres.
#[derive(Clone, Copy, Debug)]
pub struct Facet {
    pub corners: [Vec3; 3],
    /// It is not too steep to stand on. Which way it is wound makes no difference.
    pub is_level: bool,
    /// The facets of one filled solid follow one another, and share a number.
    pub filling: Option<u32>,
}

#[derive(Clone, Copy, Debug)]
pub struct Span {
    pub bottom: f32,
    pub top: f32,
    /// The highest part of it that is not too steep to stand on, if any is.
    pub level_top: f32,
    /// The mover whose top it is.
    pub carrier: Option<u32>,
}

impl Span {
    fn joined(self, other: Self) -> Self {
        let carrier = match self.top - other.top {
            rise if rise > SEAM => self.carrier,
            rise if rise < -SEAM => other.carrier,
            _ => self.carrier.or(other.carrier),
        };
        Self {
            bottom: self.bottom.min(other.bottom),
            top: self.top.max(other.top),
            level_top: self.level_top.max(other.level_top),
            carrier,
        }
    }
}

#[derive(Clone)]
pub struct Columns(Vec<Vec<Span>>);

pub fn column_at(cell: IVec2) -> usize {
    (cell.y * WINDOW + cell.x) as usize
}

impl Columns {
    pub fn new() -> Self {
        Self(vec![Vec::new(); (WINDOW * WINDOW) as usize])
    }

    /// In no order. They do not touch.
    pub fn at(&self, column: usize) -> &[Span] {
        &self.0[column]
    }

    /// Whether anything in a column is between two heights.
    pub fn is_blocked(&self, column: usize, low: f32, high: f32) -> bool {
        self.0[column].iter().any(|span| span.top > low && span.bottom < high)
    }

    pub fn add(&mut self, column: usize, mut span: Span) {
        self.0[column].retain(|other| {
            let touches = other.bottom <= span.top + SEAM && other.top >= span.bottom - SEAM;
            if touches {
                span = span.joined(*other);
            }
            !touches
        });
        self.0[column].push(span);
    }

    /// The facets are in the window's own cells.
    pub fn add_facets(&mut self, facets: &[Facet], carrier: Option<u32>) {
        let mut filled: Vec<Option<Span>> = Vec::new();
        for group in facets.chunk_by(|a, b| a.filling == b.filling) {
            if group[0].filling.is_none() {
                for facet in group {
                    rasterise(facet, carrier, |column, span| self.add(column, span));
                }
                continue;
            }
            filled.resize(self.0.len(), None);
            for facet in group {
                rasterise(facet, carrier, |column, span| {
                    filled[column] = Some(filled[column].map_or(span, |other| other.joined(span)));
                });
            }
            for (column, span) in filled.iter_mut().enumerate() {
                if let Some(span) = span.take() {
                    self.add(column, span);
                }
            }
        }
    }
}

/// What is left of a triangle that has been cut by the sides of a cell.
#[derive(Clone, Copy, Default)]
struct Polygon {
    corners: [Vec3; 10],
    count: usize,
}

impl Polygon {
    fn push(&mut self, corner: Vec3) {
        if let Some(slot) = self.corners.get_mut(self.count) {
            *slot = corner;
            self.count += 1;
        }
    }

    fn range(&self, axis: usize) -> [f32; 2] {
        let parts = self.corners[..self.count].iter().map(|corner| corner[axis]);
        parts.fold([f32::MAX, f32::MIN], |[low, high], part| [low.min(part), high.max(part)])
    }

    /// Returns the part that is before a line, and keeps the part beyond.
    fn cut(&mut self, axis: usize, line: f32) -> Self {
        let (mut before, mut beyond) = (Self::default(), Self::default());
        for index in 0..self.count {
            let (from, to) = (self.corners[index], self.corners[if index + 1 < self.count { index + 1 } else { 0 }]);
            let (start, end) = (from[axis] - line, to[axis] - line);
            if start <= 0.0 {
                before.push(from);
            }
            if start >= 0.0 {
                beyond.push(from);
            }
            if start * end < 0.0 {
                let crossing = from + (to - from) * (start / (start - end));
                before.push(crossing);
                beyond.push(crossing);
            }
        }
        *self = beyond;
        before
    }

    /// Its part in each row or each column of the window.
    fn for_each_strip(mut self, axis: usize, mut visit: impl FnMut(i32, Self)) {
        let [first, last] = self.range(axis).map(|end| end.floor() as i32);
        if first < 0 {
            self.cut(axis, 0.0);
        }
        for strip in first.max(0)..=last.min(WINDOW - 1) {
            let part = if strip == last { self } else { self.cut(axis, strip as f32 + 1.0) };
            if part.count > 0 {
                visit(strip, part);
            }
        }
    }
}

fn rasterise(facet: &Facet, carrier: Option<u32>, mut add: impl FnMut(usize, Span)) {
    let mut triangle = Polygon::default();
    for corner in facet.corners {
        triangle.push(corner);
    }
    triangle.for_each_strip(2, |z, row| {
        row.for_each_strip(0, |x, piece| {
            let [bottom, top] = piece.range(1);
            let level_top = if facet.is_level { top } else { f32::MIN };
            add(column_at(IVec2::new(x, z)), Span { bottom, top, level_top, carrier });
        });
    });
}
