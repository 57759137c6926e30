//! No text makes the Yarn importer panic or hang, and whatever it accepts compiles and can be saved.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use throughline_document::{Progress, empty_project};
use throughline_interchange::{Edited, ImportError, yarn};
use throughline_runtime::Program;
use throughline_schemas::text;

const SOUND_LINES: &[&str] = &[
    "Ida: Hé {$n + 1} [b]x[/b] #tag // why",
    "-> Go <<once if $n > 1>>",
    "    -> Deeper",
    "    => Or",
    "\tso",
    "",
    "<<set $n += dice(6)>>",
    "<<if not $b>>\n-> a\n<<else>>\nb\n<<endif>>",
    "<<once>>\n<<detour A>>\n<<endonce>>",
    "<<jump {\"A\"}>>",
    "<<wait {f($n) * 2}>>",
    "[plural value={$n} one=\"%\" other=\"{$b}\"/] <<if $b>>",
    "===\ntitle: G\nwhen: once if $b\n---",
    "<<enum E>>\n<<case X = 1>>\n<<endenum>>\n{.X}",
];
const SCRAPS: &[&str] = &[
    "<<",
    ">>",
    "{",
    "}",
    "[",
    "]",
    "/",
    "\\",
    "\"",
    "#",
    ":",
    "$",
    ".",
    "(",
    ")",
    "-",
    "=",
    "\n",
    "\r",
    " ",
    "é",
    "🧶",
    "1",
    "if ",
    "else",
    "set ",
    "declare ",
    "===",
    "---",
    "title:",
    "#line:",
    "#shadow:a",
    "\u{feff}",
];

fn import(script: &str) -> Result<(), TestCaseError> {
    let folder = tempfile::tempdir()?;
    let (path, mut draft) = (folder.path().join("a.yarn"), empty_project(folder.path()));
    std::fs::write(&path, script)?;
    let before = draft.clone();
    match yarn::Import::read(&[path], &Progress::default()).and_then(|it| it.apply(&mut draft, Edited::Keep)) {
        Err(error) => prop_assert!(matches!(error, ImportError::At { line: 1.., .. }) && draft == before, "{error}"),
        Ok(imported) => {
            let has_errors = imported.remarks.iter().any(|remark| remark.contains("an error until it is mended"));
            prop_assert_eq!(Program::compile(&draft).is_err(), has_errors);
            for (file, asset) in &draft.assets {
                prop_assert_eq!(text::read(file, text::write(asset)?.as_bytes()), Ok(asset.clone()));
            }
        }
    }
    Ok(())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_script_with_scraps_in_it_is_imported_whole_or_refused_at_a_line(
        lines in prop::collection::vec(prop::sample::select(SOUND_LINES), 0..10),
        slips in prop::collection::vec((any::<prop::sample::Index>(), 0..3usize, prop::sample::select(SCRAPS)), 0..4),
    ) {
        let mut script = format!("title: A\n---\n{}\n===\n", lines.join("\n"));
        for (at, lost, scrap) in slips {
            let start = script.floor_char_boundary(at.index(script.len()));
            script.replace_range(start..script.ceil_char_boundary(start + lost), scrap);
        }
        import(&script)?;
    }

    #[test]
    fn so_is_a_body_of_nothing_but_scraps(scraps in prop::collection::vec(prop::sample::select(SCRAPS), 0..12)) {
        import(&format!("title: A\n---\n{}\n===", scraps.concat()))?;
    }
}
