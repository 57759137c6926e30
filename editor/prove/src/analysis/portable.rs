//! Finds what agents could carry off.

use std::collections::BTreeSet;

use throughline_runtime::internal::{Compiled, Ix, Mount, Op};
use throughline_schemas::Project;
use throughline_schemas::content::{Aim, Object, Part, Sense, Template, Volume};

use super::all_ops;

/// `PickUp` takes whatever the agent last acted on, so in a game that has one, this is all that an action can aim at.
#[derive(Debug, Default)]
pub struct Portable {
    pub objects: BTreeSet<Ix<Object>>,
    templates: BTreeSet<Ix<Template>>,
}

impl Portable {
    pub fn of(project: &Project, program: &Compiled) -> Self {
        let mut portable = Self::default();
        if !all_ops(program).any(|(_, op)| matches!(op, Op::Carry(true))) {
            return portable;
        }
        for (_, part) in project.all::<Part>() {
            for action in &part.actions {
                if let Aim::Object(object) = &action.target {
                    portable.objects.extend(program.find::<Object>(object));
                }
            }
            for sensor in &part.sensors {
                if let Sense::Camera { looks_for, .. } = &sensor.sense {
                    let tagged = program.levels.objects.iter().filter(|(_, it)| it.content.has_tag(looks_for));
                    portable.objects.extend(tagged.map(|(object, _)| object));
                    portable.templates.extend(program.find::<Template>(looks_for));
                }
            }
        }
        portable
    }

    /// An object's parts go with it.
    pub fn has_object(&self, program: &Compiled, object: Ix<Object>) -> bool {
        program.levels.lineage(object).any(|it| self.objects.contains(&it))
    }

    pub fn has_volume(&self, program: &Compiled, volume: Ix<Volume>) -> bool {
        match program.levels.volumes[volume].mount {
            Mount::Level => false,
            Mount::Object(parent) => self.has_object(program, parent),
            Mount::Template(template) => self.templates.contains(&template),
        }
    }

    pub fn has_a_solid(&self, program: &Compiled) -> bool {
        program.levels.objects.iter().any(|(object, it)| it.content.solid && self.has_object(program, object))
    }
}
