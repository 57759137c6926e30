//! Whether the keys are free for shortcuts, or are taken by a text field or an open menu, and typing that must wait its turn.

use egui::Event;

fn menu_was_open() -> egui::Id {
    egui::Id::new("a menu was open")
}

/// Call it last in each frame. egui knows of a menu only once it is drawn, and shortcuts are read before anything is.
pub fn note_open_menus(ctx: &egui::Context) {
    let is_open = ctx.any_popup_open();
    ctx.data_mut(|data| data.insert_temp(menu_was_open(), is_open));
}

pub fn is_menu_open(ctx: &egui::Context) -> bool {
    ctx.any_popup_open() || ctx.data(|data| data.get_temp(menu_was_open())).unwrap_or(false)
}

/// Whether Esc was pressed, and is meant for a menu or a list of completions alone.
pub fn closes_a_menu(ctx: &egui::Context) -> bool {
    is_menu_open(ctx) && ctx.input(|input| input.key_pressed(egui::Key::Escape))
}

pub fn is_typing(ctx: &egui::Context) -> bool {
    ctx.text_edit_focused() || is_menu_open(ctx)
}

/// Whether a view may take plain keys: nothing is being typed, and no menu or dialog is open.
pub fn is_free(ctx: &egui::Context) -> bool {
    !is_typing(ctx) && ctx.memory(|memory| memory.top_modal_layer().is_none())
}

fn is_typed(event: &mut Event) -> bool {
    use Event::{Copy, Cut, Ime, Key, Paste, Text};
    matches!(event, Key { pressed: true, .. } | Text(_) | Copy | Cut | Paste(_) | Ime(_))
}

/// What was typed in the same frame as a key that leaves a field, and so belongs to the next.
#[derive(Default)]
pub struct Backlog(Vec<Event>);

impl Backlog {
    pub fn of(text: &str) -> Self {
        Self(vec![Event::Text(text.into())])
    }

    /// Takes back the typing that was let in to this frame.
    pub fn put_off(&mut self, ctx: &egui::Context) {
        let typed = ctx.input_mut(|input| Vec::from_iter(input.events.extract_if(.., is_typed)));
        self.0.splice(..0, typed);
        ctx.request_repaint();
    }

    /// Lets in typing up to the next key that may leave the field, or that key alone. However slow a frame, none is lost.
    pub fn pace(&mut self, ctx: &egui::Context, may_leave: impl Fn(&Event) -> bool) {
        ctx.input_mut(|input| {
            let mut typed = std::mem::take(&mut self.0);
            typed.extend(input.events.extract_if(.., is_typed));
            let now = typed.iter().position(may_leave).map_or(typed.len(), |at| at.max(1));
            self.0 = typed.split_off(now);
            input.events.extend(typed);
        });
        if !self.0.is_empty() {
            ctx.request_repaint();
        }
    }
}

/// A field can have the focus for a frame in which it is not drawn, and AccessKit panics if it is told of such a focus.
pub struct AnnouncedFocus;

impl egui::Plugin for AnnouncedFocus {
    fn debug_name(&self) -> &'static str {
        "announced focus"
    }

    fn output_hook(&mut self, _: &egui::Context, output: &mut egui::FullOutput) {
        if let Some(update) = &mut output.platform_output.accesskit_update
            && let Some(tree) = &update.tree
            && !update.nodes.iter().any(|(id, _)| *id == update.focus)
        {
            update.focus = tree.root;
        }
    }
}
