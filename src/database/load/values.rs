//! The values in a database file that have a syntax of their own.

use toml::de::DeValue;

use super::read::{Read, Value, wrong_type};
use super::{Code, Findings};
use crate::adapter::{DeviceId, FactType, Version, parse_number};
use crate::database::VersionRange;

/// Whether a rule turns its toggle on.
#[derive(Clone)]
pub struct Setting(pub bool);

impl Read for Setting {
    fn read(value: &Value, findings: &mut Findings) -> Option<Self> {
        match value.get_ref().as_str() {
            Some("on") => Some(Self(true)),
            Some("off") => Some(Self(false)),
            _ => wrong_type(value, "\"on\" or \"off\"", findings),
        }
    }
}

/// A name, or the ID that stands for it.
pub struct NameOrId(pub String);

impl Read for NameOrId {
    fn read(value: &Value, findings: &mut Findings) -> Option<Self> {
        match value.get_ref() {
            DeValue::Integer(_) => u32::read(value, findings).map(|id| Self(id.to_string())),
            _ => String::read(value, findings).map(Self),
        }
    }
}

/// A range of versions whose numbering is not settled yet.
pub struct RangeText(pub String);

impl Read for RangeText {
    fn read(value: &Value, findings: &mut Findings) -> Option<Self> {
        let number = match value.get_ref() {
            DeValue::Float(number) => number.as_str(),
            DeValue::Integer(number) => number.as_str(),
            _ => return String::read(value, findings).map(Self),
        };
        let message = "the version is written as a number, and as numbers 23.10 and 23.1 are equal";
        let help =
            format!("quote it: \"{number}\" for that version, or \"<{number}\" for those before");
        findings.add(Code::VersionAsNumber, value.span(), message, help);
        None
    }
}

/// The device IDs from one to another.
pub struct Devices(pub DeviceId, pub DeviceId);

impl Read for Devices {
    fn read(value: &Value, findings: &mut Findings) -> Option<Self> {
        let NameOrId(text) = Read::read(value, findings)?;
        let text = text.to_ascii_lowercase();
        let open = text
            .strip_prefix("0x")
            .map_or(0, |hex| hex.len() - hex.trim_end_matches('x').len());
        let filled = |digit: &str| {
            parse_number(&(text[..text.len() - open].to_owned() + &digit.repeat(open)))
        };
        match filled("0").zip(filled("f")) {
            // An ID of 0 stands for none, so it equals no ID.
            Some((low, high)) => Some(Self(DeviceId(low.max(1)), DeviceId(high))),
            None => wrong_type(value, "an ID such as 0x3EA5 or \"0x19xx\"", findings),
        }
    }
}

/// The values that a rule accepts for a fact.
pub struct FactValue {
    pub of: FactType,
    pub low: u32,
    pub high: u32,
}

impl Read for FactValue {
    fn read(value: &Value, findings: &mut Findings) -> Option<Self> {
        let exactly = |of, number| Self {
            of,
            low: number,
            high: number,
        };
        let range = |text| {
            let whole = |it: Version| it.fields().len() == 1;
            let range =
                VersionRange::parse(text, |it| whole(it).then_some(it).ok_or_else(String::new))
                    .ok()?;
            let low = range
                .low
                .map_or(0, |low| low.version.fields()[0] + u32::from(!low.inclusive));
            let end = range
                .high
                .map(|high| high.version.fields()[0] + u32::from(high.inclusive));
            Some(match end {
                Some(0) => Self {
                    of: FactType::Number,
                    low: 1,
                    high: 0,
                },
                _ => Self {
                    of: FactType::Number,
                    low,
                    high: end.map_or(u32::MAX, |end| end - 1),
                },
            })
        };
        match value.get_ref() {
            DeValue::Boolean(false) => Some(exactly(FactType::Flag, 0)),
            DeValue::Boolean(true) => Some(Self {
                high: u32::MAX,
                ..exactly(FactType::Flag, 1)
            }),
            DeValue::Integer(_) => Some(exactly(FactType::Number, u32::read(value, findings)?)),
            other => other.as_str().and_then(range).or_else(|| {
                wrong_type(
                    value,
                    "true, false, a whole number or a range such as \"<66\"",
                    findings,
                )
            }),
        }
    }
}

/// A day, as `YYYY-MM-DD`.
#[derive(Clone)]
pub struct Date(pub String);

impl Read for Date {
    fn read(value: &Value, findings: &mut Findings) -> Option<Self> {
        let moment = match value.get_ref() {
            DeValue::Datetime(moment) => Some(*moment),
            other => other.as_str().and_then(|text| text.parse().ok()),
        };
        match moment.and_then(|moment| moment.date) {
            Some(date) => Some(Self(date.to_string())),
            None => wrong_type(value, "a date such as 2027-01-31", findings),
        }
    }
}
