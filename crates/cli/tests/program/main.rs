//! End-to-end tests that run the `wayline` binary as a child process.

mod alternatives;
mod analysis;
mod atomic_write;
mod bad_input;
mod batch;
mod build;
mod changes;
mod deliveries;
mod details;
mod edge_lists;
mod elevation;
mod explain;
mod formats;
mod grid;
mod isochrone;
#[cfg(unix)]
mod limits;
mod line_layers;
mod map_overwrite;
mod matching;
mod matrix;
#[cfg(unix)]
mod output_links;
mod parquet;
mod profiles;
mod server;
mod times;
mod trip;
mod usage;

use std::ffi::OsStr;
use std::fs;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

const HELSINKI_PBF: &[u8] = include_bytes!("../../../../data/helsinki.osm.pbf");
const TOWN_OSM: &str = include_str!("town.osm");
/// The command line for a route between the two ends of the connected streets of `town.osm`.
const ROUTE_COMMAND: &str = "route town.osm --from -58.4,-34.6 --to -58.39,-34.61";

/// Runs `wayline` in a temporary working directory that initially contains `town.osm`.
/// Command lines are split at whitespace, without quoting.
struct CliHarness {
    directory: TempDir,
}

impl CliHarness {
    fn new() -> Self {
        let cli = Self { directory: TempDir::new().unwrap() };
        cli.write_file("town.osm", TOWN_OSM);
        cli
    }

    fn write_file(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.directory.path().join(name), contents).unwrap();
    }

    fn read_file(&self, name: &str) -> Vec<u8> {
        fs::read(self.directory.path().join(name)).unwrap()
    }

    /// Returns the sorted file names in the working directory.
    fn list_files(&self) -> Vec<String> {
        let names = fs::read_dir(&self.directory).unwrap().map(|entry| entry.unwrap().file_name());
        let mut names: Vec<_> = names.map(|name| name.into_string().unwrap()).collect();
        names.sort();
        names
    }

    fn build_command(&self, command_line: &str) -> Command {
        let mut command = self.prepare_command(env!("CARGO_BIN_EXE_wayline"));
        command.args(command_line.split_whitespace());
        command
    }

    /// Returns a command for `program` in the working directory, without the environment
    /// variables that affect its output.
    fn prepare_command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        for name in ["CLICOLOR_FORCE", "COLUMNS", "BASH_ENV"] {
            command.env_remove(name);
        }
        command.current_dir(&self.directory);
        command
    }

    /// Runs `command_line`, asserts that it exits with `expected_status`, and returns
    /// `[stdout, stderr]`.
    #[track_caller]
    fn run_command(&self, command_line: &str, expected_status: i32) -> [String; 2] {
        let output = self.build_command(command_line).output().unwrap();
        let streams = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(expected_status), "{command_line}: {streams:?}");
        streams
    }

    #[track_caller]
    fn get_stdout(&self, command_line: &str) -> String {
        let [stdout, _] = self.run_command(command_line, 0);
        stdout
    }

    #[track_caller]
    fn get_json(&self, command_line: &str) -> Value {
        serde_json::from_str(&self.get_stdout(command_line)).unwrap()
    }

    /// Asserts that `command_line` exits with `expected_status`, prints nothing to stdout, creates
    /// or removes no file, and prints all of `phrases` to stderr.
    #[track_caller]
    fn assert_fails(&self, command_line: &str, expected_status: i32, phrases: &[&str]) {
        let files_before = self.list_files();
        let [stdout, stderr] = self.run_command(command_line, expected_status);
        assert_eq!((stdout.as_str(), self.list_files()), ("", files_before), "{command_line}");
        assert!(phrases.iter().all(|phrase| stderr.contains(phrase)), "{command_line}: {stderr}");
    }
}
