//! Finds the line that another answers, which is an actor's cue.

use std::collections::HashMap;

use throughline_schemas::Project;
use throughline_schemas::content::{Dialogue, Section, Statement};
use throughline_schemas::outline::{Nesting, outline};

pub struct Cues<'a> {
    /// For each section's id, the first row of another that leads there.
    ways_in: HashMap<&'a str, (&'a Section, usize)>,
    outlines: HashMap<&'a str, Vec<Nesting>>,
}

impl<'a> Cues<'a> {
    pub fn of(project: &'a Project) -> Self {
        let (mut ways_in, mut outlines) = (HashMap::new(), HashMap::new());
        for section in project.all::<Dialogue>().flat_map(|(_, dialogue)| &dialogue.sections) {
            outlines.insert(&*section.id, outline(&section.rows));
            for (at, row) in section.rows.iter().enumerate() {
                if let Some(to) = row.is.destination().and_then(|to| to.section()).filter(|to| *to != section.head()) {
                    ways_in.entry(&**to).or_insert((&**section, at));
                }
            }
        }
        Self { ways_in, outlines }
    }

    /// A line or a choice that can come just before a row. At the start of a section, it is from one that leads there.
    pub fn before(&self, section: &'a Section, at: usize) -> Option<&'a Statement> {
        self.within(section, at).or_else(|| {
            let (earlier, at) = self.ways_in.get(&**section.head())?;
            self.within(earlier, *at)
        })
    }

    fn within(&self, section: &'a Section, mut at: usize) -> Option<&'a Statement> {
        let nestings = self.outlines.get(&*section.id).filter(|it| it.len() == section.rows.len())?;
        loop {
            // The other members of its own group of choices or branches never play before it.
            let Nesting { parent, first, .. } = nestings[at];
            let mut earlier = first;
            while earlier > parent.map_or(0, |parent| parent + 1) {
                earlier -= 1;
                match &section.rows[earlier].is {
                    said if said.line().is_some() => return Some(said),
                    // Nor does a branch that leaves.
                    Statement::Jump(_) | Statement::Return | Statement::End if nestings[earlier].parent != parent => {
                        earlier = nestings[earlier].parent?;
                    }
                    _ => {}
                }
            }
            at = parent?;
            if section.rows[at].is.line().is_some() {
                return Some(&section.rows[at].is);
            }
        }
    }
}
