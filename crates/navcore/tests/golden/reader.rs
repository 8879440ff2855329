//! A reader that follows `docs/format.md`, to prove that the page is enough. It must use nothing of navcore.
//!
//! It trusts the rows, and panics on a damaged container.

pub(crate) const NONE: usize = u32::MAX as usize;
const TICKS_PER_CELL: f64 = 128.0;
const TILE_TICKS: f64 = 32_640.0;

/// x and z, in ticks from the local origin.
pub(crate) type Ticks = [f64; 2];

pub(crate) fn crc32(bytes: &[u8]) -> u32 {
    let bit = |crc: u32, _| (crc >> 1) ^ if crc & 1 == 1 { 0xEDB8_8320 } else { 0 };
    !bytes.iter().fold(!0, |crc, &byte| (0..8).fold(crc ^ u32::from(byte), bit))
}

macro_rules! fields {
    ($($name:ident: $stored:ty => $used:ty,)*) => {$(
        pub(crate) fn $name(bytes: &[u8], at: usize) -> $used {
            <$stored>::from_le_bytes(*bytes[at..].first_chunk().unwrap()) as $used
        }
    )*};
}

fields! {
    u16_at: u16 => usize,
    u32_at: u32 => usize,
    u64_at: u64 => u64,
    i16_at: i16 => f64,
    i32_at: i32 => f64,
    f32_at: f32 => f64,
    f64_at: f64 => f64,
}

fn run(bytes: &[u8]) -> std::ops::Range<usize> {
    u32_at(bytes, 0)..u32_at(bytes, 0) + u32_at(bytes, 4)
}

fn span(bytes: &[u8]) -> [Ticks; 2] {
    let [x, z] = [i32_at(bytes, 0), i32_at(bytes, 4)];
    [[x, z], [x + i16_at(bytes, 8), z + i16_at(bytes, 10)]]
}

#[derive(Clone)]
pub(crate) struct Table {
    pub tag: [u8; 4],
    pub flags: u32,
    pub row_size: usize,
    pub bytes: Vec<u8>,
}

pub(crate) struct File {
    pub tables: Vec<Table>,
}

pub(crate) struct Portal<'f> {
    pub spans: [[Ticks; 2]; 2],
    pub sectors: [usize; 2],
    pub action: &'f str,
    pub name: Option<Name<'f>>,
    pub cost: f64,
    /// Only a jump or a drop has one.
    pub clearance: Option<f64>,
}

pub(crate) struct Name<'f> {
    pub text: &'f str,
    pub is_area: bool,
    pub cost: f64,
    pub data: u64,
}

impl File {
    pub(crate) fn read(file: &[u8]) -> File {
        assert_eq!((&file[..4], u32_at(file, 8), u32_at(file, 12)), (&b"NAV\x1a"[..], 1, file.len()));
        let follow = |at: usize| (at as f64 + i32_at(file, at)) as usize;
        let (root, mut end, mut tables) = (file.len() - 8, 16, Vec::new());
        for entry in (0..u32_at(file, root + 4)).map(|entry| follow(root) + 24 * entry) {
            assert_eq!(follow(entry + 16), end);
            let bytes = file[end..][..u32_at(file, entry + 20)].to_vec();
            assert_eq!(crc32(&bytes) as usize, u32_at(file, entry + 12));
            end += bytes.len();
            let (tag, flags) = (*file[entry..].first_chunk().unwrap(), u32_at(file, entry + 4) as u32);
            tables.push(Table { tag, flags, row_size: u32_at(file, entry + 8), bytes });
        }
        assert_eq!(crc32(&[&file[8..16], &file[end..]].concat()) as usize, u32_at(file, 4));
        File { tables }
    }

