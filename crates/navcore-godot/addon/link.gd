class_name NavcoreLink3D
extends NavcoreChange3D
## Joins two places by a way that is not a walk or a jump, such as a ladder or a teleporter.

## Where it is entered, in the node's space. That must be on the navmesh.
@export var start_position: Vector3 = Vector3.ZERO
## Where it comes out.
@export var end_position: Vector3 = Vector3.ZERO
## Whether it can be taken from the end to the start too.
@export var bidirectional: bool = true
## What is added to its cost, as a distance.
@export var enter_cost: float = 0.0
## What its length is multiplied by, to give its cost.
@export var travel_cost: float = 1.0
## What crossing it is called. A character gives this as its hint.
@export var action: String = "link"


## [member start_position] in global space.
func get_global_start_position() -> Vector3:
	return to_global(start_position)


## [member end_position] in global space.
func get_global_end_position() -> Vector3:
	return to_global(end_position)


## Sets [member start_position] from a point in global space.
func set_global_start_position(point: Vector3) -> void:
	start_position = to_local(point)


## Sets [member end_position] from a point in global space.
func set_global_end_position(point: Vector3) -> void:
	end_position = to_local(point)


func _settings() -> Array:
	return [start_position, end_position, bidirectional, enter_cost, travel_cost, action]


func _put_in() -> void:
	_take_out()
	var start: Vector3 = get_global_start_position()
	var end: Vector3 = get_global_end_position()
	var cost: float = enter_cost + travel_cost * start.distance_to(end)
	_ids.append(_map.add_link(action, start, end, bidirectional, cost, get_instance_id()))
