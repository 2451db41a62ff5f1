//! Standard WGSL text to a validated module.

use std::borrow::Cow;

use naga::Module;
use naga::front::wgsl;
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};

use super::tokens::{items, tokens};
use super::{Error, limits};

/// A shader's text, and its name for messages.
#[derive(Clone, Copy)]
pub(crate) struct Source<'a> {
    pub name: &'a str,
    /// Empty for a module that came as IR.
    pub text: &'a str,
}

impl<'a> Source<'a> {
    pub fn new(name: &'a str, text: &'a str) -> Self {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        Self { name, text }
    }

    /// Parses and validates. Call it within [`limits::Stack::run`].
    pub fn parse(self, capabilities: Capabilities) -> Result<(Module, ModuleInfo), Error> {
        let mut options = wgsl::Options::new();
        options.capabilities = capabilities;
        let module = wgsl::Frontend::new_with_options(options)
            .parse(&self.for_naga())
            .map_err(|error| {
                let diagnostic = error.emit_to_string_with_path(self.text, self.name);
                Error::invalid(&diagnostic, error.location(self.text))
            })?;
        limits::check_types(&module, self.name)?;
        let info = self.validate(&module, capabilities)?;
        Ok((module, info))
    }

    pub fn validate(self, module: &Module, allowed: Capabilities) -> Result<ModuleInfo, Error> {
        Validator::new(ValidationFlags::all(), allowed)
            .validate(module)
            .map_err(|error| match error.location(self.text) {
                Some(location) => {
                    let diagnostic = error.emit_to_string_with_path(self.text, self.name);
                    Error::invalid(&diagnostic, Some(location))
                }
                None => {
                    let message = super::error::with_causes(error.as_inner());
                    Error::new(super::ErrorKind::Invalid, self.name, message)
                }
            })
    }

    /// The text with `subgroups` blanked out of its `enable` directives: naga has the built-in
    /// functions but refuses the name. Everything else keeps its place.
    pub fn for_naga(self) -> Cow<'a, str> {
        let mut text = Cow::Borrowed(self.text);
        // Look before scanning, since the first item may be one long function.
        let first = tokens(self.text).next().map(|token| token.text);
        if !matches!(first, Some("enable" | "requires" | "diagnostic")) {
            return text;
        }
        let directives = items(self.text).take_while(|item| item.is_directive());
        for item in directives.filter(|item| item.keyword.text == "enable") {
            let directive: Vec<_> = tokens(&self.text[item.start..item.end]).collect();
            let list = directive[1..directive.len() - 1].chunks(2);
            let (ours, others): (Vec<_>, Vec<_>) = list.partition(|entry| {
                entry[0].text == "subgroups" && entry.get(1).is_none_or(|next| next.text == ",")
            });
            // A list may end in a comma, so each name takes the comma after it.
            let blanked = match (&ours[..], &others[..]) {
                ([_, ..], []) => directive.clone(),
                _ => ours.concat(),
            };
            for token in blanked {
                let range = item.start + token.start..item.start + token.end();
                text.to_mut()
                    .replace_range(range, &" ".repeat(token.text.len()));
            }
        }
        text
    }
}
