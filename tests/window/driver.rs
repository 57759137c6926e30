//! A user's hands and eyes.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::accesskit::Role;
use egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect, Vec2};
use egui_kittest::kittest::{NodeT, Queryable};
use egui_kittest::{Harness, HarnessBuilder, Node};
use tempfile::TempDir;
use throughline_document::{Document, Progress};
use throughline_runtime::{Project, Session};
use throughline_samples::Sample;
use throughline_schemas::id::Named;
use throughline_ui::Editor;

pub const CTRL: Modifiers = Modifiers::COMMAND;
pub const SHIFT: Modifiers = Modifiers::SHIFT;
pub const ALT: Modifiers = Modifiers::ALT;
pub const PLAIN: Modifiers = Modifiers::NONE;
const FRAME: f64 = 1.0 / 30.0;

pub struct Window {
    pub harness: Harness<'static, Editor>,
    home: TempDir,
    clock: f64,
    /// The editor catches panics, so each frame checks that there was none.
    pub expects_faults: bool,
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        fs::read(&self.0).map_err(|error| error.to_string())
    }
}

/// What the editor keeps for its user between runs.
#[derive(Default)]
struct Preferences(BTreeMap<String, String>);

impl eframe::Storage for Preferences {
    fn get_string(&self, key: &str) -> Option<String> {
        self.0.get(key).cloned()
    }

    fn set_string(&mut self, key: &str, value: String) {
        self.0.insert(key.into(), value);
    }

    fn remove_string(&mut self, key: &str) {
        self.0.remove(key);
    }

    fn flush(&mut self) {}
}

fn write(path: &Path, bytes: &[u8]) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}

impl Window {
    pub fn builder() -> HarnessBuilder<Editor> {
        Harness::builder().with_size([1600.0, 1100.0]).with_step_dt(FRAME as f32)
    }

    /// With no files, it starts on the welcome screen.
    pub fn start(builder: HarnessBuilder<Editor>, files: &[(&str, &[u8])]) -> Self {
        let home = TempDir::new().unwrap();
        files.iter().for_each(|(path, bytes)| write(&home.path().join("game").join(path), bytes));
        let project = (!files.is_empty()).then(|| home.path().join("game"));
        let recovery = Some(home.path().join("recovery"));
        let harness = builder.build_eframe(|context| Editor::new(context, project).recovering_in(recovery));
        let mut window = Self { harness, home, clock: 1.0, expects_faults: false };
        window.settle();
        window
    }

    /// Ends the editor with no chance to ask or to save, and opens the project again as the same user.
    pub fn restart(&mut self) {
        let (preferences, project) = (Box::leak(Box::<Preferences>::default()), self.path("game"));
        eframe::App::save(self.harness.state_mut(), preferences);
        let recovery = Some(self.path("recovery"));
        self.harness = Self::builder().build_eframe(|context| Editor::new(context, None));
        self.harness = Self::builder().build_eframe(|context| {
            context.storage = Some(&*preferences);
            Editor::new(context, Some(project)).recovering_in(recovery)
        });
        self.settle();
    }

    pub fn welcome() -> Self {
        Self::start(Self::builder(), &[])
    }

    pub fn sample(name: &str) -> Self {
        Self::start(Self::builder(), &Sample::named(name).unwrap().files())
    }

    pub fn manor() -> Self {
        Self::sample("manor")
    }

    /// A project of these assets.
    pub fn with(assets: &[&str]) -> Self {
        let names: Vec<_> = (0..assets.len()).map(|index| format!("{index}.ron")).collect();
        let files = names.iter().zip(assets).map(|(name, text)| (&**name, text.as_bytes()));
        let manifest = ("project.ron", &b"Project(format: 1, max_players: 4)"[..]);
        Self::start(Self::builder(), &files.chain([manifest]).collect::<Vec<_>>())
    }

    /// A path beside the project, which is `game`.
    pub fn path(&self, file: &str) -> PathBuf {
        self.home.path().join(file)
    }

