//! `check` and `diff` against brute force, over small random databases.

use fastrand::Rng;
use gpu_toggles::audit::{Change, check, diff};
use gpu_toggles::database::Code;
use gpu_toggles::{Adapter, Database, Requests};
use serde_json::json;

use crate::support::{adapter, database, file};

/// At least one real adapter of every kind that [`conditions`] can tell apart.
fn world() -> Vec<Adapter> {
    let mesa = [
        "22.0.0",
        "23.0.0-devel",
        "23.0.0",
        "23.1.0-rc1",
        "23.1.0",
        "23.2.0-devel",
        "24.0.0-devel",
        "24.0.0",
        "24.1.0",
        "25.0.0-devel",
        "25.0.0",
    ];
    let mut world = Vec::new();
    for backend in ["vulkan", "dx12", "metal", "gl"] {
        for os in ["linux", "windows", "macos", "android"] {
            for (vendor, device) in [
                ("amd", 1),
                ("intel", 0x3E9B),
                ("intel", 0x8A52),
                ("intel", 1),
                ("nvidia", 1),
            ] {
                for driver in ["none", "radv", "anv", "venus"] {
                    let versions = if matches!(driver, "radv" | "anv") {
                        &mesa[..]
                    } else {
                        &mesa[..1]
                    };
                    for (version, flag) in versions.iter().flat_map(|it| [(it, false), (it, true)])
                    {
                        world.push(adapter(json!({
                            "backend": backend, "os": os, "vendor": vendor, "device_id": device, "driver": driver,
                            "driver_version": version, "facts": { "debug_build": flag },
                        })));
                    }
                }
            }
        }
    }
    world.retain(|adapter| adapter.is_consistent(Database::built_in().vocabulary()));
    world
}

fn conditions(rng: &mut Rng) -> Vec<String> {
    let some_of = |key: &str, values: &[&str], rng: &mut Rng| {
        let count = rng.usize(1..=2);
        (rng.u8(..4) == 0).then(|| format!("{key} = {:?}", rng.choose_multiple(values, count)))
    };
    let mut keys = Vec::new();
    keys.extend(some_of("backend", &["vulkan", "dx12", "metal"], rng));
    keys.extend(some_of("os", &["linux", "windows", "macos"], rng));
    keys.extend(some_of("vendor", &["amd", "intel"], rng));
    keys.extend(some_of("architecture", &["gen9", "gen11"], rng).filter(|_| rng.bool()));
    if rng.u8(..3) == 0 {
        keys.push(format!(
            "driver = {}",
            rng.choice(["\"radv\"", "\"anv\"", "[\"radv\", \"anv\"]"])
                .unwrap()
        ));
        let mut bound = |ops: [&str; 2]| {
            format!(
                "{}{}",
                rng.choice(ops).unwrap(),
                rng.choice(["23", "23.1", "24"]).unwrap()
            )
        };
        let ranges = [
            bound(["<", "<="]),
            bound([">", ">="]),
            format!("{}, {}", bound([">", ">="]), bound(["<", "<="])),
        ];
        keys.extend(
            ranges
                .get(rng.usize(..4))
                .map(|range| format!("version = \"{range}\"")),
        );
    }
    keys.extend((rng.u8(..5) == 0).then(|| format!("facts = {{ debug_build = {} }}", rng.bool())));
    keys
}

/// A rule's conditions, and its effect's keys.
fn rule(rng: &mut Rng) -> (String, &'static str) {
    let mut keys = conditions(rng);
    if rng.u8(..4) == 0 {
        keys.push(format!("unless = {{ {} }}", conditions(rng).join(", ")));
    }
    let effects = [
        "",
        "",
        "",
        "set = \"off\"",
        "force = true",
        "set = \"off\"; force = true",
    ];
    (keys.join("; "), rng.choice(effects).unwrap())
}

fn texts(rules: &[(String, &str)]) -> Vec<String> {
    rules
        .iter()
        .map(|(conditions, effect)| format!("{conditions}; {effect}"))
        .collect()
}

/// Whether the toggle is on and whether it is forced.
fn outcome(database: &Database, adapter: &Adapter) -> (bool, bool) {
    let resolution = database.resolve(adapter, &Requests::default());
    assert!(resolution.assumed().is_empty());
    (
        !resolution.enabled().is_empty(),
        !resolution.forced().is_empty(),
    )
}

