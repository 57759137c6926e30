//! Writes a rule set out where it is used, with that use's arguments.

use throughline_schemas::content::{Effect, RuleSet, TypedArgument};
use throughline_schemas::id::{Id, Kind};
use throughline_schemas::problem::Code;
use throughline_schemas::site::Site;

use super::arguments::{Argument, Call, Given};
use super::{Compiler, entries};
use crate::program::{Expr, Ix, Op};

const MOST_DEPTH: usize = 16;
/// Rule sets that each use the next a few times would otherwise never be written out.
const MOST_USES: usize = 200_000;

impl<'a> Compiler<'a> {
    pub fn apply(&mut self, id: &Id<RuleSet>, arguments: &[TypedArgument], site: &Site) -> Option<Op> {
        match self.parameter(Some(Kind::RuleSet), id, site) {
            Some(Argument::Effects(list, depth)) => return self.apply_given(&list, depth, site),
            Some(Argument::Missing) => return None,
            Some(_) => {
                let message = "this is a condition, where a list of effects is needed";
                return self.report(Code::TYPE_MISMATCH, site.join("rule_set"), message);
            }
            None => {}
        }
        let (rule_set, given) = self.named_with(id, arguments, site)?;
        self.apply_with(rule_set, given, site)
    }

    pub fn meets(&mut self, id: &Id<RuleSet>, arguments: &[TypedArgument], site: &Site) -> Option<Expr> {
        if let Some(given) = self.condition_parameter(id, &site.join("rule_set")) {
            return given;
        }
        let (rule_set, given) = self.named_with(id, arguments, site)?;
        self.meets_with(rule_set, given, site)
    }

    fn named_with(
        &mut self,
        id: &Id<RuleSet>,
        arguments: &[TypedArgument],
        site: &Site,
    ) -> Option<(Ix<RuleSet>, Given)> {
        let rule_set = self.resolve(id, &site.join("rule_set"))?;
        Some((rule_set, self.given(&self.content(rule_set)?.parameters, arguments, &site.join("arguments"))))
    }

    pub fn apply_with(&mut self, rule_set: Ix<RuleSet>, given: Given, caller: &Site) -> Option<Op> {
        self.within(rule_set, given, Some(caller), |compiler, content, site| {
            let test = conditions(compiler, content, site);
            let effects = compiler.effects(&content.effects, &site.join("effects"));
            Op::If(test, effects, compiler.effects(&content.rejected, &site.join("rejected")))
        })
    }

    pub fn meets_with(&mut self, rule_set: Ix<RuleSet>, given: Given, caller: &Site) -> Option<Expr> {
        self.within(rule_set, given, Some(caller), conditions)
    }

    /// Compiles something of a rule set while its parameters have values.
    pub fn within<T>(
        &mut self,
        rule_set: Ix<RuleSet>,
        given: Given,
        caller: Option<&Site>,
        compile: impl FnOnce(&mut Self, &'a RuleSet, &Site) -> T,
    ) -> Option<T> {
        let (site, content) = (self.site_of(rule_set).clone(), self.content(rule_set)?);
        if let Some(caller) = caller {
            if self.scopes.calls.iter().any(|call| call.rule_set == site.file) {
                return self.report(Code::CYCLE, caller.clone(), format!("`{}` would use itself", content.id));
            }
            self.count_use(caller)?;
        }
        // A default may use a rule set too.
        self.scopes.calls.push(Call { rule_set: site.file.clone(), caller: caller.cloned(), arguments: [].into() });
        self.scopes.calls.last_mut()?.arguments = self.complete(&content.parameters, &site, given, caller);
        let compiled = compile(self, content, &site);
        self.scopes.calls.pop();
        Some(compiled)
    }

    /// Applies the effects that were given to a parameter. The names in them mean what they did where they were given.
    fn apply_given(&mut self, list: &Site, depth: usize, site: &Site) -> Option<Op> {
        self.count_use(site)?;
        let effects = self.project.get::<Vec<Effect>>(list)?;
        let inner = self.scopes.calls.split_off(depth.min(self.scopes.calls.len()));
        let ops = self.effects(effects, list);
        self.scopes.calls.extend(inner);
        Some(Op::If(Expr::constant(true), ops, Vec::new()))
    }

    fn count_use(&mut self, site: &Site) -> Option<()> {
        self.scopes.written_out += 1;
        let limits = || format!("rule sets can be used at most {MOST_DEPTH} deep, and {MOST_USES} times in all");
        match self.scopes.written_out {
            // It has been said.
            count if count > MOST_USES + 1 => None,
            count if count > MOST_USES || self.scopes.calls.len() >= MOST_DEPTH => {
                self.report(Code::INVALID_VALUE, site.clone(), limits())
            }
            _ => Some(()),
        }
    }
}

fn conditions(compiler: &mut Compiler, content: &RuleSet, site: &Site) -> Expr {
    let conditions = entries(site, "conditions", &content.conditions);
    Expr::All(conditions.filter_map(|(site, condition)| compiler.condition(condition, &site)).collect())
}
