//! What a picture shows: sectors from the lowest to the highest, their portals, and a path over them all.

use navcore::{Leg, Map, Portal, Sector, Up};

use super::canvas::{Canvas, Colour};
use super::view::{Extent, View};
use crate::values::Point;

const BACKGROUND: Colour = [24, 27, 34];
const SECTOR_EDGE: Colour = [8, 10, 14];
const PORTAL: Colour = [240, 244, 250];
/// A jump or a drop, and any part of a path that is not walked.
const LEAP: Colour = [255, 140, 26];
const CUSTOM_PORTAL: Colour = [70, 235, 255];
const AREA: Colour = [205, 95, 235];
/// An area or a custom portal that the path may not use.
const CLOSED: Colour = [150, 20, 30];
const PATH: Colour = [235, 40, 70];
const START: Colour = [60, 230, 110];
/// From the lowest ground to the highest. It grows lighter all the way, so it reads without colour too.
const HEIGHT_TINTS: [Colour; 4] = [[62, 92, 158], [50, 142, 156], [108, 176, 116], [212, 196, 112]];
/// The tint changes in this many steps, which show on hills and ramps as contours.
const TINT_BANDS: f32 = 24.0;
/// Neighbours at one height differ a little in brightness, so that each one's shape stands out.
const SHADES: [f32; 5] = [1.0, 0.95, 1.025, 0.975, 1.05];

/// Ground that varies by less than this many body heights is not spread over all the tints.
const LEAST_TINT_RANGE: f32 = 1.0;
/// Lines are this share of the body's radius wide, so they thin out on a large map, within the limits below.
const LINE_WIDTH_IN_RADII: f32 = 0.25;
const LINE_WIDTH_LIMITS_PIXELS: [f32; 2] = [0.4, 1.6];
const CUSTOM_PORTAL_PIXELS: f32 = 3.0;
const CUSTOM_PORTAL_BORDER_PIXELS: f32 = 1.0;
const PATH_WIDTH_PIXELS: f32 = 3.0;
const PATH_BORDER_PIXELS: f32 = 2.0;
const PATH_END_PIXELS: f32 = 11.0;

/// A sector that is in the picture, with Y up.
struct Shape<'m> {
    sector: Sector<'m>,
    /// Ends where it starts.
    outline: Vec<Point>,
    height: f32,
    shown: Extent,
}

