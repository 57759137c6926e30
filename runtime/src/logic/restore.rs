//! Reads the logic's state back into content that may have changed. What does not fit is reported and left out.

use std::sync::Arc;

use throughline_schemas::Time;
use throughline_schemas::content::{Bay, Item, Object, Scope, Trigger, Verb, Volume};
use throughline_schemas::id::Kind;

use super::hooks::Firing;
use super::runs::Run;
use super::save::{declared, parameters_of};
use super::timers::{Alarm, Wait};
use super::{Clock, Context, Host, Logic, MatchId, Player, Prop, Spawned, Zone, initial_values};
use crate::copy_id::CopyId;
use crate::program::{Block, Compiled, Hook, Ix, Mount, Occasion};
use crate::save::{self, Address, Finder, State};
use crate::{Event, Output, PlayerId, RunId, Value};

impl Logic {
    /// Adds to `ended` an event for each thing that the game takes to be under way, and that no longer can be.
    pub(crate) fn restore(state: &State, finder: &mut Finder, ended: &mut Vec<Event>) -> Self {
        let program = finder.program;
        let State { now, runs_started, objects_spawned, .. } = *state;
        let mut logic =
            Self { now: now.max(Time::ZERO), runs_started, objects_spawned, ..Self::new(program, state.dice) };
        logic.ending = state.ending.as_ref().and_then(|ending| finder.find(ending));
        logic.world = values(&state.world, Scope::World, finder);

        for saved in &state.spawned {
            let in_order = (logic.spawned.last().map_or(0, |it| it.serial), objects_spawned);
            match finder.find(&saved.template).filter(|_| in_order.0 < saved.serial && saved.serial <= in_order.1) {
                Some(template) => {
                    let prop = saved.prop.as_ref().and_then(|prop| Prop::restore(prop, finder));
                    logic.spawned.push(Spawned::new(program, template, saved.serial, prop));
                }
                None => ended.push(Event::Despawned {
                    object: CopyId { original: &saved.template, serial: saved.serial }.into(),
                }),
            }
        }
        for (address, copy) in &state.spent {
            hook(address, finder).into_iter().for_each(|hook| logic.spend(program, hook, *copy));
        }
        logic.restore_matches(state, finder, ended);
        state.players.iter().for_each(|player| logic.restore_player(player, finder, ended));
        for run in &state.runs {
            if logic.restore_run(run, finder).is_none() {
                ended.push(Event::TimelineEnded { timeline: run.timeline.clone(), run: RunId(run.id), stopped: true });
            }
        }
        state.timers.iter().for_each(|(due, alarm)| _ = logic.restore_timer(*due, alarm, finder));
        state.machines.iter().for_each(|machine| _ = logic.restore_machine(machine, finder));
        logic.restore_dialogue(state, finder, ended);
        logic.restore_agents(state, finder);
        let pairs = state.connections.iter().filter_map(|[a, b]| finder.find(a).zip(finder.find(b)));
        logic.connections.extend(
            pairs
                .filter(|(a, b)| a != b && program.boards.pins[*a].board == program.boards.pins[*b].board)
                .map(|(a, b)| [a.min(b), a.max(b)]),
        );
        logic.pins.extend(state.pins.iter().filter_map(|(evidence, at)| Some((finder.find(evidence)?, *at))));
        logic.start_new_ticks(program);

        logic
            .canvases
            .extend(state.canvases.iter().filter_map(|(id, canvas)| Some((finder.find(id)?, canvas.clone()))));
        let open_file = |file| Some((Ix::new(finder.position(file)?), finder.owner::<Object>(file)?));
        let open_files = state.open_files.iter().filter(|file| file.kind() == Some(Kind::File)).filter_map(open_file);
        logic.screens.extend(open_files.map(|(file, terminal)| (terminal, file)));

        // Starting again starts the automatic machines that are new, says what was reworded and has agents and
        // boards take stock. It changes nothing else.
        logic.started = state.started
            && logic.unstarted(program).is_empty()
            && logic.minds.is_empty()
            && program.boards.all.is_empty()
            && logic.conversations.iter().all(|it| it.said().is_some());
        logic
    }

    /// For each run, an output like the one that told of its start.
    pub(crate) fn starts(&self, program: &Compiled) -> impl Iterator<Item = Output> {
        self.runs.iter().map(|run| {
            let (timeline, Context { player, source, parameters, .. }) =
                (&program.timelines.all[run.timeline], &run.context);
            let parameters =
                timeline.parameters.iter().map(|it| it.id.clone()).zip(parameters.iter().cloned()).collect();
            let event = Event::TimelineStarted {
                timeline: timeline.id.clone(),
                run: run.id,
                player: *player,
                only_for: run.only_for,
                root: source.clone(),
                parameters,
            };
            Output::plain(event, run.lap_start)
        })
    }

    /// Makes the next input or `advance` try every machine's transitions, as edited guards need.
    pub(crate) fn start_again(&mut self) {
        self.started = false;
    }

