//! Rules for the baker's source that the compiler does not hold it to.

use std::fs;
use std::path::{Path, PathBuf};

fn files(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect()
}

#[test]
fn the_baker_calls_no_function_whose_last_bit_depends_on_the_platform() {
    let methods =
        ["hypot", "sin", "cos", "tan", "sin_cos", "asin", "acos", "atan", "atan2", "powf", "exp", "ln", "cbrt"];
    let others =
        ["from_angle(", "to_angle(", "angle_to(", "angle_between(", "from_euler", "from_axis_angle(", "Rotation3"];
    let calls: Vec<_> = methods.iter().map(|name| format!(".{name}(")).chain(others.map(String::from)).collect();
    let sources = files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
    assert!(sources.len() > 100);
    for file in sources {
        let text = fs::read_to_string(&file).unwrap();
        assert_eq!(calls.iter().find(|call| text.contains(*call)), None, "{}: use `angle` or libm", file.display());
    }
}
