//! What an adapter's name, or its driver's, gives away.

use crate::adapter::ids::parse_number;
use crate::adapter::{Adapter, ArchitectureId, DeviceId, DriverId, VendorId, Version, Vocabulary};
use crate::text::{Text, find_ignoring_case};

fn starts_word(name: &str, at: usize) -> bool {
    at == 0 || !name.as_bytes()[at - 1].is_ascii_alphanumeric()
}

/// The entry with the earliest word in `name`: a wrapper names itself before what it wraps.
fn first_seen<'a, T>(name: &str, entries: &'a [T], words: fn(&T) -> &[Text]) -> Option<&'a T> {
    let word_starts = (0..name.len()).filter(|&at| starts_word(name, at));
    word_starts
        .map(|at| &name.as_bytes()[at..])
        .find_map(|rest| {
            let is_here = |word: &Text| {
                rest.split_at_checked(word.len())
                    .is_some_and(|(start, after)| {
                        start.eq_ignore_ascii_case(word.as_bytes())
                            && !after.first().is_some_and(u8::is_ascii_alphabetic)
                    })
            };
            let is_word = rest[0].is_ascii_alphabetic();
            entries
                .iter()
                .take_while(|_| is_word)
                .find(|entry| words(entry).iter().any(is_here))
        })
}

pub fn vendor_in(name: &str, vocabulary: &Vocabulary) -> Option<VendorId> {
    first_seen(name, &vocabulary.vendors, |vendor| &vendor.seen_as).map(|vendor| vendor.id)
}

pub fn driver_in(name: &str, vocabulary: &Vocabulary) -> Option<DriverId> {
    first_seen(name, &vocabulary.drivers, |driver| &driver.seen_as).map(|driver| driver.id)
}

/// The driver whose `driverName` this is.
pub fn driver_reporting(driver_name: &str, vocabulary: &Vocabulary) -> Option<DriverId> {
    first_seen(driver_name, &vocabulary.drivers, |driver| &driver.reports).map(|driver| driver.id)
}

pub fn architecture_in(
    name: &str,
    vendor: VendorId,
    vocabulary: &Vocabulary,
) -> Option<ArchitectureId> {
    let all = (0..)
        .map(ArchitectureId)
        .zip(vocabulary.architectures.iter());
    let texts = all
        .filter(|(_, architecture)| architecture.vendor == vendor)
        .flat_map(|(id, architecture)| architecture.seen_as.iter().map(move |text| (id, text)));
    // There are hundreds of texts, and the first two letters rule out nearly all.
    let initials = |text: &[u8]| match *text {
        [first, second, ..] => 1 << (((first & 31) * 7 + (second & 31)) % 64),
        _ => u64::MAX,
    };
    let word_starts = (0..name.len().saturating_sub(1)).filter(|&at| starts_word(name, at));
    let in_name = word_starts.fold(1, |all, at| all | initials(&name.as_bytes()[at..]));
    let seen = texts
        .filter(|(_, text)| initials(text.as_bytes()) & in_name != 0)
        .filter(|(_, text)| find_ignoring_case(name, text).any(|at| starts_word(name, at)));
    seen.max_by_key(|(_, text)| text.len()).map(|(id, _)| id)
}

/// ANGLE and ChromeOS put the device ID in the name: `… RTX 2060 (0x00001F08) Direct3D11`.
pub fn device_in(name: &str) -> Option<DeviceId> {
    let start = memchr::memmem::find(name.as_bytes(), b"(0x")? + 1;
    let (id, _) = name[start..].split_once(')')?;
    parse_number(id).filter(|&id| id != 0).map(DeviceId)
}

/// Metal reports nothing but a name, and Apple's chip settles the GPU family.
pub fn add_metal_facts(name: &str, adapter: &mut Adapter, vocabulary: &Vocabulary) {
    if name.is_empty() {
        return;
    }
    adapter.note(
        "ios_simulator",
        find_ignoring_case(name, "simulator").next().is_some(),
        vocabulary,
    );
    let chip = |series| Some(Version::at_start(name.strip_prefix(series)?)?.0.fields()[0]);
    let family = match (chip("Apple M"), chip("Apple A")) {
        (Some(1), _) | (_, Some(14)) => 7,
        (Some(2), _) | (_, Some(15 | 16)) => 8,
        (Some(3 | 4), _) | (_, Some(17 | 18)) => 9,
        (Some(5), _) | (_, Some(19)) => 10,
        (_, Some(number @ 7..=9)) => number - 6,
        (_, Some(number @ 10..=13)) => number - 7,
        _ if adapter.vendor.is_some() && !name.starts_with("Apple") => 0,
        _ => return,
    };
    adapter.note("apple_gpu_family", family, vocabulary);
}

/// The GPU's model: `ANGLE (Intel, Mesa Intel(R) UHD Graphics 630 (CFL GT2), OpenGL 4.6)` is an
/// `Intel UHD Graphics 630`.
pub fn model_of(name: &str) -> Option<String> {
    const WRAPPERS: [&str; 7] = [
        "ANGLE",
        "virgl",
        "Virtio-GPU Venus",
        "Microsoft Direct3D12",
        "D3D12",
        "zink",
        "Vulkan",
    ];
    let mut plain = name.to_owned();
    for mark in ["(R)", "(TM)", "(tm)", "®", "™"] {
        plain = plain.replace(mark, " ");
    }
    let mut model = plain.as_str();
    while let Some((wrapper, inner)) = model.split_once('(') {
        if !WRAPPERS.iter().any(|it| wrapper.starts_with(it)) {
            break;
        }
        // ANGLE lists the vendor, the renderer and the version.
        let renderer = inner
            .split_once(", ")
            .filter(|(vendor, _)| wrapper.starts_with("ANGLE") && !vendor.contains('('));
        model = renderer.map_or(inner, |(_, renderer)| renderer);
    }
    for prefix in ["ANGLE Metal Renderer: ", "Mesa DRI ", "Mesa ", "Turnip "] {
        model = model.strip_prefix(prefix).unwrap_or(model);
    }
    for end in [
        "(",
        ")",
        ",",
        "/PCI",
        "/SSE",
        "/integrated",
        " Direct3D",
        " OpenGL Engine",
    ] {
        model = model.split(end).next().unwrap_or_default();
    }
    Some(crate::text::one_line(model)).filter(|model| !model.is_empty())
}
