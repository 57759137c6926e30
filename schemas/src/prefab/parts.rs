//! The sites that an instance's parts have while they are edited.

use crate::site::{Site, Step};

/// One of an instance's parts.
#[derive(Clone, Debug, PartialEq)]
pub struct PartSite {
    pub instance: Site,
    /// One of [`crate::content::PART_LISTS`].
    pub list: &'static str,
    /// Among the instance's parts in that list.
    pub index: usize,
}

impl PartSite {
    /// The part that a site is at or within.
    pub fn around(site: &Site) -> Option<Self> {
        let [_, _, _, _, Step::Field("parts"), Step::Field(list), Step::Index(index), ..] = site.path[..] else {
            return None;
        };
        Some(Self { instance: site.truncated(2), list, index })
    }

    pub fn site(&self) -> Site {
        look_of(&self.instance).join("parts").item(self.list, self.index)
    }
}

/// Where an object that is an instance has its prefab, its arguments and its overrides.
pub fn look_of(instance: &Site) -> Site {
    instance.join("look").join(Step::PAYLOAD)
}
