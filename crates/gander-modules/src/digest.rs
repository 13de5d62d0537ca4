//! Short values that stand for long ones in the cache.

use std::hash::{Hash, Hasher};

use twox_hash::XxHash3_128;

/// Stands for a file's contents, or for any other value.
pub type Digest = u128;

pub fn digest(contents: &[u8]) -> Digest {
    XxHash3_128::oneshot(contents)
}

/// The same for equal values in every run of one build, provided that `value` has no symbols or ids in it.
pub fn digest_of(value: &impl Hash) -> Digest {
    let mut bytes = Bytes(Vec::with_capacity(1024));
    value.hash(&mut bytes);
    digest(&bytes.0)
}

/// Collects what a value feeds to a hasher, since the trait itself gives only 64 bits.
struct Bytes(Vec<u8>);

impl Hasher for Bytes {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        digest(&self.0) as u64
    }
}
