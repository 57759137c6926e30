//! Small random projects, which between them use every effect and every condition.
//!
//! Their content falls into two clusters that seldom touch, so that there is something to reduce.

mod assets;
mod author;
mod coverage;
mod level;
mod play;
mod tangle;
mod vocabulary;

use throughline_schemas::Project;

use self::author::Author;
pub use self::coverage::Coverage;
pub use self::play::{Moment, Play};
pub use self::tangle::tangle;

/// How many projects a test tries, unless `THROUGHLINE_CASES` asks for another number.
pub const PROJECTS: u64 = 360;

pub fn cases(default: u64) -> u64 {
    std::env::var("THROUGHLINE_CASES").map_or(default, |it| it.parse().unwrap())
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
