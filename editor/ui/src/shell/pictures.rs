//! The pictures that are built into the editor: those of the samples, and the manual's.

use std::collections::HashMap;

use egui::TextureHandle;
use throughline_model::Picture;

use crate::media::texture;

const LONGEST_SIDE: u32 = 1440;

/// Each is decoded when it is first shown, and goes by where its file is in memory.
#[derive(Default)]
pub struct Pictures(HashMap<usize, Option<TextureHandle>>);

impl Pictures {
    pub fn get(&mut self, ctx: &egui::Context, file: &'static [u8]) -> Option<TextureHandle> {
        let load = || Some(texture(ctx, "built in", &Picture::decode(file, LONGEST_SIDE).ok()?));
        self.0.entry(file.as_ptr().addr()).or_insert_with(load).clone()
    }
}
