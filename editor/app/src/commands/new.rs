//! `throughline new`

use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser};
use throughline_document::{Document, Draft, Overwrite, starter_project};
use throughline_samples::{SAMPLES, Sample};

use crate::exit::{Outcome, say};

#[derive(clap::Args)]
pub struct Arguments {
    /// A folder that is empty, or that does not exist yet
    dir: PathBuf,
    /// Start from a sample
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = sample_names())]
    sample: Option<String>,
}

fn sample_names() -> PossibleValuesParser {
    PossibleValuesParser::new(SAMPLES.iter().map(|sample| PossibleValue::new(sample.name).help(sample.summary)))
}

pub fn run(Arguments { dir, sample }: Arguments) -> Outcome {
    let sample = sample.as_deref().and_then(Sample::named);
    let content = sample.map_or_else(|| starter_project(&dir), |sample| Draft::from_files(sample.files()));
    Document::create(&dir, content)?.save(Overwrite::Carefully)?;
    say(format!("Created {0}. Open it with: throughline {0}", dir.display()));
    Ok(())
}
