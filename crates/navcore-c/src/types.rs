//! Points and ids.

/// A point or a direction, in the game's own axes and units. Points are at the feet.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Vec3 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

impl From<[f32; 3]> for Vec3 {
    fn from([x, y, z]: [f32; 3]) -> Vec3 {
        Vec3 { x, y, z }
    }
}

impl From<Vec3> for [f32; 3] {
    fn from(Vec3 { x, y, z }: Vec3) -> [f32; 3] {
        [x, y, z]
    }
}

/// A baked map, with all that has been put in it. Any number of threads may ask it questions at once.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct MapId {
    pub bits: u64,
}

/// What a unit may use, and at what cost. Where one is optional, a zero id leaves everything open.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct FilterId {
    pub bits: u64,
}

/// Scratch memory for finding routes on one map, and the last route found. Keep one for each thread.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct SearchId {
    pub bits: u64,
}

/// One unit on its way along a route, in time.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct PathId {
    pub bits: u64,
}

/// A route, and how far along it a body is that the game moves.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct SteeringId {
    pub bits: u64,
}

/// Units that find their own ways and avoid each other.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct CrowdId {
    pub bits: u64,
}

/// A unit of one crowd.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct UnitId {
    pub bits: u64,
}

/// Something that chooses where a unit goes.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct BehaviourId {
    pub bits: u64,
}

/// An obstacle, area or link in one map.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ChangeId {
    pub bits: u64,
}

/// A map or a patch that has been baked.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct BytesId {
    pub bits: u64,
}
