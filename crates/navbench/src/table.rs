//! The comparison as a table for people.

use crate::compare::{Figures, Row};

const NAME_WIDTH: usize = 18;
const VALUE_WIDTH: usize = 8;
const RATIO_WIDTH: usize = 6;

/// One figure, shown for each side and as a ratio.
struct Column {
    title: &'static str,
    decimals: usize,
    value: fn(&Figures) -> Option<f64>,
    /// Times are compared as Recast's over ours, and amounts as ours over Recast's.
    is_time: bool,
}

const COLUMNS: [Column; 10] = [
    Column { title: "bake, ms", decimals: 1, value: |side| Some(side.bake_ms), is_time: true },
    // Recast has one kind of bake, which stands against all of ours.
    Column {
        title: "everywhere, ms",
        decimals: 1,
        value: |side| side.everywhere_ms.or(Some(side.bake_ms)),
        is_time: true,
    },
    Column { title: "with jumps, ms", decimals: 1, value: |side| side.jumps_ms.or(Some(side.bake_ms)), is_time: true },
    Column { title: "file, KB", decimals: 1, value: |side| Some(side.bytes as f64 / 1e3), is_time: false },
    Column { title: "query, µs", decimals: 2, value: |side| side.query_us, is_time: true },
    Column {
        title: "accelerated, µs",
        decimals: 2,
        value: |side| side.accelerator.map(|with| with.query_us).or(side.query_us),
        is_time: true,
    },
    Column {
        title: "accelerator, KB",
        decimals: 0,
        value: |side| Some(side.accelerator?.bytes as f64 / 1e3),
        is_time: false,
    },
    Column { title: "its build, ms", decimals: 1, value: |side| Some(side.accelerator?.build_ms), is_time: true },
    Column { title: "mean path", decimals: 1, value: |side| side.path_length, is_time: false },
    Column { title: "sectors, polygons", decimals: 0, value: |side| Some(side.polygons as f64), is_time: false },
];

impl Column {
    fn ratio(&self, row: &Row) -> Option<f64> {
        let (ours, recast) = ((self.value)(&row.ours)?, (self.value)(row.recast.as_ref()?)?);
        Some(if self.is_time { recast / ours } else { ours / recast })
    }

    fn geometric_mean(&self, rows: &[Row]) -> Option<f64> {
        let logs: Vec<f64> = rows.iter().filter_map(|row| self.ratio(row)).map(f64::ln).collect();
        (!logs.is_empty()).then(|| (logs.iter().sum::<f64>() / logs.len() as f64).exp())
    }
}

pub(crate) fn heading() -> String {
    let width = 2 * VALUE_WIDTH + RATIO_WIDTH + 2;
    let titles = across("", |column| format!("{:^width$}", column.title));
    let sides = across("level", |column| cells("ours", "Recast", if column.is_time { "speed" } else { "share" }));
    format!("{titles}\n{sides}")
}

pub(crate) fn line(row: &Row) -> String {
    let line = across(&row.level, |column| {
        let side = |figures: Option<&Figures>| number(figures.and_then(column.value), column.decimals);
        cells(&side(Some(&row.ours)), &side(row.recast.as_ref()), &number(column.ratio(row), 2))
    });
    match &row.reason {
        Some(reason) => format!("{line}\n  Recast cannot bake it. {reason}"),
        None => line,
    }
}

pub(crate) fn summary(rows: &[Row]) -> String {
    let means = across("geometric mean", |column| cells("", "", &number(column.geometric_mean(rows), 2)));
    format!("{means}\n\nspeed is Recast's time over ours; share is our amount over Recast's")
}

fn across(name: &str, group: impl Fn(&Column) -> String) -> String {
    format!("{name:<NAME_WIDTH$}|{}", COLUMNS.iter().map(group).collect::<Vec<_>>().join(" |"))
}

fn cells(ours: &str, recast: &str, ratio: &str) -> String {
    format!("{ours:>VALUE_WIDTH$} {recast:>VALUE_WIDTH$} {ratio:>RATIO_WIDTH$}")
}

fn number(value: Option<f64>, decimals: usize) -> String {
    value.map_or_else(|| "-".to_owned(), |value| format!("{value:.decimals$}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn means_are_geometric_and_leave_out_levels_that_recast_cannot_bake() {
        let row = |recast| Row {
            level: "yard".into(),
            cell: 0.2,
            ours: Figures { bake_ms: 1.0, everywhere_ms: Some(2.0), jumps_ms: Some(4.0), ..Figures::of_bake(100, 1) },
            recast,
            reason: None,
        };
        let rows = [
            row(Some(Figures { bake_ms: 2.0, ..Figures::of_bake(100, 1) })),
            row(Some(Figures { bake_ms: 8.0, ..Figures::of_bake(400, 1) })),
            row(None),
        ];
        let means = COLUMNS.map(|column| number(column.geometric_mean(&rows), 2));
        assert_eq!(means, ["4.00", "2.00", "1.00", "0.50", "-", "-", "-", "-", "-", "1.00"]);
    }
}
