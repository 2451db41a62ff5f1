//! SPIR-V, MSL, HLSL and GLSL, with the options that wgpu gives naga's back ends.

use std::borrow::Cow;

use naga::back::pipeline_constants::{PipelineConstantError, process_overrides};
use naga::back::{PipelineConstants, glsl, hlsl, msl, spv};
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};
use naga::valid::{Capabilities, ModuleInfo};
use naga::{AddressSpace, GlobalVariable, Module, ResourceBinding, TypeInner};

use super::error::with_causes;
use super::limits::Capped;
use super::{Code, Error, ErrorKind, Language, Options, Output, Source};
use crate::passes::Rewritten;
use crate::{Toggle, Toggles, UnknownName};

const RESTRICT: BoundsCheckPolicies = BoundsCheckPolicies {
    index: BoundsCheckPolicy::Restrict,
    buffer: BoundsCheckPolicy::Restrict,
    image_load: BoundsCheckPolicy::Restrict,
    binding_array: BoundsCheckPolicy::Unchecked,
};

/// Overrides get their values first, so that the passes see the code that a driver will.
pub(super) fn write(
    parsed: (Module, ModuleInfo),
    toggles: &Toggles,
    options: &Options<'_>,
) -> Result<Output, Error> {
    let specialized = specialize(parsed, options)?;
    let Rewritten {
        mut module,
        mut info,
        report,
    } = super::apply(specialized, toggles, Capabilities::all(), options.name)?;
    if options.language == Language::Glsl && !report.is_unchanged() {
        // The writer would declare the structs that the passes have done away with.
        naga::compact::compact(&mut module, naga::compact::KeepUnused::No);
        info = Source::new(options.name, "").validate(&module, Capabilities::all())?;
    }
    if options.language != Language::Spirv && !report.is_unchanged() {
        super::chains::break_long_chains(&mut module, &info);
    }
    let writer = Writer {
        module: &module,
        info: &info,
        options,
    };
    let code = match options.language {
        Language::Spirv => Code::Spirv(writer.spirv(toggles)?),
        Language::Msl => Code::Text(writer.msl()?),
        Language::Hlsl => Code::Text(writer.hlsl(toggles)?),
        Language::Glsl => Code::Text(writer.glsl()?),
        Language::Wgsl => unreachable!("WGSL keeps its overrides, and is written elsewhere"),
    };
    Ok(Output { code, report })
}

/// Keeps the chosen entry point and gives the overrides their values, as creating a pipeline does.
fn specialize(
    (module, info): (Module, ModuleInfo),
    options: &Options<'_>,
) -> Result<(Module, ModuleInfo), Error> {
    let refuse = |message| Error::new(ErrorKind::Options, options.name, message);
    let entry_point = choose_entry_point(&module, options).map_err(refuse)?;
    let constants = pipeline_constants(&module, options).map_err(refuse)?;
    match process_overrides(&module, &info, entry_point, &constants) {
        Ok((Cow::Owned(module), info)) => Ok((module, info.into_owned())),
        Ok(_) => Ok((module, info)),
        Err(PipelineConstantError::MissingValue(key)) => {
            let name = overrides(&module).find(|(_, id)| *id == key);
            let name = name.map_or(&*key, |(name, _)| name);
            let message = format!("override `{name}` has no default, so it needs a constant");
            Err(refuse(message))
        }
        Err(error) => Err(refuse(format!(
            "the overrides' values do not fit the shader: {}",
            with_causes(&error)
        ))),
    }
}

fn choose_entry_point<'a>(
    module: &'a Module,
    options: &Options<'_>,
) -> Result<Option<(naga::ShaderStage, &'a str)>, String> {
    let all = &module.entry_points;
    let names = || all.iter().map(|entry| &*entry.name);
    match options.entry_point {
        Some(name) => match all.iter().find(|entry| entry.name == name) {
            Some(entry) => Ok(Some((entry.stage, &entry.name))),
            None => Err(UnknownName::new("entry point", name, names()).to_string()),
        },
        None if options.language != Language::Glsl || all.len() == 1 => Ok(None),
        None if all.is_empty() => Err("GLSL needs an entry point, and the shader has none".into()),
        None => Err(format!(
            "GLSL holds one entry point; choose one of `{}`",
            names().collect::<Vec<_>>().join("`, `")
        )),
    }
}

