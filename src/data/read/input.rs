//! A file's bytes as one stream: unpacked, counted and hashed on the way.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use flate2::bufread::MultiGzDecoder;
use sha2::{Digest, Sha256};

use super::{Cause, Error, Result};

/// The most that is unpacked or downloaded.
pub const MOST_STREAMED: u64 = 16 << 30;
pub const STREAM_LIMIT: Cause = Cause::PastLimit("16 GiB, unpacked or downloaded");
/// The most that a format which cannot be streamed may take in memory.
pub const MOST_HELD: u64 = 4 << 30;
pub const HELD_LIMIT: Cause = Cause::PastLimit("4 GiB, unpacked, for this format");

pub struct Input {
    start: Cursor<Vec<u8>>,
    rest: Box<dyn Read + Send>,
    /// The length, unless the file is packed.
    pub length: Option<u64>,
    position: u64,
    hasher: Option<Sha256>,
}

impl Input {
    pub fn open(path: &Path) -> Result<Self> {
        // A device or a pipe might never end.
        let metadata = fs::metadata(path)?;
        if !metadata.is_file() {
            return Err(Cause::NotAFile.into());
        }
        let mut file = BufReader::with_capacity(32 << 10, File::open(path)?);
        let packed = file.fill_buf()?.starts_with(&[0x1f, 0x8b]);
        let mut rest: Box<dyn Read + Send> = if packed { Box::new(MultiGzDecoder::new(file)) } else { Box::new(file) };
        let mut start = Vec::new();
        rest.by_ref().take(512).read_to_end(&mut start)?;
        let length = (!packed).then_some(metadata.len());
        Ok(Self { start: Cursor::new(start), rest, length, position: 0, hasher: None })
    }

    pub fn hashed(path: &Path) -> Result<Self> {
        Ok(Self { hasher: Some(Sha256::new()), ..Self::open(path)? })
    }

    /// The first few bytes, which tell the format.
    pub fn start(&self) -> &[u8] {
        self.start.get_ref()
    }

    pub fn whole(&mut self) -> Result<Vec<u8>> {
        let length = self.length.unwrap_or(0);
        if length > MOST_HELD {
            return Err(HELD_LIMIT.into());
        }
        let mut bytes = Vec::with_capacity(length as usize);
        self.take(MOST_HELD).read_to_end(&mut bytes)?;
        if self.read(&mut [0])? > 0 { Err(HELD_LIMIT.into()) } else { Ok(bytes) }
    }

    /// The SHA-256 of all the unpacked bytes, those that no reader asked for included.
    pub fn sha256(mut self) -> Result<String> {
        io::copy(&mut self, &mut io::sink())?;
        Ok(self.hasher.map(finish).unwrap_or_default())
    }
}

pub fn sha256(bytes: &[u8]) -> String {
    finish(Sha256::new_with_prefix(bytes))
}

fn finish(hasher: Sha256) -> String {
    hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = (&mut self.start).chain(&mut self.rest).read(buffer)?;
        self.position += count as u64;
        if self.length.is_none() && self.position > MOST_STREAMED {
            return Err(io::Error::other(Error::from(STREAM_LIMIT)));
        }
        if let Some(hasher) = &mut self.hasher {
            hasher.update(&buffer[..count]);
        }
        Ok(count)
    }
}

/// Reads until the buffer is full or the stream ends, and says how much it read.
pub fn fill(stream: &mut impl Read, buffer: &mut [u8]) -> io::Result<usize> {
    let mut filled = 0;
    while filled < buffer.len() {
        match stream.read(&mut buffer[filled..])? {
            0 => break,
            count => filled += count,
        }
    }
    Ok(filled)
}
