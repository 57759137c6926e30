//! Writes the large project that the editor's speed is measured on: `large_project DIR [--scale N]`.

mod content;

use std::path::PathBuf;

use clap::Parser;

#[derive(Parser)]
struct Arguments {
    /// A folder that is missing or empty
    folder: PathBuf,
    /// How many times as much there is of everything
    #[arg(long, default_value_t = 1)]
    scale: usize,
}

fn main() -> Result<(), throughline_document::FileError> {
    let Arguments { folder, scale } = Arguments::parse();
    content::write(&folder, scale)
}
