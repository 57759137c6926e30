//! What a game would show of its minigames: queues, votes, scoreboards and messages.

use egui::{Align, Align2, Frame, Layout, Rect, RichText, ScrollArea, Ui, UiBuilder, vec2};
use throughline_runtime::{Contestant, PlayerId, Queue, Scoreboard, Time};
use throughline_schemas::command::OwnedCommand;
use throughline_schemas::content::PlayerStatus;

use super::Preview;
use super::hud::{counter_line, words_or_id};
use crate::theme::{self, GAP, RADIUS, icon, palette};
use crate::widgets::{capitalised, from_the_right, icon_button, icon_text, named, sentence, text_button};

const WIDTH: f32 = 232.0;

/// What a click on a card asks for.
enum Request {
    Fill(String),
    /// A command from each of these.
    Perform(Vec<PlayerId>, OwnedCommand),
}

/// "1:05", rounded up as a countdown is.
pub fn clock(left: Time) -> String {
    let seconds = left.seconds().ceil() as u64;
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

/// A line with something at each end.
fn row(ui: &mut Ui, left: impl FnOnce(&mut Ui), right: impl FnOnce(&mut Ui)) {
    ui.horizontal(|ui| {
        from_the_right(ui, |ui| {
            right(ui);
            ui.with_layout(Layout::left_to_right(Align::Center), left);
        });
    });
}

fn heading(ui: &mut Ui, title: &str, id: &str, remark: &str) {
    let title = words_or_id(title, id);
    let title = egui::Label::new(RichText::new(title).font(theme::bold(12.5)).color(palette(ui).strong)).truncate();
    row(ui, |ui| _ = ui.add(title), |ui| _ = ui.weak(remark));
}

impl Preview {
    pub(super) fn minigames(&mut self, ui: &mut Ui, rect: Rect, card: Frame) {
        let (session, current, mut request) = (self.session(), self.recording.stage().current(), None);
        let column = rect.shrink(GAP).with_min_x(rect.right() - GAP - WIDTH);
        let mut column = ui.new_child(UiBuilder::new().id_salt("minigames").max_rect(column));
        column.spacing_mut().item_spacing = vec2(6.0, 3.0);
        column.spacing_mut().interact_size.y = 0.0;
        let mut matches: Vec<_> = session.matches().collect();
        matches.sort_by_key(|game| !game.players.iter().any(|it| Some(it.player) == current));
        ScrollArea::vertical().show(&mut column, |ui| {
            // A card takes the clicks that miss its buttons, which would otherwise walk the player.
            let mut show = |contents: &mut dyn FnMut(&mut Ui)| {
                ui.scope_builder(UiBuilder::new().sense(egui::Sense::click()), |ui| card.show(ui, contents));
            };
            for game in matches.iter() {
                show(&mut |ui| self.scoreboard(ui, game, &mut request));
            }
            for queue in session.queues() {
                show(&mut |ui| self.queue(ui, &queue, &mut request));
            }
        });
        self.show_messages(ui, rect);
        match request {
            Some(Request::Fill(minigame)) => self.fill_queue(&minigame),
            Some(Request::Perform(players, command)) => self.direct(players.into_iter().map(Some).collect(), &command),
            None => {}
        }
    }

    fn show_messages(&self, ui: &mut Ui, rect: Rect) {
        let (palette, mut foot) = (palette(ui), rect.center_bottom() - vec2(0.0, 64.0));
        for (text, is_refusal) in self.messages().into_iter().rev() {
            let colour = if is_refusal { palette.error } else { palette.strong };
            let galley = ui.painter().layout(capitalised(text), theme::bold(13.0), colour, rect.width() * 0.6);
            let place = Align2::CENTER_BOTTOM.anchor_size(foot, galley.size());
            ui.painter().rect_filled(place.expand2(vec2(GAP, 4.0)), RADIUS, palette.window.gamma_multiply(0.85));
            ui.painter().galley(place.min, galley, colour);
            crate::widgets::landmark(ui, ("message", foot.y as i32), place, || format!("Message: {text}"));
            foot.y = place.top() - 1.5 * GAP;
        }
    }

    fn queue(&self, ui: &mut Ui, queue: &Queue, request: &mut Option<Request>) {
        heading(ui, queue.title, queue.minigame, &format!("{} of {} queued", queue.players.len(), queue.needed));
        let current = self.recording.stage().current();
        let own = queue.players.iter().find(|(player, _)| Some(*player) == current);
        if let Some(left) = queue.vote_left {
            row(
                ui,
                |ui| _ = ui.label("Vote for a map"),
                |ui| _ = ui.label(RichText::new(clock(left)).color(palette(ui).warning)),
            );
        }
        for map in queue.maps.iter().filter(|_| queue.maps.len() > 1 && !queue.players.is_empty()) {
            let votes = queue.players.iter().filter(|(_, vote)| *vote == Some(map)).count();
            let (mut voters, mut everyone) = (None, false);
            let choice = egui::Button::selectable(own.is_some_and(|(_, vote)| *vote == Some(map)), *map);
            row(
                ui,
                |ui| {
                    let clicked = named(ui.add_enabled(own.is_some(), choice), &format!("Vote for {map}")).clicked();
                    voters = own.filter(|_| clicked).map(|(player, _)| vec![*player]);
                },
                |ui| {
                    everyone = icon_button(ui, icon::USERS_THREE, &format!("Everyone else votes for {map}")).clicked();
                    ui.label(votes.to_string());
                },
            );
            let undecided = queue.players.iter().filter(|(_, vote)| vote.is_none()).map(|(player, _)| *player);
            if let Some(voters) = voters.or(everyone.then(|| undecided.collect())) {
                *request = Some(Request::Perform(voters, OwnedCommand::Vote((*map).into())));
            }
        }
        ui.horizontal(|ui| {
            let fill = text_button(ui, icon::USERS_THREE, "Fill the queue");
            if fill.on_hover_text("Queue stand-in players, as many as a match needs").clicked() {
                *request = Some(Request::Fill(queue.minigame.into()));
            }
            let (words, command) = if own.is_some() {
                ("Leave", OwnedCommand::Withdraw)
            } else {
                ("Queue", OwnedCommand::Queue(queue.minigame.into()))
            };
            if let Some(player) = current.filter(|player| self.session().scoreboard(*player).is_none())
                && ui.button(words).clicked()
            {
                *request = Some(Request::Perform(vec![player], command));
            }
        });
    }

    fn scoreboard(&self, ui: &mut Ui, game: &Scoreboard, request: &mut Option<Request>) {
        let palette = palette(ui);
        heading(ui, game.title, &game.arena.minigame, &game.arena.name());
        let round = match (game.round, game.rounds) {
            (0, _) => String::new(),
            (round, 0) => format!("round {round}"),
            (round, rounds) => format!("round {round} of {rounds}"),
        };
        let phase = RichText::new(game.phase).font(theme::bold(11.0)).color(palette.running);
        let time_left = RichText::new(game.time_left.map(clock).unwrap_or_default()).color(palette.strong);
        row(ui, |ui| _ = (ui.label(phase), ui.weak(round)), |ui| _ = ui.label(time_left));

        for team in game.teams.iter().map(Some).chain([None]) {
            if let Some((team, score)) = team {
                let colour = self.team_colour(team).unwrap_or(palette.text);
                let bold = |text| RichText::new(text).font(theme::bold(12.5)).color(colour);
                row(
                    ui,
                    |ui| _ = ui.label(bold(sentence(team))),
                    |ui| {
                        named(ui.label(bold(score.to_string())), &format!("Score of {team}: {score}"));
                    },
                );
            }
            let members = game.players.iter().filter(|it| it.team == team.map(|(team, _)| *team));
            ui.scope(|ui| {
                // As high as the button to hit them, whether it is there or not.
                ui.spacing_mut().interact_size.y = theme::ROW;
                for player in members {
                    self.contestant(ui, game, player, request);
                }
            });
        }
        for (timer, left) in &game.timers {
            let name = |ui: &mut Ui| _ = (ui.label(icon_text(icon::TIMER, palette.weak)), ui.label(sentence(timer)));
            row(ui, name, |ui| _ = ui.label(clock(*left)));
        }
        for objective in game.objectives.iter() {
            counter_line(ui, objective);
        }
    }

    fn contestant(&self, ui: &mut Ui, game: &Scoreboard, it: &Contestant, request: &mut Option<Request>) {
        let (palette, playing) = (palette(ui), PlayerStatus::Playing.name());
        let own = game.players.iter().find(|own| Some(own.player) == self.recording.stage().current());
        let is_opponent = |own: &&Contestant| {
            own.player != it.player
                && (own.team.is_none() || own.team != it.team)
                && [own.status, it.status] == [playing; 2]
        };
        let name = |ui: &mut Ui| {
            let (glyph, tint) = if it.won { (icon::TROPHY, palette.warning) } else { (icon::PERSON, palette.weak) };
            ui.label(icon_text(glyph, tint));
            let colour = if own == Some(it) { palette.strong } else { palette.text };
            ui.label(RichText::new(capitalised(&it.player.to_string())).color(colour));
            if it.status == playing {
                ui.label(icon_text(icon::HEART, palette.weak).size(11.0));
                ui.weak(it.lives.to_string()).on_hover_text("Lives");
            } else {
                ui.weak(it.status);
            }
        };
        row(ui, name, |ui| {
            ui.label(it.score.to_string());
            if let Some(own) = own.filter(is_opponent)
                && icon_button(ui, icon::SWORD, &format!("Hit {}", it.player)).clicked()
            {
                *request = Some(Request::Perform(vec![own.player], OwnedCommand::Hit(it.player.0)));
            }
        });
    }
}
