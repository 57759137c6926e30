//! The three levels. In each, players arrive at +Z and go towards -Z.

use super::buildings::{self, House};
use super::land::{self, Island, TIDE};
use super::palette::{CHALK, GRASS, NAVY, OCHRE, Paint, RED, REED, ROCK, ROSE, SAND, STONE, TAR, TEAL};
use super::scene::Scene;
use super::walkways::{self, boardwalk, through};
use super::{Files, boats, furniture, lighthouse, plants, works};
use crate::mesh::Mesh;

const HERE: [f32; 3] = [0.0; 3];

pub fn all() -> Files {
    vec![quay(), point(), marsh()]
}

fn island(centre: [f32; 2], reach: [f32; 2], top: f32) -> Island {
    Island { centre, reach, top, ground: GRASS, cliff: ROCK }
}

fn mudflat(centre: [f32; 2], reach: [f32; 2], ground: Paint) -> Island {
    Island { centre, reach, top: 0.0, ground, cliff: TAR }
}

/// What is `far` off is part of the sea's mesh, so that the editor frames the level without it.
fn surround(scene: &mut Scene, islands: &[Island], far: impl FnOnce(&mut Mesh)) {
    scene.place("ground", HERE, 0.0, |mesh| islands.iter().for_each(|island| island.build(mesh)));
    scene.place("sea", HERE, 0.0, |mesh| {
        land::sea(mesh, islands);
        far(mesh);
    });
}

fn far_lighthouse(mesh: &mut Mesh, [x, z]: [f32; 2]) {
    island([x, z], [8.0, 7.0], 6.0).build(mesh);
    island([x - 6.0, z + 8.0], [7.0, 6.0], 2.0).build(mesh);
    mesh.at([x, 6.0, z], -30.0, lighthouse::tower);
}

fn house(size: [f32; 3], walls: Paint, roof: Paint, shutters: Paint) -> impl Fn(&mut Mesh) {
    move |mesh| House { size, walls, roof, shutters }.build(mesh)
}

fn paths(scene: &mut Scene, paths: &[(f32, &[[f32; 2]])]) {
    scene.place("paths", HERE, 0.0, |mesh| {
        for (y, points) in paths {
            through(mesh, *y, points, walkways::path);
        }
    });
}

/// Beds of reeds, each by its X and Z.
fn reeds(scene: &mut Scene, beds: &[[f32; 2]]) {
    scene.scatter("reeds", plants::reeds, &Vec::from_iter(beds.iter().map(|&[x, z]| [x, TIDE, z, 37.0 * x])));
}

