//! Gives each declared piece of state its slot.

use throughline_schemas::content::{Declarations, Scope, ValueType, Variable, VariableType};
use throughline_schemas::site::Site;

use super::{Compiler, entries};
use crate::Value;
use crate::program::{Domain, Role};

impl Compiler<'_> {
    pub fn declarations(&mut self) {
        for (site, declarations) in self.project.all::<Declarations>() {
            for (site, variable) in entries(&site, "variables", &declarations.variables) {
                self.variable(variable, &site.join("holds"));
            }
            for tag in &declarations.tags {
                let slot = self.new_slot(tag.id.shared(), Role::Tag, tag.scope, Domain::Bool, false.into());
                self.program.tags.push(slot);
            }
            for item in &declarations.items {
                let slot =
                    self.new_slot(item.id.shared(), Role::Item, Scope::Player, Domain::Int(0, i64::MAX), 0.into());
                self.program.items.push(slot);
            }
            for (site, function) in entries(&site, "functions", &declarations.functions) {
                let usable =
                    matches!(function.returns, ValueType::Bool | ValueType::Int | ValueType::Number | ValueType::Text);
                self.require(usable, site.join("returns"), "a function returns true or false, a number or text");
                self.program.functions.push(function.clone());
            }
            for (site, shake) in entries(&site, "shakes", &declarations.shakes) {
                self.require_duration(shake.fade_out, site.join("fade_out"));
                self.program.shakes.push(shake.clone());
            }
            for script in &declarations.scripts {
                self.program.scripts.push(script.clone());
            }
        }
    }

    fn variable(&mut self, variable: &Variable, site: &Site) {
        let mut enumeration = None;
        let (domain, initial): (_, Value) = match &variable.holds {
            VariableType::Bool { default } => (Domain::Bool, (*default).into()),
            VariableType::Text { default } => (Domain::Text, default.as_str().into()),
            VariableType::Int { default, min, max } => {
                (Domain::Int(min.unwrap_or(i64::MIN), max.unwrap_or(i64::MAX)), (*default).into())
            }
            VariableType::Number { default, min, max } => {
                (Domain::Number(min.unwrap_or(f64::MIN), max.unwrap_or(f64::MAX)), (*default).into())
            }
            VariableType::Enum { of, default } => {
                enumeration = self.resolve(of, &site.join("of"));
                enumeration.and_then(|_| self.resolve(default, &site.join("default")));
                let cases = enumeration.and_then(|index| self.content(index)).map_or(&[][..], |it| &it.cases);
                (Domain::Cases(cases.iter().map(|case| case.id.shared()).collect()), (**default).into())
            }
        };
        let in_range = match (&domain, &initial) {
            (Domain::Int(min, max), Value::Int(default)) => (min..=max).contains(&default),
            (Domain::Number(min, max), Value::Number(default)) => (min..=max).contains(&default),
            _ => true,
        };
        self.require(in_range, site.join("default"), "the default must lie between the min and the max");

        let slot = self.new_slot(variable.id.shared(), Role::Variable, variable.scope, domain, initial);
        self.program.variables.push(slot);
        self.program.enum_slots.extend(enumeration.map(|enumeration| (slot, enumeration)));
    }
}
