//! Every colour, font and measure of the window, dark and light.

use std::sync::{Arc, OnceLock};

use egui::{Color32, CornerRadius, FontData, FontFamily, FontId, Margin, Shadow, Stroke, TextStyle, Theme, vec2};
pub use egui_phosphor::regular as icon;
use throughline_schemas::cast::Cast;
use throughline_schemas::content::Look;
use throughline_schemas::id::Kind;
use throughline_schemas::problem::Severity;

pub const ROW: f32 = 24.0;
pub const GAP: f32 = 8.0;
pub const RADIUS: u8 = 4;

pub struct Palette {
    /// Behind everything: bars, and the gaps between panels.
    pub window: Color32,
    pub panel: Color32,
    /// What is worked on: a level's sky, a graph's ground, a timeline's lanes.
    pub canvas: Color32,
    /// Cards, nodes and menus.
    pub raised: Color32,
    pub control: Color32,
    pub hovered: Color32,
    pub line: Color32,
    pub strong: Color32,
    pub text: Color32,
    pub weak: Color32,
    pub accent: Color32,
    /// Behind what is selected.
    pub selected: Color32,
    pub on_accent: Color32,
    pub running: Color32,
    pub warning: Color32,
    pub error: Color32,
    /// X, Y and Z.
    pub axes: [Color32; 3],
    pub floor: Color32,
    pub wall: Color32,
    /// How bright the kinds' hues are, to stand out from this palette's surfaces.
    hue_value: f32,
    /// Large levels and graphs ask for these thousands of times in a frame.
    hues: [OnceLock<Color32>; Kind::ALL.len()],
    hue_saturation: f32,
}

