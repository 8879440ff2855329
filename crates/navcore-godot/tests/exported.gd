extends SceneTree
## Run from an exported pack, which holds the bake that `baking.gd` saved.


func _initialize():
	var region = NavcoreRegion3D.new()
	region.navigation_mesh = load("res://saved.tres")
	var path = region.map.get_path(Vector3(-6, 0, 0), Vector3(6, 0, 0))
	region.free()
	print("the exported pack gives a path of %d corners" % path.size())
	quit(0 if path.size() > 2 else 1)