    fn restore_player(&mut self, saved: &save::Player, finder: &mut Finder, ended: &mut Vec<Event>) {
        let (program, id) = (finder.program, PlayerId(saved.id));
        let mut inside = Vec::new();
        for (name, copy) in &saved.inside {
            let zone = finder.find(name).map(|volume| Zone { volume, copy: *copy });
            match zone.filter(|zone| self.has_zone(program, *zone) && self.can_enter(program, *zone)) {
                Some(zone) => inside.push(zone),
                None if *copy == 0 => ended.push(Event::Exited { player: id, volume: name.clone() }),
                None => {
                    ended.push(Event::Exited { player: id, volume: CopyId { original: name, serial: *copy }.into() })
                }
            }
        }
        inside.sort();
        inside.dedup();

        let held = saved.held.as_ref().and_then(|held| finder.find(held));
        let held = held.filter(|held| {
            program.levels.objects[*held].in_play && program.levels.model(*held, Verb::Grab) == Some(*held)
        });
        if let (Some(object), None) = (&saved.held, held) {
            ended.push(Event::Released { player: id, object: object.clone(), returned: false });
        }
        if let Err(seat) = self.players.binary_search_by_key(&id, |player| player.id) {
            let values = values(&saved.values, Scope::Player, finder);
            let saved_items = saved.saved_items.as_ref().map(|counts| items(counts, finder));
            self.players.insert(seat, Player { id, values, inside, held, saved_items });
        }
    }

    fn has_zone(&self, program: &Compiled, zone: Zone) -> bool {
        match program.levels.volumes[zone.volume].mount {
            Mount::Template(template) => {
                self.carrier(zone.copy).is_some_and(|it| self.spawned[it].template == template)
            }
            Mount::Level | Mount::Object(_) => zone.copy == 0,
        }
    }

    fn restore_run(&mut self, saved: &save::Run, finder: &mut Finder) -> Option<()> {
        let (id, index) = (RunId(saved.id), finder.find(&saved.timeline)?);
        (self.runs.last().is_none_or(|last| last.id < id) && saved.id <= self.runs_started).then_some(())?;
        let timeline = &finder.program.timelines.all[index];
        let mut elapsed = self.now - saved.lap_start.clamp(Time::ZERO, self.now);
        if timeline.looping {
            elapsed = Time::from_micros(elapsed.micros() % timeline.duration.micros());
        }
        self.runs.push(Run {
            id,
            timeline: index,
            lap_start: self.now - elapsed,
            next_cue: timeline.cues.partition_point(|cue| cue.time <= elapsed),
            only_for: saved.only_for.map(PlayerId),
            context: context(&saved.context, &Address::new(Kind::Timeline, "", &saved.timeline), finder),
            parent: saved.parent.map(RunId),
            then: saved.then.as_ref().and_then(|(effects, context)| deferred(effects, context, finder)),
        });
        Some(())
    }

    fn restore_timer(&mut self, mut due: Time, saved: &save::Alarm, finder: &mut Finder) -> Option<()> {
        let program = finder.program;
        let alarm = match saved {
            save::Alarm::Run(id) => {
                let run = self.runs.iter().find(|run| run.id.0 == *id)?;
                let timeline = &program.timelines.all[run.timeline];
                due = run.lap_start + timeline.cues.get(run.next_cue).map_or(timeline.duration, |cue| cue.time);
                Alarm::Run(run.id)
            }
            save::Alarm::Effects(effects, context) => {
                deferred(effects, context, finder).map(|(block, context)| Alarm::Effects(block, context))?
            }
            save::Alarm::Cooldown { timeline, player } => Alarm::Cooldown(finder.find(timeline)?, player.map(PlayerId)),
            save::Alarm::Hook { wait, hook: address, copy, player, instance } => {
                let (player, instance) = (player.map(PlayerId), instance.map(MatchId));
                let firing = Firing { hook: hook(address, finder)?, copy: *copy, player, instance, because: None };
                let Hook { on, cancel_on_exit, .. } = program.levels.hooks[firing.hook];
                if let Occasion::Volume(volume, _) = on {
                    let (zone, needs_player) =
                        (Zone { volume, copy: *copy }, *wait == Wait::Tick || (*wait == Wait::Delay && cancel_on_exit));
                    (self.has_zone(program, zone)
                        && (!needs_player || player.is_some_and(|it| self.inside(it).contains(&zone))))
                    .then_some(())?;
                }
                Alarm::Hook(*wait, firing)
            }
            save::Alarm::Match(id, clock) => self
                .match_with(MatchId(*id))
                .and(Clock::restore(clock, finder))
                .map(|it| Alarm::Match(MatchId(*id), it))?,
            save::Alarm::Vote(minigame) => Alarm::Vote(finder.find(minigame)?),
        };
        self.timers.set(due.max(self.now), alarm);
        Some(())
    }

