//! Lists the files in `page`, so that the server embeds all of them.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=page");
    let mut paths = Vec::new();
    collect_files(Path::new("page"), &mut paths)?;
    paths.sort();
    let format_entry = |path: &PathBuf| {
        let media_type = match path.extension()?.to_str()? {
            "css" => "text/css; charset=utf-8",
            "html" => "text/html; charset=utf-8",
            "js" => "text/javascript; charset=utf-8",
            "svg" => "image/svg+xml",
            _ => return None,
        };
        let path = format!("/{}", path.display()).replace('\\', "/");
        let text = format!(r#"include_str!(concat!(env!("CARGO_MANIFEST_DIR"), {path:?}))"#);
        Some(format!("({path:?}, {media_type:?}, {text}),"))
    };
    let entries = String::from_iter(paths.iter().filter_map(format_entry));
    let output_directory = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    fs::write(output_directory.join("page_files.rs"), format!("&[{entries}]"))
}

fn collect_files(directory: &Path, paths: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(directory)? {
        match entry?.path() {
            path if path.is_dir() => collect_files(&path, paths)?,
            path => paths.push(path),
        }
    }
    Ok(())
}