    pub(crate) fn write(&self, version: u32) -> Vec<u8> {
        let mut file = [&b"NAV\x1a"[..], &[0; 12]].concat();
        self.tables.iter().for_each(|table| file.extend(&table.bytes));
        let (end, mut start) = (file.len(), 16);
        file.resize(end.next_multiple_of(4), 0);
        for Table { tag, flags, row_size, bytes } in &self.tables {
            let (offset, length) = (start - (file.len() as i32 + 16), bytes.len() as u32);
            let fields = [u32::from_le_bytes(*tag), *flags, *row_size as u32, crc32(bytes), offset as u32, length];
            file.extend(fields.map(u32::to_le_bytes).as_flattened());
            start += length as i32;
        }
        let count = self.tables.len() as i32;
        file.extend([-24 * count, count].map(i32::to_le_bytes).as_flattened());
        let fields = [version, file.len() as u32].map(u32::to_le_bytes);
        file[8..16].copy_from_slice(fields.as_flattened());
        let checksum = crc32(&[&file[8..16], &file[end..]].concat());
        file[4..8].copy_from_slice(&checksum.to_le_bytes());
        file
    }

    fn table(&self, tag: &str) -> Option<&Table> {
        self.tables.iter().find(|table| table.tag == tag.as_bytes())
    }

    pub(crate) fn count(&self, tag: &str) -> usize {
        self.table(tag).map_or(0, |table| table.bytes.len() / table.row_size)
    }

    /// A table's bytes from the start of a row.
    pub(crate) fn row(&self, tag: &str, row: usize) -> &[u8] {
        self.table(tag).map(|table| &table.bytes[row * table.row_size..]).unwrap()
    }

    pub(crate) fn tick(&self) -> f64 {
        f32_at(self.row("META", 0), 28) / TICKS_PER_CELL
    }

    pub(crate) fn game_point(&self, [x, z]: Ticks, height: f64) -> [f64; 3] {
        let (meta, local) = (self.row("META", 0), [x * self.tick(), height, z * self.tick()]);
        let [x, y, z] = [0, 1, 2].map(|axis| local[axis] + f64_at(meta, 8 * axis));
        [[x, y, z], [x, -z, y], [x, -y, -z]][u32_at(meta, 24)]
    }

    fn tile_corner(&self, sector: usize) -> Ticks {
        let tile = self.row("TILE", u16_at(self.row("SECT", sector), 20));
        [0, 2].map(|at| i16_at(tile, at) * TILE_TICKS)
    }

    pub(crate) fn shape(&self, sector: usize) -> &[u8] {
        self.row("SHAP", u32_at(self.row("SECT", sector), 12))
    }

    pub(crate) fn outline(&self, sector: usize) -> Vec<Ticks> {
        let (row, shape, [x, z]) = (self.row("SECT", sector), self.shape(sector), self.tile_corner(sector));
        let point = |bytes: &[u8], at: usize| [x + i16_at(bytes, at), z + i16_at(bytes, at + 2)];
        let (least, greatest) = (point(row, 4), point(row, 8));
        match usize::from(shape[0]) {
            0 => vec![least, [greatest[0], least[1]], greatest, [least[0], greatest[1]]],
            corners => (0..corners).map(|corner| point(shape, 2 + 4 * corner)).collect(),
        }
    }

    pub(crate) fn height(&self, sector: usize, at: Ticks) -> f64 {
        let (shape, corner) = (self.shape(sector), self.tile_corner(sector));
        let [u, v] = [0, 1].map(|axis| (at[axis] - corner[axis]) / TICKS_PER_CELL);
        let data = &shape[2 + 4 * usize::from(shape[0])..];
        let above_base = match shape[1] {
            0 => 0.0,
            1 => f32_at(data, 0) * u + f32_at(data, 4) * v,
            kind => patch_height(data, kind == 3, u, v),
        };
        f32_at(self.row("SECT", sector), 16) + above_base
    }

    /// Whether the index offers a sector for a point in its tile.
    pub(crate) fn is_indexed_at(&self, sector: usize, at: Ticks) -> bool {
        let (masks, corner) = (self.row("STRP", sector / 32), self.tile_corner(sector));
        let strip = |axis: usize| ((at[axis] - corner[axis]) / 2048.0).clamp(0.0, 15.0) as usize;
        (u32_at(masks, 4 * strip(0)) & u32_at(masks, 64 + 4 * strip(1))) >> (sector % 32) & 1 == 1
    }

