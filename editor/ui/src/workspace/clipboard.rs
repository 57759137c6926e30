//! Cut, copy, paste, duplicate and delete, in the panel that has the focus and with regard to locks.

use throughline_document::edits;
use throughline_document::edits::clipboard::{Clipping, Destination};
use throughline_schemas::prefab::PartSite;
use throughline_schemas::site::Site;

use super::Workspace;
use super::marks::any_within;
use crate::action::Edit;
use crate::widgets::count;

impl Workspace {
    /// `done` is the word for it in the status bar.
    pub(super) fn copy(&mut self, done: &str, sites: &[Site]) {
        let Some(clipping) = Clipping::of(self.state.document.project(), sites) else { return };
        self.clipboard = Some(clipping);
        let what = count(sites.len(), "thing");
        // The window system reports Ctrl+V only while its own clipboard holds some text.
        self.ctx.copy_text(format!("{what} from Throughline"));
        self.notify(format!("{done} {what}"));
    }

    pub(super) fn cut(&mut self, sites: &[Site]) {
        self.copy("Cut", &self.deletable(sites));
        self.delete("Cut", sites);
    }

    pub(super) fn delete(&mut self, label: &str, sites: &[Site]) {
        if sites.iter().any(|site| PartSite::around(site).is_some()) {
            return self.notify("A part cannot be deleted from one instance: untick its Visible, or edit the prefab");
        }
        let doomed = self.deletable(sites);
        let spared = sites.len() - doomed.len();
        if spared > 0 {
            self.notify(format!("Locked, and so not deleted: {}", count(spared, "thing")));
        }
        if !doomed.is_empty() {
            self.edit(Edit::new(label, move |draft| edits::delete(draft, &doomed).map(|()| Vec::new())));
        }
    }

    /// The places that would be left dangling if the selection were deleted.
    pub fn users_of_selection(&mut self) -> Vec<Site> {
        self.end_gesture();
        self.check_now();
        let doomed = edits::with_belongings(self.state.project(), &self.deletable(&self.focused_selection()));
        let records: Vec<_> =
            doomed.iter().flat_map(|site| edits::records_with_ids(self.state.project(), site)).collect();
        let mut users = self.state.analysis.users(&records);
        users.retain(|user| !any_within(std::slice::from_ref(user), &doomed));
        // A condition that names both a quest and its node is one place.
        users.dedup_by_key(|user| user.parent());
        users
    }

    /// Such as "the quest errand", or "3 things".
    pub fn name_of_selection(&self) -> String {
        let selection = self.deletable(&self.focused_selection());
        match &selection[..] {
            [one] if let Some((kind, id)) = self.state.project().at(one).and_then(|it| it.identity()) => {
                format!("the {} {id}", kind.noun())
            }
            _ => count(selection.len(), "thing"),
        }
    }

    pub(super) fn duplicate(&mut self, sites: &[Site]) -> Option<()> {
        let project = self.state.project();
        let (clipping, beside) = (Clipping::of(project, sites)?, Destination::beside(project, sites)?);
        self.place_copies("Duplicate", &clipping, &beside);
        Some(())
    }

    pub(super) fn paste(&mut self) -> Option<()> {
        let (clipping, destination) = (self.clipboard.clone()?, self.focused()?.panel.paste_destination(&self.state)?);
        self.place_copies("Paste", &clipping, &destination);
        Some(())
    }

    fn place_copies(&mut self, label: &str, clipping: &Clipping, destination: &Destination) {
        self.before_step();
        let (locked, revision, mut hit_a_lock) = (self.locked(), self.state.document.revision(), false);
        let pasted = self.state.document.transact(label, |draft| {
            let pasted = clipping.paste(draft, destination)?;
            hit_a_lock = any_within(&pasted.copies, &locked);
            (!hit_a_lock).then_some(pasted)
        });
        match pasted {
            Some(pasted) if revision != self.state.document.revision() => {
                if let [asset] = &pasted.copies[..]
                    && asset.path.is_empty()
                {
                    self.reveal(asset);
                }
                self.select(pasted.copies);
                self.focus_on_selection();
                if pasted.lost_meshes > 0 {
                    let boxes = count(pasted.lost_meshes, "object");
                    self.notify(format!("Made a box of {boxes}: a mesh shows only in a level with its glTF file"));
                }
            }
            _ if hit_a_lock => self.notify("No keys were added: their track is locked"),
            _ => self.notify("Nothing was pasted: it is there already, or does not fit here"),
        }
    }
}
