//! Decompression with a limit on the compression ratio, to reject decompression bombs.

use std::cell::Cell;
use std::io::{self, BufRead, BufReader, Read};
use std::rc::Rc;

/// Maps and tables compress by a factor of 10 to 50. gzip can reach 1,000, and bzip2 millions.
const MAX_RATIO: u64 = 100;
/// Output up to this size is accepted at any ratio.
const UNCHECKED_BYTES: u64 = 8 << 20;

/// Returns a reader of what `decoder` decompresses from `compressed`. Reading fails with
/// [`io::ErrorKind::FileTooLarge`] once the output exceeds both 8 MiB and 100 times the input.
pub fn decompress_with_limit<P: Read, D: Read>(
    compressed: P,
    decoder: impl FnOnce(BufReader<CountingReader<P>>) -> D,
) -> impl BufRead {
    let compressed_bytes = Rc::new(Cell::new(0));
    let decoder = decoder(BufReader::new(CountingReader {
        inner: compressed,
        byte_count: compressed_bytes.clone(),
    }));
    BufReader::new(RatioLimitedReader { decoder, compressed_bytes, decompressed_bytes: 0 })
}

/// A reader that counts the bytes read from `inner` in a shared counter.
pub struct CountingReader<R> {
    inner: R,
    byte_count: Rc<Cell<u64>>,
}

impl<R: Read> Read for CountingReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.inner.read(buffer).inspect(|&len| self.byte_count.update(|total| total + len as u64))
    }
}

/// A reader that fails once `decoder` exceeds [`MAX_RATIO`].
struct RatioLimitedReader<D> {
    decoder: D,
    compressed_bytes: Rc<Cell<u64>>,
    decompressed_bytes: u64,
}

impl<D: Read> Read for RatioLimitedReader<D> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.decompressed_bytes > UNCHECKED_BYTES.max(MAX_RATIO * self.compressed_bytes.get()) {
            let cause = format!("the file decompresses to more than {MAX_RATIO} times its size");
            return Err(io::Error::new(io::ErrorKind::FileTooLarge, cause));
        }
        self.decoder.read(buffer).inspect(|&len| self.decompressed_bytes += len as u64)
    }
}