#[rustfmt::skip]
fn quay() -> (&'static str, Vec<u8>) {
    let mut scene = Scene::of_level("quay");
    let islands = [island([0.0, 1.0], [18.0, 10.0], 0.0), island([0.0, -15.0], [15.0, 9.0], 2.5)];
    surround(&mut scene, &islands, |mesh| far_lighthouse(mesh, [46.0, -42.0]));
    scene.place("jetty", HERE, 0.0, |mesh| {
        mesh.at([0.0, 0.0, 19.0], 0.0, |mesh| boardwalk(mesh, 2.8, 8.6));
        mesh.at([0.0, 0.012, 23.0], 0.0, |mesh| boardwalk(mesh, 5.5, 3.5));
    });
    scene.scatter("causeway", |mesh| boardwalk(mesh, 2.4, 9.0), &[[-16.5, 0.0, 4.0, 90.0], [16.5, 0.0, 4.0, -90.0]]);
    scene.place("stairs", [0.0, 0.0, -1.6], 0.0, |mesh| walkways::stairs(mesh, 3.2, 2.5));
    scene.place("square", [0.0, 0.0, 4.6], 0.0, |mesh| walkways::paving(mesh, [8.0, 6.0]));
    scene.place("forecourt", [0.0, 2.5, -11.0], 0.0, |mesh| walkways::paving(mesh, [5.0, 3.2]));
    paths(&mut scene, &[(0.0, &[[-8.2, 4.6], [-16.0, 4.0]]), (0.0, &[[8.2, 4.6], [16.0, 4.0]])]);

    scene.place("hall", [-1.5, 2.5, -17.5], 0.0, buildings::hall);
    scene.place("chandlery", [-11.5, 0.0, -2.6], 12.0, house([5.0, 4.4, 5.0], ROSE, NAVY, TEAL));
    scene.place("stall", [-6.0, 0.0, 0.4], 20.0, buildings::stall);
    scene.place("cottage", [7.2, 0.0, -2.6], -10.0, house([4.8, 2.8, 4.6], CHALK, RED, TEAL));
    scene.place("net_loft", [13.0, 0.0, -1.6], -28.0, house([4.2, 4.3, 4.2], TEAL, REED, CHALK));
    scene.place("yellow_house", [-9.6, 2.5, -14.5], 28.0, house([4.6, 2.9, 5.0], OCHRE, RED, NAVY));
    scene.place("white_house", [9.8, 2.5, -14.5], -25.0, house([4.4, 2.8, 4.8], CHALK, TEAL, RED));
    scene.place("well", [-3.6, 0.0, 6.6], 25.0, furniture::well);
    scene.place("bench", [7.6, 0.0, 0.7], -10.0, furniture::bench);
    scene.place("railing", HERE, 0.0, |mesh| {
        through(mesh, 2.5, &[[2.2, -6.9], [7.5, -7.3], [12.0, -8.9]], walkways::fence);
        through(mesh, 2.5, &[[-2.2, -6.9], [-7.5, -7.3], [-12.0, -8.9]], walkways::fence);
    });
    scene.scatter("fish_rack", furniture::fish_rack, &[[10.0, 0.0, 8.2, 15.0], [13.2, 0.0, 7.0, 30.0]]);
    scene.scatter("cargo", furniture::cargo, &[[-1.7, 0.05, 22.2, 80.0], [4.6, 0.0, 9.4, 0.0], [-13.5, 0.0, 1.6, 40.0], [-8.8, 0.0, 8.8, 160.0]]);
    scene.scatter("lamp_post", furniture::lamp_post, &[[-2.0, 0.0, 10.0, 0.0], [2.0, 0.0, 10.0, 0.0], [2.7, 0.0, -1.0, 0.0], [-2.7, 2.5, -8.0, 0.0], [15.8, 0.0, 2.2, 0.0], [-15.8, 0.0, 5.9, 0.0]]);
    scene.scatter("dinghy", boats::dinghy, &[[-4.2, TIDE, 15.0, 200.0], [9.0, TIDE, 14.5, 110.0], [-11.0, TIDE, 14.0, 60.0]]);
    scene.scatter("pine", plants::pine, &[[-11.5, 2.5, -20.0, 20.0], [8.0, 2.5, -21.0, -30.0], [13.0, 2.5, -19.0, 10.0], [-15.8, 0.0, -0.8, 150.0], [-6.8, 2.5, -21.5, 70.0]]);
    scene.scatter("bush", plants::bush, &[[3.4, 0.0, -4.6, 0.0], [-3.6, 0.0, -4.6, 120.0], [6.5, 2.5, -9.0, 40.0], [-6.6, 2.5, -9.0, 200.0], [-12.5, 0.0, 7.6, 0.0]]);
    scene.scatter("boulders", land::boulders, &[[18.5, TIDE, 10.0, 0.0], [-18.0, TIDE, 10.5, 100.0], [18.0, TIDE, -9.0, 220.0], [-18.5, TIDE, -9.0, 40.0]]);
    scene.scatter("tufts", plants::tufts, &[[11.0, 0.0, 2.2, 0.0], [-11.5, 0.0, 7.0, 10.0], [8.0, 0.0, 8.6, 180.0], [-10.5, 0.0, 2.0, 190.0], [8.5, 2.5, -10.0, 0.0], [-8.5, 2.5, -10.0, 30.0]]);
    reeds(&mut scene, &[[-21.5, 8.0], [-25.0, 7.5], [-21.0, -0.5], [-25.0, 0.0], [-28.5, 4.0], [-28.5, -3.0], [-20.5, -5.0], [-29.0, 9.0]]);
    scene.finish("quay")
}

