//! naga's WGSL for each declaration of a module, with the writer's faults mended.

use std::collections::{HashMap, HashSet};
use std::fmt::Write;

use naga::back::wgsl::{Writer, WriterFlags};
use naga::common::wgsl::ToWgsl;
use naga::proc::{ExpressionKindTracker, Layouter};
use naga::valid::{Capabilities, FunctionInfo, ModuleInfo};
use naga::{
    AddressSpace, ArraySize, Binding, Block, Expression, Function, Handle, Interpolation, Module,
    Range, Sampling, Span, Statement, Type, TypeInner,
};

use super::names::{Place, Placeholders, Scope, is_writers_own};
use crate::passes;
use crate::shader::chains::break_long_chains;
use crate::shader::error::with_causes;
use crate::shader::limits::Capped;
use crate::shader::parse::Source;
use crate::shader::tokens::{items, replace_tokens, tokens};
use crate::shader::{Error, Options};

/// One module-scope declaration.
pub(super) struct Declaration {
    pub attributes: String,
    /// From the keyword on.
    pub text: String,
}

/// What the writer cannot be made to say about one declaration.
#[derive(Default)]
struct Mend {
    /// Attributes that it leaves out.
    attributes: String,
    /// The resources that a function uses. They decide automatic layouts, and the writer drops
    /// `_ = resource;` and every other use that has no effect.
    resources: Vec<(String, AddressSpace)>,
    /// What takes the place of each word `location` in an entry point's signature.
    locations: Vec<String>,
    /// The input's text for the size of an array, where that hangs on an override.
    array_size: Option<String>,
    /// The same for an initialiser.
    initializer: Option<String>,
    /// Placeholders for the temporaries that it names itself, and for struct members that need a
    /// `@size` in front.
    replacements: HashMap<String, String>,
}

/// A module as naga writes it, with placeholders for names.
pub(super) struct Draft {
    text: String,
    names: Placeholders,
    mends: HashMap<String, Mend>,
}

impl Draft {
    pub fn new(
        (mut module, mut info): (Module, ModuleInfo),
        source: Source<'_>,
        scope: &Scope<'_>,
        options: &Options<'_>,
    ) -> Result<Self, Error> {
        let failed = |error: &dyn std::error::Error| options.unwritable(with_causes(error));
        if !module.special_types.predeclared_types.is_empty() {
            passes::split_predeclared(&mut module, &info).map_err(|error| failed(&error))?;
            info = source.validate(&module, Capabilities::all())?;
        }
        // From here on the module is changed only in ways that leave its `info` true.
        break_long_chains(&mut module, &info);
        let mut draft = Self {
            text: String::new(),
            names: Placeholders::new(scope),
            mends: HashMap::new(),
        };
        draft.prepare_structs(&mut module).map_err(|e| failed(&e))?;
        draft.prepare_globals(&mut module, source.text);

        let (mut functions, mut entry_points) = (
            module.functions.take(),
            std::mem::take(&mut module.entry_points),
        );
        for (handle, function) in functions.iter_mut() {
            draft.prepare_function(function, &info[handle], &module);
        }
        for (index, entry) in entry_points.iter_mut().enumerate() {
            entry.function.name = Some(entry.name.clone());
            entry.name =
                draft.prepare_function(&mut entry.function, info.get_entry_point(index), &module);
        }
        (module.functions, module.entry_points) = (functions, entry_points);

        draft.text = Capped::fill(options.name, |out| {
            let mut writer = Writer::new(out, WriterFlags::empty());
            writer.write(&module, &info).map_err(|error| failed(&error))
        })?;
        Ok(draft)
    }

    /// The words that the writer chose itself, and that WGSL looks up by scope.
    pub fn words(&self) -> HashSet<&str> {
        let mut previous = "";
        let words = tokens(&self.text).map(|token| token.text);
        words
            .filter(|&word| !matches!(std::mem::replace(&mut previous, word), "." | "@"))
            .collect()
    }

