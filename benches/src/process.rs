//! Runs subprocesses and measures their resource usage.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::timing::measure_time;

/// The resource usage of one run of a program.
#[derive(Clone, Copy, Debug)]
pub struct ResourceUsage {
    /// The wall time in seconds.
    pub seconds: f64,
    /// The peak resident memory in bytes.
    pub peak_bytes: f64,
}

/// Runs `command` to completion and returns its standard output. A non-zero exit status is an
/// error.
pub fn run_command(command: &mut Command) -> Result<Vec<u8>> {
    let output = command.output().with_context(|| format!("cannot run {command:?}"))?;
    let stderr = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{command:?} exited with {}: {stderr}", output.status);
    Ok(output.stdout)
}

/// Runs `command` under GNU `time` and returns its resource usage.
pub fn measure_command(command: &Command) -> Result<ResourceUsage> {
    let log = tempfile::NamedTempFile::new()?;
    let mut time_command = Command::new("time");
    time_command
        .args(["-f", "%M", "-o"])
        .arg(log.path())
        .arg(command.get_program())
        .args(command.get_args());
    let (result, seconds) = measure_time(|| run_command(&mut time_command));
    result?;
    Ok(ResourceUsage {
        seconds,
        peak_bytes: std::fs::read_to_string(log)?.trim().parse::<f64>()? * 1024.0,
    })
}

/// The `wayline` program that a benchmark runs.
#[derive(Debug)]
pub struct WaylineBinary(PathBuf);

impl WaylineBinary {
    /// Returns the program that the environment variable `WAYLINE` names. If it is unset, compiles
    /// this checkout's in release mode.
    pub fn find_or_compile() -> Result<Self> {
        if let Some(path) = env::var_os("WAYLINE") {
            run_command(Command::new(&path).arg("--version"))
                .context("the environment variable WAYLINE must name the wayline program")?;
            return Ok(Self(path.into()));
        }
        run_command(
            Command::new(env!("CARGO"))
                .args(["build", "--release", "-p", "wayline-cli"])
                .current_dir(env!("CARGO_MANIFEST_DIR")),
        )?;
        Ok(Self(env::current_exe()?.with_file_name("wayline")))
    }

    /// Returns the command `wayline SUBCOMMAND FILE`, to which arguments can be added.
    pub fn create_command(&self, subcommand: &str, file: &Path) -> Command {
        let mut command = Command::new(&self.0);
        command.arg(subcommand).arg(file);
        command
    }

    /// Starts `wayline serve` on `map`.
    #[cfg(feature = "peers")]
    pub fn serve(&self, map: &Path) -> Result<crate::server::Server> {
        self.serve_with(map, &[])
    }

    /// Starts `wayline serve` on `map`, with `extra_args`.
    #[cfg(feature = "peers")]
    pub fn serve_with(
        &self,
        map: &Path,
        extra_args: &[std::ffi::OsString],
    ) -> Result<crate::server::Server> {
        crate::server::Server::start(|port| {
            let mut command = self.create_command("serve", map);
            command.args(["--port", port]).args(extra_args);
            command
        })
    }

    /// Runs `wayline build` on `extract` with `extra_args`, and writes `map`.
    pub fn build(&self, extract: &Path, map: &Path, extra_args: &[&str]) -> Result<ResourceUsage> {
        measure_command(self.create_command("build", extract).arg("-o").arg(map).args(extra_args))
    }
}
