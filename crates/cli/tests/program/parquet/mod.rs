//! Parquet input and output. `generate.py` writes the fixtures, and `tests/python/test_parquet.py`
//! reads the output with another implementation.

use crate::CliHarness;

const STOPS_CSV: &str = "id,lon,lat\n7,-58.4,-34.6\n8,-58.39,-34.61\n";
const STOP_FIXTURES: [(&str, &[u8]); 4] = [
    ("pandas.parquet", include_bytes!("pandas.parquet")),
    ("polars.parquet", include_bytes!("polars.parquet")),
    ("duckdb.parquet", include_bytes!("duckdb.parquet")),
    ("geopandas.parquet", include_bytes!("geopandas.parquet")),
];

fn create_harness() -> CliHarness {
    let cli = CliHarness::new();
    cli.write_file("stops.csv", STOPS_CSV);
    cli.write_file("pairs.parquet", include_bytes!("pairs.parquet"));
    STOP_FIXTURES.iter().for_each(|(name, bytes)| cli.write_file(name, bytes));
    cli
}

#[test]
fn stops_from_each_library_give_the_results_of_csv() {
    let cli = create_harness();
    for command in [
        "matrix town.osm --sources",
        "trip town.osm --stops",
        "isochrone town.osm --minutes 1 --points",
    ] {
        let expected = cli.get_stdout(&format!("{command} stops.csv"));
        for (name, _) in STOP_FIXTURES {
            assert_eq!(cli.get_stdout(&format!("{command} {name}")), expected, "{command} {name}");
        }
    }
}

#[test]
fn batch_converts_typed_columns_and_nulls_to_text() {
    let cli = create_harness();
    cli.write_file(
        "pairs.csv",
        "trip,departure,from_lon,from_lat,to_lon,to_lat\n\
         007,2024-05-01T08:30:00.25,-58.4,-34.6,-58.39,-34.61\n\
         ,,-58.4,-34.6,-58.39,\n",
    );
    assert_eq!(
        cli.run_command("route town.osm --pairs pairs.parquet", 0),
        cli.run_command("route town.osm --pairs pairs.csv", 0)
    );
}

#[test]
fn batch_output_reads_back_like_csv_output() {
    let cli = create_harness();
    for (command, input) in [
        ("route town.osm --pairs", "pairs.parquet"),
        ("nearest town.osm --points", "pandas.parquet"),
        ("nearest town.osm --points", "geopandas.parquet"),
        ("nearest town.osm --points", "stops.csv"),
    ] {
        let [from_csv, from_parquet] = ["out.csv", "out.parquet"].map(|output| {
            cli.get_stdout(&format!("{command} {input} -o {output}"));
            // A float column has no `.0` when it is converted to text.
            cli.get_stdout(&format!("{command} {output}")).replace(".0,", ",")
        });
        assert!(from_csv.contains("error_2"), "{from_csv}");
        assert_eq!(from_parquet, from_csv, "{input}");
    }
}

#[test]
fn matrix_output_has_the_cells_of_csv_output() {
    let cli = CliHarness::new();
    cli.write_file("edges.csv", "source,target,weight\na,b,1.5\nb,c,2.25\n");
    cli.write_file("sources.csv", "id\na\nc\n");
    cli.write_file("targets.csv", "id\na\nb\n");
    for (option, expected) in [("", "a,a,0 a,b,1.5 c,a, c,b,"), ("--nearest 1", "a,a,0 c,,")] {
        let inputs = "edges.csv --sources sources.csv --targets targets.csv";
        cli.get_stdout(&format!("matrix {inputs} {option} -o out.parquet"));
        let rows = cli.get_stdout("route edges.csv --pairs out.parquet");
        let cells = rows.lines().map(|row| Vec::from_iter(row.split(',').take(3)).join(","));
        assert_eq!(Vec::from_iter(cells).join(" "), format!("source,target,cost_2 {expected}"));
    }
}

#[test]
fn standard_output_has_the_bytes_of_a_file() {
    let cli = create_harness();
    let command = "isochrone town.osm --minutes 1 --points stops.csv";
    cli.get_stdout(&format!("{command} -o out.parquet"));
    let output = cli.build_command(&format!("{command} --format parquet")).output().unwrap();
    assert!(output.stdout.ends_with(b"PAR1"));
    assert_eq!(output.stdout, cli.read_file("out.parquet"));
}

#[test]
fn unsupported_input_is_rejected_with_its_cause_and_remedy() {
    let cli = create_harness();
    cli.write_file("projected.parquet", include_bytes!("projected.parquet"));
    cli.write_file("brotli.parquet", include_bytes!("brotli.parquet"));
    cli.write_file("truncated.parquet", &cli.read_file("polars.parquet")[..300]);
    for (arguments, phrases) in [
        (
            "matrix town.osm --sources projected.parquet",
            ["projected.parquet", "Mercator", "to_crs"],
        ),
        ("matrix town.osm --sources brotli.parquet", ["brotli.parquet", "BROTLI", "snappy"]),
        ("matrix town.osm --sources truncated.parquet", ["truncated.parquet", "corrupt", "again"]),
        ("nearest town.osm --points pairs.parquet", ["pairs.parquet", "lon and lat", "from_lon"]),
        ("nearest town.osm --points projected.parquet", ["projected.parquet", "Mercator", "4326"]),
    ] {
        cli.assert_fails(&format!("{arguments} -o out.parquet"), 1, &phrases);
    }
    let stdin = std::fs::File::open(cli.directory.path().join("polars.parquet")).unwrap();
    let output = cli.build_command("matrix town.osm --sources -").stdin(stdin).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot be read from a pipe"));
}

#[test]
fn single_results_are_not_written_as_parquet() {
    let cli = create_harness();
    cli.assert_fails("nearest town.osm -58.4,-34.6 -o out.parquet", 2, &["without --points"]);
    cli.assert_fails("trip town.osm --stops stops.csv -o out.parquet", 2, &["not write .parquet"]);
}

#[test]
fn corrupt_bytes_cause_no_panic() {
    let directory = tempfile::tempdir().unwrap();
    let (path, mut rng) = (directory.path().join("corrupt.parquet"), fastrand::Rng::with_seed(0));
    for (name, bytes) in STOP_FIXTURES {
        let mut error_count = 0;
        for index in 0..bytes.len().min(500) {
            let mut corrupt_bytes = bytes.to_vec();
            corrupt_bytes[index] = rng.u8(..);
            std::fs::write(&path, corrupt_bytes).unwrap();
            if let Err(error) = wayline::StopList::read(&path) {
                assert!(error.to_string().contains("corrupt.parquet"), "{error}");
                error_count += 1;
            }
        }
        assert!(error_count > 20, "{name}: {error_count}");
    }
}
