//! From a definition to navbake's level and settings.

use std::ffi::{CString, c_void};
use std::ptr::with_exposed_provenance_mut;

use navbake::{Area, BakeErrorKind, CustomPortal, Level, Rebake, Settings, Up};
use navcore::{BadInput, LiveMaps};

use super::{Agent, Bake, BakeDef, Rebaked};
use crate::error::{Code, Outcome};
use crate::map::{MAPS, given};
use crate::pointers::{definition, list, text};

pub(super) unsafe fn run(def: &BakeDef, rebaked: Rebaked) -> Outcome<Bake> {
    let vertices = unsafe { list(def.vertices.cast::<[f32; 3]>(), def.vertex_count, "vertices") }?;
    let triangles = unsafe { list(def.indices.cast::<[u32; 3]>(), def.triangle_count, "indices") }?;
    let seeds = unsafe { list(def.seeds, def.seed_count, "seeds") }?;
    let settings = seeds.iter().fold(settings(def)?, |settings, &seed| settings.seed(seed.into()));
    let settings = unsafe { with_callbacks(with_markup(settings, def)?, def) };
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
    let baked = baked.map_err(|error| match error.kind() {
        BakeErrorKind::Cancelled => Code::Cancelled.because(error),
        _ => Code::BakeFailed.because(error),
    })?;
    Ok(Bake { bytes: baked.bytes().into(), warnings: baked.warnings().iter().map(|it| format!("{it}\n")).collect() })
}

fn settings(def: &BakeDef) -> Result<Settings, BadInput> {
    let Agent { radius, height, step, slope, jump_height, jump_distance, drop } = def.agent;
    let walker = navbake::Agent::new().radius(radius).height(height).step(step).slope(slope);
    let agent = walker.jump_height(jump_height).jump_distance(jump_distance).drop(drop);
    let up = [Up::Y, Up::Z, Up::NegY].into_iter().find(|up| up.from_y_up([0.0, 1.0, 0.0]) == <[f32; 3]>::from(def.up));
    let settings = Settings::new(agent).up(up.ok_or(BadInput::OutOfRange("up axis"))?);
    let settings = settings.everywhere(def.is_everywhere).threads(def.threads as usize);
    let settings = if def.has_bounds { settings.bounds(def.min.into(), def.max.into()) } else { settings };
    Ok(if def.cell == 0.0 { settings } else { settings.cell(def.cell) })
}

unsafe fn with_markup(mut settings: Settings, def: &BakeDef) -> Outcome<Settings> {
    for area in unsafe { definitions(def.areas, def.area_count, "areas") }? {
        let made = Area::in_box(unsafe { text(area.name, "name") }?, area.min.into(), area.max.into());
        settings = settings.area(made.turn(area.turn).cost(area.cost).unwalkable(area.is_unwalkable).data(area.data));
    }
    for link in unsafe { definitions(def.portals, def.portal_count, "portals") }? {
        let (name, action) = unsafe { (text(link.name, "name")?, text(link.action, "action")?) };
        let made = CustomPortal::new(name, action, link.from.into(), link.to.into());
        let made = made.two_way(link.is_two_way).data(link.data);
        settings = settings.portal(given(link.cost).into_iter().fold(made, CustomPortal::cost));
    }
    Ok(settings)
}

/// Each is read as bytes that may be anything, until its mark has been seen.
unsafe fn definitions<'a, T>(first: *const T, count: usize, name: &str) -> Outcome<Vec<&'a T>> {
    let items = unsafe { list(first.cast::<std::mem::MaybeUninit<T>>(), count, name) }?;
    items.iter().map(|item| unsafe { definition(item.as_ptr()) }).collect()
}

unsafe fn with_callbacks(mut settings: Settings, def: &BakeDef) -> Settings {
    // The header says that any thread may be given the context.
    let address = def.context.expose_provenance();
    let context = move || with_exposed_provenance_mut::<c_void>(address);
    if let Some(on_progress) = def.on_progress {
        settings = settings.on_progress(move |progress| {
            let stage = CString::new(progress.stage()).unwrap_or_default();
            unsafe { on_progress(stage.as_ptr(), progress.area(), context()) }
        });
    }
    if let Some(is_cancelled) = def.is_cancelled {
        settings = settings.cancel_when(move || unsafe { is_cancelled(context()) });
    }
    settings
}
