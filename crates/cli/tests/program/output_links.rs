//! Output paths that are symbolic or hard links. Each test creates its own links, and none
//! points into `/dev`.

use std::fs::{self, File};
use std::os::unix::fs::{MetadataExt, symlink};

use crate::{CliHarness, ROUTE_COMMAND};

/// One command for each code path that writes a file: a query result, a build, and a map saved
/// with changes.
const WRITING_COMMANDS: [&str; 3] = [ROUTE_COMMAND, "build town.osm", "build town.osm --height 3"];

impl CliHarness {
    fn create_symlink(&self, name: &str, target: &str) {
        symlink(target, self.directory.path().join(name)).unwrap();
    }

    fn get_mode(&self, name: &str) -> u32 {
        fs::symlink_metadata(self.directory.path().join(name)).unwrap().mode()
    }

    /// Returns the bytes that `command_line` writes to a regular file.
    fn get_expected_output(&self, command_line: &str) -> Vec<u8> {
        self.run_command(&format!("{command_line} -o expected"), 0);
        self.read_file("expected")
    }
}

#[test]
#[cfg(target_os = "linux")]
fn symlink_to_a_file_descriptor_preserves_other_log_content() {
    for command_line in WRITING_COMMANDS {
        let cli = CliHarness::new();
        let output = cli.get_expected_output(command_line);
        let expected = [b"before\n", &output[..], b"after\n"].concat();
        cli.create_symlink("descriptors", "/proc/self/fd");
        cli.create_symlink("stdout", "/proc/self/fd/1");
        cli.create_symlink("chain", "stdout");
        for script in [
            r#"echo before > log; { "$@" -o stdout; echo after; } >> log"#,
            r#"{ echo before; "$@" -o chain; echo after; } > log"#,
            r#"{ echo before; "$@" -o descriptors/1; echo after; } | cat > log"#,
            r#"echo before > log; "$@" -o descriptors/3 3>> log; echo after >> log"#,
        ] {
            let mut command = cli.prepare_command("sh");
            command.args(["-ec", script, "sh", env!("CARGO_BIN_EXE_wayline")]);
            let result = command.args(command_line.split(' ')).output().unwrap();
            assert!(result.status.success(), "{command_line}: {script}: {result:?}");
            assert!(cli.read_file("log") == expected, "{command_line}: {script}");
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn symlink_to_a_read_only_file_descriptor_is_rejected() {
    let cli = CliHarness::new();
    cli.write_file("notes", "kept");
    cli.create_symlink("stdin", "/proc/self/fd/0");
    let stdin_file = File::open(cli.directory.path().join("notes")).unwrap();
    let result = cli.build_command("info town.osm -o stdin").stdin(stdin_file).output().unwrap();
    assert!(String::from_utf8_lossy(&result.stderr).contains("reading only"), "{result:?}");
    assert_eq!(cli.read_file("notes"), b"kept");
}

#[test]
fn symlink_chain_creates_and_then_replaces_its_target() {
    for command_line in WRITING_COMMANDS {
        let cli = CliHarness::new();
        let expected = cli.get_expected_output(command_line);
        fs::create_dir(cli.directory.path().join("releases")).unwrap();
        cli.create_symlink("current", "releases/latest");
        cli.create_symlink("releases/latest", "first");
        for _ in 0..2 {
            cli.run_command(&format!("{command_line} -o current"), 0);
            assert!(cli.read_file("releases/first") == expected, "{command_line}");
            assert_eq!(cli.get_mode("releases/first"), cli.get_mode("town.osm"));
            assert!(cli.directory.path().join("current").is_symlink());
            cli.write_file("releases/first", "old");
        }
    }
}

#[test]
fn unwritable_output_path_is_rejected() {
    let cli = CliHarness::new();
    cli.create_symlink("loop", "back");
    cli.create_symlink("back", "loop");
    cli.create_symlink("orphan", "absent/file");
    symlink("town.osm", cli.directory.path().join("symbolic")).unwrap();
    fs::hard_link(cli.directory.path().join("town.osm"), cli.directory.path().join("hard"))
        .unwrap();
    for command_line in WRITING_COMMANDS {
        for (output, cause) in [
            ("loop", "symbolic links"),
            ("orphan", "No such file"),
            ("absent/", "directory"),
            ("symbolic", "both an input and the output"),
            ("hard", "both an input and the output"),
            (&"n".repeat(248), "shorten it to 247"),
        ] {
            cli.assert_fails(&format!("{command_line} -o {output}"), 1, &[output, cause]);
        }
    }
    cli.run_command(&format!("build town.osm -o {}", "n".repeat(247)), 0);
}
