//! A failed or killed build preserves the existing map, and leaves no temporary file.

#![cfg(unix)]

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::process::{Command, Output, Stdio};

use crate::{CliHarness, HELSINKI_PBF};

const BUILD_COMMAND: &str = "build helsinki.osm.pbf -o map";
const NOBODY_UID: u32 = 65_534;

/// Runs the command from `make_command` in a directory with an existing map, and asserts that the
/// map and the file list are unchanged.
fn run_and_assert_unchanged(make_command: impl FnOnce(&CliHarness) -> Command) -> Output {
    let cli = CliHarness::new();
    cli.write_file("helsinki.osm.pbf", HELSINKI_PBF);
    cli.get_stdout("build town.osm -o map");
    let mut command = make_command(&cli);
    let state_before = (cli.list_files(), cli.read_file("map"));
    let output = command.current_dir(&cli.directory).output().unwrap();
    fs::set_permissions(&cli.directory, Permissions::from_mode(0o700)).unwrap();
    assert!((cli.list_files(), cli.read_file("map")) == state_before, "{:?}", cli.list_files());
    output
}

/// Returns a build command that runs the shell code `setup`, then limits files to a few kilobytes.
fn make_size_limited_command(setup: &str) -> Command {
    let mut command = Command::new("sh");
    let script = format!("{setup}; ulimit -f 16; exec \"$0\" {BUILD_COMMAND}");
    command.args(["-c", &script, env!("CARGO_BIN_EXE_wayline")]);
    command
}

#[track_caller]
fn assert_cannot_write(output: &Output, cause: &str) {
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(stderr.contains("cannot write map") && stderr.contains(cause), "{stderr}");
    assert_eq!(output.status.code(), Some(1));
}

/// Linux only: other systems have no unnamed temporary files.
#[test]
#[cfg(target_os = "linux")]
fn build_killed_while_writing_preserves_the_existing_map() {
    // SIGXFSZ terminates the process as soon as the file exceeds the size limit.
    assert_eq!(
        run_and_assert_unchanged(|_| make_size_limited_command("ulimit -c 0")).status.code(),
        None
    );
}

#[cfg(target_os = "linux")]
#[test]
fn build_that_cannot_allocate_says_so_and_preserves_the_existing_map() {
    let output = run_and_assert_unchanged(|cli| {
        let mut edges = String::from("from,to,weight\n");
        edges.extend((0..1_000_000).map(|node| format!("{node},{},1\n", node + 1)));
        cli.write_file("edges.csv", edges);
        let mut command = Command::new("sh");
        let script = "ulimit -d 40000; exec \"$0\" build edges.csv -o map --threads 2";
        command.args(["-c", script, env!("CARGO_BIN_EXE_wayline")]);
        command
    });
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert_eq!(stderr.matches("the build ran out of memory").count(), 1, "{stderr}");
    assert_eq!(output.status.code(), Some(1));
}

#[cfg(target_os = "linux")]
#[test]
fn watchdog_reports_only_if_the_kill_count_has_changed() {
    let statistics = fs::read_to_string("/proc/vmstat").unwrap_or_default();
    let Some(count) = statistics.lines().find_map(|line| line.strip_prefix("oom_kill ")) else {
        return;
    };
    for (initial_count, is_reported) in [(count, false), ("another", true)] {
        let mut watchdog = Command::new(env!("CARGO_BIN_EXE_wayline"));
        let output = watchdog.env("WAYLINE_WATCHDOG_KILL_COUNT", initial_count).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stderr).contains("out of memory"), is_reported);
    }
}

#[test]
fn build_exceeding_the_file_size_limit_preserves_the_existing_map() {
    assert_cannot_write(
        &run_and_assert_unchanged(|_| make_size_limited_command("trap '' XFSZ")),
        "too large",
    );
}

#[test]
fn build_in_a_read_only_directory_preserves_the_existing_map() {
    let output = run_and_assert_unchanged(|cli| {
        let mut command = cli.build_command(BUILD_COMMAND);
        // Root bypasses permissions, so run as another user, who may need a copy of the binary.
        if fs::metadata(&cli.directory).unwrap().uid() == 0 {
            let mut copy_command = Command::new("cp");
            copy_command
                .args([env!("CARGO_BIN_EXE_wayline"), "."])
                .current_dir(&cli.directory)
                .status()
                .unwrap();
            // The umask may have made these files unreadable to other users.
            for name in ["wayline", "helsinki.osm.pbf", "map"] {
                let path = cli.directory.path().join(name);
                fs::set_permissions(path, Permissions::from_mode(0o755)).unwrap();
            }
            command = Command::new(cli.directory.path().join("wayline"));
            command.args(BUILD_COMMAND.split(' ')).uid(NOBODY_UID);
        }
        fs::set_permissions(&cli.directory, Permissions::from_mode(0o555)).unwrap();
        command
    });
    assert_cannot_write(&output, "Permission denied");
}

#[test]
fn concurrent_builds_to_one_path_leave_one_complete_map() {
    let cli = CliHarness::new();
    cli.write_file("helsinki.osm.pbf", HELSINKI_PBF);
    let command_lines =
        ["time", "distance"].map(|metric| format!("{BUILD_COMMAND} --metric {metric}"));
    let expected_maps = command_lines
        .each_ref()
        .map(|command_line| (cli.get_stdout(command_line), cli.read_file("map")).1);
    let files = cli.list_files();

    let spawn_build = |command_line: &String| {
        cli.build_command(command_line).stderr(Stdio::null()).spawn().unwrap()
    };
    let mut builds = Vec::from_iter(command_lines.iter().cycle().take(6).map(spawn_build));
    while !builds.iter_mut().all(|build| build.try_wait().unwrap().is_some()) {
        assert!(expected_maps.contains(&cli.read_file("map")));
    }
    assert!(builds.iter_mut().all(|build| build.wait().unwrap().success()));
    assert!(expected_maps.contains(&cli.read_file("map")) && cli.list_files() == files);
}
