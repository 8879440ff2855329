//! A page runs errands, and each has something in the way.

use navcore::Volume;

use crate::Result;
use crate::unit::Unit;
use crate::world::World;

const COURTYARD: [f32; 3] = [-8.0, 0.0, -5.0];
const BRIDGE: [f32; 3] = [15.0, 4.0, -10.0];
const PINNACLE: [f32; 3] = [26.0, 4.0, -18.0];
const GALLERY: [f32; 3] = [-19.5, 12.0, -2.0];
const ARMOURY: [f32; 3] = [2.5, 0.0, -22.5];
const LANE: [f32; 3] = [-10.0, 0.0, 8.5];
/// The gate shuts when the page passes this Z, a few strides short of it.
const NEAR_GATE: f32 = 0.0;
const GATEWAY: [f32; 3] = [-10.0, 0.0, 2.8];
/// In metres. It stands across the gateway, and leaves no room on either side.
const CART: [f32; 2] = [2.4, 1.2];
const CART_HEIGHT: f32 = 1.5;

pub(super) fn gap(world: &mut World) -> Result<()> {
    run(world, BRIDGE, PINNACLE)
}

pub(super) fn lift(world: &mut World) -> Result<()> {
    run(world, COURTYARD, GALLERY)
}

pub(super) fn door(world: &mut World) -> Result<()> {
    run(world, COURTYARD, ARMOURY)
}

pub(super) fn gate(world: &mut World) -> Result<()> {
    let mut page = send(world, COURTYARD, LANE)?;
    play_until(world, &mut page, |page| page.pose().position[2] > NEAR_GATE)?;
    world.filter.close(&world.maps[0], "gate")?;
    world.say("the gate shuts");
    play_until(world, &mut page, Unit::has_arrived)
}

pub(super) fn cart(world: &mut World) -> Result<()> {
    let mut page = send(world, COURTYARD, LANE)?;
    play_until(world, &mut page, |page| page.pose().position[2] > NEAR_GATE)?;
    let cart = world.maps.add_obstacle(&Volume::cuboid(GATEWAY, [1.0, 0.0, 0.0], CART, CART_HEIGHT))?;
    world.say("a cart loses a wheel in the gateway");
    play_until(world, &mut page, Unit::has_arrived)?;
    world.maps.remove(cart)?;
    world.say("the cart is hauled away");
    page.send_to(world, COURTYARD)?;
    play_until(world, &mut page, Unit::has_arrived)
}

fn run(world: &mut World, from: [f32; 3], to: [f32; 3]) -> Result<()> {
    let mut page = send(world, from, to)?;
    play_until(world, &mut page, Unit::has_arrived)
}

fn send(world: &mut World, from: [f32; 3], to: [f32; 3]) -> Result<Unit> {
    let mut page = Unit::new("the page", world, from)?;
    page.send_to(world, to)?;
    Ok(page)
}

fn play_until(world: &mut World, page: &mut Unit, is_over: impl Fn(&Unit) -> bool) -> Result<()> {
    while !is_over(page) {
        world.tick()?;
        page.update(world)?;
    }
    Ok(())
}