/// Draws the sectors that reach into `window`, or nothing if there is none.
pub(super) fn draw(
    map: &Map<'_>,
    legs: &[Leg<'_>],
    closed: &[String],
    window: Extent,
    longer_side: u32,
) -> Option<Canvas> {
    let up = map.up();
    let mut shapes: Vec<Shape<'_>> = map.sectors().filter_map(|sector| Shape::new(sector, up, window)).collect();
    shapes.sort_by(|a, b| a.height.total_cmp(&b.height));
    if shapes.is_empty() {
        return None;
    }
    let shown = Extent::around(shapes.iter().flat_map(|shape| [shape.shown.min, shape.shown.max]));
    let (lowest, tint_range) = (shown.min[1], shown.size()[1].max(LEAST_TINT_RANGE * map.agent_height()));
    let view = View::fitting(shown, longer_side);
    let [thinnest, thickest] = LINE_WIDTH_LIMITS_PIXELS;
    let line_width = (LINE_WIDTH_IN_RADII * map.agent_radius() * view.pixels_per_unit).clamp(thinnest, thickest);

    let mut canvas = Canvas::new(view, BACKGROUND);
    let is_closed = |name: &str| closed.iter().any(|closed| closed == name);
    for shape in &shapes {
        let shade = SHADES[shape.sector.id().index() % SHADES.len()];
        let mark = shape.sector.named_areas().map(|area| is_closed(area.name())).max();
        let mark = mark.map(|is_closed| if is_closed { CLOSED } else { AREA });
        canvas.fill(&shape.outline, |point| {
            let height = up.to_y_up(shape.sector.nearest(up.from_y_up(point)))[1];
            let ground = tint((height - lowest) / tint_range, shade);
            mark.map_or(ground, |mark| std::array::from_fn(|n| mark[n].midpoint(ground[n])))
        });
        canvas.line(&shape.outline, line_width, SECTOR_EDGE);
        // Drawn with each of its sectors, a portal is hidden by just the floors that hide both.
        for portal in shape.sector.portals().filter(|portal| portal.action() == "walk") {
            canvas.line(&portal.ends().map(|end| up.to_y_up(end)), line_width, PORTAL);
        }
    }
    // An area may be too thin to fill a pixel, or lie under a floor, as a gate does. Its outline shows all the same.
    for shape in &shapes {
        if let Some(is_closed) = shape.sector.named_areas().map(|area| is_closed(area.name())).max() {
            canvas.line(&shape.outline, 2.0 * line_width, if is_closed { CLOSED } else { AREA });
        }
    }
    for portal in map.portals().filter(|portal| portal.action() != "walk" && portal.name().is_none()) {
        draw_leap(&mut canvas, &portal, up, window, line_width, LEAP);
    }
    for (portal, name) in map.portals().filter_map(|portal| Some((portal, portal.name()?))) {
        let colour = if is_closed(name) { CLOSED } else { CUSTOM_PORTAL };
        draw_leap(&mut canvas, &portal, up, window, CUSTOM_PORTAL_PIXELS + CUSTOM_PORTAL_BORDER_PIXELS, SECTOR_EDGE);
        draw_leap(&mut canvas, &portal, up, window, CUSTOM_PORTAL_PIXELS, colour);
    }
    draw_path(&mut canvas, legs, up);
    Some(canvas)
}

impl<'m> Shape<'m> {
    fn new(sector: Sector<'m>, up: Up, window: Extent) -> Option<Shape<'m>> {
        let mut outline: Vec<Point> = sector.outline().map(|corner| up.to_y_up(corner)).collect();
        outline.push(*outline.first()?);
        // A hill may stand between corners that are all low.
        let centre = up.from_y_up(Extent::around(outline.iter().copied()).centre());
        let middle = up.to_y_up(sector.nearest(centre));
        let shown = Extent::around(outline.iter().copied().chain([middle])).within(window)?;
        Some(Shape { sector, outline, height: middle[1], shown })
    }
}

/// The colour for ground that is `share` of the way from the lowest to the highest.
fn tint(share: f32, shade: f32) -> Colour {
    let place = (share.clamp(0.0, 1.0) * TINT_BANDS).round() / TINT_BANDS * (HEIGHT_TINTS.len() - 1) as f32;
    let below = (place as usize).min(HEIGHT_TINTS.len() - 2);
    std::array::from_fn(|channel| {
        let [low, high] = [below, below + 1].map(|stop| f32::from(HEIGHT_TINTS[stop][channel]));
        ((low + (high - low) * (place - below as f32)) * shade) as u8
    })
}

/// The edge that is left, and a line from its middle to a dot where the body arrives.
fn draw_leap(canvas: &mut Canvas, portal: &Portal<'_>, up: Up, window: Extent, line_width: f32, colour: Colour) {
    let [near, far] = [portal.ends(), portal.far_ends()].map(|ends| ends.map(|end| up.to_y_up(end)));
    if [near, far].into_iter().any(|ends| Extent::around(ends).within(window).is_some()) {
        let [from, to] = [near, far].map(|ends| Extent::around(ends).centre());
        canvas.line(&near, line_width, colour);
        canvas.line(&[from, to], line_width, colour);
        canvas.dot(to, 3.0 * line_width, colour);
    }
}

fn draw_path(canvas: &mut Canvas, legs: &[Leg<'_>], up: Up) {
    let points_of = |leg: &Leg<'_>| leg.points().iter().map(|&point| up.to_y_up(point)).collect::<Vec<Point>>();
    let whole: Vec<Point> = legs.iter().flat_map(points_of).collect();
    canvas.line(&whole, PATH_WIDTH_PIXELS + PATH_BORDER_PIXELS, SECTOR_EDGE);
    for leg in legs {
        canvas.line(&points_of(leg), PATH_WIDTH_PIXELS, if leg.motion() == "walk" { PATH } else { LEAP });
    }
    for (&end, colour) in whole.first().into_iter().chain(whole.last()).zip([START, PATH]) {
        canvas.dot(end, PATH_END_PIXELS + PATH_BORDER_PIXELS, SECTOR_EDGE);
        canvas.dot(end, PATH_END_PIXELS, colour);
    }
}
