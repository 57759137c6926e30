//! Copies the models, sounds, pictures and recordings that a project names to where its export is.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::{fmt, fs, io};

use throughline_document::real_path;
use throughline_model::Library;
use throughline_schemas::problem::count;
use throughline_schemas::text;

use crate::gltf::{Link, Parts};
use crate::output::named_media;
use crate::{Output, OutputError};

const HEADING: &str = "# Gathered by Throughline. The next export replaces these files, and no others.";

/// What came of gathering.
#[derive(Debug)]
pub struct Gathered {
    pub files: usize,
    /// Why each of the others could not be read.
    pub faults: Vec<String>,
}

impl fmt::Display for Gathered {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} beside it", count(self.files, "file"))?;
        self.faults.iter().try_for_each(|fault| write!(f, "\nNot gathered: {fault}"))
    }
}

/// Each file keeps its path, from the export's folder on. A list of them beside the export tells which may be replaced.
pub fn gather(output: Output, library: &Library) -> Result<Gathered, OutputError> {
    let (files, faults) = read_all(output, library);
    let (folder, list) = (output.path.with_file_name(""), output.path.with_added_extension("files"));
    let earlier = fs::read(&list).map(|bytes| text::decode(&bytes).0.into_owned()).unwrap_or_default();
    let earlier = BTreeSet::from_iter(earlier.lines());

    let mut changed = Vec::new();
    for (file, bytes) in &files {
        let path = folder.join(file);
        match fs::read(&path) {
            Ok(old) if *old == **bytes => {}
            Ok(_) if !earlier.contains(&**file) || real_path(&path).starts_with(real_path(output.folder)) => {
                return Err(OutputError::InTheWay(path));
            }
            _ => changed.push((path, bytes)),
        }
    }
    // The list comes first, so that an export which is cut short can be made again.
    let listed = BTreeSet::from_iter(files.keys().map(String::as_str).chain(earlier).filter(|it| *it != HEADING));
    let lines = String::from_iter([HEADING].into_iter().chain(listed).map(|line| format!("{line}\n")));
    Output { path: &list, ..output }.write(lines.as_bytes())?;
    for (path, bytes) in changed {
        let copy = Output { path: &path, ..output };
        fs::create_dir_all(path.with_file_name("")).map_err(|error| copy.unwritable(error))?;
        copy.replace(bytes)?;
    }
    Ok(Gathered { files: files.len(), faults })
}

fn read_all(output: Output, library: &Library) -> (BTreeMap<String, Arc<[u8]>>, Vec<String>) {
    let (mut files, mut faults) = (BTreeMap::new(), Vec::new());
    for file in named_media(output.project) {
        match library.bytes(file) {
            Ok(bytes) => drop(files.insert(file.to_owned(), bytes)),
            Err(fault) => faults.push(fault),
        }
    }
    for file in BTreeSet::from_iter(Link::all(output.project).map(|link| link.file)) {
        let (folder, name) = file.split_at(file.rfind('/').map_or(0, |slash| slash + 1));
        let beside = |part: &str| library.bytes(&format!("{folder}{part}")).map_err(io::Error::other);
        match library.bytes(file).and_then(|bytes| Parts::gather(name, bytes, beside)) {
            Ok(parts) => {
                faults.extend(parts.faults.into_values().map(|fault| format!("{file}: {fault}")));
                files.extend(parts.files.into_iter().map(|(part, bytes)| (format!("{folder}{part}"), bytes)));
            }
            Err(fault) => faults.push(fault),
        }
    }
    faults.sort();
    faults.dedup();
    (files, faults)
}
