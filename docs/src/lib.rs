//! The manual, embedded so that an installed `throughline` has it.

mod markdown;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use include_dir::{Dir, include_dir};

pub use self::markdown::{Block, Span, plain};

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR");

/// The page that lists the others.
pub const CONTENTS: &str = "README.md";

/// Each by its file's name.
pub static PAGES: LazyLock<BTreeMap<&str, Vec<Block>>> = LazyLock::new(|| {
    let files = FILES.files().filter_map(|file| Some((file.path().to_str()?, file.contents_utf8()?)));
    files.filter(|(name, _)| name.ends_with(".md")).map(|(name, text)| (name, markdown::parse(text))).collect()
});

/// A page, and one of its blocks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bookmark {
    pub page: &'static str,
    pub block: usize,
}

impl Bookmark {
    pub const CONTENTS: Self = Self { page: CONTENTS, block: 0 };

    /// Follows a link such as `levels.md#get-about`. `None` for one that leads out of the manual, or nowhere.
    pub fn follow(self, link: &str) -> Option<Self> {
        let (page, anchor) = link.split_once('#').unwrap_or((link, ""));
        let (page, blocks) = PAGES.get_key_value(if page.is_empty() { self.page } else { page })?;
        let is_it = |block: &Block| matches!(block, Block::Heading { anchor: own, .. } if own == anchor);
        Some(Self { page, block: if anchor.is_empty() { 0 } else { blocks.iter().position(is_it)? } })
    }

    /// The heading that it is under.
    pub fn heading(self) -> String {
        let headings = PAGES[self.page][..=self.block].iter().rev();
        headings.filter(|block| matches!(block, Block::Heading { .. })).map(Block::text).next().unwrap_or_default()
    }

    pub fn title(self) -> String {
        Self { block: 0, ..self }.heading()
    }
}

/// The sections that have every one of some words. Those that have them in their headings come first.
pub fn search(words: &str) -> Vec<Bookmark> {
    let words = words.to_lowercase();
    let has_all = |text: &str| words.split_whitespace().all(|word| text.contains(word));
    let mut found = Vec::new();
    for (page, blocks) in PAGES.iter().filter(|(page, _)| **page != CONTENTS) {
        let mut block = 0;
        for section in blocks.chunk_by(|_, next| !matches!(next, Block::Heading { .. })) {
            let texts = Vec::from_iter(section.iter().map(|block| block.text().to_lowercase()));
            if has_all(&texts.join(" ")) {
                found.push((!has_all(&texts[0]), block > 0, Bookmark { page, block }));
            }
            block += section.len();
        }
    }
    found.sort_by_key(|&(is_only_in_the_text, is_a_part, _)| (is_only_in_the_text, is_a_part));
    found.into_iter().map(|(.., bookmark)| bookmark).collect()
}

/// The file of a page's picture.
pub fn picture(path: &str) -> Option<&'static [u8]> {
    Some(FILES.get_file(path)?.contents())
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    fn links(blocks: &[Block]) -> impl Iterator<Item = &str> {
        blocks.iter().flat_map(Block::spans).filter_map(|span| span.link.as_deref())
    }

    #[test]
    fn every_link_and_every_picture_leads_somewhere() {
        let (folder, mut broken) = (Path::new(env!("CARGO_MANIFEST_DIR")), Vec::new());
        let readme = std::fs::read_to_string(folder.join("../README.md")).unwrap();
        let readme = markdown::parse(&readme.replace("](", "](../").replace("](../docs/", "]("));
        for (page, blocks) in PAGES.iter().chain([(&CONTENTS, &readme)]) {
            for link in links(blocks).filter(|link| !link.starts_with("https://")) {
                let is_a_file = link.starts_with("../") && folder.join(link.split('#').next().unwrap()).exists();
                if (Bookmark { page, block: 0 }).follow(link).is_none() && !is_a_file {
                    broken.push(format!("{page}: {link}"));
                }
            }
            for block in blocks {
                if let Block::Picture { path, .. } = block
                    && picture(path).is_none()
                {
                    broken.push(format!("{page}: {path}"));
                }
            }
        }
        assert_eq!(broken, [""; 0]);
    }

    #[test]
    fn the_contents_list_every_page() {
        let listed = Vec::from_iter(links(&PAGES[CONTENTS]));
        assert_eq!(Vec::from_iter(PAGES.keys().filter(|page| !listed.contains(page))), [&CONTENTS]);
    }

    #[test]
    fn a_search_finds_a_page_by_its_title_first() {
        assert_eq!(search("SAVE games")[0], Bookmark { page: "saves.md", block: 0 });
        assert!(search("save xylophone").is_empty());
    }
}
