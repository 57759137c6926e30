//! Compiles parts: their sensors, actions, plugs and sockets.

use throughline_schemas::content::{
    self, Condition, Effect, Expression, PlugSource, PortType, Scope, Sense, ValueType, Variable,
};
use throughline_schemas::expression::Operator;
use throughline_schemas::id::Id;
use throughline_schemas::problem::Code;
use throughline_schemas::site::{Site, Step};

use super::expression::{BOOL, NUMBER, Type, Typed};
use super::{Compiler, entries, entries_at};
use crate::Value;
use crate::program::{Action, Aim, Domain, Expr, Ix, Need, Op, Part, Plug, Resource, Sensor, Slot, Socket};

impl Compiler<'_> {
    pub fn parts(&mut self) {
        for (position, (site, part)) in self.project.all::<content::Part>().enumerate() {
            let index = Ix::new(position);
            let compiled = Part {
                sensors: entries(&site, "sensors", &part.sensors)
                    .map(|(site, it)| self.sensor(it, index, &site))
                    .collect(),
                actions: entries(&site, "actions", &part.actions)
                    .map(|(site, it)| self.action(it, index, &site))
                    .collect(),
                plugs: entries(&site, "plugs", &part.plugs).map(|(site, it)| self.plug(it, &site)).collect(),
                sockets: entries(&site, "sockets", &part.sockets)
                    .map(|(site, it)| self.own_socket(it, &site))
                    .collect(),
            };
            self.program.parts.push(compiled);
        }
    }

    /// As `noting`, for what an agent goes by: it has to think again when any of that changes.
    pub fn watching<T>(&mut self, site: &Site, compile: impl FnOnce(&mut Self) -> T) -> T {
        self.noting(site, |this| {
            let compiled = compile(this);
            let rolls_or_asks =
                this.access.reads.iter().any(|it| matches!(it, Resource::Chance | Resource::Function(_)));
            this.require(
                !rolls_or_asks,
                site.clone(),
                "this is worked out many times over, so it cannot roll dice or ask the game: use a fact",
            );
            this.program.watched.extend(&this.access.reads);
            compiled
        })
    }

    pub fn fact(&mut self, id: &Id<Variable>, site: &Site) -> Option<Ix<Variable>> {
        let variable = self.resolve(id, site)?;
        let is_fact = self.content(variable)?.scope == Scope::Agent;
        self.require(is_fact, site.clone(), "this must be a fact: a variable with the scope `Agent`").map(|()| variable)
    }

    pub fn number(&mut self, expression: &Expression, site: &Site) -> Expr {
        self.watching(site, |this| this.expression(expression, site, NUMBER)).unwrap_or(Expr::constant(1))
    }

    fn sensor(&mut self, sensor: &content::Sensor, part: Ix<content::Part>, site: &Site) -> Ix<content::Sensor> {
        let sets = self.noting(site, |this| {
            let slot = this.fact(&sensor.fact, &site.join("fact")).map(|fact| this.write(fact))?;
            Some((slot, this.expression(&sensor.to, &site.join("to"), this.slot_type(slot)?)?))
        });
        self.require(sensor.lasts > Default::default(), site.join("lasts"), "what is sensed must last for some time");
        let (field, is_sound) = match sensor.sense {
            Sense::Camera { range, .. } if range <= 0.0 => ("range", false),
            Sense::Camera { cone, .. } => ("cone", cone > 0.0 && cone <= 360.0),
            Sense::Microphone { radius, .. } => ("radius", radius > 0.0),
            Sense::Other => ("", true),
        };
        self.require(is_sound, site.join("sense").join(field), "this must be more than 0, and a cone at most 360");
        let compiled = Sensor { content: sensor.clone(), cause: self.cause(site), part, sets };
        self.program.sensors.push(compiled)
    }

    /// Takes conditions apart at each `and`, so that the planner can tell which piece is lacking.
    pub fn needs(&mut self, conditions: &[Condition], site: &Site) -> Vec<Need> {
        let mut needs = Vec::new();
        for (site, condition) in entries_at(site, conditions) {
            let mut pending =
                vec![self.watching(&site, |this| this.condition(condition, &site)).unwrap_or(Expr::constant(false))];
            while let Some(expr) = pending.pop() {
                if let Expr::All(parts) = expr {
                    pending.extend(parts.into_iter().rev());
                    continue;
                }
                let (literal, reads) = (literal(&expr), self.program.slots_in(&expr));
                let names = || Vec::from_iter(reads.iter().map(|slot| &*self.program.slots[*slot].name)).join(", ");
                let words = match (literal, condition) {
                    (Some((_, wanted)), _) => format!("{}{}", if wanted { "" } else { "not " }, names()),
                    (None, Condition::Expression(text)) => text.0.clone(),
                    (None, _) => format!("the condition at {site}"),
                };
                needs.push(Need { expr, literal, reads, words: words.into(), cause: self.cause(&site) });
            }
        }
        needs
    }

    /// A claim about the world does not change it, so only those about the agent's own facts count as written.
    fn claims(&mut self, effects: &[Effect], site: &Site) -> Vec<(Ix<Slot>, Expr)> {
        let claim = |(site, effect): (Site, &Effect)| {
            let op = self.watching(&site, |this| {
                let op = this.noted_effect(effect, site.clone());
                this.access
                    .writes
                    .retain(|it| matches!(it, Resource::Slot(slot) if this.program.slots[*slot].scope == Scope::Agent));
                op
            });
            match op? {
                Op::Set(slot, value) if !matches!(self.program.slots[slot].domain, Domain::Text) => Some((slot, value)),
                _ => self.report(
                    Code::INVALID_VALUE,
                    site,
                    "a claim sets something that is true or false, a number or a case",
                ),
            }
        };
        entries_at(site, effects).filter_map(claim).collect()
    }

    fn action(&mut self, action: &content::Action, part: Ix<content::Part>, site: &Site) -> Ix<content::Action> {
        let (cost, target) = (self.number(&action.cost, &site.join("cost")), site.join("target").join(Step::PAYLOAD));
        let is_negative = matches!(&cost, Expr::Binary(Operator::Subtract, sides)
            if matches!(&**sides, [Expr::Constant(a), Expr::Constant(b)] if a.as_number() < b.as_number()));
        self.require(!is_negative, site.join("cost"), "a cost is never negative");
        self.require(action.range >= 0.0, site.join("range"), "a range is never negative");
        self.require_duration(action.duration, site.join("duration"));
        self.require(
            action.retry_after > Default::default(),
            site.join("retry_after"),
            "a failed action must be left out for some time",
        );
        let aim = self.noting(site, |this| match &action.target {
            content::Aim::Nothing => Some(Aim::Nothing),
            content::Aim::Goal => Some(Aim::Goal),
            content::Aim::Sensed(fact) => this.fact(fact, &target).map(|fact| Aim::Sensed(this.read(fact))),
            content::Aim::Object(object) => this.resolve(object, &target).map(Aim::Object),
        });
        let compiled = Action {
            id: action.id.shared(),
            cause: self.cause(site),
            part,
            needs: self.needs(&action.needs, &site.join("needs")),
            claims: self.claims(&action.claims, &site.join("claims")),
            cost,
            aim: aim.unwrap_or(Aim::Nothing),
            range: action.range,
            duration: action.duration,
            retry_after: action.retry_after,
            does: self.block(&action.does, &site.join("does")),
        };
        self.program.actions.push(compiled)
    }

    fn port_type(&self, of: &PortType) -> Option<Type> {
        Some(match of {
            PortType::Bool => BOOL,
            PortType::Number => NUMBER,
            PortType::Vector => Type::Plain(ValueType::Vector),
            PortType::Named(name) => Type::Enum(self.program.find(name)?),
        })
    }

    fn checked_port_type(&mut self, of: &PortType, site: &Site) -> Option<Type> {
        if let PortType::Named(name) = of {
            self.resolve(name, &site.join(Step::PAYLOAD))?;
        }
        self.port_type(of)
    }

    /// One of a part's sockets, as a name in an expression.
    pub fn socket(&self, part: &Site, position: usize) -> Option<Typed> {
        let part = self.project.get::<content::Part>(part)?;
        Some((
            Expr::Socket(self.program.find(&part.id)?, position),
            self.port_type(&part.sockets.get(position)?.takes)?,
        ))
    }

    fn plug(&mut self, plug: &content::Plug, site: &Site) -> Plug {
        let payload = site.join("from").join(Step::PAYLOAD);
        let value = self.watching(site, |this| {
            let wanted = this.checked_port_type(&plug.carries, &site.join("carries"))?;
            let (value, found) = match &plug.from {
                PlugSource::Expression(expression) => return this.expression(expression, &payload, wanted),
                PlugSource::Value(literal) => (Expr::Constant(this.literal(literal, &payload)?), literal.value_type()),
                PlugSource::Sensed(fact) => {
                    (this.fact(fact, &payload).map(|fact| Expr::Sighting(this.read(fact)))?, ValueType::Vector)
                }
            };
            let found = Type::Plain(found);
            if found.fits(wanted) {
                Some(value)
            } else {
                this.report(Code::TYPE_MISMATCH, payload.clone(), this.mismatch(found, wanted))
            }
        });
        Plug { id: plug.id.shared(), carries: plug.carries.clone(), value: value.unwrap_or(Expr::constant(false)) }
    }

    fn own_socket(&mut self, socket: &content::Socket, site: &Site) -> Socket {
        let idle = match self.checked_port_type(&socket.takes, &site.join("takes")) {
            Some(NUMBER) => Value::Number(0.0),
            Some(Type::Enum(of)) => Value::Text(
                self.content(of).and_then(|it| it.cases.first()).map(|it| it.id.shared()).unwrap_or_default(),
            ),
            Some(BOOL) | None => false.into(),
            Some(_) => Value::Vector([0.0; 3]),
        };
        Socket {
            id: socket.id.shared(),
            takes: socket.takes.clone(),
            idle,
            on_change: self.block(&socket.on_change, &site.join("on_change")),
        }
    }
}

fn literal(expr: &Expr) -> Option<(Ix<Slot>, bool)> {
    match expr {
        Expr::Slot(slot) => Some((*slot, true)),
        Expr::Not(inner) => literal(inner).map(|(slot, wanted)| (slot, !wanted)),
        Expr::Binary(Operator::Equal, sides) if let [flag, Expr::Constant(Value::Bool(truth))] = &**sides => {
            literal(flag).map(|(slot, wanted)| (slot, wanted == *truth))
        }
        _ => None,
    }
}
