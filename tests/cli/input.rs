//! Input as people save and type it, and text that must stay text.

use crate::support::{LOG, OVERLAY, run, toggles};

/// With CRLF, with a byte-order mark, and as UTF-16 of both kinds.
fn as_saved(text: &str) -> [Vec<u8>; 4] {
    let crlf = text.replace('\n', "\r\n");
    let marked = format!("\u{feff}{crlf}");
    let utf_16 = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect();
    [
        crlf.into(),
        marked.clone().into(),
        utf_16(u16::to_le_bytes),
        utf_16(u16::to_be_bytes),
    ]
}

#[test]
fn every_kind_of_file_reads_the_same_however_it_is_saved() {
    for (line, text) in [
        ("identify - --json", LOG),
        ("explain --driver radv 25.2 --overlay -", OVERLAY),
        (
            "resolve --batch -",
            "{\"adapter\": {\"driver_id\": 3}}\n{\"adapter\": {}}\n",
        ),
    ] {
        let clean = run(line, text).text();
        for bytes in as_saved(text) {
            assert_eq!(toggles(line.split(' '), &bytes).text(), clean, "{line}");
        }
    }
}

#[test]
fn an_adapter_reads_the_same_however_it_is_typed() {
    let clean = run(
        "explain --vendor amd --driver radv --device 0x73bf 25.2",
        "",
    )
    .text();
    for adapter in [
        "--vendor AMD --driver RADV --device 0X73BF v25.2",
        "--vendor 0x1002 --driver 3 --device 29631 Mesa 25.2",
        "--vendor 4098 --driver VK_DRIVER_ID_MESA_RADV --device 0x73BF mesa-25.2",
    ] {
        assert_eq!(
            run(&format!("explain {adapter}"), "").text(),
            clean,
            "{adapter}"
        );
    }
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let database = "format = 1\n[[toggle]]\nname = \"t\"\ndescription = \"a\\u001b[2J\\u009b\\u0007\\rb\"\n\
                    bug = \"https://example.com/\\u001b[2J\"\n[[toggle.rule]]\nname = \"\\u001b[2J\"\nreason = \"\\u001b[2J\"\n";
    let (log, broken) = (
        LOG.replace("RX", "\u{1b}]0;x\u{7}\u{9b}"),
        "format = 1\n\u{1b}[2J = \u{9b}",
    );
    for (line, input) in [
        ("explain --all --driver radv --db -", database),
        ("show t --db -", database),
        ("list --db -", database),
        ("list --json --db -", database),
        ("audit --db -", database),
        ("diff --new -", database),
        ("check -", broken),
        ("check - --json", broken),
        ("explain --from -", &log),
        ("identify - --json", &log),
        (
            "resolve --batch -",
            "{\"adapter\": {\"os\": \"\\u001b[2J\\u009b\"}}",
        ),
    ] {
        let ran = run(line, input);
        let shown = String::from_utf8(ran.stdout).unwrap() + &ran.stderr;
        assert!(
            !shown.is_empty() && !shown.contains(|c: char| c.is_control() && c != '\n'),
            "{line}: {shown:?}"
        );
    }
}

#[test]
fn a_file_past_its_limit_is_refused() {
    let huge = "#\n".repeat(5 << 20);
    run("check -", &huge).assert_refused("limit of 8 MiB");
    run("transform -", &huge).assert_refused("limit of 8 MiB");
}