    /// For tick hooks that were added to a volume while someone stood in it.
    fn start_new_ticks(&mut self, program: &Compiled) {
        for (player, zone) in self.players.iter().flat_map(|player| player.inside.iter().map(|zone| (player.id, zone)))
        {
            for &hook in &program.levels.volumes[zone.volume].hooks {
                let firing = Firing::by(player, hook, zone.copy, None);
                if let Occasion::Volume(_, Trigger::Tick { interval }) = program.levels.hooks[hook].on
                    && !self
                        .timers
                        .iter()
                        .any(|timer| matches!(timer.alarm, Alarm::Hook(Wait::Tick, it) if it.is(firing)))
                {
                    self.timers.set(self.now + interval, Alarm::Hook(Wait::Tick, firing));
                }
            }
        }
    }
}

fn items(saved: &[(Arc<str>, save::Kept)], finder: &mut Finder) -> Vec<Value> {
    let mut counts = vec![Value::Int(0); finder.program.declared.items.len()];
    for (item, save::Kept(count)) in saved.iter().filter(|(_, count)| count.0 != Value::Int(0)) {
        finder.find::<Item>(item).into_iter().for_each(|item| counts[item.position()] = count.clone());
    }
    counts
}

pub(super) fn values(settings: &[save::Setting], scope: Scope, finder: &mut Finder) -> Vec<Value> {
    let mut values = initial_values(finder.program, scope);
    for (offset, value) in settings.iter().filter_map(|saved| setting(saved, scope, finder)) {
        values[offset] = value;
    }
    values
}

fn setting(saved: &save::Setting, scope: Scope, finder: &mut Finder) -> Option<(usize, Value)> {
    let (program, position) = (finder.program, finder.position(&saved.of)?);
    let slot = &program.slots[match saved.of.kind()? {
        Kind::Variable => program.declared.variables[Ix::new(position)],
        Kind::Tag => program.declared.tags[Ix::new(position)],
        Kind::Item => program.declared.items[Ix::new(position)],
        Kind::Question => program.boards.questions[Ix::new(position)].solved,
        Kind::Board => program.boards.all[Ix::new(position)].won,
        Kind::Door => program.levels.doors[Ix::new(position)],
        Kind::Volume => program.levels.volumes[Ix::new(position)].enabled,
        _ => return None,
    }];
    let value = match (&saved.value.0, &saved.case_of) {
        (Value::Text(case), Some(of)) => finder.follow(&Address::new(Kind::Case, of, case)).id.as_str().into(),
        (value, _) => value.clone(),
    };
    let fitting = slot.domain.admit(value).ok().filter(|_| slot.scope == scope).map(|value| (slot.offset, value));
    fitting.or_else(|| finder.lose(format!("the {} can no longer hold {}", saved.of, saved.value.0)))
}

fn hook(address: &Address, finder: &mut Finder) -> Option<Ix<Hook>> {
    let position = finder.position(address)?;
    let hooks = match address.kind()? {
        Kind::Hook => &finder.program.levels.volumes[finder.owner::<Volume>(address)?].hooks,
        Kind::Interaction => &finder.program.levels.objects[finder.owner::<Object>(address)?].hooks,
        _ => return None,
    };
    hooks.get(position).copied()
}

pub(super) fn context(saved: &save::Context, owner: &Address, finder: &mut Finder) -> Context {
    let declared = declared(finder.program, &finder.follow(owner));
    let mut parameters: Vec<_> = declared.iter().map(|parameter| parameter.default.clone()).collect();
    for (name, save::Kept(value)) in &saved.parameters {
        let address = parameters_of(owner).map(|(kind, within)| Address::new(kind, within, name));
        let Some(position) = address.and_then(|address| finder.position(&address)) else { continue };
        let value = value.as_object().map_or(value.clone(), |id| Value::Object(finder.object(id).unwrap_or_default()));
        value.into_type(declared[position].value_type).into_iter().for_each(|value| parameters[position] = value);
    }
    let source = saved.source.as_ref().and_then(|source| finder.object(source));
    let (player, instance) = (saved.player.map(PlayerId), saved.instance.map(MatchId));
    let host = saved.host.as_ref().and_then(|(agent, bay)| {
        Some(Host {
            agent: finder.find(agent)?,
            bay: bay.as_ref().and_then(|bay| finder.find_in::<Bay>(agent, bay)).map(Ix::position),
        })
    });
    Context { player, instance, host, source, parameters: parameters.into(), because: None }
}

pub(super) fn deferred(
    saved: &save::Effects,
    held: &save::Context,
    finder: &mut Finder,
) -> Option<(Ix<Block>, Context)> {
    let (program, owner) = (finder.program, finder.follow(&saved.owner));
    let siblings: Vec<_> = program.deferred.iter().filter(|it| it.owner == owner).collect();
    let in_place = siblings.get(saved.rank).filter(|_| siblings.len() == saved.of);
    let unchanged = in_place.into_iter().chain(&siblings).find(|it| it.fingerprint == saved.fingerprint);
    match unchanged.or(in_place) {
        Some(found) => Some((found.block, context(held, &saved.owner, finder))),
        None => finder.lose(format!("the effects that the {} had put off no longer exist", saved.owner)),
    }
}
