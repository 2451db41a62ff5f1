//! Reading files and standard input as text.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, anyhow, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;

fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// How messages name the input.
pub fn name(path: &Path) -> String {
    if is_stdin(path) {
        "<stdin>".to_owned()
    } else {
        path.display().to_string()
    }
}

/// The input as UTF-8, whatever its byte-order mark says that it is. `-` is standard input.
pub fn open(path: &Path) -> Result<impl Read + use<>> {
    static IS_STDIN_TAKEN: AtomicBool = AtomicBool::new(false);
    let raw: Box<dyn Read> = if is_stdin(path) {
        ensure!(
            !IS_STDIN_TAKEN.swap(true, Ordering::Relaxed),
            "only one input can be `-`"
        );
        Box::new(io::stdin())
    } else {
        Box::new(File::open(path).with_context(|| format!("cannot read {}", name(path)))?)
    };
    Ok(DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(raw))
}

fn read_bytes(path: &Path, limit: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = open(path)?.take(limit as u64 + 1).read_to_end(&mut bytes);
    read.with_context(|| format!("cannot read {}", name(path)))?;
    ensure!(
        bytes.len() <= limit,
        "{} is over the limit of {} MiB",
        name(path),
        limit >> 20
    );
    Ok(bytes)
}

/// Text in which every character counts, such as a shader or a database.
pub fn read_text(path: &Path, limit: usize) -> Result<String> {
    String::from_utf8(read_bytes(path, limit)?).map_err(|error| {
        let good = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = good.split(|&byte| byte == b'\n').count();
        anyhow!(
            "{}:{line}: this is not UTF-8; save the file as UTF-8",
            name(path)
        )
    })
}

/// A log, where stray bytes are usual and do no harm.
pub fn read_log(path: &Path) -> Result<String> {
    let bytes = read_bytes(path, gpu_toggles::adapter::MAX_REPORT_BYTES)?;
    Ok(String::from_utf8(bytes)
        .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned()))
}
