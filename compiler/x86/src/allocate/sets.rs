//! Sets of registers that share what they have in common.
//!
//! Neighbouring blocks have almost the same live registers. So a set is a tree whose branches are shared, and an
//! operation's time and memory follow what it changes, however many registers stay live.

use std::rc::Rc;

use crate::inst::Class;

/// A register's number among those of its class that sets can hold.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub class: Class,
    pub number: u32,
}

/// A tree of any height holds the numbers from 0, so a low one can stand as a child of any higher one.
#[derive(Clone)]
pub(super) enum Set {
    /// For each class, the numbers below 64.
    Leaf([u64; 3]),
    Branch(Rc<Branch>),
}

#[derive(Clone)]
pub(super) struct Branch {
    /// Each child has room for `1 << shift` numbers.
    shift: u32,
    counts: [u32; 3],
    children: [Set; 1 << FAN_BITS],
}

const LEAF_BITS: u32 = 6;
const FAN_BITS: u32 = 2;
const EMPTY: Set = Set::Leaf([0; 3]);

impl Default for Set {
    fn default() -> Self {
        EMPTY
    }
}

impl Set {
    /// It has room for the numbers below `1 << bits`.
    fn bits(&self) -> u32 {
        match self {
            Self::Leaf(_) => LEAF_BITS,
            Self::Branch(branch) => branch.shift + FAN_BITS,
        }
    }

    /// For each class.
    pub fn counts(&self) -> [u32; 3] {
        match self {
            Self::Leaf(words) => words.map(u64::count_ones),
            Self::Branch(branch) => branch.counts,
        }
    }

    fn is_empty(&self) -> bool {
        matches!(self, Self::Leaf([0, 0, 0]))
    }

    pub fn contains(&self, Place { class, number }: Place) -> bool {
        match self {
            _ if number >> self.bits() != 0 => false,
            Self::Leaf(words) => words[class as usize] >> number & 1 != 0,
            Self::Branch(branch) => {
                let within = Place { class, number: number % (1 << branch.shift) };
                branch.children[(number >> branch.shift) as usize].contains(within)
            }
        }
    }

    /// Of a place that it lacks.
    fn insert(&mut self, Place { class, number }: Place) {
        while number >> self.bits() != 0 {
            let (shift, counts, mut children) = (self.bits(), self.counts(), [EMPTY; _]);
            children[0] = std::mem::take(self);
            *self = Self::Branch(Rc::new(Branch { shift, counts, children }));
        }
        match self {
            Self::Leaf(words) => words[class as usize] |= 1 << number,
            Self::Branch(branch) => {
                let Branch { shift, counts, children } = Rc::make_mut(branch);
                counts[class as usize] += 1;
                children[(number >> *shift) as usize].insert(Place { class, number: number % (1 << *shift) });
            }
        }
    }

    pub fn union(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Leaf(a), Self::Leaf(b)) => Self::Leaf(std::array::from_fn(|class| a[class] | b[class])),
            (Self::Branch(a), Self::Branch(b)) if Rc::ptr_eq(a, b) => self.clone(),
            _ if other.is_empty() => self.clone(),
            _ if self.is_empty() => other.clone(),
            _ => self.combine(other, Self::union, &[self, other]),
        }
    }

    pub fn without(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Leaf(a), Self::Leaf(b)) => Self::Leaf(std::array::from_fn(|class| a[class] & !b[class])),
            _ if self.is_empty() || other.is_empty() => self.clone(),
            _ => self.combine(other, Self::without, &[self, &EMPTY]),
        }
    }

    /// Applies `op` to each pair of children. The result is within or around each of `related`, so if it has the
    /// size of one, it is that one.
    fn combine(&self, other: &Self, op: fn(&Self, &Self) -> Self, related: &[&Self]) -> Self {
        let shift = self.bits().max(other.bits()) - FAN_BITS;
        let children = std::array::from_fn(|index| op(self.child(shift, index), other.child(shift, index)));
        let add = |sums: [u32; 3], more: [u32; 3]| std::array::from_fn(|class| sums[class] + more[class]);
        let counts = children.iter().map(Self::counts).fold([0; 3], add);
        match related.iter().find(|set| set.counts() == counts) {
            Some(&same) => same.clone(),
            None => Self::Branch(Rc::new(Branch { shift, counts, children })),
        }
    }

    /// As if it were a branch with this `shift`.
    fn child(&self, shift: u32, index: usize) -> &Self {
        match self {
            Self::Branch(branch) if branch.shift == shift => &branch.children[index],
            _ if index == 0 => self,
            _ => const { &EMPTY },
        }
    }
}

impl FromIterator<Place> for Set {
    fn from_iter<I: IntoIterator<Item = Place>>(places: I) -> Self {
        let mut set = EMPTY;
        for place in places {
            if !set.contains(place) {
                set.insert(place);
            }
        }
        set
    }
}