    pub fn write(&self, file: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        write(&self.path(file), bytes.as_ref());
        self.path(file)
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    pub fn files(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let paths = walkdir::WalkDir::new(self.path("game")).into_iter().map(|entry| entry.unwrap().into_path());
        paths.filter(|path| path.is_file()).map(|path| (path.clone(), fs::read(path).unwrap())).collect()
    }

    pub fn on_disk(&self) -> Project {
        Document::open(&self.path("game"), &Progress::default()).unwrap().project().clone()
    }

    pub fn document(&self) -> &Document {
        self.harness.state().document().unwrap()
    }

    pub fn project(&self) -> Project {
        self.document().project().clone()
    }

    #[track_caller]
    pub fn asset<T: Named>(&self, id: &str) -> &T {
        self.document().project().find(id).unwrap().1
    }

    pub fn session(&self) -> &Session {
        self.harness.state().session().unwrap()
    }

    pub fn frame(&mut self, events: impl IntoIterator<Item = Event>) {
        self.clock += FRAME;
        self.harness.input_mut().time = Some(self.clock);
        self.harness.input_mut().events.extend(events);
        self.harness.step();
        assert_eq!(self.harness.state().faults().next().filter(|_| !self.expects_faults), None);
    }

    /// Runs frames until nothing is left to do in the background, and what came of it is on the screen.
    pub fn settle(&mut self) {
        let (deadline, mut quiet) = (Instant::now() + Duration::from_secs(120), 0);
        while quiet < 3 {
            self.frame([]);
            quiet = if self.harness.state().is_busy() { 0 } else { quiet + 1 };
            assert!(Instant::now() < deadline, "the window never settled");
        }
    }

    pub fn wait(&mut self, seconds: f64) {
        (0..(seconds / FRAME).round() as usize).for_each(|_| self.frame([]));
    }

    #[track_caller]
    pub fn wait_until(&mut self, done: impl Fn(&Self) -> bool) {
        for _ in 0..900 {
            if done(self) {
                return;
            }
            self.frame([]);
        }
        panic!("it never happened; on the screen: {:?}", self.labels());
    }

    fn nodes(&self) -> impl Iterator<Item = (String, Node<'_>)> {
        self.harness.query_all_by(|node| node.role() != Role::TextRun).filter_map(|node| {
            let about = node.accesskit_node();
            Some((about.label().or_else(|| about.value().filter(|_| about.role() == Role::Label))?, node))
        })
    }

    pub fn labels(&self) -> Vec<String> {
        self.nodes().map(|(label, _)| label).collect()
    }

    /// Whether some name or text on the screen holds this.
    pub fn shows(&self, text: &str) -> bool {
        self.nodes().any(|(label, _)| label.contains(text))
    }

    /// The topmost widget with that name, or failing that, with a name that starts so.
    #[track_caller]
    pub fn node(&self, name: &str) -> Node<'_> {
        let exact = self.nodes().filter(|(label, _)| label == name).last();
        match exact.or_else(|| self.nodes().filter(|(label, _)| label.starts_with(name)).last()) {
            Some((_, node)) => node,
            None => panic!("no `{name}` among {:?}", self.labels()),
        }
    }

    #[track_caller]
    pub fn rect(&self, name: &str) -> Rect {
        self.node(name).rect()
    }

    #[track_caller]
    pub fn at(&self, name: &str) -> Pos2 {
        self.rect(name).center()
    }

    /// What a field or a picker holds.
    #[track_caller]
    pub fn value(&self, name: &str) -> String {
        self.node(name).value().unwrap_or_default()
    }

    pub fn hold(&mut self, modifiers: Modifiers) {
        self.frame([Event::ModifiersChanged(modifiers)]);
    }

    pub fn hover(&mut self, pos: Pos2) {
        self.frame([Event::PointerMoved(pos)]);
    }

    pub fn button(&mut self, pos: Pos2, button: PointerButton, pressed: bool) {
        let modifiers = self.harness.ctx.input(|input| input.modifiers);
        self.frame([Event::PointerButton { pos, button, pressed, modifiers }]);
    }

    fn clicks(&mut self, pos: Pos2, button: PointerButton, count: usize) {
        // Long enough after the last click not to count as its second half.
        self.clock += 1.0;
        self.hover(pos);
        (0..2 * count).for_each(|half| self.button(pos, button, half % 2 == 0));
        self.settle();
    }

    pub fn click_at(&mut self, pos: Pos2) {
        self.clicks(pos, PointerButton::Primary, 1);
    }

    /// As a touchpad does it: down and up within one frame.
    pub fn tap(&mut self, name: &str) {
        let (pos, button) = (self.at(name), PointerButton::Primary);
        self.clock += 1.0;
        self.hover(pos);
        self.frame([true, false].map(|pressed| Event::PointerButton {
            pos,
            button,
            pressed,
            modifiers: Modifiers::NONE,
        }));
        self.settle();
    }