const fn rgb(hex: u32) -> Color32 {
    Color32::from_rgb((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

pub static DARK: Palette = Palette {
    window: rgb(0x101113),
    panel: rgb(0x1a1b1f),
    canvas: rgb(0x151619),
    raised: rgb(0x222429),
    control: rgb(0x2c2e35),
    hovered: rgb(0x383b44),
    line: rgb(0x2e3037),
    strong: rgb(0xf2f3f5),
    text: rgb(0xc9ccd3),
    weak: rgb(0x868b96),
    accent: rgb(0x5b9dff),
    selected: rgb(0x25406b),
    on_accent: rgb(0x0b1220),
    running: rgb(0x4cd68a),
    warning: rgb(0xf0b849),
    error: rgb(0xff6b6b),
    axes: [rgb(0xf0616d), rgb(0x86d155), rgb(0x5b9dff)],
    floor: rgb(0x3d414b),
    wall: rgb(0x6b7180),
    hue_value: 0.86,
    hues: [const { OnceLock::new() }; Kind::ALL.len()],
    hue_saturation: 0.68,
};

static LIGHT: Palette = Palette {
    window: rgb(0xe2e4e8),
    panel: rgb(0xf6f7f9),
    canvas: rgb(0xecedf0),
    raised: rgb(0xffffff),
    control: rgb(0xe5e7eb),
    hovered: rgb(0xd6d9df),
    line: rgb(0xd8dbe0),
    strong: rgb(0x111318),
    text: rgb(0x30343c),
    weak: rgb(0x686e7a),
    accent: rgb(0x1f6fe5),
    selected: rgb(0xcfe0fb),
    on_accent: rgb(0xffffff),
    running: rgb(0x13934f),
    warning: rgb(0xa86d00),
    error: rgb(0xd32f3a),
    axes: [rgb(0xd93a48), rgb(0x4a9c1c), rgb(0x1f6fe5)],
    floor: rgb(0xc9ccd4),
    wall: rgb(0xa3a9b6),
    hue_value: 0.36,
    hues: [const { OnceLock::new() }; Kind::ALL.len()],
    hue_saturation: 0.95,
};

pub fn palette(ui: &egui::Ui) -> &'static Palette {
    if ui.visuals().dark_mode { &DARK } else { &LIGHT }
}

/// A kind's icon, and its hue in degrees. What belongs to an asset shares that asset's hue.
fn look(kind: Kind) -> (&'static str, f32) {
    const LEVEL: f32 = 185.0;
    const VOLUME: f32 = 22.0;
    const TIMELINE: f32 = 265.0;
    const QUEST: f32 = 325.0;
    const FLOW: f32 = 218.0;
    const MISSION: f32 = 355.0;
    const MINIGAME: f32 = 150.0;
    const DIALOGUE: f32 = 292.0;
    const AGENT: f32 = 95.0;
    const BOARD: f32 = 35.0;
    const DECLARED: f32 = 55.0;
    match kind {
        Kind::Level => (icon::MAP_TRIFOLD, LEVEL),
        Kind::Room => (icon::SQUARE, LEVEL),
        Kind::Door => (icon::DOOR, LEVEL),
        Kind::Object => (icon::CUBE, LEVEL),
        Kind::Prefab => (icon::PACKAGE, LEVEL),
        Kind::Template => (icon::STAMP, LEVEL),
        Kind::Model => (icon::SHAPES, LEVEL),
        Kind::NavLink => (icon::LADDER_SIMPLE, LEVEL),
        Kind::SpawnPoint => (icon::MAP_PIN, LEVEL),
        Kind::Volume => (icon::BOUNDING_BOX, VOLUME),
        Kind::Hook | Kind::LevelHook => (icon::LIGHTNING, VOLUME),
        Kind::Interaction => (icon::HAND_POINTING, VOLUME),
        Kind::RuleSet => (icon::LIST_CHECKS, VOLUME),
        Kind::File => (icon::FILE_TEXT, LEVEL),
        Kind::Timeline => (icon::FILM_STRIP, TIMELINE),
        Kind::Track => (icon::DIAMOND, TIMELINE),
        Kind::Parameter => (icon::SLIDERS_HORIZONTAL, TIMELINE),
        Kind::Quest => (icon::FLOW_ARROW, QUEST),
        Kind::Node => (icon::CIRCLE, QUEST),
        Kind::Task => (icon::CHECK_SQUARE, QUEST),
        Kind::Flow => (icon::ARROWS_SPLIT, FLOW),
        Kind::FlowState => (icon::CIRCLE, FLOW),
        Kind::FlowParameter => (icon::SLIDERS_HORIZONTAL, FLOW),
        Kind::Missions => (icon::PUZZLE_PIECE, MISSION),
        Kind::Mission => (icon::TARGET, MISSION),
        Kind::Minigame => (icon::TROPHY, MINIGAME),
        Kind::MatchTimer => (icon::TIMER, MINIGAME),
        Kind::MatchObjective => (icon::CHECK_SQUARE, MINIGAME),
        Kind::Dialogue => (icon::CHATS, DIALOGUE),
        Kind::Section => (icon::CHAT, DIALOGUE),
        Kind::Line => (icon::QUOTES, DIALOGUE),
        Kind::Translation => (icon::TRANSLATE, DIALOGUE),
        Kind::Character => (icon::USER, DIALOGUE),
        Kind::VoiceOver => (icon::MICROPHONE, DIALOGUE),
        Kind::Agent => (icon::ROBOT, AGENT),
        Kind::Core => (icon::CPU, QUEST),
        Kind::Goal => (icon::FLAG, QUEST),
        Kind::Part | Kind::Bay => (icon::WRENCH, FLOW),
        Kind::Action => (icon::PLAY, FLOW),
        Kind::Sensor => (icon::EYE, LEVEL),
        Kind::Plug | Kind::Socket => (icon::PLUG, FLOW),
        Kind::Board => (icon::DETECTIVE, BOARD),
        Kind::Evidence => (icon::PUSH_PIN, BOARD),
        Kind::Question => (icon::QUESTION, BOARD),
        Kind::Formula => (icon::MATH_OPERATIONS, DECLARED),
        Kind::Team => (icon::USERS_THREE, DECLARED),
        Kind::Reply => (icon::CHAT_CENTERED_DOTS, DECLARED),
        Kind::Playtest => (icon::FLASK, 110.0),
        Kind::Declarations => (icon::LIST_BULLETS, DECLARED),
        Kind::Variable => (icon::BRACKETS_CURLY, DECLARED),
        Kind::Enumeration | Kind::Case => (icon::LIST_DASHES, DECLARED),
        Kind::Tag => (icon::TAG, DECLARED),
        Kind::Signal => (icon::BROADCAST, DECLARED),
        Kind::Item => (icon::BACKPACK, DECLARED),
        Kind::Sound => (icon::SPEAKER_HIGH, DECLARED),
        Kind::Shake => (icon::VIBRATE, DECLARED),
        Kind::Ending => (icon::FLAG_CHECKERED, DECLARED),
        Kind::Function => (icon::FUNCTION, DECLARED),
        Kind::TypedParameter => (icon::SLIDERS_HORIZONTAL, DECLARED),
        Kind::Script => (icon::CODE, DECLARED),
    }
}

pub fn kind_icon(kind: Kind) -> &'static str {
    look(kind).0
}

/// An object's icon.
pub fn look_icon(look: &Look) -> &'static str {
    match look {
        Look::Model { .. } => kind_icon(Kind::Model),
        Look::Prefab(instance) if instance.is_a_spawner() => icon::SPARKLE,
        Look::Prefab(_) => kind_icon(Kind::Prefab),
        Look::Light(_) => icon::LIGHTBULB,
        Look::Camera(_) => icon::CAMERA,
        _ => kind_icon(Kind::Object),
    }
}

