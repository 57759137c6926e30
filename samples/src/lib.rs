//! The sample projects, embedded so that an installed `throughline` has them.

use std::sync::Arc;

use include_dir::{Dir, DirEntry, include_dir};

pub struct Sample {
    pub name: &'static str,
    pub summary: &'static str,
    /// A PNG of 16 by 9, for the welcome screen.
    pub picture: &'static [u8],
    folder: Dir<'static>,
}

pub static SAMPLES: &[Sample] = &[
    Sample {
        name: "saltmarsh",
        summary: "Start here: a whole adventure, with its art, its cast and two endings",
        picture: include_bytes!("../pictures/saltmarsh.png"),
        folder: include_dir!("$CARGO_MANIFEST_DIR/saltmarsh"),
    },
    Sample {
        name: "manor",
        summary: "Seven missions in a haunted house, for up to four players",
        picture: include_bytes!("../pictures/manor.png"),
        folder: include_dir!("$CARGO_MANIFEST_DIR/manor"),
    },
    Sample {
        name: "contract",
        summary: "A night of odd jobs, as one branching quest",
        picture: include_bytes!("../pictures/contract.png"),
        folder: include_dir!("$CARGO_MANIFEST_DIR/contract"),
    },
    Sample {
        name: "arena",
        summary: "Two teams, two rounds, and a vote on the map",
        picture: include_bytes!("../pictures/arena.png"),
        folder: include_dir!("$CARGO_MANIFEST_DIR/arena"),
    },
    Sample {
        name: "robots",
        summary: "Robots that plan, and whose parts you can swap",
        picture: include_bytes!("../pictures/robots.png"),
        folder: include_dir!("$CARGO_MANIFEST_DIR/robots"),
    },
    Sample {
        name: "casefile",
        summary: "An evidence board with three questions",
        picture: include_bytes!("../pictures/casefile.png"),
        folder: include_dir!("$CARGO_MANIFEST_DIR/casefile"),
    },
    Sample {
        name: "quarry",
        summary: "A village and a quarry, built from the library's prefabs",
        picture: include_bytes!("../pictures/quarry.png"),
        folder: include_dir!("$CARGO_MANIFEST_DIR/quarry"),
    },
    Sample {
        name: "locked-out",
        summary: "A cottage with a soft-lock, for you to find and mend",
        picture: include_bytes!("../pictures/locked-out.png"),
        folder: include_dir!("$CARGO_MANIFEST_DIR/locked-out"),
    },
];

impl Sample {
    pub fn named(name: &str) -> Option<&'static Self> {
        SAMPLES.iter().find(|sample| sample.name.eq_ignore_ascii_case(name))
    }

    /// Its files, less its art and its sounds.
    pub fn assets(&self) -> Vec<(&'static str, &'static [u8])> {
        self.files().into_iter().filter(|(path, _)| path.ends_with(".ron")).collect()
    }

    /// One of its files, by its path under the project's folder.
    pub fn read(&self, path: &str) -> Result<Arc<[u8]>, String> {
        Ok(self.folder.get_file(path).ok_or_else(|| format!("{path} is missing"))?.contents().into())
    }

    /// Each file's path under the project's folder, and its bytes.
    pub fn files(&self) -> Vec<(&'static str, &'static [u8])> {
        let (mut files, mut pending) = (Vec::new(), vec![self.folder.entries()]);
        while let Some(entries) = pending.pop() {
            for entry in entries {
                match entry {
                    DirEntry::Dir(folder) => pending.push(folder.entries()),
                    DirEntry::File(file) => files.extend(file.path().to_str().map(|path| (path, file.contents()))),
                }
            }
        }
        files
    }
}
