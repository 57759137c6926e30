//! Keeps the window's modules one-way, by reading its source.

// Clippy allows `unwrap` in a test, but not in the functions that tests share.
#![allow(clippy::unwrap_used)]

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use syn::UseTree;

/// The top-level modules, from the lowest up. Each may use only those before it.
const LAYERS: &[&str] = &[
    "theme",
    "emblem",
    "faults",
    "jobs",
    "keyboard",
    "pointer",
    "commands",
    "widgets",
    "viewport",
    "media",
    "preview",
    "state",
    "action",
    "context",
    "controls",
    "graph",
    "panels",
    "workspace",
    "shell",
];

/// From the crate's root.
type ModulePath = Vec<String>;

/// A path that a module names.
struct Mention {
    module: ModulePath,
    path: ModulePath,
    /// The name that a `use` gives it in that module.
    alias: Option<String>,
}

#[derive(Default)]
struct Crate {
    modules: BTreeSet<ModulePath>,
    mentions: Vec<Mention>,
}

fn child(module: &[String], name: impl ToString) -> ModulePath {
    [module, &[name.to_string()]].concat()
}

impl Crate {
    fn of_the_window() -> Self {
        let mut found = Self::default();
        found.read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &[]);
        found
    }

    fn read(&mut self, folder: &Path, module: &[String]) {
        for entry in fs::read_dir(folder).unwrap() {
            let path = entry.unwrap().path();
            let name = path.file_stem().unwrap().to_string_lossy();
            if path.is_dir() {
                self.read(&path, &child(module, name));
            } else if path.extension().is_some_and(|it| it == "rs") {
                let own = if name == "mod" || name == "lib" { module.to_vec() } else { child(module, name) };
                self.scan(fs::read_to_string(&path).unwrap().parse().unwrap(), &own);
            }
        }
    }

    /// It goes by tokens, so that it sees into macros too.
    fn scan(&mut self, source: TokenStream, module: &[String]) {
        use TokenTree::{Group, Ident, Punct};
        self.modules.insert(module.to_vec());
        let tokens = Vec::from_iter(source);
        let mut rest = &tokens[..];
        loop {
            rest = match rest {
                [Ident(word), Ident(name), Group(body), after @ ..]
                    if word == "mod" && body.delimiter() == Delimiter::Brace =>
                {
                    self.scan(body.stream(), &child(module, name));
                    after
                }
                [Ident(word), after @ ..] if word == "use" && !after.first().is_some_and(|it| is(it, '<')) => {
                    let (tree, after) = after.split_at(after.iter().position(|it| is(it, ';')).unwrap());
                    let tree = tree.iter().skip_while(|it| is(it, ':')).cloned().collect();
                    self.note_use(module, &[], &syn::parse2(tree).unwrap());
                    after
                }
                [Ident(first), after @ ..] => {
                    let (mut path, mut after) = (vec![first.to_string()], after);
                    while let [a, b, Ident(next), further @ ..] = after
                        && is(a, ':')
                        && is(b, ':')
                    {
                        path.push(next.to_string());
                        after = further;
                    }
                    if path.len() > 1 {
                        self.note(module, &path, None);
                    }
                    after
                }
                [Group(group), after @ ..] => {
                    self.scan(group.stream(), module);
                    after
                }
                [Punct(_) | TokenTree::Literal(_), after @ ..] => after,
                [] => return,
            };
        }
    }

    fn note_use(&mut self, module: &[String], prefix: &[String], tree: &UseTree) {
        match tree {
            UseTree::Path(it) => self.note_use(module, &child(prefix, &it.ident), &it.tree),
            UseTree::Name(it) => self.note(module, &child(prefix, &it.ident), Some(it.ident.to_string())),
            UseTree::Rename(it) => self.note(module, &child(prefix, &it.ident), Some(it.rename.to_string())),
            UseTree::Glob(_) => self.note(module, &child(prefix, "*"), None),
            UseTree::Group(group) => {
                for tree in &group.items {
                    self.note_use(module, prefix, tree);
                }
            }
        }
    }

    /// Another crate's path comes out as a part of the module itself, which no rule forbids.
    fn note(&mut self, module: &[String], written: &[String], alias: Option<String>) {
        let mut path = module.to_vec();
        for segment in written {
            match &**segment {
                "crate" => path.clear(),
                "super" => _ = path.pop(),
                "self" => {}
                _ => path.push(segment.clone()),
            }
        }
        self.mentions.push(Mention { module: module.to_vec(), path, alias });
    }

    /// Each child of `parent` with another that it uses, directly or by a name that `parent` has imported. What belongs
    /// to `parent` itself goes by its own name, and all of `parent` by `*`.
    fn uses_within(&self, parent: &[String]) -> BTreeSet<(&str, &str)> {
        let child_of = |path| first_below(path, parent);
        let mut uses = BTreeSet::new();
        for Mention { module, path, .. } in &self.mentions {
            let Some(user) = child_of(module) else { continue };
            let Some(name) = child_of(path).or((path == parent).then_some("*")) else { continue };
            let import = self
                .mentions
                .iter()
                .find(|it| user != name && it.module == parent && it.alias.as_deref() == Some(name));
            let used = import.and_then(|it| child_of(&it.path)).unwrap_or(name);
            if used != user {
                uses.insert((user, used));
            }
        }
        uses
    }

    /// Whatever is not in a layer, such as an item of `lib.rs`, counts as above them all.
    fn upward_uses(&self, layers: &[&str]) -> Vec<String> {
        let height = |name: &str| layers.iter().position(|it| *it == name).unwrap_or(usize::MAX);
        let upward = self.uses_within(&[]).into_iter().filter(|(user, used)| height(used) >= height(user));
        upward.map(|(user, used)| format!("{user} uses {used}")).collect()
    }
}

