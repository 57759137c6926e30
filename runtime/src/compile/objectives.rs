//! Compiles objectives and seals to interactions like those that authors write, and to the parts of a counter.

use throughline_schemas::Time;
use throughline_schemas::content::{MissionStage, Object, Objective, Sound, Verb};
use throughline_schemas::id::Id;
use throughline_schemas::site::{Site, Step};

use super::missions::Plan;
use super::{Compiler, entries, entries_at};
use crate::program::{Block, Expr, Graph, Guard, Hook, Ix, Occasion, Op, Stage, Task};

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

/// The objective as a task, and the objects that players bring to it.
pub fn compile_objective(compiler: &mut Compiler, plan: &Plan) -> (Task, Vec<Ix<Object>>) {
    let site = &plan.site.join("objective");
    let (payload, puzzle) = (&site.join(Step::PAYLOAD), compile_puzzle(compiler, &plan.content.objective, site));
    let mut parts = match &plan.content.objective {
        Objective::Click(target) => {
            Vec::from_iter(compiler.resolve(target, payload).map(|it| compile_target(compiler, plan, it)))
        }
        Objective::Conditions(all) => entries_at(payload, all).map(|(site, it)| compiler.guard(it, &site)).collect(),
        _ => assemble(compiler, plan, &puzzle, MissionStage::Running, site),
    };
    let is_empty = match &plan.content.objective {
        Objective::Match { pairs, .. } => pairs.is_empty(),
        Objective::Dress { items, .. } => items.is_empty(),
        Objective::Conditions(all) => all.is_empty(),
        Objective::Click(_) | Objective::KeyOnLock { .. } => false,
    };
    compiler.require(!is_empty, site.clone(), "this objective asks for nothing");
    if parts.is_empty() {
        // What is at fault must not solve the mission by being left out.
        parts.push(compiler.guard_of(Expr::constant(false), site));
    }
    let (text, needed) = (plan.content.text.as_str().into(), parts.len() as u32);
    let stage = Stage { text, signal: None, watch: None, needed, landmarks: Vec::new() };
    let id = plan.content.id.shared();
    let task = Task {
        id,
        stages: vec![stage],
        parts,
        depends_on: Vec::new(),
        optional: false,
        reopens: false,
        on_complete: None,
    };
    (task, puzzle.fits.into_iter().flat_map(|fit| fit.pieces).collect())
}

/// The seal, and the object at which it comes to rest.
pub fn compile_seal(compiler: &mut Compiler, plan: &Plan) -> Option<(Ix<Object>, Ix<Object>)> {
    let (seal, site) = (plan.content.seal.as_ref()?, &plan.site.join("seal"));
    let (object, place) =
        (compiler.resolve(&seal.object, &site.join("object")), compiler.resolve(&seal.place, &site.join("place")));
    let placement = compiler.resolve_optional(&seal.placement, &site.join("placement"));
    let fits = vec![Fit { pieces: vec![object?], slots: vec![place?], placement }];
    assemble(
        compiler,
        plan,
        &Puzzle { fits, prompt: "Place the seal", ..Puzzle::default() },
        MissionStage::SealHeld,
        site,
    );
    object.zip(placement.or(place))
}

fn compile_puzzle(compiler: &mut Compiler, objective: &Objective, site: &Site) -> Puzzle {
    match objective {
        Objective::Click(_) | Objective::Conditions(_) => Puzzle::default(),
        Objective::KeyOnLock { key, lock } => {
            let pieces = Vec::from_iter(compiler.resolve(key, &site.join("key")));
            let slots = Vec::from_iter(compiler.resolve(lock, &site.join("lock")));
            Puzzle { fits: vec![Fit { pieces, slots, placement: None }], prompt: "Unlock", ..Puzzle::default() }
        }
        Objective::Dress { target, items } => {
            let slots = Vec::from_iter(compiler.resolve(target, &site.join("target")));
            let fit = |tag: &String| Fit { pieces: with_tag(compiler, tag), slots: slots.clone(), placement: None };
            Puzzle { fits: items.iter().map(fit).collect(), prompt: "Dress", ..Puzzle::default() }
        }
        Objective::Match { pairs, ordered, one_of_each, sound, wrong_sound, cue } => {
            let fits = entries(site, "pairs", pairs).map(|(site, pair)| Fit {
                pieces: with_tag(compiler, &pair.piece),
                slots: with_tag(compiler, &pair.slot),
                placement: compiler.resolve_optional(&pair.placement, &site.join("placement")),
            });
            let fits = fits.collect();
            let cue = compiler.resolve_optional(cue, &site.join("cue")).map(Op::Cue);
            let right = sound_op(compiler, sound, &site.join("sound")).into_iter().chain(cue);
            let wrong = sound_op(compiler, wrong_sound, &site.join("wrong_sound"));
            let (right, wrong) = (Some(compiler.block_of(right, site)), Some(compiler.block_of(wrong, site)));
            Puzzle { fits, ordered: *ordered, every_piece: !one_of_each, prompt: "Place", right, wrong }
        }
    }
}

fn sound_op(compiler: &mut Compiler, sound: &Option<Id<Sound>>, site: &Site) -> Option<Op> {
    compiler.resolve_optional(sound, site).map(|sound| Op::Sound { sound: compiler.program.id(sound), gain: 1.0 })
}

