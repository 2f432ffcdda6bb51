//! Help, argument parsing, exit statuses and shell completions.

use crate::{CliHarness, ROUTE_COMMAND};

#[test]
fn each_help_text_has_examples_that_parse() {
    let cli = CliHarness::new();
    for subcommand in [
        "",
        "build",
        "info",
        "nearest",
        "route",
        "matrix",
        "isochrone",
        "match",
        "trip",
        "grid",
        "serve",
    ] {
        let help = cli.get_stdout(&format!("{subcommand} --help"));
        let examples: Vec<_> =
            help.lines().filter_map(|help_line| help_line.strip_prefix("  wayline ")).collect();
        assert!(examples.len() >= 2, "{help}");
        for example in examples {
            // A valid example fails only on opening its files. Two spaces start its comment.
            cli.assert_fails(example.split("  ").next().unwrap(), 1, &["cannot"]);
        }
    }
}

#[test]
fn usage_error_exits_with_status_2() {
    let cases = [
        ("", "Usage:"),
        ("rout town.osm", "'route'"),
        ("build", "<INPUT>"),
        ("completions csh", "bash, elvish, fish, powershell, zsh"),
        ("build town.osm --threads 0", "--threads"),
        ("build town.osm --metric speed", "time, distance"),
        ("info town.osm --format gpx", "text, json"),
        ("route town.osm --from 1,1", "--to"),
        ("route town.osm --from 1 --to 1,1", "LON,LAT"),
        ("nearest town.osm 24,94,60,17", "decimal points"),
        ("nearest town.osm 1,1 --count 0", "1 to 1000"),
        ("nearest town.osm 1,1 --max-snap -1", "0 or more"),
    ];
    for (command_line, phrase) in cases {
        CliHarness::new().assert_fails(command_line, 2, &[phrase]);
    }
}

#[test]
fn no_route_exits_with_status_3_and_preserves_the_existing_output() {
    let cli = CliHarness::new();
    cli.write_file("old.json", "{}");
    let command_line = format!("{ROUTE_COMMAND} --via -58.3,-34.6 -o old.json");
    cli.assert_fails(&command_line, 3, &["no route from point 1 to point 2"]);
    assert_eq!(cli.read_file("old.json"), b"{}");
}

#[test]
fn negative_coordinates_parse_in_any_argument_order() {
    let cli = CliHarness::new();
    let reordered_command = "route --to=-58.39,-34.61 --from -58.4,-34.6 town.osm";
    assert_eq!(cli.get_stdout(reordered_command), cli.get_stdout(ROUTE_COMMAND));
    assert_eq!(
        cli.get_stdout("nearest town.osm --count 2 -58.4,-34.6 -o -"),
        cli.get_stdout("nearest --count 2 -- town.osm -58.4,-34.6"),
    );
}

#[test]
fn closed_pipe_exits_successfully_without_an_error() {
    let cli = CliHarness::new();
    let route_commands = ["text", "json", "geojson", "gpx"]
        .map(|format| format!("{ROUTE_COMMAND} --format {format}"));
    for command_line in route_commands.iter().map(String::as_str).chain([
        "info town.osm",
        "completions zsh",
        "--help",
    ]) {
        let (_, closed_pipe) = std::io::pipe().unwrap();
        let output = cli.build_command(command_line).stdout(closed_pipe).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{command_line}: {output:?}");
    }
    let (_, closed_pipe) = std::io::pipe().unwrap();
    assert!(cli.build_command("build town.osm").stderr(closed_pipe).status().unwrap().success());
}

#[test]
fn version_reports_the_file_format_version() {
    let cli = CliHarness::new();
    cli.run_command("build town.osm", 0);
    let format = &cli.get_json("info town.wayline --format json")["format_version"];
    let expected = format!("wayline {} (file format {format})\n", env!("CARGO_PKG_VERSION"));
    assert_eq!(cli.get_stdout("--version"), expected);
}

#[test]
fn completions_for_each_shell_include_subcommand_options() {
    for shell_name in ["bash", "elvish", "fish", "powershell", "zsh"] {
        assert!(
            CliHarness::new().get_stdout(&format!("completions {shell_name}")).contains("max-snap"),
            "{shell_name}"
        );
    }
}

#[cfg(unix)]
#[test]
fn bash_completes_commands_options_and_values() {
    let cli = CliHarness::new();
    cli.write_file("script", cli.get_stdout("completions bash"));
    // This is how bash calls the function when Tab is pressed at the end of a line.
    let completion_script = r#"source ./script
        COMP_WORDS=(wayline "$@") COMP_CWORD=$#
        _wayline wayline "${COMP_WORDS[$#]}" "${COMP_WORDS[$# - 1]}"
        echo -n "${COMPREPLY[@]}""#;
    let get_completions = |command_line: &str| {
        let mut bash = cli.prepare_command("bash");
        bash.args(["-c", completion_script, "bash"]).args(command_line.split(' '));
        String::from_utf8(bash.output().unwrap().stdout).unwrap()
    };
    assert_eq!(get_completions("ma"), "matrix match");
    assert_eq!(get_completions("serve --max-q"), "--max-queue");
    assert_eq!(get_completions("build --metric d"), "distance");
}
