//! Packs a state into a row of words, and unpacks it whole.
//!
//! A flag takes a bit. Any other value, each quest or mission that no timer refers to, the whereabouts and the rest of
//! the logic are each stored once, and the row holds their numbers.

use std::collections::BTreeMap;
use std::hash::Hash;

use rustc_hash::FxHashMap;
use throughline_runtime::Value;
use throughline_runtime::internal::{Domain, Graph, Instances, Ix, Logic, Slot, State};
use throughline_schemas::Time;
use throughline_schemas::content::Scope;

use crate::analysis::Thing;
use crate::game::{Game, Whereabouts, World};

/// A guess, on the high side, at the memory that a piece takes for each byte of its key.
const BYTES_PER_KEY_BYTE: usize = 32;

pub struct Shelf<K, V> {
    numbers: FxHashMap<K, u32>,
    pub pieces: Vec<V>,
}

impl<K, V> Default for Shelf<K, V> {
    fn default() -> Self {
        Self { numbers: FxHashMap::default(), pieces: Vec::new() }
    }
}

impl<K: Hash + Eq, V> Shelf<K, V> {
    /// Adds `weight` to `bytes` if the piece is new.
    fn number(&mut self, key: K, piece: V, weight: usize, bytes: &mut usize) -> u64 {
        let number = self.numbers.entry(key).or_insert_with(|| {
            *bytes += weight + 2 * (size_of::<K>() + size_of::<V>());
            self.pieces.push(piece);
            self.pieces.len() as u32 - 1
        });
        (*number).into()
    }
}

pub enum Content {
    /// Of the world, or of the player at a seat.
    Flag(Ix<Slot>, Option<usize>),
    Value(Ix<Slot>, Option<usize>, Shelf<String, Value>),
    Machine(Graph, Shelf<Vec<u8>, Instances>),
}

pub struct Cell {
    pub content: Content,
    word: usize,
    shift: u32,
    /// Before they are shifted.
    bits: u64,
}

impl Cell {
    pub fn thing(&self) -> Thing {
        match self.content {
            Content::Flag(slot, _) | Content::Value(slot, ..) => Thing::Slot(slot),
            Content::Machine(graph, _) => Thing::Machine(graph),
        }
    }

    pub fn read(&self, row: &[u64]) -> usize {
        (row[self.word] >> self.shift & self.bits) as usize
    }
}

pub struct Packing {
    pub width: usize,
    pub cells: Vec<Cell>,
    /// The positions of the machines' cells.
    machines: BTreeMap<Graph, usize>,
    /// The first word holds the numbers of these two.
    pub rests: Shelf<Vec<u8>, Logic>,
    pub whereabouts: Shelf<Whereabouts, Whereabouts>,
    /// What the world and a player start out with.
    initial: [Vec<Value>; 2],
    pub bytes: usize,
}

impl Packing {
    pub fn new(game: &Game) -> Self {
        let program = game.study.compiled;
        let mut contents = Vec::new();
        for thing in &game.slice.things {
            match *thing {
                Thing::Slot(slot) if !game.study.rules.writers(*thing).is_empty() => {
                    let is_the_worlds = program.slots[slot].scope == Scope::World;
                    let seats = (0..game.study.players)
                        .map(Some)
                        .filter(|_| !is_the_worlds)
                        .chain(is_the_worlds.then_some(None));
                    contents.extend(seats.map(|seat| match program.slots[slot].domain {
                        Domain::Bool => Content::Flag(slot, seat),
                        _ => Content::Value(slot, seat, Shelf::default()),
                    }));
                }
                Thing::Machine(graph @ (Graph::Quest(_) | Graph::Mission(_))) => {
                    let mut transitions = program.machine(graph).states.values().flat_map(|it| &it.transitions);
                    let is_timeless = transitions.all(|it| it.after == Time::ZERO);
                    contents.extend(is_timeless.then(|| Content::Machine(graph, Shelf::default())));
                }
                _ => {}
            }
        }
        contents.sort_by_key(|content| matches!(content, Content::Flag(..)));
        let mut next = u64::BITS as usize;
        let cells = Vec::from_iter(contents.into_iter().map(|content| {
            let (first, size) = (next, if matches!(content, Content::Flag(..)) { 1 } else { 32 });
            next += size;
            Cell { content, word: first / 64, shift: first as u32 % 64, bits: (1 << size) - 1 }
        }));
        let initial = [Scope::World, Scope::Player].map(|scope| {
            program.slots.values().filter(|slot| slot.scope == scope).map(|slot| slot.initial.clone()).collect()
        });
        let machine = |(position, cell): (usize, &Cell)| match cell.content {
            Content::Machine(graph, _) => Some((graph, position)),
            _ => None,
        };
        Self {
            machines: cells.iter().enumerate().filter_map(machine).collect(),
            width: next.div_ceil(64),
            cells,
            rests: Shelf::default(),
            whereabouts: Shelf::default(),
            initial,
            bytes: 0,
        }
    }

