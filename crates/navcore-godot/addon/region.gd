@tool
class_name NavcoreRegion3D
extends Node3D
## Bakes a navmesh from a scene's collision, and holds it for agents and characters.
##
## Add one to the scene, and press Bake. It takes static bodies, CSG shapes that use collision, and GridMaps.
## Ask [member map] for paths, rays and nearest points.

## A bake or a rebake has ended, whether it worked, failed or was cancelled. See [member bake_error].
signal bake_finished
## Sent in every frame of a bake, with what it is doing and the area of the ground that it has found.
signal bake_progressed(stage: String, area: float)
## [member map] is now another one, or [code]null[/code].
signal navigation_mesh_changed
## The crowd has moved on by one physics frame.
signal crowd_updated

const Drawing: Script = preload("drawing.gd")
const Level: Script = preload("level.gd")
const GROUP: StringName = &"_navcore_regions"
## The crowd is updated after the scripts that move its bodies.
const PHYSICS_PRIORITY: int = 100

## Bakes the scene.
@export_tool_button("Bake", "Bake") var bake_button: Callable = bake_navigation_mesh
## Stops the bake.
@export_tool_button("Cancel", "Stop") var cancel_button: Callable = cancel_bake
## How the bake is getting on, or how it ended.
@export_custom(PROPERTY_HINT_NONE, "", PROPERTY_USAGE_EDITOR | PROPERTY_USAGE_READ_ONLY) var bake_status: String = ""
## The settings, and what was baked with them. A bake makes one if there is none.
@export var navigation_mesh: NavcoreMesh:
	set(value):
		if navigation_mesh:
			navigation_mesh.changed.disconnect(_open)
		navigation_mesh = value
		if navigation_mesh:
			navigation_mesh.changed.connect(_open)
		_open()
## The node whose collision is baked, with all that is under it. The default is the scene that the region is in.
@export var source: Node
## Draws the navmesh in the running game, as Debug > Visible Navigation does. The editor always draws it.
@export var debug_enabled: bool = false

## The open navmesh, or [code]null[/code] until there has been a bake.
var map: NavcoreMap
## The bodies on [member map] that avoid each other.
var crowd: NavcoreCrowd
## Why the last bake failed. It is empty if that worked.
var bake_error: String = ""

var _bake: NavcoreBake
var _is_patching: bool = false
# Boxes that have changed while another bake was running, in the region's space.
var _waiting: Array[AABB] = []
var _drawing: Drawing = Drawing.new()


## The first region in a node's world, or [code]null[/code].
static func find(node: Node) -> NavcoreRegion3D:
	for region: NavcoreRegion3D in node.get_tree().get_nodes_in_group(GROUP):
		if region.get_world_3d() == node.get_viewport().find_world_3d():
			return region
	return null


func _init() -> void:
	process_physics_priority = PHYSICS_PRIORITY
	set_notify_transform(true)
	add_to_group(GROUP)
	add_child(_drawing, false, Node.INTERNAL_MODE_BACK)


func _notification(what: int) -> void:
	if map and what in [NOTIFICATION_ENTER_TREE, NOTIFICATION_TRANSFORM_CHANGED]:
		map.set_global_transform(global_transform)


func _process(_delta: float) -> void:
	var is_shown: bool = debug_enabled or Engine.is_editor_hint() or get_tree().debug_navigation_hint
	_drawing.show_map(map if is_shown else null)
	if _bake and _bake.is_done():
		_finish()
	elif _bake:
		var progress: Dictionary = _bake.get_progress()
		bake_status = "%s: %d m²" % [progress.stage, progress.area]
		bake_progressed.emit(progress.stage, progress.area)


func _physics_process(delta: float) -> void:
	if crowd and not Engine.is_editor_hint():
		crowd.update(delta)
		crowd_updated.emit()


func _get_configuration_warnings() -> PackedStringArray:
	if bake_error:
		return [bake_error]
	if not map:
		return ["There is no navmesh yet. Press Bake in the inspector."]
	return navigation_mesh.warnings


