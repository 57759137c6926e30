//! Packs a state into a row of words, and unpacks it whole.
//!
//! A flag takes a bit. Any other value, each quest or mission that no timer refers to, the locations and the rest of
//! the logic are each stored once, and the row holds their numbers.

use std::collections::BTreeMap;
use std::hash::Hash;

use rustc_hash::FxHashMap;
use throughline_runtime::Value;
use throughline_runtime::internal::{Domain, Graph, Instances, Ix, Logic, Slot, State};
use throughline_schemas::Time;
use throughline_schemas::content::Scope;

use crate::analysis::StateVar;
use crate::game::{Game, GameState, Locations, player_at};

/// A guess, on the high side, at the memory that a piece takes for each byte of its key.
const BYTES_PER_KEY_BYTE: usize = 32;

pub struct Interner<K, V> {
    numbers: FxHashMap<K, u32>,
    pub pieces: Vec<V>,
}

impl<K, V> Default for Interner<K, V> {
    fn default() -> Self {
        Self { numbers: FxHashMap::default(), pieces: Vec::new() }
    }
}

impl<K: Hash + Eq, V> Interner<K, V> {
    pub(super) fn find(&self, key: &K) -> Option<u64> {
        self.numbers.get(key).map(|number| (*number).into())
    }

    /// Adds `weight` to `bytes` if the piece is new.
    pub(super) fn number(&mut self, key: K, piece: V, weight: usize, bytes: &mut usize) -> u64 {
        let number = self.numbers.entry(key).or_insert_with(|| {
            *bytes += weight + 2 * (size_of::<K>() + size_of::<V>());
            self.pieces.push(piece);
            self.pieces.len() as u32 - 1
        });
        (*number).into()
    }
}

pub enum CellKind {
    /// Of the world, or of the player at a seat.
    Flag(Ix<Slot>, Option<usize>),
    Value(Ix<Slot>, Option<usize>, Interner<String, Value>),
    Machine(Graph, Interner<Vec<u8>, Instances>),
}

pub struct Cell {
    pub kind: CellKind,
    word: usize,
    shift: u32,
    /// Before they are shifted.
    bits: u64,
}

impl Cell {
    pub fn var(&self) -> StateVar {
        match self.kind {
            CellKind::Flag(slot, _) | CellKind::Value(slot, ..) => StateVar::Slot(slot),
            CellKind::Machine(graph, _) => StateVar::Machine(graph),
        }
    }

    pub fn read(&self, row: &[u64]) -> usize {
        (row[self.word] >> self.shift & self.bits) as usize
    }
}

/// A row that lacks the numbers of those of its pieces that had none yet.
pub struct Packed {
    row: Vec<u64>,
    new: Vec<Piece>,
}

/// Each with its key, and a cell's with the position of that.
enum Piece {
    Value(usize, String, Value),
    Machine(usize, Vec<u8>, Instances),
    Rest(Vec<u8>, Box<Logic>),
    Locations(Box<Locations>),
}

pub struct Packing {
    pub width: usize,
    pub cells: Vec<Cell>,
    /// The positions of the machines' cells.
    machines: BTreeMap<Graph, usize>,
    /// The first word holds the numbers of these two.
    pub rests: Interner<Vec<u8>, Logic>,
    pub locations: Interner<Locations, Locations>,
    /// What the world and a player start out with.
    initial: [Vec<Value>; 2],
    pub bytes: usize,
}

