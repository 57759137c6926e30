//! What every system of the logic has to say about its state.

use std::collections::BTreeSet;
use std::ops::{Deref, DerefMut};
#[cfg(debug_assertions)]
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::{Key, Logic};
use crate::Event;
use crate::program::{Compiled, Resource};
use crate::save::{Finder, State};

/// `key` and `save` take the state apart with no `..`, so that a new field cannot be forgotten.
pub trait System {
    fn new(program: &Compiled) -> Self
    where
        Self: Sized;

    /// Writes all from which something can follow. Where it ends must be plain from what it writes.
    fn key(&self, key: &mut Key);

    fn save(&self, program: &Compiled, saved: &mut State);

    /// Fills in its part of a new logic.
    fn restore(logic: &mut Logic, saved: &State, finder: &mut Finder, ended: &mut Vec<Event>)
    where
        Self: Sized;

    /// Whether code that is recorded as touching these may touch its state.
    fn is_among(&self, program: &Compiled, resources: &BTreeSet<Resource>) -> bool;
}

/// A system's state. In a debug build it notices being borrowed, so that no use of it escapes the audit.
#[derive(Debug)]
pub struct Tracked<T: ?Sized> {
    // Atomic only because a session can be shared between threads.
    #[cfg(debug_assertions)]
    read: AtomicBool,
    #[cfg(debug_assertions)]
    written: AtomicBool,
    state: T,
}

impl<T> Tracked<T> {
    pub fn new(state: T) -> Self {
        Self {
            #[cfg(debug_assertions)]
            read: false.into(),
            #[cfg(debug_assertions)]
            written: false.into(),
            state,
        }
    }
}

impl Tracked<dyn System> {
    /// The system, and whether it was read and written since this was last asked.
    pub fn take_uses(&self) -> (&dyn System, bool, bool) {
        #[cfg(debug_assertions)]
        let take = |flag: &AtomicBool| flag.load(Relaxed) && flag.swap(false, Relaxed);
        #[cfg(debug_assertions)]
        return (&self.state, take(&self.read), take(&self.written));
        #[cfg(not(debug_assertions))]
        return (&self.state, false, false);
    }
}

impl<T: Clone> Clone for Tracked<T> {
    fn clone(&self) -> Self {
        Self::new(self.state.clone())
    }
}

impl<T: ?Sized> Deref for Tracked<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        #[cfg(debug_assertions)]
        self.read.store(true, Relaxed);
        &self.state
    }
}

impl<T: ?Sized> DerefMut for Tracked<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        #[cfg(debug_assertions)]
        self.written.store(true, Relaxed);
        &mut self.state
    }
}
