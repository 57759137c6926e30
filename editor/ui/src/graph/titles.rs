//! Titles for nodes that are too small for them, shortened to the words that tell each from the others.

use std::collections::HashMap;

use egui::text::{LayoutJob, TextWrapping};
use egui::{FontId, Rect, Ui, vec2};

use crate::theme::palette;
use crate::widgets::{landmark, sentence};

const SIZE: f32 = 10.0;
const LINE_HEIGHT: f32 = 12.0;
/// Of an ordinary letter. Guessing by it is far quicker than laying out each title several times.
const LETTER_WIDTH: f32 = 5.4;
const PADDING: f32 = 2.0;

/// Each id in its box on the screen.
pub fn paint(ui: &Ui, nodes: &[(&str, Rect)]) {
    let titles = Vec::from_iter(nodes.iter().map(|(id, _)| sentence(id)));
    let mut counts = HashMap::<&str, usize>::new();
    for word in titles.iter().flat_map(|title| title.split_whitespace()) {
        *counts.entry(word).or_default() += 1;
    }
    for (title, (id, rect)) in titles.iter().zip(nodes) {
        // A whole number of points wide, so that the text's layout is found again while the view pans.
        let (width, rows) = ((rect.width() - 2.0 * PADDING).floor(), ((rect.height() / LINE_HEIGHT) as usize).max(1));
        let text = shortened(title, &counts, (width / LETTER_WIDTH) as usize, rows);
        let mut job = LayoutJob::simple(text, FontId::proportional(SIZE), palette(ui).strong, width);
        job.wrap = TextWrapping { max_rows: rows, ..job.wrap };
        let galley = ui.painter().layout_job(job);
        landmark(ui, ("title", id), *rect, || format!("Title {}", galley.text()));
        ui.painter().galley(rect.left_center() + vec2(PADDING, -galley.size().y / 2.0), galley, palette(ui).strong);
    }
}

/// Leaves out the words that most titles have, until the rest fits.
fn shortened(title: &str, counts: &HashMap<&str, usize>, letters: usize, rows: usize) -> String {
    let mut words = Vec::from_iter(title.split_whitespace());
    while words.len() > 1 && rows_needed(&words, letters.max(1)) > rows {
        let commonest = (0..words.len()).max_by_key(|at| (counts.get(words[*at]), usize::MAX - at));
        words.remove(commonest.unwrap_or(0));
    }
    words.join(" ")
}

fn rows_needed(words: &[&str], letters: usize) -> usize {
    let (mut rows, mut room) = (0, 0);
    for length in words.iter().map(|word| word.chars().count()) {
        if length < room {
            room -= length + 1;
        } else {
            rows += length.div_ceil(letters);
            room = letters - 1 - (length - 1) % letters;
        }
    }
    rows
}
