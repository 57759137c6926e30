//! What could come next in a row that is being typed: a speaker, a keyword, a section, an effect or a name.

use std::collections::BTreeMap;

use egui::Ui;
use throughline_check::Completion;
use throughline_document::edits::typed::{self, KEYWORDS, conditions, effects};
use throughline_schemas::cast::Cast;
use throughline_schemas::content::Dialogue;
use throughline_schemas::id::{Kind, continues_id};
use throughline_schemas::names::Namespace;
use throughline_schemas::reflect::{Record, Shape};
use throughline_schemas::site::Site;

use crate::context::Cx;
use crate::theme::{icon, palette};
use crate::widgets::{Choice, Completions, count, name_choice};

/// An effect or a condition, with the values that it takes.
fn word_choice(ui: &Ui, glyph: &'static str, word: &Record, opening: &str) -> Choice<()> {
    let fields = Vec::from_iter(word.fields.iter().map(|it| it.name).filter(|it| *it != "0")).join(", ");
    let remark = if fields.is_empty() { word.docs.into() } else { format!("{fields}  ·  {}", word.docs) };
    let text = if word.fields.is_empty() { word.name.into() } else { format!("{}{opening}", word.name) };
    Choice::new(glyph, palette(ui).weak, text, ()).remark(remark)
}

/// What can follow the values that an effect or a condition has been given. `None` if it is neither.
fn values(ui: &Ui, cx: &Cx, word: &str, given: &[&str]) -> Option<Vec<Choice<()>>> {
    let (blank, names) = (typed::blank(word)?, cx.analysis.names());
    Some(match blank.child(given.len()) {
        Some(value) if let Some((kind, _)) = value.as_id() => {
            let owner = kind.owner().and_then(|owner| names.site(&owner.into(), given.first()?)).cloned();
            let all = names.all(&Namespace { kind, owner }).iter();
            all.map(|it| name_choice(ui, Completion { kind: Some(kind), text: it.name.to_string() })).collect()
        }
        Some(value) if let Shape::Choice { variants, .. } = value.shape() => {
            variants.iter().map(|it| word_choice(ui, icon::DOT, it, "(")).collect()
        }
        _ => Vec::new(),
    })
}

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
    let our_effects = || effects().iter().map(|it| word_choice(ui, icon::LIGHTNING, it, " "));
    let (earlier, last) = before[from..].split_at(before[from..].trim_end_matches(continues_id).len());
    let condition = || {
        let call = earlier.rsplit_once('(').filter(|(_, given)| !given.contains(')'));
        let word = call.and_then(|(word, _)| {
            conditions().iter().find(|it| word.rsplit(|c| !continues_id(c)).next() == Some(it.name))
        });
        let given =
            Vec::from_iter(call.iter().flat_map(|(_, it)| it.split(',')).map(str::trim).filter(|it| !it.is_empty()));
        if let Some(values) = word.and_then(|word| values(ui, cx, word.name, &given)) {
            return among(last, values);
        }
        let (replaced, mut found): Completions = expression(from);
        if !last.is_empty() && call.is_none_or(|(word, _)| !word.ends_with(continues_id)) {
            found.extend(
                among(last, conditions().iter().map(|it| word_choice(ui, icon::GIT_BRANCH, it, "(")).collect()).1,
            );
        }
        // Only ours begin with a capital.
        found.sort_by_key(|it| !it.text.starts_with(last));
        (replaced, found)
    };
    match Vec::from_iter(before[from..].splitn(3, ' '))[..] {
        [typed] => {
            let is_a_row = before[..from].trim() == "<<";
            let keywords = KEYWORDS.iter().filter(|(word, _)| is_a_row || ["if ", "once"].contains(word));
            let keywords = keywords.map(|(word, does)| Choice::new(icon::CODE, weak, *word, ()).remark(*does));
            among(typed, keywords.chain(our_effects().filter(|_| is_a_row && !typed.is_empty())).collect())
        }
        ["jump" | "detour", typed] => among(typed, names(Kind::Section)),
        ["timeline", typed] => among(typed, names(Kind::Timeline)),
        ["set", typed] => among(typed.trim_start_matches('$'), names(Kind::Variable)),
        ["do", ..] if before[from..].contains('(') => expression(from + "do ".len()),
        ["do", typed] => {
            let own = [Kind::RuleSet, Kind::Script].into_iter().flat_map(names);
            let own = own.map(|it| Choice { text: format!("{}(", it.text), ..it });
            among(typed, own.chain(our_effects()).collect())
        }
        ["if" | "elseif" | "else" | "once", ..] => condition(),
        ["set" | "declare", ..] => expression(from),
        _ => {
            let words = Vec::from_iter(earlier.split_whitespace().skip_while(|word| *word == "do"));
            among(last, words.split_first().and_then(|(word, given)| values(ui, cx, word, given)).unwrap_or_default())
        }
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
