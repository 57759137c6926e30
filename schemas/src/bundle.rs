//! A bundle: a project's content as one file, for a game to load.
//!
//! It is text. After a heading, each asset takes two lines: its path, and its RON. That is read as a project's file is,
//! so the two can never differ in what they accept.

use crate::content::FORMAT_VERSION;
use crate::{BundleError, Project, format, text};

const TITLE: &str = "Throughline bundle";
/// It ends the heading of all but a release, so that a bundle from before there was a live link counts as released.
const DEVELOPMENT: &str = "for development";

impl Project {
    /// Reads the file that `throughline export bundle` writes.
    pub fn from_bundle(bytes: &[u8]) -> Result<Self, BundleError> {
        let foreign = || BundleError("this is not a bundle: make one with `throughline export bundle`".into());
        let damaged = |reason: &str| BundleError(format!("this bundle is damaged: {reason}"));
        let (whole, malformed) = text::decode(bytes);
        let mut lines = whole.lines().filter(|line| !line.trim().is_empty());
        let mut heading = lines.next().unwrap_or_default().split(',').map(str::trim);
        heading.next().filter(|title| *title == TITLE).ok_or_else(foreign)?;
        let mut number = |name| heading.next()?.strip_prefix(name)?.parse::<usize>().ok();

        let format = number("format ").ok_or_else(foreign)?;
        if format > FORMAT_VERSION as usize {
            return Err(BundleError(format!(
                "this bundle has format {format}, and this game reads up to {FORMAT_VERSION}"
            )));
        } else if malformed {
            return Err(damaged("it is not UTF-8 text"));
        }
        let (count, lines) = (number("files ").ok_or_else(foreign)?, Vec::from_iter(lines));
        if lines.len() != count.saturating_mul(2) {
            return Err(damaged(&format!("it should hold {count} files")));
        }
        let files = lines.chunks(2).map(|file| Ok((ron::from_str::<String>(file[0])?, file[1])));
        let files = files.collect::<Result<Vec<_>, ron::Error>>().map_err(|error| damaged(&error.to_string()))?;
        let mut project = Self::load(files);
        project.is_released = heading.next() != Some(DEVELOPMENT);
        match project.broken.values().next() {
            Some(problem) => Err(damaged(&problem.to_string())),
            None => Ok(project),
        }
    }
}

pub fn write(project: &Project) -> Result<String, ron::Error> {
    let mut project = project.clone();
    let format = format::update(&mut project);
    let purpose = if project.is_released { String::new() } else { format!(", {DEVELOPMENT}") };
    let mut bundle = format!("{TITLE}, format {format}, files {}{purpose}\n", project.assets.len());
    for (file, asset) in &project.assets {
        bundle += &format!("{}\n{}\n", ron::to_string(file)?, text::dialect().to_string(asset)?);
    }
    Ok(bundle)
}
