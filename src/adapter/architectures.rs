//! Which architectures a GPU is of, by its device ID, its vendor or another of them.

use super::{ArchitectureId, DeviceId};
use crate::text::List;

/// A set of architectures, by their places in a vocabulary.
pub(crate) type Architectures = u128;

/// Worked out from a vocabulary's architectures, whenever they change.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(not(tables), derive(databake::Bake), databake(path = crate::adapter))]
pub struct ArchitectureIndex {
    /// For each named vendor, its architectures and its segments: from a segment's device ID up to
    /// the next one's, GPUs are of the segment's architectures.
    pub vendors: List<(Architectures, List<(DeviceId, Architectures)>)>,
    /// Architectures may overlap. For each, those that its GPUs are surely of, and may be of.
    pub overlaps: List<(Architectures, Architectures)>,
}

impl ArchitectureIndex {
    /// `vendor` is a place in the vocabulary.
    #[inline]
    pub(crate) fn of_device(&self, vendor: usize, device: DeviceId) -> Architectures {
        let segments = &*self.vendors[vendor].1;
        let after = segments.partition_point(|&(start, _)| start <= device);
        segments[..after].last().map_or(0, |segment| segment.1)
    }

    /// Those that a GPU with no device ID is surely of, and those that it may be of.
    pub(crate) fn without_device(
        &self,
        vendor: Option<usize>,
        stated: Option<ArchitectureId>,
    ) -> (Architectures, Architectures) {
        let possible = vendor.map_or(Architectures::MAX, |place| self.vendors[place].0);
        let overlaps = stated.and_then(|ArchitectureId(place)| {
            let overlaps = self.overlaps.get(place as usize)?;
            (possible >> place & 1 != 0).then_some(*overlaps)
        });
        overlaps.unwrap_or((0, possible))
    }
}

#[cfg(any(feature = "load", not(tables)))]
mod build {
    use super::*;
    use crate::adapter::{VendorId, Vocabulary};

    impl ArchitectureIndex {
        pub(crate) fn new(vocabulary: &Vocabulary) -> Self {
            let vendors = vocabulary.vendors.iter();
            let vendors: List<_> = vendors.map(|it| of_vendor(it.id, vocabulary)).collect();
            let overlaps = (0..vocabulary.architectures.len()).map(|place| {
                let segments = vendors.iter().flat_map(|(_, segments)| segments.iter());
                let sets = segments.map(|&(_, set)| set);
                sets.filter(|set| set >> place & 1 != 0)
                    .map(|set| (set, set))
                    .reduce(|a, b| (a.0 & b.0, a.1 | b.1))
                    .unwrap_or((1 << place, 1 << place))
            });
            Self {
                overlaps: overlaps.collect(),
                vendors,
            }
        }
    }

    fn of_vendor(
        vendor: VendorId,
        vocabulary: &Vocabulary,
    ) -> (Architectures, List<(DeviceId, Architectures)>) {
        let (mut all, mut edges) = (0, Vec::new());
        let architectures = vocabulary.architectures.iter().enumerate();
        for (place, architecture) in architectures.filter(|(_, it)| it.vendor == vendor) {
            all |= 1 << place;
            for &(low, high) in architecture.devices.iter().filter(|it| it.0 <= it.1) {
                edges.push((low, place, 1));
                edges.extend(high.0.checked_add(1).map(|end| (DeviceId(end), place, -1)));
            }
        }
        edges.sort_unstable();
        let (mut depths, mut set) = ([0_i32; Architectures::BITS as usize], 0);
        let mut segments = Vec::new();
        for at_one_id in edges.chunk_by(|a, b| a.0 == b.0) {
            for &(_, place, step) in at_one_id {
                depths[place] += step;
                set = set & !(1 << place) | Architectures::from(depths[place] > 0) << place;
            }
            segments.push((at_one_id[0].0, set));
        }
        segments.dedup_by_key(|segment| segment.1);
        (all, segments.into())
    }
}
