//! What a proof may spend, and whom it tells how far it has come.

use std::time::{Duration, Instant};

use crate::{Limit, Progress, Settings};

/// How long after the time limit what has been found may still be made sure of.
const OVERTIME: Duration = Duration::from_secs(5);

pub struct Budget<'a> {
    pub settings: &'a Settings,
    started: Instant,
    watch: &'a dyn Fn(Progress) -> bool,
    /// What is being searched for, and how many states all searches have had.
    pub doing: String,
    pub states: usize,
    /// What is under way makes sure of a finding, and does not look for new ones.
    pub is_confirming: bool,
}

impl<'a> Budget<'a> {
    pub fn new(settings: &'a Settings, watch: &'a dyn Fn(Progress) -> bool) -> Self {
        Self { settings, started: Instant::now(), watch, doing: String::new(), states: 0, is_confirming: false }
    }

    pub fn check(&self) -> Result<(), Limit> {
        let overtime = if self.is_confirming { OVERTIME } else { Duration::ZERO };
        if self.settings.time_limit.is_some_and(|limit| self.started.elapsed() > limit.saturating_add(overtime)) {
            return Err(Limit::Time);
        }
        if (self.watch)(Progress { doing: &self.doing, states: self.states }) { Ok(()) } else { Err(Limit::Cancelled) }
    }
}
