//! From a definition to navbake's level and settings.

use navbake::{Level, Rebake, Settings, Up};
use navcore::{BadInput, LiveMaps};

use super::{Agent, Bake, BakeDef, Rebaked};
use crate::error::{Code, Outcome};
use crate::map::MAPS;
use crate::pointers::list;

pub(super) unsafe fn run(def: &BakeDef, rebaked: Rebaked) -> Outcome<Bake> {
    let vertices = unsafe { list(def.vertices.cast::<[f32; 3]>(), def.vertex_count, "vertices") }?;
    let triangles = unsafe { list(def.indices.cast::<[u32; 3]>(), def.triangle_count, "indices") }?;
    let seeds = unsafe { list(def.seeds, def.seed_count, "seeds") }?;
    let settings = seeds.iter().fold(settings(def)?, |settings, &seed| settings.seed(seed.into()));
    let level = Level::from_mesh(vertices, triangles).map_err(|error| Code::BakeFailed.because(error))?;
    let baked = match rebaked {
        None => navbake::bake(&level, &settings),
        Some((map, [min, max])) => {
            let own = MAPS.read(map.bits)?;
            let copy = own.live().cloned().map_or_else(|| LiveMaps::new([own.get()]), Ok)?;
            drop(own);
            Rebake::new(&copy, 0, &settings, min.into(), max.into()).levels(&[&level])
        }
    };
    let baked = baked.map_err(|error| Code::BakeFailed.because(error))?;
    Ok(Bake { bytes: baked.bytes().into(), warnings: baked.warnings().iter().map(|it| format!("{it}\n")).collect() })
}

fn settings(def: &BakeDef) -> Result<Settings, BadInput> {
    let Agent { radius, height, step, slope, jump_height, jump_distance, drop } = def.agent;
    let walker = navbake::Agent::new().radius(radius).height(height).step(step).slope(slope);
    let agent = walker.jump_height(jump_height).jump_distance(jump_distance).drop(drop);
    let up = [Up::Y, Up::Z, Up::NegY].into_iter().find(|up| up.from_y_up([0.0, 1.0, 0.0]) == <[f32; 3]>::from(def.up));
    let settings = Settings::new(agent).up(up.ok_or(BadInput::OutOfRange("up axis"))?);
    let settings = settings.everywhere(def.is_everywhere).threads(def.threads as usize);
    Ok(if def.cell == 0.0 { settings } else { settings.cell(def.cell) })
}
