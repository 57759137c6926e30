//! Players handling objects: what they can do, and what comes of it.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::Hash;

use throughline_schemas::content::{Object, Verb};

use super::hooks::Firing;
use super::{Context, Key, Logic, System, Turn, hooks};
use crate::program::{Compiled, Hook, Ix, Resource};
use crate::save::{Finder, State};
use crate::{Event, PlayerId};

const VERBS: [Verb; 6] = [Verb::Use, Verb::Click, Verb::Grab, Verb::Push, Verb::Throw, Verb::Release];

#[derive(Clone, Debug, Default)]
pub struct Hands {
    held: BTreeMap<PlayerId, Ix<Object>>,
}

impl System for Hands {
    fn new(_: &Compiled) -> Self {
        Self::default()
    }

    fn key(&self, key: &mut Key) {
        let Self { held } = self;
        held.hash(key);
    }

    fn save(&self, program: &Compiled, saved: &mut State) {
        let Self { held } = self;
        for player in &mut saved.players {
            player.held = held.get(&PlayerId(player.id)).map(|object| program.id(*object));
        }
    }

    fn restore(logic: &mut Logic, saved: &State, finder: &mut Finder, ended: &mut Vec<Event>) {
        let program = finder.program;
        for saved in &saved.players {
            let (player, Some(object)) = (PlayerId(saved.id), &saved.held) else { continue };
            let can_be_held = |it: &Ix<Object>| {
                logic.out_of_play(program, player, *it).is_none() && program.levels.model(*it, Verb::Grab) == Some(*it)
            };
            match finder.find(object).filter(can_be_held) {
                Some(held) => _ = logic.hands.held.entry(player).or_insert(held),
                None => ended.push(Event::Released { player, object: object.clone(), returned: false }),
            }
        }
    }

    fn is_among(&self, _: &Compiled, resources: &BTreeSet<Resource>) -> bool {
        resources.contains(&Resource::Hands)
    }
}

impl Logic {
    pub fn held(&self, player: PlayerId) -> Option<Ix<Object>> {
        self.hands.held.get(&player).copied()
    }

    /// Empties hands with no hook hearing of it.
    pub fn retain_held(&mut self, keep: impl Fn(Ix<Object>) -> bool) {
        self.hands.held.retain(|_, held| keep(*held));
    }

    /// Who has that object in their hand, or one that it is part of, or a part of it.
    pub(super) fn holder(&self, program: &Compiled, object: Ix<Object>) -> Option<PlayerId> {
        let is_part = |part, whole| program.levels.lineage(part).any(|it| it == whole);
        let has_it = |held| is_part(object, held) || is_part(held, object);
        self.hands.held.iter().find(|(_, held)| has_it(**held)).map(|(player, _)| *player)
    }

    /// Why a player cannot handle an object at all, if they cannot.
    pub(crate) fn out_of_play(&self, program: &Compiled, player: PlayerId, object: Ix<Object>) -> Option<&'static str> {
        if self.level(player) != Some(program.levels.objects[object].level) {
            return Some("is in another level");
        }
        (!self.is_there(program, object)).then_some("is hidden or gone")
    }

    /// Why the state of people's hands rules a verb out, if it does.
    pub(crate) fn hindrance(
        &self,
        program: &Compiled,
        player: PlayerId,
        object: Ix<Object>,
        verb: Verb,
    ) -> Option<String> {
        let name = |object: Ix<Object>| &program.levels.objects[object].content.id;
        match (verb, self.held(player)) {
            (Verb::Click, _) => None,
            (Verb::Grab, Some(held)) => Some(format!("{player} holds `{}` already", name(held))),
            (Verb::Grab | Verb::Push, _) if self.machines.is_fixed(program, object) => {
                Some(format!("`{}` is fixed in its place", name(object)))
            }
            (Verb::Grab | Verb::Push, _) => {
                self.holder(program, object).map(|holder| format!("{holder} holds `{}`", name(object)))
            }
            (_, None) => Some(format!("{player} holds nothing")),
            (Verb::Use, Some(held)) => (held == object).then(|| format!("`{}` cannot be used on itself", name(held))),
            (_, Some(held)) => (held != object).then(|| format!("{player} does not hold `{}`", name(object))),
        }
    }

    /// What a player could try on that very object. What is held can always be released.
    pub(crate) fn verbs(&self, program: &Compiled, player: PlayerId, object: Ix<Object>) -> impl Iterator<Item = Verb> {
        let answers = move |verb| match verb {
            Verb::Release => self.held(player) == Some(object),
            _ => program.levels.interactions(object, verb).next().is_some(),
        };
        VERBS.into_iter().filter(move |verb| answers(*verb) && self.hindrance(program, player, object, *verb).is_none())
    }
}

/// Whether an interaction is on offer to a player. Its conditions may still reject them.
pub fn offers(turn: &mut Turn, hook: Ix<Hook>, player: PlayerId) -> bool {
    !turn.logic.is_spent(turn.program, hook, 0)
        && turn.program.levels.hooks[hook].who.is_none_or(|who| turn.holds(who, &Context::of(Some(player))))
}

/// The action takes place with the first of its interactions that passes, and before that one's effects.
pub fn interact(turn: &mut Turn, player: PlayerId, object: Ix<Object>, verb: Verb, grip: Option<[f32; 3]>) {
    turn.actor = Some(player);
    if verb == Verb::Release {
        return let_go(turn, player, false);
    }
    let (mut done, mut because) = (false, None);
    for hook in turn.program.levels.interactions(object, verb) {
        let firing = hooks::in_its_match(turn, Firing::by(player, hook, 0, because));
        let context = firing.context(hooks::source_of(turn, firing));
        if hooks::passes(turn, firing, &context) {
            if !std::mem::replace(&mut done, true) {
                turn.cause = Some(&turn.program.levels.hooks[hook].cause);
                act(turn, player, object, verb, grip.unwrap_or_default());
                because = turn.logic.traced;
            }
            hooks::set_off(turn, Firing { because, ..firing }, context);
        }
    }
}

fn act(turn: &mut Turn, player: PlayerId, index: Ix<Object>, verb: Verb, grip: [f32; 3]) {
    if !turn.logic.has_player(player) {
        return;
    }
    let object = turn.program.id(index);
    match verb {
        Verb::Click => turn.emit(Event::Clicked { player, object }),
        Verb::Push => turn.emit(Event::Pushed { player, object }),
        Verb::Grab => {
            turn.logic.hands.held.insert(player, index);
            turn.emit(Event::Grabbed { player, object, grip });
            turn.note_change(Resource::Hands);
        }
        Verb::Use => {
            let held = turn.logic.held(player).map(|held| turn.program.id(held)).unwrap_or_default();
            turn.emit(Event::Used { player, held, object });
        }
        Verb::Release => let_go(turn, player, false),
        Verb::Throw => {
            let_go(turn, player, false);
            turn.emit(Event::Thrown { player, object });
        }
    }
}

pub fn let_go(turn: &mut Turn, player: PlayerId, returned: bool) {
    let Some(held) = turn.logic.hands.held.remove(&player) else { return };
    turn.emit(Event::Released { player, object: turn.program.id(held), returned });
    turn.note_change(Resource::Hands);
    for hook in turn.program.levels.interactions(held, Verb::Release) {
        hooks::queue(turn, Firing::by(player, hook, 0, turn.logic.traced));
    }
}
