//! The editor's window. Panels draw from the document and return actions, which the workspace carries out afterwards.

mod action;
mod commands;
mod context;
mod controls;
mod emblem;
mod faults;
mod graph;
mod jobs;
mod keyboard;
mod media;
mod panels;
mod pointer;
mod preview;
mod shell;
mod state;
mod theme;
mod viewport;
mod widgets;
mod workspace;

use std::path::PathBuf;

pub use crate::shell::Editor;

const APP_ID: &str = "throughline";

/// Opens the window, and returns when it is closed.
pub fn run(project: Option<PathBuf>) -> eframe::Result {
    let viewport = egui::ViewportBuilder::default()
        .with_app_id(APP_ID)
        .with_icon(emblem::icon())
        .with_inner_size([1440.0, 900.0])
        .with_min_inner_size([900.0, 560.0]);
    let options = eframe::NativeOptions { viewport, ..Default::default() };
    eframe::run_native(
        "Throughline",
        options,
        Box::new(|context| {
            Ok(Box::new(
                Editor::new(context, project).recovering_in(eframe::storage_dir(APP_ID).map(|it| it.join("recovery"))),
            ))
        }),
    )
}
