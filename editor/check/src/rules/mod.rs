//! One file for each code. Each opens with its `RULE`, which says what the file is about.

mod always_fails;
mod ambiguous_name;
mod command_mismatch;
mod contradictory_connection;
mod cycle;
mod dead_end;
mod duplicate_id;
mod effect_can_be_lost;
mod invalid_value;
pub mod invalid_waiver;
mod keys_at_one_time;
mod line_overruns;
mod malformed_id;
mod misplaced_door;
pub mod missing_active_phase;
mod missing_case;
mod missing_file;
mod missing_mission_part;
mod mission_never_started;
mod misspelt_effect;
mod misspelt_speaker;
pub mod needs_player;
mod never_holds;
mod newer_format;
mod no_spawn_point;
mod no_start;
pub mod node_gone;
mod not_in_model;
pub mod off_the_floor;
mod out_of_range;
pub mod out_of_reach;
mod past_the_end;
pub mod placeholder_mismatch;
pub mod playtest_failed;
pub mod rounds_never_start;
mod shadowed_transition;
mod signal_never_raised;
pub mod spawn_outside_rooms;
mod stale_override;
mod stale_recording;
mod stale_translation;
mod syntax;
pub mod teleport_into_trigger;
mod too_few_poses;
mod too_large_to_walk;
mod type_mismatch;
pub mod unknown_language;
mod unknown_reference;
mod unreachable;
mod unreachable_goal;
mod unreachable_level;
mod unreadable_art;
mod unused_asset;
mod unused_declaration;
pub mod unused_waiver;
mod variable_never_read;
mod variable_never_set;
mod walk_off_the_floor;
mod yarn_syntax;

#[cfg(test)]
use crate::testing::{all_problems, analysed, fixed, problems};

pub static ALL: &[crate::Rule] = &[
    always_fails::RULE,
    ambiguous_name::RULE,
    command_mismatch::RULE,
    contradictory_connection::RULE,
    cycle::RULE,
    dead_end::RULE,
    duplicate_id::RULE,
    effect_can_be_lost::RULE,
    invalid_value::RULE,
    invalid_waiver::RULE,
    keys_at_one_time::RULE,
    line_overruns::RULE,
    malformed_id::RULE,
    misplaced_door::RULE,
    missing_active_phase::RULE,
    missing_case::RULE,
    missing_file::RULE,
    missing_mission_part::RULE,
    mission_never_started::RULE,
    misspelt_effect::RULE,
    misspelt_speaker::RULE,
    needs_player::RULE,
    never_holds::RULE,
    newer_format::RULE,
    no_spawn_point::RULE,
    no_start::RULE,
    node_gone::RULE,
    not_in_model::RULE,
    off_the_floor::RULE,
    out_of_range::RULE,
    out_of_reach::RULE,
    past_the_end::RULE,
    placeholder_mismatch::RULE,
    playtest_failed::RULE,
    rounds_never_start::RULE,
    shadowed_transition::RULE,
    signal_never_raised::RULE,
    spawn_outside_rooms::RULE,
    stale_override::RULE,
    stale_recording::RULE,
    stale_translation::RULE,
    syntax::RULE,
    teleport_into_trigger::RULE,
    too_few_poses::RULE,
    too_large_to_walk::RULE,
    type_mismatch::RULE,
    unknown_language::RULE,
    unknown_reference::RULE,
    unreachable::RULE,
    unreachable_goal::RULE,
    unreachable_level::RULE,
    unreadable_art::RULE,
    unused_asset::RULE,
    unused_declaration::RULE,
    unused_waiver::RULE,
    variable_never_read::RULE,
    variable_never_set::RULE,
    walk_off_the_floor::RULE,
    yarn_syntax::RULE,
];