    /// Each declaration under its final name, in the module's order.
    pub fn declarations(&self, scope: &Scope<'_>) -> Vec<(String, Declaration)> {
        let names = self.names.settle(scope);
        let taken: HashSet<&str> = names.iter().map(|name| &**name).collect();
        let name_of = |word: &str| match self.names.number(word) {
            Some(number) => Some(names[number].clone()),
            None if is_writers_own(word) && taken.contains(word) => (1..)
                .map(|count| format!("{word}_t{count}"))
                .find(|name| !taken.contains(&**name)),
            None => None,
        };
        let unmended = Mend::default();
        let declarations = items(&self.text).filter_map(|item| {
            // The rest are the writer's own: predeclared structs, and the sizes of arrays.
            let placeholder = item.name?;
            let name = &names[self.names.number(placeholder)?];
            let mend = self.mends.get(placeholder).unwrap_or(&unmended);
            let text = mend.apply(&self.text[item.keyword.start..item.end]);
            let declaration = Declaration {
                attributes: format!(
                    "{}{}",
                    mend.attributes,
                    &self.text[item.start..item.keyword.start]
                ),
                text: replace_tokens(&text, |_, token| name_of(token.text)),
            };
            Some((name.clone(), declaration))
        });
        declarations.collect()
    }

    /// The writer drops `@size` and `@align`, which would move members.
    fn prepare_structs(&mut self, module: &mut Module) -> Result<(), naga::proc::LayoutError> {
        let mut layouter = Layouter::default();
        layouter.update(module.to_ctx())?;
        let special = &module.special_types;
        let unwritten: HashSet<_> = (special.predeclared_types.values().copied())
            .chain(special.ray_desc)
            .chain(special.ray_intersection)
            .collect();
        let handles: Vec<_> = module.types.iter().map(|(handle, _)| handle).collect();
        for handle in handles.into_iter().filter(|ty| !unwritten.contains(ty)) {
            let mut ty = module.types[handle].clone();
            let TypeInner::Struct { members, span } = &mut ty.inner else {
                continue;
            };
            let mut mend = Mend::default();
            let mut next = (*span, layouter[handle].alignment);
            let place = Place::Struct(handle.index());
            for member in members.iter_mut() {
                member.name = Some(self.names.add(place, member.name.as_deref(), "member"));
            }
            for member in members.iter().rev() {
                let (end, alignment) = next;
                let layout = layouter[member.ty];
                let is_sized = !module.types[member.ty]
                    .inner
                    .is_dynamically_sized(&module.types);
                if is_sized && alignment.round_up(member.offset + layout.size) != end {
                    let name = member.name.clone().unwrap_or_default();
                    let sized = format!("@size({}) {name}", end - member.offset);
                    mend.replacements.insert(name, sized);
                }
                next = (member.offset, layout.alignment);
            }
            let name = self
                .names
                .add(Place::Module("struct"), ty.name.as_deref(), "Struct");
            self.mends.insert(name.clone(), mend);
            ty.name = Some(name);
            module.types.replace(handle, ty);
        }
        Ok(())
    }

    /// The writer panics on expressions of overrides, and garbles arrays sized by one.
    fn prepare_globals(&mut self, module: &mut Module, source: &str) {
        let kinds = ExpressionKindTracker::from_arena(&module.global_expressions);
        let quote = |span: Span| source[span.to_range().unwrap_or_default()].to_owned();
        for (_, constant) in module.constants.iter_mut() {
            if let Some(name) = &mut constant.name {
                *name = self.names.add(Place::Module("const"), Some(name), "");
            }
        }
        // No pass changes an override, so their text is always the input's.
        for (_, item) in module.overrides.iter_mut() {
            item.init = None;
            if let Some(name) = &mut item.name {
                *name = self.names.add(Place::Module("override"), Some(name), "");
            }
        }
        for (_, global) in module.global_variables.iter_mut() {
            let mut mend = Mend::default();
            if let Some(init) = global.init.take_if(|init| !kinds.is_const(*init)) {
                mend.initializer = Some(quote(module.global_expressions.get_span(init)));
            }
            let mut inner = module.types[global.ty].inner.clone();
            if let TypeInner::Array { size, .. } | TypeInner::BindingArray { size, .. } = &mut inner
                && let ArraySize::Pending(item) = *size
            {
                let name = module.overrides[item].name.clone();
                mend.array_size = name.or_else(|| Some(quote(module.overrides.get_span(item))));
                *size = ArraySize::Dynamic;
                global.ty = module
                    .types
                    .insert(Type { name: None, inner }, Span::UNDEFINED);
            }
            let name = self
                .names
                .add(Place::Module("var"), global.name.as_deref(), "global");
            self.mends.insert(name.clone(), mend);
            global.name = Some(name);
        }
    }

