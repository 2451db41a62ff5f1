//! The keys of a database file. The comments here are what editors show.

use toml::Spanned;

use super::Findings;
use super::read::{Key, Many, Origin, Read, Table, Value, table, wrong_type};
use super::values::{Date, Devices, FactValue, NameOrId, RangeText, Setting};
use crate::adapter::{Backend, DeviceType, FactType, Numbering, Os};
use crate::database::{AppliedBy, Kind, Stage};

table! {
    /// A gpu-toggles database or overlay.
    struct File requires ["format"] {
        /// The version of this format: 1.
        format: u32,
        /// Makers of GPUs.
        vendor: Many<VendorEntry>,
        /// Vulkan drivers.
        driver: Many<DriverEntry>,
        /// Families of GPUs.
        architecture: Many<ArchitectureEntry>,
        /// Capabilities and other things that a runtime can find out.
        fact: Many<FactEntry>,
        /// Toggles, each with its rules.
        toggle: Many<ToggleEntry>,
        /// Names that were toggles once.
        removed: Many<RemovedEntry>,
    }
}

table! {
    /// A workaround or another switch.
    struct ToggleEntry requires ["name"] {
        /// Lower-case letters, digits and underscores, starting with a letter.
        name: String,
        /// What it does, in a sentence. An overlay may leave it out for a toggle that exists.
        description: String,
        /// A link to the bug report, or to the upstream source where there is none.
        bug: String,
        /// More links.
        see: Many<String>,
        /// When it is decided. The default is device.
        stage: Stage,
        /// What sort of thing it is. The default is workaround.
        kind: Kind,
        /// Who acts on it. The default is runtime.
        applied_by: AppliedBy,
        /// It changes results or gives something up, so it is never on by assumption.
        lossy: bool,
        /// What this crate's pass cannot cover, or why there can be no pass.
        gap: String,
        /// Ends the end user's sentence "The GPU's driver …", as in "can crash at start-up".
        symptom: String,
        /// Old names, which still work.
        aliases: Many<String>,
        /// The date on which the rules were last held against their sources.
        reviewed: Date,
        /// The rules that set it. Their order does not matter.
        rule: Many<RuleEntry>,
    }
}

table! {
    /// Conditions that must all hold. A list means any of its values.
    struct RuleEntry requires [] {
        /// The graphics API.
        backend: Many<Backend>,
        /// The operating system.
        os: Many<Os>,
        /// A range of OS versions, such as "<26.6.1". The rule must settle the OS.
        os_version: Many<RangeText>,
        /// The vendor's name.
        vendor: Many<NameOrId>,
        /// The Vulkan driver's name. "none" is no driver ID.
        driver: Many<NameOrId>,
        /// A range of driver versions, such as ">=21.2, <23.1.3". Needs a driver or a vendor.
        version: Many<RangeText>,
        /// The numbering of `version`, where it is not the driver's or the vendor's usual one.
        numbering: Numbering,
        /// The architecture's name.
        architecture: Many<String>,
        /// The device ID, such as 0x3EA5 or "0x19xx". Needs a vendor.
        device: Many<Devices>,
        /// How the GPU is attached.
        device_type: Many<DeviceType>,
        /// Text that the adapter's name contains.
        name: Many<String>,
        /// Texts that the adapter's name contains, every one of them.
        name_all: Many<String>,
        /// Whether `name` and `name_all` ignore ASCII case.
        ignore_case: bool,
        /// Facts and their values, such as { render_passes = true, shader_model = "<66" }.
        facts: Table<FactValue>,
        /// Toggles of an earlier stage and how they end up, such as { use_dxc = false }.
        toggles: Table<bool>,
        /// Exceptions, each a table of conditions. The rule does not hold where one of them does.
        unless: Many<RuleEntry>,
        /// What the rule sets. The default is on.
        set: Setting,
        /// Whether the rule beats the user's requests.
        force: bool,
        /// The rule rests on one unconfirmed report, so it is shown but sets nothing.
        unconfirmed: bool,
        /// What goes wrong on these adapters.
        reason: String,
        /// A link for this rule alone.
        bug: String,
    }
}

table! {
    /// A name that was a toggle once.
    struct RemovedEntry requires ["name", "reason"] {
        /// The name.
        name: String,
        /// Why it went.
        reason: String,
        /// The toggles to use instead.
        see: Many<String>,
    }
}

table! {
    /// A maker of GPUs.
    struct VendorEntry requires ["name", "id"] {
        /// The name in rules and on the command line.
        name: String,
        /// The PCI or Khronos vendor ID.
        id: u32,
        /// The name in prose.
        title: String,
        /// Other names.
        aliases: Many<String>,
        /// The numbering of its own driver.
        numbering: Numbering,
        /// Words that give it away in an adapter's name.
        seen_as: Many<String>,
    }
}

table! {
    /// A Vulkan driver.
    struct DriverEntry requires ["name", "id"] {
        /// The name in rules and on the command line.
        name: String,
        /// The VkDriverId.
        id: u32,
        /// The name in prose.
        title: String,
        /// Other names.
        aliases: Many<String>,
        /// The numberings that its releases may be in, the usual one first. The default is the vendor's.
        numbering: Many<Numbering>,
        /// The vendors whose GPUs it drives. The default is any.
        vendor: Many<NameOrId>,
        /// The systems that it runs on. The default is any.
        os: Many<Os>,
        /// Text that gives it away in Vulkan's driverName.
        reports: Many<String>,
        /// Words that give it away in an adapter's name.
        seen_as: Many<String>,
    }
}

table! {
    /// A family of one vendor's GPUs.
    struct ArchitectureEntry requires ["name", "vendor"] {
        /// The name in rules and on the command line.
        name: String,
        /// Its maker.
        vendor: NameOrId,
        /// The name in prose.
        title: String,
        /// Its device IDs, such as "0x19xx".
        device: Many<Devices>,
        /// Text that gives it away at the start of a word in an adapter's name.
        seen_as: Many<String>,
    }
}

table! {
    /// Something that a runtime can find out about an adapter.
    struct FactEntry requires ["name", "description"] {
        /// The name in rules and on the command line.
        name: String,
        /// What it means.
        description: String,
        /// The values that it takes. The default is flag.
        r#type: FactType,
        /// The Vulkan extensions, features and formats that make it true, if all are there.
        vulkan: Many<String>,
    }
}
