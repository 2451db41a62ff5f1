//! Gets outcomes from a child process, so that a driver's crash or hang ends only one run.

use std::io::{self, BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use gpu_toggles::verify::Outcome;

/// Numbered runs, made by children that print one line of JSON for each.
///
/// Opening a device is slow, so one child goes on until a run fails. Then another takes over, since
/// a failure may have cost the first its device.
pub struct Supervisor<F> {
    /// The command that makes the runs from a given one on.
    command: F,
    timeout: Duration,
    next: usize,
    worker: Option<Worker>,
}

impl<F: FnMut(usize) -> Command> Supervisor<F> {
    pub fn new(timeout: Duration, command: F) -> Self {
        Self {
            command,
            timeout,
            next: 0,
            worker: None,
        }
    }

    /// The outcome of the next run.
    pub fn outcome(&mut self) -> io::Result<Outcome> {
        let mut worker = match self.worker.take() {
            Some(worker) => worker,
            None => Worker::start((self.command)(self.next))?,
        };
        self.next += 1;
        let outcome = match worker.outcomes.recv_timeout(self.timeout) {
            Ok(outcome) => outcome,
            Err(RecvTimeoutError::Timeout) => {
                Outcome::Failed(format!("hung: no result after {:?}", self.timeout))
            }
            Err(RecvTimeoutError::Disconnected) => {
                Outcome::Failed(format!("crashed: {}", worker.child.wait()?))
            }
        };
        if !matches!(outcome, Outcome::Failed(_)) {
            self.worker = Some(worker);
        }
        Ok(outcome)
    }
}

struct Worker {
    child: Child,
    outcomes: Receiver<Outcome>,
}

impl Worker {
    fn start(mut command: Command) -> io::Result<Self> {
        command
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut child = command.spawn()?;
        let lines = BufReader::new(child.stdout.take().expect("piped")).split(b'\n');
        let (sender, outcomes) = mpsc::channel();
        std::thread::spawn(move || {
            // Drivers print lines of their own.
            let parsed = lines
                .map_while(Result::ok)
                .map(|line| serde_json::from_slice(&line));
            parsed
                .flatten()
                .try_for_each(|outcome| sender.send(outcome))
        });
        Ok(Self { child, outcomes })
    }
}

impl Drop for Worker {
    /// Does not wait: a process stuck in a driver may never go.
    fn drop(&mut self) {
        let _ = self.child.kill();
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_crash_or_a_hang_ends_only_its_run() {
        const RIGHT: &str = r#"echo 'driver noise'; echo '{"outcome":"right"}'"#;
        let mut started = Vec::new();
        let mut supervisor = Supervisor::new(Duration::from_secs(2), |first| {
            started.push(first);
            let ending = match first {
                0 => "kill -SEGV $$",
                2 => "exec sleep 60",
                _ => RIGHT,
            };
            let mut command = Command::new("sh");
            command.args(["-c", &format!("{RIGHT}; {ending}")]);
            command
        });
        let told: Vec<_> = (0..6)
            .map(|_| supervisor.outcome().unwrap().to_string())
            .collect();
        let words: Vec<_> = told
            .iter()
            .filter_map(|text| text.split(':').next())
            .collect();
        assert_eq!(
            words,
            ["right", "crashed", "right", "hung", "right", "right"]
        );
        drop(supervisor);
        assert_eq!(started, [0, 2, 4]);
    }
}
