//! Each level's world, with the part of its floor that players can get to.

use std::sync::Arc;

use glam::Vec3;
use throughline_schemas::content::{Level, SpawnPoint};
use throughline_schemas::id::Kind;
use throughline_schemas::prefab::is_specimen;
use throughline_schemas::site::Site;
use throughline_world::{Reachable, World};

use crate::Analysis;

#[derive(Debug)]
pub struct Survey {
    pub level: Site,
    pub world: Arc<World>,
    /// Among the patches of the world's chart, if every door opens and every lift runs.
    pub reachable: Reachable,
}

impl Analysis {
    /// It is as old as the analysis.
    pub fn survey(&self, level: &Site) -> Option<&Arc<Survey>> {
        self.surveys.iter().find(|survey| survey.level == *level)
    }

    /// The spawn points that players join at, or that effects send them to.
    pub(crate) fn used_spawn_points<'a>(&self, level: &'a Level) -> Vec<&'a SpawnPoint> {
        let most = self.project.manifest().map_or(1, |manifest| manifest.max_players) as usize;
        let entrances = level.spawn_points.iter().filter(|it| it.entrance).take(most);
        let program = self.program.compiled();
        let is_named = |it: &&SpawnPoint| {
            !self.is_unmentioned(Kind::SpawnPoint, &it.id)
                || program.find(&it.id).is_some_and(|it| program.levels.named_spawn_points.contains(&it))
        };
        entrances.chain(level.spawn_points.iter().filter(is_named)).collect()
    }

    /// Where players can appear in a level.
    fn arrivals(&self, site: &Site, level: &Level) -> Vec<Vec3> {
        let mut arrivals = Vec::from_iter(self.used_spawn_points(level).into_iter().map(|it| Vec3::from(it.position)));
        let is_played = self.project.start_level().is_some_and(|(played, _)| played == *site);
        if !level.spawn_points.iter().any(|it| it.entrance) && (is_played || arrivals.is_empty()) {
            arrivals.push(Vec3::ZERO);
        }
        let program = self.program.compiled();
        let groups = program
            .machines
            .missions
            .values()
            .filter_map(|mission| mission.room.as_ref())
            .flat_map(|(_, groups)| groups);
        for &group in groups.filter(|group| program.definition(**group).site.file == site.file) {
            let poses = program.levels.objects[group].children.iter().copied().chain([group]);
            arrivals.extend(poses.map(|pose| program.levels.position(pose)));
        }
        arrivals
    }

    pub(crate) fn survey_levels(&self) -> Vec<Arc<Survey>> {
        let survey = |(site, level): (Site, &Level)| {
            let world = self.worlds.of(&self.project, &self.program, level);
            let starts = self.arrivals(&site, level).into_iter().map(|point| world.chart.nearest(point));
            Arc::new(Survey { reachable: world.chart.reachable_from(starts), world, level: site })
        };
        self.project.all().filter(|(site, _)| !is_specimen(site)).map(survey).collect()
    }
}
