//! Writes all of the art into the folder that is named.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(env::args_os().nth(1).ok_or("name the folder to write to")?);
    fs::create_dir_all(folder.join("kit"))?;
    for (name, glb) in throughline_art::kit() {
        fs::write(folder.join(format!("kit/{name}.glb")), glb)?;
    }
    fs::write(folder.join("figure.glb"), throughline_art::figure())?;
    fs::write(folder.join("figure_under_scaled_armature.glb"), throughline_art::figure_under_scaled_armature())?;
    fs::write(folder.join("keep.glb"), throughline_art::keep())?;
    let contract =
        throughline_art::contract_pictures().into_iter().map(|(path, png)| (format!("contract/{path}"), png));
    let saltmarsh = throughline_art::saltmarsh().into_iter().map(|(path, file)| (format!("saltmarsh/{path}"), file));
    for (path, file) in contract.chain(saltmarsh) {
        let path = folder.join(path);
        fs::create_dir_all(path.parent().ok_or("a file has no folder")?)?;
        fs::write(path, file)?;
    }
    Ok(())
}
