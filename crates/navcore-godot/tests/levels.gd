extends "suite.gd"
## Real levels, beside Godot's own navigation. LEVELS is their folder, with its `levels.json`.
##
## Both sides bake all the ground from the same triangles, with the same body and cell. Godot gets its quickest
## partitioner. Its character is moved by our stepper, so that it climbs steps too.

const Stepper = preload("res://addons/navcore/stepper.gd")
const TRIPS = 200
const LEAST_COMPLETED = 0.99
const SPEED = 5.0
const STUCK_FRAMES = 300
const ROUNDS = 5
## A capsule is this much thinner than the agent, all round.
const SKIN = 0.02

var level
var region
var peer_mesh


func test_dungeon():
	await compare("dungeon")


func test_oa_dm1():
	await compare("oa_dm1")


func test_oa_shouse():
	await compare("oa_shouse")


func compare(name):
	var folder = OS.get_environment("LEVELS")
	level = JSON.parse_string(FileAccess.get_file_as_string(folder.path_join("levels.json"))).filter(func(it): return it.name == name)[0]
	solid(made(ConcavePolygonShape3D.new(), {"backface_collision": true, "data": faces(folder.path_join(level.file))}), Vector3.ZERO)
	var body = {"agent_radius": level.agent.radius, "agent_height": level.agent.height, "agent_max_climb": level.agent.step, "cell_size": level.agent.radius / 2}

	# Godot bakes no jumps, so the two are timed without them.
	region = baked(body.merged({"agent_jump_speed": 0, "agent_max_drop": 0}))
	peer_mesh = made(NavigationMesh.new(), body.merged({"cell_height": level.agent.step / 4, "sample_partition_type": NavigationMesh.SAMPLE_PARTITION_MONOTONE}))
	var triangles = NavcoreRegion3D.Level.gather(scene, region, 1)
	var bakes = race(
		func(): NavcoreBake.start(region.navigation_mesh, triangles.get_vertices(), triangles.get_indices()).finish(),
		func(): NavigationServer3D.bake_from_source_geometry_data(peer_mesh, triangles))
	var peer_map = scene.get_world_3d().navigation_map
	NavigationServer3D.map_set_cell_size(peer_map, peer_mesh.cell_size)
	NavigationServer3D.map_set_cell_height(peer_map, peer_mesh.cell_height)
	NavigationServer3D.map_set_use_edge_connections(peer_map, false)
	var peer_region = add(NavigationRegion3D.new(), {"navigation_mesh": peer_mesh})
	# Godot builds its map on a thread, and until then answers from the last level.
	while not NavigationServer3D.map_get_iteration_id(peer_map) or NavigationServer3D.map_get_closest_point_owner(peer_map, Vector3.ZERO) != peer_region.get_rid():
		await physics_frame
	region.free()

	var seeds = PackedVector3Array(level.seeds.map(func(at): return Vector3(at[0], at[1], at[2])))
	region = baked(body.merged({"seeds": seeds}))
	var map = region.map
	var peer_reaches = func(trip):
		var path = NavigationServer3D.map_get_path(peer_map, trip[0], trip[1], true)
		return path and path[-1].distance_to(trip[1]) < 1
	var walks = trips(func(trip): return map.is_reachable(trip[0], trip[1]) and peer_reaches.call(trip))
	var queries = race(
		func(): for trip in walks: map.get_path(trip[0], trip[1]),
		func(): for trip in walks: NavigationServer3D.map_get_path(peer_map, trip[0], trip[1], true))
	print("  bake: %.1f ms against %.1f, %.2f times as fast" % [bakes[0] / 1e3, bakes[1] / 1e3, bakes[1] / bakes[0]])
	print("  query: %.2f µs against %.2f, %.1f times as fast" % [queries[0] / TRIPS, queries[1] / TRIPS, queries[1] / queries[0]])

	var leaps = trips(func(trip): return map.is_reachable(trip[0], trip[1], true) and map.get_path(trip[0], trip[1], true) != map.get_path(trip[0], trip[1]))
	var completed = await ours(leaps)
	print("  trips with jumps that our character completes: %d of %d" % [completed, TRIPS])
	expect(completed >= LEAST_COMPLETED * TRIPS, "99% of the trips")
	if OS.get_environment("PEER"):
		print("  those that Godot's completes: %d" % await theirs(leaps))
		print("  walks that both can plan: ours completes %d, and Godot's %d" % [await ours(walks), await theirs(walks)])


