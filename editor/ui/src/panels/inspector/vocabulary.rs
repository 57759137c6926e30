//! What an effect or a condition can be: one of ours, or one of the project's rule sets and scripts.

use egui::Ui;
use throughline_document::Draft;
use throughline_document::edits::timeline::start_unseen;
use throughline_schemas::content::{Condition, Effect, Look, Object, RuleSet, Script, TypedParameter, TypedValue};
use throughline_schemas::id::Kind;
use throughline_schemas::reflect::{Change, Record, Reflect};
use throughline_schemas::site::Site;

use super::form::Form;
use crate::theme::{icon, kind_icon, palette};
use crate::widgets::{Choice, sentence, variant_title};

#[derive(PartialEq)]
pub enum Word {
    Variant(usize),
    Effect(Effect),
    Condition(Condition),
}

impl Word {
    pub fn write(self, draft: &mut Draft, site: &Site) -> Option<()> {
        match self {
            Self::Variant(variant) => {
                draft.change(site, Change::Variant(variant))?;

                if draft.get(site) == Some(&Look::Fade)
                    && let Some(object) = draft.get_mut::<Object>(&site.parent())
                {
                    start_unseen(object);
                }
                Some(())
            }
            Self::Effect(effect) => draft.get_mut(site).map(|it| *it = effect),
            Self::Condition(condition) => draft.get_mut(site).map(|it| *it = condition),
        }
    }

    fn apply(id: &str) -> Self {
        Self::Effect(Effect::Apply { rule_set: id.into(), arguments: Vec::new() })
    }

    fn meets(id: &str) -> Self {
        Self::Condition(Condition::Meets { rule_set: id.into(), arguments: Vec::new() })
    }
}

/// What a choice is called where it is made.
pub fn title(value: &dyn Reflect, variant: &str) -> String {
    match value.downcast::<Condition>() {
        Some(Condition::All(parts)) if parts.is_empty() => "Always".into(),
        _ => rule_set_of(value).map_or_else(|| variant_title(variant), sentence),
    }
}

/// The rule set that an effect or a condition goes by the name of.
pub fn rule_set_of(value: &dyn Reflect) -> Option<&str> {
    match (value.downcast::<Effect>(), value.downcast::<Condition>()) {
        (Some(Effect::Apply { rule_set, .. }), _) | (_, Some(Condition::Meets { rule_set, .. })) => {
            Some(&**rule_set).filter(|id| !id.is_empty())
        }
        _ => None,
    }
}

impl Form<'_, '_> {
    /// The project's own come first.
    pub fn words(&self, ui: &Ui, site: &Site, variants: &[Record]) -> Vec<Choice<Word>> {
        let (project, names, palette) = (self.cx.project, self.cx.analysis.names(), palette(ui));
        let has = |variant| variants.iter().any(|it| it.name == variant);
        let (is_effect, is_condition) = (has("Apply"), has("Meets"));
        let mut words = Vec::new();
        let mut offer = |kind, id: &str, notes: &str, word| {
            let remark = notes.lines().next().map_or_else(|| format!("Your {}", Kind::noun(kind)), String::from);
            words.push(Choice::new(kind_icon(kind), palette.kind(kind), sentence(id), word).remark(remark));
        };

        let scope = names.scope(project, site);
        for it in scope.iter().filter_map(|it| project.get::<Vec<TypedParameter>>(&it.join("parameters"))).flatten() {
            match it.default {
                TypedValue::Effects(_) if is_effect => {
                    offer(Kind::TypedParameter, &it.id, &it.notes, Word::apply(&it.id))
                }
                TypedValue::Condition(_) if is_condition => {
                    offer(Kind::TypedParameter, &it.id, &it.notes, Word::meets(&it.id))
                }
                _ => {}
            }
        }
        for (_, it) in project.all::<RuleSet>().filter(|(own, _)| !own.contains(site)) {
            if is_effect && !it.effects.is_empty() {
                offer(Kind::RuleSet, &it.id, &it.notes, Word::apply(&it.id));
            } else if is_condition && !it.conditions.is_empty() {
                offer(Kind::RuleSet, &it.id, &it.notes, Word::meets(&it.id));
            }
        }
        let scripts = names.all(&Kind::Script.into()).iter().filter_map(|it| project.get::<Script>(&it.site));
        for it in scripts.filter(|_| is_effect) {
            let call = Effect::CallScript { script: it.id.clone(), arguments: Vec::new(), with: Vec::new() };
            offer(Kind::Script, &it.id, &it.notes, Word::Effect(call));
        }

        let ours = variants.iter().enumerate();
        words.extend(ours.map(|(index, it)| {
            Choice::new(icon::DOT, palette.weak, variant_title(it.name), Word::Variant(index)).remark(it.docs)
        }));
        words
    }
}