impl Packing {
    pub fn new(game: &Game) -> Self {
        let program = game.analysis.compiled;
        let mut cell_kinds = Vec::new();
        for var in &game.slice.vars {
            match *var {
                StateVar::Slot(slot) if !game.analysis.rules.writers(*var).is_empty() => {
                    let seats = if program.slots[slot].scope == Scope::World {
                        vec![None]
                    } else {
                        (0..game.analysis.players).map(Some).collect()
                    };
                    cell_kinds.extend(seats.into_iter().map(|seat| match program.slots[slot].domain {
                        Domain::Bool => CellKind::Flag(slot, seat),
                        _ => CellKind::Value(slot, seat, Interner::default()),
                    }));
                }
                StateVar::Machine(graph @ (Graph::Quest(_) | Graph::Mission(_))) => {
                    let mut transitions = program.machines.get(graph).states.values().flat_map(|it| &it.transitions);
                    if transitions.all(|it| it.after == Time::ZERO) {
                        cell_kinds.push(CellKind::Machine(graph, Interner::default()));
                    }
                }
                _ => {}
            }
        }
        cell_kinds.sort_by_key(|kind| matches!(kind, CellKind::Flag(..)));
        let mut next = u64::BITS as usize;
        let mut cells = Vec::new();
        for kind in cell_kinds {
            let (first, size) = (next, if matches!(kind, CellKind::Flag(..)) { 1 } else { 32 });
            next += size;
            cells.push(Cell { kind, word: first / 64, shift: first as u32 % 64, bits: (1 << size) - 1 });
        }
        let initial = [Scope::World, Scope::Player].map(|scope| {
            program.slots.values().filter(|slot| slot.scope == scope).map(|slot| slot.initial.clone()).collect()
        });
        let machine = |(position, cell): (usize, &Cell)| match cell.kind {
            CellKind::Machine(graph, _) => Some((graph, position)),
            _ => None,
        };
        Self {
            machines: cells.iter().enumerate().filter_map(machine).collect(),
            width: next.div_ceil(64),
            cells,
            rests: Interner::default(),
            locations: Interner::default(),
            initial,
            bytes: 0,
        }
    }

    /// The bits that hold some state variables. The first word is always among them.
    pub fn mask(&self, is_wanted: impl Fn(StateVar) -> bool) -> Box<[u64]> {
        let mut mask = vec![0; self.width];
        mask[0] = u64::MAX;
        for cell in &self.cells {
            if is_wanted(cell.var()) {
                mask[cell.word] |= cell.bits << cell.shift;
            }
        }
        mask.into()
    }

    /// The same, less where everything is.
    pub fn mask_of_the_logic(&self, is_wanted: impl Fn(StateVar) -> bool) -> Box<[u64]> {
        let mut mask = self.mask(is_wanted);
        mask[0] <<= 32;
        mask
    }

    /// As much of packing as any core can do. [`Self::number`] does the rest.
    pub fn take_apart(&self, game: &Game, unpacked: GameState) -> Packed {
        let (program, GameState { mut logic, at }) = (game.analysis.compiled, unpacked);
        let (mut row, mut new) = (vec![0; self.width], Vec::new());
        let mut for_later = |piece| {
            new.push(piece);
            0
        };
        for (position, cell) in self.cells.iter().enumerate() {
            let number = match &cell.kind {
                CellKind::Flag(slot, seat) => {
                    values_of(&mut logic, *seat).is_some_and(|it| it[program.slots[*slot].offset] == true.into()).into()
                }
                CellKind::Value(slot, seat, interner) => {
                    let Slot { offset, initial, .. } = &program.slots[*slot];
                    let value = game
                        .representative(*slot, values_of(&mut logic, *seat).map_or(initial, |it| &it[*offset]).clone());
                    let key = value.to_string();
                    interner.find(&key).unwrap_or_else(|| for_later(Piece::Value(position, key, value)))
                }
                CellKind::Machine(graph, interner) => {
                    let instances = logic.take_instances(*graph);
                    let key = logic.key_of(program, &instances);
                    interner.find(&key).unwrap_or_else(|| for_later(Piece::Machine(position, key, instances)))
                }
            };
            row[cell.word] |= number << cell.shift;
        }
        for seat in seats(&logic) {
            *logic.values_mut(seat) = Vec::new();
        }
        let key = logic.key(program);
        row[0] = self.rests.find(&key).unwrap_or_else(|| for_later(Piece::Rest(key, Box::new(logic)))) << 32;
        row[0] |= self.locations.find(&at).unwrap_or_else(|| for_later(Piece::Locations(Box::new(at))));
        Packed { row, new }
    }

