//! The time and memory that one request may use, enforced while its reply is produced.

use std::io::{self, Write};

use serde::Serialize;
use wayline::RouteOptions;

use crate::error::{ApiError, Result};

/// A query may hold one position for each this many bytes of the reply limit. A position takes
/// about this much in a reply with steps, and a few times more in memory.
const BYTES_PER_POSITION: usize = 64;
/// Bytes written between two checks of the deadline and the cancel flag.
const CHECK_INTERVAL_BYTES: usize = 256 << 10;

/// The limits of one attempt at a request.
#[derive(Clone)]
pub struct Budget {
    /// The deadline, the cancel flag and the position limit, for calls to the library.
    pub options: RouteOptions,
    pub max_reply_bytes: usize,
}

impl Budget {
    pub fn new(options: RouteOptions, max_reply_bytes: usize) -> Self {
        let budget = Self { options, max_reply_bytes };
        let max_positions = budget.get_max_positions();
        Self { options: budget.options.max_positions(max_positions), ..budget }
    }

    pub fn get_max_positions(&self) -> usize {
        self.max_reply_bytes / BYTES_PER_POSITION
    }

    /// Fails if the deadline has passed or the client has disconnected.
    pub fn check_interrupt(&self) -> Result<()> {
        self.options.interrupt().check().map_err(|_| ApiError::timeout())
    }

    /// Returns the bytes that `write` produces. `size_hint` is the initial buffer capacity.
    pub fn write_reply(
        &self,
        size_hint: usize,
        write: impl FnOnce(&mut ReplyWriter<'_>) -> io::Result<()>,
    ) -> Result<Vec<u8>> {
        let mut writer = ReplyWriter {
            bytes: Vec::with_capacity(size_hint.min(self.max_reply_bytes)),
            next_check: CHECK_INTERVAL_BYTES.min(self.max_reply_bytes),
            budget: self,
        };
        if write(&mut writer).is_ok() {
            return Ok(writer.bytes);
        }
        self.check_interrupt()?;
        Err(ApiError::reply_too_big(format!("{} bytes", self.max_reply_bytes)))
    }

    /// Serialises `fields` as a reply with `"code":"Ok"`, of about `size_hint` bytes.
    pub fn serialize_reply(&self, size_hint: usize, fields: impl Serialize) -> Result<Vec<u8>> {
        #[derive(Serialize)]
        struct Reply<T> {
            code: &'static str,
            #[serde(flatten)]
            fields: T,
        }
        let reply = Reply { code: "Ok", fields };
        self.write_reply(size_hint, |writer| Ok(serde_json::to_writer(writer, &reply)?))
    }
}

/// A buffer that fails once its [`Budget`] is exhausted.
pub struct ReplyWriter<'a> {
    bytes: Vec<u8>,
    /// The length beyond which the budget is checked next.
    next_check: usize,
    budget: &'a Budget,
}

impl ReplyWriter<'_> {
    #[cold]
    fn check_budget(&mut self, new_length: usize) -> io::Result<()> {
        if new_length > self.budget.max_reply_bytes || self.budget.check_interrupt().is_err() {
            return Err(io::ErrorKind::QuotaExceeded.into());
        }
        self.next_check = (new_length + CHECK_INTERVAL_BYTES).min(self.budget.max_reply_bytes);
        Ok(())
    }
}

impl Write for ReplyWriter<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    #[inline(always)]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        let new_length = self.bytes.len() + bytes.len();
        if new_length > self.next_check {
            self.check_budget(new_length)?;
        }
        self.bytes.extend_from_slice(bytes);
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use wayline::CancelFlag;

    use super::*;
    use crate::error::ErrorCode;

    #[test]
    fn a_reply_may_reach_the_limit_but_not_exceed_it() {
        let budget = Budget::new(RouteOptions::default(), 1 << 20);
        let write_bytes = |count: usize| {
            budget.write_reply(0, |writer| (0..count).try_for_each(|_| writer.write_all(b"0")))
        };
        assert_eq!(write_bytes(1 << 20).unwrap().len(), 1 << 20);
        assert_eq!(write_bytes((1 << 20) + 1).unwrap_err().code, ErrorCode::TooBig);
    }

    #[test]
    fn cancelling_stops_the_writing_of_a_reply() {
        let (flag, mut byte_count) = (CancelFlag::new(), 0);
        let budget = Budget::new(RouteOptions::default().cancel(flag.clone()), 1 << 30);
        let result = budget.write_reply(0, |writer| {
            flag.cancel();
            loop {
                writer.write_all(b"0")?;
                byte_count += 1;
            }
        });
        assert_eq!(
            (result.unwrap_err().code, byte_count),
            (ErrorCode::Timeout, CHECK_INTERVAL_BYTES)
        );
    }
}
