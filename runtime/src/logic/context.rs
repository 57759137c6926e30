//! Who and what a condition or an effect is about, and how that is saved with effects that are put off.

use std::sync::Arc;

use throughline_schemas::content::Bay;
use throughline_schemas::id::Kind;

use super::agents::Host;
use super::matches::MatchId;
use crate::program::{Block, Compiled, Ix, Parameter};
use crate::save::{self, Address, Finder, Kept};
use crate::{PlayerId, Value};

/// Delays and timelines keep a copy.
#[derive(Clone, Debug, Default)]
pub struct Context {
    pub player: Option<PlayerId>,
    pub source: Option<Arc<str>>,
    /// The match that it is about. With none, that is whichever its player is in.
    pub instance: Option<MatchId>,
    pub host: Option<Host>,
    pub parameters: Arc<[Value]>,
    /// While tracing, the output that led here.
    pub because: Option<u64>,
}

impl Context {
    pub fn of(player: Option<PlayerId>) -> Self {
        Self { player, ..Self::default() }
    }

    pub(super) fn save(&self, program: &Compiled, declared: &[Parameter]) -> save::Context {
        let Self { player, source, instance, host, parameters, because: _ } = self;
        let names = declared.iter().map(|it| it.id.clone());
        save::Context {
            player: player.map(|player| player.0),
            source: source.clone(),
            instance: instance.map(|id| id.0),
            host: host.map(|host| {
                let agent = &program.agents.all[host.agent].content;
                (agent.id.shared(), host.bay.map(|bay| agent.bays[bay].id.shared()))
            }),
            parameters: names.zip(parameters.iter().cloned().map(Kept)).collect(),
        }
    }

    pub(super) fn restore(saved: &save::Context, owner: &Address, finder: &mut Finder) -> Self {
        let declared = declared(finder.program, &finder.follow(owner));
        let mut parameters: Vec<_> = declared.iter().map(|parameter| parameter.default.clone()).collect();
        for (name, save::Kept(value)) in &saved.parameters {
            let address = parameters_of(owner).map(|(kind, within)| Address::new(kind, within, name));
            let Some(position) = address.and_then(|address| finder.position(&address)) else { continue };
            let value =
                value.as_object().map_or(value.clone(), |id| Value::Object(finder.object(id).unwrap_or_default()));
            if let Some(value) = value.into_type(declared[position].value_type) {
                parameters[position] = value;
            }
        }
        let source = saved.source.as_ref().and_then(|source| finder.object(source));
        let (player, instance) = (saved.player.map(PlayerId), saved.instance.map(MatchId));
        let host = saved.host.as_ref().and_then(|(agent, bay)| {
            Some(Host {
                agent: finder.find(agent)?,
                bay: bay.as_ref().and_then(|bay| finder.find_in::<Bay>(agent, bay)).map(Ix::position),
            })
        });
        Self { player, instance, host, source, parameters: parameters.into(), because: None }
    }
}

/// The timeline or the flow whose parameters the effects of that owner have: their kind, and its id.
fn parameters_of(owner: &Address) -> Option<(Kind, &str)> {
    match owner.kind()? {
        Kind::Timeline => Some((Kind::Parameter, &owner.id)),
        Kind::Track => Some((Kind::Parameter, owner.within())),
        Kind::Flow => Some((Kind::FlowParameter, &owner.id)),
        Kind::FlowState => Some((Kind::FlowParameter, owner.within())),
        _ => None,
    }
}

/// The parameters of an owner that is named as it is today.
fn declared<'a>(program: &'a Compiled, owner: &Address) -> &'a [Parameter] {
    let found = parameters_of(owner).and_then(|(kind, id)| match kind {
        Kind::Parameter => program.find(id).map(|timeline| &program.timelines.all[timeline].parameters),
        _ => program.find(id).map(|flow| &program.machines.flows[flow].parameters),
    });
    found.map_or(&[], Vec::as_slice)
}

pub fn save_deferred(program: &Compiled, block: Ix<Block>, held: &Context) -> Option<(save::Effects, save::Context)> {
    let own = program.deferred.iter().find(|it| it.block == block)?;
    let siblings = || program.deferred.iter().filter(|it| it.owner == own.owner);
    let (rank, of) = (siblings().position(|it| it.block == block)?, siblings().count());
    let effects = save::Effects { owner: own.owner.clone(), fingerprint: own.fingerprint, rank, of };
    Some((effects, held.save(program, declared(program, &own.owner))))
}

pub fn restore_deferred(
    saved: &save::Effects,
    held: &save::Context,
    finder: &mut Finder,
) -> Option<(Ix<Block>, Context)> {
    let (program, owner) = (finder.program, finder.follow(&saved.owner));
    let siblings: Vec<_> = program.deferred.iter().filter(|it| it.owner == owner).collect();
    let in_place = if siblings.len() == saved.of { siblings.get(saved.rank) } else { None };
    let unchanged = in_place.into_iter().chain(&siblings).find(|it| it.fingerprint == saved.fingerprint);
    match unchanged.or(in_place) {
        Some(found) => Some((found.block, Context::restore(held, &saved.owner, finder))),
        None => finder.lose(format!("the effects that the {} had put off no longer exist", saved.owner)),
    }
}
