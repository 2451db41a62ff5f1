//! Writing results, diagnostics and files.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, StdoutLock, Write};
use std::path::Path;

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result};
use gpu_toggles::printable;

pub const HEADING: Style = Style::new().bold();
pub const NAME: Style = AnsiColor::Cyan.on_default().bold();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const WARNING: Style = AnsiColor::Yellow.on_default();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const QUIET: Style = Style::new().dimmed();

/// The width that text is wrapped to in a pipe, and at most on a terminal.
const WIDTH: usize = 100;

/// Buffered standard output. Bytes pass through as they are; [`Self::paint`] adds the colour.
pub struct Out {
    stream: BufWriter<AutoStream<StdoutLock<'static>>>,
    has_colour: bool,
    width: usize,
}

impl Out {
    pub fn new() -> Self {
        let stdout = io::stdout().lock();
        let has_colour = AutoStream::choice(&stdout) != ColorChoice::Never;
        let width = if stdout.is_terminal() {
            textwrap::termwidth().clamp(40, WIDTH)
        } else {
            WIDTH
        };
        Self {
            stream: BufWriter::with_capacity(64 << 10, AutoStream::always_ansi(stdout)),
            has_colour,
            width,
        }
    }

    /// `text` in `style`, where there is colour.
    pub fn paint(&self, style: Style, text: impl Display) -> String {
        if self.has_colour {
            format!("{style}{text}{style:#}")
        } else {
            text.to_string()
        }
    }

    /// Writes `text`, wrapped at spaces. Lines after the first are indented `hang` further.
    pub fn wrapped(&mut self, indent: usize, hang: usize, text: impl Display) -> io::Result<()> {
        let (first, rest) = (" ".repeat(indent), " ".repeat(indent + hang));
        let options = textwrap::Options::new(self.width)
            .initial_indent(&first)
            .subsequent_indent(&rest)
            .break_words(false)
            .word_splitter(textwrap::WordSplitter::NoHyphenation);
        writeln!(self, "{}", textwrap::fill(&text.to_string(), options))
    }

    /// Writes `value` as one line of JSON.
    pub fn json(&mut self, value: &impl serde::Serialize) -> io::Result<()> {
        serde_json::to_writer(&mut self.stream, value)?;
        self.write_all(b"\n")
    }
}

impl Write for Out {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stream.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream.flush()
    }
}

/// `1 toggle`, `2 toggles`.
pub fn count(number: usize, noun: &str) -> String {
    let ending = match number {
        1 => "",
        _ if noun.ends_with('s') => "es",
        _ => "s",
    };
    format!("{number} {noun}{ending}")
}

/// Writes a line on standard error. Nothing more can be done if that is closed.
pub fn diagnostic(style: Style, label: &str, text: impl Display) {
    let _ = writeln!(
        anstream::stderr(),
        "{style}{label}:{style:#} {}",
        printable(text.to_string().trim_end())
    );
}

pub fn warning(text: impl Display) {
    diagnostic(WARNING, "warning", text);
}

pub fn error(error: &anyhow::Error) {
    let text = format!("{error:#}");
    // A compiler-style diagnostic brings its own label.
    if text.starts_with("error:") || text.starts_with("error[") {
        let _ = writeln!(anstream::stderr(), "{}", printable(text.trim_end()));
    } else {
        diagnostic(BAD, "error", text);
    }
}

/// Writes the whole file or nothing: a failure leaves what was there. `-` is standard output.
pub fn write_file(path: &Path, bytes: &[u8], out: &mut Out) -> Result<()> {
    if path.as_os_str() == "-" {
        return Ok(out.write_all(bytes)?);
    }
    let write = || -> io::Result<()> {
        // Renaming would replace a link, a pipe or a device, where the user means what is behind it.
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        if target.metadata().is_ok_and(|it| !it.is_file()) {
            return std::fs::write(target, bytes);
        }
        let mut file = atomic_write_file::AtomicWriteFile::open(target)?;
        file.write_all(bytes)?;
        file.commit()
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}
