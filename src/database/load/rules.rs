//! Compiles a rule's keys to conditions.

use toml::Spanned;

use super::declarations::set_of;
use super::read::{Key, Many, each, plain, text};
use super::schema::RuleEntry;
use super::values::{NameOrId, RangeText};
use super::{Code, Findings, check_link};
use crate::adapter::vocabulary::place_of;
use crate::adapter::{Backend, Numbering, Platforms, Version};
use crate::database::{Condition, Database, Effect, Rule, ToggleId, VersionRange};
use crate::named::{Named, Set};
use crate::text::{List, Text, UnknownName};

/// The most values that one key of a rule may list, and the most exceptions that it may have.
const MAX_VALUES: usize = 1000;

/// The length of Vulkan's `deviceName`.
const MAX_NAME_BYTES: usize = 256;

/// The rule, unless something is wrong with it.
pub fn compile(
    entry: &RuleEntry,
    toggle: ToggleId,
    database: &Database,
    findings: &mut Findings,
) -> Option<Rule> {
    let mut compiler = Compiler {
        database,
        toggle,
        findings,
        is_sound: true,
    };
    let (when, platforms) = compiler.clause(entry, Platforms::ANY, None);
    let exceptions = compiler.values(&entry.unless).iter().map(|exception| {
        compiler.refuse_effects(exception.get_ref());
        compiler
            .clause(exception.get_ref(), platforms, plain(&entry.numbering))
            .0
    });
    let unless = exceptions.collect();
    let is_sound = compiler.is_sound;
    entry.bug.iter().for_each(|link| check_link(link, findings));
    let effect = match (
        plain(&entry.set).is_none_or(|set| set.0),
        plain(&entry.force),
    ) {
        (true, Some(true)) => Effect::ForcedOn,
        (false, Some(true)) => Effect::ForcedOff,
        (true, _) => Effect::On,
        (false, _) => Effect::Off,
    };
    is_sound.then(|| Rule {
        toggle,
        effect,
        when,
        unless,
        unconfirmed: plain(&entry.unconfirmed).unwrap_or_default(),
        reason: text(&entry.reason),
        bug: text(&entry.bug),
        file: database.files.len() - 1,
        line: findings.line_of(&entry.origin.span),
    })
}

struct Compiler<'a> {
    database: &'a Database,
    toggle: ToggleId,
    findings: &'a mut Findings,
    is_sound: bool,
}

