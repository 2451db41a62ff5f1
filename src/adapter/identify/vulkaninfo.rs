//! `vulkaninfo`'s output: summary or full, whole or a few lines of it.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::report::{Found, without_colours};
use super::{Capabilities, Packed, Reported};
use crate::adapter::ids::parse_number;
use crate::adapter::{Adapter, Backend, DriverId, Os, Version, Vocabulary};

/// Each stands once in a device's properties, so a second one starts the next device.
const IDENTITY: [&str; 5] = [
    "apiVersion",
    "driverVersion",
    "vendorID",
    "deviceID",
    "deviceName",
];

/// Many times the length of a real device's block.
const MAX_KEYS: usize = 20_000;

pub fn adapters<'a>(text: &'a str, vocabulary: &'a Vocabulary) -> impl Iterator<Item = Found> + 'a {
    let has = |word| memchr::memmem::find(text.as_bytes(), word).is_some();
    let text = if has(b"deviceName".as_slice()) || has(b"driverID") {
        text
    } else {
        ""
    };
    let surfaces = [
        ("VK_KHR_win32_surface", Os::Windows),
        ("VK_KHR_android_surface", Os::Android),
    ];
    let os = surfaces
        .into_iter()
        .find(|(extension, _)| text.contains(extension))
        .map(|(_, os)| os);
    let mut lines = text
        .lines()
        .map(move |line| (line.as_ptr().addr() - text.as_ptr().addr(), line))
        .peekable();
    let blocks = std::iter::from_fn(move || {
        let mut block = Block {
            offset: lines.peek()?.0,
            ..Block::default()
        };
        while lines
            .next_if(|&(offset, line)| block.take(offset, line))
            .is_some()
        {}
        Some(block)
    });
    blocks.filter_map(move |block| {
        let mut adapter = block.identify(vocabulary)?;
        adapter.os = os;
        // The surface was another machine's, in a thread with several reports.
        if !adapter.is_consistent(vocabulary) {
            adapter.os = None;
        }
        Some(Found {
            adapter,
            times: 1,
            offset: block.offset,
        })
    })
}

/// The lines about one device.
#[derive(Default)]
struct Block {
    offset: usize,
    has_heading: bool,
    values: BTreeMap<String, String>,
    extension_count: Option<usize>,
    extensions: Vec<String>,
    /// The stages in which subgroup operations work, and whether their list is being read.
    subgroup_stages: Option<(Vec<String>, bool)>,
}

impl Block {
    /// Takes the line in, unless it starts another device.
    fn take(&mut self, offset: usize, line: &str) -> bool {
        let line = if line.contains('[') {
            Cow::Owned(without_colours(line))
        } else {
            line.into()
        };
        let line =
            line.trim_matches(|c: char| c.is_whitespace() || matches!(c, '>' | '#' | '|' | '`'));
        let number = line
            .strip_prefix("GPU")
            .map(|rest| rest.trim_end_matches(':'));
        if number.is_some_and(|number| number.parse::<u32>().is_ok()) {
            let is_first_line = offset == self.offset;
            self.has_heading |= is_first_line;
            return is_first_line;
        }
        if let Some((stages, is_open @ true)) = &mut self.subgroup_stages {
            *is_open = line.starts_with("SHADER_STAGE_") && stages.len() < MAX_KEYS;
            stages.extend(is_open.then(|| line.to_owned()));
        }
        if let Some((key, value)) = line.split_once('=') {
            let (key, value) = (key.trim_end(), value.trim());
            let key = match key {
                "supportedStages: count" | "subgroupSupportedStages: count" => {
                    self.subgroup_stages.get_or_insert((Vec::new(), true));
                    return true;
                }
                _ if key.starts_with("Device Extensions") => {
                    self.extension_count = value.parse().ok();
                    return true;
                }
                _ => key.rsplit(char::is_whitespace).next().unwrap_or(key),
            };
            let is_identity = IDENTITY.contains(&key);
            if self.values.contains_key(key) {
                return self.has_heading || !is_identity;
            }
            if is_identity
                || key.starts_with("driver")
                || self.has_heading && self.values.len() < MAX_KEYS
                || key == "deviceType"
            {
                self.values.insert(key.to_owned(), value.to_owned());
            }
        } else if line.starts_with("VK_") && self.extension_count > Some(self.extensions.len()) {
            self.extensions
                .extend(line.split([' ', '\t', ':']).next().map(str::to_owned));
        } else if let (true, Some(info)) = (
            line.starts_with("Compiler Version:"),
            self.values.get_mut("driverInfo"),
        ) {
            // Qualcomm's driverInfo runs over several lines.
            info.push(' ');
            info.push_str(line);
        }
        true
    }

    fn value(&self, key: &str) -> &str {
        self.values.get(key).map_or("", String::as_str)
    }

    /// Old versions print `4206843 (1.3.251)`, and new ones `1.3.251 (4206843)` or `1.3.251`.
    fn version(&self, key: &str) -> Option<Packed> {
        let mut words = self.value(key).split([' ', '(', ')']);
        let raw = words.clone().find_map(parse_number).map(Packed::Raw);
        raw.or_else(|| Some(Packed::Dotted(Version::at_start(words.next()?)?.0)))
    }

    fn identify(&self, vocabulary: &Vocabulary) -> Option<Adapter> {
        if self.value("deviceName").is_empty() && self.value("driverID").is_empty() {
            return None;
        }
        let id = |key| self.value(key).split(' ').next().and_then(parse_number);
        // A driver newer than the tool reads `UNKNOWN_VkDriverId_value23`.
        let driver = self
            .value("driverID")
            .trim_start_matches("UNKNOWN_VkDriverId_value");
        let reported = Reported {
            backend: Some(Backend::Vulkan.into()),
            vendor: id("vendorID").unwrap_or_default(),
            device: id("deviceID").unwrap_or_default(),
            device_type: self
                .value("deviceType")
                .trim_start_matches("PHYSICAL_DEVICE_TYPE_")
                .parse()
                .ok(),
            name: self.value("deviceName"),
            driver: self.value("driverName"),
            driver_info: self.value("driverInfo"),
            driver_id: Some(driver)
                .filter(|it| !it.is_empty())
                .and_then(|it| vocabulary.driver_id(it).ok())
                .filter(|&it| it != DriverId::NONE),
            driver_version: self.version("driverVersion"),
        };
        let mut adapter = reported.identify(vocabulary);
        self.capabilities().add_facts(&mut adapter, vocabulary);
        Some(adapter)
    }

    fn capabilities(&self) -> Capabilities<'_> {
        let api_minor = match self.version("apiVersion") {
            Some(Packed::Raw(raw)) => raw >> 12 & 0x3ff,
            Some(Packed::Dotted(version)) => version.padded(2).fields()[1],
            None => 0,
        };
        let mut flags: BTreeMap<&str, bool> = BTreeMap::new();
        for (key, value) in &self.values {
            // Old versions print 1 and 0.
            if let flag @ ("true" | "1" | "false" | "0") = value.as_str() {
                flags.insert(key, matches!(flag, "true" | "1"));
            }
        }
        if let Some((stages, false)) = &self.subgroup_stages {
            for stage in ["SHADER_STAGE_COMPUTE_BIT", "SHADER_STAGE_FRAGMENT_BIT"] {
                flags.insert(stage, stages.iter().any(|listed| listed == stage));
            }
        }
        let is_whole = self.extension_count == Some(self.extensions.len());
        let extensions = is_whole.then(|| self.extensions.iter().map(String::as_str).collect());
        Capabilities {
            api_minor,
            extensions,
            flags,
        }
    }
}
