@abstract
class_name NavcoreChange3D
extends Node3D
## What obstacles, areas and links have in common: each changes a navmesh while it is in the running game.

## While this is false, it has no effect.
@export var enabled: bool = true
## The region to change. The default is the first in the scene.
@export var region: NavcoreRegion3D

var _map: NavcoreMap
var _ids: PackedInt64Array = []
# Everything that decided how it was last put in.
var _state: Array = []


# The values that it must be put in again for, if any of them changes.
@abstract func _settings() -> Array


# Brings `_ids` up to date on `_map`.
@abstract func _put_in() -> void


func _init() -> void:
	# Before the scripts that follow paths.
	process_physics_priority = -1


func _physics_process(_delta: float) -> void:
	if not is_instance_valid(region):
		region = NavcoreRegion3D.find(self)
	var map: NavcoreMap = region.map if region and enabled else null
	if map != _map:
		_take_out()
		_map = map
	if not map:
		return
	var state: Array = [region.global_transform.affine_inverse() * global_transform, _settings()]
	if state != _state:
		_put_in()
		_state = state


func _exit_tree() -> void:
	_take_out()


func _take_out() -> void:
	for id: int in _ids:
		if id:
			_map.remove(id)
	_ids.clear()
	_state = []
