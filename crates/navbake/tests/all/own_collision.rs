//! Baking through an engine that has only a ray cast and a sphere cast.

use navbake::rapier::rapier3d::parry::query::{self, ShapeCastOptions};
use navbake::rapier::rapier3d::prelude::{Ball, Pose, Ray, RayCast, Triangle, Vector};
use navbake::{Agent, BakeErrorKind, Collision, CollisionChecker, Footing, Level, RayHit, Settings, StepChecker};
use navbake::{Tile, TileChecker, Up, bake, bake_with};
use navcore::Map;
use navfixtures::Builder;

use crate::common::{level, walker};

struct Engine {
    level: Level,
    /// Makes the answer for a hit, from the start of the ray, the distance and the normal.
    answer: fn([f32; 3], f32, [f32; 3]) -> RayHit,
}

impl Engine {
    fn new(builder: &Builder, up: Up) -> Self {
        let turned: Vec<_> = level(builder).triangles().map(|face| face.map(|corner| up.from_y_up(corner))).collect();
        Self {
            level: Level::from_triangles(&turned).unwrap(),
            answer: |_, distance, normal| RayHit::new(distance, normal),
        }
    }

    fn faces(&self) -> impl Iterator<Item = Triangle> {
        self.level.triangles().map(|[a, b, c]| Triangle::new(a.into(), b.into(), c.into()))
    }

    fn joins(&self, settings: Settings, from: [f32; 3], to: [f32; 3]) -> bool {
        let baked = bake_with(&CollisionChecker::new(self), &settings.seed(from)).unwrap();
        Map::from_bytes(baked.bytes()).unwrap().route(from, to).is_ok()
    }
}

impl Collision for Engine {
    fn bounds(&self) -> [[f32; 3]; 2] {
        self.level.bounds()
    }

    fn cast_ray(&self, from: [f32; 3], direction: [f32; 3], length: f32) -> Option<RayHit> {
        let ray = Ray::new(from.into(), direction.into());
        let hits = self.faces().filter_map(|face| face.cast_local_ray_and_get_normal(&ray, length, false));
        let hit = hits.min_by(|a, b| a.time_of_impact.total_cmp(&b.time_of_impact))?;
        Some((self.answer)(from, hit.time_of_impact, hit.normal.into()))
    }

    fn cast_sphere(&self, from: [f32; 3], to: [f32; 3], radius: f32) -> bool {
        let (start, by) = (Pose::from_translation(from.into()), Vector::from(to) - Vector::from(from));
        let (ball, options) = (Ball::new(radius), ShapeCastOptions::with_max_time_of_impact(1.0));
        self.faces().any(|face| {
            query::PointQuery::distance_to_local_point(&face, from.into(), true) <= radius
                || from != to
                    && query::cast_shapes(&start, by, &ball, &Pose::IDENTITY, Vector::ZERO, &face, options)
                        .unwrap()
                        .is_some()
        })
    }
}

/// Its odd size keeps the grid off the diagonal, where rapier's rays can slip between two triangles.
fn room() -> Builder {
    Builder::new().floor([0.013, 0.007], [5.031, 2.517], 0.0)
}

#[test]
fn a_gap_is_jumped_whichever_axis_is_up() {
    for up in [Up::Y, Up::Z, Up::NegY] {
        let engine = Engine::new(&room().floor([6.0, 0.007], [8.023, 2.517], 0.5), up);
        let [from, to] = [[1.0, 0.0, 1.0], [7.0, 0.5, 1.0]].map(|point| up.from_y_up(point));
        assert!(engine.joins(Settings::new(Agent::new()).up(up), from, to), "{up:?}");
        assert!(!engine.joins(walker().up(up), from, to), "{up:?}");
    }
}

#[test]
fn spheres_let_no_path_through_a_sheet_at_any_height_of_the_body() {
    for (bottom, passes) in [(0.0, false), (0.6, false), (1.2, false), (1.78, false), (1.85, true)] {
        let height = if bottom == 0.0 { 0.45 } else { 0.01 };
        let engine = Engine::new(&room().wall([2.51, bottom, -1.0], [2.51, bottom, 4.0], height, 0.0), Up::Y);
        assert_eq!(engine.joins(walker(), [1.0, 0.0, 1.0], [4.0, 0.0, 1.0]), passes, "{bottom}");
    }
}

#[test]
fn open_ground_ends_at_a_slot_that_is_too_wide() {
    for (width, passes) in [(0.1, true), (0.2, false)] {
        let engine = Engine::new(&room().floor([5.031 + width, 0.007], [8.0, 2.517], 0.0), Up::Y);
        assert_eq!(engine.joins(walker(), [1.0, 0.0, 1.0], [7.0, 0.0, 1.0]), passes, "{width}");
    }
}

#[test]
fn the_adapter_finds_the_same_ground_as_the_default_checker() {
    let (engine, settings) = (Engine::new(&room(), Up::Y), walker().everywhere(true));
    let (ours, default) = (bake_with(&CollisionChecker::new(&engine), &settings), bake(&engine.level, &settings));
    assert!((ours.unwrap().area() / default.unwrap().area() - 1.0).abs() < 0.05);
}

#[test]
fn a_bad_hit_fails_the_bake_and_names_its_place() {
    type Answer = fn([f32; 3], f32, [f32; 3]) -> RayHit;
    let answers: [Answer; 5] = [
        |from, distance, normal| RayHit::new(if from[0] > 3.0 { f32::NAN } else { distance }, normal),
        |from, distance, normal| RayHit::new(if from[0] > 3.0 { -1.0 } else { distance }, normal),
        |from, distance, normal| RayHit::new(if from[0] > 3.0 { 99.0 } else { distance }, normal),
        |from, distance, normal| RayHit::new(distance, if from[0] > 3.0 { [0.0; 3] } else { normal }),
        |from, distance, normal| RayHit::new(distance, if from[0] > 3.0 { [f32::NAN; 3] } else { normal }),
    ];
    for answer in answers {
        let engine = Engine { answer, ..Engine::new(&room(), Up::Y) };
        for settings in [walker().seed([1.0, 0.0, 1.0]), walker().seed([4.0, 0.0, 1.0]), walker().everywhere(true)] {
            let result = bake_with(&CollisionChecker::new(&engine), &settings);
            assert!(
                matches!(result, Err(ref error) if error.kind() == BakeErrorKind::Checker && error.point().unwrap()[0] > 3.0),
                "{result:?}"
            );
        }
    }
}

#[test]
fn a_floor_that_is_out_of_range_fails_the_bake() {
    #[derive(Clone, Copy)]
    struct Floors(f32);
    impl StepChecker for Floors {
        fn bounds(&self) -> [[f32; 3]; 2] {
            [[0.0; 3], [4.0; 3]]
        }
        fn prepare<'a>(&'a self, _: &Tile) -> Box<dyn TileChecker + 'a> {
            Box::new(*self)
        }
    }
    impl TileChecker for Floors {
        fn stand(&mut self, _: [f32; 3]) -> Footing {
            Footing::Blocked
        }
        fn step(&mut self, _: [f32; 3], _: [f32; 3]) -> bool {
            false
        }
        fn floors(&mut self, _: [f32; 2], heights: &mut Vec<f32>) {
            heights.push(self.0);
        }
    }
    for height in [f32::NAN, f32::INFINITY, 500.0] {
        assert_eq!(bake_with(&Floors(height), &walker().everywhere(true)).unwrap_err().kind(), BakeErrorKind::Checker);
    }
}
