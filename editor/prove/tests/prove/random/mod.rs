//! Small random projects, which between them use every effect and every condition.
//!
//! Their content falls into two clusters that seldom touch, so that there is something to reduce.

mod assets;
mod author;
mod bout;
mod coverage;
mod hall;
mod level;
mod maze;
mod play;
mod tangle;
mod tiny;
mod vocabulary;

use throughline_schemas::Project;

use self::author::Author;
pub use self::bout::bout;
pub use self::coverage::Coverage;
pub use self::hall::hall;
pub use self::maze::maze;
pub use self::play::Play;
pub use self::tangle::tangle;
pub use self::tiny::{ROOM, tiny};

/// How many projects a test tries, unless `THROUGHLINE_CASES` asks for another number.
pub const PROJECTS: u64 = 360;

/// `THROUGHLINE_FIRST_SEED` says where they begin.
pub fn seeds(default: u64) -> std::ops::Range<u64> {
    let number = |name, default| std::env::var(name).map_or(default, |it| it.parse().unwrap());
    let first = number("THROUGHLINE_FIRST_SEED", 0);
    first..first + number("THROUGHLINE_CASES", default)
}

/// How many a seed's project is proved for.
pub fn players(seed: u64) -> u32 {
    1 + u32::from(seed.is_multiple_of(5))
}

/// With its files as one text.
pub fn project(seed: u64) -> (String, Project) {
    named(Author::new(seed).files())
}

/// The first file is the manifest.
fn named(files: Vec<String>) -> (String, Project) {
    let name = |number| if number == 0 { "project.ron".into() } else { format!("{number}.ron") };
    (files.join("\n"), Project::load((0..).map(name).zip(files)))
}
