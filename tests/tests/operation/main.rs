//! Behaviour that an embedding application relies on: file handling, threading and cancellation.

mod building;
mod opening;
mod querying;
mod releases;

use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;
use wayline::BuildOptions;
use wayline_tests::AsciiMap;

/// A temporary directory with a small extract and the map built from it.
struct MapFixture {
    directory: TempDir,
    extract_path: PathBuf,
    map_path: PathBuf,
}

impl MapFixture {
    fn new() -> Self {
        let directory = TempDir::new().unwrap();
        let [extract_path, map_path] =
            ["extract.osm", "map.wayline"].map(|name| directory.path().join(name));
        fs::write(&extract_path, AsciiMap::new("a-b-c").add_streets("ab bc").osm.to_string())
            .unwrap();
        wayline::build(&extract_path, &map_path, &BuildOptions::default()).unwrap();
        Self { directory, extract_path, map_path }
    }

    /// Returns the path and the content of each file in the directory, sorted by path.
    fn read_files(&self) -> Vec<(PathBuf, Vec<u8>)> {
        let paths = fs::read_dir(&self.directory).unwrap().map(|entry| entry.unwrap().path());
        let mut files: Vec<_> = paths.map(|path| (path.clone(), fs::read(path).unwrap())).collect();
        files.sort();
        files
    }
}
