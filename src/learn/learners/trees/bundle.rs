//! Columns that share one histogram. The combinations of some twenty one-hot columns often fit a
//! byte, and then one add for each row serves them all.

use std::borrow::Cow;

use super::bins::Bins;
use crate::kernels::trees::BINS;
use crate::kernels::trees::gradient::Pair;
use crate::kernels::trees::histogram::Histogram;

pub struct Bundle<'a> {
    pub codes: Cow<'a, [u8]>,
    /// Places in `Bins::columns`.
    pub columns: Vec<usize>,
    kind: Kind,
}

enum Kind {
    /// One column with this many cuts.
    Ordered(usize),
    /// Columns of one cut each. A code stands for a combination, which has a bit for each column.
    Joint(Vec<u64>),
}

/// A bundle's cut.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Split {
    /// A place in `Bins::columns`.
    pub column: usize,
    /// The highest bin that goes left.
    pub bin: u8,
}

impl<'a> Bundle<'a> {
    pub fn all(bins: &'a Bins) -> Vec<Self> {
        let (mut ordered, mut joint) = (Vec::new(), Vec::<Self>::new());
        for (place, column) in bins.columns.iter().enumerate() {
            let alone = |kind| Self { codes: Cow::Borrowed(&column.codes), columns: vec![place], kind };
            if column.cuts.len() > 1 {
                ordered.push(alone(Kind::Ordered(column.cuts.len())));
            } else if !joint.last_mut().is_some_and(|bundle| bundle.join(place, &column.codes)) {
                joint.push(alone(Kind::Joint(vec![0, 1])));
            }
        }
        ordered.extend(joint);
        ordered
    }

    /// Takes in a column of two bins, unless the combinations would outgrow a byte.
    fn join(&mut self, column: usize, bits: &[u8]) -> bool {
        let (Kind::Joint(combinations), shift @ ..64) = (&mut self.kind, self.columns.len()) else { return false };
        let mut occurs = [[false; 2]; BINS];
        self.codes.iter().zip(bits).for_each(|(&code, &bit)| occurs[usize::from(code)][usize::from(bit & 1)] = true);
        let (mut joined, mut recoded) = (Vec::new(), [[0; 2]; BINS]);
        for (code, bit) in (0..BINS).flat_map(|code| [(code, 0), (code, 1)]).filter(|&(code, bit)| occurs[code][bit]) {
            recoded[code][bit] = joined.len() as u8;
            joined.push(combinations[code] | (bit as u64) << shift);
        }
        if joined.len() > BINS {
            return false;
        }
        *combinations = joined;
        let recode = |(&code, &bit): (&u8, &u8)| recoded[usize::from(code)][usize::from(bit & 1)];
        self.codes = self.codes.iter().zip(bits).map(recode).collect();
        self.columns.push(column);
        true
    }

    pub fn cuts(&self) -> usize {
        match self.kind {
            Kind::Ordered(cuts) => cuts,
            Kind::Joint(_) => self.columns.len(),
        }
    }

    pub fn split(&self, cut: usize) -> Split {
        match self.kind {
            Kind::Ordered(_) => Split { column: self.columns[0], bin: cut as u8 },
            Kind::Joint(_) => Split { column: self.columns[cut], bin: 0 },
        }
    }

    /// Sets the sum to the left of each cut. It is zero, which no split can have, for a column that is not drawn.
    #[inline(always)]
    pub fn left_sums(&self, histogram: &Histogram, is_drawn: &[bool], lefts: &mut [Pair]) {
        match &self.kind {
            Kind::Ordered(_) => {
                let mut sum: Pair = 0;
                for (left, &bin) in lefts.iter_mut().zip(histogram) {
                    sum = sum.wrapping_add(bin);
                    *left = sum;
                }
            }
            Kind::Joint(combinations) => {
                lefts.fill(0);
                for (member, _) in self.columns.iter().enumerate().filter(|(_, column)| is_drawn[**column]) {
                    let left = |(&bin, bits): (&Pair, &u64)| if bits & 1 << member == 0 { bin } else { 0 };
                    lefts[member] = histogram.iter().zip(combinations).map(left).fold(0, Pair::wrapping_add);
                }
            }
        }
    }
}
