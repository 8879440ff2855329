@tool
extends RefCounted
## Gathers the triangles of a scene's static collision.

const GROUP: StringName = &"_navcore_level"
## An endless plane is baked this far beyond the rest of the level, in metres.
const PLANE_MARGIN: float = 20.0


## The triangles under [param root], in the space of [param region].
static func gather(root: Node, region: Node3D, mask: int) -> NavigationMeshSourceGeometryData3D:
	var nodes: Array[Node] = []
	_list_static(root, nodes)
	var parsing: NavigationMesh = NavigationMesh.new()
	parsing.geometry_parsed_geometry_type = NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	parsing.geometry_source_geometry_mode = NavigationMesh.SOURCE_GEOMETRY_GROUPS_EXPLICIT
	parsing.geometry_source_group_name = GROUP
	parsing.geometry_collision_mask = mask
	var triangles: NavigationMeshSourceGeometryData3D = NavigationMeshSourceGeometryData3D.new()
	for node: Node in nodes:
		node.add_to_group(GROUP)
	NavigationServer3D.parse_source_geometry_data(parsing, triangles, region)
	for node: Node in nodes:
		node.remove_from_group(GROUP)

	var bounds: AABB = triangles.get_bounds()
	for node: Node in nodes:
		var body: StaticBody3D = node as StaticBody3D
		if body and body.collision_layer & mask:
			_add_planes(body, region, bounds, triangles)
	return triangles


# Leaves out what moves, with all that hangs from it. A body that has an obstacle is carved by that instead.
static func _list_static(node: Node, found: Array[Node]) -> void:
	var moves: bool = node is AnimatableBody3D or (node is PhysicsBody3D and node is not StaticBody3D)
	var is_carved: bool = node is PhysicsBody3D and node.get_children().any(_is_obstacle)
	if moves or is_carved or node.is_queued_for_deletion() or node is SubViewport:
		return
	if node is Node3D:
		found.append(node)
	for child: Node in node.get_children():
		_list_static(child, found)


static func _is_obstacle(node: Node) -> bool:
	return node is NavcoreObstacle3D


# Godot's own parser passes over a [WorldBoundaryShape3D].
static func _add_planes(body: StaticBody3D, region: Node3D, bounds: AABB, triangles: NavigationMeshSourceGeometryData3D) -> void:
	for owner_id: int in body.get_shape_owners():
		for index: int in body.shape_owner_get_shape_count(owner_id):
			var boundary: WorldBoundaryShape3D = body.shape_owner_get_shape(owner_id, index) as WorldBoundaryShape3D
			if not boundary or body.is_shape_owner_disabled(owner_id):
				continue
			var to_region: Transform3D = region.global_transform.affine_inverse() * body.global_transform
			var plane: Plane = to_region * body.shape_owner_get_transform(owner_id) * boundary.plane
			var middle: Vector3 = plane.project(bounds.get_center())
			var axes: Basis = Basis(Quaternion(Vector3.UP, plane.normal)) * (bounds.size.length() / 2 + PLANE_MARGIN)
			var corners: PackedVector3Array = [
				middle - axes.x - axes.z, middle + axes.x - axes.z, middle + axes.x + axes.z, middle - axes.x + axes.z,
			]
			var flat: PackedFloat32Array = corners.to_byte_array().to_float32_array()
			triangles.append_arrays(flat, [0, 2, 1, 0, 3, 2])
