//! Usage: generator SOURCE OUT, where SOURCE is the folder of navcore-c. It writes `include` and `csharp` under OUT.

use std::error::Error;
use std::fs;
use std::path::PathBuf;

use cbindgen::{Config, DocumentationStyle, Language, RenameRule, SortKey, Style};

/// In the order of the header.
const MODULES: [&str; 18] = [
    "version",
    "types",
    "error",
    "map",
    "filter",
    "ground",
    "search",
    "steering",
    "style",
    "path",
    "changes",
    "crowd",
    "units",
    "orders",
    "saves",
    "behaviour",
    "draw",
    "bake/mod",
];

/// Unity's players that link a plug-in into the program. Any other build can define the last symbol.
const LINKED_STATICALLY: &str =
    "(UNITY_IOS || UNITY_TVOS || UNITY_VISIONOS || UNITY_WEBGL || UNITY_SWITCH || NAVCORE_STATIC) && !UNITY_EDITOR";

fn main() -> Result<(), Box<dyn Error>> {
    let folders: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [source, out] = &folders[..] else { return Err("usage: generator SOURCE OUT".into()) };
    let files = MODULES.map(|module| source.join(format!("src/{module}.rs")));

    let header = files.iter().fold(cbindgen::Builder::new().with_config(c_style()), cbindgen::Builder::with_src);
    header.generate()?.write_to_file(out.join("include/navcore.h"));

    let native = out.join("csharp/Native.cs");
    let bindings = files.iter().fold(csbindgen::Builder::new(), |bindings, file| bindings.input_extern_file(file));
    bindings
        .csharp_namespace("Navcore")
        .csharp_class_name("Native")
        .csharp_class_accessibility("public")
        .csharp_dll_name("navcore_c")
        .csharp_dll_name_if(LINKED_STATICALLY, "__Internal")
        // Unity has no function pointers.
        .csharp_use_function_pointer(false)
        .csharp_type_rename(|name| if name.starts_with(char::is_uppercase) { format!("Nav{name}") } else { name })
        .csharp_generate_const_filter(|name| name == "NAVCORE_ABI")
        .always_included_types(["StepKind", "BehaviourKind", "VolumeKind", "Crossing", "Step"])
        .generate_csharp_file(&native)?;
    let lines: Vec<String> = fs::read_to_string(&native)?.lines().map(csharp_style).collect();
    Ok(fs::write(native, lines.join("\n") + "\n")?)
}

/// Gives fields and arguments the names that they have in C. A `bool` field becomes a `NavBool`, because .NET would
/// not pass a struct that holds one as it lies in memory.
fn csharp_style(line: &str) -> String {
    let line = line.replace("[MarshalAs(UnmanagedType.U1)] public bool", "public NavBool");
    if !line.trim_start().starts_with("public") {
        return line;
    }
    line.split('_').fold(String::new(), |done, word| match word.chars().next() {
        _ if done.is_empty() => word.into(),
        Some(first @ 'a'..='z') => format!("{done}{}{}", first.to_ascii_uppercase(), &word[1..]),
        _ => format!("{done}_{word}"),
    })
}

fn c_style() -> Config {
    let mut config = Config {
        language: Language::C,
        header: Some(include_str!("preface.h").trim_end().into()),
        include_guard: Some("NAVCORE_H".into()),
        no_includes: true,
        sys_includes: ["stdbool.h", "stddef.h", "stdint.h"].map(String::from).into(),
        cpp_compat: true,
        style: Style::Type,
        documentation_style: DocumentationStyle::C99,
        line_length: 120,
        tab_width: 4,
        usize_is_size_t: true,
        sort_by: SortKey::None,
        ..Config::default()
    };
    config.export.prefix = Some("nav".into());
    config.export.include = ["StepKind", "BehaviourKind", "VolumeKind"].map(String::from).into();
    config.export.rename.insert("NAVCORE_ABI".into(), "NAVCORE_ABI".into());
    config.export.renaming_overrides_prefixing = true;
    config.enumeration.prefix_with_name = true;
    config.structure.rename_fields = RenameRule::CamelCase;
    config.function.rename_args = RenameRule::CamelCase;
    config
}