fn with_tag(compiler: &mut Compiler, tag: &str) -> Vec<Ix<Object>> {
    let tagged = compiler.program.levels.objects.iter().filter(|(_, it)| it.content.has_tag(tag));
    let tagged = Vec::from_iter(tagged.map(|(index, it)| (index, it.level)));
    tagged.into_iter().filter(|(_, level)| compiler.counts(*level)).map(|(index, _)| index).collect()
}

fn compile_target(compiler: &mut Compiler, plan: &Plan, target: Ix<Object>) -> Ix<Guard> {
    let site = &plan.site.join("objective");
    let effects = vec![compiler.block_of([Op::Mark(plan.index, target)], site)];
    let hook =
        new_interaction(compiler, plan, Some(MissionStage::Running), (target, Verb::Click), &plan.content.text, site);
    attach(compiler, target, Hook { effects, ..hook });
    compiler.guard_of(Expr::Used(plan.index, target), site)
}

/// Lets players carry the pieces to the slots during a stage. Returns the parts of the counter.
fn assemble(compiler: &mut Compiler, plan: &Plan, puzzle: &Puzzle, stage: MissionStage, site: &Site) -> Vec<Ix<Guard>> {
    let Puzzle { fits, ordered, every_piece, .. } = puzzle;
    let used = |pieces: &[Ix<Object>]| pieces.iter().map(|piece| Expr::Used(plan.index, *piece)).collect();
    let done = |fit: &Fit| if *every_piece { Expr::All(used(&fit.pieces)) } else { Expr::Any(used(&fit.pieces)) };
    let accepts = |position: usize| {
        let held = Expr::Any(fits[position].pieces.iter().map(|piece| Expr::Holding(*piece)).collect());
        let earlier = if *ordered { &fits[..position] } else { &[] }.iter().map(done);
        Expr::All([held, Expr::Not(Box::new(done(&fits[position])))].into_iter().chain(earlier).collect())
    };

    let mut slots: Vec<_> = fits.iter().flat_map(|fit| fit.slots.iter().copied()).collect();
    slots.sort();
    slots.dedup();
    for slot in slots {
        let own = || (0..fits.len()).filter(|position| fits[*position].slots.contains(&slot));
        let fitting = compiler.guard_of(Expr::Any(own().map(accepts).collect()), site);
        // Once a piece is placed the hand is empty, so at most one of these applies.
        let place = |position: usize| vec![Op::Place(plan.index, fits[position].placement.unwrap_or(slot))];
        let place =
            compiler.block_of(own().map(|position| Op::If(accepts(position), place(position), Vec::new())), site);
        let hook = new_interaction(compiler, plan, Some(stage), (slot, Verb::Use), puzzle.prompt, site);
        let (effects, rejected) = ([place].into_iter().chain(puzzle.right).collect(), Vec::from_iter(puzzle.wrong));
        attach(compiler, slot, Hook { conditions: vec![fitting], effects, rejected, ..hook });
    }
    for piece in fits.iter().flat_map(|fit| &fit.pieces) {
        make_portable(compiler, plan, *piece, site);
    }

    let parts = fits.iter().flat_map(|fit| match &fit.pieces[..] {
        pieces @ [_, ..] if *every_piece => used(pieces),
        pieces => vec![Expr::Any(used(pieces))],
    });
    parts.map(|part| compiler.guard_of(part, site)).collect()
}

fn make_portable(compiler: &mut Compiler, plan: &Plan, piece: Ix<Object>, site: &Site) {
    if compiler.program.levels.interactions(piece, Verb::Grab).next().is_none() {
        let hook = new_interaction(compiler, plan, None, (piece, Verb::Grab), "Pick up", site);
        attach(compiler, piece, hook);
    }
    let access = compiler.access_of(|recorder| recorder.piece_of(plan.index));
    for hook in compiler.program.levels.objects[piece].hooks.clone() {
        compiler.program.levels.hooks[hook].access.include(&access);
    }
}

/// An interaction that does nothing yet, on offer during one stage or at any time.
fn new_interaction(
    compiler: &mut Compiler,
    plan: &Plan,
    during: Option<MissionStage>,
    (object, verb): (Ix<Object>, Verb),
    prompt: &str,
    site: &Site,
) -> Hook {
    let on = Occasion::Object(object, verb);
    let at = |stage: MissionStage| Expr::At(Graph::Mission(plan.index), stage.into());
    Hook {
        id: plan.content.id.shared(),
        owner: compiler.program.id(object),
        cause: compiler.cause(site),
        on,
        prompt: prompt.into(),
        who: during.map(|stage| compiler.guard_of(at(stage), site)),
        spent: None,
        cooldown: Time::ZERO,
        cooldown_per_player: false,
        delay: Time::ZERO,
        cancel_on_exit: false,
        conditions: Vec::new(),
        effects: Vec::new(),
        rejected: Vec::new(),
        access: compiler.access_of(|recorder| recorder.hook(on, None)),
    }
}

fn attach(compiler: &mut Compiler, object: Ix<Object>, hook: Hook) {
    let hook = compiler.program.levels.hooks.push(hook);
    compiler.program.levels.objects[object].hooks.push(hook);
}
