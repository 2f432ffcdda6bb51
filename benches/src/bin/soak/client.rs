//! HTTP clients that simulate normal, slow and faulty behaviour.

use std::hash::{DefaultHasher, Hasher};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::time::Duration;
use std::{mem, thread};

use anyhow::{Context, Result};
use fastrand::Rng;

const READ_TIMEOUT: Duration = Duration::from_secs(60);
/// The delay between two chunks that a slow client sends or reads.
const CHUNK_DELAY: Duration = Duration::from_millis(20);

/// The behaviour that a client simulates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Behaviour {
    Normal,
    SendsSlowly,
    ReadsSlowly,
    DisconnectsInRequest,
    DisconnectsBeforeResponse,
    DisconnectsInResponse,
    /// Like `NeverReads`, this never closes its connection, so the server must time it out.
    StallsInRequest,
    NeverReads,
}

/// The status and body hash of a response, which suffice to compare it with another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Response {
    pub status: u16,
    body_hash: u64,
}

pub struct Client {
    address: SocketAddr,
    behaviour: Behaviour,
    /// The keep-alive connection, if it can be reused for another request.
    connection: Option<TcpStream>,
}

impl Client {
    pub fn new(address: SocketAddr, behaviour: Behaviour) -> Self {
        Self { address, behaviour, connection: None }
    }

    /// Sends `request`. Returns the response, or `None` if this client's behaviour does not read
    /// all of it.
    pub fn send_request(&mut self, request: &[u8], rng: &mut Rng) -> Result<Option<Response>> {
        let mut stream =
            self.connection.take().map_or_else(|| TcpStream::connect(self.address), Ok)?;
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(READ_TIMEOUT))?;
        match self.behaviour {
            Behaviour::SendsSlowly => {
                for chunk in request.chunks(request.len().div_ceil(50)) {
                    thread::sleep(CHUNK_DELAY);
                    stream.write_all(chunk)?;
                }
            }
            Behaviour::DisconnectsInRequest | Behaviour::StallsInRequest => {
                stream.write_all(&request[..rng.usize(..request.len())])?;
            }
            _ => stream.write_all(request)?,
        }
        match self.behaviour {
            Behaviour::Normal | Behaviour::SendsSlowly | Behaviour::ReadsSlowly => {
                let delay = if self.behaviour == Behaviour::ReadsSlowly {
                    CHUNK_DELAY
                } else {
                    Duration::ZERO
                };
                let response = read_response(&stream, delay)?;
                self.connection = Some(stream);
                return Ok(Some(response));
            }
            Behaviour::DisconnectsInRequest => {}
            Behaviour::DisconnectsBeforeResponse => {
                thread::sleep(Duration::from_micros(rng.u64(..2_000)))
            }
            Behaviour::DisconnectsInResponse => stream.read_exact(&mut [0; 100])?,
            Behaviour::StallsInRequest | Behaviour::NeverReads => mem::forget(stream),
        }
        Ok(None)
    }
}

/// Reads one response, sleeping for `delay` before each chunk of its body.
fn read_response(stream: &TcpStream, delay: Duration) -> Result<Response> {
    let mut reader = BufReader::new(stream);
    let lines = (&mut reader).lines().take_while(|line| !line.as_ref().is_ok_and(String::is_empty));
    let header_lines = lines.collect::<Result<Vec<_>, _>>()?;
    let get_field = |prefix: &str| {
        let value =
            header_lines.iter().find_map(|line| line.strip_prefix(prefix)?.split(' ').next());
        value.with_context(|| format!("no {prefix:?} in the response header {header_lines:?}"))
    };
    let mut body = vec![0; get_field("content-length: ")?.parse()?];
    let mut hasher = DefaultHasher::new();
    for chunk in body.chunks_mut(32 << 10) {
        thread::sleep(delay);
        reader.read_exact(chunk)?;
        hasher.write(chunk);
    }
    Ok(Response { status: get_field("HTTP/1.1 ")?.parse()?, body_hash: hasher.finish() })
}
