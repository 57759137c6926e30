//! Attaches a folder of recordings to their lines.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use throughline_document::{Draft, Progress, has_extension, real_path, visible_files};
use throughline_schemas::cast::{Cast, lines};
use throughline_schemas::content::{Take, VoiceOver};
use throughline_schemas::names::Names;
use throughline_schemas::problem::count;
use throughline_schemas::voice::{LineStatus, Takes, in_language, reading_time, spoken, voice_over};
use throughline_schemas::{Project, Time};
use throughline_sound::Clip;

use super::names::{LineIds, Match, may_be_a_take_of, take_order};
use super::{actor, is_voiced};
use crate::ImportError;
use crate::source::read_bytes;

const MAX_FILE_BYTES: u64 = 256 << 20;
/// What is copied in is held in memory until it is saved.
const MAX_COPIED_BYTES: u64 = 4 << 30;
/// Nobody speaks so many times faster than a subtitle is read.
const SHORTEST_SHARE: f64 = 8.0;

/// The files that were left out, each with the reason.
type Unmatched = Vec<(String, String)>;

/// A folder of takes that has been read.
pub struct Delivery {
    /// By their lines' ids.
    takes: BTreeMap<String, Recording>,
    unmatched: Unmatched,
    remarks: Vec<String>,
}

struct Recording {
    path: PathBuf,
    /// Its path under the project's folder, if it is there already. Otherwise its bytes.
    content: Result<String, Arc<[u8]>>,
    length: Time,
    checksum: u32,
}

/// Each list is in order.
#[derive(Debug, Default)]
pub struct Imported {
    /// The lines that have a new recording.
    pub attached: Vec<String>,
    /// Those whose file is the one that they had.
    pub unchanged: Vec<String>,
    /// The lines that still have no recording, each with its speaker.
    pub missing: Vec<(String, String)>,
    /// Likewise, those whose recording is of other words.
    pub stale: Vec<(String, String)>,
    pub unmatched: Unmatched,
    pub remarks: Vec<String>,
}

impl Delivery {
    /// `home` is the project's folder. Takes that are within it stay where they are.
    pub fn read(project: &Project, home: &Path, folder: &Path, progress: &Progress) -> Result<Self, ImportError> {
        let invalid = |reason: String| ImportError::Invalid { path: folder.into(), reason };
        let paths: Result<Vec<_>, _> = visible_files(folder).collect();
        let paths = paths.map_err(|error| ImportError::Unreadable { path: folder.into(), error })?;
        let name_of = |path: &Path| {
            let within = path.strip_prefix(folder).ok().filter(|within| !within.as_os_str().is_empty());
            within.unwrap_or(path).display().to_string()
        };
        let (candidates, unmatched) = sort_out(project, paths, name_of);
        let mut delivery = Self { takes: BTreeMap::new(), unmatched, remarks: Vec::new() };

        let home = real_path(home);
        let copied =
            candidates.values().filter_map(|paths| paths.first()).filter(|path| !real_path(path).starts_with(&home));
        if copied.filter_map(|path| path.metadata().ok()).map(|about| about.len()).sum::<u64>() > MAX_COPIED_BYTES {
            let most = MAX_COPIED_BYTES >> 30;
            return Err(invalid(format!(
                "more than {most} GiB cannot be copied at once: move the folder into the project first"
            )));
        }
        progress.expect(candidates.len());
        let read: Option<Vec<_>> = candidates
            .par_iter()
            .map(|(_, paths)| progress.step().then(|| Recording::first_of(paths, &home)))
            .collect();
        let read = read.ok_or_else(|| invalid("the import was cancelled".into()))?;
        for ((id, paths), (recording, faults)) in candidates.into_iter().zip(read) {
            let earlier = Vec::from_iter(paths.iter().skip(faults.len() + 1).map(|path| name_of(path)));
            delivery.unmatched.extend(paths.iter().map(|path| name_of(path)).zip(faults));
            let Some(recording) = recording else { continue };
            if !earlier.is_empty() {
                let (used, others) = (name_of(&recording.path), earlier.join(", "));
                delivery.remarks.push(format!("`{id}` has several takes: {used} is used, and not {others}"));
            }
            delivery.takes.insert(id.into(), recording);
        }
        delivery.unmatched.sort();
        Ok(delivery)
    }