impl Palette {
    pub fn kind(&self, kind: Kind) -> Color32 {
        let work_out =
            || egui::ecolor::Hsva::new(look(kind).1 / 360.0, self.hue_saturation, self.hue_value, 1.0).into();
        *self.hues[kind as usize].get_or_init(work_out)
    }

    /// The colour of whoever a line's speaker is.
    pub fn speaker(&self, cast: &Cast, written: &str) -> Color32 {
        self.name(cast.title(written), cast.character(written).and_then(|it| it.colour).map(|colour| colour.0))
    }

    /// Someone with no colour of their own keeps one hue, which comes from their name.
    pub fn name(&self, name: &str, own: Option<[f32; 4]>) -> Color32 {
        if let Some([red, green, blue, _]) = own {
            return authored([red, green, blue, 1.0]);
        }
        let hue = name.chars().fold(7, |hash: u32, c| (hash * 31 + u32::from(c)) % 3_600);
        egui::ecolor::Hsva::new((hue as f32 * 0.618_034).fract(), self.hue_saturation * 0.85, self.hue_value, 1.0)
            .into()
    }

    pub fn severity(&self, severity: Severity) -> (&'static str, Color32) {
        match severity {
            Severity::Error => (icon::X_CIRCLE, self.error),
            Severity::Warning => (icon::WARNING, self.warning),
        }
    }
}

/// A colour that the author chose.
pub fn authored(parts: [f32; 4]) -> Color32 {
    let [red, green, blue, alpha] = parts.map(|part| (part * 255.0).round() as u8);
    Color32::from_rgba_unmultiplied(red, green, blue, alpha)
}

pub fn body() -> FontId {
    FontId::proportional(12.5)
}

/// For reading and writing at length.
pub fn prose() -> FontId {
    FontId::proportional(13.5)
}

pub fn small() -> FontId {
    FontId::proportional(11.0)
}

pub fn bold(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("bold".into()))
}

pub fn icons(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("icons".into()))
}

pub fn install(ctx: &egui::Context) {
    ctx.set_fonts(fonts());
    for (theme, palette) in [(Theme::Dark, &DARK), (Theme::Light, &LIGHT)] {
        ctx.style_mut_of(theme, |style| apply(style, palette));
    }
}

fn fonts() -> egui::FontDefinitions {
    let mut fonts = egui::FontDefinitions::default();
    let files: [(&str, &[u8]); 4] = [
        ("cjk", include_bytes!("../fonts/wqy-microhei.ttc")),
        ("regular", include_bytes!("../fonts/Inter-Regular.otf")),
        ("bold", include_bytes!("../fonts/Inter-SemiBold.otf")),
        ("icons", egui_phosphor::Variant::Regular.font_bytes()),
    ];
    fonts.font_data.extend(files.map(|(name, bytes)| (name.into(), Arc::new(FontData::from_static(bytes)))));

    for family in fonts.families.values_mut() {
        family.push("cjk".into());
    }
    // Icons have a family of their own, because Inter has glyphs of its own at some of the same private code points.
    let fallbacks = fonts.families.get(&FontFamily::Proportional).cloned().unwrap_or_default();
    let named = |name: &str| FontFamily::Name(name.into());
    for (family, first) in [(FontFamily::Proportional, "regular"), (named("bold"), "bold"), (named("icons"), "icons")] {
        fonts.families.insert(family, [first.to_owned()].into_iter().chain(fallbacks.clone()).collect());
    }
    fonts
}

