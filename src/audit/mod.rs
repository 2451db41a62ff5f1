//! Reasoning about rules: what is wrong with them, what an edit does, and what can go.
//!
//! Every answer comes from the resolver's own matching. A question is put to an adapter of which
//! nothing is known; while the answer is unknown, the fact that it hangs on is tried at each value
//! that the rules can tell apart.

mod case_wording;
mod cases;
mod check;
mod diff;
mod inventory;
mod reach;
mod report;
mod search;
mod update;

pub use check::check;
pub use diff::{Change, Region, ToggleDiff, diff};
pub use inventory::{BadFloor, Deletable, Floor, Inventory, Status, deletable, inventory};
pub use reach::{Reach, Tally};
pub use report::html_report;
pub use search::TooComplex;
pub use update::{Difference, differences};

pub use crate::database::load::{is_overlay, json_schema};
