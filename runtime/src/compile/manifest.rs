//! Checks the project's own settings.

use throughline_schemas::content::{MANIFEST_FILE, PlayerBody};
use throughline_schemas::site::Site;

use super::Compiler;

pub fn compile(compiler: &mut Compiler) {
    let (Some(manifest), site) = (compiler.project.manifest(), Site::of(&MANIFEST_FILE.into())) else { return };
    compiler.resolve_optional(&manifest.start_level, &site.join("start_level"));
    compiler.program.dialogue.opening =
        manifest.opening.as_ref().and_then(|it| compiler.resolve(it, &site.join("opening")));
    let players = manifest.min_players..=manifest.max_players;
    compiler.require(manifest.min_players > 0, site.join("min_players"), "a game needs at least one player");
    compiler.require(!players.is_empty(), site.join("max_players"), "the most players is less than the fewest");
    check_body(compiler, &manifest.player, &site.join("player"));
    compiler.program.players = Some(players);
    compiler.program.renames = manifest.renames.clone();
}

fn check_body(compiler: &mut Compiler, body: &PlayerBody, site: &Site) {
    let PlayerBody { ref model, height, radius, step, slope, speed } = *body;
    compiler.resolve_optional(model, &site.join("model"));
    compiler.require((0.1..=100.0).contains(&height), site.join("height"), "a height is from 0.1 to 100 m");
    compiler.require((0.05..=10.0).contains(&radius), site.join("radius"), "a radius is from 0.05 to 10 m");
    compiler.require((0.0..height).contains(&step), site.join("step"), "a step is from 0 to less than the height");
    compiler.require((0.0..=80.0).contains(&slope), site.join("slope"), "a slope is from 0 to 80 degrees");
    compiler.require((0.1..=100.0).contains(&speed), site.join("speed"), "a speed is from 0.1 to 100 m a second");
}
