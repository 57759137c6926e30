//! Compiles the game's commands, and the effects that call them.

use throughline_schemas::content::{self, Declarations, Operand, TypedArgument, TypedValue, ValueType};
use throughline_schemas::id::{Id, Kind};
use throughline_schemas::problem::Code;
use throughline_schemas::site::Site;

use super::arguments::Argument;
use super::calls::wrong_count;
use super::{Compiler, entries, operands};
use crate::Value;
use crate::program::{Expr, Ix, Op, Script};

pub fn compile(compiler: &mut Compiler) {
    for (site, declarations) in compiler.project.all::<Declarations>() {
        for (site, script) in entries(&site, "scripts", &declarations.scripts) {
            let (mut takes, mut parameters) = (script.takes.clone(), Vec::new());
            for (site, parameter) in entries(&site, "parameters", &script.parameters) {
                let is_a_value = !matches!(parameter.default, TypedValue::Effects(_) | TypedValue::Condition(_));
                compiler.require(is_a_value, site.join("default"), "the game can be given only values and ids");
                takes.push(parameter.default.value_type().unwrap_or(ValueType::Text));
            }
            let is_sound = |it: &content::TypedParameter| it.default.kind() != Some(Kind::RuleSet);
            let declared = if script.parameters.iter().all(is_sound) { &script.parameters[..] } else { &[] };
            for (parameter, default) in compiler.complete(declared, &site, Vec::new(), None).iter() {
                let value = if let Some(Expr::Constant(value)) = passed(default) { Some(value) } else { None };
                parameters.push((parameter.id.shared(), value));
            }
            let sets = entries(&site, "sets", &script.sets).filter_map(|(site, it)| compiler.resolve_slot(it, &site));
            let compiled = Script { id: script.id.shared(), takes, parameters, sets: sets.collect() };
            compiler.program.declared.scripts.push(compiled);
        }
    }
}

/// The game gets an id as text.
fn passed(argument: &Argument) -> Option<Expr> {
    match argument {
        Argument::Value(expr, _) => Some(expr.clone()),
        Argument::Id(Kind::Object, id) => Some(Expr::Constant(Value::Object(id.clone()))),
        Argument::Id(_, id) => Some(Expr::Constant(Value::Text(id.clone()))),
        Argument::Effects(..) | Argument::Missing => None,
    }
}

pub fn compile_call(
    compiler: &mut Compiler,
    script: &Id<content::Script>,
    unnamed: &[Operand],
    with: &[TypedArgument],
    site: &Site,
) -> Option<Op> {
    let index = compiler.resolve(script, &site.join("script"))?;
    let content::Script { takes, parameters, .. } = compiler.content(index)?;
    if takes.len() != unnamed.len() {
        return compiler.report(
            Code::TYPE_MISMATCH,
            site.join("arguments"),
            wrong_count(script, takes.len(), unnamed.len()),
        );
    }
    let operands = entries(site, "arguments", unnamed).zip(takes);
    let unnamed =
        Vec::from_iter(operands.map(|((site, it), wanted)| operands::compile_operand(compiler, it, &site, *wanted)));
    let given = compiler.given(parameters, with, &site.join("with"));
    call_with(compiler, index, unnamed.into_iter().collect::<Option<_>>()?, given, site)
}

pub fn call_with(
    compiler: &mut Compiler,
    script: Ix<content::Script>,
    mut values: Vec<Expr>,
    given: Vec<(usize, Argument)>,
    caller: &Site,
) -> Option<Op> {
    let (owner, declared) = (compiler.site_of(script).clone(), &compiler.content(script)?.parameters);
    for (_, argument) in compiler.complete(declared, &owner, given, Some(caller)).iter() {
        values.push(passed(argument)?);
    }
    Some(Op::Script(script, values))
}
