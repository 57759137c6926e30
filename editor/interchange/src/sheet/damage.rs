//! Tells a cell that a spreadsheet or a wrong encoding has ruined.

use super::table::{Cell, Kind};

#[derive(Debug, PartialEq)]
pub enum Damage {
    /// What was typed is gone.
    Lost(String),
    /// It may be what was meant.
    Likely(&'static str),
}

/// Such as `#NAME?` and `#N/A`, their like in other languages, and LibreOffice's `Err:509`.
pub fn is_error_value(text: &str) -> bool {
    let is_shouted = !text.contains(|c: char| c.is_lowercase() || c == ' ');
    match text.strip_prefix('#') {
        Some(name) if is_shouted => {
            name.ends_with(['?', '!']) || name.starts_with("N/") || name.starts_with("###") || name == "NV"
        }
        _ => text.strip_prefix("Err:").is_some_and(|code| code.parse::<u16>().is_ok()),
    }
}

pub fn find(Cell { text, kind }: &Cell, source: &str) -> Option<Damage> {
    let text = text.trim();
    if text == source.trim() {
        None
    } else if *kind == Kind::Error || (is_error_value(text) && !is_error_value(source)) {
        Some(Damage::Lost(format!("is the spreadsheet's error `{text}`")))
    } else if *kind == Kind::Converted {
        Some(Damage::Lost(format!("was turned by the spreadsheet into {text}")))
    } else if *kind == Kind::Number {
        Some(Damage::Likely("was turned by the spreadsheet into a number"))
    } else if text.contains(char::REPLACEMENT_CHARACTER) || is_garbled(text) {
        Some(Damage::Likely("looks as if it was opened in the wrong encoding"))
    } else if has_lost_letters(text) && !has_lost_letters(source) {
        Some(Damage::Likely("has question marks where letters should be, as when a sheet is not saved as UTF-8"))
    } else {
        None
    }
}

/// As UTF-8 is once it has been read in Windows' western code page: `Ã©` for `é`.
fn is_garbled(text: &str) -> bool {
    let (bytes, _, has_other_letters) = encoding_rs::WINDOWS_1252.encode(text);
    // Sound text such as `weiß…` can be read so too, but then gives signs that no game is written in.
    let is_unlikely = |c: char| matches!(c, '\u{180}'..='\u{36f}' | '\u{700}'..='\u{7ff}');
    !text.is_ascii()
        && !has_other_letters
        && std::str::from_utf8(&bytes).is_ok_and(|meant| !meant.contains(is_unlikely))
}

fn has_lost_letters(text: &str) -> bool {
    let is_before_a_letter = |(at, _): (usize, &str)| text[at + 1..].starts_with(|c: char| c.is_ascii_lowercase());
    let is_all_marks = |word: &str| word.contains("??") && !word.contains(char::is_alphanumeric);
    text.match_indices('?').any(is_before_a_letter)
        || text.contains("????")
        || text.split(' ').next().is_some_and(is_all_marks)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ruin_is_told_from_punctuation() {
        let is_ruined = |text: &str| find(&Cell { text: text.into(), kind: Kind::Text }, "What?").is_some();
        for text in ["#NAME?", "#ИМЯ?", "#N/A", "Err:509", "??? ??", "Gr??e", "pr?te", "prÃªte", "pr\u{fffd}te"] {
            assert!(is_ruined(text), "{text}");
        }
        for text in ["Quoi ???", "¿Qué? ¿Eh?", "?", "#1 fan!", "NÃO", "Ich weiß…", "CAFÉ…", "何?何?", "prête"]
        {
            assert!(!is_ruined(text), "{text}");
        }
    }
}
