//! Tint's test and benchmark shaders through each pass alone, and through all together.

use std::path::{Path, PathBuf};

use gpu_toggles::shader::{Code, Language, Options, transform};
use gpu_toggles::{Toggles, passes};
use naga::back::pipeline_constants::process_overrides;
use naga::valid::{Capabilities, ModuleInfo};
use naga::{Module, back};

use crate::interface::interface;
use crate::support::{every_pass, parse, spirv_val, text, validate, write};

#[test]
#[ignore = "needs ../shared"]
fn passes_keep_validity_and_interface() {
    for_each_rewrite(|shader, toggles| {
        let least = least_capabilities(&shader.module);
        let (module, info) = (shader.module.clone(), shader.info.clone());
        let once = passes::apply(module, info, toggles, least).map_err(debug)?;
        shader.has_interface(&once.module, &once.info)?;

        // wgpu gives overrides their values after the passes.
        let values = back::PipelineConstants::from_iter(shader.constants());
        let specializes = |module, info| process_overrides(module, info, None, &values).map(drop);
        if specializes(&shader.module, &shader.info).is_ok() {
            specializes(&once.module, &once.info).map_err(debug)?;
        }

        let twice = passes::apply(once.module, once.info, toggles, least).map_err(debug)?;
        shader.has_interface(&twice.module, &twice.info)
    });
}

#[test]
#[ignore = "needs ../shared"]
fn wgsl_out_has_the_same_interface() {
    for_each_rewrite(|shader, toggles| {
        let written = write(&shader.text, toggles, Language::Wgsl).map_err(|e| e.to_string())?;
        let (module, info) = parse(&text(written));
        shader.has_interface(&module, &info)
    });
}

#[test]
#[ignore = "needs ../shared"]
fn other_languages_are_written_wherever_plain_naga_writes_them() {
    for_each_rewrite(|shader, toggles| {
        let entry_points = shader.module.entry_points.iter();
        let glsl = entry_points.map(|entry| (Language::Glsl, Some(&*entry.name)));
        for (language, entry) in glsl.chain([(Language::Msl, None), (Language::Hlsl, None)]) {
            if let Err(error) = shader.emit(toggles, language, entry)
                && shader.emit(&Toggles::default(), language, entry).is_ok()
            {
                return Err(error);
            }
        }
        Ok(())
    });
}

#[test]
#[ignore = "needs ../shared and spirv-val"]
fn spirv_val_accepts_wherever_it_accepts_plain_naga() {
    for_each_rewrite(|shader, toggles| {
        let check = |toggles| {
            shader
                .emit(toggles, Language::Spirv, None)
                .and_then(spirv_val)
        };
        match check(toggles) {
            Err(error) if check(&Toggles::default()).is_ok() => Err(error),
            _ => Ok(()),
        }
    });
}

struct Shader {
    text: String,
    module: Module,
    info: ModuleInfo,
}

impl Shader {
    /// A value for each override that has none.
    fn constants(&self) -> impl Iterator<Item = (String, f64)> {
        let unset = self
            .module
            .overrides
            .iter()
            .filter(|(_, o)| o.init.is_none());
        unset.filter_map(|(_, o)| Some((o.id.map(|id| id.to_string()).or(o.name.clone())?, 1.0)))
    }

    fn emit(
        &self,
        toggles: &Toggles,
        language: Language,
        entry_point: Option<&str>,
    ) -> Result<Code, String> {
        let constants: Vec<_> = self.constants().collect();
        let constants: Vec<_> = constants
            .iter()
            .map(|(key, value)| (&**key, *value))
            .collect();
        let options = Options {
            language,
            entry_point,
            constants: &constants,
            ..Default::default()
        };
        let output = transform(&self.text, toggles, &options);
        output
            .map(|output| output.code)
            .map_err(|error| error.to_string())
    }

    fn has_interface(&self, module: &Module, info: &ModuleInfo) -> Result<(), String> {
        let (before, after) = (interface(&self.module, &self.info), interface(module, info));
        // A pass may declare a member where there was padding.
        let added = after
            .difference(&before)
            .filter(|fact| !fact.contains(" holds "));
        match before.difference(&after).chain(added).next() {
            Some(fact) => Err(format!("the interface differs in: {fact}")),
            None => Ok(()),
        }
    }
}

/// Checks every shader with every set of passes that changes it, and lists all failures.
fn for_each_rewrite(check: impl Fn(&Shader, &Toggles) -> Result<(), String>) {
    let mut paths = Vec::new();
    collect(
        &Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/shaders"),
        &mut paths,
    );
    assert!(paths.len() > 1100, "found only {} shaders", paths.len());

    let alone = passes::toggles().map(|toggle| (toggle.name(), Toggles::only([toggle])));
    let sets: Vec<_> = alone.chain([("all", every_pass())]).collect();
    let (mut failures, mut checked) = (Vec::new(), 0);
    for path in paths {
        let text = std::fs::read_to_string(&path).unwrap();
        let (module, info) = parse(&text);
        let shader = Shader { text, module, info };
        for (name, toggles) in &sets {
            let trial = passes::apply_unvalidated(shader.module.clone(), &shader.info, toggles);
            if let Ok((module, report)) = trial
                && report.is_unchanged()
            {
                assert_eq!(
                    size(&module),
                    size(&shader.module),
                    "{path:?}: {name} is silent"
                );
                continue;
            }
            checked += 1;
            if let Err(error) = check(&shader, toggles) {
                failures.push(format!("{} with {name}: {error}", path.display()));
            }
        }
    }
    assert!(checked > 500, "only {checked} rewrites");
    assert!(
        failures.is_empty(),
        "{} of {checked}:\n{}",
        failures.len(),
        failures.join("\n")
    );
}

fn size(module: &Module) -> usize {
    let entry_points = module.entry_points.iter().map(|entry| &entry.function);
    let functions = module.functions.iter().map(|(_, f)| f).chain(entry_points);
    module.types.len() + functions.map(|f| f.expressions.len()).sum::<usize>()
}

fn collect(directory: &Path, paths: &mut Vec<PathBuf>) {
    for entry in directory.read_dir().expect("../shared/shaders") {
        let path = entry.unwrap().path();
        if path.is_dir() {
            collect(&path, paths);
        } else if path
            .extension()
            .is_some_and(|extension| extension == "wgsl")
        {
            paths.push(path);
        }
    }
}

fn least_capabilities(module: &Module) -> Capabilities {
    if validate(module, Capabilities::empty()).is_some() {
        return Capabilities::empty();
    }
    Capabilities::all()
        .iter()
        .fold(Capabilities::all(), |kept, one| {
            if validate(module, kept - one).is_some() {
                kept - one
            } else {
                kept
            }
        })
}

fn debug(error: impl std::fmt::Debug) -> String {
    format!("{error:?}")
}
