//! What one run of a case gave, and what two runs say about a driver.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Case, Word};

/// What one run of a [`Case`] gave.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", tag = "outcome", content = "detail")]
pub enum Outcome {
    /// The expected result.
    Right,
    /// Another result; the text says where it first differs.
    Wrong(String),
    /// No result: the driver refused the shader, crashed or hung.
    Failed(String),
    /// The device cannot do what the case needs.
    Unsupported(String),
}

impl Outcome {
    pub(super) fn of(case: &Case, result: &[u32], pass_on: bool) -> Self {
        // A size that WGSL does not allow is a wrong first word, and must not upset the case.
        let subgroup_size = result[0].clamp(4, 128).next_power_of_two();
        let expected = (case.expected)(subgroup_size);
        if expected.len() > result.len() {
            return Self::Failed(format!("a case has at most {} result words", result.len()));
        }
        let expected = expected
            .into_iter()
            .chain(std::iter::repeat(Word::from(0_u32)));
        let mut wrong = (expected.zip(result).enumerate())
            .filter(|&(_, (word, &bits))| !word.accepts(bits, pass_on));
        match wrong.next() {
            None => Self::Right,
            Some((index, (word, bits))) => Self::Wrong(format!(
                "word {index} is {bits:#010x}, not {word}; {} wrong in all",
                wrong.count() + 1
            )),
        }
    }

    pub(super) fn failed(error: impl fmt::Display) -> Self {
        Self::Failed(error.to_string())
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Right => f.write_str("right"),
            Self::Wrong(detail) | Self::Failed(detail) | Self::Unsupported(detail) => {
                f.write_str(detail)
            }
        }
    }
}

/// What running a [`Case`] with its pass off and on says about a driver.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// Right both times. The driver may still have the fault on other shaders.
    NotSeen,
    /// Right only with the pass.
    Cured,
    /// Right neither time.
    StillWrong,
    /// Right only without the pass.
    BrokenByWorkaround,
    /// The device cannot do what the case needs.
    CannotRun,
}

impl Verdict {
    /// Judges the runs with the pass `off` and `on`.
    pub fn new(off: &Outcome, on: &Outcome) -> Self {
        match (off, on) {
            (Outcome::Unsupported(_), _) => Self::CannotRun,
            (Outcome::Right, Outcome::Right) => Self::NotSeen,
            (Outcome::Right, _) => Self::BrokenByWorkaround,
            (_, Outcome::Right) => Self::Cured,
            _ => Self::StillWrong,
        }
    }

    /// Whether the database or a pass needs attention, given whether the toggle is on for the driver.
    pub fn is_finding(self, predicted: bool) -> bool {
        match self {
            Self::NotSeen | Self::CannotRun => false,
            Self::Cured => !predicted,
            Self::StillWrong | Self::BrokenByWorkaround => true,
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::NotSeen => "not seen",
            Self::Cured => "cured",
            Self::StillWrong => "still wrong",
            Self::BrokenByWorkaround => "broken by the workaround",
            Self::CannotRun => "cannot run here",
        })
    }
}
