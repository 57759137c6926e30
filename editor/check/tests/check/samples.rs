//! The samples are clean, and any one slip in them is one problem, at its line.

use std::collections::BTreeMap;
use std::sync::Mutex;

use throughline_check::{Analysis, Fix};
use throughline_model::Library;
use throughline_samples::{SAMPLES, Sample};
use throughline_schemas::content::{PartPath, Translated};
use throughline_schemas::content::{WAIVERS, Waiver};
use throughline_schemas::names::Names;
use throughline_schemas::problem::Code;
use throughline_schemas::reflect::{Change, Shape};
use throughline_schemas::rename::{Usage, usages_of};
use throughline_schemas::site::{Site, Step};
use throughline_schemas::text::{self, Locator, Position};
use throughline_schemas::{Project, id};
use throughline_world::Worlds;

/// Every reference, in fields, expressions and commands. Those of layouts and imports may dangle, and so may
/// the part that an override is of.
fn references(project: &Project) -> Vec<Usage> {
    let names = Names::of(project);
    let records: Vec<_> = names.namespaces().flat_map(|it| names.all(it)).map(|it| it.site.clone()).collect();
    let mut usages = usages_of(project, &names, &records);
    usages.retain(|usage| !matches!(usage.site.path.first(), Some(Step::Field("layout" | "link"))));
    usages.retain(|usage| !usage.site.ancestors().any(|it| project.get::<PartPath>(&it).is_some()));
    usages
}

fn misspell(project: &mut Project, Usage { site, range }: &Usage, spelling: impl Fn(&str) -> String) {
    let Shape::Leaf(leaf) = project.at(site).unwrap().shape() else { panic!("{site} is no leaf") };
    let mut text = leaf.text().unwrap().to_owned();
    text.replace_range(range.clone(), &spelling(&text[range.clone()]));
    let change = Change::Set(leaf.with_text(text));
    project.change(site, change).unwrap();
}

/// The line of each reference, found with no help from the locator: each is given a mark, and the files are searched.
fn lines(project: &Project, references: &[Usage]) -> BTreeMap<usize, usize> {
    let mut marked = project.clone();
    for (index, usage) in references.iter().enumerate().rev() {
        misspell(&mut marked, usage, |_| format!("MARK{index}"));
    }
    let mut lines = BTreeMap::new();
    for asset in marked.assets.values() {
        for (line, text) in text::write(asset).unwrap().lines().enumerate() {
            let marks = id::words(text).filter_map(|word| word.strip_prefix("MARK")?.parse::<usize>().ok());
            lines.extend(marks.map(|index| (index, line + 1)));
        }
    }
    lines
}

/// With the sample's art beside it, which is read and baked only once.
fn analysed(sample: &'static Sample, project: Project) -> Analysis {
    static WORLDS: Mutex<BTreeMap<&str, Worlds>> = Mutex::new(BTreeMap::new());
    let fresh = || Worlds::default().with_library(Library::new(|file| sample.read(file)));
    let worlds = WORLDS.lock().unwrap().entry(sample.name).or_insert_with(fresh).clone();
    Analysis::with_worlds(project, worlds)
}

#[test]
fn every_sample_is_free_of_warnings_and_each_of_its_assets_takes_waivers() {
    for sample in SAMPLES {
        let analysis = analysed(sample, Project::load(sample.assets()));
        assert_eq!(analysis.problems, [], "{}", sample.name);
        for file in analysis.project.assets.keys() {
            assert!(analysis.project.get::<Vec<Waiver>>(&Site::of(file).join(WAIVERS)).is_some(), "{file}");
        }
    }
}

#[test]
fn each_file_of_each_sample_when_unreadable_is_one_problem() {
    let mut faults = Vec::new();
    for sample in SAMPLES {
        let files = sample.assets();
        for (broken, _) in &files {
            let texts = Vec::from_iter(files.iter().map(|(file, bytes)| {
                let text = std::str::from_utf8(bytes).unwrap();
                (*file, text.replacen("(\n", if file == broken { "(!\n" } else { "(\n" }, 1))
            }));
            let problems =
                analysed(sample, Project::load(texts.iter().map(|(file, text)| (*file, text.as_bytes())))).problems;
            if !matches!(&problems[..], [only] if only.code == Code::SYNTAX) {
                let problems = Vec::from_iter(problems.iter().take(4).map(ToString::to_string));
                faults.push(format!("{}/{broken} gives {problems:#?}", sample.name));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn each_reference_of_each_sample_when_broken_is_one_problem_at_its_line() {
    let mut faults = Vec::new();
    for sample in SAMPLES {
        let project = Project::load(sample.assets());
        let references = references(&project);
        let lines = lines(&project, &references);
        let texts = BTreeMap::from_iter(project.assets.iter().map(|(file, it)| (file, text::write(it).unwrap())));
        let locators = BTreeMap::from_iter(texts.iter().map(|(file, text)| (*file, Locator::new(text))));
        assert!(references.len() > 20, "{}", sample.name);

        for (index, usage) in references.iter().enumerate() {
            // A slip that has a suggestion and a name that has none hold back different warnings.
            let is_slip = index % 2 == 0;
            let mut broken = project.clone();
            misspell(&mut broken, usage, |name| if is_slip { format!("{name}q") } else { "zzzzzzzz".into() });
            let analysis = analysed(sample, broken);
            let found = analysis.problems.iter().map(|problem| {
                let start = locators[&problem.site.file].span(&problem.site.path, problem.range.clone()).start;
                (problem.code, &problem.site, Position::of(&texts[&problem.site.file], start).line)
            });
            // A translation's expressions are copies, which are held against their source.
            let code = match (project.get::<Translated>(&usage.site.parent()), usage.site.path.last()) {
                (Some(_), Some(Step::Field("source"))) => Code::warning("stale-translation"),
                (Some(_), _) => Code::error("placeholder-mismatch"),
                (None, _) => Code::UNKNOWN_REFERENCE,
            };
            if !found.eq([(code, &usage.site, lines[&index])]) {
                let problems = Vec::from_iter(analysis.problems.iter().map(ToString::to_string));
                faults.push(format!("{}/{} gives {problems:#?}", sample.name, usage.site));
            } else if is_slip && code.name != "placeholder-mismatch" {
                let mut mended = analysis.project.clone();
                Fix::apply_all(Vec::from_iter(analysis.fix(&analysis.problems[0])), &mut mended).unwrap();
                faults.extend((mended != project).then(|| format!("{}/{} is not mended", sample.name, usage.site)));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
