//! Chooses the columns and rows at which uneven ground is sampled.

use super::heights::Field;

impl Field {
    /// Columns and rows at which samples are enough. Each pass splits every stretch at its worst node.
    pub(super) fn knots(&self, tolerance: f32) -> [Vec<usize>; 2] {
        let mut knots = [vec![0, self.width - 1], vec![0, self.rows.len() - 1]];
        let mut band = Band::default();
        loop {
            // For each stretch between knots: its greatest error, and where that is.
            let mut worst = [0, 1].map(|axis| vec![(tolerance, 0); knots[axis].len() - 1]);
            for (number, rows) in knots[1].windows(2).enumerate() {
                band.measure(self, &knots[0], [rows[0], rows[1]]);
                for (stretch, columns) in knots[0].windows(2).enumerate() {
                    for column in (columns[0]..=columns[1]).filter(|&column| band.errors[column] > tolerance) {
                        let (error, row) = (band.errors[column], band.worst_rows[column] as usize);
                        if error <= worst[0][stretch].0 && error <= worst[1][number].0 {
                            continue;
                        }
                        let (slot, knot) = match self.needs_column([column, row], [columns, rows]) {
                            true => (&mut worst[0][stretch], column),
                            false => (&mut worst[1][number], row),
                        };
                        if error > slot.0 {
                            *slot = (error, knot);
                        }
                    }
                }
            }
            let before = knots[0].len() + knots[1].len();
            for (knots, worst) in knots.iter_mut().zip(worst) {
                knots.extend(worst.into_iter().map(|(_, knot)| knot));
                knots.sort_unstable();
                knots.dedup();
            }
            if knots[0].len() + knots[1].len() == before {
                return knots;
            }
        }
    }

    /// Whether a new column of samples would help a node between four knots more than a new row.
    #[inline]
    fn needs_column(&self, [column, row]: [usize; 2], [columns, rows]: [&[usize]; 2]) -> bool {
        let at = |column: usize, row: usize| self.heights[row * self.width + column];
        let down = (row - rows[0]) as f32 / (rows[1] - rows[0]) as f32;
        let across = (column - columns[0]) as f32 / (columns[1] - columns[0]) as f32;
        let between_rows = at(column, rows[0]) + (at(column, rows[1]) - at(column, rows[0])) * down;
        let between_columns = at(columns[0], row) + (at(columns[1], row) - at(columns[0], row)) * across;
        let left_by = |stored: f32| (at(column, row) - stored).abs();
        rows.contains(&row) || (!columns.contains(&column) && left_by(between_rows) <= left_by(between_columns))
    }
}

/// The rows of a field from one knot to the next. Each list has a member for every column.
#[derive(Default)]
struct Band {
    /// The heights that the samples give along its first and its last row.
    stored: [Vec<f32>; 2],
    /// The furthest that a node is from what the samples give, and the row of that node.
    errors: Vec<f32>,
    worst_rows: Vec<u32>,
}

impl Band {
    fn measure(&mut self, field: &Field, columns: &[usize], rows: [usize; 2]) {
        let heights_of = |row: usize| &field.heights[row * field.width..][..field.width];
        for (stored, heights) in self.stored.iter_mut().zip(rows.map(heights_of)) {
            stored.clear();
            for ends in columns.windows(2) {
                let count = (ends[1] - ends[0]) as i32;
                let rise = (heights[ends[1]] - heights[ends[0]]) / count as f32;
                let start = heights[ends[0]];
                stored.extend((0..count).map(|column| start + rise * column as f32));
            }
            stored.push(heights[field.width - 1]);
        }
        self.errors.clear();
        self.errors.resize(field.width, 0.0);
        self.worst_rows.resize(field.width, 0);
        for row in rows[0]..=rows[1] {
            let own = field.rows[row][0]..field.rows[row][1] + 1;
            let Some(heights) = heights_of(row).get(own.clone()) else { continue };
            let down = (row - rows[0]) as f32 / (rows[1] - rows[0]) as f32;
            let stored = self.stored[0][own.clone()].iter().zip(&self.stored[1][own.clone()]);
            let worst = self.errors[own.clone()].iter_mut().zip(&mut self.worst_rows[own]);
            for ((height, (first, last)), (worst, worst_row)) in heights.iter().zip(stored).zip(worst) {
                let error = (height - (first + (last - first) * down)).abs();
                *worst_row = if error > *worst { row as u32 } else { *worst_row };
                *worst = if error > *worst { error } else { *worst };
            }
        }
    }
}
