//! Blows up a wall and drops a bridge in a running crowd. Each rebake is done on another thread, from a snapshot.
//!
//!     cargo run --example destruction

use std::sync::Arc;
use std::thread::{self, JoinHandle};

use navbake::{Agent, BakeError, Baked, Level, Rebake, Settings};
use navcore::behaviour::Status;
use navcore::{Filter, LiveMaps, Map};
use navcrowd::{Crowd, Unit};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const FRAME: f32 = 1.0 / 30.0;
const CAMP: [f32; 3] = [3.0, 0.0, 5.0];
const KEEP: [f32; 3] = [36.0, 0.0, 5.0];

struct Game {
    /// The level, in parts that can come and go.
    parts: Vec<Arc<Level>>,
    settings: Settings,
    maps: LiveMaps,
    crowd: Crowd,
}

impl Game {
    /// Starts a rebake of the box round a part that has come or gone.
    fn rebake(&self, changed: &Level) -> JoinHandle<std::result::Result<Baked, BakeError>> {
        let (maps, parts, settings) = (self.maps.clone(), self.parts.clone(), self.settings.clone());
        let [min, max] = changed.bounds();
        thread::spawn(move || {
            let levels: Vec<&Level> = parts.iter().map(|part| &**part).collect();
            Rebake::new(&maps, 0, &settings, min, max).levels(&levels)
        })
    }

    /// Plays on while a rebake runs, and applies its patch between two frames.
    fn follow(&mut self, changed: &Level) -> Result<()> {
        let job = self.rebake(changed);
        while !job.is_finished() {
            self.crowd.update(&self.maps[0], &Filter::new(), FRAME)?;
        }
        let patch = job.join().map_err(|_| "the rebake panicked")??;
        println!("  a patch of {} bytes, which a server could send", patch.bytes().len());
        Ok(self.maps.apply(0, patch.bytes())?)
    }

    /// Plays for a while, and says how the crowd stands. Returns how many have arrived.
    fn settle(&mut self, news: &str) -> Result<usize> {
        for _ in 0..(40.0 / FRAME) as usize {
            self.crowd.update(&self.maps[0], &Filter::new(), FRAME)?;
        }
        let arrived = self.crowd.members().filter(|(_, member)| member.status() == Status::Arrived).count();
        let front = self.crowd.members().map(|(_, member)| member.position()[0]).fold(f32::MIN, f32::max);
        println!("{news}: the front is at x = {front:.1}, and {arrived} have arrived");
        Ok(arrived)
    }
}

fn quad(corners: [[f32; 3]; 4]) -> Result<Arc<Level>> {
    Ok(Arc::new(Level::from_mesh(&corners, &[[0, 1, 2], [0, 2, 3]])?))
}

fn floor([left, right]: [f32; 2], [near, far]: [f32; 2]) -> Result<Arc<Level>> {
    quad([[left, 0.0, near], [left, 0.0, far], [right, 0.0, far], [right, 0.0, near]])
}

fn main() -> Result<()> {
    let wall = quad([[12.0, 0.0, 0.0], [12.0, 4.0, 0.0], [12.0, 4.0, 10.0], [12.0, 0.0, 10.0]])?;
    let bridge = floor([22.0, 30.0], [4.0, 6.0])?;
    let parts = vec![floor([0.0, 22.0], [0.0, 10.0])?, floor([30.0, 40.0], [0.0, 10.0])?, wall.clone()];
    let settings = Settings::new(Agent::new()).seed(CAMP);
    let whole = Level::from_triangles(&Vec::from_iter(parts.iter().flat_map(|part| part.triangles())))?;
    let maps = LiveMaps::new([Map::from_bytes(navbake::bake(&whole, &settings)?.bytes())?])?;

    let mut crowd = Crowd::new();
    for place in 0..20 {
        let feet = [1.0 + (place / 5) as f32, 0.0, 3.0 + (place % 5) as f32];
        let id = crowd.add(&maps[0], feet, Unit::new(0.3, 3.0))?;
        let soldier = crowd.member_mut(id)?;
        soldier.set_partial(true);
        soldier.go_to(KEEP)?;
    }
    let mut game = Game { parts, settings, maps, crowd };
    game.settle("Before the wall")?;
    game.parts.pop();
    game.follow(&wall)?;
    game.settle("The wall is blown up")?;
    game.parts.push(bridge.clone());
    game.follow(&bridge)?;
    if game.settle("A bridge is dropped over the moat")? < 20 {
        Err("some soldiers did not arrive".into())
    } else {
        Ok(())
    }
}
