//! The window on the large project: the CPU time of its frames in each view, how soon an edit is checked, and idling.
//!
//! Naming `level`, `graph`, `script`, `timeline` or `edits` after `--` measures only that. Naming `models` measures a level of
//! placed models instead, which needs a graphics adapter.

#[path = "../generators/large_project/content.rs"]
mod large_project;
mod models;
mod rig;

use std::time::{Duration, Instant};

use egui::{Event, Key, Modifiers, PointerButton, Pos2, pos2};
use throughline_ui::Editor;

use self::rig::{Rig, keystroke, milliseconds};

/// As in the `throughline` command.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The middles of the views, each in its own layout.
const MIDDLE: Pos2 = pos2(729.0, 560.0);
const OF_THE_GRAPH: Pos2 = pos2(437.0, 560.0);
const OF_THE_TIMELINE: Pos2 = pos2(870.0, 880.0);

const PLAIN: Modifiers = Modifiers::NONE;

/// Each zoom is from that at which F shows what is selected. The drag has to take hold of that.
fn view(rig: &mut Rig, name: &str, id: &str, middle: Pos2, zooms: &[f32]) {
    for &zoom in zooms {
        rig.go_to(id);
        match name {
            "graph" => rig.press(Modifiers::COMMAND, Key::Num4),
            "script" => rig.press(Modifiers::COMMAND, Key::Num3),
            _ => {}
        }
        rig.settle(vec![Event::PointerMoved(middle)]);
        rig.press(PLAIN, Key::F);
        rig.settle(vec![Event::Zoom(zoom)]);
        let panning = rig.circle(middle, Some(PointerButton::Middle));
        let dragging = rig.circle(middle, Some(PointerButton::Primary));
        // In a script, a drag selects.
        let dragged = rig.editor.document().and_then(|it| it.undo_label()).or((name == "script").then(String::new));
        rig.press(Modifiers::COMMAND, Key::Z);
        let [play, stop] =
            if name == "timeline" { [(PLAIN, Key::Space); 2] } else { [(PLAIN, Key::F5), (Modifiers::SHIFT, Key::F5)] };
        rig.press(play.0, play.1);
        if name == "graph" || name == "script" {
            rig.go_to(id);
        }
        let playing = rig.circle(middle, None);
        assert!(
            name == "timeline" || rig.editor.session().is_some_and(|it| it.now().seconds() > 1.0),
            "nothing was played"
        );
        rig.press(stop.0, stop.1);
        println!(
            "{name:9} {zoom:<6} {panning:8.1} {dragging:9.1} {playing:8.1}   {}",
            dragged.as_deref().unwrap_or("NOTHING WAS DRAGGED")
        );
    }
}

/// From a key press that changes an asset until the problems and the running preview have caught up.
fn edits(rig: &mut Rig) {
    rig.press(PLAIN, Key::F5);
    rig.press(PLAIN, Key::F6);
    for id in ["zone_5555", "saga_2520", "quest_7"] {
        rig.go_to(id);
        rig.press(Modifiers::COMMAND, Key::D);
        assert!(rig.editor.document().is_some_and(|it| it.is_dirty()), "{id} was not duplicated");
        let (mut to_preview, mut to_problems) = (Vec::new(), Vec::new());
        for modifiers in [Modifiers::COMMAND, Modifiers::COMMAND | Modifiers::SHIFT].into_iter().cycle().take(11) {
            rig.settle(Vec::new());
            let played = |editor: &Editor| editor.session().map(|it| std::ptr::from_ref(it.program().compiled()));
            let (before, started, mut reloaded) = (played(&rig.editor), Instant::now(), None);
            rig.run_while(keystroke(modifiers, Key::Z), |editor| {
                reloaded = reloaded.or((played(editor) != before).then(|| started.elapsed()));
                editor.is_checking()
            });
            to_problems.push(started.elapsed());
            to_preview.extend(reloaded);
        }
        let [preview, problems] = [to_preview, to_problems].map(|times| milliseconds(times, 50));
        println!("an edit to {id}: {preview:.0} ms to the preview, {problems:.0} ms to the problems");
    }
    rig.press(Modifiers::SHIFT, Key::F5);
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = tempfile::TempDir::new()?;
    let named = Vec::from_iter(std::env::args().skip(1).filter(|it| !it.starts_with('-')));
    if named == ["models"] {
        return models::measure(folder.path());
    }
    large_project::write(folder.path(), 1)?;
    let is_wanted = |name: &str| named.is_empty() || named.iter().any(|it| it == name);
    let mut rig = Rig::open(folder.path(), None);
    // Long enough for what fades in or out to be over.
    (0..6).for_each(|_| rig.settle(Vec::new()));
    println!("idle: {}", if rig.repaint_after == Duration::MAX { "no repaint" } else { "IT REPAINTS" });

    println!("p95 in ms zoom    panning  dragging  playing");
    let views: [(_, _, _, &[f32]); 4] = [
        ("level", "zone_5555", MIDDLE, &[1.0, 0.1, 0.01]),
        ("graph", "saga_2520", OF_THE_GRAPH, &[1.0, 0.55, 0.3, 0.035]),
        ("script", "saga_2520", MIDDLE, &[1.0]),
        ("timeline", "epic", OF_THE_TIMELINE, &[1.0]),
    ];
    for (name, id, middle, zooms) in views.into_iter().filter(|(name, ..)| is_wanted(name)) {
        view(&mut rig, name, id, middle, zooms);
    }
    if is_wanted("timeline") {
        rig.press(Modifiers::COMMAND, Key::A);
        println!(
            "with all its keys selected, panning: {:.1}",
            rig.circle(OF_THE_TIMELINE, Some(PointerButton::Middle))
        );
    }
    if is_wanted("edits") {
        edits(&mut rig);
    }
    Ok(())
}
