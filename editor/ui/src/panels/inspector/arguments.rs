//! The form for the arguments of a prefab, a rule set or a script: a row for each parameter, given or not.

use egui::Ui;
use throughline_document::edits::arguments::{as_expression, editing};
use throughline_schemas::content::{Expression, TypedArgument, TypedParameter, TypedValue};
use throughline_schemas::reflect::{Change, Reflect};
use throughline_schemas::site::{Site, Step};

use super::form::Form;
use crate::action::{Action, Edit};
use crate::theme::icon;
use crate::widgets::{icon_button, named, sentence};

impl Form<'_, '_> {
    pub fn arguments(&mut self, ui: &mut Ui, list: &Site, given: &[TypedArgument]) {
        let project = self.cx.project;
        let callee = self.cx.analysis.names().callee(project, &list.parent());
        let parameters = callee.and_then(|it| project.get::<Vec<TypedParameter>>(&it.join("parameters")));
        let parameters = parameters.map_or(&[][..], Vec::as_slice);
        let position_of = |parameter: &TypedParameter| given.iter().position(|it| it.parameter == parameter.id);

        self.problems_at(ui, list);
        // One that is not given yet is edited as if it lay beyond the list's end.
        let mut beyond = given.len()..;
        for parameter in parameters {
            let Some(position) = position_of(parameter).or_else(|| beyond.next()) else { continue };
            let first = self.cx.actions.len();
            self.argument(ui, list, parameter, position, given.get(position));
            let actions = self.cx.actions.split_off(first).into_iter();
            self.cx.actions.extend(actions.map(|action| match action {
                Action::Inspect(mut site) if position > given.len() && list.contains(&site) => {
                    site.path[list.path.len()] = given.len().into();
                    Action::Inspect(site)
                }
                other => other.map_edit(|edit| giving(edit, list, parameter, position)),
            }));
        }
        for (index, stray) in given.iter().enumerate() {
            if parameters.iter().all(|it| position_of(it) != Some(index)) {
                self.card(ui, &list.join(index), stray, index, given.len());
            }
        }
    }

    fn argument(
        &mut self,
        ui: &mut Ui,
        list: &Site,
        parameter: &TypedParameter,
        position: usize,
        given: Option<&TypedArgument>,
    ) {
        let (value, site) = (given.map_or(&parameter.default, |it| &it.value), list.join(position).join("value"));
        let Some(payload) = value.child(0) else { return };
        let (label, field) = (sentence(&parameter.id), site.join(Step::PAYLOAD));
        let alias = (field.clone(), egui::Id::new((list, &*parameter.id)), format!("{} {label}", self.name(list)));
        self.aliases.push(alias);
        self.value(ui, &field, payload, Some(&label), &parameter.notes, &mut |form, ui| {
            let name = form.name(&field);
            if given.is_some()
                && named(icon_button(ui, icon::ARROW_U_UP_LEFT, "Use the default"), &format!("Reset {name}")).clicked()
            {
                form.change(format!("Reset {label}"), list, Change::Remove(position));
            }
            if let Some(text) =
                as_expression(value).filter(|_| !matches!(value, TypedValue::Expression(_) | TypedValue::Words(_)))
                && named(
                    icon_button(ui, icon::FUNCTION, "Work it out by an expression"),
                    &format!("Expression for {name}"),
                )
                .clicked()
            {
                let site = site.clone();
                form.cx.edit("Use an expression", move |draft| {
                    draft.get_mut(&site).map(|it| *it = TypedValue::Expression(Expression(text)))
                });
            }
        });
        self.aliases.pop();
        self.problems_at(ui, &site);
    }
}

fn giving(Edit { label, apply }: Edit, list: &Site, parameter: &TypedParameter, position: usize) -> Edit {
    let (list, parameter) = (list.clone(), parameter.clone());
    Edit::new(label, move |draft| editing(draft, &list, (&parameter, position), apply))
}
