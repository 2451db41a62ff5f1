//! The page that `toggles report` writes, in a browser. `CHROMIUM` names one that is not on the path.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Ran, run};

const HELPERS: &str = "
    const shown = () => [...document.querySelectorAll('article')].filter((it) => it.checkVisibility()).map((it) => it.id);
    const filtered = (fields) => {
        document.forms[0].reset();
        for (const [name, value] of Object.entries(fields)) document.forms[0].elements[name].value = value;
        document.forms[0].dispatchEvent(new Event('input'));
        return shown();
    };";

/// What `expression` gives on `page`, in a frame `width` wide.
fn in_browser(page: &str, width: u32, expression: &str) -> Value {
    let folder = tempfile::tempdir().unwrap();
    let ask = format!(
        "<script>{{ {HELPERS} parent.postMessage(JSON.stringify({expression}), '*'); }}</script>"
    );
    let frame = format!(
        "<script>onmessage = (event) => document.title = event.data</script>\
         <iframe src=page.html width={width} height=800></iframe>"
    );
    std::fs::write(folder.path().join("page.html"), page.to_owned() + &ask).unwrap();
    std::fs::write(folder.path().join("frame.html"), frame).unwrap();
    let mut browser = Command::new(std::env::var_os("CHROMIUM").unwrap_or("chromium".into()));
    browser
        .args("--headless --disable-gpu --no-first-run --disable-background-networking".split(' '));
    browser.args([
        "--disable-component-update",
        "--virtual-time-budget=5000",
        "--dump-dom",
    ]);
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::uid(&folder.path().metadata().unwrap()) == 0 {
        // Chromium will not start as root otherwise.
        browser.arg("--no-sandbox");
    }
    let folder_name = folder.path().display();
    browser.args([
        format!("--user-data-dir={folder_name}/profile"),
        format!("file://{folder_name}/frame.html"),
    ]);
    let dom = Ran::of(&mut browser, b"").text();
    let title = dom
        .split_once("<title>")
        .and_then(|(_, rest)| rest.split_once("</title>"));
    serde_json::from_str(title.expect(&dom).0).unwrap()
}

#[test]
#[ignore = "needs Chromium"]
fn search_and_filters_narrow_the_list_and_a_phone_needs_no_scrolling_sideways() {
    let seen = in_browser(
        &run("report", "").text(),
        360,
        "{
            all: shown().length,
            overflow: (document.querySelectorAll('details').forEach((it) => it.open = true),
                document.documentElement.scrollWidth - document.documentElement.clientWidth),
            bar: document.querySelector('#spirv_polyfill_float_abs .bar').ariaLabel,
            after: document.querySelectorAll('#spirv_polyfill_float_abs pre')[1].textContent.includes('bitcast'),
            searched: filtered({ search: '448294721 Sign' }),
            radv: filtered({ driver: 'radv', applier: 'pass' }),
            metal: filtered({ vendor: 'amd', backend: 'metal', kind: 'workaround', search: 'tanh' }),
        }",
    );
    let pair = ["spirv_polyfill_float_abs", "spirv_polyfill_float_negation"];
    let expected = json!({
        "all": gpu_toggles::Toggle::ALL.len(),
        "overflow": 0,
        "bar": "Mesa before 25.3",
        "after": true,
        "searched": pair,
        "radv": pair,
        "metal": ["metal_polyfill_tanh_f16"],
    });
    assert_eq!(seen, expected);
}

#[test]
#[ignore = "needs Chromium"]
fn text_from_the_database_stays_text() {
    let markup = "</script><img src=x onerror=\"document.title='run'\">";
    let database = format!(
        "format = 1\n[[toggle]]\nname = 't'\ndescription = '''{markup}'''\nbug = 'javascript:alert(1)'\n\
         see = ['https://example.com/\"onclick=\"x']\n[[toggle.rule]]\nname = '''{markup}'''\nreason = '''{markup}'''\n"
    );
    let seen = in_browser(
        &run("report --db -", &database).text(),
        1200,
        "[document.querySelectorAll('img, [onclick]').length, [...document.links].map((it) => it.protocol),
          document.querySelector('.about').textContent.length]",
    );
    assert_eq!(seen, json!([0, ["file:", "https:"], markup.len()]));
}