    /// `language` is from [`super::language_id`].
    pub fn apply(self, draft: &mut Draft, home: &Path, language: &str) -> Result<Imported, String> {
        let said = in_language(draft, &Names::of(draft), language)?;
        let mut imported = Imported { unmatched: self.unmatched, remarks: self.remarks, ..Imported::default() };
        let earlier = voice_over(draft, language).map(|(site, voice)| (site, voice.clone()));
        let (site, mut voice) =
            earlier.map_or((None, VoiceOver { id: language.into(), ..VoiceOver::default() }), |it| (Some(it.0), it.1));
        let mut takes = HashMap::<_, _>::from_iter(voice.takes.drain(..).map(|take| (take.line.to_string(), take)));
        for line in lines(&said).map(|placed| placed.line) {
            let Some(recording) = self.takes.get(&*line.id) else { continue };
            let old = takes.remove(&*line.id);
            let is_there = |old: &Take| draft.media.contains_key(&*old.file) || home.join(&old.file).is_file();
            let take = match old {
                Some(old) if old.checksum == recording.checksum && is_there(&old) => {
                    imported.unchanged.push(line.id.to_string());
                    old
                }
                old => {
                    imported.attached.push(line.id.to_string());
                    if recording.length.seconds() * SHORTEST_SHARE < reading_time(&spoken(&line.text.0)).seconds() {
                        imported
                            .remarks
                            .push(format!("`{}` lasts only {}: its file may be cut short", line.id, recording.length));
                    }
                    let same = old.as_ref().filter(|old| old.checksum == recording.checksum);
                    let words = same.map_or_else(|| spoken(&line.text.0), |old| old.words.clone());
                    let file = recording.store(draft, home, &format!("voice/{}", voice.id), &line.id, old.as_ref());
                    Take { line: line.id.clone(), file, length: recording.length, words, checksum: recording.checksum }
                }
            };
            takes.insert(line.id.to_string(), take);
        }
        // By their ids, so that two deliveries on two branches merge.
        voice.takes = takes.into_values().collect();
        voice.takes.sort_by(|a, b| a.line.cmp(&b.line));
        match site {
            Some(site) => _ = draft.assets.insert(site.file, voice.into()),
            None if voice.takes.is_empty() => {}
            None => _ = draft.add_asset(voice),
        }
        imported.list_gaps(draft, &said, language);
        Ok(imported)
    }
}

/// Each line's files, the last take first, and the other files, each with why it is nobody's.
fn sort_out(
    project: &Project,
    paths: Vec<PathBuf>,
    name_of: impl Fn(&Path) -> String,
) -> (BTreeMap<&str, Vec<PathBuf>>, Unmatched) {
    let (ids, mut candidates) = (LineIds::new(lines(project).map(|it| &*it.line.id)), BTreeMap::<_, Vec<_>>::new());
    let (stems, mut unmatched) = (Vec::from_iter(paths.iter().map(|path| stem(path))), Vec::new());
    let numbered = ids.with_numbered_takes(&stems);
    for (path, stem) in paths.into_iter().zip(&stems) {
        let reason = match ids.find(stem) {
            _ if !has_extension(&path, throughline_sound::EXTENSIONS) => "it is no .wav or .ogg file".into(),
            Match::None => "no line's id is in its name".into(),
            Match::Several(ids) => format!("its name fits several lines: {}", ids.join(", ")),
            Match::One(id) if let Some(other) = may_be_a_take_of(id, stem, &numbered) => {
                format!("it may be the line `{id}` or a take of `{other}`: write `take` before each take's number")
            }
            Match::One(id) => {
                candidates.entry(id).or_default().push(path);
                continue;
            }
        };
        unmatched.push((name_of(&path), reason));
    }
    for (id, paths) in &mut candidates {
        paths.sort_by_cached_key(|path| Reverse(take_order(id, &stem(path), &name_of(path))));
    }
    (candidates, unmatched)
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into()
}

