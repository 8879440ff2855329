//! Debug drawing, into the caller's buffer.

use navcore::draw::{self, Canvas};

use crate::crowd::CROWDS;
use crate::error::{Code, guard};
use crate::map::MAPS;
use crate::pointers::Buffer;
use crate::search::SEARCHES;
use crate::types::{CrowdId, MapId, SearchId, Vec3};

/// What a shape stands for. Each is a bit of a mask. `Ground` is triangles, and the rest are lines.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum Layer {
    Ground = 1,
    Outline = 2,
    Border = 4,
    Jump = 8,
    Drop = 16,
    CustomPortal = 32,
    Obstacle = 64,
    Area = 128,
    Route = 256,
    Unit = 512,
    Velocity = 1024,
}

/// A triangle, or a line from `a` to `b`.
#[repr(C)]
pub struct Shape {
    pub layer: Layer,
    pub a: Vec3,
    pub b: Vec3,
    pub c: Vec3,
}

struct Shapes<'a> {
    buffer: Buffer<'a, Shape>,
    mask: u32,
}

impl Shapes<'_> {
    fn wanted(&self, layer: draw::Layer) -> Option<Layer> {
        let layer = match layer {
            draw::Layer::Ground => Layer::Ground,
            draw::Layer::Outline => Layer::Outline,
            draw::Layer::Border => Layer::Border,
            draw::Layer::Jump => Layer::Jump,
            draw::Layer::Drop => Layer::Drop,
            draw::Layer::CustomPortal => Layer::CustomPortal,
            draw::Layer::Obstacle => Layer::Obstacle,
            draw::Layer::Area => Layer::Area,
            draw::Layer::Route => Layer::Route,
            draw::Layer::Unit => Layer::Unit,
            draw::Layer::Velocity => Layer::Velocity,
            _ => return None,
        };
        (self.mask & layer as u32 != 0).then_some(layer)
    }
}

impl Canvas for Shapes<'_> {
    fn shows(&self, layer: draw::Layer) -> bool {
        self.wanted(layer).is_some()
    }

    fn line(&mut self, layer: draw::Layer, [a, b]: [[f32; 3]; 2]) {
        self.triangle(layer, [a, b, b]);
    }

    fn triangle(&mut self, layer: draw::Layer, corners: [[f32; 3]; 3]) {
        let [a, b, c] = corners.map(Vec3::from);
        self.wanted(layer).into_iter().for_each(|layer| self.buffer.push(Shape { layer, a, b, c }));
    }
}

/// The layers of a map that a mask picks, with its obstacles and areas.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navMap_Draw(
    map: MapId,
    layers: u32,
    shapes: *mut Shape,
    capacity: usize,
    count: *mut usize,
) -> Code {
    guard(|| {
        let mut canvas = Shapes { buffer: unsafe { Buffer::new(shapes, capacity, count) }?, mask: layers };
        let own = MAPS.read(map.bits)?;
        own.get().draw(&mut canvas);
        own.live().into_iter().for_each(|live| live.draw_volumes(&mut canvas));
        canvas.buffer.fill([])
    })
}

/// A search's route, along the ground and through the air.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navSearch_Draw(
    search: SearchId,
    shapes: *mut Shape,
    capacity: usize,
    count: *mut usize,
) -> Code {
    guard(|| {
        let mut canvas = Shapes { buffer: unsafe { Buffer::new(shapes, capacity, count) }?, mask: u32::MAX };
        let own = SEARCHES.read(search.bits)?;
        own.route()?.draw(MAPS.read(own.map.bits)?.get(), &mut canvas)?;
        canvas.buffer.fill([])
    })
}

/// A crowd's units, and their velocities.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navCrowd_Draw(crowd: CrowdId, shapes: *mut Shape, capacity: usize, count: *mut usize) -> Code {
    guard(|| {
        let mut canvas = Shapes { buffer: unsafe { Buffer::new(shapes, capacity, count) }?, mask: u32::MAX };
        CROWDS.read(crowd.bits)?.crowd.draw(&mut canvas);
        canvas.buffer.fill([])
    })
}
