//! The world map: each level as a node, and each way between two as a wire.

use std::borrow::Cow;

use egui::Ui;
use throughline_check::{Way, ways};
use throughline_document::add_starter_level;
use throughline_document::edits::graph::{Link, Point};
use throughline_document::edits::prefab;
use throughline_runtime::Program;
use throughline_runtime::internal::Standing;
use throughline_schemas::content::{CommentFrame, Level, MANIFEST_FILE, MapSpot};
use throughline_schemas::id::Kind;
use throughline_schemas::names::Names;
use throughline_schemas::site::Site;

use super::Panel;
use crate::action::Edit;
use crate::commands::{Command, Status};
use crate::context::Cx;
use crate::graph::{Adapter, Canvas, Card, Light, Line, Placer};
use crate::state::State;
use crate::theme::{icon, kind_icon};

const HINT: &str = "Drag from New way to another level to join them  ·  click a wire to select its way  ·  double-click a level to open it";

#[derive(Default)]
pub struct WorldMap {
    canvas: Canvas,
    /// With the program that they were found in.
    ways: Option<(Program, Vec<Way>)>,
}

impl Panel for WorldMap {
    fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let program = &cx.analysis.program;
        self.ways.take_if(|(known, _)| !std::ptr::eq(known.compiled(), program.compiled()));
        let (_, ways) = self.ways.get_or_insert_with(|| (program.clone(), ways(program.compiled())));
        let area = ui.max_rect();
        let is_opened = ui.input(|input| {
            input.pointer.button_double_clicked(egui::PointerButton::Primary)
                && input.pointer.latest_pos().is_some_and(|pointer| area.contains(pointer))
        });
        let map = Map::new(cx, ways);
        self.canvas.show(ui, cx, &Site::of(&MANIFEST_FILE.into()), &map);
        if let ([level], true) = (cx.selection, is_opened) {
            cx.reveal(level.clone());
        }
        cx.hint = Some(HINT);
    }

    fn selection<'a>(&self, state: &'a State) -> Cow<'a, [Site]> {
        state.selection.iter().filter(|site| state.project().get::<Level>(site).is_some()).cloned().collect()
    }

    fn status(&self, state: &State, command: Command) -> Option<Status> {
        Canvas::status(command, || self.selection(state).len()).filter(|_| command != Command::AddComment)
    }

    fn run(&mut self, _: &mut Cx, command: Command) {
        self.canvas.run(command);
    }
}

struct Node<'a> {
    site: Site,
    level: &'a Level,
    card: Card,
    is_start: bool,
    is_played: bool,
}

struct Map<'a> {
    nodes: Vec<Node<'a>>,
    /// Each with where its way begins. The second part of its `stored` is its position here.
    links: Vec<(Link, Site)>,
}

impl<'a> Map<'a> {
    fn new(cx: &Cx<'a>, ways: &[Way]) -> Self {
        let (start, played) =
            (cx.project.start_level().map(|it| it.0), cx.preview.as_deref().and_then(|it| it.level()));
        let node = |(site, level): (Site, &'a Level)| {
            let (is_start, is_played) = (Some(&site) == start.as_ref(), Some(&site) == played.as_ref());
            let remark = if is_start { "start".into() } else { String::new() };
            let card = Card { glyph: kind_icon(Kind::Level), remark, lines: Vec::new(), exits: Vec::new() };
            Node { site, level, card, is_start, is_played }
        };
        let mut map = Self { nodes: cx.project.all().map(node).collect(), links: Vec::new() };
        let program = cx.analysis.program.compiled();
        for way in ways {
            let [from, to] = [way.from, Some(way.to)].map(|level| map.find(&program.id(level?)));
            if let Some(to) = to.filter(|_| way.from.is_none() || from.is_some()) {
                map.add_way(way, from, to);
            }
        }
        for node in &mut map.nodes {
            node.card.exits.push(Line { glyph: icon::PLUS, text: "New way".into(), faint: true, ..Line::default() });
        }
        map
    }

    fn find(&self, level: &str) -> Option<usize> {
        self.nodes.iter().position(|node| *node.level.id == *level)
    }

