//! Keeps the format that `project.ron` states in step with the edits.

use throughline_schemas::{Project, format};

use crate::history::Change;

/// Corrects the manifest of an edited project, and returns whether it had to. It reads only the changed assets, unless
/// the edit took out something new: then the rest decide.
pub fn follow(before: &Project, after: &mut Project, change: &Change) -> bool {
    let changed = &change.assets.0;
    let needed_before = format::oldest(changed.iter().filter_map(|(file, _)| before.assets.get(file)));
    let needed = format::oldest(changed.iter().filter_map(|(_, asset)| asset.as_ref()));
    // A file that cannot be read may need the format still.
    let format = if needed < needed_before && after.broken.is_empty() {
        format::oldest(after.assets.values())
    } else {
        needed.max(format::stated(before))
    };
    let is_wrong = format::stated(after) != format;
    format::state(after, format);
    is_wrong
}
