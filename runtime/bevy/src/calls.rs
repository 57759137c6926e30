//! Systems as the game's commands and functions, which content calls by name.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::ecs::system::SystemId;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use throughline_runtime::{Event, Input, Oracle, PlayerId, Question, Said, Session, Value};

use crate::stepping::give;
use crate::{Story, StoryInput, StorySystems};

/// What content has given a command or a function.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Call {
    /// In order. For a dialogue's command, they are its words after the name, as text.
    pub arguments: Vec<Value>,
    /// By name, for a command that declares parameters.
    pub parameters: BTreeMap<Arc<str>, Value>,
    /// For a dialogue's command: whose own conversation it is in.
    pub player: Option<PlayerId>,
}

/// Gives an app the systems that content calls.
pub trait StoryCalls {
    /// Runs a system for the effect **Call script** with that name, and for a dialogue's `<<name …>>`. The conversation
    /// then goes on, as it does at once past a command that has no system.
    fn add_story_command<M>(&mut self, name: &str, system: impl IntoSystem<In<Call>, (), M> + 'static) -> &mut Self;

    /// As [`add_story_command`](Self::add_story_command), but the conversation waits until the game gives `Input::next`.
    fn add_slow_story_command<M>(
        &mut self,
        name: &str,
        system: impl IntoSystem<In<Call>, (), M> + 'static,
    ) -> &mut Self;

    /// Runs a system for each call of one of the game's functions. That is in the middle of a step, so
    /// [`Story::session`] is `None` in it.
    fn add_story_function<M>(&mut self, name: &str, system: impl IntoSystem<In<Call>, Value, M> + 'static)
    -> &mut Self;
}

#[derive(Resource, Default)]
pub struct Calls {
    /// Each with whether it is slow.
    commands: HashMap<String, (SystemId<In<Call>>, bool)>,
    functions: HashMap<String, SystemId<In<Call>, Value>>,
}

impl StoryCalls for App {
    fn add_story_command<M>(&mut self, name: &str, system: impl IntoSystem<In<Call>, (), M> + 'static) -> &mut Self {
        let system = self.register_system(system);
        self.world_mut().get_resource_or_init::<Calls>().commands.insert(name.into(), (system, false));
        self
    }

    fn add_slow_story_command<M>(
        &mut self,
        name: &str,
        system: impl IntoSystem<In<Call>, (), M> + 'static,
    ) -> &mut Self {
        let system = self.register_system(system);
        self.world_mut().get_resource_or_init::<Calls>().commands.insert(name.into(), (system, true));
        self
    }

    fn add_story_function<M>(
        &mut self,
        name: &str,
        system: impl IntoSystem<In<Call>, Value, M> + 'static,
    ) -> &mut Self {
        let system = self.register_system(system);
        self.world_mut().get_resource_or_init::<Calls>().functions.insert(name.into(), system);
        self
    }
}

pub struct Functions<'w>(pub &'w mut World);

impl Oracle for Functions<'_> {
    fn answer(&mut self, question: Question<'_>) -> Option<Value> {
        let Question::Function { name, arguments, .. } = question else { return None };
        let system = *self.0.resource::<Calls>().functions.get(name)?;
        let call = Call { arguments: arguments.to_vec(), ..Call::default() };
        self.0.run_system_with(system, call).inspect_err(|error| error!("{name}: {error}")).ok()
    }
}

/// The story has its session back meanwhile, so that the system can ask it things.
pub fn carry_out(world: &mut World, mut session: Session, event: &Event) -> Session {
    let (name, call) = match event {
        Event::Script { script, arguments, parameters, .. } => {
            (&**script, Call { arguments: arguments.clone(), parameters: parameters.clone(), player: None })
        }
        Event::Command { text, player, parameters, .. } => {
            let mut words = text.split_whitespace();
            let name = words.next().unwrap_or_default();
            (
                name,
                Call { arguments: words.map(Value::from).collect(), parameters: parameters.clone(), player: *player },
            )
        }
        _ => return session,
    };
    let (found, player) = (world.resource::<Calls>().commands.get(name).copied(), call.player);
    if let Some(((system, _), mut story)) = found.zip(world.get_resource_mut::<Story>()) {
        let program = session.program().clone();
        story.session = Some(session);
        _ = world.run_system_with(system, call).inspect_err(|error| error!("{name}: {error}"));
        // A story that the system has put in this one's place has no session, and gets its own content in the next step.
        let lent = world.get_resource_mut::<Story>().and_then(|mut story| {
            story.is_outdated |= story.session.is_none();
            story.session.take()
        });
        session = lent.unwrap_or_else(|| Session::new(&program, 0));
    }
    let is_waiting = matches!((event, session.conversation(player)), (Event::Command { .. }, Some(Said::Command(_))));
    if is_waiting && found.is_none_or(|(_, is_slow)| !is_slow) {
        give(world, &mut session, player.into_iter().fold(Input::next(), Input::by));
    }
    session
}

/// Gives each reply that a flow waits for, as soon as the level has loaded. Disable it to give them yourself.
pub struct RepliesPlugin;

impl Plugin for RepliesPlugin {
    fn build(&self, app: &mut App) {
        app.add_systems(Update, reply.in_set(StorySystems::Act));
    }
}

fn reply(story: Res<Story>, mut inputs: MessageWriter<StoryInput>) {
    let Some(session) = story.session().filter(|_| story.is_running()) else { return };
    for player in session.players().map(|it| it.player) {
        inputs.write_batch(session.awaited(player).map(|(reply, _)| StoryInput(Input::reply(reply).by(player))));
    }
}
