//! Rewrites OBJ text as the plain `v` and `f` lines that tobj reads rightly.
//!
//! tobj reports no line numbers, so every fault is found here. It keeps only one of an object's and a group's names,
//! and loses a material's without its .mtl file, so names are kept here too.

use std::borrow::Cow;
use std::fmt::Write;
use std::iter::Peekable;
use std::sync::Arc;

use crate::level::error::{Cause, LevelError};
use crate::level::part::Names;
use crate::level::polygon::MAX_CORNERS;
use crate::level::text::quoted;

/// tobj holds about 100 bytes a face and a hash map of vertices until a model ends. Short models stay in the cache.
const FACES_PER_MODEL: usize = 2048;

/// Padding, and the end-of-file mark of DOS tools.
const TRAILERS: [char; 2] = ['\0', '\x1A'];

#[derive(Default)]
pub(super) struct Normalised {
    /// Lines of `v X Y Z`, all finite.
    pub(super) vertices: String,
    /// Lines of `f` and three or more vertex numbers, all positive and in range, with a `g` between models.
    pub(super) faces: String,
    /// Each change of names, with the index of the first face that it applies to.
    pub(super) names: Vec<(usize, Names)>,
}

#[derive(Default)]
struct Normaliser {
    output: Normalised,
    vertex_count: usize,
    face_count: usize,
    names: Names,
    renamed: bool,
    /// The highest vertex number that a face has used, and the first line that used it.
    highest_use: (i64, usize),
}

pub(super) fn normalise(text: &str) -> Result<Normalised, LevelError> {
    let text = text.trim_end_matches(|c: char| TRAILERS.contains(&c) || c.is_whitespace());
    if text.contains('\0') {
        return Err(Cause::Binary.into());
    }
    if text.trim_start().starts_with('<') && !text.trim_start().starts_with("<<<<<<<") {
        return Err(Cause::Markup.into());
    }
    let mut normaliser = Normaliser::default();
    let mut lines = text.lines().zip(1..).filter(|(line, _)| !line.trim_start().is_empty()).peekable();
    while let Some((line, number)) = lines.next() {
        let statement = join_continued(line, &mut lines);
        normaliser.statement(&statement, number).map_err(|cause| cause.at_line(number))?;
    }
    let ((number, line), vertices) = (normaliser.highest_use, normaliser.vertex_count);
    if number > vertices as i64 {
        return Err(Cause::MissingVertex { number, vertices }.at_line(line));
    }
    Ok(normaliser.output)
}

