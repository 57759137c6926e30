//! Compiles what effects are given: literals, parameters, and the arguments of scripts and timelines.

use throughline_schemas::content::{Argument, Literal, Object, Operand, Script, Timeline, ValueType};
use throughline_schemas::id::{Id, Named};
use throughline_schemas::problem::Code;
use throughline_schemas::site::{Site, Step};

use super::calls::wrong_count;
use super::expression::Type;
use super::{Compiler, entries};
use crate::Value;
use crate::program::{Call, Expr, Op};

impl Compiler<'_> {
    pub fn parameter<T: Named>(&mut self, id: &Id<T>, site: &Site) -> Option<(usize, ValueType)> {
        let position = self.resolve(id, site)?.position();
        let namespace = self.program.names.namespace_of_reference(self.project, site, T::KIND);
        Some((position, self.parameter_type(&namespace, position)?))
    }

    pub fn object_parameter<T: Named>(&mut self, id: &Id<T>, site: &Site) -> Option<usize> {
        let (position, found) = self.parameter(id, site)?;
        self.require_type(found, ValueType::Object, site).map(|()| position)
    }

    pub fn require_type(&mut self, found: ValueType, wanted: ValueType, site: &Site) -> Option<()> {
        let (found, wanted) = (Type::Plain(found), Type::Plain(wanted));
        if found.fits(wanted) {
            Some(())
        } else {
            self.report(Code::TYPE_MISMATCH, site.clone(), self.mismatch(found, wanted))
        }
    }

    pub fn literal(&mut self, literal: &Literal, site: &Site) -> Option<Value> {
        if let Literal::Object(object) = literal
            && !object.is_empty()
        {
            let object = self.resolve(object, &site.join(Step::PAYLOAD))?;
            self.program.passed.insert(object);
        }
        Some(Value::from_literal(literal))
    }

    pub fn operand(&mut self, operand: &Operand, site: &Site, wanted: ValueType) -> Option<Expr> {
        let payload = &site.join(Step::PAYLOAD);
        match operand {
            Operand::Value(literal) => {
                self.require_type(literal.value_type(), wanted, payload)?;
                self.literal(literal, payload).map(Expr::Constant)
            }
            Operand::Expression(expression) => self.expression(expression, payload, Type::Plain(wanted)),
            Operand::Source => {
                self.program.passes_source = true;
                self.require_type(ValueType::Object, wanted, site).map(|()| Expr::Source)
            }
        }
    }

    pub fn script(&mut self, script: &Id<Script>, arguments: &[Operand], site: &Site) -> Option<Op> {
        let index = self.resolve(script, &site.join("script"))?;
        let takes = self.program.scripts[index].takes.clone();
        if takes.len() != arguments.len() {
            return self.report(
                Code::TYPE_MISMATCH,
                site.join("arguments"),
                wrong_count(script, takes.len(), arguments.len()),
            );
        }
        let given = entries(site, "arguments", arguments).zip(takes);
        let compiled: Vec<_> = given.map(|((site, operand), wanted)| self.operand(operand, &site, wanted)).collect();
        Some(Op::Script(index, compiled.into_iter().collect::<Option<_>>()?))
    }

    pub fn call(
        &mut self,
        timeline: &Id<Timeline>,
        root: &Option<Id<Object>>,
        arguments: &[Argument],
        site: &Site,
    ) -> Option<Call> {
        let root = self.resolve_optional(root, &site.join("root"));
        let timeline = self.resolve_to_write(timeline, &site.join("timeline"))?;
        let arguments = entries(site, "arguments", arguments)
            .filter_map(|(site, argument)| self.argument(&argument.parameter, &argument.value, &site));
        Some(Call { timeline, root, arguments: arguments.collect() })
    }

    pub fn argument<T: Named>(&mut self, parameter: &Id<T>, value: &Operand, site: &Site) -> Option<(usize, Expr)> {
        let (position, wanted) = self.parameter(parameter, &site.join("parameter"))?;
        Some((position, self.operand(value, &site.join("value"), wanted)?))
    }
}
