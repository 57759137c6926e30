//! Tells which effects and conditions some projects leave out.

use std::collections::BTreeSet;

use throughline_schemas::Project;
use throughline_schemas::content::{Condition, Effect};
use throughline_schemas::reflect::Reflect;
use throughline_schemas::site::Site;

use super::vocabulary::variants;

pub struct Coverage {
    pub missing: BTreeSet<String>,
}

/// Such as `Effect::PickUp`. `None` for what is neither an effect nor a condition.
fn name(value: &dyn Reflect) -> Option<String> {
    let variant = value.shape().record()?.name;
    if value.downcast::<Effect>().is_some() {
        Some(format!("Effect::{variant}"))
    } else {
        value.downcast::<Condition>().map(|_| format!("Condition::{variant}"))
    }
}

impl Coverage {
    pub fn of_nothing() -> Self {
        let mut missing = BTreeSet::new();
        missing.extend(variants::<Effect>().iter().map(|it| name(it).unwrap()));
        missing.extend(variants::<Condition>().iter().map(|it| name(it).unwrap()));
        Self { missing }
    }

    pub fn add(&mut self, project: &Project) {
        let mut open = Vec::from_iter(project.assets.keys().map(|file| project.at(&Site::of(file)).unwrap()));
        while let Some(value) = open.pop() {
            if let Some(name) = name(value) {
                self.missing.remove(&name);
            }
            open.extend(value.children().map(|(_, child)| child));
        }
    }
}

#[test]
fn the_default_seeds_use_every_effect_and_every_condition() {
    let mut coverage = Coverage::of_nothing();
    assert!(coverage.missing.contains("Effect::PickUp") && coverage.missing.contains("Condition::Not"));
    for seed in 0..super::PROJECTS {
        coverage.add(&super::project(seed).1);
    }
    assert_eq!(coverage.missing, BTreeSet::new());
}
