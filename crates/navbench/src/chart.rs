//! The speeds of a run as one picture in SVG: a line for each kind of work, with a dot for each level.

use std::fmt::{self, Write};

use crate::row::Row;
use crate::table::Column::{self, Speed, SpeedAgainst};
use crate::table::{geometric_mean, ratio_text};

/// Only the comparisons in which both sides do the same work.
const LINES: [(&str, Column); 10] = [
    ("Bake all the ground", SpeedAgainst { ours: "everywhere_ms", recast: "bake_ms" }),
    ("Query", Speed("query_us")),
    ("Query, door closed", Speed("door_us")),
    ("Query, 100 obstacles", Speed("obstacles_us")),
    ("Query, costly ground", Speed("costs_us")),
    ("Add an obstacle", Speed("add_us")),
    ("Remove an obstacle", Speed("remove_us")),
    ("Rebake round a box", Speed("rebake_ms")),
    ("Update a crowd of 1,000", Speed("update_ms")),
    ("Open a file", Speed("open_ms")),
];

/// In pixels. The axis is logarithmic, so that twice as slow looks as large as twice as fast.
const WIDTH: f64 = 860.0;
const EVEN_X: f64 = 590.0;
const PER_DECADE: f64 = 100.0;
const TOP: f64 = 70.0;
const LINE_HEIGHT: f64 = 30.0;
const MARGIN: f64 = 16.0;
const DECADES: [f64; 7] = [0.0001, 0.001, 0.01, 0.1, 1.0, 10.0, 100.0];

const FASTER: &str = "#1769aa";
const SLOWER: &str = "#c2500f";

fn x_of(speed: f64) -> f64 {
    EVEN_X + PER_DECADE * speed.log10()
}

fn colour(speed: f64) -> &'static str {
    if speed < 1.0 { SLOWER } else { FASTER }
}

/// Work that no row has measured gets no line.
pub(crate) fn svg(rows: &[Row]) -> Result<String, fmt::Error> {
    let lines = LINES.map(|(label, column)| (label, Vec::from_iter(rows.iter().filter_map(|row| column.ratio(row)))));
    let lines = Vec::from_iter(lines.into_iter().filter(|(_, speeds)| !speeds.is_empty()));
    let bottom = TOP + LINE_HEIGHT * lines.len() as f64;
    let height = bottom + 2.0 * MARGIN;
    let right = WIDTH - MARGIN;

    let mut svg = format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" "#);
    writeln!(svg, r#"font-family="sans-serif" font-size="13"><rect width="100%" height="100%" fill="white"/>"#)?;
    let title = "Our speed over that of Recast and Detour";
    writeln!(svg, r#"<text x="{MARGIN}" y="28" font-size="16" font-weight="bold">{title}</text>"#)?;
    let key = "Right of 1 we are faster. A dot is one level, and the bar and the number are the geometric mean.";
    writeln!(svg, r#"<text x="{MARGIN}" y="50">{key}</text>"#)?;
    for speed in DECADES {
        let x = x_of(speed);
        let stroke = if speed == 1.0 { "black" } else { "lightgrey" };
        writeln!(svg, r#"<path d="M{x:.0} {TOP}V{bottom}" stroke="{stroke}"/>"#)?;
        writeln!(svg, r#"<text x="{x:.0}" y="{}" text-anchor="middle">{speed}</text>"#, bottom + MARGIN)?;
    }
    for (index, (label, speeds)) in lines.iter().enumerate() {
        let y = TOP + LINE_HEIGHT * (index as f64 + 0.5);
        for &speed in speeds {
            let fill = colour(speed);
            writeln!(svg, r#"<circle cx="{:.1}" cy="{y}" r="4" fill="{fill}" opacity="0.45"/>"#, x_of(speed))?;
        }
        let mean = geometric_mean(speeds);
        writeln!(svg, r#"<path d="M{:.1} {y}m0-10v20" stroke="black" stroke-width="2.5"/>"#, x_of(mean))?;
        writeln!(svg, r#"<text x="{MARGIN}" y="{y}" dy="4">{label}</text>"#)?;
        let style = format!(r#"text-anchor="end" font-weight="bold" fill="{}""#, colour(mean));
        writeln!(svg, r#"<text x="{right}" y="{y}" dy="4" {style}>{}</text>"#, ratio_text(mean))?;
    }
    Ok(svg + "</svg>\n")
}

#[test]
fn a_speed_of_ten_is_one_decade_to_the_right_and_unmeasured_work_has_no_line() {
    let mut row = Row::new(&crate::case::Case::keep());
    row.set_ours("query_us", 2.0);
    row.offer_recast("query_us", crate::recast::Setup::SOLO, 20.0);
    let svg = svg(&[row]).unwrap();
    assert!(svg.contains(r#"<circle cx="690.0""#) && svg.contains(">10.00<") && !svg.contains("Bake"), "{svg}");
}