fn is(token: &TokenTree, mark: char) -> bool {
    matches!(token, TokenTree::Punct(it) if it.as_char() == mark)
}

fn first_below<'a>(path: &'a ModulePath, parent: &[String]) -> Option<&'a str> {
    Some(path.strip_prefix(parent)?.first()?)
}

#[test]
fn each_module_uses_only_those_below_it() {
    let window = Crate::of_the_window();
    let top_level = BTreeSet::from_iter(window.modules.iter().filter_map(|it| first_below(it, &[])));
    assert_eq!(top_level, BTreeSet::from_iter(LAYERS.iter().copied()), "give each module its place in `LAYERS`");
    assert_eq!(window.upward_uses(LAYERS), [""; 0]);
}

#[test]
fn no_panel_uses_another() {
    let (window, panels) = (Crate::of_the_window(), ["panels".to_owned()]);
    let mut uses = window.uses_within(&panels);
    assert!(uses.contains(&("tab", "level")), "`tab` makes every panel");
    uses.retain(|(user, used)| *user != "tab" && *used != "Panel");
    assert_eq!(uses, BTreeSet::new());
}

#[test]
fn every_way_of_naming_a_higher_module_is_seen() {
    let faults = |low: &str| {
        let source = format!(
            "pub use crate::high::Shared; use high::Thing as Renamed; mod low {{ {low} }} mod high {{ use crate::low::A; }}"
        );
        let mut example = Crate::default();
        example.scan(source.parse().unwrap(), &[]);
        example.upward_uses(&["low", "high"])
    };
    for low in [
        "use crate::high::Thing;",
        "use crate::{low::A, high::{self, B}};",
        "use super::high as other;",
        "mod inner { use super::super::high::*; }",
        "fn f() { crate::high::go(); }",
        "fn f() { println!(\"{}\", super::high::NAME); }",
        "use crate::Shared;",
        "struct S(crate::Renamed);",
    ] {
        assert_eq!(faults(low), ["low uses high"], "{low}");
    }
    for low in ["use crate::*;", "use crate as root;"] {
        assert_eq!(faults(low), ["low uses *"], "{low}");
    }
    assert_eq!(faults("use std::high; pub(crate) fn f() {} mod inner { use super::high; } // crate::high\n"), [""; 0]);
}