    /// A way that can be taken from anywhere has no wire, and is listed where it leads.
    fn add_way(&mut self, way: &Way, from: Option<usize>, to: usize) {
        let line = |glyph, text: String| Line { glyph, text, ..Line::default() };
        let guards = way.conditions.iter().map(|condition| line(icon::LOCK_SIMPLE, condition.clone()));
        let Some(from) = from else {
            let lines = &mut self.nodes[to].card.lines;
            lines.push(Line { remark: "from anywhere".into(), ..line(icon::SIGN_IN, way.by.to_string()) });
            return lines.extend(guards);
        };
        let exits = &mut self.nodes[from].card.exits;
        let link = Link { from, exit: exits.len(), to, entrance: 0, stored: (from, self.links.len()) };
        exits.push(line(icon::SIGN_OUT, way.by.to_string()));
        exits.extend(guards);
        self.links.push((link, way.site.clone()));
    }
}

impl Adapter for Map<'_> {
    fn ids(&self) -> Vec<&str> {
        self.nodes.iter().map(|node| &*node.level.id).collect()
    }

    fn links(&self) -> Vec<Link> {
        self.links.iter().map(|(link, _)| *link).collect()
    }

    fn places(&self) -> Vec<Option<Point>> {
        self.nodes.iter().map(|node| node.level.on_map.map(|spot| [spot.x, spot.y])).collect()
    }

    fn comments(&self) -> Option<&[CommentFrame]> {
        None
    }

    fn is_derived(&self) -> bool {
        true
    }

    fn is_start(&self, node: usize) -> bool {
        self.nodes[node].is_start
    }

    fn kind(&self, _: usize) -> Kind {
        Kind::Level
    }

    fn node_site(&self, _: &Site, node: usize) -> Site {
        self.nodes[node].site.clone()
    }

    fn node_of(&self, _: &Site, within: &Site) -> Option<usize> {
        self.nodes.iter().position(|node| node.site.contains(within))
    }

    fn link_site(&self, _: &Site, link: &Link) -> Site {
        self.links[link.stored.1].1.clone()
    }

    fn rows(&self, node: usize) -> [usize; 2] {
        [self.nodes[node].card.lines.len(), self.nodes[node].card.exits.len()]
    }

    fn card(&self, node: usize, _: Option<&Standing>) -> Card {
        self.nodes[node].card.clone()
    }

    fn placer(&self, _: &Site) -> Placer {
        let sites = Vec::from_iter(self.nodes.iter().map(|node| node.site.clone()));
        Box::new(move |draft, places| {
            places.iter().try_for_each(|&(node, [x, y])| {
                draft.get_mut::<Level>(&sites[node]).map(|level| level.on_map = Some(MapSpot { x, y }))
            })
        })
    }

    fn additions(&self) -> Vec<(&'static str, String)> {
        vec![(kind_icon(Kind::Level), "Level".into())]
    }

    fn add(&self, _: &Site, _: usize, [x, y]: Point, from: Option<(usize, usize)>) -> Option<Edit> {
        let from = from.map(|(node, _)| self.nodes[node].site.clone());
        Some(Edit::new("New level", move |draft| {
            let id = Names::of(draft).free_id(&Kind::Level.into(), "level");
            let site = add_starter_level(draft, &id);
            draft.get_mut::<Level>(&site)?.on_map = Some(MapSpot { x, y });
            from.map_or(Some(()), |from| prefab::add_way(draft, &from, &site).map(drop))?;
            Some(site)
        }))
    }

    fn connect(&self, _: &Site, link: Link) -> Result<Edit, String> {
        let (from, to) = (self.nodes[link.from].site.clone(), &self.nodes[link.to]);
        if link.exit + 1 < self.nodes[link.from].card.exits.len() {
            Err("To change where a way leads, click its wire, and choose another spawn point".into())
        } else if link.from == link.to {
            Err("A way leads to another level".into())
        } else if to.level.spawn_points.is_empty() {
            Err(format!("{} has no spawn point to arrive at", to.level.id))
        } else {
            let to = to.site.clone();
            Ok(Edit::new("New way", move |draft| prefab::add_way(draft, &from, &to)))
        }
    }

    fn light(&self, node: usize, _: Option<&Standing>) -> Option<Light> {
        self.nodes[node].is_played.then_some(Light::Running)
    }
}
