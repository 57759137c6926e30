//! Gives each declared piece of state its slot.

use throughline_schemas::content::{Declarations, Scope, ValueType, Variable, VariableType};
use throughline_schemas::site::Site;

use super::{Compiler, entries, operands};
use crate::Value;
use crate::program::{Domain, Role};

pub fn compile(compiler: &mut Compiler) {
    for (site, declarations) in compiler.project.all::<Declarations>() {
        for (site, variable) in entries(&site, "variables", &declarations.variables) {
            compile_variable(compiler, variable, &site.join("holds"));
            if variable.set_before_play {
                let site = site.join("set_before_play");
                compiler.require(
                    variable.scope == Scope::World,
                    site,
                    "only the world's variables are set before play",
                );
            }
        }
        for ending in declarations.endings.iter().filter(|ending| ending.loss) {
            let ending = compiler.program.find(&ending.id);
            compiler.program.declared.losses.extend(ending);
        }
        for tag in &declarations.tags {
            let slot = compiler.new_slot(tag.id.shared(), Role::Tag, tag.scope, Domain::Bool, false.into());
            compiler.program.declared.tags.push(slot);
            compiler.program.declared.set_by_game.extend(tag.set_by_game.then_some(slot));
        }
        for item in &declarations.items {
            let slot =
                compiler.new_slot(item.id.shared(), Role::Item, Scope::Player, Domain::Int(0, i64::MAX), 0.into());
            compiler.program.declared.items.push(slot);
            compiler.program.declared.set_by_game.extend(item.set_by_game.then_some(slot));
            compiler.program.declared.item_contents.push(item.clone());
        }
        for (site, function) in entries(&site, "functions", &declarations.functions) {
            let usable =
                matches!(function.returns, ValueType::Bool | ValueType::Int | ValueType::Number | ValueType::Text);
            compiler.require(usable, site.join("returns"), "a function returns true or false, a number or text");
            if let Some(stand_in) = &function.stand_in {
                operands::require_type(compiler, stand_in.value_type(), function.returns, &site.join("stand_in"));
            }
            compiler.program.declared.functions.push(function.clone());
        }
        for (site, shake) in entries(&site, "shakes", &declarations.shakes) {
            compiler.require_duration(shake.fade_out, site.join("fade_out"));
            compiler.program.declared.shakes.push(shake.clone());
        }
    }
}

fn compile_variable(compiler: &mut Compiler, variable: &Variable, site: &Site) {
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
            enumeration = compiler.resolve(of, &site.join("of"));
            enumeration.and_then(|_| compiler.resolve(default, &site.join("default")));
            let cases = enumeration.and_then(|index| compiler.content(index)).map_or(&[][..], |it| &it.cases);
            (Domain::Cases(cases.iter().map(|case| case.id.shared()).collect()), (**default).into())
        }
    };
    let in_range = match (&domain, &initial) {
        (Domain::Int(min, max), Value::Int(default)) => (min..=max).contains(&default),
        (Domain::Number(min, max), Value::Number(default)) => (min..=max).contains(&default),
        _ => true,
    };
    compiler.require(in_range, site.join("default"), "the default must lie between the min and the max");

    let slot = compiler.new_slot(variable.id.shared(), Role::Variable, variable.scope, domain, initial);
    compiler.program.declared.variables.push(slot);
    compiler.program.declared.set_by_game.extend(variable.set_by_game.then_some(slot));
    let is_a_setting = variable.set_before_play && variable.scope == Scope::World;
    compiler.program.declared.set_before_play.extend(is_a_setting.then_some(slot));
    compiler.program.declared.enum_slots.extend(enumeration.map(|enumeration| (slot, enumeration)));
}
