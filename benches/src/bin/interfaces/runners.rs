//! Runs the requests of one job through each interface.

use std::ffi::{CString, OsString};
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use wayline::LonLat;
use wayline_benches::process::{WaylineBinary, run_command};
use wayline_benches::timing::measure_time;

use crate::c_library::CMap;
use crate::cases::Case;
use crate::digest::Digest;
use crate::jobs::{FACILITY_COUNT, Job, JsonCall};
use crate::setup::{Files, Setup};

/// A measurement for each request, or `None` if the interface lacks the query.
type Measurements = Option<Vec<Measurement>>;
type MeasureFunction = fn(&Runner<'_>) -> Result<Measurements>;

/// The name of each interface, and the function that measures it.
pub const INTERFACES: [(&str, MeasureFunction); 5] = [
    ("library", measure_library),
    ("Python", measure_python),
    ("C", measure_c_library),
    ("HTTP", measure_http),
    ("command", measure_command),
];

/// The time and the result of one request.
#[derive(Clone, Copy)]
pub struct Measurement {
    pub seconds: f64,
    pub digest: Digest,
}

/// A job with its requests, and the programs that run them.
#[derive(Clone, Copy)]
pub struct Runner<'a> {
    pub wayline: &'a WaylineBinary,
    pub python: &'a Path,
    pub files: &'a Files,
    pub job: &'a Job,
    pub cases: &'a [Case],
}

fn measure_library(&Runner { files, job, cases, .. }: &Runner<'_>) -> Result<Measurements> {
    let router = job.setup.open_router(files)?;
    measure_cases(cases, Ok, |case| (job.library)(&router, case), |output| output.into_digest())
}

fn measure_python(&Runner { python, files, job, cases, .. }: &Runner<'_>) -> Result<Measurements> {
    let encode_case = |case: &Case| json!({"points": case.to_coordinates(), "road_name": case.road_name, "way_id": case.way_id});
    let description = json!({
        "map": files.get_map_path(job.setup),
        "option": job.setup.get_option(files),
        "call": job.python.call,
        "numbers": job.python.numbers,
        "cases": Value::from_iter(cases.iter().map(encode_case)),
    });
    let path = files.get_path("job.json");
    fs::write(&path, description.to_string())?;
    let script = include_str!("../../../python_latency.py");
    let stdout = run_command(Command::new(python).args(["-c", script]).arg(path))?;
    let rows: Vec<(f64, usize, f64)> = serde_json::from_slice(&stdout)?;
    let to_measurement =
        |(seconds, count, sum)| Measurement { seconds, digest: Digest { count, sum } };
    Ok(Some(rows.into_iter().map(to_measurement).collect()))
}

fn measure_c_library(&Runner { files, job, cases, .. }: &Runner<'_>) -> Result<Measurements> {
    // A request cannot have speeds, and the C library has no other way to set them.
    let Some(call) = job.json.as_ref().filter(|_| job.setup != Setup::CurrentSpeeds) else {
        return Ok(None);
    };
    let (map, profile) =
        (CMap::open(&files.get_map_path(job.setup))?, job.setup.to_request_profile()?);
    let create_request = |case| {
        let mut body = create_body(call, case, profile.as_ref())?;
        body["service"] = call.service.into();
        Ok(CString::new(body.to_string())?)
    };
    measure_cases(
        cases,
        create_request,
        |request| Ok(map.send_request(request)),
        |reply| parse_reply(reply.to_str()?, call),
    )
}

fn measure_http(&Runner { wayline, files, job, cases, .. }: &Runner<'_>) -> Result<Measurements> {
    let Some(call) = &job.json else { return Ok(None) };
    // A profile is a part of each request: its name in the path, or an object in the body.
    let profile = job.setup.to_request_profile()?;
    let args = if profile.is_some() { Vec::new() } else { job.setup.to_arguments(files) };
    let server = wayline.serve_with(&files.get_map_path(job.setup), &args)?;
    let profile_name = profile.as_ref().and_then(Value::as_str).unwrap_or("car");
    let path = format!("/{}/v1/{profile_name}", call.service);
    let profile = profile.filter(Value::is_object);
    measure_cases(
        cases,
        |case| Ok(create_body(call, case, profile.as_ref())?.to_string()),
        |body| server.post(&path, body),
        |reply| parse_reply(&reply, call),
    )
}

