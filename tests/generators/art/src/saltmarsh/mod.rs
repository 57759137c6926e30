//! All that is seen and heard in the `saltmarsh` sample.

mod boats;
mod buildings;
mod faces;
mod folk;
mod furniture;
mod icons;
mod land;
mod levels;
mod lighthouse;
mod palette;
mod plants;
mod props;
mod scene;
mod shapes;
mod sounds;
mod walkways;
mod works;

/// Each file, with its path in the sample.
pub fn saltmarsh() -> Vec<(String, Vec<u8>)> {
    let folders = [
        ("art", "glb", levels::all()),
        ("art/folk", "glb", folk::all()),
        ("art/props", "glb", props::all()),
        ("portraits", "png", faces::all()),
        ("icons", "png", icons::all()),
        ("sounds", "wav", sounds::all()),
    ];
    let mut files = Vec::new();
    for (folder, ending, contents) in folders {
        files.extend(contents.into_iter().map(|(name, file)| (format!("{folder}/{name}.{ending}"), file)));
    }
    files
}

/// Files of one kind, by their names without an ending.
type Files = Vec<(&'static str, Vec<u8>)>;
