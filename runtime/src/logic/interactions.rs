//! Players handling objects: what they can do, and what comes of it.

use throughline_schemas::content::{Object, Verb};

use super::hooks::Firing;
use super::{Context, Logic, Turn};
use crate::program::{Compiled, Hook, Ix, Resource};
use crate::{Event, PlayerId};

const VERBS: [Verb; 6] = [Verb::Use, Verb::Click, Verb::Grab, Verb::Push, Verb::Throw, Verb::Release];

impl Logic {
    pub fn held(&self, player: PlayerId) -> Option<Ix<Object>> {
        self.players[self.seat(player)?].held
    }

    /// Who has that object in their hand, or one that it is part of, or a part of it.
    pub(super) fn holder(&self, program: &Compiled, object: Ix<Object>) -> Option<PlayerId> {
        let is_part = |part, whole| program.levels.lineage(part).any(|it| it == whole);
        let has_it = |held| is_part(object, held) || is_part(held, object);
        self.players.iter().find(|player| player.held.is_some_and(has_it)).map(|player| player.id)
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
            (Verb::Grab | Verb::Push, _) if self.is_fixed(program, object) => {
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

impl Turn<'_> {
    /// Whether an interaction is on offer to a player. Its conditions may still reject them.
    pub fn offers(&mut self, hook: Ix<Hook>, player: PlayerId) -> bool {
        !self.logic.is_spent(self.program, hook, 0)
            && self.program.levels.hooks[hook].who.is_none_or(|who| self.holds(who, &Context::of(Some(player))))
    }

    /// The action takes place with the first of its interactions that passes, and before that one's effects.
    pub fn interact(&mut self, player: PlayerId, object: Ix<Object>, verb: Verb, grip: Option<[f32; 3]>) {
        self.actor = Some(player);
        if verb == Verb::Release {
            return self.let_go(player, false);
        }
        let (mut done, mut because) = (false, None);
        for hook in self.program.levels.interactions(object, verb) {
            let firing = self.in_its_match(Firing::by(player, hook, 0, because));
            let context = firing.context(self.source(firing));
            if self.passes(firing, &context) {
                if !std::mem::replace(&mut done, true) {
                    self.cause = Some(&self.program.levels.hooks[hook].cause);
                    self.act(player, object, verb, grip.unwrap_or_default());
                    because = self.logic.traced;
                }
                self.set_off(Firing { because, ..firing }, context);
            }
        }
    }

    fn act(&mut self, player: PlayerId, index: Ix<Object>, verb: Verb, grip: [f32; 3]) {
        let (object, Some(seat)) = (self.program.id(index), self.logic.seat(player)) else { return };
        match verb {
            Verb::Click => self.emit(Event::Clicked { player, object }),
            Verb::Push => self.emit(Event::Pushed { player, object }),
            Verb::Grab => {
                self.logic.players[seat].held = Some(index);
                self.emit(Event::Grabbed { player, object, grip });
                self.note_change(Resource::Hands);
            }
            Verb::Use => {
                let held = self.logic.held(player).map(|held| self.program.id(held)).unwrap_or_default();
                self.emit(Event::Used { player, held, object });
            }
            Verb::Release => self.let_go(player, false),
            Verb::Throw => {
                self.let_go(player, false);
                self.emit(Event::Thrown { player, object });
            }
        }
    }

    pub(super) fn let_go(&mut self, player: PlayerId, returned: bool) {
        let Some(held) = self.logic.seat(player).and_then(|seat| self.logic.players[seat].held.take()) else { return };
        self.emit(Event::Released { player, object: self.program.id(held), returned });
        self.note_change(Resource::Hands);
        for hook in self.program.levels.interactions(held, Verb::Release) {
            self.queue_hook(Firing::by(player, hook, 0, self.logic.traced));
        }
    }
}