    /// Each portal that leads out of a sector, and the side that it is entered from.
    pub(crate) fn links(&self, sector: usize) -> Vec<(usize, usize)> {
        let first = |sector| (sector < self.count("SECT")).then(|| u32_at(self.row("SECT", sector), 0));
        let rows = first(sector).unwrap()..first(sector + 1).unwrap_or(self.count("LINK"));
        rows.map(|row| u32_at(self.row("LINK", row), 0)).map(|link| (link / 2, link % 2)).collect()
    }

    pub(crate) fn portal(&self, portal: usize) -> Portal<'_> {
        let Some(leap) = portal.checked_sub(self.count("BORD")) else {
            let row = self.row("BORD", portal);
            let (spans, sectors) = ([span(row); 2], [u32_at(row, 12), u32_at(row, 16)]);
            return Portal { spans, sectors, action: "walk", name: None, cost: 0.0, clearance: None };
        };
        let row = self.row("LEAP", leap);
        let name = (u32_at(row, 36) != NONE).then(|| self.name(u32_at(row, 36)));
        Portal {
            spans: [span(row), span(&row[12..])],
            sectors: [u32_at(row, 24), u32_at(row, 28)],
            action: self.text(self.row("ACTN", u16_at(row, 32))),
            cost: name.as_ref().map_or(f32_at(row, 40), |name| name.cost),
            clearance: name.is_none().then(|| f32_at(row, 44)),
            name,
        }
    }

    pub(crate) fn step_off(&self, leap: usize) -> f64 {
        if self.count("STEP") == 0 { 0.0 } else { f32_at(self.row("STEP", leap), 0) }
    }

    fn text(&self, row: &[u8]) -> &str {
        str::from_utf8(&self.row("TEXT", 0)[run(row)]).unwrap()
    }

    pub(crate) fn name(&self, name: usize) -> Name<'_> {
        let row = self.row("NAME", name);
        Name { text: self.text(row), is_area: u32_at(row, 8) == NONE, cost: f32_at(row, 12), data: u64_at(row, 16) }
    }

    pub(crate) fn areas(&self, sector: usize) -> Vec<&str> {
        let zone = u16_at(self.row("SECT", sector), 22).checked_sub(1);
        let members = zone.map_or(0..0, |zone| run(self.row("ZONE", zone)));
        members.map(|member| self.name(u32_at(self.row("MEMB", member), 0)).text).collect()
    }

    pub(crate) fn leads(&self, from: usize, to: usize) -> bool {
        let [from, to] = [from, to].map(|sector| u32_at(self.row("SECT", sector), 24));
        from == to || run(self.row("ISLE", from)).any(|reach| run(self.row("RECH", reach)).contains(&to))
    }

    /// From a landmark to one end of a portal, in game units.
    pub(crate) fn landmark_distance(&self, portal: usize, end: usize, landmark: usize) -> f64 {
        i16_at(self.row("MARK", portal), 16 * end + 2 * landmark) * f32_at(self.row("META", 0), 84)
    }
}

fn patch_height(patch: &[u8], is_wide: bool, u: f64, v: f64) -> f64 {
    let (along_x, rest) = patch[6..].split_at(usize::from(patch[4]) + 1);
    let (along_z, samples) = rest.split_at(usize::from(patch[5]) + 1);
    let weights = |knots: &[u8], at: f64| {
        let next = (1..knots.len()).find(|&knot| at <= f64::from(knots[knot])).unwrap_or(knots.len() - 1);
        let share = ((at - f64::from(knots[next - 1])) / f64::from(knots[next] - knots[next - 1])).clamp(0.0, 1.0);
        [(next - 1, 1.0 - share), (next, share)]
    };
    let sample = |number: usize| if is_wide { u16_at(samples, 2 * number) as f64 } else { samples[number].into() };
    let along_row = |j: usize| weights(along_x, u).map(|(i, weight)| weight * sample(j * along_x.len() + i));
    f32_at(patch, 0)
        * weights(along_z, v).iter().map(|&(j, weight)| weight * along_row(j).iter().sum::<f64>()).sum::<f64>()
}

pub(crate) fn arc_height([y0, y1]: [f64; 2], clearance: f64, s: f64) -> f64 {
    let top = y0.max(y1) + clearance;
    let (r, f) = ((top - y0).sqrt(), (top - y1).sqrt());
    y0 + s * (r + f) * (2.0 * r - s * (r + f))
}
