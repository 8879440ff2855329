@tool
class_name NavcoreMesh
extends Resource
## A baked navmesh, with the body that it is baked for.
##
## Give it to a [NavcoreRegion3D], and press Bake there. It is saved with the scene, or in a file of its own.

@export_group("Agent", "agent_")
## Make a character's collision shape a little thinner than this.
@export_range(0.01, 5, 0.01, "or_greater", "suffix:m") var agent_radius: float = 0.5
## Make a character's collision shape a little shorter than this.
@export_range(0.01, 5, 0.01, "or_greater", "suffix:m") var agent_height: float = 2.0
## The highest step that it walks up or down.
@export_range(0, 2, 0.01, "or_greater", "suffix:m") var agent_max_climb: float = 0.4
## The steepest ground that it walks on.
@export_range(0, 89, 0.1, "degrees") var agent_max_slope: float = 45.0
## The furthest that it drops.
@export_range(0, 10, 0.01, "or_greater", "suffix:m") var agent_max_drop: float = 3.0
## Its level speed in a jump. Only the jumps that it can make are baked.
@export_range(0.01, 20, 0.01, "or_greater", "suffix:m/s") var agent_run_speed: float = 5.0
## Its upward speed at a take-off. With 0, it never jumps.
@export_range(0, 20, 0.01, "or_greater", "suffix:m/s") var agent_jump_speed: float = 5.5
## What pulls it down.
@export_range(0.01, 50, 0.01, "or_greater", "suffix:m/s²") var agent_gravity: float = ProjectSettings.get_setting("physics/3d/default_gravity")

@export_group("Level")
## The physics layers that are baked.
@export_flags_3d_physics var geometry_collision_mask: int = 0xFFFFFFFF
## Points on the ground, in the region's space. Only what they and links lead to is baked. With none, all the ground is.
@export var seeds: PackedVector3Array = PackedVector3Array()
## The spacing of the bake's grid. With 0, it is half the agent's radius.
@export_range(0, 1, 0.001, "or_greater", "suffix:m") var cell_size: float = 0.0

## What the last bake made: the bytes of a [code].nav[/code] file.
@export_storage var data: PackedByteArray = PackedByteArray():
	set(value):
		data = value
		emit_changed()
## What looked wrong in the last bake.
@export_storage var warnings: PackedStringArray = PackedStringArray()