func faces(path):
	var vertices = []
	var corners = PackedVector3Array()
	for line in FileAccess.get_file_as_string(path).split("\n"):
		var words = line.strip_edges().split(" ", false)
		if line.begins_with("v "):
			vertices.append(Vector3(float(words[1]), float(words[2]), float(words[3])) * level.scale)
		for last in range(3, words.size() if line.begins_with("f ") else 0):
			for word in [words[1], words[last], words[last - 1]]:
				corners.append(vertices[int(word.get_slice("/", 0)) - 1])
	return corners


## The best time of each, in microseconds. They take turns.
func race(first, second):
	var best = [INF, INF]
	for turn in 2 * ROUNDS:
		var began = Time.get_ticks_usec()
		[first, second][turn % 2].call()
		best[turn % 2] = minf(best[turn % 2], Time.get_ticks_usec() - began)
	return best


## Seeded pairs of places, spread evenly over the ground.
func trips(is_wanted):
	var random = RandomNumberGenerator.new()
	random.seed = 1
	var ground = region.map.get_drawing().ground
	var areas = PackedFloat32Array()
	for first in range(0, ground.size(), 3):
		areas.append((ground[first + 1] - ground[first]).cross(ground[first + 2] - ground[first]).length())
	var place = func():
		var first = 3 * random.rand_weighted(areas)
		var side = ground[first + 1].lerp(ground[first + 2], random.randf())
		return region.map.get_closest_point(ground[first].lerp(side, sqrt(random.randf())))
	var found = []
	while found.size() < TRIPS:
		var trip = [place.call(), place.call()]
		if is_wanted.call(trip):
			found.append(trip)
	return found


func body_for(trip):
	return capsule(trip[0] + Vector3.UP * 0.05, level.agent.radius - SKIN, level.agent.height - 2 * SKIN)


## Runs every trip at once. Each has three times as long as it needs, and ten seconds more, unless it stops getting anywhere.
func run(all, bodies, each_frame):
	var limits = all.map(func(trip): return 60 * (10 + 3 * length_of(region.map.get_path(trip[0], trip[1], true)) / SPEED))
	var going = range(all.size())
	var earlier = bodies.map(func(body): return body.position)
	var completed = 0
	var frame = 0
	while going:
		await physics_frame
		frame += 1
		for index in going.duplicate():
			each_frame.call(index)
			var apart = bodies[index].position - all[index][1]
			var is_there = Vector2(apart.x, apart.z).length() < level.agent.radius and absf(apart.y) < 2 * level.agent.step
			var is_stuck = false
			if frame % STUCK_FRAMES == 0:
				is_stuck = (bodies[index].position - earlier[index]).slide(Vector3.UP).length() < level.agent.radius
				earlier[index] = bodies[index].position
			if is_there or is_stuck or frame > limits[index]:
				completed += int(is_there)
				if not is_there and bodies[index].get_child(-1) is NavcoreCharacter3D:
					print("  %s to %s ended at %s" % [all[index][0], all[index][1], bodies[index].position])
				going.erase(index)
				bodies[index].free()
	return completed


func ours(all):
	var bodies = all.map(body_for)
	for index in all.size():
		add(NavcoreCharacter3D.new(), {"avoidance_enabled": false, "max_speed": SPEED, "target_position": all[index][1]}, bodies[index])
	return await run(all, bodies, func(_index): pass)


func theirs(all):
	var bodies = all.map(body_for)
	var steppers = bodies.map(func(body): return Stepper.new(body))
	for index in all.size():
		bodies[index].floor_max_angle = deg_to_rad(50)
		var near = {"path_desired_distance": level.agent.step, "target_desired_distance": 0.1, "path_height_offset": 2 * peer_mesh.cell_height}
		add(NavigationAgent3D.new(), near, bodies[index]).target_position = all[index][1]
	return await run(all, bodies, func(index):
		var body = bodies[index]
		var agent = body.get_child(-1)
		var next = all[index][1] if agent.is_navigation_finished() else agent.get_next_path_position()
		var fall = (0.0 if steppers[index].is_grounded else body.velocity.y) - 9.8 / 60
		var walk = (next - body.position).slide(Vector3.UP).normalized() * SPEED
		steppers[index].move(walk + Vector3.UP * fall, level.agent.step, 1.0 / 60))
