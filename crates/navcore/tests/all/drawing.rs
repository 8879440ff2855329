//! What navcore draws lies where the thing is.

use navbake::{Agent, Settings};
use navcore::draw::{Canvas, Layer};
use navcore::{LiveMaps, Volume};
use navcrowd::{Crowd, Unit};
use navfixtures::Builder;

use crate::common::{apart, level, map, walker};

#[derive(Default)]
struct Sheet {
    lines: Vec<(Layer, [[f32; 3]; 2])>,
    triangles: Vec<[[f32; 3]; 3]>,
}

impl Canvas for Sheet {
    fn line(&mut self, layer: Layer, ends: [[f32; 3]; 2]) {
        self.lines.push((layer, ends));
    }

    fn triangle(&mut self, _: Layer, corners: [[f32; 3]; 3]) {
        self.triangles.push(corners);
    }
}

impl Sheet {
    fn length(&self, wanted: Layer) -> f32 {
        let lines = self.lines.iter().filter(|(layer, _)| *layer == wanted);
        lines.map(|&(_, [from, to])| apart(from, to).hypot(from[1] - to[1])).sum()
    }
}

#[test]
fn triangles_and_outlines_follow_uneven_ground() {
    let height = |x: f32, z: f32| (x / 2.0).sin() * (z / 3.0).cos();
    let hills = Builder::new().terrain([-8.0, -6.0], [8.0, 6.0], 0.5, height);
    let mut sheet = Sheet::default();
    map(&level(&hills), &walker().seed([0.0; 3])).draw(&mut sheet);
    let middles =
        sheet.triangles.iter().map(|corners| [0, 1, 2].map(|axis| corners.iter().map(|it| it[axis] / 3.0).sum()));
    let halfway = sheet.lines.iter().map(|(_, [from, to])| [0, 1, 2].map(|axis| from[axis].midpoint(to[axis])));
    assert!(sheet.triangles.len() > 20 && sheet.length(Layer::Outline) > 50.0);
    assert!(middles.chain(halfway).all(|[x, y, z]: [f32; 3]| (y - height(x, z)).abs() < 0.17));
}

#[test]
fn volumes_leaps_routes_and_units_are_drawn_at_their_size() {
    let yard = Builder::new().floor([0.0; 2], [20.0, 10.0], 0.0).floor([21.5, 0.0], [25.0, 10.0], 0.0);
    let mut maps = LiveMaps::new([map(&level(&yard), &Settings::new(Agent::new()).seed([1.0, 0.0, 1.0]))]).unwrap();
    let gone = maps.add_obstacle(&Volume::cylinder([15.0, 0.0, 5.0], 1.0, 2.0)).unwrap();
    let moved = maps.add_obstacle(&Volume::cylinder([5.0, 0.0, 5.0], 1.0, 2.0)).unwrap();
    maps.add_area("mud", &Volume::cuboid([10.0, 0.0, 8.0], [1.0, 0.0, 0.0], [1.0, 1.0], 1.0), 2.0).unwrap();
    maps.move_to(moved, &Volume::cuboid([5.0, 0.0, 5.0], [1.0, 0.0, 1.0], [3.0, 2.0], 1.0)).unwrap();
    maps.remove(gone).unwrap();
    let mut crowd = Crowd::new();
    crowd.add(&maps[0], [1.0, 0.0, 1.0], Unit::new(0.5, 1.0)).unwrap();

    let mut sheet = Sheet::default();
    maps.draw_volumes(&mut sheet);
    maps[0].draw(&mut sheet);
    maps[0].route([1.0, 0.0, 1.0], [9.0, 0.0, 1.0]).unwrap().draw(&maps[0], &mut sheet).unwrap();
    crowd.draw(&mut sheet);
    for (layer, length) in [(Layer::Obstacle, 24.0), (Layer::Area, 12.0), (Layer::Route, 8.0), (Layer::Unit, 3.12)] {
        assert!((sheet.length(layer) - length).abs() < 0.01, "{layer:?} is {}", sheet.length(layer));
    }
    assert!(sheet.length(Layer::Jump) > 2.0 * 2.1);
}
