//! Brings along a Yarn project's language and its translations.

use throughline_document::Draft;
use throughline_schemas::content::{Dialogue, MANIFEST_FILE, Manifest, same_language};
use throughline_schemas::site::Site;

use super::files::Files;
use crate::Edited;
use crate::sheet::{Sheet, language_id};

/// `dialogues` are those that were imported. Returns what there is to remark, since none of this stops an import.
pub fn bring(files: &Files, draft: &mut Draft, dialogues: &[Site], edited: Edited) -> Vec<String> {
    let mut remarks = Vec::new();
    if let Some((language, project)) = &files.language
        && !same_language(language, draft.language())
    {
        let has_other_lines = draft.all::<Dialogue>().any(|(site, _)| !dialogues.contains(&site));
        if has_other_lines || draft.translation_called(language).is_some() {
            let (project, own) = (project.display(), draft.language());
            remarks.push(format!("{project}: its scripts are in `{language}`, and the project stays in `{own}`"));
        } else if let Some(manifest) = draft.get_mut::<Manifest>(&Site::of(&MANIFEST_FILE.into())) {
            manifest.language.clone_from(language);
        }
    }
    for (language, table) in &files.tables {
        let read = |id: String| Ok((Sheet::read(table, &id).map_err(|error| error.to_string())?, id));
        match language_id(draft, language).and_then(read) {
            Ok((sheet, id)) => remarks.extend(sheet.apply(draft, &id, edited).into_iter().flat_map(|it| it.remarks)),
            Err(reason) => remarks.push(format!("the translation into `{language}` was not imported: {reason}")),
        }
    }
    remarks
}
