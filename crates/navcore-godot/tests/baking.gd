extends "suite.gd"

const WEST = Vector3(-6, 0, 0)
const EAST = Vector3(6, 0, 0)


func is_blocked(region):
	return not region.map.intersect_ray(WEST, EAST).is_empty()


func test_each_shape_is_in_the_way():
	var cube = BoxMesh.new()
	cube.size = Vector3(2, 4, 2)
	var shapes = [
		made(BoxShape3D.new(), {"size": cube.size}), made(SphereShape3D.new(), {"radius": 1}),
		made(CapsuleShape3D.new(), {"height": 4, "radius": 1}), made(CylinderShape3D.new(), {"height": 4, "radius": 1}),
		cube.create_convex_shape(), cube.create_trimesh_shape(),
	]
	floor_box()
	for shape in shapes:
		var body = solid(shape, Vector3(0, 1, 0))
		var region = baked()
		var hit = region.map.intersect_ray(WEST, EAST)
		expect(hit and hit.position.x > -2 and hit.position.x < -1.45, "%s to stop a ray a radius short: %s" % [shape, hit])
		expect(region.map.is_reachable(WEST, EAST), "a way round it")
		body.free()
		region.free()


func test_a_heightmap_is_ground():
	var heights = PackedFloat32Array()
	for index in 21 * 21:
		heights.append((index % 21) * 0.25)
	solid(made(HeightMapShape3D.new(), {"map_width": 21, "map_depth": 21, "map_data": heights}), Vector3.ZERO)
	var path = baked().map.get_path(Vector3(-6, 1, 0), Vector3(6, 4, 0))
	expect(absf(length_of(path) - Vector2(12, 3).length()) < 0.1, "a straight way up the slope: %s" % path)


func test_an_endless_plane_is_ground():
	solid(WorldBoundaryShape3D.new(), Vector3.ZERO)
	box(Vector3(2, 4, 2), Vector3(0, 2, 0))
	var region = baked()
	expect(is_blocked(region) and length_of(region.map.get_path(WEST, EAST)) < 13, "a way round the box")


func test_csg_is_baked_with_its_holes():
	var level = add(CSGCombiner3D.new(), {"use_collision": true})
	add(CSGBox3D.new(), {"size": Vector3(20, 1, 20), "position": Vector3(0, -0.5, 0)}, level)
	add(CSGBox3D.new(), {"size": Vector3(1, 4, 20), "position": Vector3(0, 2, 0)}, level)
	add(CSGBox3D.new(), {"size": Vector3(2, 3, 2), "position": Vector3(0, 1.5, 8), "operation": CSGShape3D.OPERATION_SUBTRACTION}, level)
	await frames(2)
	var path = baked().map.get_path(WEST, EAST)
	expect(path[-1].distance_to(EAST) < 0.05 and path[1].z > 7.4, "a way through the doorway: %s" % path)


func test_a_gridmap_is_baked():
	var library = MeshLibrary.new()
	library.create_item(0)
	library.set_item_shapes(0, [made(BoxShape3D.new(), {"size": Vector3(2, 2, 2)}), Transform3D()])
	var grid = add(GridMap.new(), {"mesh_library": library})
	for cell in 100:
		grid.set_cell_item(Vector3i(cell % 10 - 5, -1, cell / 10 - 5), 0)
	grid.set_cell_item(Vector3i(0, 0, 0), 0)
	await frames(2)
	var region = baked()
	expect(is_blocked(region) and region.map.is_reachable(WEST, EAST), "a way round the block")


func test_other_layers_and_moving_bodies_are_left_out():
	floor_box()
	box(Vector3(1, 3, 4), Vector3(-3, 1.5, 0)).collision_layer = 2
	box(Vector3(1, 3, 4), Vector3(-1, 1.5, 0), RigidBody3D.new())
	box(Vector3(1, 3, 4), Vector3(1, 1.5, 0), AnimatableBody3D.new())
	box(Vector3(1, 3, 4), Vector3(3, 1.5, 0)).get_child(0).disabled = true
	expect(not is_blocked(baked({"geometry_collision_mask": 1})), "nothing in the way")
	expect(is_blocked(baked({"geometry_collision_mask": 3})), "the wall of layer 2")


