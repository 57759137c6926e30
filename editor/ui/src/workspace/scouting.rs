//! Has the prover look for plays: a way to what is selected, a way to win from here, and playtests that reach everything.

use throughline_check::Analysis;
use throughline_document::edits;
use throughline_prove::{
    Content, Playtests, Prospect, Reach, Settings, destination, is_a_tour, playtests, prospect, way_to,
};
use throughline_runtime::Time;
use throughline_schemas::content::Playtest;
use throughline_schemas::id::Kind;
use throughline_schemas::names::Names;
use throughline_schemas::site::Site;
use throughline_stage::Recording;

use super::Workspace;
use crate::jobs::Job;
use crate::panels::Tab;
use crate::state::{Finding, Scouted, Scouting};

fn finding(time: Time, prospect: Prospect) -> Finding {
    let (text, way) = match prospect {
        Prospect::CanWin(way) => (format!("Yes. From {time:.1}, the game can still be won like this:"), Some(way)),
        Prospect::Stuck { loss, cause } => {
            let cause = cause.map(|cause| format!(": {cause}")).unwrap_or_default();
            (format!("No. From {time:.1}, {loss}{cause}."), None)
        }
        Prospect::Unknown(reason) => (format!("There is no answer: {reason}."), None),
    };
    Finding { way, holds_from: Some(time), ..Finding::text(text.replace('`', "")) }
}

impl Workspace {
    /// What Take me there is for. A map has nothing of its own to edit, but what is clicked on it is selected.
    pub(super) fn destination(&self, selection: &[Site]) -> Option<Content> {
        let [one] = (if selection.is_empty() { &self.state.selection } else { selection }) else { return None };
        destination(self.state.project(), one)
    }

    pub(super) fn find_a_way(&mut self, selection: &[Site]) -> Option<()> {
        let Content { kind, name, site } = self.destination(selection)?;
        let name = format!("the {} {name}", kind.noun());
        self.scout(
            format!("Looking for a way to {name}"),
            move |Analysis { project, program, worlds, .. }, settings, watch| {
                Scouted::Way(name, way_to(&site, project, program, worlds, settings, watch))
            },
        );
        Some(())
    }

    pub(super) fn write_playtests(&mut self) {
        self.scout("Writing playtests".into(), |Analysis { project, program, worlds, .. }, settings, watch| {
            Scouted::Tours(playtests(project, program, worlds, settings, watch))
        });
    }

    pub(super) fn ask_whether_it_can_be_won(&mut self) -> Option<()> {
        let preview = self.state.transient.preview.as_ref()?;
        let (save, program) = (preview.session().save(), preview.session().program().clone());
        let (project, level) = (preview.recording.project().clone(), self.level_of_the_run());
        self.scout("Looking for a way to win".into(), move |Analysis { worlds, .. }, settings, watch| {
            let prospect = match prospect(&save, &project, &program, worlds, settings, watch) {
                Prospect::CanWin(way) => Prospect::CanWin(Playtest { level, ..way }),
                other => other,
            };
            Scouted::Prospect(save.now(), prospect)
        });
        Some(())
    }

    fn scout(
        &mut self,
        doing: String,
        work: impl FnOnce(&Analysis, &Settings, &dyn Fn(throughline_prove::Progress) -> bool) -> Scouted + Send + 'static,
    ) {
        if self.is_runnable() {
            let (analysis, testing) = (self.state.analysis.clone(), &mut self.state.transient.testing);
            let settings = Settings { players: testing.proving.settings.players, ..Settings::default() };
            let job = Job::spawn(&self.ctx, move |progress| work(&analysis, &settings, &|_| progress.step()));
            testing.scouting = Scouting { job: Some(job), doing, finding: None };
        }
    }

    pub(super) fn collect_plays(&mut self) {
        match Job::finish(&mut self.state.transient.testing.scouting.job) {
            Some(Scouted::Way(name, Reach::Reached(playtest))) => {
                if self.send_the_game(&playtest).is_some() {
                    self.notify(format!("Sent the game to {name}"));
                } else {
                    self.show_play(&playtest);
                }
            }
            Some(Scouted::Prospect(time, prospect)) => {
                self.state.transient.testing.scouting.finding = Some(finding(time, prospect));
            }
            Some(Scouted::Way(name, Reach::Unreachable)) => self.fail(format!("No play reaches {name}."), Vec::new()),
            Some(Scouted::Way(name, Reach::Undecided)) => {
                self.fail(format!("No way to {name} was found, though there may be one."), Vec::new())
            }
            Some(Scouted::Tours(tours)) => self.keep_tours(tours),
            None => {}
        }
    }

    fn fail(&mut self, text: String, missed: Vec<Content>) {
        self.state.transient.testing.scouting.finding = Some(Finding { missed, ..Finding::text(text) });
    }

    /// Puts an attached game at the end of a play. `None` if no game is attached.
    fn send_the_game(&mut self, playtest: &Playtest) -> Option<()> {
        let preview = self.state.transient.preview.as_mut().filter(|preview| preview.is_attached())?;
        let Analysis { project, program, worlds, .. } = &self.state.analysis;
        let (there, _) = Recording::of_playtest(project, program, worlds, &Site::of(&"".into()), playtest);
        preview.game.as_mut()?.send_to(&preview.recording, there.stage().session().save());
        preview.paused = false;
        Some(())
    }

    /// They take the place of the last ones.
    fn keep_tours(&mut self, tours: Playtests) {
        let notice = format!("Wrote {}", tours.summary());
        if tours.playtests.is_empty() {
            return self.fail("No play was found that comes to any content.".into(), Vec::new());
        }
        let earlier =
            Vec::from_iter(self.state.project().all::<Playtest>().filter(|(_, it)| is_a_tour(it)).map(|it| it.0));
        self.create("Write playtests", |draft| {
            if !earlier.is_empty() {
                edits::delete(draft, &earlier)?;
            }
            let names = Names::of(&draft.project);
            let mut sites = tours.playtests.into_iter().map(|playtest| {
                let id = names.free_id(&Kind::Playtest.into(), &playtest.id);
                draft.add_asset(Playtest { id: id.as_str().into(), ..playtest })
            });
            let first = sites.next();
            sites.for_each(drop);
            first
        });
        self.open_tab(Tab::Playtests);
        if tours.missed.is_empty() {
            self.notify(notice);
        } else {
            self.fail(format!("{notice}:"), tours.missed);
        }
    }
}
