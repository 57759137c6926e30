//! Picks a project's systems, and draws effects and conditions from their phrases.

use fastrand::Rng;

use super::vocabulary::{Need, Phrase, System, condition_phrases, effect_phrases, variants};

/// Each system is in one project out of so many.
const ODDS: [(System, usize); 20] = [
    (System::FallingTags, 1),
    (System::Counter, 3),
    (System::FallingCounter, 8),
    (System::GameVariable, 10),
    (System::GameCode, 10),
    (System::EarlyEnding, 20),
    (System::Quest, 2),
    (System::Timeline, 6),
    (System::Flow, 6),
    (System::Dialogue, 6),
    (System::Missions, 6),
    (System::Board, 10),
    (System::Agent, 6),
    (System::Minigame, 5),
    (System::Door, 2),
    (System::Teleport, 8),
    (System::SwitchedVolume, 4),
    (System::Key, 5),
    (System::Items, 4),
    (System::Spawning, 10),
];
/// These have dice of their own, so that a seed which gets none of them gives the project that it always has.
const FURTHER_ODDS: [(System, usize); 8] = [
    (System::Travel, 5),
    (System::Hiding, 6),
    (System::Plate, 8),
    (System::Prefabs, 8),
    (System::Vocabulary, 8),
    (System::Favour, 6),
    (System::Parley, 6),
    (System::Cutscene, 8),
];
const TAGS: [[&str; 2]; 2] = [["p", "q"], ["r", "s"]];

pub struct Author {
    pub random: Rng,
    /// Each with its cluster.
    systems: Vec<(System, usize)>,
    effects: Vec<Phrase>,
    conditions: Vec<Phrase>,
}

impl Author {
    pub fn new(seed: u64) -> Self {
        let mut author = Self {
            random: Rng::with_seed(seed),
            systems: Vec::new(),
            effects: variants().iter().flat_map(effect_phrases).collect(),
            conditions: variants().iter().flat_map(condition_phrases).collect(),
        };
        for (system, one_in) in ODDS {
            if author.maybe(one_in) {
                author.systems.push((system, author.random.usize(..2)));
            }
        }
        let mut dice = Rng::with_seed(!seed);
        for (system, one_in) in FURTHER_ODDS {
            if dice.usize(..one_in) == 0 {
                author.systems.push((system, dice.usize(..2)));
            }
        }
        author
    }

    pub fn cluster_of(&self, system: System) -> Option<usize> {
        self.systems.iter().find(|(it, _)| *it == system).map(|(_, cluster)| *cluster)
    }

    pub fn has(&self, system: System) -> bool {
        self.cluster_of(system).is_some()
    }

    pub fn maybe(&mut self, one_in: usize) -> bool {
        self.random.usize(..one_in) == 0
    }

    pub fn pick(&mut self, options: &[&str]) -> String {
        options[self.random.usize(..options.len())].into()
    }

    /// For a list that offers what is `given`.
    pub fn effect(&mut self, cluster: usize, given: &[Need]) -> String {
        let is_nested = self.maybe(6);
        self.draw(self.effects.clone(), is_nested, cluster, given)
    }

    pub fn condition(&mut self, cluster: usize, given: &[Need]) -> String {
        let is_nested = self.maybe(3);
        self.draw(self.conditions.clone(), is_nested, cluster, given)
    }

    /// One of those that need the first of what is `given`. They fit in few lists, and would otherwise seldom come up.
    pub fn special_effect(&mut self, cluster: usize, given: &[Need]) -> String {
        self.draw_special(self.effects.clone(), cluster, given)
    }

    pub fn special_condition(&mut self, cluster: usize, given: &[Need]) -> String {
        self.draw_special(self.conditions.clone(), cluster, given)
    }

    fn draw_special(&mut self, mut phrases: Vec<Phrase>, cluster: usize, given: &[Need]) -> String {
        phrases.retain(|it| it.needs.contains(&given[0]) && it.fits(given));
        let phrase = self.random.choice(phrases).unwrap();
        self.fill(phrase.text, cluster, given)
    }

    /// The system is picked first, so that one with many phrases does not crowd out the others.
    fn draw(&mut self, mut phrases: Vec<Phrase>, is_nested: bool, cluster: usize, given: &[Need]) -> String {
        let cluster = cluster ^ usize::from(self.maybe(20));
        phrases.retain(|it| it.fits(given));
        let mut systems = vec![System::Tags; 3];
        for &(system, own) in &self.systems {
            if own == cluster && phrases.iter().any(|it| it.system == system) {
                systems.push(system);
            }
        }
        let system = if is_nested { System::Nesting } else { self.random.choice(systems).unwrap() };
        phrases.retain(|it| it.system == system);
        let phrase = self.random.choice(phrases).unwrap();
        self.fill(phrase.text, cluster, given)
    }

    /// Fills in each `$tag`, `$effect` and `$condition`.
    pub fn fill(&mut self, text: &str, cluster: usize, given: &[Need]) -> String {
        let mut pieces = text.split('$');
        let mut filled = pieces.next().unwrap().to_owned();
        for piece in pieces {
            let (name, rest) = piece.split_at(piece.find(|it: char| !it.is_alphabetic()).unwrap_or(piece.len()));
            filled += &match name {
                "tag" => self.pick(&TAGS[cluster]),
                "effect" => self.effect(cluster, given),
                "condition" => self.condition(cluster, given),
                _ => panic!("`${name}` stands for nothing"),
            };
            filled += rest;
        }
        filled
    }
}

impl Phrase {
    fn fits(&self, given: &[Need]) -> bool {
        self.needs.iter().all(|need| given.contains(need))
    }
}