/// Each override's name, and the key that naga knows it by: its ID if it has one.
fn overrides(module: &Module) -> impl Iterator<Item = (&str, String)> {
    module.overrides.iter().filter_map(|(_, item)| {
        let name = item.name.as_deref()?;
        Some((name, item.id.map_or(name.into(), |id| id.to_string())))
    })
}

fn pipeline_constants(module: &Module, options: &Options<'_>) -> Result<PipelineConstants, String> {
    let keyed = options.constants.iter().map(|&(given, value)| {
        match overrides(module).find(|(name, key)| *name == given || key == given) {
            Some((_, key)) => Ok((key, value)),
            None => {
                Err(UnknownName::new("override", given, overrides(module).map(|o| o.0)).to_string())
            }
        }
    });
    keyed.collect()
}

/// A specialized module on its way out.
struct Writer<'a> {
    module: &'a Module,
    info: &'a ModuleInfo,
    options: &'a Options<'a>,
}

impl Writer<'_> {
    fn spirv(&self, toggles: &Toggles) -> Result<Vec<u32>, Error> {
        let mut bounds_check_policies = RESTRICT;
        if toggles.contains(Toggle::ScalarizeMaxMinClamp) {
            // Restricting coordinates takes a vector minimum, which is the hazard.
            bounds_check_policies.image_load = BoundsCheckPolicy::ReadZeroSkipWrite;
        }
        let options = spv::Options {
            // Vulkan 1.1's, the first with subgroups; mesh and ray-tracing stages need 1.4.
            lang_version: (1, if self.has_only_core_stages() { 3 } else { 4 }),
            flags: spv::WriterFlags::LABEL_VARYINGS | spv::WriterFlags::FORCE_POINT_SIZE,
            bounds_check_policies,
            ..Default::default()
        };
        spv::write_vec(self.module, self.info, &options, None).map_err(|e| self.failed(&e))
    }

    fn msl(&self) -> Result<String, Error> {
        let entry_points = self.module.entry_points.iter().enumerate();
        let options = msl::Options {
            lang_version: (3, 1),
            per_entry_point_map: entry_points
                .map(|(index, entry)| Ok((entry.name.clone(), self.metal_slots(index)?)))
                .collect::<Result<_, Error>>()?,
            fake_missing_bindings: false,
            bounds_check_policies: RESTRICT,
            ..Default::default()
        };
        Capped::fill(self.options.name, |out| {
            let written = msl::Writer::new(out)
                .write(self.module, self.info, &options, &Default::default())
                .map_err(|e| self.failed(&e))?;
            self.all_written(written.entry_point_names)
        })
    }

    fn hlsl(&self, toggles: &Toggles) -> Result<String, Error> {
        let fxc = Toggle::FxcSelectDynamicVectorStore;
        let for_fxc = toggles.contains(fxc) && !toggles.assumed().contains(fxc);
        let groups = self.module.global_variables.iter();
        let last_group = groups.filter_map(|(_, g)| Some(g.binding?.group)).max();
        let options = hlsl::Options {
            shader_model: if for_fxc {
                hlsl::ShaderModel::V5_1
            } else {
                hlsl::ShaderModel::V6_5
            },
            // Each group is a register space, and the immediates take the next.
            immediates_target: Some(hlsl::BindTarget {
                space: last_group.map_or(0, |group| (group as u8).saturating_add(1)),
                ..Default::default()
            }),
            ..Default::default()
        };
        Capped::fill(self.options.name, |out| {
            let written = hlsl::Writer::new(out, &options, &Default::default())
                .write(self.module, self.info, None)
                .map_err(|e| self.failed(&e))?;
            self.all_written(written.entry_point_names)
        })
    }

    fn glsl(&self) -> Result<String, Error> {
        let mut slots = Slots::default();
        let options = glsl::Options {
            writer_flags: glsl::WriterFlags::ADJUST_COORDINATE_SPACE
                | glsl::WriterFlags::TEXTURE_SHADOW_LOD
                | glsl::WriterFlags::FORCE_POINT_SIZE,
            binding_map: (self.resources(0).into_iter())
                .map(|(binding, global)| Ok((binding, slots.take(self.class(global), self)?)))
                .collect::<Result<_, Error>>()?,
            ..Default::default()
        };
        let entry = &self.module.entry_points[0];
        let pipeline = glsl::PipelineOptions {
            shader_stage: entry.stage,
            entry_point: entry.name.clone(),
            multiview: None,
        };
        let unchecked = BoundsCheckPolicies::default();
        Capped::fill(self.options.name, |out| {
            glsl::Writer::new(out, self.module, self.info, &options, &pipeline, unchecked)
                .and_then(|mut writer| writer.write())
                .map(drop)
                .map_err(|e| self.failed(&e))
        })
    }

    fn metal_slots(&self, entry_point: usize) -> Result<msl::EntryPointResources, Error> {
        let mut slots = Slots::default();
        let mut take = |class| slots.take(class, self);
        let mut layout = msl::EntryPointResources::default();
        let mut globals = self.module.global_variables.iter();
        if globals.any(|(_, global)| global.space == AddressSpace::Immediate) {
            layout.immediates_buffer = Some(take(Class::Buffer)?);
        }
        for (binding, global) in self.resources(entry_point) {
            let mut target = msl::BindTarget {
                mutable: true,
                ..Default::default()
            };
            match (self.class(global), &self.module.types[global.ty].inner) {
                (_, TypeInner::Image { class, .. }) if *class == naga::ImageClass::External => {
                    let mut plane = || take(Class::Texture);
                    target.external_texture = Some(msl::BindExternalTextureTarget {
                        planes: [plane()?, plane()?, plane()?],
                        params: take(Class::Buffer)?,
                    });
                }
                (Class::Buffer | Class::StorageBuffer, _) => {
                    target.buffer = Some(take(Class::Buffer)?);
                }
                (Class::Texture | Class::StorageTexture, _) => {
                    target.texture = Some(take(Class::Texture)?);
                }
                (Class::Sampler, _) => {
                    target.sampler = Some(msl::BindSamplerTarget::Resource(take(Class::Sampler)?));
                }
            }
            layout.resources.insert(binding, target);
        }
        layout.sizes_buffer = Some(take(Class::Buffer)?);
        Ok(layout)
    }

    /// What an entry point uses, by group and binding: its automatic layout.
    fn resources(&self, entry_point: usize) -> Vec<(ResourceBinding, &GlobalVariable)> {
        let uses = self.info.get_entry_point(entry_point);
        let mut resources: Vec<_> = (self.module.global_variables.iter())
            .filter(|&(handle, _)| !uses[handle].is_empty())
            .filter_map(|(_, global)| Some((global.binding?, global)))
            .collect();
        resources.sort_by_key(|&(binding, _)| binding);
        resources
    }

    fn class(&self, global: &GlobalVariable) -> Class {
        match (global.space, &self.module.types[global.ty].inner) {
            (AddressSpace::Storage { .. }, _) => Class::StorageBuffer,
            (_, TypeInner::Sampler { .. }) => Class::Sampler,
            (_, TypeInner::Image { class, .. }) => match class {
                naga::ImageClass::Storage { .. } => Class::StorageTexture,
                _ => Class::Texture,
            },
            _ => Class::Buffer,
        }
    }

    fn has_only_core_stages(&self) -> bool {
        use naga::ShaderStage::{Compute, Fragment, Vertex};
        let mut entry_points = self.module.entry_points.iter();
        entry_points.all(|entry| matches!(entry.stage, Vertex | Fragment | Compute))
    }

    /// The MSL and HLSL writers leave out an entry point that they cannot write, and go on.
    fn all_written<E: std::error::Error>(&self, all: Vec<Result<String, E>>) -> Result<(), Error> {
        let failure = all.into_iter().find_map(Result::err);
        failure.map_or(Ok(()), |error| Err(self.failed(&error)))
    }

    fn failed(&self, error: &dyn std::error::Error) -> Error {
        self.options.unwritable(with_causes(error))
    }
}

/// Resources that are numbered together.
#[derive(Clone, Copy)]
enum Class {
    Buffer,
    StorageBuffer,
    Texture,
    StorageTexture,
    Sampler,
}

/// The next free slot of each [`Class`].
#[derive(Default)]
struct Slots([u8; 5]);

impl Slots {
    fn take(&mut self, class: Class, writer: &Writer<'_>) -> Result<u8, Error> {
        let slot = self.0[class as usize];
        let exhausted = || writer.options.unwritable("it binds too many resources");
        self.0[class as usize] = slot.checked_add(1).ok_or_else(exhausted)?;
        Ok(slot)
    }
}