    /// The bits that hold some things. The first word is always among them.
    pub fn mask(&self, is_wanted: impl Fn(Thing) -> bool) -> Box<[u64]> {
        let mut mask = vec![0; self.width];
        mask[0] = u64::MAX;
        self.cells
            .iter()
            .filter(|cell| is_wanted(cell.thing()))
            .for_each(|cell| mask[cell.word] |= cell.bits << cell.shift);
        mask.into()
    }

    pub fn pack(&mut self, game: &Game, mut world: World) -> Vec<u64> {
        game.scrub(&mut world);
        let (program, World { mut logic, at }, mut row) = (game.study.compiled, world, vec![0; self.width]);
        for cell in &mut self.cells {
            let number = match &mut cell.content {
                Content::Flag(slot, seat) => {
                    u64::from(logic.values_mut(*seat)[program.slots[*slot].offset] == true.into())
                }
                Content::Value(slot, seat, shelf) => {
                    let value = game.blur(*slot, logic.values_mut(*seat)[program.slots[*slot].offset].clone());
                    let key = value.to_string();
                    let weight = 2 * key.len() + 64;
                    shelf.number(key, value, weight, &mut self.bytes)
                }
                Content::Machine(graph, shelf) => {
                    let instances = logic.take_instances(*graph);
                    let key = logic.key_of(program, &instances);
                    let weight = key.len() * BYTES_PER_KEY_BYTE;
                    shelf.number(key, instances, weight, &mut self.bytes)
                }
            };
            row[cell.word] |= number << cell.shift;
        }
        seats(game).for_each(|seat| *logic.values_mut(seat) = Vec::new());
        let key = logic.key(program);
        let (weight, spread) = (key.len() * BYTES_PER_KEY_BYTE + logic.slack(), 256 + 64 * at.objects.len());
        row[0] = self.rests.number(key, logic, weight, &mut self.bytes) << 32;
        row[0] |= self.whereabouts.number(at.clone(), at, spread, &mut self.bytes);
        row
    }

    pub fn unpack(&self, game: &Game, row: &[u64]) -> World {
        let (program, mut logic) = (game.study.compiled, self.rest(row).clone());
        seats(game).for_each(|seat| logic.values_mut(seat).clone_from(&self.initial[usize::from(seat.is_some())]));
        for cell in &self.cells {
            match &cell.content {
                Content::Flag(slot, seat) => {
                    logic.values_mut(*seat)[program.slots[*slot].offset] = (cell.read(row) == 1).into()
                }
                Content::Value(slot, seat, shelf) => {
                    logic.values_mut(*seat)[program.slots[*slot].offset] = shelf.pieces[cell.read(row)].clone();
                }
                Content::Machine(_, shelf) => logic.put_instances(&shelf.pieces[cell.read(row)]),
            }
        }
        World { logic, at: self.at(row).clone() }
    }

    /// The logic less its values and the machines that have cells.
    pub fn rest(&self, row: &[u64]) -> &Logic {
        &self.rests.pieces[(row[0] >> 32) as usize]
    }

    pub fn at(&self, row: &[u64]) -> &Whereabouts {
        &self.whereabouts.pieces[row[0] as u32 as usize]
    }

    /// Whether a test holds for the state of some instance of a machine.
    pub fn any_instance(&self, row: &[u64], graph: Graph, test: impl Fn(Ix<State>) -> bool) -> bool {
        let own = self.machines.get(&graph).map(|it| &self.cells[*it]).and_then(|cell| match &cell.content {
            Content::Machine(_, shelf) => Some(&shelf.pieces[cell.read(row)]),
            _ => None,
        });
        own.map_or_else(|| self.rest(row).states_of(graph).any(&test), |instances| instances.states().any(&test))
    }
}

fn seats(game: &Game) -> impl Iterator<Item = Option<usize>> + use<> {
    (0..game.study.players).map(Some).chain([None])
}
