//! Agents' cameras and microphones.

use glam::Vec3;
use throughline_runtime::internal::CopyId;
use throughline_runtime::{Input, Oracle, Target, Time};
use throughline_schemas::content::{Agent, Sense, Sensor};
use throughline_world::Sight;

use super::Stage;
use super::surroundings::{Surroundings, is_visible};

const BETWEEN_LOOKS: Time = Time::from_millis(200);

impl Stage {
    /// Those of the parts that an agent has now, while it is awake.
    pub fn sensors(&self, agent: &Agent) -> impl Iterator<Item = &Sensor> {
        let program = self.session.program().compiled();
        let mind = program.find(&agent.id).map(|it| self.session.logic().mind(it)).filter(|mind| mind.awake);
        let parts = mind.into_iter().flat_map(|mind| mind.parts());
        parts
            .flat_map(|part| &program.agents.parts[part].sensors)
            .map(|sensor| &program.agents.sensors[*sensor].content)
    }

    fn candidates(&self, here: &Surroundings, looks_for: &str) -> Vec<Target> {
        if looks_for.is_empty() {
            return self.walkers.keys().copied().map(Target::Player).collect();
        }
        let placed = here.level.objects.iter().filter(|it| it.has_tag(looks_for));
        let spawned = self
            .session
            .spawned_in(here.index)
            .filter(|it| it.has_tag(looks_for) || CopyId::authored(&it.id) == looks_for);
        placed
            .chain(spawned)
            .filter(|it| is_visible(&self.session, &it.id))
            .map(|it| Target::Object(it.id.shared()))
            .collect()
    }

    /// The sight in which something is not hidden by itself.
    pub(super) fn view_of(&self, sight: &Sight, at: Vec3, what: &Target) -> Sight {
        let program = self.session.program().compiled();
        sight.towards(at, if let Target::Object(id) = what { program.find(id) } else { None })
    }

    /// How much stands between an agent and something at a point.
    pub(super) fn obstacles(&self, here: &Surroundings, sight: &Sight, agent: Vec3, at: Vec3, what: &Target) -> usize {
        // A model's origin is at its feet, from where every stair would hide the next.
        let raised = |point: Vec3| match here.floor.standing(point).filter(|_| !here.floor.is_plain()) {
            Some(footing) => self.middle(footing.position).into(),
            None => point,
        };
        self.view_of(sight, at, what).obstacles(raised(agent), raised(at))
    }

    pub(super) fn look(
        &mut self,
        here: &Surroundings,
        agent: &Agent,
        sight: &Sight,
        oracle: &mut dyn Oracle,
    ) -> Result<(), String> {
        let is_due = self.session.now().micros() % BETWEEN_LOOKS.micros() == 0;
        let Some(body) = is_due.then(|| self.body(agent)).flatten() else { return Ok(()) };
        let sights = self.sensors(agent).filter_map(|sensor| {
            let Sense::Camera { looks_for, range, cone } = &sensor.sense else { return None };
            let is_seen = |at: Vec3, what: &Target| {
                let angle =
                    (at - body.at).with_y(0.0).try_normalize().map_or(0.0, |way| way.angle_between(body.facing));
                f64::from(at.distance(body.at)) <= *range
                    && f64::from(angle.to_degrees()) <= cone / 2.0
                    && self.obstacles(here, sight, body.at, at, what) == 0
            };
            let located = self
                .candidates(here, looks_for)
                .into_iter()
                .filter_map(|it| Some((self.whereabouts_in(here, &it)?, it)));
            let (at, what) = located
                .filter(|it| is_seen(it.0, &it.1))
                .min_by(|a, b| a.0.distance(body.at).total_cmp(&b.0.distance(body.at)))?;
            Some(Input::sense(&agent.id, &sensor.id, what, at.into()))
        });
        self.report(sights.collect(), oracle)
    }

    pub(super) fn spread_noise(
        &mut self,
        from: &Target,
        loudness: f64,
        maker: Option<&str>,
        oracle: &mut dyn Oracle,
    ) -> Result<(), String> {
        let here = match from {
            Target::Player(player) => self.around(Some(*player)),
            Target::Object(object) => self.around_object(object),
            _ => self.here(),
        };
        let Some(at) = self.whereabouts_in(here, from) else { return Ok(()) };
        let (sight, mut heard) = (here.sight_of_agents(&self.session), Vec::new());
        for agent in
            self.agents().iter().filter(|it| maker != Some(&it.id) && self.around_agent(it).index == here.index)
        {
            let Some(body) = self.body(agent) else { continue };
            let hears = |sensor: &&Sensor| {
                matches!(sensor.sense, Sense::Microphone { radius, damping, threshold }
                    if f64::from(at.distance(body.at)) <= radius && loudness - damping * self.obstacles(here, &sight, body.at, at, from) as f64 >= threshold)
            };
            heard.extend(
                self.sensors(agent)
                    .filter(hears)
                    .map(|it| Input::sense(&agent.id, &it.id, Target::Point(at.into()), at.into())),
            );
        }
        self.report(heard, oracle)
    }

    /// What follows from one report can take away the sensor of the next, which then has nothing to say.
    fn report(&mut self, sensations: Vec<Input>, oracle: &mut dyn Oracle) -> Result<(), String> {
        for input in sensations {
            _ = self.with_session(oracle, |session, answers| session.apply_with(input, answers));
        }
        self.read_on(oracle)
    }
}
