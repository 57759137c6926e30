//! Volumes, interactions, save games and their explanations, as a game sees them.
#![expect(clippy::unwrap_used, reason = "the helpers of tests may panic too")]

mod agents;
mod boards;
mod conversations;
mod duel;
mod explanations;
mod flows;
mod hooks;
mod interactions;
mod match_conditions;
mod match_effects;
mod matches;
mod missions;
mod objectives;
mod objects;
mod pairing;
mod patches;
mod phrases;
mod planning;
mod prefabs;
mod proof;
mod queues;
mod resumed_talk;
mod runaways;
mod saves;
mod sweeping;
mod talk;
mod tasks;
mod travel;
mod vocabulary;
mod volumes;
mod world;