## Bakes the whole scene, in place of any bake that is running. Wait for [signal bake_finished], unless [param on_thread] is false.
func bake_navigation_mesh(on_thread: bool = true) -> void:
	if not is_inside_tree():
		push_error("navcore: a region must be in the scene tree to be baked")
		return
	if not navigation_mesh:
		navigation_mesh = NavcoreMesh.new()
	var triangles: NavigationMeshSourceGeometryData3D = _gather()
	_waiting.clear()
	_is_patching = false
	_bake = NavcoreBake.start(_settings(), triangles.get_vertices(), triangles.get_indices())
	if not on_thread:
		_finish()


## Bakes again only a box, in global space, that holds all the collision that was added or removed.
## It runs on a thread. The change lasts while the game runs, and is not saved in [member navigation_mesh].
func rebake(changed: AABB) -> void:
	if not is_inside_tree() or not (map or _bake):
		push_error("navcore: a region must be in the scene tree, and have been baked, to be rebaked")
		return
	_waiting.append(global_transform.affine_inverse() * changed.abs())
	if not _bake:
		_start_patch()


## Stops the bake, and keeps the navmesh that there was.
func cancel_bake() -> void:
	if _bake:
		_bake = null
		_waiting.clear()
		bake_error = "The bake was cancelled."
		bake_status = "Cancelled"
		bake_finished.emit()


## Whether a bake or a rebake is running.
func is_baking() -> bool:
	return _bake != null


func _root() -> Node:
	if source:
		return source
	if owner:
		return owner
	# With no owner, it is the root of a scene of its own, or a script has added it.
	return self if scene_file_path else get_parent()


func _gather() -> NavigationMeshSourceGeometryData3D:
	return Level.gather(_root(), self, navigation_mesh.geometry_collision_mask)


# A bake from seeds takes in the ground that links lead to.
func _settings() -> NavcoreMesh:
	var settings: NavcoreMesh = navigation_mesh.duplicate()
	var seeds: PackedVector3Array = navigation_mesh.seeds.duplicate()
	for link: NavcoreLink3D in _root().find_children("*", "NavcoreLink3D", true, false) if seeds else []:
		seeds.append(to_local(link.to_global(link.start_position)))
		seeds.append(to_local(link.to_global(link.end_position)))
	settings.seeds = seeds
	return settings


func _start_patch() -> void:
	var triangles: NavigationMeshSourceGeometryData3D = _gather()
	var changed: AABB = _waiting.pop_front()
	_is_patching = true
	_bake = NavcoreBake.start_patch(_settings(), triangles.get_vertices(), triangles.get_indices(), map, changed)


func _finish() -> void:
	var result: Dictionary = _bake.finish()
	_bake = null
	bake_error = result.get("error", "")
	if bake_error:
		push_error("navcore: %s cannot be baked: %s" % [name, bake_error])
	elif not _is_patching:
		_keep(result.data, result.warnings)
	elif not map.apply_patch(result.data):
		bake_error = "The rebake did not fit the navmesh."
	bake_status = "Failed" if bake_error else "Baked"
	update_configuration_warnings()
	if map and _waiting:
		_start_patch()
	else:
		bake_finished.emit()


func _keep(data: PackedByteArray, warnings: PackedStringArray) -> void:
	navigation_mesh.warnings = warnings
	navigation_mesh.data = data
	if not Engine.is_editor_hint():
		for warning: String in warnings:
			push_warning("navcore: %s: %s" % [name, warning])
	elif navigation_mesh.is_built_in():
		Engine.get_singleton("EditorInterface").mark_scene_as_unsaved()
	else:
		ResourceSaver.save(navigation_mesh)


func _open() -> void:
	if _is_patching:
		_bake = null
	map = NavcoreMap.open(navigation_mesh.data) if navigation_mesh and navigation_mesh.data else null
	crowd = NavcoreCrowd.on_map(map) if map else null
	if map and is_inside_tree():
		map.set_global_transform(global_transform)
	update_configuration_warnings()
	navigation_mesh_changed.emit()