    pub fn number(&mut self, Packed { mut row, new }: Packed) -> Vec<u64> {
        let Self { cells, rests, locations, bytes, .. } = self;
        for piece in new {
            match piece {
                Piece::Value(position, key, value) => {
                    if let Cell { kind: CellKind::Value(.., interner), word, shift, .. } = &mut cells[position] {
                        let weight = 2 * key.len() + 64;
                        row[*word] |= interner.number(key, value, weight, bytes) << *shift;
                    }
                }
                Piece::Machine(position, key, instances) => {
                    if let Cell { kind: CellKind::Machine(_, interner), word, shift, .. } = &mut cells[position] {
                        let weight = key.len() * BYTES_PER_KEY_BYTE;
                        row[*word] |= interner.number(key, instances, weight, bytes) << *shift;
                    }
                }
                Piece::Rest(key, logic) => {
                    let weight = key.len() * BYTES_PER_KEY_BYTE + logic.slack();
                    row[0] |= rests.number(key, *logic, weight, bytes) << 32;
                }
                Piece::Locations(at) => {
                    let weight = 256 + 64 * at.objects.len();
                    row[0] |= locations.number((*at).clone(), *at, weight, bytes);
                }
            }
        }
        row
    }

    /// Whether a value of the slice has changed though no rule is known to write it, so that it has no cell.
    pub fn loses_a_value(&self, game: &Game, logic: &mut Logic) -> bool {
        for &var in &game.slice.vars {
            let StateVar::Slot(slot) = var else { continue };
            let slot = &game.analysis.compiled.slots[slot];
            let mut seats = seats(logic).filter(|seat| seat.is_none() == (slot.scope == Scope::World));
            if !self.cells.iter().any(|cell| cell.var() == var)
                && seats.any(|seat| logic.values_mut(seat)[slot.offset] != slot.initial)
            {
                return true;
            }
        }
        false
    }

    pub fn unpack(&self, game: &Game, row: &[u64]) -> GameState {
        let (program, mut logic) = (game.analysis.compiled, self.rest(row).clone());
        for seat in seats(&logic) {
            logic.values_mut(seat).clone_from(&self.initial[usize::from(seat.is_some())]);
        }
        for cell in &self.cells {
            let (slot, seat, value) = match &cell.kind {
                CellKind::Flag(slot, seat) => (slot, seat, (cell.read(row) == 1).into()),
                CellKind::Value(slot, seat, interner) => (slot, seat, interner.pieces[cell.read(row)].clone()),
                CellKind::Machine(_, interner) => {
                    logic.put_instances(&interner.pieces[cell.read(row)]);
                    continue;
                }
            };
            if let Some(values) = values_of(&mut logic, *seat) {
                values[program.slots[*slot].offset] = value;
            }
        }
        GameState { logic, at: self.at(row).clone() }
    }

    /// The logic less its values and the machines that have cells.
    pub fn rest(&self, row: &[u64]) -> &Logic {
        &self.rests.pieces[(row[0] >> 32) as usize]
    }

    pub fn at(&self, row: &[u64]) -> &Locations {
        &self.locations.pieces[row[0] as u32 as usize]
    }

    /// Whether two rows differ within a mask, in more than where players were last seen.
    pub fn differ(&self, a: &[u64], b: &[u64], mask: &[u64]) -> bool {
        a[0] >> 32 != b[0] >> 32
            || a.iter().zip(b).zip(mask).skip(1).any(|((a, b), mask)| (a ^ b) & mask != 0)
            || (a[0] != b[0] && !self.at(a).is_alike(self.at(b)))
    }

    /// Whether a test holds for the state of some instance of a machine.
    pub fn any_instance(&self, row: &[u64], graph: Graph, test: impl Fn(Ix<State>) -> bool) -> bool {
        if let Some(cell) = self.machines.get(&graph).map(|it| &self.cells[*it])
            && let CellKind::Machine(_, interner) = &cell.kind
        {
            return interner.pieces[cell.read(row)].states().any(test);
        }
        self.rest(row).states_of(graph).any(test)
    }
}

/// As the logic numbers them, among those who are in the game.
fn seats(logic: &Logic) -> impl Iterator<Item = Option<usize>> + use<> {
    (0..logic.players().len()).map(Some).chain([None])
}

/// Those of the world, or of the player at a seat, if that is taken.
fn values_of(logic: &mut Logic, seat: Option<usize>) -> Option<&mut Vec<Value>> {
    let Some(seat) = seat else { return Some(logic.values_mut(None)) };
    let position = logic.players().position(|player| player == player_at(seat))?;
    Some(logic.values_mut(Some(position)))
}
