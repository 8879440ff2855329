class_name NavcoreArea3D
extends NavcoreVolume3D
## Makes some ground dearer or cheaper to walk on, such as a swamp or a road.

## What the distance that is walked in it is multiplied by.
@export_range(0.01, 100, 0.01, "or_greater") var travel_cost: float = 1.0


func _settings() -> Array:
	return super() + [travel_cost]


func _add(corners: PackedVector3Array) -> int:
	# Areas of one name share their cost.
	return _map.add_area("cost %s" % travel_cost, corners, height, travel_cost)
