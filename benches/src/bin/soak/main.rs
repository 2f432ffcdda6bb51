//! Soak-tests `wayline serve` with mixed load, faulty clients, map reloads and speed updates. It fails
//! on a wrong response, a failed request or a resource leak. It reads `/proc`, so it requires Linux.

mod client;
mod inputs;
mod requests;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::time::{Duration, Instant};
use std::{fs, thread};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use fastrand::Rng;
use wayline_benches::process::{WaylineBinary, run_command};
use wayline_benches::server::Server;
use wayline_benches::timing::{compute_median, format_bytes};

use client::{Behaviour, Client, Response};
use inputs::{Inputs, STATE_COUNT, State};
use requests::{LARGE_TABLE_KIND, Request};

/// The behaviour of each client, and its delay between two requests in milliseconds.
const CLIENTS: [(Behaviour, u64); 12] = [
    (Behaviour::Normal, 0),
    (Behaviour::Normal, 0),
    (Behaviour::Normal, 0),
    (Behaviour::SendsSlowly, 0),
    (Behaviour::SendsSlowly, 0),
    (Behaviour::ReadsSlowly, 0),
    (Behaviour::ReadsSlowly, 0),
    (Behaviour::DisconnectsInRequest, 20),
    (Behaviour::DisconnectsBeforeResponse, 20),
    (Behaviour::DisconnectsInResponse, 50),
    (Behaviour::StallsInRequest, 3_000),
    (Behaviour::NeverReads, 3_000),
];
const UPDATE_INTERVAL: Duration = Duration::from_secs(3);
/// The timeout of [`wait_until`]. It must exceed the server's client I/O timeout.
const WAIT_TIMEOUT: Duration = Duration::from_secs(100);
/// The number of equal phases of the run. The report has a row for each.
const PHASE_COUNT: u32 = 5;
/// The maximum ratio of resident memory in the last phase to that in the second. The first phase is
/// excluded, because stalled connections accumulate during it.
const MAX_MEMORY_GROWTH: f64 = 1.1;

/// Soak-tests `wayline serve` with mixed load, faulty clients, map reloads and speed updates
#[derive(Parser)]
struct Options {
    /// An OSM extract
    extract: PathBuf,
    /// The duration of the load in minutes; under 7, warm-up can be misreported as a leak
    #[arg(long, default_value_t = 10.0)]
    minutes: f64,
    /// Extra arguments for `wayline serve`
    #[arg(last = true)]
    server_args: Vec<OsString>,
}

struct SoakTest {
    server: Server,
    inputs: Inputs,
    requests: Vec<Request>,
    /// For each [`State`], the response to each request from a newly started server with one client.
    expected_responses: Vec<Vec<Response>>,
    updates_started: AtomicUsize,
    updates_completed: AtomicUsize,
    is_stopped: AtomicBool,
}

/// The resource usage of the server process.
#[derive(Clone, Copy)]
struct ProcessUsage {
    resident_bytes: f64,
    descriptor_count: f64,
}

fn main() -> Result<()> {
    let (Options { extract, minutes, server_args }, wayline) =
        (Options::parse(), WaylineBinary::find_or_compile()?);
    let inputs = Inputs::create(&wayline, &extract)?;
    let requests = requests::generate_requests(&inputs.get_map_path(0))?;
    let mut expected_responses = Vec::new();
    for index in 0..STATE_COUNT {
        let server = inputs.start_server(&wayline, State::from_index(index), &server_args)?;
        let responses = record_responses(&server, &requests)?;
        // An update between two such states could be lost without failing the test.
        ensure!(
            !expected_responses.contains(&responses),
            "state {index} repeats another's responses"
        );
        expected_responses.push(responses);
    }
    let (updates_started, updates_completed, is_stopped) = Default::default();
    let server = inputs.start_server(&wayline, State::from_generation(0), &server_args)?;
    SoakTest {
        server,
        inputs,
        requests,
        expected_responses,
        updates_started,
        updates_completed,
        is_stopped,
    }
    .execute(Duration::try_from_secs_f64(minutes * 60.0)?)
}

