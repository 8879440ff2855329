@tool
extends MeshInstance3D
## Draws a region's sectors, jumps, drops and links.

const COLOURS: Dictionary[String, Color] = {
	"ground": Color(0.1, 0.6, 0.9, 0.45),
	"outlines": Color(0.0, 0.2, 0.45),
	"jumps": Color(1.0, 0.55, 0.1),
	"drops": Color(0.75, 0.55, 1.0),
	"links": Color(0.1, 1.0, 0.9),
}
## Keeps the drawing clear of the floor, in metres.
const LIFT: float = 0.04

var _drawn: NavcoreMap
var _iteration: int


func _init() -> void:
	position.y = LIFT
	cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF


## Draws a map, or nothing, unless that is what it shows already.
func show_map(map: NavcoreMap) -> void:
	var iteration: int = map.get_iteration_id() if map else 0
	if map == _drawn and iteration == _iteration:
		return
	_drawn = map
	_iteration = iteration
	mesh = _mesh_of(map.get_drawing()) if map else null


static func _mesh_of(drawing: Dictionary) -> ArrayMesh:
	var made: ArrayMesh = ArrayMesh.new()
	for layer: String in COLOURS:
		var points: PackedVector3Array = drawing[layer]
		if points.is_empty():
			continue
		var arrays: Array = []
		arrays.resize(Mesh.ARRAY_MAX)
		arrays[Mesh.ARRAY_VERTEX] = points
		made.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES if layer == "ground" else Mesh.PRIMITIVE_LINES, arrays)
		var material: StandardMaterial3D = StandardMaterial3D.new()
		material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
		material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
		material.albedo_color = COLOURS[layer]
		material.render_priority = int(layer != "ground")
		made.surface_set_material(made.get_surface_count() - 1, material)
	return made
