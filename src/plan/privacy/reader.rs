//! What a reader can work out from sums of counts, by sparse Gaussian elimination.

use std::collections::{BTreeMap, BTreeSet};

/// Arithmetic is exact modulo this prime, which is far beyond any coefficient that sums of counts give.
const PRIME: u64 = (1 << 31) - 1;

/// A count, by its position.
pub type Cell = usize;

/// A sum of multiples of the counts that are still free to vary. It is empty once the reader knows its value.
type Form = BTreeMap<Cell, u64>;

pub struct Reader {
    forms: Vec<Form>,
    /// For each free count, the cells in whose forms it stands.
    users: Vec<BTreeSet<Cell>>,
}

impl Reader {
    pub fn new(cells: usize) -> Self {
        Self {
            forms: (0..cells).map(|cell| Form::from([(cell, 1)])).collect(),
            users: (0..cells).map(|cell| BTreeSet::from([cell])).collect(),
        }
    }

    pub fn knows(&self, cell: Cell) -> bool {
        self.forms.get(cell).is_some_and(Form::is_empty)
    }

    pub fn learn_sum(&mut self, whole: Cell, parts: &[Cell]) {
        let mut form = self.forms[whole].clone();
        parts.iter().for_each(|&part| subtract(&mut form, &self.forms[part], 1));
        self.fix(&form);
    }

    pub fn learn(&mut self, cell: Cell) {
        self.fix(&self.forms[cell].clone());
    }

    /// Every cell that the reader would newly know on learning this one: those whose forms are multiples of its own.
    pub fn would_learn(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        let form = &self.forms[cell];
        self.pivot(form).into_iter().flat_map(move |pivot| {
            self.users[pivot].iter().copied().filter(move |&user| {
                let other = &self.forms[user];
                let is_in_step = |(free, factor): (&Cell, &u64)| {
                    other.get(free).is_some_and(|own| own * form[&pivot] % PRIME == factor * other[&pivot] % PRIME)
                };
                other.len() == form.len() && form.iter().all(is_in_step)
            })
        })
    }

    /// The least used term, which keeps the forms short.
    fn pivot(&self, form: &Form) -> Option<Cell> {
        form.keys().copied().min_by_key(|&free| self.users[free].len())
    }

    /// Takes a form's value as known, so that one of its terms is free no more.
    fn fix(&mut self, form: &Form) {
        let Some(pivot) = self.pivot(form) else { return };
        let scale = inverse(form[&pivot]);
        for user in std::mem::take(&mut self.users[pivot]) {
            let own = &mut self.forms[user];
            subtract(own, form, own[&pivot] * scale % PRIME);
            for free in form.keys() {
                match own.contains_key(free) {
                    true => self.users[*free].insert(user),
                    false => self.users[*free].remove(&user),
                };
            }
        }
    }
}

fn subtract(from: &mut Form, form: &Form, times: u64) {
    for (&free, factor) in form {
        match (from.get(&free).unwrap_or(&0) + (PRIME - times) * factor) % PRIME {
            0 => from.remove(&free),
            left => from.insert(free, left),
        };
    }
}

/// By Fermat's little theorem.
fn inverse(value: u64) -> u64 {
    let step =
        |power: u64, bit: u32| power * power % PRIME * if (PRIME - 2) >> bit & 1 == 1 { value } else { 1 } % PRIME;
    (0..31).rev().fold(1, step)
}
