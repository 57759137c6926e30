//! The sheet of shortcuts, made from the table of commands.

use egui::{RichText, ScrollArea, Ui};

use crate::commands::MENUS;
use crate::theme::{self, GAP, ROW, palette};
use crate::widgets::dialog::footer;
use crate::widgets::from_the_right;

const COLUMNS: usize = 4;
const COLUMN_WIDTH: f32 = 290.0;
const POINTER: [(&str, &str); 8] = [
    ("Pan", "Middle-drag"),
    ("Zoom", "Wheel"),
    ("Look around a level", "Right-drag"),
    ("Fly", "Right button + W A S D Q E"),
    ("Orbit a level", "Alt+drag"),
    ("Add to the selection", "Shift+click"),
    ("Add a node to a graph", "Tab"),
    ("Cancel a drag", "Esc"),
];

pub fn sheet(ui: &mut Ui) {
    let of_menus = MENUS.iter().map(|(title, groups)| {
        let commands = groups.iter().copied().flatten().filter(|it| it.shortcut().is_some());
        (*title, Vec::from_iter(commands.map(|it| (it.label().trim_end_matches('…'), it.shortcut_text(ui.ctx())))))
    });
    let pointer = ("In any view", Vec::from(POINTER.map(|(does, keys)| (does, keys.to_owned()))));
    let groups = Vec::from_iter(of_menus.filter(|(_, rows)| !rows.is_empty()).chain([pointer]));

    let room = ui.ctx().content_rect().size() - egui::vec2(12.0 * GAP, 7.0 * ROW);
    let count = ((room.x / COLUMN_WIDTH) as usize).clamp(1, COLUMNS);
    ui.set_width(count as f32 * COLUMN_WIDTH);
    ui.heading("Shortcuts");
    ScrollArea::vertical().max_height(room.y).min_scrolled_height(room.y).show(ui, |ui| {
        ui.spacing_mut().item_spacing = egui::vec2(4.0 * GAP, 0.0);
        ui.columns(count, |columns| {
            for (title, rows) in &groups {
                let shortest = columns.iter_mut().min_by(|a, b| a.cursor().top().total_cmp(&b.cursor().top()));
                if let Some(column) = shortest {
                    group(column, title, rows);
                }
            }
        });
    });
    ui.spacing_mut().item_spacing = egui::Vec2::splat(GAP);
    footer(ui, "Close", true, |_| {});
}

fn group(ui: &mut Ui, title: &str, rows: &[(&str, String)]) {
    ui.add_space(GAP);
    ui.label(RichText::new(title).font(theme::bold(12.5)).color(palette(ui).strong));
    ui.add_space(GAP / 2.0);
    for (does, keys) in rows {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = GAP;
            ui.label(*does);
            from_the_right(ui, |ui| ui.weak(keys));
        });
    }
}
