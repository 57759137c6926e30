//! Compiles objectives and seals to interactions like those that authors write, and to the parts of a counter.

use throughline_schemas::Time;
use throughline_schemas::content::{MissionStage, Object, Objective, Sound, Verb};
use throughline_schemas::id::Id;
use throughline_schemas::site::{Site, Step};

use super::missions::Plan;
use super::{Compiler, entries, entries_at};
use crate::program::{Block, Expr, Graph, Guard, Hook, Ix, Occasion, Op, Resource, Stage, Task};

/// Some pieces, and the slots that take them.
struct Fit {
    pieces: Vec<Ix<Object>>,
    slots: Vec<Ix<Object>>,
    placement: Option<Ix<Object>>,
}

/// An objective that is met by using pieces on slots.
#[derive(Default)]
struct Puzzle {
    fits: Vec<Fit>,
    ordered: bool,
    every_piece: bool,
    prompt: &'static str,
    /// Runs after a piece has fitted, with the slot as its source.
    right: Option<Ix<Block>>,
    wrong: Option<Ix<Block>>,
}

impl Compiler<'_> {
    /// The objective as a task, and the objects that players bring to it.
    pub fn objective(&mut self, plan: &Plan) -> (Task, Vec<Ix<Object>>) {
        let site = &plan.site.join("objective");
        let (payload, puzzle) = (&site.join(Step::PAYLOAD), self.puzzle(&plan.content.objective, site));
        let mut parts = match &plan.content.objective {
            Objective::Click(target) => Vec::from_iter(self.resolve(target, payload).map(|it| self.target(plan, it))),
            Objective::Conditions(all) => entries_at(payload, all).map(|(site, it)| self.guard(it, &site)).collect(),
            _ => self.assemble(plan, &puzzle, MissionStage::Running, site),
        };
        let is_empty = match &plan.content.objective {
            Objective::Match { pairs, .. } => pairs.is_empty(),
            Objective::Dress { items, .. } => items.is_empty(),
            Objective::Conditions(all) => all.is_empty(),
            Objective::Click(_) | Objective::KeyOnLock { .. } => false,
        };
        self.require(!is_empty, site.clone(), "this objective asks for nothing");
        if parts.is_empty() {
            // What is at fault must not solve the mission by being left out.
            parts.push(self.guard_of(site, |_| None));
        }
        let stage = Stage { text: plan.content.text.as_str().into(), signal: None, needed: parts.len() as u32 };
        let id = plan.content.id.shared();
        let task = Task { id, stages: vec![stage], parts, depends_on: Vec::new(), optional: false, on_complete: None };
        (task, puzzle.fits.into_iter().flat_map(|fit| fit.pieces).collect())
    }

    /// The seal, and the object at which it comes to rest.
    pub fn seal(&mut self, plan: &Plan) -> Option<(Ix<Object>, Ix<Object>)> {
        let (seal, site) = (plan.content.seal.as_ref()?, &plan.site.join("seal"));
        let (object, place) =
            (self.resolve(&seal.object, &site.join("object")), self.resolve(&seal.place, &site.join("place")));
        let placement = self.resolve_optional(&seal.placement, &site.join("placement"));
        let fits = vec![Fit { pieces: vec![object?], slots: vec![place?], placement }];
        self.assemble(
            plan,
            &Puzzle { fits, prompt: "Place the seal", ..Puzzle::default() },
            MissionStage::SealHeld,
            site,
        );
        object.zip(placement.or(place))
    }

    fn puzzle(&mut self, objective: &Objective, site: &Site) -> Puzzle {
        match objective {
            Objective::Click(_) | Objective::Conditions(_) => Puzzle::default(),
            Objective::KeyOnLock { key, lock } => {
                let pieces = Vec::from_iter(self.resolve(key, &site.join("key")));
                let slots = Vec::from_iter(self.resolve(lock, &site.join("lock")));
                Puzzle { fits: vec![Fit { pieces, slots, placement: None }], prompt: "Unlock", ..Puzzle::default() }
            }
            Objective::Dress { target, items } => {
                let slots = Vec::from_iter(self.resolve(target, &site.join("target")));
                let fit = |tag: &String| Fit { pieces: self.tagged(tag), slots: slots.clone(), placement: None };
                Puzzle { fits: items.iter().map(fit).collect(), prompt: "Dress", ..Puzzle::default() }
            }
            Objective::Match { pairs, ordered, one_of_each, sound, wrong_sound, cue } => {
                let fits = entries(site, "pairs", pairs).map(|(site, pair)| Fit {
                    pieces: self.tagged(&pair.piece),
                    slots: self.tagged(&pair.slot),
                    placement: self.resolve_optional(&pair.placement, &site.join("placement")),
                });
                let fits = fits.collect();
                let right = self.block_of(site, |this| {
                    let cue = this.resolve_optional(cue, &site.join("cue")).map(|it| Op::Cue(this.write(it)));
                    this.sound(sound, &site.join("sound")).into_iter().chain(cue).collect()
                });
                let wrong =
                    self.block_of(site, |this| Vec::from_iter(this.sound(wrong_sound, &site.join("wrong_sound"))));
                let (right, wrong) = (Some(right), Some(wrong));
                Puzzle { fits, ordered: *ordered, every_piece: !one_of_each, prompt: "Place", right, wrong }
            }
        }
    }

    fn sound(&mut self, sound: &Option<Id<Sound>>, site: &Site) -> Option<Op> {
        self.resolve_optional(sound, site).map(|sound| Op::Sound { sound: self.program.id(sound), gain: 1.0 })
    }

    fn tagged(&self, tag: &str) -> Vec<Ix<Object>> {
        let objects = self.program.objects.iter();
        objects.filter(|(_, it)| it.in_play && it.content.has_tag(tag)).map(|(index, _)| index).collect()
    }

    fn target(&mut self, plan: &Plan, target: Ix<Object>) -> Ix<Guard> {
        let site = &plan.site.join("objective");
        let effects = vec![self.block_of(site, |this| vec![Op::Mark(this.write(plan.index), target)])];
        let hook = self.offer(plan, Some(MissionStage::Running), (target, Verb::Click), &plan.content.text, site);
        self.attach(target, Hook { effects, ..hook });
        self.guard_of(site, |this| Some(Expr::Used(this.read(plan.index), target)))
    }

    /// Lets players carry the pieces to the slots during a stage. Returns the parts of the counter.
    fn assemble(&mut self, plan: &Plan, puzzle: &Puzzle, stage: MissionStage, site: &Site) -> Vec<Ix<Guard>> {
        let Puzzle { fits, ordered, every_piece, .. } = puzzle;
        let used = |pieces: &[Ix<Object>]| pieces.iter().map(|piece| Expr::Used(plan.index, *piece)).collect();
        let done = |fit: &Fit| if *every_piece { Expr::All(used(&fit.pieces)) } else { Expr::Any(used(&fit.pieces)) };
        let accepts = |this: &mut Self, position: usize| {
            this.read(plan.index);
            let held = Expr::Any(fits[position].pieces.iter().map(|piece| this.holding(*piece)).collect());
            let earlier = fits[..position].iter().filter(|_| *ordered).map(done);
            Expr::All([held, Expr::Not(Box::new(done(&fits[position])))].into_iter().chain(earlier).collect())
        };

        let mut slots: Vec<_> = fits.iter().flat_map(|fit| fit.slots.iter().copied()).collect();
        slots.sort();
        slots.dedup();
        for slot in slots {
            let own = || (0..fits.len()).filter(|position| fits[*position].slots.contains(&slot));
            let fitting = self.guard_of(site, |this| Some(Expr::Any(own().map(|it| accepts(this, it)).collect())));
            // Once a piece is placed the hand is empty, so at most one of these applies.
            let place = self.block_of(site, |this| {
                this.access.writes.insert(Resource::Hands);
                let mission = this.write(plan.index);
                let place = |position: usize| vec![Op::Place(mission, fits[position].placement.unwrap_or(slot))];
                own().map(|position| Op::If(accepts(this, position), place(position), Vec::new())).collect()
            });
            let hook = self.offer(plan, Some(stage), (slot, Verb::Use), puzzle.prompt, site);
            let (effects, rejected) = ([place].into_iter().chain(puzzle.right).collect(), Vec::from_iter(puzzle.wrong));
            self.attach(slot, Hook { conditions: vec![fitting], effects, rejected, ..hook });
        }
        fits.iter().flat_map(|fit| &fit.pieces).for_each(|piece| self.make_portable(plan, *piece, site));

        let parts = fits.iter().flat_map(|fit| match &fit.pieces[..] {
            pieces @ [_, ..] if *every_piece => used(pieces),
            pieces => vec![Expr::Any(used(pieces))],
        });
        let guard = |part| {
            self.guard_of(site, |this| {
                this.read(plan.index);
                Some(part)
            })
        };
        parts.map(guard).collect()
    }

    fn make_portable(&mut self, plan: &Plan, piece: Ix<Object>, site: &Site) {
        if self.program.interactions(piece, Verb::Grab).next().is_none() {
            let hook = self.offer(plan, None, (piece, Verb::Grab), "Pick up", site);
            self.attach(piece, hook);
        }
        // Whether it can be moved now depends on the mission.
        for hook in self.program.objects[piece].hooks.clone() {
            self.program.hooks[hook].access.reads.insert(Resource::Mission(plan.index));
        }
    }

    /// An interaction that does nothing yet, on offer during one stage or at any time.
    fn offer(
        &mut self,
        plan: &Plan,
        during: Option<MissionStage>,
        (object, verb): (Ix<Object>, Verb),
        prompt: &str,
        site: &Site,
    ) -> Hook {
        let on = Occasion::Object(object, verb);
        let at = |this: &mut Self, stage: MissionStage| Expr::At(Graph::Mission(this.read(plan.index)), stage.into());
        Hook {
            id: plan.content.id.shared(),
            owner: self.program.id(object),
            cause: self.cause(site),
            on,
            prompt: prompt.into(),
            who: during.map(|stage| self.guard_of(site, |this| Some(at(this, stage)))),
            spent: None,
            cooldown: Time::ZERO,
            cooldown_per_player: false,
            delay: Time::ZERO,
            cancel_on_exit: false,
            conditions: Vec::new(),
            effects: Vec::new(),
            rejected: Vec::new(),
            access: self.recording(|this| this.record_occasion(on)).1,
        }
    }

    fn attach(&mut self, object: Ix<Object>, hook: Hook) {
        let hook = self.program.hooks.push(hook);
        self.program.objects[object].hooks.push(hook);
    }
}
