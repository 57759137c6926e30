//! Compiles parts: their sensors, actions, plugs and sockets.

use throughline_schemas::content::{
    self, Condition, Effect, Expression, PlugSource, PortType, Scope, Sense, ValueType, Variable,
};
use throughline_schemas::expression::Operator;
use throughline_schemas::id::Id;
use throughline_schemas::problem::Code;
use throughline_schemas::site::{Site, Step};

use super::access::Recorder;
use super::expression::{BOOL, NUMBER, Type, Typed};
use super::{Compiler, entries, entries_at, operands};
use crate::Value;
use crate::program::{Action, Aim, Domain, Expr, Ix, Need, Op, Part, Plug, Sensor, Slot, Socket};

pub fn compile(compiler: &mut Compiler) {
    for (position, (site, part)) in compiler.project.all::<content::Part>().enumerate() {
        let index = Ix::new(position);
        let compiled = Part {
            sensors: entries(&site, "sensors", &part.sensors)
                .map(|(site, it)| compile_sensor(compiler, it, index, &site))
                .collect(),
            actions: entries(&site, "actions", &part.actions)
                .map(|(site, it)| compile_action(compiler, it, index, &site))
                .collect(),
            plugs: entries(&site, "plugs", &part.plugs).map(|(site, it)| compile_plug(compiler, it, &site)).collect(),
            sockets: entries(&site, "sockets", &part.sockets)
                .map(|(site, it)| compile_socket(compiler, it, &site))
                .collect(),
        };
        compiler.program.agents.parts.push(compiled);
    }
}

/// As `note`, for what an agent goes by: it has to think again when any of that changes.
fn watch(compiler: &mut Compiler, site: &Site, record: impl FnOnce(&mut Recorder)) {
    let Some(access) = compiler.note(site, record).cloned() else { return };
    let message = "this is worked out many times over, so it cannot roll dice or ask the game: use a fact";
    compiler.require(access.is_steady(), site.clone(), message);
    compiler.program.agents.watched.extend(access.reads);
}

fn watched(compiler: &mut Compiler, expr: Expr, site: &Site) -> Expr {
    watch(compiler, site, |recorder| recorder.expr(&expr));
    expr
}

pub fn resolve_fact(compiler: &mut Compiler, id: &Id<Variable>, site: &Site) -> Option<Ix<Slot>> {
    let slot = compiler.resolve_slot(id, site)?;
    let is_fact = compiler.program.slots[slot].scope == Scope::Agent;
    compiler.require(is_fact, site.clone(), "this must be a fact: a variable with the scope `Agent`")?;
    Some(slot)
}

pub fn compile_number(compiler: &mut Compiler, expression: &Expression, site: &Site) -> Expr {
    let number = compiler.expression(expression, site, NUMBER).unwrap_or(Expr::constant(1));
    watched(compiler, number, site)
}

fn compile_sensor(
    compiler: &mut Compiler,
    sensor: &content::Sensor,
    part: Ix<content::Part>,
    site: &Site,
) -> Ix<content::Sensor> {
    let fact = resolve_fact(compiler, &sensor.fact, &site.join("fact"));
    let sets = fact
        .and_then(|fact| Some((fact, compiler.expression(&sensor.to, &site.join("to"), compiler.slot_type(fact)?)?)));
    if let Some((fact, value)) = &sets {
        compiler.note(site, |recorder| recorder.assignment(*fact, value));
    }
    compiler.require(sensor.lasts > Default::default(), site.join("lasts"), "what is sensed must last for some time");
    let (field, is_sound) = match sensor.sense {
        Sense::Camera { range, .. } if range <= 0.0 => ("range", false),
        Sense::Camera { cone, .. } => ("cone", cone > 0.0 && cone <= 360.0),
        Sense::Microphone { radius, .. } => ("radius", radius > 0.0),
        Sense::Other => ("", true),
    };
    compiler.require(is_sound, site.join("sense").join(field), "this must be more than 0, and a cone at most 360");
    let compiled = Sensor { content: sensor.clone(), cause: compiler.cause(site), part, sets };
    compiler.program.agents.sensors.push(compiled)
}

/// Takes conditions apart at each `and`, so that the planner can tell which piece is lacking.
pub fn compile_needs(compiler: &mut Compiler, conditions: &[Condition], site: &Site) -> Vec<Need> {
    let mut needs = Vec::new();
    for (site, condition) in entries_at(site, conditions) {
        let whole = compiler.condition(condition, &site).unwrap_or(Expr::constant(false));
        let mut pending = vec![watched(compiler, whole, &site)];
        while let Some(expr) = pending.pop() {
            if let Expr::All(parts) = expr {
                pending.extend(parts.into_iter().rev());
                continue;
            }
            let (literal, reads) = (literal(&expr), compiler.program.slots_in(&expr));
            let names = || Vec::from_iter(reads.iter().map(|slot| &*compiler.program.slots[*slot].name)).join(", ");
            let words = match (literal, condition) {
                (Some((_, wanted)), _) => format!("{}{}", if wanted { "" } else { "not " }, names()),
                (None, Condition::Expression(text)) => text.0.clone(),
                (None, _) => format!("the condition at {site}"),
            };
            needs.push(Need { expr, literal, reads, words: words.into(), cause: compiler.cause(&site) });
        }
    }
    needs
}