    /// Returns the function's placeholder.
    fn prepare_function(
        &mut self,
        function: &mut Function,
        info: &FunctionInfo,
        module: &Module,
    ) -> String {
        let place = Place::Function(self.mends.len());
        let mut mend = Mend {
            attributes: diagnostic_attributes(function, module),
            ..Mend::default()
        };
        for argument in &mut function.arguments {
            argument.name = Some(self.names.add(place, argument.name.as_deref(), "parameter"));
        }
        let bindings = function
            .arguments
            .iter_mut()
            .map(|argument| &mut argument.binding);
        let bindings = bindings.chain(function.result.iter_mut().map(|result| &mut result.binding));
        mend.locations = bindings.flatten().filter_map(take_interpolation).collect();
        for (_, local) in function.local_variables.iter_mut() {
            local.name = Some(self.names.add(place, local.name.as_deref(), "local"));
        }
        for (_, expression) in function.expressions.iter() {
            if let Expression::GlobalVariable(handle) = *expression
                && let global = &module.global_variables[handle]
                && (global.binding.is_some() || global.space == AddressSpace::Immediate)
                && !info[handle].is_empty()
            {
                let name = global.name.clone().unwrap_or_default();
                mend.resources.push((name, global.space));
            }
        }

        let mut bindings = Block::new();
        for (handle, name) in std::mem::take(&mut function.named_expressions) {
            let expression = &function.expressions[handle];
            match *expression {
                Expression::FunctionArgument(_)
                | Expression::LocalVariable(_)
                | Expression::GlobalVariable(_) => continue,
                // The writer inlines `let k = 0;`, which makes `x / k` a compile-time error.
                _ if expression.needs_pre_emit() => {
                    let emit = Statement::Emit(Range::new_from_bounds(handle, handle));
                    bindings.push(emit, Span::UNDEFINED);
                }
                _ => {}
            }
            let name = self.names.add(place, Some(&name), "");
            // The writer names a call's result after its handle, whatever the shader called it.
            mend.replacements
                .insert(format!("_e{}", handle.index()), name.clone());
            function.named_expressions.insert(handle, name);
        }
        function.body.splice(0..0, bindings);

        let name = self
            .names
            .add(Place::Module("fn"), function.name.as_deref(), "function");
        self.mends.insert(name.clone(), mend);
        function.name = Some(name.clone());
        name
    }
}

impl Mend {
    fn apply(&self, text: &str) -> String {
        let mut locations = self.locations.iter();
        let mut text = replace_tokens(text, |previous, token| match (previous, token.text) {
            ("@", "location") => locations.next(),
            (_, word) => self.replacements.get(word),
        });
        // WGSL has no ballot without a predicate.
        text = text.replace("subgroupBallot()", "subgroupBallot(true)");
        let mut mentioned: HashSet<_> = tokens(&text).map(|token| token.text).collect();
        let mut phonies = String::new();
        for (name, space) in self
            .resources
            .iter()
            .filter(|used| mentioned.insert(&used.0))
        {
            let sign = if *space == AddressSpace::Handle {
                ""
            } else {
                "&"
            };
            let _ = writeln!(phonies, "    _ = {sign}{name};");
        }
        text.insert_str(text.find('\n').map_or(0, |end| end + 1), &phonies);
        if let Some(size) = &self.array_size {
            text.insert_str(text.len() - ">;".len(), &format!(", ({size})"));
        }
        if let Some(initializer) = &self.initializer {
            text.insert_str(text.len() - ";".len(), &format!(" = {initializer}"));
        }
        text
    }
}

/// The writer spells `linear` and `linear, center` alike, yet wgpu wants two stages to agree.
fn take_interpolation(binding: &mut Binding) -> Option<String> {
    let Binding::Location {
        interpolation,
        sampling,
        ..
    } = binding
    else {
        return None;
    };
    Some(match (interpolation.take(), sampling.take()) {
        (None, _) | (Some(Interpolation::Perspective), Some(Sampling::Center)) => "location".into(),
        (Some(kind), None) => format!("interpolate({}) @location", kind.to_wgsl()),
        (Some(kind), Some(at)) => format!(
            "interpolate({}, {}) @location",
            kind.to_wgsl(),
            at.to_wgsl()
        ),
    })
}

fn diagnostic_attributes(function: &Function, module: &Module) -> String {
    let parent = |&node: &Handle<_>| module.diagnostic_filters[node].parent;
    let mut attributes = String::new();
    for node in std::iter::successors(function.diagnostic_filter_leaf, parent)
        .take_while(|&node| Some(node) != module.diagnostic_filter_leaf)
    {
        let filter = &module.diagnostic_filters[node].inner;
        let severity = format!("{:?}", filter.new_severity).to_lowercase();
        let rule = filter.triggering_rule.display_wgsl_ident();
        let _ = writeln!(attributes, "@diagnostic({severity}, {rule})");
    }
    attributes
}
