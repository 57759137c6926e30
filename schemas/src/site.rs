//! Addresses within a project. They name fields rather than lines, so they hold for unsaved content too.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

/// A file's path under the project's folder, with `/` between its parts.
pub type FilePath = Arc<str>;

/// Whether a path that a file gives stays under the folder that it is relative to, on every system.
pub fn is_inside_folder(path: &str) -> bool {
    !path.contains([':', '\0']) && path.split(['/', '\\']).all(|part| !part.is_empty() && part != "..")
}

/// The files that differ, in order, each with what it is in `to`: `None` where it is not there.
pub fn differing<'a, T>(
    from: &'a BTreeMap<FilePath, T>,
    to: &'a BTreeMap<FilePath, T>,
    same: impl Fn(&T, &T) -> bool,
) -> Vec<(&'a FilePath, Option<&'a T>)> {
    // Both are in order, and a drag does this in every frame.
    let (mut olds, mut differing) = (from.iter().peekable(), Vec::new());
    for (path, new) in to {
        let removed = std::iter::from_fn(|| olds.next_if(|(old, _)| *old < path));
        differing.extend(removed.map(|(path, _)| (path, None)));
        if olds.next_if(|(old, _)| *old == path).is_none_or(|(_, old)| !same(old, new)) {
            differing.push((path, Some(new)));
        }
    }
    differing.extend(olds.map(|(path, _)| (path, None)));
    differing
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Step {
    Field(&'static str),
    Index(usize),
}

impl Step {
    /// The one unnamed field of a variant such as `Not(condition)`.
    pub const PAYLOAD: Self = Self::Field("0");
}

impl From<&'static str> for Step {
    fn from(name: &'static str) -> Self {
        Self::Field(name)
    }
}

impl From<usize> for Step {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}

/// An asset, or a value within one.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Site {
    pub file: FilePath,
    pub path: Vec<Step>,
}

impl Site {
    pub fn of(file: &FilePath) -> Self {
        Self { file: file.clone(), path: Vec::new() }
    }

    pub fn join(&self, step: impl Into<Step>) -> Self {
        self.extended(&[step.into()])
    }

    /// An entry of one of this value's lists.
    pub fn item(&self, list: &'static str, index: usize) -> Self {
        self.extended(&[list.into(), index.into()])
    }

    #[inline]
    pub fn extended(&self, steps: &[Step]) -> Self {
        let mut path = Vec::with_capacity(self.path.len() + steps.len());
        path.extend_from_slice(&self.path);
        path.extend_from_slice(steps);
        Self { file: self.file.clone(), path }
    }

    pub fn truncated(&self, steps: usize) -> Self {
        Self { file: self.file.clone(), path: self.path[..steps.min(self.path.len())].to_vec() }
    }

    pub fn parent(&self) -> Self {
        self.truncated(self.path.len().saturating_sub(1))
    }

    /// This site, then each one that holds it, out to the asset.
    pub fn ancestors(&self) -> impl Iterator<Item = Self> {
        (0..=self.path.len()).rev().map(|steps| self.truncated(steps))
    }

    /// Its position, if it is an entry of a list.
    pub fn index(&self) -> Option<usize> {
        match self.path.last() {
            Some(Step::Index(index)) => Some(*index),
            _ => None,
        }
    }

    pub fn contains(&self, other: &Self) -> bool {
        self.file == other.file && other.path.starts_with(&self.path)
    }
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.file)?;
        self.path.iter().filter(|step| **step != Step::PAYLOAD).try_for_each(|step| match step {
            Step::Field(name) => write!(f, " › {name}"),
            Step::Index(index) => write!(f, " {}", index + 1),
        })
    }
}