#[rustfmt::skip]
fn point() -> (&'static str, Vec<u8>) {
    let mut scene = Scene::of_level("point");
    let beach = Island { ground: SAND, ..island([-1.0, 13.0], [10.0, 6.5], 0.0) };
    let islands = [beach, island([0.0, 2.0], [12.5, 6.5], 3.0), island([0.0, -11.0], [10.0, 9.5], 6.0)];
    surround(&mut scene, &islands, |mesh| {
        island([-52.0, 48.0], [15.0, 9.0], 0.5).build(mesh);
        mesh.at([-47.0, 0.5, 47.0], 150.0, house([5.0, 2.8, 5.0], CHALK, RED, TEAL));
        mesh.at([-56.0, 0.5, 46.0], 130.0, house([5.0, 4.4, 5.0], ROSE, NAVY, TEAL));
    });
    scene.place("causeway", [-2.0, 0.0, 28.0], 0.0, |mesh| boardwalk(mesh, 2.4, 9.0));
    scene.scatter("stairs", |mesh| walkways::stairs(mesh, 2.6, 3.0), &[[-4.0, 0.0, 13.6, 0.0], [4.5, 3.0, 3.4, 0.0]]);
    paths(&mut scene, &[
        (0.0, &[[-2.0, 18.5], [-4.0, 14.0]]),
        (3.0, &[[-4.0, 6.6], [0.0, 5.4], [4.5, 4.6]]),
        (6.0, &[[4.3, -3.9], [0.0, -4.6]]),
    ]);
    scene.place("tower", [0.0, 6.0, -13.0], 0.0, lighthouse::tower);
    scene.place("hoist", [0.0, 6.0, -7.42], 0.0, lighthouse::hoist);
    scene.place("oil_store", [-8.2, 3.0, 1.6], 35.0, house([3.8, 2.6, 3.6], STONE, REED, RED));
    scene.place("bench", [-2.2, 3.0, 0.6], 0.0, furniture::bench);
    scene.place("railing", HERE, 0.0, |mesh| {
        through(mesh, 3.0, &[[-2.0, 7.7], [4.0, 7.6], [9.0, 6.4]], walkways::fence);
        through(mesh, 6.0, &[[2.6, -2.4], [-3.0, -2.3], [-7.0, -3.6]], walkways::fence);
    });
    scene.place("wreck", [5.0, 0.0, 15.5], 55.0, boats::dinghy);
    scene.scatter("cargo", furniture::cargo, &[[-4.6, 6.0, -8.6, 30.0], [-10.4, 3.0, 4.4, 100.0]]);
    scene.scatter("lamp_post", furniture::lamp_post, &[[-6.2, 0.0, 14.2, 0.0], [2.3, 3.0, 3.4, 0.0], [6.6, 6.0, -4.4, 0.0]]);
    scene.scatter("pine", plants::pine, &[[9.5, 3.0, 2.0, 0.0], [-7.5, 6.0, -13.0, 170.0], [6.8, 6.0, -16.5, -20.0]]);
    scene.scatter("bush", plants::bush, &[[0.8, 3.0, 0.2, 0.0], [-6.5, 6.0, -5.6, 90.0], [7.8, 6.0, -9.5, 200.0], [-4.5, 6.0, -17.8, 0.0]]);
    scene.scatter("boulders", land::boulders, &[[11.5, TIDE, 13.0, 0.0], [-13.5, TIDE, 12.0, 100.0], [14.0, TIDE, -7.0, 220.0], [-14.0, TIDE, -9.0, 40.0], [1.0, 0.0, 10.0, 30.0], [-8.5, 0.0, 11.0, 170.0], [19.0, TIDE, -18.0, 80.0], [-6.0, TIDE, -25.0, 0.0], [7.0, TIDE, 22.5, 140.0]]);
    scene.scatter("tufts", plants::tufts, &[[-1.0, 3.0, 3.0, 0.0], [8.0, 3.0, 4.0, 20.0], [-3.6, 6.0, -5.4, 180.0], [5.5, 6.0, -8.0, 90.0], [-6.0, 6.0, -11.5, 90.0], [0.5, 0.0, 13.5, 0.0]]);
    scene.finish("point")
}