fn outcomes(rules: &[String], world: &[Adapter]) -> Vec<(bool, bool)> {
    let database = database(rules);
    world
        .iter()
        .map(|adapter| outcome(&database, adapter))
        .collect()
}

#[test]
fn check_agrees_with_brute_force() {
    let (world, mut rng) = (world(), Rng::with_seed(5));
    let mut seen = Vec::new();
    for _ in 0..300 {
        let rules: Vec<_> = (0..rng.usize(1..=4)).map(|_| rule(&mut rng)).collect();
        let (all, text) = (texts(&rules), file(&texts(&rules)));
        let lines: Vec<usize> = (1..)
            .zip(text.lines())
            .filter(|it| it.1 == "[[toggle.rule]]")
            .map(|it| it.0)
            .collect();
        let matches: Vec<_> = rules
            .iter()
            .map(|it| outcomes(std::slice::from_ref(&it.0), &world))
            .collect();
        let meet = |a: usize, b: usize| matches[a].iter().zip(&matches[b]).any(|(a, b)| a.0 && b.0);
        let conflict = |a: usize, b: usize| {
            let (a_keys, b_keys) = (rules[a].1, rules[b].1);
            a_keys.contains("off") != b_keys.contains("off")
                && a_keys.contains("force") == b_keys.contains("force")
                && meet(a, b)
        };
        let findings = check("test.toml", &text, None);
        for (place, &line) in lines.iter().enumerate() {
            let mut found: Vec<_> = findings
                .list()
                .iter()
                .filter(|it| it.line == line)
                .map(|it| it.code)
                .collect();
            found.dedup();
            let mut others = all.clone();
            others.remove(place);
            let wanted = match () {
                () if !meet(place, place) => Some(Code::NeverMatches),
                () if (0..place).any(|other| conflict(place, other)) => Some(Code::Conflict),
                () if (place..rules.len()).any(|other| conflict(place, other)) => None,
                // The first of two copies is spared, however each spells its lists.
                () if (place + 1..rules.len())
                    .any(|it| rules[it].1 == rules[place].1 && matches[it] == matches[place]) =>
                {
                    continue;
                }
                () => {
                    (outcomes(&others, &world) == outcomes(&all, &world)).then_some(Code::Redundant)
                }
            };
            assert_eq!(found, Vec::from_iter(wanted), "line {line} of\n{text}");
            seen.push(wanted);
        }
    }
    for kind in [
        None,
        Some(Code::NeverMatches),
        Some(Code::Conflict),
        Some(Code::Redundant),
    ] {
        assert!(
            seen.iter().filter(|it| **it == kind).count() >= 20,
            "too few of {kind:?}"
        );
    }
}

#[test]
fn diff_agrees_with_brute_force() {
    let (world, mut rng) = (world(), Rng::with_seed(6));
    let mut unchanged = 0;
    for _ in 0..400 {
        let old: Vec<_> = (0..rng.usize(1..=3)).map(|_| rule(&mut rng)).collect();
        let mut new = old.clone();
        new.truncate(old.len() - rng.usize(..=1));
        new.extend(rng.bool().then(|| rule(&mut rng)));
        rng.shuffle(&mut new);
        let (old, new) = (texts(&old), texts(&new));
        let pairs = outcomes(&old, &world)
            .into_iter()
            .zip(outcomes(&new, &world));
        let wanted: std::collections::BTreeSet<_> =
            pairs.filter(|(before, after)| before != after).collect();

        let databases = [database(&old), database(&new)];
        let mut found = std::collections::BTreeSet::new();
        for region in diff(&databases[0], &databases[1])
            .unwrap()
            .iter()
            .flat_map(|it| &it.regions)
        {
            let [before, after] =
                [region.before, region.after].map(|it| (it.is_on(), it.is_forced()));
            assert_eq!(
                databases.each_ref().map(|it| outcome(it, &region.example)),
                [before, after],
                "{old:?} {new:?}"
            );
            assert_eq!(region.change == Change::Gains, !before.0 && after.0);
            found.insert((before, after));
        }
        assert_eq!(found, wanted, "{old:?} {new:?}");
        unchanged += usize::from(found.is_empty());
    }
    assert!((50..350).contains(&unchanged));
}