/// Returns the responses of `server` to `requests`, as the expected values.
fn record_responses(server: &Server, requests: &[Request]) -> Result<Vec<Response>> {
    let (mut client, mut rng) =
        (Client::new(server.address(), Behaviour::Normal), Rng::with_seed(0));
    let send = |request: &Request| {
        client.send_request(request.text.as_bytes(), &mut rng)?.context("no response")
    };
    let responses = requests.iter().map(send).collect::<Result<Vec<_>>>()?;
    // Error responses test little, so most requests of each kind must succeed.
    for Request { kind, .. } in requests {
        let group = requests.iter().zip(&responses).filter(|(request, _)| request.kind == *kind);
        let status = compute_median(group.map(|(_, response)| response.status.into()));
        ensure!(
            status == 200.0,
            "most requests of kind {kind:?} have status {status}, expected 200"
        );
    }
    Ok(responses)
}

impl SoakTest {
    fn execute(&self, duration: Duration) -> Result<()> {
        self.server.get("/health")?;
        let idle_usage = self.read_server_usage()?;
        let (phases, counts) = thread::scope(|scope| {
            let clients = Vec::from_iter((0..).zip(CLIENTS).map(|(seed, (behaviour, delay))| {
                let delay = Duration::from_millis(delay);
                scope.spawn(move || self.stop_all_threads(self.run_client(behaviour, delay, seed)))
            }));
            let phases: Result<Vec<_>> = self.stop_all_threads(
                (0..PHASE_COUNT).map(|_| self.run_updates(duration / PHASE_COUNT)).collect(),
            );
            let counts =
                clients.into_iter().map(|handle| handle.join().expect("a client does not panic"));
            let counts = counts.collect::<Result<Vec<_>>>()?;
            anyhow::Ok((phases?, counts))
        })?;

        println!("| client | requests |\n|---|--:|");
        let counts = Vec::from_iter(CLIENTS.iter().map(|(behaviour, _)| behaviour).zip(counts));
        for group in counts.chunk_by(|a, b| a.0 == b.0) {
            println!(
                "| {:?} | {} |",
                group[0].0,
                group.iter().map(|(_, count)| count).sum::<usize>()
            );
        }
        let update_count = self.updates_completed.load(SeqCst);
        println!(
            "\n{} reloads, {} speed updates, and no wrong or failed reply\n",
            update_count / 2,
            update_count.div_ceil(2)
        );
        self.check_for_leaks(idle_usage, phases)
    }

    /// Signals all threads to stop and returns `result`. Each thread calls it on an error or at the
    /// end of the run.
    fn stop_all_threads<T>(&self, result: T) -> T {
        self.is_stopped.store(true, SeqCst);
        result
    }

    /// Sends random requests and checks their responses until the run stops. Returns the request
    /// count.
    fn run_client(&self, behaviour: Behaviour, delay: Duration, seed: u64) -> Result<usize> {
        let (mut client, mut rng) =
            (Client::new(self.server.address(), behaviour), Rng::with_seed(seed));
        let all_indices = Vec::from_iter(0..self.requests.len());
        let large_indices = Vec::from_iter(
            (0..all_indices.len()).filter(|&index| self.requests[index].kind == LARGE_TABLE_KIND),
        );
        let mut request_count = 0;
        while !self.is_stopped.load(SeqCst) {
            let is_large = behaviour != Behaviour::Normal && request_count % 25 == 0;
            let index = *rng
                .choice(if is_large { &large_indices } else { &all_indices })
                .context("no request to choose from")?;
            let Request { kind, text } = &self.requests[index];
            let describe_request =
                || format!("the {kind} request of a {behaviour:?} client: {text:.500}");

            let oldest_generation = self.updates_completed.load(SeqCst);
            if let Some(response) =
                client.send_request(text.as_bytes(), &mut rng).with_context(describe_request)?
            {
                // A response from another state is correct only if the request overlaps an update.
                let mut generations = oldest_generation..=self.updates_started.load(SeqCst);
                let is_correct = generations.any(|generation| {
                    self.expected_responses[State::from_generation(generation).to_index()][index]
                        == response
                });
                ensure!(
                    is_correct,
                    "wrong response, with status {}, to {}",
                    response.status,
                    describe_request()
                );
            }
            request_count += 1;
            thread::sleep(delay);
        }
        Ok(request_count)
    }