func test_a_saved_bake_serves_a_scene_that_is_moved_and_turned():
	floor_box()
	box(Vector3(1, 3, 4), Vector3(0, 1.5, 0))
	var region = baked()
	var before = region.map.get_path(WEST, EAST)
	ResourceSaver.save(region.navigation_mesh, "res://saved.tres")
	region.free()
	scene.transform = Transform3D(Basis(Vector3.UP, 1), Vector3(100, 5, -40))
	region = add(NavcoreRegion3D.new(), {"navigation_mesh": ResourceLoader.load("res://saved.tres", "", ResourceLoader.CACHE_MODE_IGNORE)})
	var after = region.map.get_path(scene.transform * WEST, scene.transform * EAST)
	expect(after[0].distance_to(scene.transform * WEST) < 0.01 and absf(length_of(after) - length_of(before)) < 0.01, "the same path")


func test_a_bake_on_a_thread_reports_and_can_be_cancelled():
	box(Vector3(300, 1, 300), Vector3(0, -0.5, 0))
	var region = add(NavcoreRegion3D.new())
	region.bake_navigation_mesh()
	expect(region.is_baking(), "it to be baking")
	region.cancel_bake()
	await frames(5)
	expect(not region.is_baking() and not region.map, "no map after a cancel")
	var areas = [0]
	region.bake_progressed.connect(func(_stage, area): areas.append(area))
	region.bake_navigation_mesh()
	await region.bake_finished
	expect(region.map and areas.max() > 0, "a map, and progress on the way")


func test_a_wall_that_is_blown_up_is_rebaked():
	floor_box()
	var walls = [box(Vector3(1, 3, 20), Vector3(-2, 1.5, 0)), box(Vector3(1, 3, 20), Vector3(2, 1.5, 0))]
	var region = baked()
	expect(not region.map.is_reachable(WEST, EAST, true), "no way at first")
	for wall in walls:
		wall.queue_free()
		region.rebake(AABB(wall.position - Vector3(0.5, 1.5, 10), Vector3(1, 3, 20)))
	await region.bake_finished
	expect(not is_blocked(region), "a straight way")


func test_warnings_are_the_nodes():
	box(Vector3(100, 50, 3), Vector3.ZERO)
	var region = add(NavcoreRegion3D.new())
	expect("Press Bake" in region._get_configuration_warnings()[0], "a call to bake")
	region.bake_navigation_mesh(false)
	expect(region.map and "on its side" in "".join(region._get_configuration_warnings()), "the bake's hint: %s" % region._get_configuration_warnings())


func test_a_wrong_call_gives_an_error_with_its_cause():
	baked()
	expect_error("no static collision")
	floor_box()
	baked({"agent_radius": -1})
	expect_error("radius")
	baked({"seeds": PackedVector3Array([Vector3(90, 0, 0)])})
	expect_error("seed (90, 0, 0)")
	var region = baked()
	expect(region.map.get_path(Vector3(NAN, 0, 0), EAST).is_empty(), "no path")
	expect_error("get_path")
	region.map.remove(99)
	expect_error("99 is not the id")
	region.map.add_obstacle([WEST], 1)
	expect_error("add_obstacle")
	region.map.apply_patch([1, 2, 3])
	expect_error("apply_patch")
	region.map.set_global_transform(Transform3D().scaled(Vector3.ONE * 2))
	expect_error("not tilted or scaled")
	region.crowd.stop(0)
	expect_error("NavcoreCrowd.stop")
	expect("give a NavcoreMesh" in NavcoreBake.start(scene, [0], [0]).finish().error, "the settings to be refused")
	region.navigation_mesh.data = region.navigation_mesh.data.slice(0, 100)
	expect_error("NavcoreMap.open")
	add(NavcoreCharacter3D.new())
	await frames(2)
	expect_error("must be a CharacterBody3D")
