@tool
extends StaticBody3D
## Collides wherever its mesh is drawn.


func _ready() -> void:
	var drawn: MeshInstance3D = $Mesh
	var collision: CollisionShape3D = CollisionShape3D.new()
	collision.shape = drawn.mesh.create_trimesh_shape()
	add_child(collision)
