//! Ranges of versions, as rules write them: `>=21.2, <23.1.3`.

use super::Truth;
use crate::adapter::Version;

/// One end of a range.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(not(tables), derive(databake::Bake), databake(path = crate::database))]
pub struct Bound {
    pub version: Version,
    pub inclusive: bool,
}

#[cfg(all(feature = "audit", tables))]
impl Bound {
    /// The same cut, as the range on its other side has it.
    pub fn other_side(self) -> Self {
        Self {
            inclusive: !self.inclusive,
            ..self
        }
    }
}

/// The versions between two bounds, either of which may be missing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(not(tables), derive(databake::Bake), databake(path = crate::database))]
pub struct VersionRange {
    pub low: Option<Bound>,
    pub high: Option<Bound>,
    /// The sort key of the first version inside, and of the first one past the end.
    pub keys: (u128, u128),
}

impl VersionRange {
    /// Whether the versions from key `first` to key `last` are in one of `ranges`.
    #[inline]
    pub fn any_holds(ranges: &[Self], (first, last): (u128, u128)) -> Truth {
        Truth::any(ranges.iter().map(
            |&Self {
                 keys: (start, end), ..
             }| {
                Truth::of(
                    start <= first && last < end,
                    start <= last && first < end && start < end,
                )
            },
        ))
    }
}

#[cfg(any(feature = "load", not(tables)))]
impl VersionRange {
    /// Reads a range, passing each of its versions through `convert`.
    pub fn parse(
        text: &str,
        mut convert: impl FnMut(Version) -> Result<Version, String>,
    ) -> Result<Self, String> {
        let mut range = Self {
            low: None,
            high: None,
            keys: (0, u128::MAX),
        };
        for part in text.split(',').map(str::trim) {
            let number = part.trim_start_matches(['<', '>', '=']);
            if number.contains(['<', '>', '=']) || number.contains(" - ") {
                return Err("the comparisons in a range are joined by commas".to_owned());
            }
            let version = convert(number.parse().map_err(|error| format!("{error}"))?)?;
            let (low, high) = match &part[..part.len() - number.len()] {
                "" | "=" | "==" => (Some(true), Some(true)),
                ">=" => (Some(true), None),
                ">" => (Some(false), None),
                "<=" => (None, Some(true)),
                "<" => (None, Some(false)),
                other => return Err(format!("`{other}` is no comparison")),
            };
            let (before, after) = (version.first(), version.last() + 1);
            if let Some(inclusive) = low {
                let start = if inclusive { before } else { after };
                if start >= range.keys.0 {
                    (range.low, range.keys.0) = (Some(Bound { version, inclusive }), start);
                }
            }
            if let Some(inclusive) = high {
                let end = if inclusive { after } else { before };
                if end <= range.keys.1 {
                    (range.high, range.keys.1) = (Some(Bound { version, inclusive }), end);
                }
            }
        }
        Ok(range)
    }
}
