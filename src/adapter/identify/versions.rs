//! Where each driver puts its version in its strings.

use crate::adapter::{Adapter, Backend, DriverVersion, Numbering, Version, Vocabulary};

/// The text after each `marker`.
fn after<'a>(text: &'a str, marker: &'a str) -> impl Iterator<Item = &'a str> {
    let starts = memchr::memchr_iter(marker.as_bytes()[0], text.as_bytes());
    starts.filter_map(move |at| text[at..].strip_prefix(marker))
}

/// A dotted number at the start, and the rest. One number alone is too weak a sign.
fn dotted(text: &str) -> Option<(Version, &str)> {
    Version::at_start(text.trim_start()).filter(|(version, _)| version.fields().len() > 1)
}

fn marked(text: &str, marker: &str, numbering: Numbering) -> Option<DriverVersion> {
    after(text, marker)
        .find_map(dotted)
        .map(|(version, _)| DriverVersion::new(numbering, version))
}

/// `v1.r32p1-01eac0`, or `v1.g24p0` in the other series.
fn mali(text: &str) -> Option<DriverVersion> {
    after(text, "v1.").find_map(|rest| {
        let numbering = if rest.starts_with('g') {
            Numbering::MaliG
        } else {
            Numbering::Mali
        };
        Some(DriverVersion::new(
            numbering,
            Version::at_start_of_mali(rest)?,
        ))
    })
}

/// `25.3@6908880`: the release and the build.
fn powervr(text: &str) -> Option<Vec<DriverVersion>> {
    let (release, rest) = dotted(text)?;
    let build = rest
        .split_once('@')
        .and_then(|(_, build)| Version::at_start(build));
    let build = build.map(|(build, _)| DriverVersion::new(Numbering::PowerVrBuild, build));
    Some(
        [DriverVersion::new(Numbering::PowerVr, release)]
            .into_iter()
            .chain(build)
            .collect(),
    )
}

/// `31.0.15.3623`. wgpu writes zeros where it could not find out.
fn driver_store(text: &str) -> Option<DriverVersion> {
    let (version, _) = dotted(text)?;
    matches!(version.fields(), [1..100, _, _, _])
        .then(|| DriverVersion::new(Numbering::Windows, version))
}

/// A year, a month and a number. A branch's number, such as 24.10.30.10, is no release.
fn adrenalin(fields: &[u32]) -> Option<DriverVersion> {
    let is_release = matches!(
        fields,
        [15..100, 1..=12, _] | [15..100, 1..=12, _, (100_000..)]
    );
    Some(DriverVersion::new(
        Numbering::Adrenalin,
        Version::new(fields.get(..3).filter(|_| is_release)?)?,
    ))
}

/// `2023.Q2.3 (LLPC)`.
fn amdvlk(text: &str) -> Option<DriverVersion> {
    let tag: Version = text.split_whitespace().next()?.parse().ok()?;
    matches!(tag.fields(), [(2000..), 1..=4, _]).then(|| DriverVersion::new(Numbering::Amdvlk, tag))
}

/// The versions in Vulkan's or D3D's strings. `own` is the driver's numbering, or the vendor's.
pub fn in_native_strings(driver: &str, info: &str, own: Option<Numbering>) -> Vec<DriverVersion> {
    use Numbering::*;
    let unmistakable = marked(info, "Mesa", Mesa)
        .or_else(|| driver_store(driver))
        .or_else(|| mali(info));
    let number = dotted(info).map(|(version, _)| version);
    let version = unmistakable.or_else(|| match own? {
        own @ (Nvidia | Intel | MoltenVk) => Some(DriverVersion::read(own, number?)),
        Adrenalin | AmdVulkan => amdvlk(info).or_else(|| adrenalin(number?.fields())),
        Adreno => after(info, "Compiler Version:").find_map(|rest| {
            let (version, _) = dotted(rest.trim_start().trim_start_matches(['E', 'V']))?;
            Some(DriverVersion::new(AdrenoCompiler, version))
        }),
        Vulkan => marked(info, "Driver version", Vulkan)
            .or_else(|| marked(info, "Driver version:", Vulkan)),
        _ => None,
    });
    match version {
        None if own == Some(PowerVr) => powervr(info).unwrap_or_default(),
        version => version.into_iter().collect(),
    }
}

/// The versions in `GL_VERSION`, or in the renderer's name where ANGLE passes one on.
pub fn in_gl_strings(gl_version: &str, name: &str) -> Vec<DriverVersion> {
    let amd = || {
        let words = after(gl_version, "Context ").flat_map(str::split_whitespace);
        let numbers: Vec<Version> = words.filter_map(|word| Some(dotted(word)?.0)).collect();
        let release = numbers.first().and_then(|first| adrenalin(first.fields()));
        let store = numbers
            .iter()
            .find(|it| matches!(it.fields(), [_, _, (1000..), _]));
        release
            .into_iter()
            .chain(store.map(|&it| DriverVersion::new(Numbering::Windows, it)))
            .collect()
    };
    let version = marked(gl_version, "Mesa", Numbering::Mesa)
        // On macOS it reads `NVIDIA-14.0.32`, in a numbering of Apple's.
        .or_else(|| marked(gl_version, "NVIDIA ", Numbering::Nvidia))
        .or_else(|| after(gl_version, "Build ").find_map(driver_store))
        .or_else(|| mali(gl_version))
        .or_else(|| marked(gl_version, "V@", Numbering::AdrenoGl))
        .or_else(|| marked(name, "Mesa ", Numbering::Mesa))
        .or_else(|| after(name, "D3D11-").find_map(driver_store));
    match version {
        Some(version) => vec![version],
        None => after(gl_version, "build ")
            .find_map(powervr)
            .unwrap_or_else(amd),
    }
}

/// Tells OpenGL from OpenGL ES and WebGL, and notes the API's version.
pub fn add_gl_api(gl_version: &str, name: &str, adapter: &mut Adapter, vocabulary: &Vocabulary) {
    let desktop = dotted(gl_version.strip_prefix("OpenGL").unwrap_or(gl_version));
    let embedded = after(gl_version, "OpenGL ES").find_map(dotted);
    let is_webgl = gl_version.contains("WebGL");
    if desktop.is_some() {
        adapter.backend = Backend::Gl.into();
    } else if embedded.is_some() || is_webgl || name.starts_with("ANGLE") {
        adapter.backend = Backend::Gles.into();
    }
    if let Some(&[major @ ..10, minor @ ..10, ..]) =
        desktop.or(embedded).as_ref().map(|it| it.0.fields())
    {
        adapter.note("gl_version", major * 10 + minor, vocabulary);
    }
    if !gl_version.is_empty() {
        adapter.note("webgl", is_webgl, vocabulary);
    }
}
