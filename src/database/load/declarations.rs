//! Merges a file's vendors, drivers, architectures and facts into a vocabulary.

use std::collections::BTreeMap;

use toml::Spanned;

use super::read::{Key, Many, Origin, each, plain, text, texts};
use super::schema::{ArchitectureEntry, DriverEntry, FactEntry, File, VendorEntry};
use super::values::NameOrId;
use super::{Code, Findings, Mode, check_name};
use crate::adapter::vocabulary::Entry;
use crate::adapter::{
    Architecture, ArchitectureIndex, Architectures, Driver, DriverId, Fact, FactType, Numbering,
    Os, Vendor, VendorId, Vocabulary,
};
use crate::named::Set;
use crate::text::{List, Text, UnknownName};

/// The last place in a set stands for the unnamed ones.
const MAX_VENDORS_OR_DRIVERS: usize = Set::<Vendor>::CAPACITY - 1;
const MAX_ARCHITECTURES: usize = Architectures::BITS as usize;
const MAX_FACTS: usize = 1024;

/// What the built-in file starts from.
#[cfg(not(tables))]
pub fn bare_vocabulary() -> Vocabulary {
    let none = Driver {
        title: "no driver ID".into(),
        ..new_driver("none".into(), DriverId::NONE)
    };
    Vocabulary {
        vendors: List::default(),
        drivers: vec![none].into(),
        architectures: List::default(),
        facts: List::default(),
        architecture_index: ArchitectureIndex::default(),
    }
}

fn new_driver(name: Text, id: DriverId) -> Driver {
    Driver {
        title: name.clone(),
        name,
        id,
        aliases: List::default(),
        numberings: List::default(),
        vendors: Set::ANY,
        systems: Set::<Os>::ALL,
        reports: List::default(),
        seen_as: List::default(),
    }
}

pub fn declare(file: &File, mode: Mode, vocabulary: &mut Vocabulary, findings: &mut Findings) {
    let mut merger = Merger {
        mode,
        findings,
        declared: BTreeMap::new(),
    };
    for entry in each(&file.vendor) {
        merger.vendor(entry.get_ref(), vocabulary);
    }
    for entry in each(&file.driver) {
        merger.driver(entry.get_ref(), vocabulary);
    }
    for entry in each(&file.architecture) {
        merger.architecture(entry.get_ref(), vocabulary);
    }
    for entry in each(&file.fact) {
        merger.fact(entry.get_ref(), vocabulary);
    }
    vocabulary.architecture_index = ArchitectureIndex::new(vocabulary);
}

/// The set of the vendors or drivers that a key names, each of which must have been declared.
pub fn set_of<T>(
    key: &Spanned<Many<NameOrId>>,
    find: impl Fn(&str) -> Result<Set<T>, UnknownName>,
    findings: &mut Findings,
) -> Option<Set<T>> {
    let sets = key
        .get_ref()
        .0
        .iter()
        .map(|name| declared(name, &find, findings));
    sets.collect::<Vec<_>>().into_iter().collect()
}

fn declared<T>(
    name: &Spanned<NameOrId>,
    find: impl Fn(&str) -> Result<Set<T>, UnknownName>,
    findings: &mut Findings,
) -> Option<Set<T>> {
    match find(&name.get_ref().0) {
        Ok(set) if set != Set::UNNAMED => return Some(set),
        Ok(_) => findings.add(
            Code::UnknownName,
            name.span(),
            "nothing is declared with this ID",
            "declare it in a [[vendor]] or [[driver]] table",
        ),
        Err(unknown) => findings.add_unknown(Code::UnknownName, name.span(), &unknown),
    }
    None
}

struct Merger<'a> {
    mode: Mode,
    findings: &'a mut Findings,
    /// The line on which this file declared each entry.
    declared: BTreeMap<(&'static str, usize), usize>,
}

