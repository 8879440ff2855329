//! The parts of glTF's JSON that place triangles. The rest, textures included, is skipped unread.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{self, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::colliders::{DocumentPhysics, NodePhysics};
use super::fault::{Fault, Problem};
use super::meshopt::Compressed;

/// Entries in one top-level list. An entry takes far more memory than the three bytes that can declare it.
pub(super) const MAX_ITEMS: usize = 4_000_000;

const SUPPORTED: [&str; 12] = [
    "KHR_draco_mesh_compression",
    "EXT_meshopt_compression",
    "KHR_meshopt_compression",
    "KHR_mesh_quantization",
    "EXT_mesh_gpu_instancing",
    "KHR_physics_rigid_bodies",
    "KHR_rigid_bodies",
    "KHR_implicit_shapes",
    "KHR_collision_shapes",
    "OMI_physics_body",
    "OMI_physics_shape",
    "OMI_collider",
];
/// How the names of extensions that leave triangles alone begin, after the vendor's prefix.
const COSMETIC: [&str; 16] = [
    "material",
    "texture",
    "image",
    "sampler",
    "packing",
    "pbr",
    "light",
    "technique",
    "blend",
    "animation",
    "audio",
    "xmp",
    "node_visibility",
    "node_hoverability",
    "node_selectability",
    "interactivity",
];

/// An index, count or offset. JSON has one kind of number, so `3.0` is as good as `3`.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(try_from = "f64")]
pub(super) struct Whole(pub(super) usize);

impl TryFrom<f64> for Whole {
    type Error = String;

