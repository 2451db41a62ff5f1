//! Logs and `vulkaninfo` output, as people paste them.

use fastrand::Rng;
use gpu_toggles::adapter::{Description, ReportError, Vocabulary, read_report};
use gpu_toggles::{Adapter, Database, Requests};

const LINE: &str = r#"AdapterInfo { name: "AMD Radeon RX 6800 (RADV NAVI21)", vendor: 4098, device: 29631, device_type: DiscreteGpu, driver: "radv", driver_info: "Mesa 25.2.1-arch1.1", backend: Vulkan }"#;

const VULKANINFO: &str = "\
GPU0:
\tapiVersion = 1.1.128
\tdriverVersion = 512.615.0 (2150002688)
\tvendorID = 0x5143
\tdeviceID = 0x6060001
\tdeviceName = Adreno (TM) 660
\tdriverID = DRIVER_ID_QUALCOMM_PROPRIETARY
\tsupportedStages: count = 1
\t\tSHADER_STAGE_COMPUTE_BIT
Device Extensions: count = 2
\tVK_KHR_create_renderpass2 : extension revision 1
\tVK_KHR_robustness2 : extension revision 1
VkPhysicalDeviceRobustness2FeaturesEXT:
\trobustBufferAccess2 = true
\trobustImageAccess2  = false
GPU1:
\tdriverVersion = 1 (0x0001)
\tdeviceName = llvmpipe (LLVM 15.0.7, 256 bits)
\tdriverID = UNKNOWN_VkDriverId_value13
";

fn adapters(text: &str) -> Vec<Adapter> {
    read_report(text, Vocabulary::built_in())
        .unwrap()
        .into_iter()
        .map(|found| found.adapter)
        .collect()
}

fn cut_at(text: &str, width: usize) -> String {
    text.as_bytes()
        .chunks(width)
        .map(|line| str::from_utf8(line).unwrap())
        .collect::<Vec<_>>()
        .join("\r\n")
}

#[test]
fn a_mangled_log_gives_the_clean_adapter() {
    let clean = adapters(LINE);
    assert_eq!(
        clean[0].summary(Vocabulary::built_in()).to_string(),
        "AMD Radeon RX 6800 (AMD RDNA 2 device 0x73bf), RADV, Mesa 25.2.1, Vulkan, unknown OS"
    );
    let pretty = LINE
        .replace("{ ", "{\n    ")
        .replace(", ", ",\n    ")
        .replace(" }", ",\n}");
    let mut forms = vec![
        format!(
            "noise {{ name: \"x\" }}\n\u{1b}[32m INFO\u{1b}[0m span{{a=\"b\"}}: {LINE} trailing }}\nbackend: Gl"
        ),
        pretty.clone(),
        pretty.replace('\n', "\r\n01-02 03:04:05.678 I/RustStdoutStderr( 1234): "),
        pretty.replace('\n', "\n> "),
        LINE.replace("4098", "0x1002").replace("29631", "0x73BF"),
        LINE.replace("4098", "\u{1b}[33m4098\u{1b}[0m")
            .replace("name", "←[1mname←[0m"),
        LINE.replace(
            "\", backend: Vulkan }",
            "\", … backend: Vulkan, limit_bucket: Some(B { name: \"a\" }), .. }",
        ),
        LINE.replace(
            " }",
            "\nnext line\nand another\nand: one\nname: \"other\"\n",
        ),
        LINE.replace('"', "&quot;"),
        serde_json::json!({ "message": LINE }).to_string(),
        format!("Adapter Vulkan {}", LINE.replace(", backend: Vulkan", "")),
        format!("{LINE}\n{LINE}\n"),
    ];
    // A console cuts anywhere, and a mail program at any space.
    forms.extend(
        (0..60).flat_map(|indent| {
            [80, 120].map(|width| cut_at(&format!("{:indent$}{LINE}", ""), width))
        }),
    );
    forms.extend(
        LINE.match_indices(' ')
            .map(|(at, _)| format!("{}\n{}", &LINE[..at], &LINE[at + 1..])),
    );
    for form in forms {
        let found = adapters(&form);
        let without_name = |it: &Adapter| {
            let mut adapter = it.clone();
            adapter.name = it.name.as_ref().map(|name| name.replace(' ', ""));
            adapter
        };
        assert_eq!(
            found.iter().map(without_name).collect::<Vec<_>>(),
            [without_name(&clean[0])],
            "{form}"
        );
    }
}

#[test]
fn a_log_that_is_cut_short_invents_nothing() {
    let clean = &adapters(LINE)[0];
    for end in 0..LINE.len() {
        for found in read_report(&LINE[..end], Vocabulary::built_in()).unwrap_or_default() {
            let cut = found.adapter;
            assert!(
                cut.versions.is_empty() || cut.versions == clean.versions,
                "{}",
                &LINE[..end]
            );
            assert!(
                cut.vendor.is_none_or(|it| Some(it) == clean.vendor)
                    && cut.device.is_none_or(|it| Some(it) == clean.device)
            );
        }
    }
}

