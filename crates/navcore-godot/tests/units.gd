extends "suite.gd"

const WEST = Vector3(-6, 0, 0)
const EAST = Vector3(6, 0, 0)


func agent_at(at, properties = {}):
	var body = preload("mover.gd").new()
	var agent = add(NavcoreAgent3D.new(), properties.merged({"name": "Agent"}), body)
	capsule(at, 0.48, 1.96, body)
	return agent


func character_at(at):
	return add(NavcoreCharacter3D.new(), {}, capsule(at))


## The names of some signals, as they come.
func heard(node, signals):
	var names = []
	for name in signals:
		node.connect(name, func(..._arguments): names.append(name))
	return names


func arrives(unit, goal, seconds = 15):
	unit.target_position = goal
	return await within(seconds, unit.is_target_reached) and unit.distance_to_target() < 0.6


func test_a_script_for_godots_agent_goes_round_a_wall():
	floor_box()
	box(Vector3(1, 3, 10), Vector3(0, 1.5, 0))
	baked()
	var agent = agent_at(WEST)
	var names = heard(agent, ["path_changed", "waypoint_reached", "target_reached", "navigation_finished"])
	expect(await arrives(agent, EAST), "it to arrive: %s" % agent.get_parent().position)
	expect(names[0] == "path_changed" and "waypoint_reached" in names, "signals on the way: %s" % [names])
	expect(names.slice(-2) == ["target_reached", "navigation_finished"], "signals at the end: %s" % [names])


func test_an_agent_waits_at_a_door_and_goes_on_when_it_opens():
	floor_box()
	baked()
	var outline = PackedVector3Array([Vector3(0, 0, -11), Vector3(1, 0, -11), Vector3(1, 0, 11), Vector3(0, 0, 11)])
	var door = add(NavcoreObstacle3D.new(), {"vertices": outline})
	var agent = agent_at(WEST)
	expect(not await arrives(agent, EAST, 4) and agent.is_navigation_finished() and not agent.is_target_reachable(), "it to give up")
	expect(absf(agent.get_parent().position.x + 0.5) < 0.4, "it to be at the door")
	door.enabled = false
	expect(await within(4, agent.is_target_reached), "it to go on")


func test_agents_that_meet_keep_apart():
	floor_box()
	baked()
	var pair = [agent_at(WEST, {"avoidance_enabled": true}), agent_at(EAST, {"avoidance_enabled": true})]
	pair[0].target_position = EAST
	pair[1].target_position = WEST
	var nearest = INF
	for _frame in 400:
		await physics_frame
		nearest = minf(nearest, pair[0].get_parent().position.distance_to(pair[1].get_parent().position))
	expect(nearest > 0.9 and pair.all(func(agent): return agent.is_target_reached()), "both to pass, but they came within %s" % nearest)


func test_a_link_is_taken_by_an_agent_and_a_character():
	floor_box()
	box(Vector3(4, 6, 4), Vector3(6, 3, 0))
	baked()
	var link = add(NavcoreLink3D.new(), {"start_position": Vector3(3, 0, 0), "end_position": Vector3(5, 6, 0), "action": "ladder"})
	var agent = agent_at(WEST)
	agent.link_reached.connect(func(details):
		expect(details.owner == link, "the link's node")
		agent.get_parent().position = details.link_exit_position)
	expect(await arrives(agent, Vector3(7, 6, 0)), "the agent on top")
	var character = character_at(WEST)
	var hints = []
	character.hint_changed.connect(hints.append)
	expect(await arrives(character, Vector3(7, 6, 1)) and "ladder" in hints, "the character on top: %s" % [hints])


func test_areas_and_obstacles_change_paths_while_they_are_there():
	floor_box()
	var map = baked().map
	var swamp = add(NavcoreArea3D.new(), {"radius": 3, "travel_cost": 10})
	await frames(2)
	expect(length_of(map.get_path(WEST, EAST)) > 13 and map.intersect_ray(WEST, EAST).is_empty(), "a way round the swamp")
	swamp.travel_cost = 1
	var bend = PackedVector3Array([Vector3(0, 0, -2), Vector3(3, 0, -2), Vector3(3, 0, -1), Vector3(1, 0, -1), Vector3(1, 0, 2), Vector3(0, 0, 2)])
	var crate = add(NavcoreObstacle3D.new(), {"vertices": bend, "position": Vector3(0, 0, 6)})
	await frames(2)
	expect(length_of(map.get_path(WEST, EAST)) < 12.01, "a straight way")
	crate.position = Vector3.ZERO
	await frames(2)
	expect(absf(map.intersect_ray(WEST, EAST).position.x + 0.5) < 0.1, "the crate in the way")
	crate.free()
	expect(map.intersect_ray(WEST, EAST).is_empty(), "the crate gone")