    fn try_from(number: f64) -> Result<Whole, String> {
        let whole = number as u32;
        if f64::from(whole) == number {
            Ok(Whole(whole as usize))
        } else {
            Err(format!("{number:?} is not a whole number from 0 to {}", u32::MAX))
        }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Document {
    asset: Asset,
    #[serde(default, deserialize_with = "limited")]
    extensions_required: Vec<String>,
    pub(super) scene: Option<Whole>,
    #[serde(default, deserialize_with = "limited")]
    pub(super) scenes: Vec<Scene>,
    #[serde(default, deserialize_with = "limited")]
    pub(super) nodes: Vec<Node>,
    #[serde(default, deserialize_with = "limited")]
    pub(super) meshes: Vec<Mesh>,
    #[serde(default, deserialize_with = "limited")]
    pub(super) materials: Vec<Material>,
    #[serde(default, deserialize_with = "limited")]
    pub(super) accessors: Vec<Accessor>,
    #[serde(default, deserialize_with = "limited")]
    pub(super) buffer_views: Vec<View>,
    #[serde(default, deserialize_with = "limited")]
    pub(super) buffers: Vec<Buffer>,
    #[serde(default, deserialize_with = "limited")]
    pub(super) skins: Vec<Skin>,
    pub(super) extensions: Option<DocumentPhysics>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Asset {
    version: String,
    min_version: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Skin {
    #[serde(default)]
    pub(super) joints: Vec<Whole>,
    pub(super) inverse_bind_matrices: Option<Whole>,
}

#[derive(Deserialize)]
pub(super) struct Scene {
    #[serde(default)]
    pub(super) nodes: Vec<Whole>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Node {
    pub(super) name: Option<String>,
    pub(super) children: Vec<Whole>,
    pub(super) mesh: Option<Whole>,
    pub(super) skin: Option<Whole>,
    pub(super) matrix: Option<Box<[f64; 16]>>,
    pub(super) translation: [f64; 3],
    pub(super) rotation: Option<[f64; 4]>,
    pub(super) scale: Option<[f64; 3]>,
    pub(super) weights: Option<Vec<f64>>,
    extensions: Option<Box<NodeExtensions>>,
}

#[derive(Deserialize)]
struct NodeExtensions {
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    instancing: Option<Instancing>,
    #[serde(flatten)]
    physics: NodePhysics,
}

#[derive(Deserialize)]
struct Instancing {
    attributes: Instances,
}

/// The accessors that hold a transform for each copy of a node's mesh.
#[derive(Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(super) struct Instances {
    pub(super) translation: Option<Whole>,
    pub(super) rotation: Option<Whole>,
    pub(super) scale: Option<Whole>,
}

#[derive(Deserialize)]
pub(super) struct Mesh {
    pub(super) name: Option<String>,
    #[serde(default)]
    pub(super) primitives: Vec<Primitive>,
    #[serde(default)]
    pub(super) weights: Vec<f64>,
}

#[derive(Deserialize)]
pub(super) struct Primitive {
    pub(super) attributes: Attributes,
    pub(super) indices: Option<Whole>,
    pub(super) material: Option<Whole>,
    pub(super) mode: Option<Whole>,
    #[serde(default)]
    pub(super) targets: Vec<Attributes>,
    extensions: Option<Box<PrimitiveExtensions>>,
}

#[derive(Deserialize)]
struct PrimitiveExtensions {
    #[serde(rename = "KHR_draco_mesh_compression")]
    draco: Option<Draco>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Draco {
    pub(super) buffer_view: Whole,
    /// These are Draco's ids, and not accessors.
    pub(super) attributes: Attributes,
}

#[derive(Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(super) struct Attributes {
    pub(super) position: Option<Whole>,
    pub(super) joints_0: Option<Whole>,
    pub(super) weights_0: Option<Whole>,
    pub(super) joints_1: Option<Whole>,
    pub(super) weights_1: Option<Whole>,
}

#[derive(Deserialize)]
pub(super) struct Material {
    pub(super) name: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Accessor {
    pub(super) buffer_view: Option<Whole>,
    #[serde(default)]
    pub(super) byte_offset: Whole,
    pub(super) component_type: Whole,
    #[serde(default)]
    pub(super) normalized: bool,
    pub(super) count: Whole,
    #[serde(rename = "type")]
    pub(super) shape: String,
    pub(super) sparse: Option<Box<Sparse>>,
}

#[derive(Deserialize)]
pub(super) struct Sparse {
    pub(super) count: Whole,
    pub(super) indices: SparseList,
    pub(super) values: SparseList,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct SparseList {
    pub(super) buffer_view: Whole,
    #[serde(default)]
    pub(super) byte_offset: Whole,
    /// Only the indices have one.
    #[serde(default)]
    pub(super) component_type: Whole,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct View {
    pub(super) buffer: Whole,
    #[serde(default)]
    pub(super) byte_offset: Whole,
    pub(super) byte_length: Whole,
    /// 0 if the elements are packed.
    #[serde(default)]
    pub(super) byte_stride: Whole,
    extensions: Option<Box<ViewExtensions>>,
}

#[derive(Deserialize)]
struct ViewExtensions {
    #[serde(rename = "EXT_meshopt_compression", alias = "KHR_meshopt_compression")]
    meshopt: Option<Compressed>,
}

#[derive(Deserialize)]
pub(super) struct Buffer {
    pub(super) uri: Option<String>,
}

impl Asset {
    fn other_version(&self) -> Option<String> {
        (self.version.split('.').next() != Some("2")).then(|| self.version.clone())
    }
}

impl Document {
    /// The version that a document states, unless it is 2, whatever the form of the rest.
    pub(super) fn other_version(json: &str) -> Option<String> {
        #[derive(Deserialize)]
        struct Header {
            asset: Asset,
        }
        serde_json::from_str::<Header>(json).ok()?.asset.other_version()
    }

    pub(super) fn check_support(&self) -> Result<(), Fault> {
        if let Some(version) = self.asset.other_version() {
            return Err(Problem::Version(version).at("asset.version"));
        }
        if let Some(version) = self.asset.min_version.as_ref().filter(|version| *version != "2.0") {
            return Err(Problem::Version(version.clone()).at("asset.minVersion"));
        }
        let is_cosmetic = |name: &str| {
            name.split_once('_').is_some_and(|(_, subject)| COSMETIC.iter().any(|start| subject.starts_with(start)))
        };
        match self.extensions_required.iter().find(|name| !SUPPORTED.contains(&name.as_str()) && !is_cosmetic(name)) {
            Some(name) => Err(Problem::UnknownExtension(name.clone()).at("extensionsRequired")),
            None => Ok(()),
        }
    }
}

impl Node {
    pub(super) fn physics(&self) -> Option<&NodePhysics> {
        self.extensions.as_ref().map(|extensions| &extensions.physics)
    }

    pub(super) fn instances(&self) -> Option<&Instances> {
        Some(&self.extensions.as_ref()?.instancing.as_ref()?.attributes)
    }
}

impl Primitive {
    pub(super) fn draco(&self) -> Option<&Draco> {
        self.extensions.as_ref()?.draco.as_ref()
    }
}

impl Attributes {
    pub(super) fn all(&self) -> [Option<Whole>; 5] {
        [self.position, self.joints_0, self.weights_0, self.joints_1, self.weights_1]
    }
}

impl View {
    pub(super) fn meshopt(&self) -> Option<&Compressed> {
        self.extensions.as_ref()?.meshopt.as_ref()
    }
}

/// Follows a reference into the top-level list called `list`.
pub(super) fn entry<'a, T>(items: &'a [T], list: &'static str, Whole(index): Whole) -> Result<&'a T, Problem> {
    items.get(index).ok_or(Problem::Missing { list, index, length: items.len() })
}

pub(super) fn limited<'de, D: Deserializer<'de>, T: Deserialize<'de>>(deserializer: D) -> Result<Vec<T>, D::Error> {
    struct Limited<T>(PhantomData<T>);

    impl<'de, T: Deserialize<'de>> Visitor<'de> for Limited<T> {
        type Value = Vec<T>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a list")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Vec<T>, A::Error> {
            let mut items = Vec::new();
            while let Some(item) = list.next_element()? {
                if items.len() == MAX_ITEMS {
                    return Err(de::Error::custom(Problem::LongList));
                }
                items.push(item);
            }
            Ok(items)
        }
    }

    deserializer.deserialize_seq(Limited(PhantomData))
}