fn apply(style: &mut egui::Style, palette: &Palette) {
    style.text_styles = [
        (TextStyle::Small, small()),
        (TextStyle::Body, body()),
        (TextStyle::Button, body()),
        (TextStyle::Heading, bold(15.0)),
        (TextStyle::Monospace, FontId::monospace(12.0)),
    ]
    .into();
    style.interaction.selectable_labels = false;
    style.interaction.tooltip_delay = 0.4;

    let spacing = &mut style.spacing;
    spacing.item_spacing = vec2(GAP / 2.0, 2.0);
    spacing.button_padding = vec2(GAP, 3.0);
    spacing.interact_size = vec2(ROW, ROW - 2.0);
    spacing.menu_margin = Margin::same(4);
    spacing.window_margin = Margin::same(16);
    spacing.tooltip_width = 320.0;
    spacing.scroll = egui::style::ScrollStyle {
        floating_width: 3.0,
        dormant_handle_opacity: 0.25,
        ..egui::style::ScrollStyle::floating()
    };

    let visuals = &mut style.visuals;
    (visuals.panel_fill, visuals.window_fill, visuals.faint_bg_color) = (palette.panel, palette.raised, palette.raised);
    (visuals.extreme_bg_color, visuals.text_edit_bg_color) = (palette.canvas, Some(palette.control));
    (visuals.warn_fg_color, visuals.error_fg_color, visuals.hyperlink_color) =
        (palette.warning, palette.error, palette.accent);
    visuals.weak_text_color = Some(palette.weak);
    visuals.window_stroke = Stroke::new(1.0, palette.line);
    (visuals.window_corner_radius, visuals.menu_corner_radius) =
        (CornerRadius::same(2 * RADIUS), CornerRadius::same(RADIUS + 2));
    visuals.popup_shadow = Shadow { offset: [0, 4], blur: 16, spread: 0, color: Color32::from_black_alpha(70) };
    visuals.window_shadow = visuals.popup_shadow;
    visuals.selection.bg_fill = palette.selected;
    visuals.selection.stroke = Stroke::new(1.0, palette.accent);

    let widgets = &mut visuals.widgets;
    for (state, fill, text) in [
        (&mut widgets.noninteractive, palette.panel, palette.text),
        (&mut widgets.inactive, palette.control, palette.text),
        (&mut widgets.hovered, palette.hovered, palette.strong),
        (&mut widgets.active, palette.hovered, palette.strong),
        (&mut widgets.open, palette.hovered, palette.strong),
    ] {
        (state.bg_fill, state.weak_bg_fill, state.bg_stroke) = (fill, fill, Stroke::NONE);
        (state.fg_stroke, state.corner_radius, state.expansion) = (Stroke::new(1.2, text), RADIUS.into(), 0.0);
    }
    // An empty checkbox has nothing else to be seen by.
    widgets.inactive.bg_fill = palette.hovered;
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, palette.line);
}

pub fn dock_style(ui: &egui::Ui) -> egui_dock::Style {
    let (palette, mut style) = (palette(ui), egui_dock::Style::from_egui(ui.style()));
    style.dock_area_padding = None;
    style.main_surface_border_stroke = Stroke::NONE;
    style.separator.width = 2.0;
    style.separator.extra = 120.0;
    (style.separator.color_idle, style.separator.color_hovered) = (palette.window, palette.accent);
    style.separator.color_dragged = palette.accent;
    (style.tab_bar.bg_fill, style.tab_bar.hline_color, style.tab_bar.height) =
        (palette.window, palette.window, ROW + 4.0);
    style.tab_bar.corner_radius = CornerRadius::ZERO;
    (style.buttons.close_tab_color, style.buttons.close_tab_bg_fill) = (palette.weak, palette.hovered);
    style.overlay.selection_color = palette.accent.gamma_multiply(0.25);

    let tab = &mut style.tab;
    (tab.tab_body.bg_fill, tab.tab_body.stroke, tab.tab_body.inner_margin) =
        (palette.panel, Stroke::NONE, Margin::ZERO);
    tab.tab_body.corner_radius = CornerRadius::ZERO;
    for (state, fill, text) in [
        (&mut tab.active, palette.panel, palette.strong),
        (&mut tab.focused, palette.panel, palette.strong),
        (&mut tab.active_with_kb_focus, palette.panel, palette.accent),
        (&mut tab.focused_with_kb_focus, palette.panel, palette.accent),
        (&mut tab.inactive, palette.window, palette.weak),
        (&mut tab.inactive_with_kb_focus, palette.window, palette.accent),
        (&mut tab.hovered, palette.panel, palette.text),
    ] {
        (state.bg_fill, state.outline_color, state.text_color) = (fill, fill, text);
        state.corner_radius = CornerRadius { nw: RADIUS, ne: RADIUS, sw: 0, se: 0 };
    }
    style
}
