//! The game's side of interactions: what to offer a player, and whether what they try is possible.

use glam::Vec3;
use serde::Serialize;
use throughline_schemas::content::{Object, Verb};
use throughline_schemas::problem::suggestion;

use super::Session;
use super::inputs::position;
use crate::logic::devices::{Canvas, Mark};
use crate::logic::{Turn, devices, hands};
use crate::program::Ix;
use crate::{Oracle, PlayerId, QueryError};

/// Something that a player is offered.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Prompt<'a> {
    /// `use`, `click`, `grab`, `push`, `throw`, `release`, `paint` or `open`.
    pub verb: &'static str,
    /// The object to highlight: the one that was asked about, or the model that it is part of.
    pub object: &'a str,
    /// The author's words. They may be empty.
    pub text: &'a str,
    /// How near to that object, in metres, the player must be.
    pub reach: f32,
}

/// The paint on a surface, as a square grid of cells.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Paint {
    /// The share of it that is painted, from 0 to 1.
    pub coverage: f64,
    /// Whether each cell is painted. A mark's first number goes along a row, and its second from row to row.
    pub rows: Vec<Vec<bool>>,
}

/// Where a hand would take hold of an object.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Grip {
    /// The point in the world.
    pub at: [f32; 3],
    /// How near to it the player must be.
    pub reach: f32,
}

/// One of a terminal's files.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct FileEntry<'a> {
    /// What [`Input::open`](crate::Input::open) takes.
    pub id: &'a str,
    /// What the list calls it.
    pub title: &'a str,
    /// What it says.
    pub text: &'a str,
    /// Whether it is the one that the terminal shows.
    pub open: bool,
}

fn word(verb: Verb) -> &'static str {
    match verb {
        Verb::Click => "click",
        Verb::Push => "push",
        Verb::Grab => "grab",
        Verb::Release => "release",
        Verb::Throw => "throw",
        Verb::Use => "use",
    }
}

