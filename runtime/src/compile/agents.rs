//! Compiles agents and their cores.

use std::sync::Arc;

use throughline_schemas::content::{self, Core, Movement, Wire};
use throughline_schemas::problem::Code;
use throughline_schemas::site::Site;

use super::{Compiler, closing_edges, entries};
use crate::program::{Agent, Expr, Goal, Ix, Op, Plug};

/// A bay, and the position of a plug or a socket of its part.
type Port = (usize, usize);

impl Compiler<'_> {
    pub fn agents(&mut self) {
        for (site, core) in self.project.all::<Core>() {
            let goals = entries(&site, "goals", &core.goals).map(|(site, goal)| self.goal(goal, &site)).collect();
            self.program.cores.push(goals);
        }
        for (site, agent) in self.project.all::<Arc<content::Agent>>() {
            let compiled = self.agent(agent, &site);
            self.program.agents.push(compiled);
        }
    }

    fn goal(&mut self, goal: &content::Goal, site: &Site) -> Ix<content::Goal> {
        let relevant: Vec<_> =
            entries(site, "relevant", &goal.relevant).map(|(site, it)| self.guard(it, &site)).collect();
        for guard in &relevant {
            self.program.watched.extend(&self.program.guards[*guard].access.reads);
        }
        let about = site.join("about");
        let compiled = Goal {
            id: goal.id.shared(),
            cause: self.cause(site),
            priority: self.number(&goal.priority, &site.join("priority")),
            relevant,
            wants: self.needs(&goal.wants, &site.join("wants")),
            about: self.noting(&about, |this| this.fact(goal.about.as_ref()?, &about).map(|fact| this.read(fact))),
            then: self.block(&goal.then, &site.join("then")),
        };
        self.program.goals.push(compiled)
    }

    fn agent(&mut self, agent: &Arc<content::Agent>, site: &Site) -> Agent {
        let is_sound = match agent.movement {
            Movement::Fixed => true,
            Movement::Walks { speed } => speed > 0.0 && speed <= 100.0,
            Movement::Flies { speed, acceleration } => speed > 0.0 && speed <= 100.0 && acceleration > 0.0,
        };
        self.require(
            is_sound,
            site.join("movement"),
            "a speed is more than 0 and at most 100, and an acceleration more than 0",
        );
        self.require(agent.states_per_step > 0, site.join("states_per_step"), "an agent must look at some states");
        let traits = self.block(&agent.traits, &site.join("traits"));
        let only_sets = self.program.blocks[traits].ops.iter().all(|op| matches!(op, Op::Set(..)));
        self.require(only_sets, site.join("traits"), "a trait sets a fact, and does nothing else");
        let bays: Vec<_> = entries(site, "bays", &agent.bays)
            .map(|(site, bay)| self.resolve_optional(&bay.part, &site.join("part")))
            .collect();
        Agent {
            content: agent.clone(),
            cause: self.cause(site),
            object: self.resolve_optional(&agent.object, &site.join("object")),
            traits,
            core: self.resolve_optional(&agent.core, &site.join("core")),
            shared: entries(site, "shared", &agent.shared)
                .filter_map(|(site, core)| self.resolve(core, &site))
                .collect(),
            wires: self.wires(agent, &bays, site),
            bays,
        }
    }

    fn wires(
        &mut self,
        agent: &content::Agent,
        bays: &[Option<Ix<content::Part>>],
        site: &Site,
    ) -> Vec<(usize, usize, Wire)> {
        let mut sound = Vec::<(Site, Port, Port, &Wire)>::new();
        for (site, wire) in entries(site, "wires", &agent.wires) {
            let Some([from, to]) = self.ends(wire, agent, bays, &site) else { continue };
            let is_free = sound.iter().all(|(_, _, taken, _)| *taken != to);
            sound.extend(
                self.require(is_free, site.join("socket"), "this socket has a wire already")
                    .map(|()| (site, from, to, wire)),
            );
        }
        // A wire feeds those whose plugs are worked out from its socket.
        let fed_by = |wire: usize| {
            let (bay, socket) = sound[wire].2;
            let reads_it = |(from, plug): Port| {
                from == bay && bays[bay].is_some_and(|part| uses(&self.program.parts[part].plugs[plug], socket))
            };
            (0..sound.len()).filter(|other| reads_it(sound[*other].1)).collect()
        };
        for (closing, _) in closing_edges(sound.len(), fed_by) {
            let (site, .., Wire { to, socket, .. }) = &sound[closing];
            self.report::<()>(
                Code::CYCLE,
                site.clone(),
                format!("this wire closes a loop: the `{socket}` of `{to}` would be worked out from itself"),
            );
        }
        sound.into_iter().map(|(_, from, to, wire)| (from.0, to.0, wire.clone())).collect()
    }

    fn ends(
        &mut self,
        wire: &Wire,
        agent: &content::Agent,
        bays: &[Option<Ix<content::Part>>],
        site: &Site,
    ) -> Option<[Port; 2]> {
        let (from, to) = (self.resolve(&wire.from, &site.join("from")), self.resolve(&wire.to, &site.join("to")));
        let (from, to) = (from?.position(), to?.position());
        // A part that is named and unknown has been reported.
        [from, to].into_iter().all(|bay| bays[bay].is_some() == agent.bays[bay].part.is_some()).then_some(())?;
        let (plug, socket) =
            (self.resolve(&wire.plug, &site.join("plug")), self.resolve(&wire.socket, &site.join("socket")));
        let (plug, socket) = (plug?.position(), socket?.position());
        let (carries, takes) = (
            &self.program.parts[bays[from]?].plugs[plug].carries,
            &self.program.parts[bays[to]?].sockets[socket].takes,
        );
        let is_known = |of: &content::PortType| {
            if let content::PortType::Named(name) = of {
                self.program.find::<content::Enumeration>(name).is_some()
            } else {
                true
            }
        };
        if carries != takes && is_known(carries) && is_known(takes) {
            let message =
                format!("`{}` carries {}, and `{}` takes {}", wire.plug, carries.noun(), wire.socket, takes.noun());
            return self.report(Code::TYPE_MISMATCH, site.join("socket"), message);
        }
        Some([(from, plug), (to, socket)])
    }
}

fn uses(plug: &Plug, socket: usize) -> bool {
    fn within(expr: &Expr, socket: usize) -> bool {
        matches!(expr, Expr::Socket(_, it) if *it == socket) || expr.parts().iter().any(|part| within(part, socket))
    }
    within(&plug.value, socket)
}
