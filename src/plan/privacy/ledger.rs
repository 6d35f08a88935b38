//! Every count that the results state or imply, and which of them may be known.

use std::cmp::Reverse;

use indexmap::{IndexMap, IndexSet};

use super::key::{Dimension, Key};
use super::reader::{Cell, Reader};
use super::sums;

/// Where a small count costs a large one too, the later rank gives way.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    Size,
    Headline,
    Flow,
    Characteristics,
    Analysis,
    /// Never printed, but a printed rate tells it.
    Implied,
    Unstated,
}

#[derive(Clone, Copy)]
pub struct Entry {
    pub value: usize,
    pub rank: Rank,
}

/// Some rows, and the cases and non-cases among them where those are stated.
#[derive(Clone)]
pub struct Group {
    pub key: Key,
    pub n: Cell,
    pub classes: Option<[Cell; 2]>,
}

impl Group {
    pub fn cells(&self) -> Vec<Cell> {
        [self.n].into_iter().chain(self.classes.into_iter().flatten()).collect()
    }
}

pub struct Ledger {
    pub limit: usize,
    /// That of the counts now being entered.
    pub rank: Rank,
    pub cells: IndexMap<Key, Entry>,
    /// Wholes with their parts, beyond those that the keys imply.
    pub sums: Vec<(Cell, Vec<Cell>)>,
    /// Counts that may be of the same people as any other count of their size.
    pub echoes: IndexSet<Cell>,
    reader: Option<Reader>,
}

impl Ledger {
    pub fn new(limit: usize) -> Self {
        let (cells, sums, echoes) = Default::default();
        Self { limit, rank: Rank::Size, cells, sums, echoes, reader: None }
    }

    pub fn is_small(&self, count: usize) -> bool {
        (1..self.limit).contains(&count)
    }

    pub fn any_small(&self, cells: &[Cell]) -> bool {
        cells.iter().any(|&cell| self.is_small(self.value(cell)))
    }

    pub fn value(&self, cell: Cell) -> usize {
        self.cells[cell].value
    }

    pub fn key(&self, cell: Cell) -> &Key {
        self.cells.get_index(cell).expect("a cell is a position").0
    }

    pub fn find(&self, key: &Key) -> Option<Cell> {
        self.cells.get_index_of(key)
    }

    pub fn is_settled(&self) -> bool {
        self.reader.is_some()
    }

    /// Whether these counts may be known. Until the ledger is settled, all may. One entered later may not.
    pub fn allows(&self, cells: &[Cell]) -> bool {
        (self.reader.as_ref())
            .is_none_or(|reader| !self.any_small(cells) && cells.iter().all(|&cell| reader.knows(cell)))
    }

    /// A count that is printed.
    pub fn stated(&mut self, key: &Key, value: usize) -> Cell {
        self.enter(key, value, self.rank)
    }

    pub fn implied(&mut self, key: &Key, value: usize) -> Cell {
        self.enter(key, value, if self.rank <= Rank::Headline { Rank::Headline } else { Rank::Implied })
    }

    /// A count that differs from the one under its key is of other rows, which may yet be nearly the same.
    pub fn enter(&mut self, key: &Key, value: usize, rank: Rank) -> Cell {
        let entry = self.cells.entry(key.clone());
        let (cell, entry) = (entry.index(), entry.or_insert(Entry { value, rank }));
        if entry.value != value {
            let version = format!("{}/{value}", key.level(&Dimension::Version).unwrap_or_default());
            return self.enter(&key.and(Dimension::Version, version), value, rank);
        }
        entry.rank = entry.rank.min(rank);
        cell
    }

    pub fn group(&mut self, key: &Key, n: usize, events: Option<usize>) -> Group {
        let class = |key: &Key, event: bool| key.and(Dimension::Event, event);
        let differs = |key: &Key, value| self.find(key).is_some_and(|cell| self.value(cell) != value);
        let key = match differs(key, n) || events.is_some_and(|events| differs(&class(key, true), events)) {
            true => key.and(Dimension::Version, format!("{n} rows, {events:?} events")),
            false => key.clone(),
        };
        let size = self.stated(&key, n);
        let classes = events.map(|events| {
            [self.stated(&class(&key, true), events), self.implied(&class(&key, false), n.saturating_sub(events))]
        });
        Group { key, n: size, classes }
    }

    pub fn find_group(&self, key: &Key) -> Option<Group> {
        let [events, others] = [true, false].map(|event| self.find(&key.and(Dimension::Event, event)));
        Some(Group { key: key.clone(), n: self.find(key)?, classes: events.zip(others).map(Into::into) })
    }

    /// The cases or non-cases of a group that a model gets right, and wrong, from its sensitivity or specificity.
    pub fn flagged(&mut self, group: &Group, model: &str, event: bool, rate: f64) -> Option<[Cell; 2]> {
        let all = self.value(group.classes?[usize::from(!event)]);
        let (class, right) = (group.key.and(Dimension::Event, event), implied_by(rate, all));
        let mut flag = Dimension::Flagged(model.to_owned());
        if self.find(&class.and(flag.clone(), event)).is_some_and(|cell| self.value(cell) != right) {
            flag = Dimension::Flagged(format!("{model} {right}"));
        }
        Some([
            self.implied(&class.and(flag.clone(), event), right),
            self.implied(&class.and(flag, !event), all - right),
        ])
    }

    /// The parts make up the whole, with whatever they leave of it.
    pub fn sum(&mut self, whole: Cell, parts: &[Cell]) {
        if self.is_settled() {
            return;
        }
        let stated: usize = parts.iter().map(|&part| self.value(part)).sum();
        let mut parts = parts.to_vec();
        if stated < self.value(whole) {
            parts.push(self.unstated(self.value(whole) - stated));
        }
        self.sums.push((whole, parts));
    }

    /// One of two counts may hold the other, so their difference is a count too. Returns it.
    pub fn nested(&mut self, first: Cell, second: Cell) -> Cell {
        let (larger, smaller) = if self.value(first) >= self.value(second) { (first, second) } else { (second, first) };
        let difference = self.unstated(self.value(larger) - self.value(smaller));
        self.sums.push((larger, vec![smaller, difference]));
        difference
    }

    pub fn unstated(&mut self, value: usize) -> Cell {
        self.enter(&Key::apart(self.cells.len()), value, Rank::Unstated)
    }

    /// Releases the counts one by one, each unless the reader could then work out a secret. So none is withheld in vain.
    pub fn settle(&mut self) {
        let secrets = sums::complete(self);
        let mut reader = Reader::new(self.cells.len());
        let mut order: Vec<Cell> = (0..self.cells.len()).collect();
        // A zero hides nobody, so the reader is taken to know them all.
        order.iter().filter(|&&cell| self.value(cell) == 0).for_each(|&cell| reader.learn(cell));
        self.sums.iter().for_each(|(whole, parts)| reader.learn_sum(*whole, parts));
        order
            .sort_by_key(|&cell| (self.cells[cell].rank, self.key(cell).dimensions().len(), Reverse(self.value(cell))));
        for cell in order {
            if !reader.would_learn(cell).any(|learned| secrets[learned]) {
                reader.learn(cell);
            }
        }
        self.reader = Some(reader);
    }
}

/// The count that a reader takes a share of `all` for. Some is at least one, and not all is at least one short.
pub fn implied_by(share: f64, all: usize) -> usize {
    let (least, short) = (usize::from(share > 1e-12), usize::from(share < 1.0 - 1e-12));
    ((share * all as f64).round() as usize).max(least).min(all.saturating_sub(short))
}
