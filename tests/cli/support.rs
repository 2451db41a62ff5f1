//! Running the program.

use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::Value;

pub const LOG: &str = "INFO bevy_render::renderer: AdapterInfo { name: \"AMD Radeon RX 6800 XT (RADV NAVI21)\", \
    vendor: 4098, device: 29631, device_type: DiscreteGpu, driver: \"radv\", driver_info: \"Mesa 25.2.1\", backend: Vulkan }\n";

pub const OVERLAY: &str = "format = 1
[[toggle]]
name = \"spirv_polyfill_float_abs\"
[[toggle.rule]]
driver = \"radv\"
version = \">=25.2\"
set = \"off\"
";

pub struct Ran {
    pub status: i32,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

impl Ran {
    pub fn of(command: &mut Command, input: &[u8]) -> Self {
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        let output = std::thread::scope(|scope| {
            // A refusal may come before the input is read.
            scope.spawn(move || stdin.write_all(input));
            child.wait_with_output().unwrap()
        });
        Self {
            status: output.status.code().expect("no signal"),
            stdout: output.stdout,
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    #[track_caller]
    pub fn text(self) -> String {
        assert_eq!(self.status, 0, "{}", self.stderr);
        String::from_utf8(self.stdout).unwrap()
    }

    /// Whatever the status.
    pub fn json_lines(&self) -> Vec<Value> {
        let values = serde_json::Deserializer::from_slice(&self.stdout).into_iter();
        values.map(Result::unwrap).collect()
    }

    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_str(&self.text()).unwrap()
    }

    #[track_caller]
    pub fn assert_refused(self, hint: &str) {
        assert_eq!((self.status, self.stdout.len()), (2, 0), "{}", self.stderr);
        assert!(self.stderr.contains(hint), "{}", self.stderr);
    }
}

pub fn program() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_toggles"));
    command.env_remove("CLICOLOR_FORCE");
    command
}

pub fn toggles<'a>(arguments: impl IntoIterator<Item = &'a str>, input: &[u8]) -> Ran {
    Ran::of(program().args(arguments), input)
}

/// `line` is split at blanks.
pub fn run(line: &str, input: &str) -> Ran {
    toggles(line.split_whitespace(), input.as_bytes())
}

pub fn transform(wgsl: &str, options: &str) -> Ran {
    run(&format!("transform - {options}"), wgsl)
}

/// Asserts that `text` has each of `parts`, in that order, wherever its lines are wrapped.
#[track_caller]
pub fn assert_says(text: &str, parts: &[&str]) {
    let unwrapped = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let mut rest = &*unwrapped;
    for part in parts {
        let found = rest.split_once(part);
        rest = found.unwrap_or_else(|| panic!("no `{part}` in:\n{text}")).1;
    }
}
