//! A game that is played by its keys and by the way that its player heads.

use std::time::{Duration, Instant};

use bevy::app::PluginGroupBuilder;
use bevy::ecs::system::RunSystemOnce;
use bevy::input::ButtonState;
use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::settings::WgpuSettings;
use bevy::time::TimeUpdateStrategy;
use tempfile::TempDir;
use throughline_bevy::runtime::{PlayerId, Project, Session};
use throughline_bevy::*;
use throughline_samples::Sample;

pub const HERO: PlayerId = PlayerId(1);
const FRAME: Duration = Duration::from_millis(25);

pub struct Game {
    pub app: App,
    pub folder: TempDir,
    pub hero: Entity,
}

#[derive(Resource, Default)]
struct Log(Vec<String>);

fn note(mut outputs: MessageReader<StoryOutput>, mut log: ResMut<Log>) {
    log.0.extend(outputs.read().map(|output| output.event.to_string()));
}

pub fn bundle_of(files: &[(&str, &[u8])]) -> String {
    let assets = files.iter().filter(|(path, _)| path.ends_with(".ron")).copied();
    let project = Project::load(assets);
    runtime::Program::compile(&project).unwrap();
    throughline_schemas::bundle::write(&project).unwrap()
}

impl Game {
    pub fn sample(name: &str) -> Self {
        Self::new(&Sample::named(name).unwrap().files(), ThroughlinePlugins.build(), |_| {})
    }

    /// It returns once the level has loaded. The bundle is in a folder of its own, with its files.
    pub fn new(files: &[(&str, &[u8])], plugins: PluginGroupBuilder, set_up: impl FnOnce(&mut App)) -> Self {
        let (folder, bundle) = (TempDir::new().unwrap(), bundle_of(files));
        for (path, bytes) in files.iter().copied().chain([("game.bundle", bundle.as_bytes())]) {
            let path = folder.path().join("story").join(path);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, bytes).unwrap();
        }
        let assets = AssetPlugin { file_path: folder.path().to_str().unwrap().into(), ..default() };
        let no_adapter =
            RenderPlugin { render_creation: WgpuSettings { backends: None, ..default() }.into(), ..default() };
        let bevy = DefaultPlugins
            .set(assets)
            .set(no_adapter)
            .disable::<bevy::winit::WinitPlugin>()
            .disable::<bevy::log::LogPlugin>();
        let mut app = App::new();
        // With no adapter Bevy leaves this out, and then cannot despawn a light.
        app.add_plugins((bevy, bevy::render::sync_world::SyncWorldPlugin, plugins))
            .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME))
            .init_resource::<Log>()
            .add_systems(Update, note.in_set(StorySystems::Show));
        set_up(&mut app);
        app.finish();
        app.cleanup();

        let story = Story::new(app.world().resource::<AssetServer>().load("story/game.bundle"));
        app.insert_resource(story);
        let hero = app.world_mut().spawn((Player(HERO), PlayerModel, Walker::default())).id();
        app.world_mut().spawn((Camera3d::default(), StoryCamera::default()));
        let mut game = Self { app, folder, hero };
        game.until(|game| game.story().is_running());
        game
    }

    pub fn story(&self) -> &Story {
        self.app.world().resource()
    }

    pub fn story_mut(&mut self) -> Mut<'_, Story> {
        self.app.world_mut().resource_mut()
    }

    pub fn session(&self) -> &Session {
        self.story().session().unwrap()
    }

    pub fn has_said(&self, line: &str) -> bool {
        self.app.world().resource::<Log>().0.iter().any(|it| it == line)
    }

    /// Files load on other threads, so it has a limit in real time.
    #[track_caller]
    pub fn until(&mut self, done: impl Fn(&mut Self) -> bool) {
        let begun = Instant::now();
        while !done(self) {
            self.app.update();
            assert!(begun.elapsed().as_secs() < 60, "at {}: {:?}", self.feet(), self.app.world().resource::<Log>().0);
        }
    }

    pub fn wait(&mut self, seconds: f32) {
        (0..(seconds / FRAME.as_secs_f32()).round() as usize).for_each(|_| self.app.update());
    }

    pub fn give(&mut self, input: runtime::Input) {
        self.app.world_mut().write_message(StoryInput(input));
        self.app.update();
    }

    pub fn press(&mut self, key_code: KeyCode) {
        for state in [ButtonState::Pressed, ButtonState::Released] {
            let (logical_key, window) = (Key::Dead(None), Entity::PLACEHOLDER);
            self.app.world_mut().write_message(KeyboardInput {
                key_code,
                logical_key,
                state,
                text: None,
                repeat: false,
                window,
            });
            self.app.update();
        }
    }

    pub fn shows(&mut self, words: &str) -> bool {
        self.app.world_mut().query::<&Text>().iter(self.app.world()).any(|text| text.contains(words))
    }

    pub fn entity(&self, object: &str) -> Option<Entity> {
        self.app.world().resource::<Objects>().get(object)
    }

    pub fn get<T: Component>(&self, object: &str) -> &T {
        self.app.world().get(self.entity(object).unwrap()).unwrap()
    }

    pub fn feet(&self) -> Vec3 {
        self.app.world().get::<Transform>(self.hero).unwrap().translation
    }

    /// Heads one way for a while, and then stands.
    pub fn head(&mut self, heading: Vec3, seconds: f32) {
        self.app.world_mut().get_mut::<Walker>(self.hero).unwrap().heading = heading;
        self.wait(seconds);
        self.app.world_mut().get_mut::<Walker>(self.hero).unwrap().heading = Vec3::ZERO;
    }

    /// Walks to within so many metres of a point, going round what is in the way, and faces it.
    #[track_caller]
    pub fn walk_near(&mut self, goal: Vec3, within: f32) {
        let (from, session) = (self.feet(), self.session().clone());
        let is_near = move |spot: Vec3| spot.xz().distance(goal.xz()) <= within && (spot.y - goal.y).abs() < 2.0;
        let find = move |solids: Solids| solids.near(from, 50.0).route(&session.body(), from, goal, is_near);
        let route = self.app.world_mut().run_system_once(find).unwrap();
        for spot in route.unwrap_or_else(|| panic!("no way from {from} to {goal}")) {
            self.until(|game| {
                game.head((spot - game.feet()).with_y(0.0).normalize_or_zero(), FRAME.as_secs_f32());
                game.feet().xz().distance(spot.xz()) < 0.15
            });
        }
        self.head((goal - self.feet()).with_y(0.0).normalize_or_zero() * 0.01, 0.3);
    }

    /// Walks up to an object, and presses the key of its first prompt.
    #[track_caller]
    pub fn handle(&mut self, object: &str) {
        self.walk_near(self.session().world_position(object).unwrap().into(), 0.8);
        let offered = Vec::from_iter(self.app.world().resource::<Offers>().iter().map(|offer| offer.subject.clone()));
        assert!(
            offered.first().is_some_and(|it| it.split('/').next() == object.split('/').next()),
            "{offered:?} at {object}"
        );
        self.press(KeyCode::KeyE);
        self.until(|game| game.story().is_running());
        self.wait(0.2);
    }
}
