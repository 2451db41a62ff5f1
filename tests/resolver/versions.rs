//! Reading and ordering versions.

use fastrand::Rng;
use gpu_toggles::adapter::Version;

#[test]
fn versions_read_as_people_type_them() {
    for (text, clean) in [
        ("v25.2", "25.2"),
        (" MESA 25.2.1 ", "25.2.1"),
        ("mesa-25.2.1", "25.2.1"),
        ("25.2.x", "25.2"),
        ("25.0.7-0ubuntu0.24.04.2", "25.0.7"),
        ("23.2.1 - kisak-mesa PPA", "23.2.1"),
        ("25.3.0-devel (git-0123abc)", "25.3.0-devel"),
        ("25.3-devel", "25.3.0-devel"),
        ("25.1.0~rc2-1", "25.1.0-rc2"),
        ("560.35.03", "560.35.3"),
        ("v1.R32P1-01eac0", "32.1"),
        ("2023.Q2.3", "2023.2.3"),
    ] {
        assert_eq!(text.parse::<Version>().unwrap().to_string(), clean);
    }
    for text in [
        "",
        "mesa",
        "25,2",
        "25..2",
        "1.2.3.4.5",
        "25.2 25.3",
        "25.2b",
        "99999999999",
        "-1",
        "r",
    ] {
        assert!(text.parse::<Version>().is_err(), "{text}");
    }
}

#[test]
fn mesas_versions_sort_as_semver_does() {
    let mut rng = Rng::with_seed(4);
    let mut random = || {
        let suffix = rng.choice(["", "", "-devel", "-rc1", "-rc2"]).unwrap();
        semver::Version::parse(&format!(
            "{}.{}.{}{suffix}",
            rng.u8(24..26),
            rng.u8(9..11),
            rng.u8(..2)
        ))
        .unwrap()
    };
    for _ in 0..2000 {
        let (a, b) = (random(), random());
        assert_eq!(
            Version::try_from(&a)
                .unwrap()
                .cmp(&Version::try_from(&b).unwrap()),
            a.cmp(&b),
            "{a} {b}"
        );
    }
}
