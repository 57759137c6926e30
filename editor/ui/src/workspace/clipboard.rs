//! Cut, copy, paste, duplicate and delete, on the selection and with regard to locks.

use throughline_document::edits;
use throughline_document::edits::clipboard::{Clipping, Destination};
use throughline_schemas::site::Site;

use super::Workspace;
use super::marks::any_within;
use crate::action::Edit;
use crate::widgets::count;

impl Workspace {
    pub(super) fn copy(&mut self, sites: &[Site]) {
        let Some(clipping) = Clipping::of(self.document.project(), sites) else { return };
        self.clipboard = Some(clipping);
        let what = count(sites.len(), "thing");
        // The window system reports Ctrl+V only while its own clipboard holds some text.
        self.ctx.copy_text(format!("{what} from Throughline"));
        self.notify(format!("Copied {what}"));
    }

    pub(super) fn cut(&mut self) {
        self.copy(&self.deletable());
        self.delete("Cut");
    }

    pub(super) fn delete(&mut self, label: &str) {
        let doomed = self.deletable();
        let spared = self.selection.len() - doomed.len();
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
        let doomed = edits::with_belongings(self.document.project(), &self.deletable());
        let records: Vec<_> =
            doomed.iter().flat_map(|site| edits::records_with_ids(self.document.project(), site)).collect();
        let mut users = self.analysis.users(&records);
        users.retain(|user| !any_within(std::slice::from_ref(user), &doomed));
        users
    }

    pub(super) fn duplicate(&mut self) -> Option<()> {
        let project = self.document.project();
        let (clipping, beside) =
            (Clipping::of(project, &self.selection)?, Destination::beside(project, &self.selection)?);
        self.place_copies("Duplicate", &clipping, &beside);
        Some(())
    }

    pub(super) fn paste(&mut self) {
        let Some(clipping) = self.clipboard.clone() else { return };
        let timeline = self.timeline_on_show();
        let track = self.selection.first().map(|site| site.truncated(2));
        let track = track.filter(|site| Some(site.truncated(0)) == timeline);
        let assets = [self.active_asset(), timeline, self.views.level.as_ref().map(Site::of), self.section_on_show()];
        let destination =
            Destination { assets: assets.into_iter().flatten().collect(), track, time: self.animator.time() };
        self.place_copies("Paste", &clipping, &destination);
    }

    fn place_copies(&mut self, label: &str, clipping: &Clipping, destination: &Destination) {
        self.before_step();
        let (locked, revision, mut hit_a_lock) = (self.locked(), self.document.revision(), false);
        let pasted = self.document.transact(label, |draft| {
            let pasted = clipping.paste(draft, destination)?;
            hit_a_lock = any_within(&pasted.copies, &locked);
            (!hit_a_lock).then_some(pasted)
        });
        match pasted.filter(|_| revision != self.document.revision()) {
            Some(pasted) => {
                self.select(pasted.copies);
                if pasted.lost_meshes > 0 {
                    let boxes = count(pasted.lost_meshes, "object");
                    self.notify(format!("Made a box of {boxes}: a mesh shows only in a level with its glTF file"));
                }
            }
            None if hit_a_lock => self.notify("No keys were added: their track is locked"),
            None => self.notify("Nothing was pasted: it is there already, or does not fit here"),
        }
    }
}
