class_name NavcoreAgent3D
extends NavcoreUnit3D
## Tells your own script where to move its body, as [NavigationAgent3D] does.
##
## Set [member NavcoreUnit3D.target_position], and head for [method get_next_path_position] in each physics frame.
## To have the body moved for you, with steps and jumps, use a [NavcoreCharacter3D] instead.

## It has planned a new path.
signal path_changed
## It has passed a corner of its path. The details have its [code]position[/code].
signal waypoint_reached(details: Dictionary)
## It has come to a link, a jump or a drop. The details have its [code]action[/code], [code]position[/code],
## [code]link_entry_position[/code] and [code]link_exit_position[/code]. For a link, [code]owner[/code] is its node.
signal link_reached(details: Dictionary)
## With avoidance on, this answers [member velocity] in each physics frame.
signal velocity_computed(safe_velocity: Vector3)

## How near to the target it must come.
@export_range(0, 10, 0.01, "or_greater", "suffix:m") var target_desired_distance: float = 1.0
## Whether it keeps out of the way of others that have this on.
@export var avoidance_enabled: bool = false
## The fastest that avoidance may have it go.
@export_range(0.01, 20, 0.01, "or_greater", "suffix:m/s") var max_speed: float = 10.0
## How near it must come to the far end of a link, a jump or a drop. A corner is passed once the next is in sight.
@export_range(0.1, 10, 0.01, "or_greater", "suffix:m") var path_desired_distance: float = 1.0
## This is taken from the height of each position of the path.
@export_range(-5, 5, 0.01, "or_greater", "or_less", "suffix:m") var path_height_offset: float = 0.0
## Whether its paths take jumps and drops. Your script must then make them: see [signal link_reached].
@export var can_jump: bool = false

## The velocity that its body wants. See [signal velocity_computed].
var velocity: Vector3 = Vector3.ZERO

var _map: NavcoreMap
var _iteration: int = 0
var _steering: NavcoreSteering
var _next: Vector3
var _is_crossing: bool = false
# Where the body was when it was last steered, and in which frame.
var _last_position: Vector3
var _last_frame: int = -1


func _init() -> void:
	# After the script that sets the velocity, and before the region.
	process_physics_priority = NavcoreRegion3D.PHYSICS_PRIORITY - 1


func _physics_process(_delta: float) -> void:
	if not avoidance_enabled:
		_leave()
	elif _find_map() and _join(region.crowd, _position(), max_speed):
		_crowd.drive(_unit, _position(), Vector3.ZERO if _has_target and _is_finished else velocity)
		if not region.crowd_updated.is_connected(_answer):
			region.crowd_updated.connect(_answer, CONNECT_ONE_SHOT)


## The same as setting [member velocity].
func set_velocity(wanted: Vector3) -> void:
	velocity = wanted


## The place to head for in this frame. With no path, it is where the body is.
func get_next_path_position() -> Vector3:
	_update()
	return _next + Vector3.DOWN * path_height_offset if _steering else _position()


## Whether it has no target, or has gone as far towards it as it can.
func is_navigation_finished() -> bool:
	_update()
	return super()


## Whether its path ends within [member target_desired_distance] of the ground at the target.
func is_target_reachable() -> bool:
	_update()
	return _steering != null and _is_near_target(_steering.get_final_position())


## The end of its path.
func get_final_position() -> Vector3:
	_update()
	return _steering.get_final_position() if _steering else _position()


## The corners of its path.
func get_current_navigation_path() -> PackedVector3Array:
	return _steering.get_path() if _steering else PackedVector3Array()


## Godot's own map of this world, for scripts that wait for its first iteration. It does not hold navcore's navmesh.
func get_navigation_map() -> RID:
	return get_viewport().find_world_3d().navigation_map if is_inside_tree() else RID()


func _answer() -> void:
	if _unit:
		var safe: Vector3 = _crowd.get_velocity(_unit)
		velocity_computed.emit(Vector3(safe.x, velocity.y, safe.z))


func _update() -> void:
	var map: NavcoreMap = _find_map()
	var frame: int = Engine.get_physics_frames()
	if not map or not _has_target or (frame == _last_frame and not _needs_plan):
		return
	var position: Vector3 = _position()
	var stride: float = position.distance_to(_last_position) if frame == _last_frame + 1 else 0.0
	_last_position = position
	_last_frame = frame
	if _is_crossing and position.distance_to(_next + Vector3.DOWN * path_height_offset) > path_desired_distance:
		return
	if _is_crossing:
		_is_crossing = false
		_steering.set_crossed()
	if _is_reached:
		return
	if _needs_plan or map != _map or map.get_iteration_id() != _iteration:
		_plan(map)
	if _steering and not _is_finished:
		_steer(position, minf(stride, max_speed * get_physics_process_delta_time()))


func _plan(map: NavcoreMap) -> void:
	_map = map
	_iteration = map.get_iteration_id()
	_needs_plan = false
	_steering = NavcoreSteering.plan(map, _position(), target_position, can_jump)
	if not _steering:
		_finish(false)
		return
	var path: PackedVector3Array = _steering.get_path()
	_next = path[0]
	# One that had gone as far as it could goes on if the way has opened.
	_is_finished = _is_finished and path[0].distance_to(path[-1]) < radius
	path_changed.emit()


func _steer(position: Vector3, stride: float) -> void:
	var advice: int = _steering.steer(position, stride)
	if advice == NavcoreSteering.LOST:
		_needs_plan = true
		return
	var passed: Vector3 = _next
	_next = _steering.get_next_position()
	var end: Vector3 = _steering.get_final_position()
	# The target may be near, but behind a wall.
	var is_near: bool = _next.is_equal_approx(end) and _is_near_target(_map.get_closest_point(position))
	if advice == NavcoreSteering.CROSS:
		_cross(_steering.get_link())
	elif advice == NavcoreSteering.ARRIVED or is_near:
		_finish(is_near or _is_near_target(end))
	elif not passed.is_equal_approx(_next):
		waypoint_reached.emit({"position": passed})


func _cross(details: Dictionary) -> void:
	if details.is_empty():
		_needs_plan = true
		return
	_is_crossing = true
	_next = details.link_exit_position
	details.position = details.link_entry_position
	details.owner = instance_from_id(details.owner_id)
	link_reached.emit(details)


func _is_near_target(ground: Vector3) -> bool:
	# Rounding must not make a target unreachable.
	const LEAST: float = 0.01
	var apart: Vector3 = target_position - ground
	var is_on_its_floor: bool = apart.y > 0 and apart.y < region.navigation_mesh.agent_height
	return (apart.slide(Vector3.UP) if is_on_its_floor else apart).length() <= maxf(target_desired_distance, LEAST)
