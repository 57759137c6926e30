//! Sets of rows of one width, in which each row has a number.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

fn hash(row: &[u64]) -> u64 {
    FxBuildHasher.hash_one(row)
}

/// Rows are stored whole, so two that merely hash alike are never taken for one.
pub struct Rows {
    width: usize,
    words: Vec<u64>,
    numbers: HashTable<u32>,
}

impl Rows {
    pub fn new(width: usize) -> Self {
        Self { width, words: Vec::new(), numbers: HashTable::new() }
    }

    pub fn len(&self) -> usize {
        self.numbers.len()
    }

    pub fn get(&self, number: u32) -> &[u64] {
        &self.words[number as usize * self.width..][..self.width]
    }

    pub fn find(&self, row: &[u64]) -> Option<u32> {
        // Rows are too short for a call of `memcmp` to pay.
        let is_it = |number: &u32| self.get(*number).iter().zip(row).fold(0, |bits, (a, b)| bits | (a ^ b)) == 0;
        self.numbers.find(hash(row), is_it).copied()
    }

    /// For a row that is not there yet.
    pub fn add(&mut self, row: &[u64]) -> u32 {
        let (number, Self { width, words, numbers }) = (self.len() as u32, self);
        words.extend(row);
        let rehash = |number: &u32| hash(&words[*number as usize * *width..][..*width]);
        numbers.insert_unique(rehash(&number), number, rehash);
        number
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.words[..]) + self.numbers.allocation_size()
    }
}

/// Remembers what was worked out for the part of a state that it depends on.
pub struct Memo<T> {
    keys: Rows,
    values: Vec<T>,
    key: Vec<u64>,
    most: usize,
}

impl<T> Memo<T> {
    pub fn new(width: usize, most: usize) -> Self {
        Self { keys: Rows::new(width + 1), values: Vec::new(), key: vec![0; width + 1], most }
    }

    /// `tag` tells apart the questions that are asked of one state.
    pub fn get(&mut self, tag: u64, state: &[u64], mask: &[u64]) -> Option<&mut T> {
        for ((key, word), mask) in self.key.iter_mut().zip(state).zip(mask) {
            *key = word & mask;
        }
        self.key[state.len()] = tag;
        let number = self.keys.find(&self.key)?;
        Some(&mut self.values[number as usize])
    }

    /// Gives the answer for the last `get`, which had none. Returns the number of its entry.
    pub fn put(&mut self, value: T) -> usize {
        self.values.push(value);
        self.keys.add(&self.key) as usize
    }

    pub fn replace(&mut self, entry: usize, value: T) {
        self.values[entry] = value;
    }

    /// Starts afresh if it is full.
    pub fn make_room(&mut self) {
        if self.values.len() >= self.most {
            (self.keys, self.values) = (Rows::new(self.key.len()), Vec::new());
        }
    }
}
