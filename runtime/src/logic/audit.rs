//! Asserts, in debug builds, that a condition or a list of effects touches only what was derived from it.
//!
//! Each system's state notices being borrowed, so a use that nobody thought of is caught too. Slots, machines, chance
//! and teleports are also checked one by one, where they are reached.

use std::mem;

use super::Turn;
use crate::program::{Access, Resource};

/// Runs code that has that record.
#[inline]
pub fn within<'a, T>(turn: &mut Turn<'a>, access: &'a Access, run: impl FnOnce(&mut Turn<'a>) -> T) -> T {
    scoped(turn, Some(access), run)
}

/// Runs what a system does in answer to a change. That is on the system's own record, and not on the effect's.
#[inline]
pub fn exempt<'a, T>(turn: &mut Turn<'a>, run: impl FnOnce(&mut Turn<'a>) -> T) -> T {
    scoped(turn, None, run)
}

#[inline]
fn scoped<'a, T>(turn: &mut Turn<'a>, access: Option<&'a Access>, run: impl FnOnce(&mut Turn<'a>) -> T) -> T {
    if !cfg!(debug_assertions) {
        return run(turn);
    }
    check_systems(turn);
    let outer = mem::replace(&mut turn.audited, access);
    let result = run(turn);
    check_systems(turn);
    turn.audited = outer;
    result
}

fn check_systems(turn: &Turn) {
    for tracked in turn.logic.systems() {
        let (system, is_read, is_written) = tracked.take_uses();
        if let Some(access) = turn.audited
            && (is_read || is_written)
        {
            let is_recorded = system.is_among(turn.program, &access.writes)
                || (!is_written && system.is_among(turn.program, &access.reads));
            assert!(is_recorded, "{:?} touched a system that is not on its record: {access:?}", turn.cause);
        }
    }
}

#[inline]
pub fn read(turn: &Turn, resource: Resource) {
    let is_recorded = |access: &Access| access.reads.contains(&resource) || access.writes.contains(&resource);
    debug_assert!(
        turn.audited.is_none_or(is_recorded),
        "{:?} read {resource:?}, which is not on its record",
        turn.cause
    );
}

#[inline]
pub fn write(turn: &Turn, resource: Resource) {
    let is_recorded = |access: &Access| access.writes.contains(&resource);
    debug_assert!(
        turn.audited.is_none_or(is_recorded),
        "{:?} wrote {resource:?}, which is not on its record",
        turn.cause
    );
}

#[cfg(test)]
#[cfg(debug_assertions)]
mod tests {
    use std::sync::Arc;

    use crate::program::Resource;
    use crate::{Input, Program, Project, Session};

    /// Runs an effect whose record has lost what `is_lost` picks out.
    fn run(effect: &str, is_lost: fn(&Resource) -> bool) {
        let timeline = format!(r#"Timeline(id: "t", duration: 1, on_start: [{effect}])"#);
        let project = Project::load([
            ("project.ron", "Project(format: 1)"),
            ("own.ron", r#"Declarations(id: "own", variables: [(id: "a", holds: Bool()), (id: "b", holds: Bool())])"#),
            ("bot.ron", r#"Agent(id: "bot")"#),
            ("t.ron", &timeline),
        ]);
        let mut program = Program::compile(&project).unwrap();
        let compiled = Arc::get_mut(&mut program.0).unwrap();
        for block in compiled.blocks.indices() {
            compiled.blocks[block].access.reads.retain(|it| !is_lost(it));
            compiled.blocks[block].access.writes.retain(|it| !is_lost(it));
        }
        Session::new(&program, 0).apply(Input::run("t")).unwrap();
    }

    const PUT_DOWN: &str = r#"Tell(agent: "bot", effects: [PutDown])"#;
    const COPY: &str = r#"SetVariable(variable: "a", to: "b")"#;

    #[test]
    fn whole_records_pass() {
        run(PUT_DOWN, |_| false);
        run(COPY, |_| false);
    }

    #[test]
    #[should_panic(expected = "touched a system that is not on its record")]
    fn changing_a_system_that_is_recorded_only_as_read_is_caught() {
        run(PUT_DOWN, |it| *it == Resource::Carried);
    }

    #[test]
    #[should_panic(expected = "read Slot")]
    fn reading_a_slot_that_is_not_recorded_is_caught() {
        run(COPY, |it| matches!(it, Resource::Slot(slot) if slot.position() == 1));
    }

    #[test]
    #[should_panic(expected = "wrote Slot")]
    fn writing_a_slot_that_is_not_recorded_is_caught() {
        run(COPY, |it| matches!(it, Resource::Slot(slot) if slot.position() == 0));
    }
}
