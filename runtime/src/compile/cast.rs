//! Compiles characters, and gives each line its speaker, its portrait and its recording.

use std::sync::Arc;

use throughline_schemas::cast::{Cast, name_key, spellings};
use throughline_schemas::content::{self, Phrase as Written};
use throughline_schemas::phrase::{parse, split_direction};
use throughline_schemas::problem::{Code, Problem};
use throughline_schemas::site::Site;
use throughline_schemas::voice::Takes;

use super::Compiler;
use super::phrase::compile_phrase;
use crate::program::{Character, Delivery, Ix, Phrase};

pub fn compile(compiler: &mut Compiler) {
    let mut claimed = Vec::<(String, Site, &str)>::new();
    for (site, content) in compiler.project.all::<Arc<content::Character>>() {
        let body = compiler.resolve_optional(&content.body, &site.join("body"));
        compiler.program.dialogue.characters.push(Character { content: content.clone(), body });
        // Two guards may share a name, and be told apart by their ids.
        let original = compiler.original.get::<content::Character>(&site).unwrap_or(content);
        for (alias, _) in spellings(original).filter(|(_, is_alias)| *is_alias) {
            let key = name_key(alias);
            if let Some((_, other, id)) = claimed.iter().find(|(known, other, _)| *known == key && *other != site) {
                let problem =
                    Problem::new(Code::INVALID_VALUE, site.join("aliases"), format!("`{alias}` is `{id}` already"));
                compiler.problems.push(problem.related_to(other.join("aliases")));
            }
            claimed.push((key, site.clone(), &content.id));
        }
    }
    for (site, voice) in compiler.project.all::<content::VoiceOver>() {
        for (position, take) in voice.takes.iter().enumerate() {
            if take.length < throughline_schemas::Time::ZERO {
                compiler.require_duration(take.length, site.item("takes", position).join("length"));
            }
        }
    }
}

/// What lines are looked up in. Scripts name characters in the project's own language.
pub struct Casting<'p> {
    cast: Cast<'p>,
    takes: Takes<'p>,
}

/// Who says a line, and how.
pub struct Voiced {
    pub speaker: Phrase,
    /// In the project's own language, if that differs.
    pub character: Option<Phrase>,
    pub delivery: Option<Box<Delivery>>,
}

impl<'p> Casting<'p> {
    pub fn new(compiler: &Compiler<'p>) -> Self {
        Self { cast: Cast::of(compiler.original), takes: Takes::of(compiler.original, compiler.language) }
    }

    pub fn voice(&self, compiler: &mut Compiler, line: &content::Line, site: &Site) -> Voiced {
        let is_translated = !std::ptr::eq(compiler.original, compiler.project);
        let original = if is_translated { compiler.original.get::<content::Line>(site) } else { None };
        let written = &original.unwrap_or(line).speaker.0;
        let speaker = self.cast.speaker(written);
        let character = speaker.character.map(|position| self.cast.get(position));

        let (shown, own) = match (speaker.character, character) {
            (Some(position), Some(character)) if speaker.is_by_name => {
                let translated = &compiler.program.dialogue.characters[Ix::new(position)].content.name;
                let own = (*translated != character.name).then(|| Phrase::Plain(character.name.as_str().into()));
                (Phrase::Plain(translated.as_str().into()), own)
            }
            (Some(_), _) => {
                let shown =
                    if speaker.direction.is_empty() { &line.speaker.0 } else { split_direction(&line.speaker.0).0 };
                names(compiler, &Written(shown.into()), speaker.name, site)
            }
            (None, _) => names(compiler, &line.speaker, written, site),
        };
        let portrait = character.and_then(|character| character.portrait(speaker.direction, &line.tags));
        let delivery = Delivery {
            cast: character.map(|character| character.id.shared()),
            direction: (!speaker.direction.is_empty()).then(|| speaker.direction.into()),
            portrait: portrait.map(|portrait| portrait.picture.as_str().into()),
            recording: self.takes.find(line).map(|(_, take)| (take.file.as_str().into(), take.length)),
        };
        Voiced { speaker: shown, character: own, delivery: (delivery != Delivery::default()).then(|| delivery.into()) }
    }
}

fn names(compiler: &mut Compiler, shown: &Written, own: &str, site: &Site) -> (Phrase, Option<Phrase>) {
    let mut compile = |name: &Written| compile_phrase(compiler, name, site, "speaker", parse);
    (compile(shown), (shown.0 != own).then(|| compile(&Written(own.into()))))
}
