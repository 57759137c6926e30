//! Compiles what effects are given: literals, parameters, and the arguments of scripts and timelines.

use throughline_schemas::content::{Argument, Literal, Object, Operand, Timeline, ValueType};
use throughline_schemas::id::{Id, Named};
use throughline_schemas::problem::Code;
use throughline_schemas::site::{Site, Step};

use super::expression::Type;
use super::{Compiler, entries};
use crate::Value;
use crate::program::{Call, Expr};

pub fn resolve_parameter<T: Named>(compiler: &mut Compiler, id: &Id<T>, site: &Site) -> Option<(usize, ValueType)> {
    let position = compiler.resolve(id, site)?.position();
    let namespace = compiler.program.names.namespace_of_reference(compiler.project, site, T::KIND);
    Some((position, compiler.parameter_type(&namespace, position)?))
}

pub fn resolve_object_parameter<T: Named>(compiler: &mut Compiler, id: &Id<T>, site: &Site) -> Option<usize> {
    let (position, found) = resolve_parameter(compiler, id, site)?;
    require_type(compiler, found, ValueType::Object, site)?;
    Some(position)
}

pub fn require_type(compiler: &mut Compiler, found: ValueType, wanted: ValueType, site: &Site) -> Option<()> {
    let (found, wanted) = (Type::Plain(found), Type::Plain(wanted));
    if found.fits(wanted) {
        Some(())
    } else {
        compiler.report(Code::TYPE_MISMATCH, site.clone(), compiler.mismatch(found, wanted))
    }
}

pub fn compile_literal(compiler: &mut Compiler, literal: &Literal, site: &Site) -> Option<Value> {
    if let Literal::Object(object) = literal
        && !object.is_empty()
    {
        let object = compiler.resolve(object, &site.join(Step::PAYLOAD))?;
        compiler.program.timelines.passed.insert(object);
        return Some(Value::Object(compiler.program.id(object)));
    }
    Some(Value::from_literal(literal))
}

pub fn compile_operand(compiler: &mut Compiler, operand: &Operand, site: &Site, wanted: ValueType) -> Option<Expr> {
    let payload = &site.join(Step::PAYLOAD);
    match operand {
        Operand::Value(literal) => {
            require_type(compiler, literal.value_type(), wanted, payload)?;
            compile_literal(compiler, literal, payload).map(Expr::Constant)
        }
        Operand::Expression(expression) => compiler.expression(expression, payload, Type::Plain(wanted)),
        Operand::Source => {
            compiler.program.timelines.passes_source = true;
            require_type(compiler, ValueType::Object, wanted, site)?;
            Some(Expr::Source)
        }
    }
}

pub fn compile_call(
    compiler: &mut Compiler,
    timeline: &Id<Timeline>,
    root: &Option<Id<Object>>,
    arguments: &[Argument],
    site: &Site,
) -> Option<Call> {
    let root = compiler.resolve_optional(root, &site.join("root"));
    let timeline = compiler.resolve(timeline, &site.join("timeline"))?;
    let arguments = entries(site, "arguments", arguments)
        .filter_map(|(site, argument)| compile_argument(compiler, &argument.parameter, &argument.value, &site));
    Some(Call { timeline, root, arguments: arguments.collect() })
}

pub fn compile_argument<T: Named>(
    compiler: &mut Compiler,
    parameter: &Id<T>,
    value: &Operand,
    site: &Site,
) -> Option<(usize, Expr)> {
    let (position, wanted) = resolve_parameter(compiler, parameter, &site.join("parameter"))?;
    Some((position, compile_operand(compiler, value, &site.join("value"), wanted)?))
}