    pub fn double_click_at(&mut self, pos: Pos2) {
        self.clicks(pos, PointerButton::Primary, 2);
    }

    pub fn right_click_at(&mut self, pos: Pos2) {
        self.clicks(pos, PointerButton::Secondary, 1);
    }

    #[track_caller]
    pub fn click(&mut self, name: &str) {
        self.click_at(self.at(name));
    }

    /// Presses and moves, and does not let go.
    pub fn pull(&mut self, from: Pos2, to: Pos2) {
        self.clock += 1.0;
        self.hover(from);
        self.frame([]);
        self.button(from, PointerButton::Primary, true);
        (1..=4).for_each(|step| self.hover(from.lerp(to, step as f32 / 4.0)));
        self.frame([]);
    }

    pub fn release(&mut self, pos: Pos2) {
        self.button(pos, PointerButton::Primary, false);
        self.settle();
    }

    pub fn drag(&mut self, from: Pos2, to: Pos2) {
        self.pull(from, to);
        self.release(to);
    }

    #[track_caller]
    pub fn drag_by(&mut self, name: &str, offset: Vec2) {
        self.drag(self.at(name), self.at(name) + offset);
    }

    pub fn key(&mut self, key: Key, pressed: bool) {
        let modifiers = self.harness.ctx.input(|input| input.modifiers);
        self.frame([Event::Key { key, physical_key: None, pressed, repeat: false, modifiers }]);
    }

    pub fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.hold(modifiers);
        self.key(key, true);
        self.key(key, false);
        self.hold(PLAIN);
        self.settle();
    }

    pub fn type_text(&mut self, text: &str) {
        self.frame([Event::Text(text.into())]);
        self.settle();
    }

    /// Types a letter at a time, so that the window sees all that lies on the way.
    pub fn type_each(&mut self, text: &str) {
        text.chars().for_each(|letter| self.type_text(&letter.to_string()));
    }

    /// Types into whatever has the focus, in place of what is there, and presses Enter.
    pub fn enter(&mut self, text: &str) {
        self.press(CTRL, Key::A);
        self.type_text(text);
        self.press(PLAIN, Key::Enter);
    }

    /// Fills in a field, or searches a picker and takes the first match.
    #[track_caller]
    pub fn fill(&mut self, name: &str, text: &str) {
        self.click(name);
        self.enter(text);
    }

    /// Runs a command from the palette.
    pub fn command(&mut self, name: &str) {
        self.press(CTRL | SHIFT, Key::P);
        self.enter(name);
    }

    pub fn go_to(&mut self, id: &str) {
        self.press(CTRL, Key::P);
        self.enter(id);
    }

    pub fn drop_file(&mut self, path: PathBuf) {
        self.harness.input_mut().dropped_files.push(Arc::new(Dropped(path)));
        self.settle();
    }

    /// Drops a glTF file, and takes the answer that is offered.
    pub fn import(&mut self, path: PathBuf) {
        self.drop_file(path);
        self.click("Import");
    }

    pub fn undo(&mut self) {
        self.press(CTRL, Key::Z);
    }

    pub fn redo(&mut self) {
        self.press(CTRL | SHIFT, Key::Z);
    }

    /// Does something, and checks that it is exactly one step to undo and to redo.
    #[track_caller]
    pub fn one_step(&mut self, act: impl FnOnce(&mut Self)) {
        let before = self.project();
        act(self);
        let after = self.project();
        assert!(after != before, "nothing changed");
        self.undo();
        assert!(self.project() == before, "one undo did not take it all back");
        self.redo();
        assert!(self.project() == after, "redo did not bring it back");
    }

    /// Starts a drag, and checks that it changes something and that Esc takes it back with nothing to undo.
    #[track_caller]
    pub fn cancelled_drag(&mut self, from: Pos2, to: Pos2) {
        let (before, last_step) = (self.project(), self.document().undo_label());
        self.pull(from, to);
        assert!(self.project() != before, "the drag changed nothing");
        self.press(PLAIN, Key::Escape);
        self.hover(to + Vec2::splat(9.0));
        self.release(to);
        assert!(self.project() == before, "Esc did not cancel the drag");
        assert_eq!(self.document().undo_label(), last_step);
    }
}
