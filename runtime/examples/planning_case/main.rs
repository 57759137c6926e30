//! Writes a project from a planning problem: `planning_case CASE.json DIR`.

mod case;

use std::error::Error;
use std::fs;
use std::path::Path;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, case, folder] = &Vec::from_iter(std::env::args_os())[..] else {
        return Err("usage: planning_case CASE.json DIR".into());
    };
    let case: case::Case = serde_json::from_slice(&fs::read(case)?)?;
    fs::create_dir_all(folder)?;
    Ok(case.files().into_iter().try_for_each(|(name, text)| fs::write(Path::new(folder).join(name), text))?)
}
