//! `toggles probe` and `toggles verify`, on this machine's adapters.

use serde_json::Value;

use crate::support::{Ran, program, run, toggles};

fn verify(options: &str) -> (i32, Vec<Value>) {
    let ran = toggles(
        ["verify", "--json"].into_iter().chain(options.split(' ')),
        b"",
    );
    let adapters = serde_json::Deserializer::from_slice(&ran.stdout).into_iter::<Value>();
    let results =
        adapters.flat_map(|adapter| adapter.unwrap()["results"].as_array().cloned().unwrap());
    (ran.status, results.collect())
}

#[test]
#[ignore = "needs a GPU"]
fn gpu_verify_gives_a_verdict_for_each_toggle_named() {
    let (status, results) = verify("--toggle flatten_struct_values,pass_matrix_by_pointer");
    assert_eq!(status, 0);
    assert!(
        results.len() >= 2
            && results
                .iter()
                .all(|result| result["on"]["outcome"] == "right"),
        "{results:?}"
    );
}

#[test]
#[ignore = "needs a GPU"]
fn gpu_verify_goes_on_after_a_timeout_and_calls_it_a_finding() {
    let (status, results) =
        verify("--toggle flatten_struct_values,pass_matrix_by_pointer --timeout 0.00001");
    assert_eq!(status, 1);
    assert!(
        results.len() >= 2
            && results
                .iter()
                .all(|result| result["verdict"] == "still wrong"),
        "{results:?}"
    );
}

#[test]
#[ignore = "needs Mesa's software drivers"]
fn probe_knows_lavapipe_through_vulkan_and_gl() {
    let adapters: Vec<_> = run("probe --json", "").json_lines();
    let find = |backend: &str| {
        let all = adapters.iter().map(|it| &it["adapter"]);
        let mut software = all.filter(|it| it["model"] == "llvmpipe");
        software.find(|it| it["backend"] == backend).expect(backend)
    };
    let (vulkan, gl) = (find("vulkan"), find("gl"));
    assert_eq!(
        (&vulkan["driver_id"], &gl["driver_id"]),
        (&13.into(), &Value::Null)
    );
    assert_eq!(vulkan["facts"]["create_render_pass2"], true);
    assert!(vulkan["versions"]["mesa"].is_string());
    assert_eq!(vulkan["versions"], gl["versions"]);
}

#[test]
fn with_no_adapter_probe_says_so_and_verify_refuses() {
    let without_adapters =
        |command| Ran::of(program().arg(command).env("WGPU_BACKEND", "none"), b"");
    assert!(without_adapters("probe").text().starts_with("No adapters"));
    without_adapters("verify").assert_refused("no GPU adapter");
}
