//! The numbers by which hardware and drivers name themselves, each a type of its own.

use std::fmt;

macro_rules! id {
    ($(#[$meta:meta])* $Id:ident, $format:literal) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[cfg_attr(not(tables), derive(databake::Bake), databake(path = crate::adapter))]
        #[cfg_attr(feature = "serde", derive(serde::Serialize))]
        pub struct $Id(pub u32);

        impl fmt::Display for $Id {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, $format, self.0)
            }
        }
    };
}

id!(
    /// A PCI or Khronos vendor ID.
    VendorId,
    "{:#06x}"
);
id!(
    /// A device ID, which means something only with its vendor.
    DeviceId,
    "{:#06x}"
);
id!(
    /// A `VkDriverId`.
    DriverId,
    "{}"
);
id!(
    /// An architecture's place in its [`Vocabulary`](super::Vocabulary).
    ArchitectureId,
    "{}"
);
id!(
    /// A fact's place in its [`Vocabulary`](super::Vocabulary).
    FactId,
    "{}"
);

impl DriverId {
    /// The driver is known to report no ID.
    pub const NONE: Self = Self(0);
}

/// Reads `4098` or `0x1002`.
pub(crate) fn parse_number(text: &str) -> Option<u32> {
    let text = text.trim();
    match text.strip_prefix("0x").or_else(|| text.strip_prefix("0X")) {
        Some(hex) => u32::from_str_radix(hex, 16).ok(),
        None => text.parse().ok(),
    }
}
