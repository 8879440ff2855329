extends RefCounted
## Moves a [CharacterBody3D] up and down steps, which [method CharacterBody3D.move_and_slide] cannot do.
##
## A capsule goes over a step's edge bit by bit. Godot takes that edge for a wall, so here it counts as floor.

## What Godot's contacts may be out by, in metres.
const SLACK: float = 0.03
## A move that gets less than this share of the way is tried again from a step higher.
const HELD_UP: float = 0.95
## How many walls a raised move slides along.
const SLIDES: int = 3

## Whether it is on the floor, or on the edge of a step.
var is_grounded: bool = true
## From the body's origin down to the bottom of its shapes.
var feet_offset: Vector3 = Vector3.ZERO
## The box round the body's shapes, in its own space.
var bounds: AABB

var _body: CharacterBody3D
# How far above its feet the point that it rests on is.
var _support: float = 0.0
var _hit: KinematicCollision3D = KinematicCollision3D.new()


func _init(body: CharacterBody3D) -> void:
	_body = body
	for owner_id: int in body.get_shape_owners():
		for index: int in 0 if body.is_shape_owner_disabled(owner_id) else body.shape_owner_get_shape_count(owner_id):
			var shape: Shape3D = body.shape_owner_get_shape(owner_id, index)
			var box: AABB = body.shape_owner_get_transform(owner_id) * shape.get_debug_mesh().get_aabb()
			bounds = bounds.merge(box) if bounds.has_volume() else box
	feet_offset = Vector3.UP * bounds.position.y


## Moves the body for one physics frame.
func move(velocity: Vector3, step: float, delta: float) -> void:
	var start: Transform3D = _body.global_transform
	var walks: bool = is_grounded and velocity.y <= 0
	var motion: Vector3 = velocity.slide(Vector3.UP) * delta
	var highest: float = start.origin.y + feet_offset.y + _support + step + SLACK
	var rests_on_edge: bool = walks and not _body.is_on_floor()
	_body.velocity = velocity
	if not rests_on_edge:
		_body.move_and_slide()
	var gained: float = (_body.global_position - start.origin).dot(motion)
	var is_held_up: bool = gained < HELD_UP * motion.length_squared()
	if walks and is_held_up and _step_over(start, motion, highest, step, gained):
		_body.velocity = velocity.slide(Vector3.UP)
		return
	if rests_on_edge:
		if not motion and _settle(start, step, highest):
			return
		_body.move_and_slide()
	is_grounded = _body.is_on_floor()
	if is_grounded:
		_support = bounds.size.x / 2 * (1 - _body.get_floor_normal().y)
	elif velocity.y <= 0:
		_settle(_body.global_transform, step if walks else SLACK, highest if walks else INF)


# Tries the move as up, along and down. It returns whether that was better.
func _step_over(start: Transform3D, motion: Vector3, highest: float, step: float, gained: float) -> bool:
	var lift: Vector3 = Vector3.UP * (highest - start.origin.y - feet_offset.y)
	if _body.test_move(start, lift, _hit, _body.safe_margin):
		lift = _hit.get_travel()
	var place: Transform3D = start.translated(lift)
	var left: Vector3 = motion
	for _slide: int in SLIDES:
		if not _body.test_move(place, left, _hit, _body.safe_margin):
			place.origin += left
			break
		place.origin += _hit.get_travel()
		left = _hit.get_remainder().slide(_hit.get_normal())
	return (place.origin - start.origin).dot(motion) > gained and _settle(place, lift.y + step, highest)


# Lowers the body from a place onto floor that is no higher than `highest`. It returns whether there is any.
func _settle(place: Transform3D, depth: float, highest: float) -> bool:
	if not _body.test_move(place, Vector3.DOWN * (depth + SLACK), _hit, _body.safe_margin):
		return false
	var contact: Vector3 = _hit.get_position()
	var normal: Vector3 = _hit.get_normal()
	if contact.y > highest or not (_is_floor(normal) or _is_edge_of_floor(contact, normal)):
		return false
	_body.global_position = place.origin + _hit.get_travel()
	_body.apply_floor_snap()
	_support = maxf(contact.y - _body.global_position.y - feet_offset.y, 0)
	is_grounded = true
	return true


func _is_floor(normal: Vector3) -> bool:
	return normal.y >= cos(_body.floor_max_angle)


func _is_edge_of_floor(contact: Vector3, normal: Vector3) -> bool:
	var beyond: Vector3 = contact - normal.slide(Vector3.UP).normalized() * SLACK
	var reach: Vector3 = Vector3.UP * 2 * SLACK
	var ray: PhysicsRayQueryParameters3D = PhysicsRayQueryParameters3D.create(beyond + reach, beyond - reach, _body.collision_mask, [_body.get_rid()])
	var floor_hit: Dictionary = _body.get_world_3d().direct_space_state.intersect_ray(ray)
	return not floor_hit.is_empty() and _is_floor(floor_hit.normal)
