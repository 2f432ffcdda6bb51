//! A map file that is overwritten while it is open.

use std::io::Read;
use std::process::Stdio;

use crate::{CliHarness, HELSINKI_PBF};

const COORDINATE_PAIR_ROW: &str = "24.9410,60.1660,24.9520,60.1741\n";

#[test]
fn running_batch_is_unaffected_by_overwriting_its_map() {
    let cli = CliHarness::new();
    cli.write_file("city.osm.pbf", HELSINKI_PBF);
    cli.run_command("build city.osm.pbf", 0);
    cli.write_file(
        "pairs.csv",
        format!("from_lon,from_lat,to_lon,to_lat\n{}", COORDINATE_PAIR_ROW.repeat(40_000)),
    );
    let command_line = "route city.wayline --pairs pairs.csv";
    let expected = cli.get_stdout(&format!("{command_line} --mmap"));

    let mut batch = cli
        .build_command(command_line)
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let (mut stdout, mut actual) = (batch.stdout.take().unwrap(), vec![0]);
    // The batch has opened its map, and blocks on the pipe within its first block of rows.
    stdout.read_exact(&mut actual).unwrap();
    cli.write_file("city.wayline", "");
    stdout.read_to_end(&mut actual).unwrap();
    assert!(batch.wait().unwrap().success());
    assert!(actual == expected.as_bytes());
}
