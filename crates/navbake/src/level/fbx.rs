//! Autodesk's FBX, binary or text. ufbx parses it, and works out units, axes, pivots and poses.

use std::iter::successors;
use std::sync::Arc;

use nalgebra::{Matrix3x4, Vector4};
use navcore::Up;

use super::error::Cause;
use super::part::{Names, Origin};
use super::polygon::{MAX_CORNERS, Triangulator};
use super::{MAX_TRIANGLES, Mesh, Node, Part, text};

const BINARY_MAGIC: &[u8] = b"Kaydara FBX Binary";
/// Levels of nodes. Long chains of bones reach a few hundred.
const MAX_DEPTH: u32 = 1024;
/// The depths of all nodes with meshes, added up. Each keeps the names of its ancestors.
const MAX_TOTAL_DEPTH: usize = 50_000_000;
/// For parsing, and again for the scene. A compressed array can claim any size.
const MAX_MEMORY: u64 = 8 << 30;

/// Why an FBX file was refused.
#[derive(Debug, thiserror::Error)]
pub(super) enum Fault {
    #[error("this is not an FBX file\n  if it was downloaded, fetch the raw file")]
    OtherFormat,
    #[error("the FBX file ends too soon\n  copy or export it again")]
    CutShort,
    #[error("the FBX file is damaged: {0}\n  export the level again")]
    Damaged(String),
    #[error(
        "nodes are nested over the limit of {MAX_DEPTH} deep, or {MAX_TOTAL_DEPTH} in all\n  flatten the hierarchy when exporting"
    )]
    TooDeep,
    #[error("reading it would pass the limit of {} GiB of memory\n  export the collision geometry alone, or split the level", MAX_MEMORY >> 30)]
    TooLarge,
    #[error("a vertex of {0:?} is not finite\n  mend the vertex or the transforms, and export again")]
    NotFinite(String),
    #[error("{0:?} is a NURBS surface, which cannot be baked\n  convert it to a polygon mesh when exporting")]
    Nurbs(String),
}

impl From<ufbx::Error> for Fault {
    fn from(error: ufbx::Error) -> Fault {
        match error.type_ {
            ufbx::ErrorType::UnrecognizedFileFormat | ufbx::ErrorType::EmptyFile => Fault::OtherFormat,
            ufbx::ErrorType::TruncatedFile => Fault::CutShort,
            ufbx::ErrorType::NodeDepthLimit => Fault::TooDeep,
            ufbx::ErrorType::MemoryLimit | ufbx::ErrorType::OutOfMemory => Fault::TooLarge,
            _ => Fault::Damaged(error.description.to_lowercase()),
        }
    }
}

/// The result is in metres. It is Y-up, unless the user has said which way is up and it `keeps_axes`.
pub(super) fn read(bytes: Vec<u8>, keeps_axes: bool) -> Result<Mesh, Cause> {
    let bytes = if bytes.starts_with(BINARY_MAGIC) { bytes } else { decode_text(bytes)? };
    let scene = ufbx::load_memory(&bytes, options(keeps_axes)).map_err(Fault::from)?;
    check_size(&scene)?;
    let names: Vec<Option<Arc<str>>> = scene.nodes.iter().map(|node| name_of(&node.element)).collect();
    let mut level = Mesh { up: Some(Up::Y), ..Mesh::default() };
    for (node, name) in scene.nodes.iter().zip(&names) {
        let position = transformed(&matrix(&node.node_to_world), &ufbx::Vec3::default());
        level.nodes.extend(name.clone().map(|name| Node { name, position }));
        for mesh in meshes_of(node) {
            let lineage = successors(Some(node.as_ref()), |below| below.parent.as_deref());
            let mut ancestors = Vec::from_iter(lineage.filter_map(|it| names[it.element.typed_id as usize].clone()));
            ancestors.reverse();
            let group = name_of(&mesh.element);
            append(
                &mut level,
                node,
                mesh,
                &Names { object: name.clone(), group, material: None, ancestors: ancestors.into() },
            )?;
        }
    }
    Ok(level)
}

fn decode_text(bytes: Vec<u8>) -> Result<Vec<u8>, Cause> {
    let text = text::decode(bytes);
    text::check_encoding(&text).map_err(Cause::Encoding)?;
    if !text.contains("FBX") {
        return Err(Fault::OtherFormat.into());
    }
    // ufbx takes the end of the text for the end of any open block, so a file that is cut off would lose nodes in silence.
    let code = text.lines().filter(|line| !line.trim_start().starts_with(';'));
    let letters = code.flat_map(|line| line.split('"').step_by(2)).flat_map(str::bytes);
    let depth: i64 = letters.map(|letter| i64::from(letter == b'{') - i64::from(letter == b'}')).sum();
    if depth > 0 { Err(Fault::CutShort.into()) } else { Ok(text.into_bytes()) }
}