/// Runs a new process for each request, so the time includes startup and map verification.
fn measure_command(
    &Runner { wayline, files, job, cases, .. }: &Runner<'_>,
) -> Result<Measurements> {
    let (subcommand, template) = job.command.arguments.split_once(' ').unwrap_or_default();
    let create_arguments = |case| {
        let arguments = template.split(' ').map(|word| expand_argument(word, case, files));
        Ok([arguments.collect::<Result<_>>()?, job.setup.to_arguments(files)].concat())
    };
    let run = |arguments: &Vec<OsString>| {
        let map = files.get_map_path(job.setup);
        run_command(wayline.create_command(subcommand, &map).arg("--mmap").args(arguments))
    };
    measure_cases(cases, create_arguments, run, |stdout| match String::from_utf8(stdout)? {
        json if json.starts_with(['{', '[']) => Digest::from_json(&json, job.command.numbers),
        csv => Ok(Digest::from_csv(&csv, job.command.numbers)),
    })
}

/// Runs all `cases` twice, and measures the second run. Only `execute` is timed.
fn measure_cases<'a, Request, Reply>(
    cases: &'a [Case],
    create_request: impl Fn(&'a Case) -> Result<Request>,
    execute: impl Fn(&Request) -> Result<Reply>,
    compute_digest: impl Fn(Reply) -> Result<Digest>,
) -> Result<Measurements> {
    for case in cases {
        execute(&create_request(case)?)?;
    }
    let mut replies = Vec::new();
    for case in cases {
        let request = create_request(case)?;
        replies.push(measure_time(|| execute(&request)));
    }
    // Parsing a reply between two requests would evict the map from the CPU's caches.
    let to_measurement = |(reply, seconds): (Result<Reply>, f64)| {
        Ok(Measurement { seconds, digest: compute_digest(reply?)? })
    };
    replies.into_iter().map(to_measurement).collect::<Result<_>>().map(Some)
}

fn create_body(call: &JsonCall, case: &Case, profile: Option<&Value>) -> Result<Value> {
    let options = call.options.replace("{road_name}", &json!(case.road_name).to_string());
    let mut body: Value = format!("{{{options}}}").parse()?;
    body["coordinates"] = case.to_coordinates();
    if let Some(profile) = profile {
        body["profile"] = profile.clone();
    }
    Ok(body)
}

fn parse_reply(reply: &str, call: &JsonCall) -> Result<Digest> {
    ensure!(reply.contains(r#""code":"Ok""#), "the reply is an error: {reply}");
    Digest::from_json(reply, call.numbers)
}

/// Replaces a placeholder of [`CommandCall`](crate::jobs::CommandCall), and writes its file.
fn expand_argument(word: &str, case: &Case, files: &Files) -> Result<OsString> {
    let write_points = |file_name, points: &[LonLat]| {
        let rows = points.iter().enumerate().map(|(id, point)| format!("{id},{point}\n"));
        let path = files.get_path(file_name);
        fs::write(&path, format!("id,lon,lat\n{}", String::from_iter(rows)))?;
        anyhow::Ok(path.into())
    };
    Ok(match word {
        "{0}" => case.points[0].to_string().into(),
        "{1}" => case.points[1].to_string().into(),
        "{points}" => write_points("points.csv", &case.points)?,
        "{facilities}" => write_points("facilities.csv", &case.points[..FACILITY_COUNT])?,
        "{road_name}" => case.road_name.clone().into(),
        "{way_id}" => case.way_id.to_string().into(),
        _ => word.into(),
    })
}