#[rustfmt::skip]
fn marsh() -> (&'static str, Vec<u8>) {
    let mut scene = Scene::of_level("marsh");
    let islands = [
        mudflat([0.0, -8.0], [14.0, 12.0], SAND),
        mudflat([1.0, 15.0], [4.0, 3.0], GRASS),
        mudflat([-15.0, 14.0], [3.6, 3.2], GRASS),
        mudflat([19.0, 10.0], [6.0, 8.0], GRASS),
    ];
    surround(&mut scene, &islands, |mesh| far_lighthouse(mesh, [62.0, -60.0]));
    scene.place("boardwalk", HERE, 0.0, |mesh| {
        let ways: [&[[f32; 2]]; 4] = [
            &[[0.0, 27.0], [0.0, 17.6]],
            &[[1.0, 12.4], [0.0, 3.6]],
            &[[-2.6, 15.0], [-7.5, 16.2], [-11.8, 14.6]],
            &[[4.6, 15.2], [14.4, 16.0]],
        ];
        for way in ways {
            through(mesh, 0.0, way, |mesh, length| boardwalk(mesh, 2.2, length));
        }
    });
    scene.place("windpump", [19.0, 0.0, 7.5], 0.0, works::windpump);
    scene.place("store", [0.0, 0.0, -16.0], 0.0, works::store);
    scene.place("fence", HERE, 0.0, |mesh| {
        through(mesh, 0.0, &[[1.5, -6.0], [14.3, -6.0]], walkways::fence);
        through(mesh, 0.0, &[[-1.5, -6.0], [-14.3, -6.0]], walkways::fence);
    });
    scene.scatter("pans", works::pans, &[[5.2, 0.0, 0.8, 0.0], [-5.2, 0.0, 0.8, 180.0], [8.5, 0.0, -9.0, 0.0]]);
    scene.scatter("heap", works::heap, &[[-5.6, 0.0, -3.4, 0.0], [-7.5, 0.0, -10.0, 80.0], [-9.5, 0.0, -14.5, 200.0], [7.5, 0.0, -15.0, 300.0], [-3.6, 0.0, -9.6, 140.0]]);
    scene.scatter("sacks", furniture::sacks, &[[-2.4, 0.0, -17.3, 0.0], [2.5, 0.0, -15.0, 80.0], [4.0, 0.0, -7.2, 90.0]]);
    scene.scatter("cargo", furniture::cargo, &[[2.1, 0.05, -17.2, 0.0], [11.0, 0.0, -13.0, 50.0]]);
    scene.scatter("lamp_post", furniture::lamp_post, &[[-1.7, 0.0, -5.6, 0.0], [1.7, 0.0, -5.6, 0.0], [3.0, 0.0, 13.2, 0.0], [-4.2, 0.0, -13.0, 0.0]]);
    scene.scatter("pine", plants::pine, &[[-16.8, 0.0, 12.4, 30.0], [23.0, 0.0, 14.5, -10.0]]);
    scene.scatter("tufts", plants::tufts, &[[1.0, 0.0, 15.0, 0.0], [-15.0, 0.0, 14.0, 50.0], [16.0, 0.0, 13.0, 100.0], [21.5, 0.0, 15.5, 0.0]]);
    scene.place("dinghy", [-6.0, TIDE, 9.0], 70.0, boats::dinghy);
    reeds(&mut scene, &[
        [-3.8, 21.0], [3.8, 21.5], [-4.0, 25.5], [4.2, 26.0], [8.0, 19.5], [12.0, 20.0], [-8.0, 20.0], [-12.5, 19.5],
        [-17.5, 19.0], [-21.0, 15.0], [-19.5, 9.5], [-11.0, 10.0], [-14.0, 6.0], [5.0, 9.5], [9.0, 11.0], [9.5, 6.5],
        [-17.0, 0.0], [-17.5, -6.0], [-17.0, -13.0], [17.0, -3.0], [17.5, -10.0], [16.0, -17.0], [-13.0, -21.0],
        [8.0, -23.0], [-5.0, -23.5], [27.5, 6.0], [22.0, -1.0], [0.0, 30.5], [-23.0, 3.0], [19.0, 21.0],
    ]);
    scene.finish("marsh")
}
