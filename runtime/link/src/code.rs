//! Pairing codes, such as `K7QM-2XHD`.

use std::hash::{BuildHasher, RandomState};

/// Without the letters and digits that are taken for each other.
const LETTERS: &[u8; 32] = b"23456789ABCDEFGHJKLMNPQRSTUVWXYZ";
const LENGTH: usize = 8;

pub fn new_code() -> String {
    // The standard library seeds each of its hashers from the system's randomness.
    let chance = RandomState::new().hash_one(());
    let mut code = String::from_iter((0..LENGTH).map(|at| char::from(LETTERS[(chance >> (5 * at)) as usize % 32])));
    code.insert(LENGTH / 2, '-');
    code
}

/// In capitals, and without dashes and spaces. `None` unless it is a code.
pub fn read(typed: &str) -> Option<String> {
    let code = typed.replace(|c: char| c == '-' || c.is_whitespace(), "").to_ascii_uppercase();
    (code.len() == LENGTH && code.bytes().all(|letter| LETTERS.contains(&letter))).then_some(code)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_is_read_however_it_is_typed() {
        assert_eq!(read(" k7qm 2xhd\n"), read("K7QM-2XHD"));
        assert!(read(&new_code()).is_some() && new_code() != new_code());
        assert_eq!([read(""), read("K7QM-2XH"), read("K7QM-2XH0")], [None, None, None]);
    }
}
