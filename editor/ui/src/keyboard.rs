//! Whether the keys are free for shortcuts, or are taken by a text field or an open menu.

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

pub fn is_typing(ctx: &egui::Context) -> bool {
    ctx.text_edit_focused() || is_menu_open(ctx)
}

/// Whether a view may take plain keys: nothing is being typed, and no menu or dialog is open.
pub fn is_free(ctx: &egui::Context) -> bool {
    !is_typing(ctx) && ctx.memory(|memory| memory.top_modal_layer().is_none())
}
