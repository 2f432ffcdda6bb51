//! Runs a server as a subprocess on localhost.

use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

/// The timeout for server startup and for each request.
const TIMEOUT: Duration = Duration::from_secs(120);

/// A running server, which is killed on drop.
#[derive(Debug)]
pub struct Server {
    process: Child,
    address: SocketAddr,
    agent: ureq::Agent,
}

impl Server {
    /// Spawns the command that `create_command` returns for a free port, and waits until it
    /// listens.
    pub fn start(create_command: impl FnOnce(&str) -> Command) -> Result<Self> {
        let address = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?;
        let mut command = create_command(&address.port().to_string());
        let process = command
            .stdout(Stdio::null())
            .spawn()
            .with_context(|| format!("cannot run {command:?}"))?;
        // A `NoRoute` response has status 400, and a proxy cannot reach a localhost port.
        let config = ureq::Agent::config_builder().http_status_as_error(false).proxy(None);
        let agent = config.timeout_global(Some(TIMEOUT)).build().into();
        let mut server = Self { process, address, agent };

        let start = Instant::now();
        while TcpStream::connect(address).is_err() {
            if let Some(status) = server.process.try_wait()? {
                bail!("{command:?} exited with {status}");
            }
            ensure!(start.elapsed() < TIMEOUT, "{command:?} is not listening after {TIMEOUT:?}");
            thread::sleep(Duration::from_millis(2));
        }
        Ok(server)
    }

    /// Returns the address that the server listens on.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Returns the id of the server's process.
    pub fn process_id(&self) -> u32 {
        self.process.id()
    }

    /// Returns the response body for `path`, such as `/nearest/v1/car/9.5,47.1`, whatever the
    /// status.
    pub fn get(&self, path: &str) -> Result<String> {
        let send_request = || self.agent.get(format!("http://{}{path}", self.address)).call();
        // Retry once: OSRM closes a keep-alive connection without notice after a few hundred
        // requests.
        let mut response = match send_request() {
            Err(ureq::Error::Io(_)) => send_request(),
            response => response,
        }?;
        Ok(response.body_mut().with_config().read_to_string()?)
    }

    /// Posts the JSON `body` to `path`, and returns the response body, whatever the status.
    pub fn post(&self, path: &str, body: &str) -> Result<String> {
        let request = self.agent.post(format!("http://{}{path}", self.address));
        let mut response = request.content_type("application/json").send(body)?;
        Ok(response.body_mut().with_config().read_to_string()?)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // These calls fail only if the process has already exited.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
