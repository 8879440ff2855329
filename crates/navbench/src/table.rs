//! Results as tables in Markdown, for docs/performance.md.

use crate::row::{Key, Row};

pub(crate) struct Table {
    pub(crate) title: &'static str,
    /// Each column's heading, and what is under it.
    pub(crate) columns: &'static [(&'static str, Column)],
}

#[derive(Clone, Copy)]
pub(crate) enum Column {
    Ours(Key),
    Recast(Key),
    /// The set-up that gave Recast's figure.
    Setup(Key),
    /// Recast's time over ours.
    Speed(Key),
    /// Recast's time over ours, where only we have a key for that kind of work.
    SpeedAgainst {
        ours: Key,
        recast: Key,
    },
    /// Our amount over Recast's.
    Share(Key),
    /// One of our times over another.
    Gain {
        from: Key,
        to: Key,
    },
    /// The same, where the first is expected to take longer.
    Cost {
        of: Key,
        over: Key,
    },
}

impl Column {
    fn cell(self, row: &Row) -> String {
        match self {
            Self::Ours(key) => row.ours(key).map(figure),
            Self::Recast(key) => row.recast(key).map(figure),
            Self::Setup(key) => row.recast_setup(key).map(str::to_owned),
            _ => self.ratio(row).map(ratio_text),
        }
        .unwrap_or_default()
    }

    pub(crate) fn ratio(self, row: &Row) -> Option<f64> {
        match self {
            Self::Ours(_) | Self::Recast(_) | Self::Setup(_) => None,
            Self::Speed(key) => Some(row.recast(key)? / row.ours(key)?),
            Self::SpeedAgainst { ours, recast } => Some(row.recast(recast)? / row.ours(ours)?),
            Self::Share(key) => Some(row.ours(key)? / row.recast(key)?),
            Self::Gain { from, to } => Some(row.ours(from)? / row.ours(to)?),
            Self::Cost { of, over } => Some(row.ours(of)? / row.ours(over)?),
        }
    }

    fn mean(self, rows: &[&Row]) -> Option<String> {
        let ratios: Vec<f64> = rows.iter().filter_map(|row| self.ratio(row)).collect();
        (!ratios.is_empty()).then(|| format!("**{}**", ratio_text(geometric_mean(&ratios))))
    }

    /// The ratio that is least in our favour, with its level.
    fn worst(self, rows: &[&Row]) -> Option<String> {
        let mut ratios: Vec<(f64, &str)> =
            rows.iter().filter_map(|row| Some((self.ratio(row)?, row.level.as_str()))).collect();
        ratios.sort_by(|a, b| a.0.total_cmp(&b.0));
        let is_lower_better = matches!(self, Self::Share(_) | Self::Cost { .. });
        let (ratio, level) = if is_lower_better { ratios.last()? } else { ratios.first()? };
        Some(format!("{}, {level}", ratio_text(*ratio)))
    }
}

impl Table {
    /// `None` if no row has any of its figures.
    fn markdown(&self, rows: &[Row]) -> Option<String> {
        let columns = || self.columns.iter().map(|&(_, column)| column);
        let line = |first: &str, cell: &dyn Fn(Column) -> String| -> Vec<String> {
            [first.to_owned()].into_iter().chain(columns().map(cell)).collect()
        };
        let has_figures = |row: &&Row| columns().any(|column| !column.cell(row).is_empty());
        let rows: Vec<&Row> = rows.iter().filter(has_figures).collect();
        let mut lines: Vec<_> = rows.iter().map(|row| line(&row.level, &|column| column.cell(row))).collect();
        if rows.len() > 1 {
            lines.push(line("**Geometric mean**", &|column| column.mean(&rows).unwrap_or_default()));
            lines.push(line("**Worst**", &|column| column.worst(&rows).unwrap_or_default()));
        }
        let headings: Vec<&str> = ["Level"].into_iter().chain(self.columns.iter().map(|column| column.0)).collect();
        (!rows.is_empty()).then(|| markdown(&headings, &lines))
    }
}

pub(crate) fn print<'a>(tables: impl Iterator<Item = &'a Table>, rows: &[Row]) {
    for table in tables {
        if let Some(text) = table.markdown(rows) {
            println!("### {}\n\n{text}", table.title);
        }
    }
    for row in rows {
        if let Some(reason) = &row.reason {
            println!("Recast lacks figures for {}: {reason}.", row.level);
        }
    }
}

/// A table whose first column is set to the left, and the others to the right.
pub(crate) fn markdown(headings: &[&str], lines: &[Vec<String>]) -> String {
    let mut text = format!("| {} |\n|---|{}\n", headings.join(" | "), "--:|".repeat(headings.len() - 1));
    for cells in lines {
        text += &format!("| {} |\n", cells.join(" | "));
    }
    text
}

pub(crate) fn geometric_mean(ratios: &[f64]) -> f64 {
    (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
}

/// A ratio to two decimals, or to two significant digits if it is under a tenth.
pub(crate) fn ratio_text(ratio: f64) -> String {
    format!("{ratio:.*}", (1.0 - ratio.log10().floor()).clamp(2.0, 6.0) as usize)
}

/// A number to three significant digits, or to the nearest whole number if it has more.
pub(crate) fn figure(value: f64) -> String {
    let decimals = if value.fract() == 0.0 { 0.0 } else { (2.0 - value.log10().floor()).max(0.0) };
    format!("{value:.*}", decimals as usize)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::case::Case;
    use crate::recast::Setup;

    fn row(level: &str, recast: Option<f64>) -> Row {
        let mut row = Row::new(&Case::keep());
        row.level = level.into();
        row.set_ours("x", 1.0);
        if let Some(value) = recast {
            row.offer_recast("x", Setup::SOLO, value);
        }
        row
    }

    #[test]
    fn a_table_ends_with_means_and_worst_levels_that_leave_out_what_recast_cannot_bake() {
        let columns = &[("Ours", Column::Ours("x")), ("Speed", Column::Speed("x")), ("Share", Column::Share("x"))];
        let rows = [row("yard", Some(2.0)), row("hall", Some(8.0)), row("moon", None)];
        let expected = "\
| Level | Ours | Speed | Share |
|---|--:|--:|--:|
| yard | 1 | 2.00 | 0.50 |
| hall | 1 | 8.00 | 0.12 |
| moon | 1 |  |  |
| **Geometric mean** |  | **4.00** | **0.25** |
| **Worst** |  | 2.00, yard | 0.50, yard |
";
        assert_eq!(Table { title: "", columns }.markdown(&rows).unwrap(), expected);
    }

    #[test]
    fn small_figures_and_ratios_keep_their_significant_digits() {
        assert_eq!([0.012_34, 1.234, 12.34, 1234.4, 7.0].map(figure), ["0.0123", "1.23", "12.3", "1234", "7"]);
        assert_eq!([0.0042, 0.042, 0.42, 42.0].map(ratio_text), ["0.0042", "0.042", "0.42", "42.00"]);
    }
}
