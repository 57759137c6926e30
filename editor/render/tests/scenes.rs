//! What a scene answers, and when two frames are the same. None of it needs a graphics adapter.

// Clippy allows `unwrap` in a test, but not in the functions that tests share.
#![allow(clippy::unwrap_used)]

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Vec2, Vec3};
use throughline_model::Gltf;
use throughline_render::{Art, ArtFile, Frame, Gait, Orbit, Picture, Pose, Ray, Scene, Style, View};
use throughline_schemas::content::Level;
use throughline_schemas::{Project, text};

struct Set {
    project: Project,
    files: HashMap<String, Arc<ArtFile>>,
    art: Art,
    pose: Pose,
}

impl Set {
    /// A level with those fields, and the models `figure`, `doorway` and `keep`.
    fn new(fields: &str) -> Self {
        let mut set =
            Self { project: Project::default(), files: HashMap::new(), art: Art::default(), pose: Pose::default() };
        let doorway = throughline_art::kit().into_iter().find(|(name, _)| *name == "doorway").unwrap().1;
        for (id, bytes) in
            [("figure", throughline_art::figure()), ("doorway", doorway), ("keep", throughline_art::keep())]
        {
            let gltf = Gltf::read(id, &|_| Ok(bytes[..].into())).unwrap();
            set.files.insert(id.into(), Arc::new(ArtFile::new(Arc::new(gltf))));
            set.write(id, &format!(r#"Model(id: "{id}", file: "{id}", walk: "Sit")"#));
        }
        set.write("level", &format!(r#"Level(id: "level", {fields})"#));
        set
    }

    fn write(&mut self, name: &str, ron: &str) {
        let file = format!("{name}.ron").as_str().into();
        let asset = text::read(&file, ron.as_bytes()).unwrap();
        self.project.assets.insert(file, asset);
    }

    fn ask<T>(&mut self, question: impl FnOnce(&mut Scene) -> T) -> T {
        let (site, level) = self.project.find::<Level>("level").unwrap();
        self.art.update(&self.project, level, &mut |file| self.files.get(file).cloned().map(Ok));
        question(&mut Scene::new(&site, level, &self.pose, &self.art, &|_, _| (false, false)))
    }

    /// What is first under a point, from the front.
    fn picked(&mut self, x: f32, y: f32) -> Option<String> {
        let ray = Ray { origin: Vec3::new(x, y, 30.0), direction: Vec3::NEG_Z };
        self.ask(|scene| Some(scene.under(&ray).first()?.0.id.to_owned()))
    }

    fn frame(&mut self) -> Frame {
        let lens = Orbit::default().lens(View::Perspective, Vec2::splat(100.0));
        self.ask(|scene| Picture::of(scene, &lens, &Style::default()).finish())
    }
}

#[test]
fn a_leaf_within_its_frame_is_picked_by_its_triangles() {
    let leaf = r#"(id: "leaf", position: (0, 1.3, 0), scale: (1.6, 2.6, 0.05), look: Box)"#;
    let mut set = Set::new(&format!(r#"objects: [(id: "frame", look: Model(model: "doorway")), {leaf}]"#));
    assert_eq!(set.picked(0.0, 1.0).unwrap(), "frame");
    set.write("doorway", r#"Model(id: "doorway", file: "doorway", hidden_parts: ["leaf"])"#);
    assert_eq!([set.picked(0.0, 1.0).unwrap(), set.picked(1.5, 1.0).unwrap()], ["leaf", "frame"]);
}

#[test]
fn a_character_is_picked_as_it_is_posed() {
    let mut set = Set::new(r#"objects: [(id: "guard", look: Model(model: "figure"))]"#);
    assert!(set.picked(0.0, 1.65).is_some() && set.picked(0.18, 1.62).is_none());
    let mut gait = Gait::new(Vec3::ZERO, Vec3::Z, 0.0);
    gait.walking = 1.0;
    (set.pose.time, set.pose.gaits) = (1.0, [("guard".into(), gait)].into_iter().collect());
    assert!(set.picked(0.0, 1.65).is_none() && set.picked(0.0, 1.0).is_some());
}

#[test]
fn a_volume_is_behind_the_floor_above_it_until_that_is_cut_away() {
    let volume = r#"(id: "hall", position: (1, 1, -3), shape: Box(size: (2, 2, 2)))"#;
    let mut set = Set::new(&format!(r#"volumes: [{volume}], objects: [(id: "keep", look: Model(model: "keep"))]"#));
    let down = Ray { origin: Vec3::new(1.0, 50.0, -3.0), direction: Vec3::NEG_Y };
    set.ask(|scene| {
        let is_hidden = |scene: &Scene| scene.is_behind_art(scene.things.last().unwrap(), &down);
        assert!(is_hidden(scene));
        scene.cut_at(1.75);
        assert!(!is_hidden(scene));
    });
}

#[test]
fn the_surface_under_a_ray_is_art_below_the_cut_or_a_solid_floor_or_the_ground() {
    let rooms = r#"[(id: "deck", position: (30, 2, 0)), (id: "region", position: (60, 2, 0), solid: false)]"#;
    let mut set = Set::new(&format!(r#"rooms: {rooms}, objects: [(id: "keep", look: Model(model: "keep"))]"#));
    let down = |x| Ray { origin: Vec3::new(x, 50.0, -3.0), direction: Vec3::NEG_Y };
    set.ask(|scene| {
        let height =
            |scene: &Scene, x| (scene.surface_under(&down(x), |_| false).unwrap().point.y * 10.0).round() / 10.0;
        assert_eq!([1.0, 30.0, 60.0].map(|x| height(scene, x)), [4.0, 2.0, 0.0]);
        let at_the_wall = Ray { origin: Vec3::new(0.0, 0.5, -4.0), direction: Vec3::X };
        assert!(scene.surface_under(&at_the_wall, |_| false).unwrap().normal.x < -0.9);

        scene.cut_at(1.5);
        assert_eq!([1.0, 30.0].map(|x| height(scene, x)), [0.0, 0.0]);
        assert_eq!(scene.under(&down(1.0)).len(), 1);
        assert!(scene.under(&Ray { origin: Vec3::new(1.0, 1.0, -3.0), direction: Vec3::Y }).is_empty());
    });
}

#[test]
fn links_lights_and_cameras_are_picked_whatever_their_scale() {
    let lamp = r#"(id: "lamp", position: (10, 0, 0), scale: (0.01, 0.01, 0.01), look: Light())"#;
    let camera = r#"(id: "shot", position: (20, 0, 0), look: Camera(Perspective()))"#;
    let mut set = Set::new(&format!(r#"links: [(id: "ladder", to: (4, 4, 0))], objects: [{lamp}, {camera}]"#));
    for (x, y, id) in
        [(0.0, 0.05, "ladder"), (2.0, 2.25, "ladder"), (4.0, 4.05, "ladder"), (10.1, 0.0, "lamp"), (20.0, 0.0, "shot")]
    {
        assert_eq!(set.picked(x, y).as_deref(), Some(id));
    }
    assert_eq!(set.picked(3.0, 1.0), None);
}

#[test]
fn a_frame_changes_only_when_a_clip_plays_and_art_stays_while_it_is_read_again() {
    let mut set = Set::new(r#"objects: [(id: "guard", look: Model(model: "figure", clip: "Wave"))]"#);
    let still = set.frame();
    assert!(still == set.frame());
    set.files.clear();
    assert!(still == set.frame());
    set.pose.time = 0.5;
    assert!(still != set.frame());
}