#[test]
fn vulkaninfo_gives_each_gpu_with_its_facts() {
    let found = adapters(VULKANINFO);
    let [adreno, lavapipe] = [0, 1].map(|place| found[place].summary(Vocabulary::built_in()));
    assert_eq!(
        (
            adreno.driver_version.as_deref(),
            lavapipe.driver_version.as_deref()
        ),
        (Some("512.615.0"), None)
    );
    assert_eq!(lavapipe.driver.as_deref(), Some("lavapipe"));
    let fact = |name| adreno.facts.get(name).map(ToString::to_string);
    let facts = [
        "create_render_pass2",
        "robust_buffer_access2",
        "robust_image_access2",
        "dynamic_rendering",
        "subgroups_compute_and_fragment",
    ];
    assert_eq!(
        facts.map(|name| fact(name).unwrap()),
        ["true", "true", "false", "false", "false"]
    );
    assert_eq!(fact("storage_input_output16"), None);

    assert_eq!(
        adapters(&VULKANINFO.replace('\n', "\r\n> ").replace('\t', "  ")),
        found
    );
    let cut = adapters(&VULKANINFO[..VULKANINFO.find("\tVK_KHR_robustness2").unwrap()]);
    assert!(
        !cut[0]
            .summary(Vocabulary::built_in())
            .facts
            .contains_key("dynamic_rendering")
    );
    let grepped: String = VULKANINFO
        .split_inclusive('\n')
        .filter(|line| line.contains("deviceName") || line.contains("driverID"))
        .collect();
    assert_eq!(
        adapters(&grepped)
            .iter()
            .map(|it| it.driver)
            .collect::<Vec<_>>(),
        [found[0].driver, found[1].driver]
    );
}

#[test]
fn text_without_an_adapter_is_an_error() {
    for text in [
        "",
        "AdapterInfo",
        "let AdapterInfo { name, vendor, .. } = info;",
        "struct AdapterInfo { name: String, vendor: u32 }",
    ] {
        assert_eq!(
            read_report(text, Vocabulary::built_in()),
            Err(ReportError::NoAdapter)
        );
    }
}

#[test]
fn a_summary_reads_back_as_the_same_adapter() {
    let gl = r#"AdapterInfo { name: "Adreno (TM) 640", vendor: 20803, backend: Gl }"#;
    for adapter in adapters(&[LINE, gl, VULKANINFO].join("\n")) {
        let summary = adapter.summary(Vocabulary::built_in());
        let description: Description =
            serde_json::from_value(serde_json::to_value(&summary).unwrap()).unwrap();
        assert_eq!(
            description
                .adapter(Vocabulary::built_in())
                .unwrap()
                .summary(Vocabulary::built_in()),
            summary
        );
    }
}

#[test]
fn no_text_makes_identification_panic() {
    let pieces = [
        "AdapterInfo {",
        "}",
        "{",
        "\"",
        "\\",
        "\n",
        "é",
        "\u{1b}[",
        "0m",
        "←",
        "name: \"",
        "driver_info: \"",
        "backend: Gl,",
        "backend: Metal,",
        "backend: Dx12,",
        "driver: \"31.0.15.",
        "4294967295",
        "268435454",
        ".",
        "-rc",
        "Mesa ",
        "v1.r",
        "ANGLE (",
        "(0x",
        "Apple A",
        "Context ",
        "@",
        "GPU0:\n",
        "driverID = ",
        "driverVersion = ",
        "=",
        "Device Extensions: count = ",
        "99",
    ];
    let (mut rng, mut identified) = (Rng::with_seed(7), 0);
    for _ in 0..30_000 {
        let mut text = rng.choice([LINE, VULKANINFO, ""]).unwrap().to_owned();
        for _ in 0..rng.usize(1..12) {
            let start = text.floor_char_boundary(rng.usize(..=text.len()));
            let end = text.floor_char_boundary(start + rng.usize(..8));
            text.replace_range(start..end, rng.choice(pieces).unwrap());
        }
        for found in read_report(&text, Vocabulary::built_in()).unwrap_or_default() {
            assert!(
                !found
                    .adapter
                    .summary(Vocabulary::built_in())
                    .to_string()
                    .contains(char::is_control),
                "{text:?}"
            );
            Database::built_in()
                .resolve(&found.adapter, &Requests::default())
                .advice();
            identified += 1;
        }
    }
    assert!(identified > 10_000);
}

#[test]
fn no_break_spaces_and_bare_carriage_returns_change_nothing() {
    for text in [LINE, VULKANINFO] {
        assert_eq!(adapters(&text.replace(' ', "\u{a0}")), adapters(text));
        assert_eq!(adapters(&text.replace('\n', "\r")), adapters(text));
    }
}
