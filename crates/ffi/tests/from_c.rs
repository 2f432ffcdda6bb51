//! Compiles `client.c` against both libraries, and runs it. `WAYLINE_VALGRIND=1` runs it under valgrind too.

#![cfg(target_os = "linux")]

use std::env;
use std::process::Command;

use wayline::BuildOptions;

const CRATE_DIRECTORY: &str = env!("CARGO_MANIFEST_DIR");

#[track_caller]
fn run_command(command: &mut Command) {
    assert!(command.status().is_ok_and(|status| status.success()), "{command:?}");
}

#[test]
fn a_c_program_uses_the_static_and_the_shared_library() {
    let directory = tempfile::tempdir().unwrap();
    let [map, client] = ["city.wayline", "client"].map(|name| directory.path().join(name));
    wayline::build(
        format!("{CRATE_DIRECTORY}/../../data/helsinki.osm.pbf"),
        &map,
        &BuildOptions::default(),
    )
    .unwrap();
    for library in ["libwayline_c.a", "libwayline_c.so"] {
        let mut compiler = Command::new("cc");
        compiler.current_dir(CRATE_DIRECTORY).args([
            "-std=c99",
            "-Wall",
            "-Wextra",
            "-Werror",
            "-Iinclude",
            "tests/client.c",
        ]);
        run_command(
            compiler
                .arg(env::current_exe().unwrap().with_file_name(library))
                .args(["-lm", "-ldl", "-pthread", "-o"])
                .arg(&client),
        );
        run_command(Command::new(&client).arg(&map));
    }
    if env::var_os("WAYLINE_VALGRIND").is_some() {
        // Thread pools and caches that live as long as the process are not leaks.
        let options = [
            "--quiet",
            "--error-exitcode=1",
            "--leak-check=full",
            "--show-leak-kinds=definite",
            "--errors-for-leak-kinds=definite",
        ];
        run_command(Command::new("valgrind").args(options).args([&client, &map]));
    }
}