impl Compiler<'_> {
    fn fail<T, U>(&mut self, code: Code, at: &Spanned<T>, message: &str, help: &str) -> Option<U> {
        self.findings.add(code, at.span(), message, help);
        self.is_sound = false;
        None
    }

    fn values<'a, T>(&mut self, key: &'a Key<Many<T>>) -> &'a [Spanned<T>] {
        match key {
            Some(list) if each(key).len() > MAX_VALUES => {
                let message = format!("a list in a rule holds {MAX_VALUES} values at most");
                self.fail(Code::TooLarge, list, &message, "split the rule")
                    .unwrap_or_default()
            }
            _ => each(key),
        }
    }

    fn named<T: Named>(&mut self, key: &Key<Many<T>>) -> Option<Set<T>> {
        key.is_some().then(|| {
            self.values(key)
                .iter()
                .map(|value| *value.get_ref())
                .collect()
        })
    }

    fn refuse_effects(&mut self, exception: &RuleEntry) {
        let RuleEntry {
            origin,
            unless,
            set,
            force,
            unconfirmed,
            reason,
            bug,
            ..
        } = exception;
        let is_plain =
            unless.is_none() && set.is_none() && force.is_none() && unconfirmed.is_none();
        if !(is_plain && reason.is_none() && bug.is_none()) {
            let help =
                "move `unless`, `set`, `force`, `unconfirmed`, `reason` and `bug` to the rule";
            let at = Spanned::new(origin.span.clone(), ());
            self.fail::<_, ()>(
                Code::UnknownKey,
                &at,
                "an exception holds conditions only",
                help,
            );
        }
    }

    /// The conditions, cheap ones first, and the platforms that they leave of those `around`.
    fn clause(
        &mut self,
        entry: &RuleEntry,
        around: Platforms,
        numbering_around: Option<Numbering>,
    ) -> (List<Condition>, Platforms) {
        self.is_sound &= entry.origin.dropped.is_empty();
        let vocabulary = &self.database.vocabulary;
        let mut conditions = Vec::new();
        conditions.extend(self.named(&entry.backend).map(Condition::Backend));
        let vendor = |name: &str| Ok(vocabulary.vendor_set(vocabulary.vendor_id(name)?));
        conditions.extend(self.declared(&entry.vendor, vendor).map(Condition::Vendor));
        let driver = |name: &str| Ok(vocabulary.driver_set(vocabulary.driver_id(name)?));
        conditions.extend(self.declared(&entry.driver, driver).map(Condition::Driver));
        conditions.extend(self.named(&entry.os).map(Condition::Os));
        conditions.extend(self.architectures(entry));
        let mut platforms = around;
        conditions
            .iter()
            .for_each(|condition| condition.restrict(&mut platforms, vocabulary));
        conditions.extend(self.named(&entry.device_type).map(Condition::DeviceType));
        conditions.extend(self.facts(entry));
        conditions.extend(self.devices(entry, platforms));
        conditions.extend(self.toggles(entry));
        conditions.extend(self.version(
            entry,
            platforms,
            plain(&entry.numbering).or(numbering_around),
        ));
        conditions.extend(self.os_version(entry, platforms));
        conditions.extend(self.names(entry));
        (conditions.into(), platforms)
    }

    fn declared<T>(
        &mut self,
        key: &Key<Many<NameOrId>>,
        find: impl Fn(&str) -> Result<Set<T>, UnknownName>,
    ) -> Option<Set<T>> {
        let set = set_of(key.as_ref()?, find, self.findings);
        self.is_sound &= set.is_some();
        set
    }

    fn architectures(&mut self, entry: &RuleEntry) -> Option<Condition> {
        entry.architecture.as_ref()?;
        let vocabulary = &self.database.vocabulary;
        let mut set = 0;
        for name in self.values(&entry.architecture) {
            match place_of(&vocabulary.architectures, name.get_ref()) {
                Ok(place) => set |= 1 << place,
                Err(unknown) => {
                    self.findings
                        .add_unknown(Code::UnknownName, name.span(), &unknown);
                    self.is_sound = false;
                }
            }
        }
        Some(Condition::Architecture(set))
    }

    fn facts(&mut self, entry: &RuleEntry) -> Vec<Condition> {
        let vocabulary = &self.database.vocabulary;
        let pairs = entry.facts.iter().flat_map(|table| &table.get_ref().0);
        let conditions =
            pairs.filter_map(|(name, value)| match vocabulary.fact_id(name.get_ref()) {
                Ok(fact) if vocabulary.fact(fact).values == value.get_ref().of => {
                    Some(Condition::Fact {
                        fact,
                        low: value.get_ref().low,
                        high: value.get_ref().high,
                    })
                }
                Ok(fact) => {
                    let wanted = vocabulary.fact(fact).values.title();
                    let message = format!("`{}` is {wanted}", name.get_ref());
                    self.fail(Code::BadValue, value, &message, &format!("write {wanted}"))
                }
                Err(unknown) => {
                    self.fail(Code::UnknownName, name, &unknown.problem(), unknown.help())
                }
            });
        conditions.collect()
    }

    fn toggles(&mut self, entry: &RuleEntry) -> Vec<Condition> {
        let database = self.database;
        let pairs = entry.toggles.iter().flat_map(|table| &table.get_ref().0);
        let conditions = pairs.filter_map(|(name, on)| match database.id(name.get_ref()) {
            Ok(toggle) if database.info(toggle).stage < database.info(self.toggle).stage => {
                Some(Condition::Toggle {
                    toggle,
                    on: *on.get_ref(),
                })
            }
            Ok(_) => self.fail(
                Code::BadValue,
                name,
                "a rule can depend only on toggles of an earlier stage",
                "give that toggle an earlier `stage`, or repeat its conditions here",
            ),
            Err(error) => self.fail(Code::UnknownName, name, &error.to_string(), "name a toggle"),
        });
        conditions.collect()
    }

    /// What the rule's other keys say of its adapters, if they can be trusted to be all there.
    fn context(&self, platforms: Platforms) -> Option<Platforms> {
        platforms
            .narrowed(&self.database.vocabulary)
            .filter(|_| self.is_sound)
    }

    fn devices(&mut self, entry: &RuleEntry, platforms: Platforms) -> Option<Condition> {
        let key = entry.device.as_ref()?;
        if self
            .context(platforms)
            .is_some_and(|it| it.vendors.only_index().is_none())
        {
            let message = "a device ID means something only with one vendor";
            return self.fail(Code::NoContext, key, message, "add `vendor`");
        }
        let ranges = self.values(&entry.device).iter().map(Spanned::get_ref);
        let mut ranges: Vec<_> = ranges.map(|it| (it.0, it.1)).collect();
        ranges.sort_unstable();
        ranges.dedup_by(|next, kept| {
            let overlaps = next.0 <= kept.1;
            if overlaps {
                kept.1 = kept.1.max(next.1);
            }
            overlaps
        });
        Some(Condition::Device(ranges.into()))
    }

    fn os_version(&mut self, entry: &RuleEntry, platforms: Platforms) -> Option<Condition> {
        let key = entry.os_version.as_ref()?;
        if self
            .context(platforms)
            .is_some_and(|it| it.systems.only().is_none())
        {
            let message = "an OS version means something only on one OS";
            return self.fail(Code::NoContext, key, message, "add `os`");
        }
        Some(Condition::OsVersion(self.ranges(&entry.os_version, Ok)?))
    }

    fn ranges(
        &mut self,
        key: &Key<Many<RangeText>>,
        mut convert: impl FnMut(Version) -> Result<Version, String>,
    ) -> Option<List<VersionRange>> {
        let help = "write a range such as \">=21.2, <23.1.3\"";
        let ranges = self.values(key).iter().map(|text| {
            let range = VersionRange::parse(&text.get_ref().0, &mut convert);
            range.map_or_else(|error| self.fail(Code::BadValue, text, &error, help), Some)
        });
        ranges.collect::<Vec<_>>().into_iter().collect()
    }

    fn version(
        &mut self,
        entry: &RuleEntry,
        platforms: Platforms,
        stated: Option<Numbering>,
    ) -> Option<Condition> {
        let key = entry.version.as_ref()?;
        let vocabulary = &self.database.vocabulary;
        let usual = |numberings: Set<Numbering>| numberings.without(Numbering::MaliG.into()).only();
        let is_d3d = !platforms.backends.is_empty()
            && platforms.backends.is_within(Backend::D3D)
            && platforms.drivers.meets(Set::NONE);
        let own = usual(platforms.vendors_own_numberings(vocabulary));
        let implied = match platforms.drivers == Set::ANY {
            true => own.filter(|_| platforms.vendors != Set::ANY),
            false => usual(
                Platforms {
                    backends: Backend::Vulkan.into(),
                    ..platforms
                }
                .numberings(vocabulary),
            ),
        };
        let Some(expected) = stated.or(implied).or(is_d3d.then_some(Numbering::Windows)) else {
            self.ranges(&entry.version, Ok);
            // With keys that contradict each other, `check` has the better message.
            if self.context(platforms).is_none() {
                return Some(Condition::Version {
                    numbering: Numbering::Vulkan,
                    ranges: List::default(),
                });
            }
            let message = "no one driver or vendor gives this version range a meaning";
            return self.fail(
                Code::NoContext,
                key,
                message,
                "add `driver` or `vendor`, or a `numbering`",
            );
        };
        let mut settled = None;
        let ranges = self.ranges(&entry.version, |version| {
            let shaped = match is_d3d {
                true => platforms.d3d_numbering(version, vocabulary),
                false => expected.by_shape(version),
            };
            let (numbering, version) = expected.as_written(shaped, version);
            let numbering = stated.unwrap_or(numbering);
            match settled.replace(numbering) {
                Some(other) if other != numbering => Err(format!(
                    "the versions are in two numberings, `{other}` and `{numbering}`"
                )),
                _ => Ok(version),
            }
        })?;
        Some(Condition::Version {
            numbering: settled.unwrap_or(expected),
            ranges,
        })
    }

    fn names(&mut self, entry: &RuleEntry) -> Vec<Condition> {
        let ignore_case = plain(&entry.ignore_case).unwrap_or_default();
        for text in each(&entry.name).iter().chain(each(&entry.name_all)) {
            if !(1..=MAX_NAME_BYTES).contains(&text.get_ref().len()) {
                let message = format!("the text to find in a name has 1 to {MAX_NAME_BYTES} bytes");
                self.fail::<_, ()>(Code::BadValue, text, &message, "give a part of the name");
            }
        }
        let contains_any = |texts: &[Spanned<String>]| Condition::Name {
            any: texts
                .iter()
                .map(|text| Text::from(text.get_ref().clone()))
                .collect(),
            ignore_case,
        };
        let all = self.values(&entry.name_all).chunks(1).map(contains_any);
        all.chain(
            entry
                .name
                .is_some()
                .then(|| contains_any(self.values(&entry.name))),
        )
        .collect()
    }
}