func test_a_character_walks_up_and_down_stairs():
	floor_box()
	for step in 6:
		box(Vector3(6 - step * 0.4, 0.38, 20), Vector3(7 + step * 0.2, 0.19 + step * 0.38, 0))
	baked({"agent_jump_speed": 0, "agent_max_drop": 0})
	var character = character_at(Vector3.ZERO)
	var hints = []
	character.hint_changed.connect(hints.append)
	expect(await arrives(character, Vector3(9, 2.28, 1), 4), "it on top: %s" % character.get_parent().position)
	expect(await arrives(character, Vector3.ZERO, 4), "it back down")
	expect("walk" in hints and "fall" not in hints, "only walking: %s" % [hints])


func test_a_character_jumps_a_gap_and_drops():
	floor_box()
	box(Vector3(4, 1, 4), Vector3(13.5, 0.3, 0))
	box(Vector3(6, 1, 6), Vector3(18, -2.5, 0))
	baked()
	var character = character_at(EAST)
	var hints = []
	character.hint_changed.connect(hints.append)
	expect(await arrives(character, Vector3(19, -2, 0)), "it to arrive: %s" % character.get_parent().position)
	expect("rise" in hints and hints.count("fall") >= 2, "a jump and a drop: %s" % [hints])


func test_a_character_that_is_knocked_off_a_ledge_climbs_back():
	floor_box()
	box(Vector3(16, 0.9, 2), Vector3(0, 0.45, 0))
	baked()
	var character = character_at(WEST + Vector3.UP * 0.9)
	character.target_position = EAST + Vector3.UP * 0.9
	await frames(30)
	character.get_parent().position.z += 3
	expect(await within(10, character.is_target_reached) and character.distance_to_target() < 0.5, "it to arrive")


func test_a_character_says_why_it_is_blocked():
	floor_box()
	box(Vector3(4, 6, 4), Vector3(6, 3, 0))
	baked()
	var character = character_at(WEST)
	var causes = []
	character.blocked.connect(causes.append)
	expect(not await arrives(character, Vector3(6, 6, 0), 6) and causes == ["disconnected"], "one cause: %s" % [causes])


func test_a_character_follows_a_target_that_is_set_in_every_frame():
	floor_box()
	var region = baked()
	var character = character_at(WEST)
	character.target_desired_distance = 1
	for frame in 300:
		character.target_position = Vector3(6, 0, frame / 100.0)
		if frame == 60:
			region.bake_navigation_mesh(false)
		await physics_frame
	expect(character.distance_to_target() < 1.5, "it to keep up, through a new bake")


func test_the_manuals_first_scene():
	add(CSGBox3D.new(), {"size": Vector3(20, 1, 20), "use_collision": true})
	add(CSGBox3D.new(), {"size": Vector3(1, 4, 8), "position": Vector3(4, 2, 0), "use_collision": true})
	await frames(2)
	baked()
	# Its origin is in the middle of its capsule, as the editor leaves it, and it starts in the air.
	var body = solid(made(CapsuleShape3D.new(), {"radius": 0.48, "height": 1.96}), Vector3(0, 2, 0), CharacterBody3D.new())
	var character = add(NavcoreCharacter3D.new(), {"target_position": Vector3(8, 0.5, 0)}, body)
	expect(await within(8, character.is_target_reached) and body.position.distance_to(Vector3(8, 1.48, 0)) < 0.3, "it to arrive: %s" % body.position)


func test_a_character_that_is_put_elsewhere_goes_on_from_there():
	floor_box()
	box(Vector3(1, 3, 14), Vector3(0, 1.5, 0))
	baked()
	var character = character_at(WEST)
	character.target_position = EAST
	await frames(20)
	character.get_parent().position = Vector3(3, 0, 5)
	expect(await within(3, character.is_target_reached) and character.distance_to_target() < 0.5, "it to arrive")