/// Joins a line that ends in a backslash to the next. A comment or a name may end in one as a Windows path does, and
/// must not swallow the vertex after it.
fn join_continued<'a>(line: &'a str, following: &mut Peekable<impl Iterator<Item = (&'a str, usize)>>) -> Cow<'a, str> {
    fn continued(line: &str) -> Option<&str> {
        line.trim_end().strip_suffix('\\').filter(|start| !start.contains('#'))
    }
    let is_path = |start: &str| {
        let keyword = start.split_whitespace().next();
        matches!(keyword, Some("o" | "g" | "usemtl" | "mtllib")) && !start.ends_with(char::is_whitespace)
    };
    let Some(start) = continued(line).filter(|start| !is_path(start)) else { return Cow::Borrowed(line) };
    let mut joined = start.to_owned();
    // Blank lines are gone, so a stray backslash must not reach across one to the next vertex or face.
    let continues = |(line, _): &(&str, usize)| !matches!(line.split_whitespace().next(), Some("v" | "V" | "f" | "F"));
    while let Some((line, _)) = following.next_if(continues) {
        joined.push(' ');
        joined.push_str(continued(line).unwrap_or(line));
        if continued(line).is_none() {
            break;
        }
    }
    Cow::Owned(joined)
}

impl Normaliser {
    fn statement(&mut self, statement: &str, line: usize) -> Result<(), Cause> {
        let uncommented = statement.bytes().position(|byte| byte == b'#').map_or(statement, |at| &statement[..at]);
        let mut words = uncommented.split_whitespace();
        let name = match words.next() {
            None => return Ok(()),
            Some("v" | "V") => return self.vertex(words),
            Some("f" | "F" | "fo") => return self.face(words, line),
            Some("o") => &mut self.names.object,
            Some("g") => &mut self.names.group,
            Some("usemtl") => &mut self.names.material,
            Some("surf") => return Err(Cause::FreeForm),
            Some(keyword) if is_ignorable(keyword) => return Ok(()),
            Some(word) => return Err(Cause::BadStatement(quoted(word))),
        };
        *name = name_in(statement);
        self.renamed = true;
        Ok(())
    }

    /// A weight or a colour after the three coordinates is left out.
    fn vertex<'a>(&mut self, mut words: impl Iterator<Item = &'a str>) -> Result<(), Cause> {
        let output = &mut self.output.vertices;
        output.push('v');
        for _ in 0..3 {
            let word = words.next().ok_or(Cause::ShortVertex)?;
            output.push(' ');
            output.push_str(&coordinate(word).ok_or_else(|| Cause::BadCoordinate(quoted(word)))?);
        }
        output.push('\n');
        self.vertex_count += 1;
        Ok(())
    }

    fn face<'a>(&mut self, words: impl Iterator<Item = &'a str>, line: usize) -> Result<(), Cause> {
        let start = self.output.faces.len();
        self.output.faces.push('f');
        let mut corners = 0;
        for word in words {
            self.corner(word, line)?;
            corners += 1;
        }
        match corners {
            0 | 1 => return Err(Cause::ShortFace),
            // Older Blender exporters write a loose edge as a face.
            2 => self.output.faces.truncate(start),
            3..=MAX_CORNERS => self.end_face(),
            _ => return Err(Cause::LongFace),
        }
        Ok(())
    }

    /// Texture and normal numbers are left out, so it does not matter whether they exist.
    fn corner(&mut self, word: &str, line: usize) -> Result<(), Cause> {
        let digits = word.bytes().position(|byte| byte == b'/').map_or(word, |at| &word[..at]);
        let number = digits.parse::<i64>().ok().filter(|&number| number != 0);
        let number = number.ok_or_else(|| Cause::BadCorner(quoted(word)))?;
        self.output.faces.push(' ');
        if number > 0 {
            self.output.faces.push_str(digits);
            if number > self.highest_use.0 {
                self.highest_use = (number, line);
            }
            return Ok(());
        }
        let from_start = self.vertex_count as i64 + 1 + number;
        if from_start < 1 {
            return Err(Cause::MissingVertex { number, vertices: self.vertex_count });
        }
        write!(self.output.faces, "{from_start}").expect("writing to a string cannot fail");
        Ok(())
    }

    fn end_face(&mut self) {
        let changes = &mut self.output.names;
        if std::mem::take(&mut self.renamed) && changes.last().is_none_or(|(_, names)| *names != self.names) {
            changes.push((self.face_count, self.names.clone()));
        }
        self.face_count += 1;
        self.output.faces.push_str(if self.face_count.is_multiple_of(FACES_PER_MODEL) { "\ng\n" } else { "\n" });
    }
}

/// The word as tobj can parse it, if it is a finite number. Some exporters write their locale's decimal comma.
fn coordinate(word: &str) -> Option<Cow<'_, str>> {
    let is_finite = |word: &str| word.parse().is_ok_and(f32::is_finite);
    if is_finite(word) {
        return Some(Cow::Borrowed(word));
    }
    Some(word.replace(',', ".")).filter(|word| is_finite(word)).map(Cow::Owned)
}

/// Exporters add keywords of their own, which are harmless. A mangled vertex or face, such as `v1.0` or `f1`, is not:
/// skipping it would move every later face or leave a hole in a wall.
fn is_ignorable(keyword: &str) -> bool {
    match keyword.as_bytes() {
        [b'v' | b'f', second, ..] if !second.is_ascii_alphabetic() => false,
        [first, rest @ ..] => {
            first.is_ascii_alphabetic() && rest.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_')
        }
        [] => true,
    }
}

/// Only a `#` that stands alone starts a comment here, since 3ds Max writes names like `Material #25`.
fn name_in(statement: &str) -> Option<Arc<str>> {
    let words: Vec<&str> = statement.split_whitespace().skip(1).take_while(|&word| word != "#").collect();
    (!words.is_empty()).then(|| words.join(" ").into())
}