fn options(keeps_axes: bool) -> ufbx::LoadOpts<'static> {
    let memory_limit = usize::try_from(MAX_MEMORY).unwrap_or(usize::MAX);
    let limited = || ufbx::AllocatorOpts { memory_limit, ..Default::default() };
    ufbx::LoadOpts {
        temp_allocator: limited(),
        result_allocator: limited(),
        file_format: ufbx::FileFormat::Fbx,
        ignore_animation: true,
        ignore_embedded: true,
        evaluate_skinning: true,
        skip_mesh_parts: true,
        // By default a bad index is clamped, which would make a wall where there is none.
        index_error_handling: ufbx::IndexErrorHandling::AbortLoading,
        node_depth_limit: MAX_DEPTH,
        target_axes: if keeps_axes { Default::default() } else { ufbx::CoordinateAxes::right_handed_y_up() },
        target_unit_meters: 1.0,
        ..Default::default()
    }
}

fn meshes_of(node: &ufbx::Node) -> impl Iterator<Item = &ufbx::Mesh> {
    node.all_attribs.iter().filter_map(|element| ufbx::as_mesh(element)).filter(|mesh| mesh.num_triangles > 0)
}

/// Instances let a few bytes stand for any number of triangles, so they are counted before any is copied.
fn check_size(scene: &ufbx::Scene) -> Result<(), Cause> {
    let mut size: usize = 0;
    let mut depths = 0;
    for node in scene.nodes.iter() {
        if matches!(node.attrib_type, ufbx::ElementType::NurbsSurface | ufbx::ElementType::NurbsTrimSurface) {
            return Err(Fault::Nurbs(text::quoted(&node.element.name)).into());
        }
        for mesh in meshes_of(node) {
            size = size.saturating_add(mesh.num_triangles.max(mesh.skinned_position.values.len()));
            depths += node.node_depth as usize;
            if mesh.max_face_triangles > MAX_CORNERS {
                return Err(Cause::LongFace);
            }
        }
    }
    match (size > MAX_TRIANGLES, depths > MAX_TOTAL_DEPTH) {
        (true, _) => Err(Cause::TooManyTriangles),
        (false, true) => Err(Fault::TooDeep.into()),
        (false, false) => Ok(()),
    }
}

/// Adds one node's copy of a mesh, with a part for each run of faces that share a material.
fn append(level: &mut Mesh, node: &ufbx::Node, mesh: &ufbx::Mesh, names: &Names) -> Result<(), Fault> {
    let to_world = if mesh.skinned_is_local { matrix(&node.geometry_to_world) } else { Matrix3x4::identity() };
    let first_vertex = level.vertices.len();
    level.vertices.extend(mesh.skinned_position.values.iter().map(|vertex| transformed(&to_world, vertex)));
    if !level.vertices[first_vertex..].as_flattened().iter().all(|along| along.is_finite()) {
        return Err(Fault::NotFinite(text::quoted(&node.element.name)));
    }
    // A mirror would otherwise turn each face's front to the back.
    let is_mirrored = matrix(&node.geometry_to_world).fixed_columns::<3>(0).determinant() < 0.0;
    let materials = Vec::from_iter(node.materials.iter().map(|material| name_of(&material.element)));
    let origin = Origin { node: node.element.typed_id as usize, ..Origin::default() };
    let first_part = level.parts.len();
    let mut triangulator = Triangulator::new();
    let mut corners = Vec::new();
    for (number, face) in mesh.faces.iter().enumerate().filter(|(_, face)| face.num_indices >= 3) {
        let indices = &mesh.skinned_position.indices.as_ref()[face.index_begin as usize..][..face.num_indices as usize];
        corners.clear();
        corners.extend(indices.iter().map(|index| first_vertex as u32 + index));
        if is_mirrored {
            corners.reverse();
        }
        let start = level.indices.len();
        triangulator.triangulate(&corners, &level.vertices, &mut level.indices);
        let slot = mesh.face_material.get(number).copied().unwrap_or(0);
        let material = materials.get(slot as usize).cloned().flatten();
        match level.parts[first_part..].last_mut().filter(|part| part.names.material == material) {
            Some(part) => part.triangles.end = level.indices.len(),
            None => {
                let names = Names { material, ..names.clone() };
                level.parts.push(Part { triangles: start..level.indices.len(), names, origin: origin.clone() });
            }
        }
    }
    Ok(())
}

fn name_of(element: &ufbx::Element) -> Option<Arc<str>> {
    Some(&*element.name).filter(|name| !name.is_empty()).map(Arc::from)
}

fn matrix(m: &ufbx::Matrix) -> Matrix3x4<f64> {
    Matrix3x4::new(m.m00, m.m01, m.m02, m.m03, m.m10, m.m11, m.m12, m.m13, m.m20, m.m21, m.m22, m.m23)
}

fn transformed(matrix: &Matrix3x4<f64>, point: &ufbx::Vec3) -> [f32; 3] {
    (matrix * Vector4::new(point.x, point.y, point.z, 1.0)).cast::<f32>().into()
}
