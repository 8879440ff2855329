class_name NavcoreCharacter3D
extends NavcoreUnit3D
## Moves its parent, a [CharacterBody3D], to a target. The body needs no script.
##
## Set [member NavcoreUnit3D.target_position]. It walks, avoids others, climbs steps, jumps, drops, takes links, and finds
## its way back when it is knocked aside. It has the step, slope, jump and gravity that its [NavcoreMesh] was baked for.

## It should play another animation: [code]walk[/code], [code]turn[/code], [code]rise[/code], [code]fall[/code],
## [code]land[/code], [code]wait[/code], or the [member NavcoreLink3D.action] of a link.
signal hint_changed(hint: String)
## It cannot get to its target, and goes on if that changes. The cause is [code]disconnected[/code], [code]closed[/code]
## by an obstacle, [code]bodies[/code] that stand in the way, [code]stuck[/code] or [code]off_map[/code].
signal blocked(cause: String)

const Stepper: Script = preload("stepper.gd")
## The body may stand on ground that is this many degrees steeper than what is baked.
const SLOPE_MARGIN: float = 5.0

## How near to the target it must come.
@export_range(0, 10, 0.01, "or_greater", "suffix:m") var target_desired_distance: float = 0.0
## Whether it keeps out of the way of others that have this on.
@export var avoidance_enabled: bool = true
## How fast it walks.
@export_range(0.01, 20, 0.01, "or_greater", "suffix:m/s") var max_speed: float = 4.0
## How fast the body turns its -Z axis to the way that it goes. With 0, it is never turned.
@export_range(0, 1440, 1, "or_greater", "radians_as_degrees") var turn_speed: float = 4 * PI

## The animation to play. See [signal hint_changed].
var hint: String = "wait"

var _status: String = "arrived"
var _stepper: Stepper
var _map: NavcoreMap
# The crowd that it is alone in, while avoidance is off.
var _own_crowd: NavcoreCrowd


func _physics_process(delta: float) -> void:
	var body: CharacterBody3D = get_parent() as CharacterBody3D
	if not body:
		push_error("navcore: the parent of %s must be a CharacterBody3D" % name)
		set_physics_process(false)
		return
	var map: NavcoreMap = _find_map()
	if not map:
		return
	var mesh: NavcoreMesh = region.navigation_mesh
	if map != _map:
		_start_on(map, mesh, body)
	var feet: Vector3 = body.global_position + _stepper.feet_offset
	if not _join(region.crowd if avoidance_enabled else _own_crowd, feet, max_speed):
		return
	if _needs_plan and _has_target:
		_crowd.go_to(_unit, target_position, target_desired_distance)
		_status = "moving"
	_needs_plan = false

	var motor: Vector3 = Vector3(maxf(max_speed, mesh.agent_run_speed), mesh.agent_jump_speed, mesh.agent_gravity)
	var velocity: Vector3 = _crowd.control(_unit, motor, feet, _stepper.is_grounded, delta)
	if _crowd.is_in_link(_unit):
		# A ladder or a teleporter may lead through the level.
		body.velocity = velocity
		body.global_position += velocity * delta
	else:
		_stepper.move(velocity, mesh.agent_max_climb, delta)
	if turn_speed and not velocity.slide(Vector3.UP).is_zero_approx():
		body.global_rotation.y = rotate_toward(body.global_rotation.y, atan2(-velocity.x, -velocity.z), turn_speed * delta)
	if _crowd == _own_crowd:
		_own_crowd.update(delta)
	_report()


## Gives up its target. It stands once it is out of any jump or link.
func stop() -> void:
	_has_target = false
	_is_finished = true
	if _unit:
		_crowd.stop(_unit)


func _start_on(map: NavcoreMap, mesh: NavcoreMesh, body: CharacterBody3D) -> void:
	_map = map
	_own_crowd = NavcoreCrowd.on_map(map)
	_stepper = Stepper.new(body)
	body.floor_max_angle = maxf(body.floor_max_angle, deg_to_rad(mesh.agent_max_slope + SLOPE_MARGIN))
	body.floor_constant_speed = true
	var size: Vector3 = _stepper.bounds.size
	var room: Vector3 = Vector3(2 * mesh.agent_radius, mesh.agent_height, 2 * mesh.agent_radius)
	if not size.max(room).is_equal_approx(room):
		push_warning("navcore: the shape of %s is %s, but the navmesh is baked for %s" % [body.name, size, room])


func _report() -> void:
	var new_hint: String = _crowd.get_hint(_unit)
	var status: String = _crowd.get_status(_unit)
	if new_hint != hint:
		hint = new_hint
		hint_changed.emit(hint)
	if not _has_target or _needs_plan or status == _status:
		return
	_status = status
	if status == "moving":
		_is_finished = false
		_is_reached = false
	elif status == "arrived":
		_finish(true)
	else:
		blocked.emit(status)
		if not _needs_plan:
			_finish(false)
