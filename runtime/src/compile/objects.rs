//! The state of objects: whether they are there, where effects move them, and which volumes notice them.
//!
//! An object gets a flag only once something names it, so that most have none.

use std::collections::BTreeSet;
use std::sync::Arc;

use throughline_schemas::content::{Agent, Notices, Object, Scope, SpawnPoint, Volume};
use throughline_schemas::id::Id;
use throughline_schemas::prefab::is_specimen;
use throughline_schemas::problem::Code;
use throughline_schemas::site::Site;

use super::Compiler;
use crate::Value;
use crate::program::{Domain, Expr, Ix, Mount, Occasion, Op, Resource, Role, Slot};

impl Compiler<'_> {
    pub fn shown_flag(&mut self, object: Ix<Object>) -> Ix<Slot> {
        let placed = &mut self.program.levels.objects[object];
        if let Some(flag) = placed.shown {
            return flag;
        }
        // From here on the flag says whether it is visible, and its content only what timelines start from.
        let is_visible =
            placed.content.visible || std::mem::replace(&mut Arc::make_mut(&mut placed.content).visible, true);
        let flag =
            self.new_flag(format!("is_shown({})", self.program.id(object)).into(), Role::Shown(object), is_visible);
        *self.program.levels.objects[object].shown.insert(flag)
    }

    pub fn present_flag(&mut self, object: Ix<Object>) -> Ix<Slot> {
        if let Some(flag) = self.program.levels.objects[object].present {
            return flag;
        }
        let is_there = !self.program.levels.objects[object].is_a_copy;
        let flag =
            self.new_flag(format!("{} is there", self.program.id(object)).into(), Role::Present(object), is_there);
        *self.program.levels.objects[object].present.insert(flag)
    }

    pub fn is_shown(&mut self, object: Ix<Object>) -> Expr {
        Expr::All(vec![Expr::Slot(self.shown_flag(object)), Expr::Slot(self.present_flag(object))])
    }

    pub fn occupied_flag(&mut self, volume: Ix<Volume>, site: &Site) -> Option<Ix<Slot>> {
        let placed = &self.program.levels.volumes[volume];
        if let Some(flag) = placed.occupied {
            return Some(flag);
        }
        let (name, is_placed) = (format!("occupied({})", placed.id), !matches!(placed.mount, Mount::Template(_)));
        self.require(is_placed, site.clone(), "a template's volume cannot tell whether it is occupied: use a prefab")?;
        let flag = self.new_flag(name.into(), Role::Occupied(volume), false);
        Some(*self.program.levels.volumes[volume].occupied.insert(flag))
    }

    pub fn object_in(&mut self, object: &Id<Object>, volume: &Id<Volume>, site: &Site) -> Option<Expr> {
        let (object, volume) = (self.resolve(object, &site.join("object")), self.resolve(volume, &site.join("volume")));
        let (object, volume, levels) = (object?, volume?, &self.program.levels);
        let is_beside = levels.objects[object].level == levels.volumes[volume].level;
        self.require(
            is_beside,
            site.join("object"),
            "an object stays in its own level, and this volume is in another",
        )?;
        let notices = self.content(volume)?.notices.is_some();
        self.require(notices, site.join("volume"), "this volume notices only players: set its Notices")?;
        Some(Expr::Slot(self.noticed_flag(volume, object)))
    }

    fn noticed_flag(&mut self, volume: Ix<Volume>, object: Ix<Object>) -> Ix<Slot> {
        if let Some((_, flag)) = self.program.levels.volumes[volume].noticed.iter().find(|(it, _)| *it == object) {
            return *flag;
        }
        let name = format!("{} is in {}", self.program.id(object), self.program.id(volume));
        let flag = self.new_flag(name.into(), Role::Noticed(volume, object), false);
        self.program.levels.volumes[volume].noticed.push((object, flag));
        flag
    }

    pub fn move_object(&mut self, object: &Id<Object>, to: &Id<Object>, site: &Site) -> Option<Op> {
        let (object, to) = (self.resolve(object, &site.join("object")), self.resolve(to, &site.join("to")));
        self.add_destination(object?, to?, &site.join("to"))?;
        Some(Op::Move(object?, to?))
    }

    fn add_destination(&mut self, object: Ix<Object>, to: Ix<Object>, site: &Site) -> Option<()> {
        let objects = &self.program.levels.objects;
        let is_beside = objects[object].level == objects[to].level || is_specimen(site);
        self.require(is_beside, site.clone(), "an object stays in its own level, and this is in another")?;
        let destinations = &mut self.program.levels.objects[object].destinations;
        if !destinations.contains(&to) {
            destinations.push(to);
        }
        Some(())
    }

    pub fn spawn_prefab(&mut self, spawner: &Id<Object>, at: &Option<Id<Object>>, site: &Site) -> Option<Op> {
        let (index, at) = (self.resolve(spawner, &site.join("spawner")), self.resolve_if_given(at, &site.join("at")));
        let (index, at) = (index?, at?);
        if !self.content(index)?.is_a_spawner() {
            let message = format!("`{spawner}` is not a spawner: place a prefab, and set its Copies above 0");
            return self.report(Code::INVALID_VALUE, site.join("spawner"), message);
        }
        if let Some(at) = at {
            for copy in self.program.levels.objects[index].children.clone() {
                if self.program.levels.objects[copy].is_a_copy {
                    self.add_destination(copy, at, &site.join("at"))?;
                }
            }
        }
        Some(Op::SpawnCopy(index, at))
    }

    pub fn checkpoint_slot(&mut self) -> Ix<Slot> {
        if let Some(slot) = self.program.levels.checkpoint {
            return slot;
        }
        let levels = &self.program.levels;
        let entrance = levels.all[levels.start].content.spawn_points.iter().find(|it| it.entrance);
        let first =
            entrance.and_then(|it| self.program.find(&it.id)).map_or(-1, |it: Ix<SpawnPoint>| it.position() as i64);
        let domain = Domain::Int(-1, i64::MAX);
        let slot = self.new_slot("checkpoint".into(), Role::Checkpoint, Scope::Player, domain, Value::Int(first));
        *self.program.levels.checkpoint.insert(slot)
    }
}

