//! What `yard.c`, `yard.cpp` and `Yard.cs` do, in Rust. All four print the same.

use navbake::{Agent, Level, Rebake, Settings};
use navcore::behaviour::Status;
use navcore::{Filter, LiveMaps, Map, Volume};
use navcrowd::{Crowd, Unit};

const VERTICES: [[f32; 3]; 8] = [
    [0.0, 0.0, 0.0],
    [0.0, 0.0, 12.0],
    [20.0, 0.0, 12.0],
    [20.0, 0.0, 0.0],
    [10.0, 0.0, 0.0],
    [10.0, 3.0, 0.0],
    [10.0, 3.0, 8.0],
    [10.0, 0.0, 8.0],
];
/// The floor, then the wall.
const TRIANGLES: [[u32; 3]; 4] = [[0, 1, 2], [0, 2, 3], [4, 5, 6], [4, 6, 7]];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let settings = Settings::new(Agent::new()).seed([2.0, 0.0, 2.0]);
    let baked = navbake::bake(&Level::from_mesh(&VERTICES, &TRIANGLES)?, &settings)?;
    let mut maps = LiveMaps::new([Map::from_bytes(baked.bytes())?])?;
    maps.add_obstacle(&Volume::cylinder([6.0, 0.0, 6.0], 1.0, 2.0))?;

    let mut crowd = Crowd::new();
    let mut units = Vec::new();
    for row in 2..10u8 {
        let unit = crowd.add(&maps[0], [2.0, 0.0, row.into()], Unit::new(0.3, 2.0))?;
        crowd.member_mut(unit)?.go_to([18.0, 0.0, row.into()])?;
        units.push(unit);
    }

    for frame in 1..=450 {
        if frame == 90 {
            let floor = Level::from_mesh(&VERTICES, &TRIANGLES[..2])?;
            let patch = Rebake::new(&maps, 0, &settings, VERTICES[4], VERTICES[6]).levels(&[&floor])?;
            maps.apply(0, patch.bytes())?;
        }
        crowd.update(&maps[0], &Filter::new(), 1.0 / 30.0)?;
        if frame % 30 == 0 {
            for &unit in &units {
                let [x, y, z] = crowd.member(unit)?.position().map(f32::to_bits);
                println!("{frame} {x:08x} {y:08x} {z:08x}");
            }
        }
    }
    let arrived = crowd.members().filter(|(_, member)| member.status() == Status::Arrived);
    println!("{} arrived", arrived.count());
    Ok(())
}
