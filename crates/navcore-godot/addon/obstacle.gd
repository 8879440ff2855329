class_name NavcoreObstacle3D
extends NavcoreVolume3D
## Carves a solid out of the navmesh at once, such as a crate or a shut door. It may move.
##
## Paths keep the agent's radius from it. A body that has one as a child is left out of the bake.


func _add(corners: PackedVector3Array) -> int:
	return _map.add_obstacle(corners, height)
