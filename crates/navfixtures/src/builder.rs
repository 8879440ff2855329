//! A level as named groups of triangles, and the ways to place it.

/// A point, `[x, y, z]`, in metres with Y up.
pub type Point = [f32; 3];

/// Three corners, anticlockwise as seen from outside.
pub type Triangle = [Point; 3];

/// The name of whatever is added before the first call of [`Builder::object`].
const DEFAULT_OBJECT: &str = "level";

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Object {
    pub(crate) name: String,
    pub(crate) triangles: Vec<Triangle>,
}

/// A level under construction. Every shape faces outwards, and floors face up.
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
pub struct Builder {
    pub(crate) objects: Vec<Object>,
}

impl Builder {
    /// An empty level.
    pub fn new() -> Self {
        Self::default()
    }

    /// Starts a named object, which holds the shapes that follow.
    pub fn object(mut self, name: &str) -> Self {
        self.objects.push(Object { name: name.to_owned(), triangles: Vec::new() });
        self
    }

    /// Adds one triangle.
    pub fn triangle(mut self, triangle: Triangle) -> Self {
        match self.objects.last_mut() {
            Some(object) => object.triangles.push(triangle),
            None => self.objects.push(Object { name: DEFAULT_OBJECT.to_owned(), triangles: vec![triangle] }),
        }
        self
    }

    /// Adds a four-sided face as two triangles that share the diagonal from the first corner.
    pub fn quad(self, [a, b, c, d]: [Point; 4]) -> Self {
        self.triangle([a, b, c]).triangle([a, c, d])
    }

    /// Adds another level, whose objects keep their names.
    pub fn with(mut self, other: Builder) -> Self {
        self.objects.extend(other.objects);
        self
    }

    /// Turns everything so far about the Y axis. [`turn`] does the same to a point.
    pub fn turned(self, degrees: f32) -> Self {
        self.mapped(|point| turn(point, degrees))
    }

    /// Moves everything so far.
    pub fn moved(self, by: Point) -> Self {
        self.mapped(|[x, y, z]| [x + by[0], y + by[1], z + by[2]])
    }

    /// Passes every corner so far through `place`, to change axes or units.
    pub fn mapped(mut self, place: impl Fn(Point) -> Point) -> Self {
        for triangle in self.objects.iter_mut().flat_map(|object| &mut object.triangles) {
            *triangle = triangle.map(&place);
        }
        self
    }

    /// Every triangle, in the order of building.
    pub fn triangles(&self) -> Vec<Triangle> {
        self.objects.iter().flat_map(|object| &object.triangles).copied().collect()
    }
}

/// Turns a point about the Y axis, anticlockwise as seen from above: 90 degrees takes +Z to +X.
pub fn turn([x, y, z]: Point, degrees: f32) -> Point {
    let (sin, cos) = f64::from(degrees).to_radians().sin_cos();
    let (x, z) = (f64::from(x), f64::from(z));
    [(x * cos + z * sin) as f32, y, (z * cos - x * sin) as f32]
}
