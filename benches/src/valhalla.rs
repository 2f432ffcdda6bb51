//! Runs Valhalla through its Python package.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use anyhow::{Context, Result};
use serde_json::Value;

/// An installation of Valhalla. Flatten it into a command's options.
#[derive(Clone, Debug, clap::Args)]
pub struct Valhalla {
    /// A Python interpreter that has the package pyvalhalla
    #[arg(long = "valhalla", env = "VALHALLA_PYTHON", value_name = "PYTHON")]
    pub python: PathBuf,
}

impl Valhalla {
    /// Starts a worker on the tiles in `directory`, which it first builds from `extract` if they
    /// are missing.
    pub fn start(&self, extract: &Path, directory: &Path) -> Result<ValhallaWorker> {
        let mut command = Command::new(&self.python);
        command.args(["-c", include_str!("../valhalla_worker.py")]).args([extract, directory]);
        let spawn_result = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut process =
            spawn_result.with_context(|| format!("cannot run {}", self.python.display()))?;
        let (requests, responses) = process
            .stdin
            .take()
            .zip(process.stdout.take())
            .context("the Valhalla worker has no stdin or stdout pipe")?;
        Ok(ValhallaWorker { process, requests, responses: BufReader::new(responses) })
    }
}

/// A Valhalla worker process, which is killed on drop.
#[derive(Debug)]
pub struct ValhallaWorker {
    process: Child,
    requests: ChildStdin,
    responses: BufReader<ChildStdout>,
}

impl ValhallaWorker {
    /// Sends `request`. Returns the response, which is `null` on failure, and Valhalla's time in
    /// seconds.
    pub fn send_request(&mut self, action: &str, request: &Value) -> Result<(Value, f64)> {
        self.requests.write_all(format!("{action} {request}\n").as_bytes())?;
        let mut line = String::new();
        self.responses.read_line(&mut line)?;
        let (seconds, response) = line.split_once(' ').context("the Valhalla worker has exited")?;
        Ok((serde_json::from_str(response)?, seconds.parse()?))
    }
}

impl Drop for ValhallaWorker {
    fn drop(&mut self) {
        // These calls fail only if the process has already exited.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
