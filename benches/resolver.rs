//! From an adapter to its toggles, beside Dawn's figures.

mod support;

use std::hint::black_box;

use gpu_toggles::adapter::Description;
use gpu_toggles::{Adapter, Database, Requests, resolve, resolve_with};
use support::{DAWN_ROWS, against, count_instructions, counted, medians, time};
use wgpu_types::{AdapterInfo, Backend, DeviceType};

#[derive(serde::Deserialize)]
struct Row {
    adapter: Description,
    #[serde(default)]
    enable: Vec<String>,
    #[serde(default)]
    disable: Vec<String>,
}

/// The back end, vendor, device, name, driver and driver information, as drivers write them.
#[rustfmt::skip]
const INFOS: [(Backend, u32, u32, &str, &str, &str); 8] = [
    (Backend::Vulkan, 0x1002, 0x73bf, "AMD Radeon RX 6800 XT (RADV NAVI21)", "radv", "Mesa 25.2.1-arch1.2"),
    (Backend::Vulkan, 0x10de, 0x2684, "NVIDIA GeForce RTX 4090", "NVIDIA", "560.94"),
    (Backend::Vulkan, 0x5143, 0x4305_0a01, "Adreno (TM) 740", "Qualcomm Technologies Inc. Adreno Vulkan Driver",
        "Driver Build: 69e13475cb, I1df7ad3aa9, 1703680680\nDate: 12/27/23\nCompiler Version: E031.41.03.47\nDriver Branch: \n"),
    (Backend::Vulkan, 0x13b5, 0x9202_0010, "Mali-G78", "Mali-G78", "v1.r44p0-01eac0"),
    (Backend::Dx12, 0x8086, 0x9a49, "Intel(R) Iris(R) Xe Graphics", "31.0.101.2115", ""),
    (Backend::Metal, 0, 0, "Apple M3 Pro", "", ""),
    (Backend::Gl, 0x8086, 0, "Mesa Intel(R) UHD Graphics 620 (KBL GT2)", "", "4.6 (Core Profile) Mesa 24.0.9"),
    (Backend::Gl, 0, 0, "ANGLE (NVIDIA, NVIDIA GeForce RTX 2060 (0x00001F08) Direct3D11 vs_5_0 ps_5_0, D3D11)", "",
        "WebGL 2.0 (OpenGL ES 3.0 Chromium)"),
];

struct Job {
    title: String,
    target: f64,
    peer: &'static str,
    calls: usize,
    work: Box<dyn FnMut()>,
}

fn jobs() -> Vec<Job> {
    let database = Database::built_in();
    let rows = DAWN_ROWS.lines().map(|line| {
        let row: Row = serde_json::from_str(line).unwrap();
        (row.adapter.adapter(database.vocabulary()).unwrap(), row)
    });
    let (plain, requested): (Vec<(Adapter, Row)>, Vec<_>) =
        rows.partition(|(_, row)| row.enable.is_empty() && row.disable.is_empty());
    let typed = Job {
        title: "typed adapter".into(),
        target: 1_500.0,
        peer: "Dawn 3166",
        calls: plain.len(),
        work: Box::new(move || {
            for (adapter, _) in &plain {
                black_box(&resolve(adapter));
            }
        }),
    };
    let by_name = Job {
        title: "with requests by name".into(),
        target: 10_000.0,
        peer: "Dawn 202210",
        calls: requested.len(),
        work: Box::new(move || {
            for (adapter, row) in &requested {
                let mut requests = Requests::default();
                for (names, on) in [(&row.enable, true), (&row.disable, false)] {
                    let names = names.iter().map(String::as_str);
                    requests.add_named(names, on, database).unwrap();
                }
                black_box(&resolve_with(adapter, &requests));
            }
        }),
    };
    let infos = INFOS.map(|(backend, vendor, device, name, driver, driver_info)| {
        let info = AdapterInfo {
            name: name.into(),
            vendor,
            device,
            driver: driver.into(),
            driver_info: driver_info.into(),
            ..AdapterInfo::new(DeviceType::Other, backend)
        };
        Job {
            title: format!("first call: {backend}, {name:.24}"),
            target: 20_000.0,
            peer: "",
            calls: 1,
            work: Box::new(move || {
                black_box(&resolve(&(&info).into()));
            }),
        }
    });
    [typed, by_name].into_iter().chain(infos).collect()
}

fn main() {
    let mut jobs = jobs();
    if let Ok(place) = std::env::var("COUNT") {
        return counted(&mut jobs[place.parse::<usize>().unwrap()].work);
    }
    println!(
        "{:48} {:>6}  instructions",
        "Resolver, for each adapter", "ns"
    );
    for (place, job) in jobs.iter_mut().enumerate() {
        let calls = job.calls as f64;
        let [seconds] = medians(|| [time((), |()| (job.work)())]);
        let instructions = count_instructions(&place.to_string()).map_or_else(
            || format!("needs valgrind (target {})", job.target),
            |count| against(count / calls, job.target, 0),
        );
        let nanoseconds = seconds / calls * 1e9;
        println!(
            "{:48} {nanoseconds:6.0}  {instructions}  {}",
            job.title, job.peer
        );
    }
}