impl Session {
    /// What a player can try on the object that their ray hits, or that they hold, with the likeliest first.
    pub fn prompts(&self, player: PlayerId, object: &str) -> Vec<Prompt<'_>> {
        let program = &*self.program.0;
        let Ok(part) = self.require_free(player).and_then(|()| self.in_play(player, object)) else { return Vec::new() };
        let (mut prompts, mut copy) = (Vec::<Prompt>::new(), None);
        for model in program.levels.lineage(part) {
            let content = &program.levels.objects[model].content;
            let mut offer = |verb, text| {
                if prompts.iter().all(|prompt| prompt.verb != verb) {
                    prompts.push(Prompt { verb, object: &content.id, text, reach: content.reach as f32 });
                }
            };
            for verb in self.logic.verbs(program, player, model) {
                // Filters are tried on a copy, to roll no dice.
                let logic = copy.get_or_insert_with(|| self.logic.clone());
                let mut own = program.levels.interactions(model, verb);
                let found = own.find(|hook| {
                    hands::offers(&mut Turn::new(program, logic, &mut (), &mut Vec::new()), *hook, player)
                });
                if verb == Verb::Release
                    || (found.is_some() && (verb == Verb::Throw || program.levels.model(part, verb) == Some(model)))
                {
                    offer(word(verb), found.map_or("", |hook| &program.levels.hooks[hook].prompt));
                }
            }
            if let Some(surface) = &content.surface {
                offer("paint", &surface.prompt);
            }
            if let Some(terminal) = &content.terminal {
                offer("open", &terminal.prompt);
            }
        }
        prompts
    }

    /// Where a grab at that point of the world takes hold: at the nearest grab hint, or with none, at the point.
    pub fn grip(&self, object: &str, at: [f32; 3]) -> Option<Grip> {
        let model = self.program.0.levels.model(self.program.0.find(object)?, Verb::Grab)?;
        let (content, world, at) =
            (&self.program.0.levels.objects[model].content, self.world_of(model), Vec3::from(at));
        let hints = content.grab_hints.iter().map(|hint| world.transform_point3((*hint).into()));
        let nearest = hints.min_by(|a, b| a.distance(at).total_cmp(&b.distance(at)));
        Some(Grip { at: nearest.unwrap_or(at).into(), reach: content.reach as f32 })
    }

    /// The id of the object that a player holds.
    pub fn held(&self, player: PlayerId) -> Option<&str> {
        Some(&self.program.0.levels.objects[self.logic.held(player)?].content.id)
    }

    /// The share of a surface that is painted, from 0 to 1.
    pub fn coverage(&self, object: &str) -> Option<f64> {
        let surface = self.program.0.find(object).filter(|it| self.program.0.levels.objects[*it].surface.is_some())?;
        Some(self.logic.canvas(surface).map_or(0.0, Canvas::coverage))
    }

    /// The paint on a surface, for a game to draw again after a load.
    pub fn paint(&self, object: &str) -> Result<Paint, QueryError> {
        let canvas = self.logic.canvas(self.find(object).map_err(QueryError)?).cloned().unwrap_or_default();
        let coverage = self.coverage(object).ok_or_else(|| QueryError(format!("`{object}` is not a surface")))?;
        let row = |row| (0..Canvas::SIDE).map(|column| canvas.is_painted(column, row)).collect();
        Ok(Paint { coverage, rows: (0..Canvas::SIDE).map(row).collect() })
    }

    /// A terminal's files, in the author's order.
    pub fn files(&self, terminal: &str) -> Vec<FileEntry<'_>> {
        let Some(terminal) = self.program.0.find(terminal) else { return Vec::new() };
        let entries = self.program.0.levels.files(terminal).iter().enumerate().map(|(position, file)| FileEntry {
            id: &file.id,
            title: &file.title,
            text: &file.text,
            open: self.logic.devices.shown(terminal) == Some(Ix::new(position)),
        });
        entries.collect()
    }

    fn require_hands(&self, player: PlayerId) -> Result<(), String> {
        self.require_player(player)?;
        self.require_free(player)
    }

    /// Refuses a player who is in a locked conversation or a cutscene.
    #[doc(hidden)]
    pub fn require_free(&self, player: PlayerId) -> Result<(), String> {
        if self.logic.is_in_a_cutscene(player) {
            Err(format!("a cutscene has the control of {player}"))
        } else if self.logic.is_held(player) {
            Err(format!("{player} is in a conversation that cannot be left"))
        } else {
            Ok(())
        }
    }

    fn in_play(&self, player: PlayerId, object: &str) -> Result<Ix<Object>, String> {
        let index = self.find::<Object>(object)?;
        self.logic.out_of_play(&self.program.0, player, index).map_or(Ok(index), |why| Err(format!("`{object}` {why}")))
    }

    /// The nearest object in a part's lineage that passes a test.
    fn device(
        &self,
        player: PlayerId,
        part: &str,
        noun: &str,
        test: fn(&Object) -> bool,
    ) -> Result<Ix<Object>, String> {
        let found = self
            .program
            .0
            .levels
            .lineage(self.in_play(player, part)?)
            .find(|it| test(&self.program.0.levels.objects[*it].content));
        found.ok_or_else(|| format!("`{part}` is not a {noun}"))
    }

    fn target(&self, player: PlayerId, part: &str, verb: Verb) -> Result<Ix<Object>, String> {
        let model = self.program.0.levels.model(self.in_play(player, part)?, verb);
        let model = model.ok_or_else(|| format!("`{part}` has no {} interaction", word(verb)))?;
        self.logic.hindrance(&self.program.0, player, model, verb).map_or(Ok(model), Err)
    }

    pub(super) fn handle(
        &mut self,
        player: PlayerId,
        part: &str,
        verb: Verb,
        oracle: &mut dyn Oracle,
    ) -> Result<(), String> {
        self.require_hands(player)?;
        let object = self.target(player, part, verb)?;
        self.settled(oracle, |turn| hands::interact(turn, player, object, verb, None));
        Ok(())
    }

    pub(super) fn handle_held(&mut self, player: PlayerId, verb: Verb, oracle: &mut dyn Oracle) -> Result<(), String> {
        self.require_hands(player)?;
        let held = self.logic.held(player).ok_or_else(|| format!("{player} holds nothing"))?;
        if !self.logic.verbs(&self.program.0, player, held).any(|possible| possible == verb) {
            return Err(format!("`{}` has no {} interaction", self.program.0.id(held), word(verb)));
        }
        self.settled(oracle, |turn| hands::interact(turn, player, held, verb, None));
        Ok(())
    }

    pub(super) fn grab(
        &mut self,
        player: PlayerId,
        part: &str,
        at: [f32; 3],
        oracle: &mut dyn Oracle,
    ) -> Result<(), String> {
        self.require_hands(player)?;
        position(at)?;
        let object = self.target(player, part, Verb::Grab)?;
        let is_near =
            |grip: &Grip| self.space.position(player).is_some_and(|at| at.distance(grip.at.into()) <= grip.reach);
        let grip = self.grip(part, at).filter(is_near).ok_or_else(|| format!("`{part}` is out of reach"))?;
        let local = position(self.world_of(object).inverse().transform_point3(grip.at.into()).into());
        self.settled(oracle, |turn| hands::interact(turn, player, object, Verb::Grab, local.ok().map(Vec3::into)));
        Ok(())
    }

    pub(super) fn mark_surface(
        &mut self,
        player: PlayerId,
        part: &str,
        mark: Mark,
        erase: bool,
        oracle: &mut dyn Oracle,
    ) -> Result<(), String> {
        self.require_hands(player)?;
        let object = self.device(player, part, "surface", |object| object.surface.is_some())?;
        let is_on_it = mark.at.iter().all(|part| (0.0..=1.0).contains(part));
        if !(is_on_it && mark.radius > 0.0 && mark.radius.is_finite()) {
            return Err("a mark lies between 0 and 1 on both sides, and has a radius above 0".into());
        }
        self.settled(oracle, |turn| devices::paint(turn, player, object, mark, erase));
        Ok(())
    }

    pub(super) fn show_file(
        &mut self,
        player: PlayerId,
        name: &str,
        file: Option<&str>,
        oracle: &mut dyn Oracle,
    ) -> Result<(), String> {
        self.require_hands(player)?;
        let (program, terminal) = (&self.program.0, self.device(player, name, "terminal", |it| it.terminal.is_some())?);
        let file = file.map(|file| {
            let hint = || suggestion(file, program.levels.files(terminal).iter().map(|known| &*known.id));
            program.levels.file(terminal, file).ok_or_else(|| format!("`{name}` has no file called `{file}`{}", hint()))
        });
        let file = file.transpose()?;
        self.settled(oracle, |turn| devices::show(turn, player, terminal, file));
        Ok(())
    }
}
