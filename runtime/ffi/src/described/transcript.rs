//! Plays every JSON input and asks every query on the samples, so that none of their names or answers changes unseen.
//!
//! In `tests/transcript.txt`, lines that start with `>` are the script, and the rest is what came of them.

use std::fmt::Write;

use serde_json::{Value, from_str, to_string};
use throughline_document::Draft;
use throughline_runtime::internal::Query;
use throughline_runtime::{Input, Output, Program, Session, Time};
use throughline_samples::Sample;

use super::cases::kinds;
use super::{answer_schema, schemas};

fn script() -> impl Iterator<Item = (&'static str, &'static str)> {
    include_str!("../../tests/transcript.txt").lines().filter_map(|line| line.strip_prefix("> ")?.split_once(' '))
}

fn start(sample: &str) -> Session {
    Session::new(&Program::compile(&Draft::from_files(Sample::named(sample).unwrap().files())).unwrap(), 0)
}

#[test]
fn inputs_and_queries_give_what_they_always_have() {
    let (mut session, mut log) = (None, String::new());
    for (verb, rest) in script() {
        writeln!(log, "> {verb} {rest}").unwrap();
        let session = if verb == "play" { session.insert(start(rest)) } else { session.as_mut().unwrap() };
        match verb {
            "play" => {}
            "wait" => session.advance(Time::from_seconds(rest.parse().unwrap())).unwrap(),
            "give" => _ = session.apply(from_str(rest).unwrap()).expect(rest),
            _ => writeln!(log, "{}", to_string(&session.answer(&from_str(rest).unwrap())).unwrap()).unwrap(),
        }
        session.take_outputs().for_each(|output| writeln!(log, "{}", output.event).unwrap());
    }
    expect_test::expect_file!["../../tests/transcript.txt"].assert_eq(&log);
}

#[test]
fn the_script_has_every_input_and_every_query() {
    let used = Vec::from_iter(script().filter_map(|(_, rest)| from_str::<Value>(rest).ok()));
    for (tag, schema) in ["input", "query"].into_iter().zip(schemas()) {
        for case in kinds(&schema) {
            let name = case.tags[0].as_str();
            assert!(used.iter().any(|it| it[tag] == name), "no line has the {tag} `{name}`");
        }
    }
}

#[test]
fn every_answer_has_its_published_type() {
    let (mut compiler, mut compiled, mut session) = (boon::Compiler::new(), boon::Schemas::new(), None);
    compiler.add_resource("answer.json", answer_schema()).unwrap();
    for (verb, rest) in script() {
        let session = if verb == "play" { session.insert(start(rest)) } else { session.as_mut().unwrap() };
        match verb {
            "play" => {}
            "wait" => session.advance(Time::from_seconds(rest.parse().unwrap())).unwrap(),
            "give" => _ = session.apply(from_str(rest).unwrap()).unwrap(),
            _ => {
                let name = from_str::<Value>(rest).unwrap()["query"].as_str().unwrap().to_owned();
                let schema = compiler.compile(&format!("answer.json#/properties/{name}"), &mut compiled).unwrap();
                let answer = serde_json::to_value(session.answer(&from_str(rest).unwrap())).unwrap();
                compiled.validate(&answer, schema).unwrap_or_else(|error| panic!("{rest}: {error}"));
            }
        }
    }
}

#[test]
fn every_input_query_and_output_is_read_back_as_it_was_written() {
    let mut session = None;
    for (verb, rest) in script() {
        let session = if verb == "play" { session.insert(start(rest)) } else { session.as_mut().unwrap() };
        match verb {
            "play" => {}
            "wait" => session.advance(Time::from_seconds(rest.parse().unwrap())).unwrap(),
            "give" => {
                let input: Input = from_str(rest).unwrap();
                assert_eq!(from_str::<Input>(&to_string(&input).unwrap()).unwrap(), input);
                session.apply(input).unwrap();
            }
            _ => {
                let query: Query = from_str(rest).unwrap();
                assert_eq!(from_str::<Query>(&to_string(&query).unwrap()).unwrap(), query);
            }
        }
        for output in session.take_outputs() {
            let written = to_string(&output).unwrap();
            let read: Output = from_str(&written).expect(&written);
            assert_eq!((to_string(&read).unwrap(), read.event.to_string()), (written, output.event.to_string()));
        }
    }
}
