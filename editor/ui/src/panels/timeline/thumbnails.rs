//! A small picture of each shot, from the middle of its clip.

use std::collections::HashMap;

use egui::{Rect, Ui};
use throughline_render::{Art, Picture, Scene, Style};
use throughline_schemas::content::{Clip, ClipSource};
use throughline_schemas::id::Kind;
use throughline_schemas::site::Site;

use crate::context::Cx;
use crate::viewport::Screen;
use crate::widgets::landmark;

#[derive(Default)]
pub struct Thumbnails {
    art: Art,
    /// By their clips, each with the rehearsal that it shows.
    drawn: HashMap<Site, (Option<Screen>, u64)>,
    /// Each costs a whole view of the level, so one is drawn in a frame.
    last_pass: u64,
}

impl Thumbnails {
    pub fn clear(&mut self) {
        self.drawn.clear();
    }

    /// Returns whether there is one. It shows the last that was drawn until there is time for the next.
    pub fn show(&mut self, ui: &Ui, cx: &mut Cx, site: &Site, clip: &Clip, rect: Rect) -> bool {
        let ClipSource::Shot { camera, .. } = &clip.plays else { return false };
        let is_current = self.drawn.get(site).is_some_and(|(_, version)| *version == cx.animator.version());
        if !is_current && cx.gpu.is_some() && cx.under_way.is_none() {
            if std::mem::replace(&mut self.last_pass, ui.ctx().cumulative_pass_nr()) != self.last_pass {
                let screen = self.draw(ui, cx, camera, clip, rect);
                if !self.art.is_loading() {
                    self.drawn.insert(site.clone(), (screen, cx.animator.version()));
                }
            }
            if !self.art.is_loading() {
                ui.ctx().request_repaint();
            }
        }
        let Some((Some(screen), _)) = self.drawn.get(site) else { return false };
        screen.show(ui, rect);
        landmark(ui, (site, "thumbnail"), rect, || format!("Picture through {camera}"));
        true
    }

    fn draw(&mut self, ui: &Ui, cx: &mut Cx, camera: &str, clip: &Clip, rect: Rect) -> Option<Screen> {
        let site = cx.analysis.names().site(&Kind::Object.into(), camera)?.truncated(0);
        let laid_out = cx.layouts.of(cx.document.project(), &site, false)?;
        self.art.update(cx.project, &laid_out.level, &mut |file| cx.media.art(file));
        let pose = cx.animator.glimpse(clip.start + clip.length.scaled(0.5))?;
        let scene = Scene::new(&site, &laid_out.level, &pose, &self.art, &|_, _| (false, false));
        let shot = pose.staged.shots.iter().find(|shot| shot.camera == camera).map(|shot| shot.viewpoint);
        let lens = shot.or_else(|| scene.viewpoint(camera))?.lens(<[f32; 2]>::from(rect.size()).into());
        let (mut screen, style) = (None, Style { is_from_within: true, ..Style::default() });
        cx.gpu.as_deref_mut()?.paint(ui, rect, &mut screen, Picture::of(&scene, &lens, &style).finish());
        screen
    }
}
