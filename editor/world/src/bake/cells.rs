//! Finds the cells of a tile on which the body can stand.

use glam::IVec2;

use super::columns::{Columns, Span, column_at};
use super::recipe::{Rectangle, Role};
use super::{BORDER, TILE, WINDOW};
use crate::Body;
use crate::floor::Deck;

/// The body covers this many cells on each side of its own.
pub const GIRTH: i32 = 2;
/// A crack or a hole in a grating that is no more cells across is walked over.
pub const WIDEST_CRACK: i32 = 3;
/// In metres. Floors that are nearer in height are one.
const LEVEL: f32 = 0.01;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cell {
    pub height: f32,
    pub carrier: Option<u32>,
    pub deck: Option<Deck>,
    /// The door that closes it.
    pub door: Option<u32>,
}

/// Something that bears weight, whether or not there is room to stand on it.
#[derive(Clone, Copy)]
struct Support {
    height: f32,
    carrier: Option<u32>,
}

/// For each cell of the tile, row by row. `solids` lacks the rooms and the ground, which are among the rectangles.
pub fn cells(solids: &Columns, rectangles: &[Rectangle], body: &Body) -> Vec<Vec<Cell>> {
    let mut all = solids.clone();
    for block in rectangles.iter().filter(|it| it.role == Role::Block) {
        let span = Span { bottom: block.bottom, top: block.top, level_top: block.top, carrier: None };
        for cell in block.cells() {
            all.add(column_at(cell), span);
        }
    }
    let (supports, around) = (supports(&all, body), around(body));

    let mut cells = Vec::with_capacity((TILE * TILE) as usize);
    for index in 0..TILE * TILE {
        let cell = IVec2::new(index % TILE, index / TILE) + BORDER;
        let column = column_at(cell);
        let beside = || around.iter().map(|(offset, climb)| (column.wrapping_add_signed(*offset), *climb));
        let has_room = |among: &Columns, height: f32| {
            !among.is_blocked(column, height + LEVEL, height + body.height)
                && beside().all(|(other, climb)| !among.is_blocked(other, height + climb, height + body.height))
        };
        let is_borne = |height: f32| {
            beside().all(|(other, climb)| supports[other].iter().any(|it| (it.height - height).abs() <= climb))
        };

        // Only solids limit the body on a room's own floor.
        let mut here = decks(rectangles, cell);
        here.retain(|deck| has_room(solids, deck.height));
        for &Support { height, carrier } in &supports[column] {
            let twin = here.iter().position(|other| (other.height - height).abs() <= LEVEL);
            if let Some(twin) = twin {
                here[twin].carrier = here[twin].carrier.or(carrier);
            } else if has_room(&all, height) && is_borne(height) {
                here.push(Cell { height, carrier, deck: None, door: None });
            }
        }
        for standing in &mut here {
            standing.height = (standing.height * 1000.0).round() / 1000.0;
            standing.door = standing.door.or_else(|| door_across(rectangles, cell, standing.height));
        }
        cells.push(here);
    }
    cells
}

/// The columns that the body covers, each with how far the floor may rise or fall there.
fn around(body: &Body) -> Vec<(isize, f32)> {
    let offsets = (-GIRTH..=GIRTH).flat_map(|z| (-GIRTH..=GIRTH).map(move |x| IVec2::new(x, z)));
    // With corners, it would not fit through an ordinary door in a slanting wall.
    let offsets = offsets.filter(|offset| offset.abs().min_element() < GIRTH);
    // A cell's top is that of its highest corner, which on a slope is up to a cell further on.
    let climb = |offset: IVec2| body.climb((offset.as_vec2().length() + 0.5) * body.cell());
    offsets.map(|offset| ((offset.y * WINDOW + offset.x) as isize, climb(offset))).collect()
}

fn supports(columns: &Columns, body: &Body) -> Vec<Vec<Support>> {
    let climb = body.climb(body.cell());
    let of_column = |column| {
        let level = columns.at(column).iter().filter(|span| span.top - span.level_top <= climb);
        level.map(|span| Support { height: span.top, carrier: span.carrier }).collect()
    };
    let mut supports: Vec<Vec<Support>> = (0..(WINDOW * WINDOW) as usize).map(of_column).collect();
    for along in [IVec2::X, IVec2::Y] {
        for (column, mut bridge) in bridges(&supports, along, climb) {
            // It rests on whatever is in the crack and sticks up a little, such as the bevel of a stair.
            let tops = columns.at(column).iter().map(|span| span.top).filter(|top| *top <= bridge.height + climb);
            bridge.height = tops.fold(bridge.height, f32::max);
            supports[column].push(bridge);
        }
    }
    supports
}

/// What spans the cracks that a line in one direction meets.
fn bridges(supports: &[Vec<Support>], along: IVec2, climb: f32) -> Vec<(usize, Support)> {
    let mut bridges = Vec::new();
    for (index, here) in supports.iter().enumerate() {
        let cell = IVec2::new(index as i32 % WINDOW, index as i32 / WINDOW);
        for near in here {
            let mut onward = (1..=WIDEST_CRACK + 1).take_while(|it| cell.dot(along) + it < WINDOW);
            let far = onward.find_map(|distance| {
                let there = &supports[column_at(cell + along * distance)];
                Some((distance, there.iter().find(|it| (it.height - near.height).abs() <= climb)?))
            });
            if let Some((distance, far)) = far {
                let carrier = near.carrier.filter(|_| near.carrier == far.carrier);
                let bridge = Support { height: near.height.max(far.height), carrier };
                bridges.extend((1..distance).map(|it| (column_at(cell + along * it), bridge)));
            }
        }
    }
    bridges
}

/// The floors of rooms and doorways in a column. A doorway takes the place of its own rooms.
fn decks(rectangles: &[Rectangle], cell: IVec2) -> Vec<Cell> {
    let mut decks = Vec::new();
    for rectangle in rectangles.iter().filter(|it| it.contains(cell)) {
        if let Role::Deck(deck) = rectangle.role {
            decks.push(Cell { height: rectangle.top, carrier: None, deck: Some(deck), door: None });
        }
    }
    for index in (0..decks.len()).rev() {
        let Some(Deck::Doorway { door, rooms }) = decks.get(index).and_then(|it| it.deck) else { continue };
        let is_its_room = |other: &Cell| matches!(other.deck, Some(Deck::Room(room)) if rooms.contains(&room));
        match decks.iter().find(|other| is_its_room(other)).map(|room| room.height) {
            Some(height) => decks[index].height = height,
            None => decks[index].door = Some(door),
        }
        decks.retain(|other| !is_its_room(other));
    }
    decks
}

fn door_across(rectangles: &[Rectangle], cell: IVec2, height: f32) -> Option<u32> {
    rectangles.iter().find_map(|it| match it.role {
        Role::Door(door) if it.contains(cell) && (it.bottom..=it.top).contains(&height) => Some(door),
        _ => None,
    })
}