impl Recording {
    /// The first that can be read, and what is wrong with each before it.
    fn first_of(paths: &[PathBuf], home: &Path) -> (Option<Self>, Vec<String>) {
        let mut faults = Vec::new();
        let recording = paths.iter().find_map(|path| Self::read(path, home).map_err(|fault| faults.push(fault)).ok());
        (recording, faults)
    }

    fn read(path: &Path, home: &Path) -> Result<Self, String> {
        let bytes: Arc<[u8]> = read_bytes(path, MAX_FILE_BYTES).map_err(|error| error.to_string())?.into();
        let length = Time::from_millis((Clip::decode(bytes.clone())?.seconds() * 1000.0).round() as i64);
        if length == Time::ZERO {
            return Err("it has no sound in it".into());
        }
        let within = real_path(path).strip_prefix(home).ok().map(|within| within.to_string_lossy().replace('\\', "/"));
        Ok(Self { path: path.into(), checksum: crc32fast::hash(&bytes), content: within.ok_or(bytes), length })
    }

    /// Returns its path under the project's folder. It takes the place of an earlier copy for the same line.
    fn store(&self, draft: &mut Draft, home: &Path, within: &str, id: &str, old: Option<&Take>) -> String {
        let is_our_copy = |old: &&Take| {
            let extension = self.path.extension().unwrap_or_default().to_ascii_lowercase();
            old.file == format!("{within}/{}.{}", Draft::file_stem(id), extension.to_string_lossy())
        };
        match (&self.content, old.filter(is_our_copy)) {
            (Ok(file), _) => file.clone(),
            (Err(bytes), Some(old)) => {
                draft.replace_media(old.file.as_str().into(), bytes.clone());
                old.file.clone()
            }
            (Err(bytes), None) => draft.add_media(home, within, id, &self.path, bytes.clone()),
        }
    }
}

impl Imported {
    /// `said` is the project in that language.
    fn list_gaps(&mut self, project: &Project, said: &Project, language: &str) {
        let (cast, takes) = (Cast::of(project), Takes::of(project, language));
        for (placed, said) in lines(project).zip(lines(said)).filter(|(placed, _)| is_voiced(placed)) {
            let gap = (placed.line.id.to_string(), actor(&cast, &placed).to_owned());
            match takes.status(said.line) {
                LineStatus::Draft | LineStatus::Final => self.missing.push(gap),
                LineStatus::Stale => self.stale.push(gap),
                LineStatus::Recorded => {}
            }
        }
    }

    pub fn summary(&self) -> String {
        format!(
            "{} attached, {} unchanged, {} missing, {} stale, and {} left out",
            count(self.attached.len(), "recording"),
            self.unchanged.len(),
            self.missing.len(),
            self.stale.len(),
            count(self.unmatched.len(), "file"),
        )
    }

    /// All that needs looking into, a line each. The lines that lack a recording are gathered by speaker.
    pub fn details(&self) -> Vec<String> {
        let mut details =
            Vec::from_iter(self.unmatched.iter().map(|(file, reason)| format!("left out {file}: {reason}")));
        details.extend(self.remarks.iter().cloned());
        for (what, gaps) in [("stale", &self.stale), ("missing", &self.missing)] {
            let mut by_speaker = BTreeMap::<_, Vec<_>>::new();
            for (id, speaker) in gaps {
                by_speaker.entry(speaker).or_default().push(&**id);
            }
            details.extend(
                by_speaker.into_iter().map(|(speaker, ids)| format!("{what} for {speaker}: {}", ids.join(", "))),
            );
        }
        details
    }
}
