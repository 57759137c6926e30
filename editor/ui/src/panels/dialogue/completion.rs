//! What could come next in a row that is being typed: a speaker, a keyword, a section, an effect or a name.

use std::collections::BTreeMap;

use egui::Ui;
use throughline_check::Completion;
use throughline_document::edits::typed::{KEYWORDS, effects, subject_of};
use throughline_schemas::cast::Cast;
use throughline_schemas::content::Dialogue;
use throughline_schemas::id::Kind;
use throughline_schemas::site::Site;

use crate::context::Cx;
use crate::theme::{icon, palette};
use crate::widgets::{Choice, Completions, count, name_choice};

pub fn complete(ui: &Ui, cx: &Cx, row: &Site, text: &str, cursor: usize) -> Completions {
    let (before, weak) = (&text[..cursor], palette(ui).weak);
    let open = |start: &str, end: &str| {
        before.rfind(start).map(|at| at + start.len()).filter(|at| !before[*at..].contains(end))
    };
    let expression = |from: usize| {
        let (range, found) = cx.analysis.completions(cx.project, row, &text[from..], cursor - from);
        (from + range.start..from + range.end, found.into_iter().map(|it| name_choice(ui, it)).collect())
    };
    let among = |typed: &str, mut all: Vec<Choice<()>>| {
        let (is_whole, wanted) = (all.iter().any(|it| it.text == typed), typed.to_lowercase());
        all.retain(|it| !is_whole && it.text.to_lowercase().starts_with(&wanted));
        (cursor - typed.len()..cursor, all)
    };
    let names = |kind: Kind| {
        let all = cx.analysis.names().all(&kind.into()).iter();
        Vec::from_iter(all.map(|it| name_choice(ui, Completion { kind: Some(kind), text: it.name.to_string() })))
    };
    if let Some(from) = open("{", "}") {
        return expression(from);
    }
    let Some(from) = open("<<", ">>") else {
        let typed = before.trim_start_matches("=>").trim_start();
        let is_a_name_so_far = !typed.is_empty() && cursor == text.len() && !typed.contains(':') && typed.len() < 40;
        return among(typed, if is_a_name_so_far { speakers(ui, cx, row) } else { Vec::new() });
    };
    match Vec::from_iter(before[from..].splitn(3, ' '))[..] {
        [typed] => {
            let fits = |word: &str| before[..from].trim() == "<<" || ["if ", "once"].contains(&word);
            among(
                typed,
                KEYWORDS
                    .iter()
                    .filter(|(word, _)| fits(word))
                    .map(|(word, does)| Choice::new(icon::CODE, weak, *word, ()).remark(*does))
                    .collect(),
            )
        }
        ["jump" | "detour", typed] => among(typed, names(Kind::Section)),
        ["timeline", typed] => among(typed, names(Kind::Timeline)),
        ["set", typed] => among(typed, names(Kind::Variable)),
        ["do", ..] if before[from..].contains('(') => expression(from + "do ".len()),
        ["do", typed] => {
            let own = [Kind::RuleSet, Kind::Script].into_iter().flat_map(names);
            let own = own.map(|it| Choice { text: format!("{}(", it.text), ..it });
            let ours = effects()
                .iter()
                .map(|it| Choice::new(icon::LIGHTNING, weak, format!("{} ", it.name), ()).remark(it.docs));
            among(typed, own.chain(ours).collect())
        }
        ["do", effect, typed] => among(typed, subject_of(effect).map(names).unwrap_or_default()),
        ["if" | "elseif" | "else" | "once" | "set", ..] => expression(from),
        _ => (cursor..cursor, Vec::new()),
    }
}

/// Those with the most lines first.
fn speakers(ui: &Ui, cx: &Cx, typing: &Site) -> Vec<Choice<()>> {
    let cast = Cast::of(cx.project);
    let mut counts = BTreeMap::<_, usize>::from_iter(cast.characters.iter().map(|(_, it)| (it.title(), 0)));
    let own = cx.project.get::<throughline_schemas::content::Row>(typing);
    let rows = cx.project.all::<Dialogue>().flat_map(|(_, it)| &it.sections).flat_map(|it| &it.rows);
    let others = rows.filter(|row| own.is_none_or(|own| !std::ptr::eq(*row, own))).filter_map(|row| row.is.line());
    for line in others.filter(|line| !line.speaker.0.is_empty()) {
        let speaker = cast.speaker(&line.speaker.0);
        *counts.entry(if speaker.is_by_name { cast.title(speaker.name) } else { speaker.name }).or_default() += 1;
    }
    let mut all = Vec::from_iter(counts);
    all.sort_by_key(|(_, lines)| std::cmp::Reverse(*lines));
    let choice = |(name, lines)| {
        Choice::new(icon::USER, palette(ui).speaker(&cast, name), format!("{name}: "), ())
            .remark(format!("{}  ·  Tab", count(lines, "line")))
    };
    all.into_iter().map(choice).collect()
}
