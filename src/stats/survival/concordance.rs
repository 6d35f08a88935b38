//! Harrell's and Uno's C in n log n.
//!
//! An event is compared with each row that outlasted it or was censored at its time, and with each row that had a
//! competing event at any time, as that row can never have the event.

use super::{FollowUp, Weighed};
use crate::stats::order::{rising, ties};
use crate::stats::totals::add;
use crate::stats::{Status, Undefined};

pub struct Concordance<'a> {
    follow_up: &'a FollowUp,
    /// By position. Only the events' scores need telling apart: those have the odd ranks, and the gaps the even ones.
    rank: Vec<u32>,
    ranks: usize,
}

impl<'a> Concordance<'a> {
    pub fn new(follow_up: &'a FollowUp, scores: &[f64], weight: &[f64]) -> Self {
        let scores = follow_up.arrange(scores);
        let (mut rank, mut gap) = (vec![0; scores.len()], 0);
        for tie in ties(&rising(&scores, &follow_up.arrange(weight)), &scores) {
            let event = u32::from(tie.iter().any(|&position| follow_up.status[position as usize] == Status::Event));
            tie.iter().for_each(|&position| rank[position as usize] = gap + event);
            gap += 2 * event;
        }
        Self { follow_up, rank, ranks: gap as usize + 1 }
    }

    /// Harrell's, then Uno's.
    pub fn of(&self, weighed: &Weighed) -> Result<[f64; 2], Undefined> {
        let FollowUp { status, times, .. } = self.follow_up;
        let Weighed { weight, uncensored, .. } = weighed;
        let having = |time: usize, wanted: fn(Status) -> bool| {
            times[time].clone().filter(move |&position| wanted(status[position]))
        };
        let events = |time| having(time, |status| status == Status::Event).filter(|&event| weight[event] > 0.0);
        // The concordant and the comparable weight.
        let (mut harrell, mut uno) = ([0.0; 2], [0.0; 2]);

        let mut later = Tree::new(self.ranks);
        for time in (0..times.len()).rev() {
            having(time, |status| status != Status::Event)
                .for_each(|other| later.insert(self.rank[other], weight[other]));
            for event in events(time) {
                let pairs = later.pairs(self.rank[event]);
                add(&mut harrell, weight[event], pairs);
                add(&mut uno, weight[event] / (uncensored[time] * uncensored[time]), pairs);
            }
            events(time).for_each(|event| later.insert(self.rank[event], weight[event]));
        }

        if status.contains(&Status::Competing) {
            let (mut earlier, mut earlier_known) = (Tree::new(self.ranks), Tree::new(self.ranks));
            for (time, uncensored) in uncensored.iter().enumerate() {
                for event in events(time) {
                    add(&mut harrell, weight[event], earlier.pairs(self.rank[event]));
                    add(&mut uno, weight[event] / uncensored, earlier_known.pairs(self.rank[event]));
                }
                for other in having(time, |status| status == Status::Competing) {
                    earlier.insert(self.rank[other], weight[other]);
                    earlier_known.insert(self.rank[other], weight[other] / uncensored);
                }
            }
        }
        let reason =
            if (0..times.len()).flat_map(events).next().is_some() { Undefined::NoPairs } else { Undefined::NoCases };
        Ok([reason.unless_ratio(harrell[0], harrell[1])?, reason.unless_ratio(uno[0], uno[1])?])
    }
}

/// Weight by rank, and by blocks of 16 ranks, of 256 and so on. Most rows are only inserted, which takes few steps.
struct Tree {
    levels: Vec<Vec<f64>>,
}

impl Tree {
    fn new(ranks: usize) -> Self {
        let sizes = std::iter::successors(Some(ranks), |&size| (size > 1).then(|| size.div_ceil(16)));
        Self { levels: sizes.map(|size| vec![0.0; size]).collect() }
    }

    fn insert(&mut self, rank: u32, weight: f64) {
        let mut index = rank as usize;
        for level in &mut self.levels {
            level[index] += weight;
            index /= 16;
        }
    }

    /// The weight below this rank with half of that at it, and all the weight.
    fn pairs(&self, rank: u32) -> [f64; 2] {
        let mut index = rank as usize;
        let mut below = self.levels[0][index] / 2.0;
        for level in &self.levels {
            below += level[index - index % 16..index].iter().sum::<f64>();
            index /= 16;
        }
        [below, self.levels[self.levels.len() - 1][0]]
    }
}