impl Merger<'_> {
    fn vendor(&mut self, entry: &VendorEntry, vocabulary: &mut Vocabulary) -> Option<()> {
        let name = self.name(&entry.origin, &entry.name);
        let id = VendorId(
            *entry
                .origin
                .require(&entry.id, "id", self.findings)?
                .get_ref(),
        );
        let name = name?;
        let new = |name: Text| Vendor {
            title: name.clone(),
            name,
            id,
            aliases: List::default(),
            numbering: Numbering::Vulkan,
            seen_as: List::default(),
        };
        let list = &mut vocabulary.vendors;
        let vendor = self.entry(list, MAX_VENDORS_OR_DRIVERS, name, |it| it.id == id, new)?;
        vendor.id = id;
        replace(&mut vendor.title, text(&entry.title));
        replace(&mut vendor.numbering, plain(&entry.numbering));
        self.merge(&mut vendor.seen_as, texts(&entry.seen_as));
        self.merge_aliases(&mut vendor.aliases, &vendor.name, name, &entry.aliases);
        Some(())
    }

    fn driver(&mut self, entry: &DriverEntry, vocabulary: &mut Vocabulary) -> Option<()> {
        let name = self.name(&entry.origin, &entry.name);
        let find = |name: &str| Ok(vocabulary.vendor_set(vocabulary.vendor_id(name)?));
        let vendors = entry
            .vendor
            .as_ref()
            .and_then(|key| set_of(key, find, self.findings));
        let id = DriverId(
            *entry
                .origin
                .require(&entry.id, "id", self.findings)?
                .get_ref(),
        );
        let name = name?;
        let (list, new) = (&mut vocabulary.drivers, |name| new_driver(name, id));
        let driver = self.entry(list, MAX_VENDORS_OR_DRIVERS, name, |it| it.id == id, new)?;
        driver.id = id;
        replace(&mut driver.title, text(&entry.title));
        replace(&mut driver.vendors, vendors);
        let systems = each(&entry.os).iter().map(|os| *os.get_ref());
        replace(
            &mut driver.systems,
            entry.os.is_some().then(|| systems.collect()),
        );
        let numberings = each(&entry.numbering)
            .iter()
            .map(|it| *it.get_ref())
            .collect();
        self.merge(&mut driver.numberings, numberings);
        self.merge(&mut driver.reports, texts(&entry.reports));
        self.merge(&mut driver.seen_as, texts(&entry.seen_as));
        self.merge_aliases(&mut driver.aliases, &driver.name, name, &entry.aliases);
        Some(())
    }

    fn architecture(
        &mut self,
        entry: &ArchitectureEntry,
        vocabulary: &mut Vocabulary,
    ) -> Option<()> {
        let name = self.name(&entry.origin, &entry.name);
        let vendor = entry
            .origin
            .require(&entry.vendor, "vendor", self.findings)?;
        let find = |name: &str| Ok(vocabulary.vendor_set(vocabulary.vendor_id(name)?));
        let vendor = declared(vendor, find, self.findings)?
            .pick(&vocabulary.vendors)
            .next()?
            .id;
        let new = |name: Text| Architecture {
            title: name.clone(),
            name,
            vendor,
            devices: List::default(),
            seen_as: List::default(),
        };
        let list = &mut vocabulary.architectures;
        let architecture = self.entry(list, MAX_ARCHITECTURES, name?, |_| false, new)?;
        architecture.vendor = vendor;
        replace(&mut architecture.title, text(&entry.title));
        let devices = each(&entry.device)
            .iter()
            .map(|it| (it.get_ref().0, it.get_ref().1));
        self.merge(&mut architecture.devices, devices.collect());
        self.merge(&mut architecture.seen_as, texts(&entry.seen_as));
        Some(())
    }

    fn fact(&mut self, entry: &FactEntry, vocabulary: &mut Vocabulary) -> Option<()> {
        let name = self.name(&entry.origin, &entry.name);
        entry
            .origin
            .require(&entry.description, "description", self.findings);
        let new = |name| Fact {
            name,
            description: Text::default(),
            values: FactType::Flag,
            vulkan: List::default(),
        };
        let fact = self.entry(&mut vocabulary.facts, MAX_FACTS, name?, |_| false, new)?;
        replace(&mut fact.description, text(&entry.description));
        replace(&mut fact.values, plain(&entry.r#type));
        self.merge(&mut fact.vulkan, texts(&entry.vulkan));
        Some(())
    }

    fn name<'a>(&mut self, origin: &Origin, key: &'a Key<String>) -> Option<&'a Spanned<String>> {
        origin
            .require(key, "name", self.findings)
            .filter(|name| check_name(name, self.findings))
    }

    /// The entry of `list` that has this name or `is_same` thing, or else a `new` one.
    fn entry<'a, T: Entry + Clone>(
        &mut self,
        list: &'a mut List<T>,
        most: usize,
        name: &Spanned<String>,
        is_same: impl Fn(&T) -> bool,
        new: impl FnOnce(Text) -> T,
    ) -> Option<&'a mut T> {
        let by_name = list
            .iter()
            .position(|entry| entry.is_called(name.get_ref()));
        let place = by_name
            .or_else(|| list.iter().position(is_same))
            .unwrap_or(list.len());
        if place == most {
            let message = format!("there can be {most} of each {} at most", T::WHAT);
            self.findings
                .add(Code::TooLarge, name.span(), message, "declare fewer");
            return None;
        }
        let line = self.findings.line_of(&name.span());
        if let Some(first) = self.declared.insert((T::WHAT, place), line) {
            let message = format!(
                "this {} has the name or the ID of the one on line {first}",
                T::WHAT
            );
            self.findings.add_related(
                Code::Duplicate,
                name.span(),
                message,
                "merge the two",
                vec![first],
            );
            return None;
        }
        if place == list.len() {
            list.to_mut().push(new(name.get_ref().clone().into()));
        }
        list.to_mut().get_mut(place)
    }

    /// An overlay adds to a list, and a database replaces it.
    fn merge<T: Clone + PartialEq>(&self, list: &mut List<T>, given: List<T>) {
        if self.mode == Mode::Overlay {
            let new: Vec<T> = given
                .iter()
                .filter(|item| !list.contains(item))
                .cloned()
                .collect();
            list.to_mut().extend(new);
        } else if !given.is_empty() {
            *list = given;
        }
    }

    /// A file may know an entry under another name than the `current` one.
    fn merge_aliases(
        &mut self,
        aliases: &mut List<Text>,
        current: &str,
        name: &Spanned<String>,
        given: &Key<Many<String>>,
    ) {
        for alias in each(given).iter().chain([name]) {
            let is_new =
                alias.get_ref() != current && !aliases.iter().any(|it| it == alias.get_ref());
            if check_name(alias, self.findings) && is_new {
                aliases.to_mut().push(alias.get_ref().clone().into());
            }
        }
    }
}

fn replace<T>(value: &mut T, given: Option<T>) {
    if let Some(given) = given {
        *value = given;
    }
}
