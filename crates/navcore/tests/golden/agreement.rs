//! The reader that follows the format's page finds what navcore does.

use navcore::Map;

use crate::goldens;
use crate::reader::{File, Ticks, arc_height, f32_at};

/// Two steps of an `f32` at the furthest golden's 30,000 from the origin.
const ROUNDING: f64 = 0.004;

fn for_goldens(check: impl Fn(&File, &Map<'_>)) {
    for (name, bytes) in goldens() {
        println!("{name}");
        check(&File::read(&bytes), &Map::from_bytes(&bytes).unwrap());
    }
}

#[track_caller]
fn assert_near(found: [f32; 3], read: [f64; 3]) {
    assert!((0..3).all(|axis| (f64::from(found[axis]) - read[axis]).abs() < ROUNDING), "{found:?} is not {read:?}");
}

fn ground(file: &File, sector: usize, at: Ticks) -> [f64; 3] {
    file.game_point(at, file.height(sector, at))
}

fn between([from, to]: [Ticks; 2], share: f64) -> Ticks {
    [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * share)
}

fn middle(file: &File, sector: usize) -> Ticks {
    let outline = file.outline(sector);
    [0, 1].map(|axis| outline.iter().map(|corner| corner[axis]).sum::<f64>() / outline.len() as f64)
}

fn leftness([a, b]: [Ticks; 2], p: Ticks) -> f64 {
    (b[0] - a[0]) * (p[1] - a[1]) - (b[1] - a[1]) * (p[0] - a[0])
}

#[test]
fn the_page_gives_the_agent_and_the_bounds() {
    for_goldens(|file, map| {
        let field = |at| f32_at(file.row("META", 0), at);
        assert_eq!([field(32), field(36)], [map.agent_radius(), map.agent_height()].map(f64::from));
        let corner = |at| file.game_point([field(at), field(at + 8)].map(|along| along / file.tick()), field(at + 4));
        let (a, b) = (corner(60), corner(72));
        assert_near(map.bounds()[0], [0, 1, 2].map(|axis| a[axis].min(b[axis])));
        assert_near(map.bounds()[1], [0, 1, 2].map(|axis| a[axis].max(b[axis])));
    });
}

#[test]
fn the_page_gives_outlines_heights_and_the_index() {
    for_goldens(|file, map| {
        assert_eq!(file.count("SECT"), map.sectors().len());
        for (index, sector) in map.sectors().enumerate() {
            let (outline, middle) = (file.outline(index), middle(file, index));
            assert_eq!(outline.len(), sector.outline().len());
            assert!(outline.windows(2).all(|side| leftness([side[0], side[1]], middle) >= 0.0));
            for (corner, found) in outline.into_iter().zip(sector.outline()) {
                assert_near(found, ground(file, index, corner));
                for inside in (0..=20).map(|step| between([corner, middle], f64::from(step) / 20.0)) {
                    let point = ground(file, index, inside);
                    assert_near(sector.nearest(point.map(|along| along as f32)), point);
                    assert!(file.is_indexed_at(index, inside));
                }
            }
        }
    });
}

#[test]
fn the_page_gives_portals_and_their_links() {
    for_goldens(|file, map| {
        assert_eq!(file.count("BORD") + file.count("LEAP"), map.portals().len());
        for (index, portal) in map.portals().enumerate() {
            let read = file.portal(index);
            assert_eq!(portal.sectors().map(|sector| sector.index()), read.sectors);
            assert_eq!((portal.action(), portal.cost().into()), (read.action, read.cost));
            assert_eq!(portal.name().zip(Some(portal.data())), read.name.map(|name| (name.text, name.data)));
            for (side, ends) in [portal.ends(), portal.far_ends()].into_iter().enumerate() {
                (0..2).for_each(|end| assert_near(ends[end], ground(file, read.sectors[side], read.spans[side][end])));
            }
            assert!(read.action != "walk" || leftness(read.spans[0], middle(file, read.sectors[0])) >= 0.0);
        }
        for (index, sector) in map.sectors().enumerate() {
            let links = file.links(index);
            assert!(sector.portals().map(|portal| portal.id().index()).eq(links.iter().map(|link| link.0)));
            assert!(
                links.is_sorted() && links.iter().all(|&(portal, side)| file.portal(portal).sectors[side] == index)
            );
        }
    });
}

#[test]
fn the_page_gives_the_arcs_of_jumps_and_drops() {
    for_goldens(|file, map| {
        for (index, portal) in map.portals().enumerate() {
            let read = file.portal(index);
            let Some(clearance) = read.clearance else { continue };
            let ends = read.spans.map(|span| between(span, 0.25));
            let heights = [0, 1].map(|side| file.height(read.sectors[side], ends[side]));
            let level = file.step_off(index - file.count("BORD"));
            let points = portal.crossing(0.25);
            assert_near(points[0], file.game_point(ends[0], heights[0]));
            let arc = &points[usize::from(level > 0.0)..];
            for (step, &point) in arc.iter().enumerate() {
                let share = step as f64 / (arc.len() - 1) as f64;
                let at = between(ends, level + (1.0 - level) * share);
                assert_near(point, file.game_point(at, arc_height(heights, clearance, share)));
            }
        }
    });
}

#[test]
fn the_page_gives_areas_and_the_sectors_in_them() {
    for_goldens(|file, map| {
        let areas = (0..file.count("NAME")).map(|name| file.name(name)).filter(|name| name.is_area);
        let found = map.areas().map(|area| (area.name(), f64::from(area.cost()), area.data()));
        assert!(found.eq(areas.map(|area| (area.text, area.cost, area.data))));
        for (index, sector) in map.sectors().enumerate() {
            assert_eq!(Vec::from_iter(sector.named_areas().map(|area| area.name())), file.areas(index));
        }
    });
}

#[test]
fn the_page_gives_which_sectors_lead_to_which() {
    for_goldens(|file, map| {
        let locate = |sector| map.locate(ground(file, sector, middle(file, sector)).map(|along| along as f32)).unwrap();
        let places = Vec::from_iter((0..file.count("SECT")).map(locate));
        for (from, start) in places.iter().enumerate() {
            for (to, goal) in places.iter().enumerate() {
                assert_eq!(map.connects(start, goal), Ok(file.leads(from, to)));
            }
        }
    });
}

#[test]
fn landmark_distances_differ_across_a_sector_by_about_its_width_at_most() {
    /// The distances are approximate, by a share of the hall's 25.
    const SLACK: f64 = 0.5;
    for_goldens(|file, _| {
        for sector in (0..file.count("SECT")).filter(|_| file.count("MARK") > 0) {
            let borders = file.links(sector).into_iter().filter(|link| link.0 < file.count("BORD"));
            let ends = Vec::from_iter(borders.flat_map(|(portal, _)| [(portal, 0), (portal, 1)]));
            for pair in ends.iter().flat_map(|&a| ends.iter().map(move |&b| [a, b])) {
                let [a, b] = pair.map(|(portal, end)| file.portal(portal).spans[1][end]);
                let apart = (a[0] - b[0]).hypot(a[1] - b[1]) * file.tick();
                for landmark in 0..8 {
                    let [a, b] = pair.map(|(portal, end)| file.landmark_distance(portal, end, landmark));
                    assert!(a - b <= apart + SLACK, "{a} and {b} are {apart} apart");
                }
            }
        }
    });
}
