use std::ops::RangeInclusive;

use throughline_schemas::content::{Colour, Property, PropertyTrack};
use throughline_schemas::problem::{Code, Problem};
use throughline_schemas::reflect::{Change, Leaf, Reflect, Shape};
use throughline_schemas::site::{Site, Step};

use crate::rule::{Check, Fixer, Rule};
use crate::{Analysis, Fix};

pub const RULE: Rule = Rule {
    code: Code::warning("out-of-range"),
    summary: "A number lies outside the range that it is meant to have.",
    why: "The game gets it as it is, and each engine makes something else of it. Colours and transparency go from 0 \
          to 1, in keys too, where other tools count to 255 or to 100.",
    remedy: "The message says what is allowed.",
    check: Check::Local(check),
    fixer: Some(Fixer {
        does: "Reads a colour's parts that are above 1 as out of 255, and a number from 0 to 1 as a percentage.",
        make: fix,
    }),
    ..Rule::BASE
};

const SHARE: RangeInclusive<f64> = 0.0..=1.0;

fn check(analysis: &Analysis) -> Vec<Problem> {
    let mut problems = Vec::new();
    for (file, asset) in &analysis.project.assets {
        let asset = asset.reflect();
        asset.for_each_leaf(&mut |path, leaf| {
            let message = match leaf {
                Leaf::Colour(Colour(parts)) if !parts.iter().all(|part| (0.0..=1.0).contains(part)) => {
                    "each part of a colour is from 0 to 1".into()
                }
                // Every range is this one or wider, so these need no looking up.
                Leaf::Number(number) if !SHARE.contains(&number) => match range(asset, path) {
                    Some(range) if range.contains(&number) => return,
                    Some(range) if range.end().is_infinite() => {
                        format!("this is {number}, and must be at least {}", range.start())
                    }
                    Some(range) => format!("this is {number}, and must be from {} to {}", range.start(), range.end()),
                    None => return,
                },
                _ => return,
            };
            problems.push(Problem::new(RULE.code, Site { file: file.clone(), path: path.into() }, message));
        });
    }
    problems
}

fn range(asset: &dyn Reflect, path: &[Step]) -> Option<RangeInclusive<f64>> {
    if let [track @ .., Step::Field("keys"), _, Step::Field("value"), _] = path {
        return (asset.at(track)?.downcast::<PropertyTrack>()?.property == Property::Transparency).then_some(SHARE);
    }
    Some(asset.field_at(path)?.range.clone())
}

fn fix(analysis: &Analysis, problem: &Problem) -> Option<Fix> {
    let (site, asset) = (problem.site.clone(), analysis.project.at(&problem.site.truncated(0))?);
    let (label, meant) = match analysis.project.at(&site)?.shape() {
        Shape::Leaf(Leaf::Colour(Colour(parts))) if parts.iter().all(|part| (0.0..=255.0).contains(part)) => {
            let parts = parts.map(|part| if part > 1.0 { part / 255.0 } else { part });
            ("Read it as from 0 to 255".to_owned(), Leaf::Colour(Colour(parts)))
        }
        Shape::Leaf(Leaf::Number(number))
            if range(asset, &site.path)? == SHARE && SHARE.contains(&(number / 100.0)) =>
        {
            (format!("Change to {}", number / 100.0), Leaf::Number(number / 100.0))
        }
        _ => return None,
    };
    Some(Fix::new(problem, label, move |project| project.change(&site, Change::Set(meant))))
}

#[cfg(test)]
mod tests {
    use crate::rules::{fixed, problems};

    #[test]
    fn colours_and_transparency_go_up_to_1() {
        let level =
            |fields: &str| format!(r#"Level(id: "l", objects: [(id: "o", {fields})], spawn_points: [(id: "s")])"#);
        assert_eq!(problems(&[&level("colour: (1, 0.5, 0, 1), transparency: 1, reach: 50")]), [""; 0]);
        assert_eq!(problems(&[&level("transparency: 50")]), ["out-of-range at 0.ron › objects 1 › transparency"]);
        assert!(fixed(&[&level("transparency: 50")]).contains("transparency:0.5"));
        assert!(fixed(&[&level("colour: (255, 51, 0, 1)")]).contains("colour:(1.0,0.2,0.0,1.0)"));

        let keyed = |property: &str| {
            let track = format!(r#"target: Object("o"), property: {property}, keys: [(value: Number(50))]"#);
            let timeline = format!(r#"Timeline(id: "t", duration: 1, tracks: [(id: "k", kind: Property({track}))])"#);
            problems(&[&level(r#"attributes: [(name: "power", value: Number(0))]"#), &timeline]).len()
        };
        assert_eq!(["Transparency", r#"Attribute("power")"#].map(keyed), [1, 0]);
    }

    #[test]
    fn a_field_says_its_own_range() {
        let names = r#"Declarations(id: "d", shakes: [(id: "s", amplitude: -1, frequency: 30)])"#;
        assert_eq!(problems(&[names]), ["out-of-range at 0.ron › shakes 1 › amplitude"]);
    }
}
