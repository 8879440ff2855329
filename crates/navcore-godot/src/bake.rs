//! A bake or a rebake, on a thread of its own.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};

use godot::prelude::*;
use navbake::{Agent, Baked, Level, Rebake, Settings};
use navcore::Motor;

use crate::errors::Outcome;
use crate::map::NavcoreMap;

/// A bake that runs on its own thread. [NavcoreRegion3D] is built on it, and a game seldom needs it.
///
/// Freeing it cancels the bake.
#[derive(GodotClass)]
#[class(tool, no_init)]
pub(crate) struct NavcoreBake {
    thread: Option<JoinHandle<Outcome<Baked>>>,
    watch: Arc<Watch>,
}

/// What the two threads share.
#[derive(Default)]
struct Watch {
    is_cancelled: AtomicBool,
    /// The stage, and the area that has been found.
    progress: Mutex<(String, f64)>,
}

fn property<T: FromGodot>(mesh: &Gd<Object>, name: &str) -> Outcome<T> {
    Ok(mesh.get(name).try_to().map_err(|_| format!("the settings have no `{name}`; give a NavcoreMesh"))?)
}

fn settings(mesh: &Gd<Object>, watch: &Arc<Watch>) -> Outcome<Settings> {
    let number = |name| property::<f32>(mesh, name);
    let motor = Motor::new(number("agent_run_speed")?, number("agent_jump_speed")?, number("agent_gravity")?)?;
    let agent = Agent::new()
        .radius(number("agent_radius")?)
        .height(number("agent_height")?)
        .step(number("agent_max_climb")?)
        .slope(number("agent_max_slope")?)
        .drop(number("agent_max_drop")?)
        .jumping_with(&motor);
    let seeds: PackedVector3Array = property(mesh, "seeds")?;
    let mut settings = Settings::new(agent).everywhere(seeds.is_empty());
    for seed in seeds.as_slice() {
        settings = settings.seed(seed.to_array());
    }
    if number("cell_size")? != 0.0 {
        settings = settings.cell(number("cell_size")?);
    }
    let for_progress = Arc::clone(watch);
    let for_cancel = Arc::clone(watch);
    Ok(settings.cancel_when(move || for_cancel.is_cancelled.load(Ordering::Relaxed)).on_progress(move |progress| {
        *for_progress.progress.lock().unwrap_or_else(PoisonError::into_inner) =
            (progress.stage().into(), progress.area());
    }))
}

/// Godot's arrays stay on Godot's thread, so this copies them, and returns the rest of the work.
fn level(vertices: &PackedFloat32Array, indices: &PackedInt32Array) -> impl FnOnce() -> Outcome<Level> + use<> {
    let vertices = vertices.to_vec();
    // A negative index becomes too large a one, which is refused.
    let indices = Vec::from_iter(indices.as_slice().iter().map(|&index| index as u32));
    move || match (vertices.as_chunks(), indices.as_chunks()) {
        (_, ([], [])) => Err("the scene has no static collision in the layers of `geometry_collision_mask`".into()),
        ((vertices, []), (triangles, [])) => Ok(Level::from_mesh(vertices, triangles)?),
        _ => Err("the vertices and the indices must each come in threes".into()),
    }
}

impl NavcoreBake {
    fn spawn(mesh: &Gd<Object>, work: impl FnOnce(Settings) -> Outcome<Baked> + Send + 'static) -> Gd<Self> {
        let watch = Arc::default();
        let settings = settings(mesh, &watch);
        Gd::from_object(Self { thread: Some(thread::spawn(move || work(settings?))), watch })
    }
}

#[godot_api]
impl NavcoreBake {
    /// Starts to bake triangles, as [NavigationMeshSourceGeometryData3D] holds them, with the settings of a [NavcoreMesh].
    #[func]
    fn start(mesh: Gd<Object>, vertices: PackedFloat32Array, indices: PackedInt32Array) -> Gd<NavcoreBake> {
        let level = level(&vertices, &indices);
        Self::spawn(&mesh, move |settings| Ok(navbake::bake(&level()?, &settings)?))
    }

    /// Starts to bake a patch for [method NavcoreMap.apply_patch]. The box is in the region's own space.
    #[func]
    fn start_patch(
        mesh: Gd<Object>,
        vertices: PackedFloat32Array,
        indices: PackedInt32Array,
        map: Gd<NavcoreMap>,
        changed: Aabb,
    ) -> Gd<NavcoreBake> {
        let level = level(&vertices, &indices);
        let maps = map.bind().maps.clone();
        let [min, max] = [changed.position, changed.position + changed.size].map(|corner| corner.to_array());
        Self::spawn(&mesh, move |settings| Ok(Rebake::new(&maps, 0, &settings, min, max).levels(&[&level()?])?))
    }

    /// What it is doing, as `stage`, and the `area` of the ground that it has found.
    #[func]
    fn get_progress(&self) -> VarDictionary {
        let (stage, area) = self.watch.progress.lock().unwrap_or_else(PoisonError::into_inner).clone();
        vdict! { "stage" => stage.as_str(), "area" => area }
    }

    /// Whether [method finish] would return at once.
    #[func]
    fn is_done(&self) -> bool {
        self.thread.as_ref().is_none_or(JoinHandle::is_finished)
    }

    /// Waits for the bake. The answer has its `data` and `warnings`, or else an `error`.
    #[func]
    fn finish(&mut self) -> VarDictionary {
        match self.thread.take().map(JoinHandle::join) {
            Some(Ok(Ok(baked))) => {
                let warnings = baked.warnings().iter().map(|warning| GString::from(&warning.to_string()));
                vdict! { "data" => &PackedByteArray::from(baked.bytes()), "warnings" => &PackedStringArray::from_iter(warnings) }
            }
            Some(Ok(Err(error))) => vdict! { "error" => error.to_string().as_str() },
            Some(Err(_)) => vdict! { "error" => "a fault in navbake; please report it" },
            None => vdict! { "error" => "`finish` has been called already" },
        }
    }
}

impl Drop for NavcoreBake {
    /// The thread must not outlive the library, which Godot may unload.
    fn drop(&mut self) {
        self.watch.is_cancelled.store(true, Ordering::Relaxed);
        self.thread.take().map(JoinHandle::join);
    }
}
