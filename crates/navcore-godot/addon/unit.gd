@abstract
class_name NavcoreUnit3D
extends Node
## What agents and characters have in common: a region, a target, and a place in a crowd. Its parent is its body.

## It has come as near to the ground at its target as it was asked to.
signal target_reached
## It has gone as far as it can, whether or not that is the target.
signal navigation_finished

## The highest priority that a crowd has.
const MOST_PRIORITY: int = 8

## The region to walk on. The default is the first in the scene.
@export var region: NavcoreRegion3D
## How far others that avoid it keep from its middle.
@export_range(0.01, 5, 0.01, "or_greater", "suffix:m") var radius: float = 0.5
## One with a lower priority does most of the giving way.
@export_range(0, 1, 0.01) var avoidance_priority: float = 1.0

## Where to go, in global space. It may be set in every frame.
var target_position: Vector3 = Vector3.ZERO:
	set(value):
		if not value.is_finite():
			push_error("navcore: the target of %s is not finite" % name)
			return
		target_position = value
		_has_target = true
		_is_finished = false
		_is_reached = false
		_needs_plan = true

var _has_target: bool = false
var _is_finished: bool = true
var _is_reached: bool = false
var _needs_plan: bool = false
var _crowd: NavcoreCrowd
var _unit: int = 0


func _notification(what: int) -> void:
	if what == NOTIFICATION_EXIT_TREE:
		_leave()


## The same as setting [member target_position].
func set_target_position(point: Vector3) -> void:
	target_position = point


## The same as reading [member target_position].
func get_target_position() -> Vector3:
	return target_position


## Whether it has no target, or has gone as far towards it as it can.
func is_navigation_finished() -> bool:
	return _is_finished


## Whether it has come to its target.
func is_target_reached() -> bool:
	return _is_reached


## How far its body is from the target, in a straight line.
func distance_to_target() -> float:
	return _position().distance_to(target_position)


func _position() -> Vector3:
	var body: Node3D = get_parent() as Node3D
	return body.global_position if body else Vector3.ZERO


# It is null until the region has a navmesh.
func _find_map() -> NavcoreMap:
	if not is_inside_tree() or get_parent() is not Node3D:
		push_error("navcore: %s must be the child of a Node3D in the scene tree" % name)
		return null
	if not is_instance_valid(region):
		region = NavcoreRegion3D.find(self)
	if not region and _has_target:
		push_error("navcore: %s has a target, but the scene has no NavcoreRegion3D" % name)
		_has_target = false
		_is_finished = true
	return region.map if region else null


# Returns whether it is in that crowd.
func _join(crowd: NavcoreCrowd, feet: Vector3, speed: float) -> bool:
	if crowd != _crowd:
		_leave()
		_crowd = crowd
		_unit = crowd.add(feet, radius, speed)
		_needs_plan = true
	if _unit:
		crowd.set_body(_unit, radius, speed, roundi(clampf(avoidance_priority, 0, 1) * MOST_PRIORITY))
	return _unit != 0


func _leave() -> void:
	if _unit:
		_crowd.remove(_unit)
	_crowd = null
	_unit = 0


func _finish(is_reached: bool) -> void:
	_is_finished = true
	_is_reached = is_reached
	if is_reached:
		target_reached.emit()
	# That signal may have given it another target.
	if _is_finished:
		navigation_finished.emit()