/// It runs once every effect has been compiled, and so every flag has been made.
pub fn finish(compiler: &mut Compiler) {
    find_noticed(compiler);
    let program = &mut compiler.program;
    for hook in program.levels.hooks.indices() {
        let flags = match program.levels.hooks[hook].on {
            Occasion::Object(object, _) => Vec::from_iter(program.levels.presence(object)),
            Occasion::Volume(volume, _) => Vec::from_iter(program.levels.switches(volume)),
            Occasion::Level(..) => continue,
        };
        program.levels.hooks[hook].access.reads.extend(flags.into_iter().map(Resource::Slot));
    }
    if program.levels.objects.values().any(|it| it.is_a_copy) {
        gather_slots_of_copies(compiler);
    }
}

fn find_noticed(compiler: &mut Compiler) {
    let bodies = BTreeSet::from_iter(compiler.project.all::<Agent>().filter_map(|(_, it)| it.object.as_deref()));
    for volume in compiler.program.levels.volumes.indices() {
        let levels = &compiler.program.levels;
        if !levels.volumes[volume].notices {
            continue;
        }
        let Some(Notices { objects, agents, tag }) = compiler.content(volume).and_then(|it| it.notices.as_ref()) else {
            continue;
        };
        let is_noticed = |object: &Ix<Object>| {
            let placed = &levels.objects[*object];
            let is_wanted = match bodies.contains(&*placed.content.id) {
                _ if placed.level != levels.volumes[volume].level => false,
                true => *agents,
                false => *objects && (!tag.is_empty() || levels.is_loose(*object) || !placed.destinations.is_empty()),
            };
            is_wanted && (tag.is_empty() || placed.content.has_tag(tag)) && !levels.rides_on(volume, *object)
        };
        for object in Vec::from_iter(levels.objects.indices().filter(is_noticed)) {
            compiler.noticed_flag(volume, object);
        }
        if !compiler.program.levels.volumes[volume].noticed.is_empty() {
            compiler.program.levels.noticing.push(volume);
        }
    }
}

fn gather_slots_of_copies(compiler: &mut Compiler) {
    let program = &compiler.program;
    let mut owned = Vec::new();
    for (slot, Slot { name, role, .. }) in program.slots.iter() {
        let id = match *role {
            Role::Variable | Role::Spent | Role::Enabled(_) => name.clone(),
            Role::Shown(object) => format!("{}/", program.id(object)).into(),
            Role::Present(object) => program.id(object),
            _ => continue,
        };
        let holders = id.match_indices('/').filter_map(|(end, _)| program.find::<Object>(&id[..end]));
        owned.extend(holders.filter(|it| program.levels.objects[*it].is_a_copy).map(|copy| (copy, slot)));
    }
    for (copy, slot) in owned {
        compiler.program.levels.objects[copy].own_slots.push(slot);
    }
}
