//! String constants, with concatenation in constant time.
//!
//! A concatenation only points at its two halves. Generated code chains a million of them, so
//! nothing here recurses. Halves are shared, so sixty lines can describe more bytes than any
//! machine holds: whatever reads a rope stops at a limit.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};
use std::{fmt, iter, mem};

use smallvec::SmallVec;

/// Strings up to this length need no allocation of their own, and are joined by copying.
const INLINE_LEN: usize = 32;

/// Longer concatenations are never written out.
const MAX_FLAT_LEN: usize = 256 << 20;

/// Strings that agree in this many pieces are ordered by length.
const MAX_COMPARED_PIECES: usize = 1 << 24;

/// Hashing reads no more than this.
const MAX_HASHED_LEN: usize = 1 << 16;

pub struct Rope(Node);

enum Node {
    Leaf(SmallVec<[u8; INLINE_LEN]>),
    /// Neither half is empty.
    Concat {
        halves: [Arc<Rope>; 2],
        len: u64,
        flat: OnceLock<Box<[u8]>>,
    },
}

impl Rope {
    pub fn new(bytes: &[u8]) -> Arc<Rope> {
        Arc::new(Rope(Node::Leaf(SmallVec::from_slice(bytes))))
    }

    pub fn concat(left: &Arc<Rope>, right: &Arc<Rope>) -> Arc<Rope> {
        let len = (left.len() + right.len()).min(i64::MAX as u64);
        let node = match (&left.0, &right.0) {
            _ if right.len() == 0 => return left.clone(),
            _ if left.len() == 0 => return right.clone(),
            (Node::Leaf(left), Node::Leaf(right)) if len <= INLINE_LEN as u64 => {
                Node::Leaf(left.iter().chain(right).copied().collect())
            }
            _ => Node::Concat { halves: [left.clone(), right.clone()], len, flat: OnceLock::new() },
        };
        Arc::new(Rope(node))
    }

    pub fn len(&self) -> u64 {
        match &self.0 {
            Node::Leaf(bytes) => bytes.len() as u64,
            Node::Concat { len, .. } => *len,
        }
    }

    pub fn flatten(&self) -> Option<&[u8]> {
        match &self.0 {
            Node::Leaf(bytes) => Some(bytes),
            Node::Concat { len, .. } if *len > MAX_FLAT_LEN as u64 => None,
            Node::Concat { flat, .. } => Some(flat.get_or_init(|| self.prefix(MAX_FLAT_LEN).into())),
        }
    }

    /// The first `limit` bytes, or all if there are fewer.
    pub fn prefix(&self, limit: usize) -> Cow<'_, [u8]> {
        let len = self.len().min(limit as u64) as usize;
        if let Node::Leaf(bytes) = &self.0 {
            return Cow::Borrowed(&bytes[..len]);
        }
        let mut bytes = Vec::with_capacity(len);
        for piece in self.pieces() {
            bytes.extend_from_slice(&piece[..piece.len().min(len - bytes.len())]);
            if bytes.len() == len {
                break;
            }
        }
        Cow::Owned(bytes)
    }

    pub fn compare(&self, other: &Rope) -> Ordering {
        if std::ptr::eq(self, other) {
            return Ordering::Equal;
        }
        let (mut left_pieces, mut right_pieces) = (self.pieces(), other.pieces());
        let (mut left, mut right) = (left_pieces.next(), right_pieces.next());
        for _ in 0..MAX_COMPARED_PIECES {
            let (Some(x), Some(y)) = (left, right) else { break };
            let shared = x.len().min(y.len());
            let order = x[..shared].cmp(&y[..shared]);
            if order.is_ne() {
                return order;
            }
            left = if shared < x.len() { Some(&x[shared..]) } else { left_pieces.next() };
            right = if shared < y.len() { Some(&y[shared..]) } else { right_pieces.next() };
        }
        self.len().cmp(&other.len())
    }

    fn pieces(&self) -> impl Iterator<Item = &[u8]> {
        let mut pending = SmallVec::from_buf([self]);
        iter::from_fn(move || {
            loop {
                match &pending.pop()?.0 {
                    Node::Leaf(bytes) => return Some(&bytes[..]),
                    Node::Concat { halves: [left, right], flat, .. } => match flat.get() {
                        Some(bytes) => return Some(&bytes[..]),
                        None => pending.extend([&**right, &**left]),
                    },
                }
            }
        })
    }

    fn take_halves(&mut self) -> Option<[Arc<Rope>; 2]> {
        match mem::replace(&mut self.0, Node::Leaf(SmallVec::new())) {
            Node::Leaf(_) => None,
            Node::Concat { halves, .. } => Some(halves),
        }
    }
}

impl Drop for Rope {
    fn drop(&mut self) {
        let Some(halves) = self.take_halves() else { return };
        let mut pending = SmallVec::from_buf(halves);
        while let Some(shared) = pending.pop() {
            if let Some(halves) = Arc::into_inner(shared).and_then(|mut rope| rope.take_halves()) {
                pending.extend(halves);
            }
        }
    }
}

impl PartialEq for Rope {
    fn eq(&self, other: &Rope) -> bool {
        self.len() == other.len() && self.compare(other).is_eq()
    }
}

impl Eq for Rope {}

impl Hash for Rope {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.len());
        state.write(&self.prefix(MAX_HASHED_LEN));
    }
}

impl fmt::Debug for Rope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&crate::format::short_string(self))
    }
}
