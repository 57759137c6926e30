//! The sample projects, embedded so that an installed `throughline` has them.

use include_dir::{Dir, DirEntry, include_dir};

pub struct Sample {
    pub name: &'static str,
    pub summary: &'static str,
    folder: Dir<'static>,
}

pub static SAMPLES: &[Sample] = &[
    Sample {
        name: "manor",
        summary: "Seven missions in a haunted house, for up to four players",
        folder: include_dir!("$CARGO_MANIFEST_DIR/manor"),
    },
    Sample {
        name: "contract",
        summary: "A night of odd jobs, as one branching quest",
        folder: include_dir!("$CARGO_MANIFEST_DIR/contract"),
    },
    Sample {
        name: "arena",
        summary: "Two teams, two rounds, and a vote on the map",
        folder: include_dir!("$CARGO_MANIFEST_DIR/arena"),
    },
    Sample {
        name: "robots",
        summary: "Robots that plan, and whose parts you can swap",
        folder: include_dir!("$CARGO_MANIFEST_DIR/robots"),
    },
    Sample {
        name: "casefile",
        summary: "An evidence board with three questions",
        folder: include_dir!("$CARGO_MANIFEST_DIR/casefile"),
    },
    Sample {
        name: "quarry",
        summary: "A village and a quarry, built from the library's prefabs",
        folder: include_dir!("$CARGO_MANIFEST_DIR/quarry"),
    },
    Sample {
        name: "locked-out",
        summary: "A cottage with a soft-lock, for you to find and mend",
        folder: include_dir!("$CARGO_MANIFEST_DIR/locked-out"),
    },
];

impl Sample {
    pub fn named(name: &str) -> Option<&'static Self> {
        SAMPLES.iter().find(|sample| sample.name.eq_ignore_ascii_case(name))
    }

    /// Its files, less its pictures.
    pub fn assets(&self) -> Vec<(&'static str, &'static [u8])> {
        self.files().into_iter().filter(|(path, _)| path.ends_with(".ron")).collect()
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
