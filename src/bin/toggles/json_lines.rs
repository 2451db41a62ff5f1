//! Reading JSON lines in constant memory.

use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result, anyhow};

use crate::input;

const MAX_LINE_BYTES: usize = 1 << 20;

pub struct JsonLines<R> {
    reader: BufReader<R>,
    line: Vec<u8>,
    name: String,
    /// The number of the last line read.
    pub number: usize,
}

impl<R: Read> JsonLines<R> {
    pub fn new(reader: R, path: &Path) -> Self {
        let reader = BufReader::with_capacity(64 << 10, reader);
        Self {
            reader,
            line: Vec::new(),
            name: input::name(path),
            number: 0,
        }
    }

    /// The next line that is not blank. The inner error is that line's, and the outer the file's.
    pub fn next<T: serde::de::DeserializeOwned>(&mut self) -> Result<Option<Result<T>>> {
        loop {
            self.line.clear();
            let read = self
                .reader
                .by_ref()
                .take(MAX_LINE_BYTES as u64 + 1)
                .read_until(b'\n', &mut self.line);
            if read.with_context(|| format!("cannot read {}", self.name))? == 0 {
                return Ok(None);
            }
            self.number += 1;
            if self.line.len() > MAX_LINE_BYTES && !self.line.ends_with(b"\n") {
                self.reader.skip_until(b'\n')?;
                return Ok(Some(Err(anyhow!(
                    "the line is over the limit of {} MiB",
                    MAX_LINE_BYTES >> 20
                ))));
            }
            // Files that were joined bring their byte-order marks along.
            let line = self
                .line
                .strip_prefix("\u{feff}".as_bytes())
                .unwrap_or(&self.line)
                .trim_ascii_end();
            if !line.is_empty() {
                // serde_json sees one line at a time, so its own line number would mislead.
                let tidy = |error: serde_json::Error| {
                    anyhow!(
                        error
                            .to_string()
                            .replace(" at line 1 column ", " at column ")
                    )
                };
                return Ok(Some(serde_json::from_slice(line).map_err(tidy)));
            }
        }
    }

    /// Whether the next line may have to be waited for.
    pub fn is_drained(&self) -> bool {
        self.reader.buffer().trim_ascii().is_empty()
    }

    /// `file:line` of the last line read.
    pub fn place(&self) -> String {
        format!("{}:{}", self.name, self.number)
    }
}
