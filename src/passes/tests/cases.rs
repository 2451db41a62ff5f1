//! Each pass on its own test shader.

use super::*;

fn case(toggle: Toggle) -> &'static str {
    crate::passes::case(toggle).unwrap().wgsl.trim()
}

#[test]
fn the_database_and_the_manual_list_exactly_the_registered_passes() {
    let manual = include_str!("../../../docs/passes.md");
    for &toggle in Toggle::ALL {
        let has_pass = crate::passes::case(toggle).is_some();
        assert_eq!(
            toggle.applied_by() == crate::AppliedBy::Pass,
            has_pass,
            "{toggle}"
        );
        assert!(
            !has_pass || manual.contains(&format!("`{toggle}`")),
            "{toggle}"
        );
    }
}

#[test]
fn before_and_after() {
    for toggle in crate::passes::toggles() {
        let before = case(toggle);
        let after = text(before, &Toggles::only([toggle]), Language::Wgsl).unwrap();
        insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(toggle.name(), format!("{before}\n\n// ---- becomes ----\n\n{after}"));
        });
    }
}

fn occurs(hazard: &Hazard, wgsl: &str, toggles: &Toggles) -> bool {
    let (language, is_hazard) = match *hazard {
        Hazard::Spirv(is_hazard) => {
            return bare_spirv(wgsl, toggles)
                .unwrap()
                .instructions()
                .any(is_hazard);
        }
        Hazard::Msl(is_hazard) => (Language::Msl, is_hazard),
        Hazard::Hlsl(is_hazard) => (Language::Hlsl, is_hazard),
        Hazard::Glsl(is_hazard) => (Language::Glsl, is_hazard),
    };
    text(wgsl, toggles, language)
        .unwrap()
        .lines()
        .map(str::trim)
        .any(is_hazard)
}

#[test]
fn a_hazard_is_emitted_without_its_pass_and_not_with_it() {
    assert!(HAZARDS.iter().all(|hazards| !hazards.is_empty()));
    let mut failures = Vec::new();
    for (toggle, hazard) in hazards() {
        let sets = [Toggles::default(), Toggles::only([toggle]), every_pass()];
        let seen = sets.map(|toggles| occurs(hazard, case(toggle), &toggles));
        if seen != [true, false, false] {
            failures.push(format!(
                "{toggle}: seen with it off, on, and all on: {seen:?}"
            ));
        }
    }
    assert_none(&failures);
}

#[test]
fn what_one_pass_builds_is_cleaned_by_the_others() {
    let left = |toggle| {
        let left = hazards_left(
            &bare_spirv(case(toggle), &every_pass()).unwrap(),
            &every_pass(),
        );
        (!left.is_empty()).then(|| format!("{toggle} leaves work for {left:?}"))
    };
    assert_none(
        &crate::passes::toggles()
            .filter_map(left)
            .collect::<Vec<_>>(),
    );
}

#[test]
fn a_second_application_finds_nothing_to_do() {
    // These guard an operation and keep it, so they guard it again, to no effect.
    let guards = [Toggle::SubgroupShuffleClamped, Toggle::LimitTanhArgument];
    for toggle in crate::passes::toggles() {
        let toggles = Toggles::only([toggle]);
        let once = apply(parse(case(toggle)), &toggles).unwrap();
        assert!(once.report.changed(toggle), "{toggle}");
        let twice = apply(once.module, &toggles).unwrap();
        assert_eq!(
            twice.report.changed(toggle),
            guards.contains(&toggle),
            "{toggle}"
        );
    }
}
