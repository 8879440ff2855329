//! Wavefront OBJ, in the game's axes.

use navcore::Up;

use super::GENERATOR;
use super::groups::Groups;

pub(super) fn encode(groups: &Groups, up: Up) -> Vec<u8> {
    let (mut text, mut first) = (format!("# {GENERATOR}, with {up} up\n"), 1);
    for ((_, name), group) in groups {
        let number = |index: u32| first + index as usize;
        let vertices = group.vertices.iter().map(|&vertex| up.from_y_up(vertex));
        text += &format!("o {}\n", one_word(name));
        text.extend(vertices.map(|[x, y, z]| format!("v {x} {y} {z}\n")));
        text.extend(group.triangles.iter().map(|face| face.map(number)).map(|[a, b, c]| format!("f {a} {b} {c}\n")));
        text.extend(group.lines.iter().map(|line| line.map(number)).map(|[a, b]| format!("l {a} {b}\n")));
        first += group.vertices.len();
    }
    text.into_bytes()
}

/// OBJ has no quoting, so whatever would end a name, start a comment or continue the line is replaced.
fn one_word(name: &str) -> String {
    name.replace(|letter: char| letter.is_whitespace() || letter.is_control() || matches!(letter, '#' | '\\'), "_")
}