fn compile_claim(compiler: &mut Compiler, effect: &Effect, site: Site) -> Option<(Ix<Slot>, Expr)> {
    match compiler.noted_effect(effect, site.clone())? {
        Op::Set(slot, value) if !matches!(compiler.program.slots[slot].domain, Domain::Text) => {
            watch(compiler, &site, |recorder| recorder.claim(slot, &value));
            Some((slot, value))
        }
        _ => compiler.report(
            Code::INVALID_VALUE,
            site,
            "a claim sets something that is true or false, a number or a case",
        ),
    }
}

fn compile_action(
    compiler: &mut Compiler,
    action: &content::Action,
    part: Ix<content::Part>,
    site: &Site,
) -> Ix<content::Action> {
    let (cost, target) =
        (compile_number(compiler, &action.cost, &site.join("cost")), site.join("target").join(Step::PAYLOAD));
    let is_negative = matches!(&cost, Expr::Binary(Operator::Subtract, sides)
        if matches!(&**sides, [Expr::Constant(a), Expr::Constant(b)] if a.as_number() < b.as_number()));
    compiler.require(!is_negative, site.join("cost"), "a cost is never negative");
    compiler.require(action.range >= 0.0, site.join("range"), "a range is never negative");
    compiler.require_duration(action.duration, site.join("duration"));
    compiler.require(
        action.retry_after > Default::default(),
        site.join("retry_after"),
        "a failed action must be left out for some time",
    );
    let aim = match &action.target {
        content::Aim::Nothing => Aim::Nothing,
        content::Aim::Goal => Aim::Goal,
        content::Aim::Sensed(fact) => resolve_fact(compiler, fact, &target).map_or(Aim::Nothing, Aim::Sensed),
        content::Aim::Object(object) => compiler.resolve(object, &target).map_or(Aim::Nothing, Aim::Object),
    };
    compiler.note(site, |recorder| recorder.aim(&aim));
    let compiled = Action {
        id: action.id.shared(),
        cause: compiler.cause(site),
        part,
        needs: compile_needs(compiler, &action.needs, &site.join("needs")),
        claims: entries(site, "claims", &action.claims)
            .filter_map(|(site, it)| compile_claim(compiler, it, site))
            .collect(),
        cost,
        aim,
        range: action.range,
        duration: action.duration,
        retry_after: action.retry_after,
        does: compiler.block(&action.does, &site.join("does")),
    };
    compiler.program.agents.actions.push(compiled)
}

fn port_type(compiler: &Compiler, of: &PortType) -> Option<Type> {
    Some(match of {
        PortType::Bool => BOOL,
        PortType::Number => NUMBER,
        PortType::Vector => Type::Plain(ValueType::Vector),
        PortType::Named(name) => Type::Enum(compiler.program.find(name)?),
    })
}

fn checked_port_type(compiler: &mut Compiler, of: &PortType, site: &Site) -> Option<Type> {
    if let PortType::Named(name) = of {
        compiler.resolve(name, &site.join(Step::PAYLOAD))?;
    }
    port_type(compiler, of)
}

/// One of a part's sockets, as a name in an expression.
pub fn socket_expr(compiler: &Compiler, part: &Site, position: usize) -> Option<Typed> {
    let part = compiler.project.get::<content::Part>(part)?;
    Some((
        Expr::Socket(compiler.program.find(&part.id)?, position),
        port_type(compiler, &part.sockets.get(position)?.takes)?,
    ))
}

fn compile_plug(compiler: &mut Compiler, plug: &content::Plug, site: &Site) -> Plug {
    let value = plug_value(compiler, plug, site).unwrap_or(Expr::constant(false));
    Plug { id: plug.id.shared(), carries: plug.carries.clone(), value: watched(compiler, value, site) }
}

fn plug_value(compiler: &mut Compiler, plug: &content::Plug, site: &Site) -> Option<Expr> {
    let payload = site.join("from").join(Step::PAYLOAD);
    let wanted = checked_port_type(compiler, &plug.carries, &site.join("carries"))?;
    let (value, found) = match &plug.from {
        PlugSource::Expression(expression) => return compiler.expression(expression, &payload, wanted),
        PlugSource::Value(literal) => {
            (Expr::Constant(operands::compile_literal(compiler, literal, &payload)?), literal.value_type())
        }
        PlugSource::Sensed(fact) => (Expr::Sighting(resolve_fact(compiler, fact, &payload)?), ValueType::Vector),
    };
    let found = Type::Plain(found);
    if found.fits(wanted) {
        Some(value)
    } else {
        compiler.report(Code::TYPE_MISMATCH, payload, compiler.mismatch(found, wanted))
    }
}

fn compile_socket(compiler: &mut Compiler, socket: &content::Socket, site: &Site) -> Socket {
    let idle = match checked_port_type(compiler, &socket.takes, &site.join("takes")) {
        Some(NUMBER) => Value::Number(0.0),
        Some(Type::Enum(of)) => Value::Text(
            compiler.content(of).and_then(|it| it.cases.first()).map(|it| it.id.shared()).unwrap_or_default(),
        ),
        Some(BOOL) | None => false.into(),
        Some(_) => Value::Vector([0.0; 3]),
    };
    Socket {
        id: socket.id.shared(),
        takes: socket.takes.clone(),
        idle,
        on_change: compiler.block(&socket.on_change, &site.join("on_change")),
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