    /// Updates the speeds and the map alternately for `duration`. Returns the median resource usage
    /// between updates.
    fn run_updates(&self, duration: Duration) -> Result<ProcessUsage> {
        let (start, mut samples) = (Instant::now(), vec![self.read_server_usage()?]);
        while start.elapsed() < duration && !self.is_stopped.load(SeqCst) {
            let generation = self.updates_started.fetch_add(1, SeqCst) + 1;
            self.apply_update(generation)?;
            self.updates_completed.store(generation, SeqCst);
            thread::sleep(UPDATE_INTERVAL);
            samples.push(self.read_server_usage()?);
        }
        Ok(ProcessUsage {
            resident_bytes: compute_median(samples.iter().map(|sample| sample.resident_bytes)),
            descriptor_count: compute_median(samples.iter().map(|sample| sample.descriptor_count)),
        })
    }

    /// Brings the server to the state of `generation`, and waits until it has switched.
    fn apply_update(&self, generation: usize) -> Result<()> {
        let state = State::from_generation(generation);
        let counter = if generation % 2 == 1 {
            self.inputs.replace_speeds(state)?;
            "wayline_speeds_updates_total"
        } else {
            self.inputs.replace_map(state)?;
            run_command(
                Command::new("sh").arg("-c").arg(format!("kill -HUP {}", self.server.process_id())),
            )?;
            "wayline_reloads_total"
        };
        let expected_metric = format!("{counter}{{outcome=\"done\"}} {}\n", generation.div_ceil(2));
        wait_until(&format!("the increment of {counter}"), || {
            Ok(self.server.get("/metrics")?.contains(&expected_metric))
        })
    }

    fn check_for_leaks(&self, idle_usage: ProcessUsage, phases: Vec<ProcessUsage>) -> Result<()> {
        let print_row = |label: &str, ProcessUsage { resident_bytes, descriptor_count }| {
            println!("| {label} | {} | {descriptor_count} |", format_bytes(resident_bytes));
        };
        println!("| when | resident | descriptors |\n|---|--:|--:|");
        print_row("before", idle_usage);
        (1..).zip(&phases).for_each(|(number, &usage)| print_row(&format!("part {number}"), usage));
        wait_until("the closing of stalled connections", || {
            Ok(self.read_server_usage()?.descriptor_count <= idle_usage.descriptor_count)
        })?;
        print_row("after", self.read_server_usage()?);
        let growth = phases[phases.len() - 1].resident_bytes / phases[1].resident_bytes;
        ensure!(growth <= MAX_MEMORY_GROWTH, "resident memory grew by a factor of {growth:.2}");
        Ok(())
    }

    fn read_server_usage(&self) -> Result<ProcessUsage> {
        let process = Path::new("/proc").join(self.server.process_id().to_string());
        let status = fs::read_to_string(process.join("status"))?;
        let resident =
            status.lines().find_map(|line| line.strip_prefix("VmRSS:")?.strip_suffix("kB"));
        Ok(ProcessUsage {
            resident_bytes: resident.context("the server has exited")?.trim().parse::<f64>()?
                * 1024.0,
            descriptor_count: fs::read_dir(process.join("fd"))?.count() as f64,
        })
    }
}

fn wait_until(description: &str, is_done: impl Fn() -> Result<bool>) -> Result<()> {
    let start = Instant::now();
    while !is_done()? {
        ensure!(start.elapsed() < WAIT_TIMEOUT, "{description} timed out after {WAIT_TIMEOUT:?}");
        thread::sleep(Duration::from_millis(20));
    }
    Ok(())
}
