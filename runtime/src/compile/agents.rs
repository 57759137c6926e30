//! Compiles agents and their cores.

use std::sync::Arc;

use throughline_schemas::content::{self, Core, Movement, Wire};
use throughline_schemas::problem::Code;
use throughline_schemas::site::Site;

use super::{Compiler, closing_edges, entries, parts};
use crate::program::{Agent, Aim, Expr, Goal, Ix, Op, Plug};

/// A bay, and the position of a plug or a socket of its part.
type Port = (usize, usize);

pub fn compile(compiler: &mut Compiler) {
    for (site, core) in compiler.project.all::<Core>() {
        let goals =
            entries(&site, "goals", &core.goals).map(|(site, goal)| compile_goal(compiler, goal, &site)).collect();
        compiler.program.agents.cores.push(goals);
    }
    for (site, agent) in compiler.project.all::<Arc<content::Agent>>() {
        let compiled = compile_agent(compiler, agent, &site);
        compiler.program.agents.all.push(compiled);
    }
}

fn compile_goal(compiler: &mut Compiler, goal: &content::Goal, site: &Site) -> Ix<content::Goal> {
    let relevant: Vec<_> =
        entries(site, "relevant", &goal.relevant).map(|(site, it)| compiler.guard(it, &site)).collect();
    for guard in &relevant {
        compiler.program.agents.watched.extend(&compiler.program.guards[*guard].access.reads);
    }
    let about = goal.about.as_ref().and_then(|fact| parts::resolve_fact(compiler, fact, &site.join("about")));
    if let Some(fact) = about {
        compiler.note(&site.join("about"), |recorder| recorder.aim(&Aim::Sensed(fact)));
    }
    let compiled = Goal {
        id: goal.id.shared(),
        cause: compiler.cause(site),
        priority: parts::compile_number(compiler, &goal.priority, &site.join("priority")),
        relevant,
        wants: parts::compile_needs(compiler, &goal.wants, &site.join("wants")),
        about,
        then: compiler.block(&goal.then, &site.join("then")),
    };
    compiler.program.agents.goals.push(compiled)
}

fn compile_agent(compiler: &mut Compiler, agent: &Arc<content::Agent>, site: &Site) -> Agent {
    let is_sound = match agent.movement {
        Movement::Fixed => true,
        Movement::Walks { speed } => speed > 0.0 && speed <= 100.0,
        Movement::Flies { speed, acceleration } => speed > 0.0 && speed <= 100.0 && acceleration > 0.0,
    };
    compiler.require(
        is_sound,
        site.join("movement"),
        "a speed is more than 0 and at most 100, and an acceleration more than 0",
    );
    compiler.require(agent.states_per_step > 0, site.join("states_per_step"), "an agent must look at some states");
    let traits = compiler.block(&agent.traits, &site.join("traits"));
    let only_sets = compiler.program.blocks[traits].ops.iter().all(|op| matches!(op, Op::Set(..)));
    compiler.require(only_sets, site.join("traits"), "a trait sets a fact, and does nothing else");
    let bays: Vec<_> = entries(site, "bays", &agent.bays)
        .map(|(site, bay)| compiler.resolve_optional(&bay.part, &site.join("part")))
        .collect();
    Agent {
        content: agent.clone(),
        cause: compiler.cause(site),
        object: compiler.resolve_optional(&agent.object, &site.join("object")),
        traits,
        core: compiler.resolve_optional(&agent.core, &site.join("core")),
        shared: entries(site, "shared", &agent.shared)
            .filter_map(|(site, core)| compiler.resolve(core, &site))
            .collect(),
        wires: compile_wires(compiler, agent, &bays, site),
        bays,
    }
}

fn compile_wires(
    compiler: &mut Compiler,
    agent: &content::Agent,
    bays: &[Option<Ix<content::Part>>],
    site: &Site,
) -> Vec<(usize, usize, Wire)> {
    let mut sound = Vec::<(Site, Port, Port, &Wire)>::new();
    for (site, wire) in entries(site, "wires", &agent.wires) {
        let Some([from, to]) = resolve_ends(compiler, wire, agent, bays, &site) else { continue };
        let is_free = sound.iter().all(|(_, _, taken, _)| *taken != to);
        if compiler.require(is_free, site.join("socket"), "this socket has a wire already").is_some() {
            sound.push((site, from, to, wire));
        }
    }
    // A wire feeds those whose plugs are worked out from its socket.
    let fed_by = |wire: usize| {
        let (bay, socket) = sound[wire].2;
        let reads_it = |(from, plug): Port| {
            from == bay && bays[bay].is_some_and(|part| uses(&compiler.program.agents.parts[part].plugs[plug], socket))
        };
        (0..sound.len()).filter(|other| reads_it(sound[*other].1)).collect()
    };
    for (closing, _) in closing_edges(sound.len(), fed_by) {
        let (site, .., Wire { to, socket, .. }) = &sound[closing];
        compiler.report::<()>(
            Code::CYCLE,
            site.clone(),
            format!("this wire closes a loop: the `{socket}` of `{to}` would be worked out from itself"),
        );
    }
    sound.into_iter().map(|(_, from, to, wire)| (from.0, to.0, wire.clone())).collect()
}

fn resolve_ends(
    compiler: &mut Compiler,
    wire: &Wire,
    agent: &content::Agent,
    bays: &[Option<Ix<content::Part>>],
    site: &Site,
) -> Option<[Port; 2]> {
    let (from, to) = (compiler.resolve(&wire.from, &site.join("from")), compiler.resolve(&wire.to, &site.join("to")));
    let (from, to) = (from?.position(), to?.position());
    // A part that is named and unknown has been reported.
    if [from, to].into_iter().any(|bay| bays[bay].is_some() != agent.bays[bay].part.is_some()) {
        return None;
    }
    let (plug, socket) =
        (compiler.resolve(&wire.plug, &site.join("plug")), compiler.resolve(&wire.socket, &site.join("socket")));
    let (plug, socket) = (plug?.position(), socket?.position());
    let (carries, takes) = (
        &compiler.program.agents.parts[bays[from]?].plugs[plug].carries,
        &compiler.program.agents.parts[bays[to]?].sockets[socket].takes,
    );
    let is_known = |of: &content::PortType| {
        if let content::PortType::Named(name) = of {
            compiler.program.find::<content::Enumeration>(name).is_some()
        } else {
            true
        }
    };
    if carries != takes && is_known(carries) && is_known(takes) {
        let message =
            format!("`{}` carries {}, and `{}` takes {}", wire.plug, carries.noun(), wire.socket, takes.noun());
        return compiler.report(Code::TYPE_MISMATCH, site.join("socket"), message);
    }
    Some([(from, plug), (to, socket)])
}

fn uses(plug: &Plug, socket: usize) -> bool {
    fn within(expr: &Expr, socket: usize) -> bool {
        matches!(expr, Expr::Socket(_, it) if *it == socket) || expr.parts().iter().any(|part| within(part, socket))
    }
    within(&plug.value, socket)
}
