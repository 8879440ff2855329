@abstract
class_name NavcoreVolume3D
extends NavcoreChange3D
## The shape of an obstacle or an area: an upright cylinder or prism that stands on the node's origin.

const CYLINDER_SIDES: int = 12

## The cylinder's radius. It is not used if there are [member vertices].
@export_range(0.01, 10, 0.01, "or_greater", "suffix:m") var radius: float = 0.5
## How far it reaches above the node.
@export_range(0.01, 10, 0.01, "or_greater", "suffix:m") var height: float = 1.0
## The corners of the prism's underside, in order. It may be concave, but must not cross itself.
@export var vertices: PackedVector3Array = PackedVector3Array()


# Adds one convex piece, and returns its id.
@abstract func _add(corners: PackedVector3Array) -> int


func _settings() -> Array:
	return [radius, height, vertices.duplicate()]


func _put_in() -> void:
	var pieces: Array[PackedVector3Array] = _convex_pieces()
	var has_only_moved: bool = _state and _state[1] == _settings() and pieces.size() == _ids.size() and 0 not in _ids
	if not has_only_moved:
		_take_out()
	for index: int in pieces.size():
		if has_only_moved:
			_map.move_volume(_ids[index], pieces[index], height)
		else:
			_ids.append(_add(pieces[index]))


# In global space.
func _convex_pieces() -> Array[PackedVector3Array]:
	var outline: PackedVector2Array = []
	for vertex: Vector3 in vertices:
		outline.append(Vector2(vertex.x, vertex.z))
	var pieces: Array[PackedVector3Array] = []
	if outline.is_empty():
		# The sides touch the circle, so that none of it is left out.
		var corners: PackedVector3Array = []
		for side: int in CYLINDER_SIDES:
			var spoke: Vector3 = Vector3.RIGHT.rotated(Vector3.UP, TAU * side / CYLINDER_SIDES)
			corners.append(global_position + spoke * radius * global_basis.x.length() / cos(PI / CYLINDER_SIDES))
		pieces.append(corners)
		return pieces
	for piece: PackedVector2Array in Geometry2D.decompose_polygon_in_convex(outline):
		var corners: PackedVector3Array = []
		for corner: Vector2 in piece:
			corners.append(to_global(Vector3(corner.x, 0, corner.y)))
		pieces.append(corners)
	if pieces.is_empty():
		push_error("navcore: %s needs three or more vertices, in an outline that does not cross itself" % name)
	return pieces
