//! Gives a column its type. Its cells must all agree: a mixture is an error, never a guess.

use std::collections::HashMap;
use std::mem;

use super::dates::{DateOrder, Written};
use super::layout::{Layout, Reading};
use super::numbers::{self, Mark};
use super::table::Collected;
use crate::data::Column;
use crate::data::read::cells::{Cells, Slot};
use crate::data::read::error::excerpt;
use crate::data::read::missing::{self, Codes, Tally};
use crate::data::read::{Cause, Error, Request, Result};
use crate::lang::as_truth;

const USUALLY_MISSING: [&str; 7] = ["", "NA", "NaN", "nan", ".", "#N/A", "#NULL!"];
/// More distinct values than this with one unit are measurements, not categories such as doses.
const MOST_LEVELS_WITH_UNIT: usize = 12;

/// What a column's earlier batches have settled.
#[derive(Default)]
pub struct Habits {
    mark: Option<Mark>,
    order: Option<DateOrder>,
}

/// A distinct text that is not missing.
struct Word<'a> {
    position: usize,
    text: &'a str,
    row: usize,
}

impl Word<'_> {
    fn fault(&self, cause: impl FnOnce(String) -> Cause) -> Error {
        cause(excerpt(self.text, 80)).at(self.row)
    }

    fn stray(&self, kind: &'static str, other_row: usize, layout: &Layout) -> Error {
        let first = self.row == layout.first_row && other_row == self.row + 1;
        self.fault(|cell| Cause::Stray { cell, kind, other_row, first })
    }
}

pub fn column(
    collected: &mut Collected,
    name: &str,
    reading: Reading,
    layout: &Layout,
    request: Request,
) -> Result<(Column, Tally)> {
    let (cells, first_numbers) = (mem::take(&mut collected.cells), mem::take(&mut collected.numbers));
    let codes = Codes::new(request.missing_codes(name));
    let texts = cells.texts(layout.encoding);
    let usual = |text: &str| USUALLY_MISSING.contains(&text);
    let words: Vec<Word> = (texts.iter().enumerate())
        .filter(|(_, (text, _))| !usual(text) && !codes.has_text(text))
        .map(|(position, (text, row))| Word { position, text, row: *row })
        .collect();
    let is_value = |number: f64| !codes.filter(number, &mut Tally::new()).is_nan();
    let has_numbers = cells.slots().any(|slot| matches!(slot, Slot::Number(number) if is_value(number)));
    let number_row = first_numbers.iter().find(|first| is_value(first.0)).or(first_numbers.last()).map(|first| first.1);
    let number_row = number_row.filter(|_| has_numbers);

    let mut source = Source { cells, texts: &texts, codes: &codes, missing: Tally::new() };
    let habits = &mut collected.habits;
    let values = match reading {
        Reading::Text => None,
        // Data frames write whole numbers as `12.0` once a column has a gap.
        Reading::Key => (words.iter().map(|word| numbers::whole(word.text.strip_suffix(".0")?.as_bytes())))
            .collect::<Option<Vec<f64>>>()
            .filter(|values| values.is_empty() || !has_numbers),
        Reading::Judged => as_numbers(&words, number_row, habits, layout)?,
    };
    let judged = reading == Reading::Judged;
    let truth = |word: &Word| ["false", "true"].iter().position(|truth| word.text.eq_ignore_ascii_case(truth));
    let column = if let Some(values) = values {
        collected.padded.extend(padded(&source.cells, &words, &values));
        // A code may be spelled as people write numbers, such as `9,999`.
        let mut numbers = source.numbers(&words, &values);
        if !words.is_empty() {
            numbers.iter_mut().for_each(|number| *number = codes.filter(*number, &mut source.missing));
        }
        Column::Number(numbers)
    } else if judged && let Some(days) = as_dates(&words, habits, layout, request)? {
        Column::Date(source.numbers(&words, &days))
    } else if judged
        && let Some(truths) = words.iter().map(|word| Some(truth(word)? as f64)).collect::<Option<Vec<_>>>()
    {
        Column::Logical(source.numbers(&words, &truths).into_iter().map(as_truth).collect())
    } else {
        if judged {
            refuse_units(&words)?;
        }
        let kept = |text: &str| !text.is_empty() && request.options.keep.iter().any(|kept| kept == text);
        Column::Text(source.cells.levels(&texts, |text| !usual(text) || kept(text), &codes, &mut source.missing))
    };
    Ok((column, source.missing))
}

/// The cells with leading zeros among those that were kept as words, such as `007.0` before the mark was known.
fn padded(cells: &Cells, words: &[Word], values: &[f64]) -> Vec<(f64, usize)> {
    let spelling = |(word, &value): (&Word, &f64)| {
        let zeros = numbers::leading_zeros(&numbers::ascii(word.text)?);
        (zeros > 0).then_some((word.position, (value, zeros)))
    };
    let padded: HashMap<_, _> = words.iter().zip(values).filter_map(spelling).collect();
    let own = |slot| if let Slot::Text(text) = slot { padded.get(&text).copied() } else { None };
    if padded.is_empty() { Vec::new() } else { cells.slots().filter_map(own).collect() }
}

/// Each word's value, where the column holds any number or nothing at all.
fn as_numbers(
    words: &[Word],
    number_row: Option<usize>,
    habits: &mut Habits,
    layout: &Layout,
) -> Result<Option<Vec<f64>>> {
    let readings = |word: &Word| Mark::BOTH.map(|mark| numbers::written(word.text, mark));
    let Some(other_row) = number_row.or_else(|| Some(words.iter().find(|word| readings(word) != [None; 2])?.row))
    else {
        return Ok(words.is_empty().then(Vec::new));
    };
    if let Some(word) = words.iter().find(|word| readings(word) == [None; 2]) {
        let infinite = word.text.parse().is_ok_and(f64::is_infinite);
        return Err(if infinite { Cause::Infinite.at(word.row) } else { word.stray("number", other_row, layout) });
    }
    let vote = numbers::vote(words.iter().map(|word| word.text.as_bytes()));
    // The plain numbers were read with the assumed mark, so the column can confirm that mark but not overturn it.
    let confirmed = vote.filter(|&mark| layout.mark.is_none_or(|assumed| assumed == mark));
    habits.mark = layout.mark.filter(|_| !layout.mark_is_assumed).or(habits.mark).or(confirmed);
    let value = |word: &Word| match (habits.mark, readings(word)) {
        (Some(mark), _) => numbers::written(word.text, mark).ok_or_else(|| word.fault(Cause::OtherDecimal)),
        (None, [Some(point), Some(comma)]) if point == comma => Ok(point),
        (None, [Some(_), Some(_)]) => Err(word.fault(Cause::UnclearDecimal)),
        (None, _) => Err(word.fault(Cause::OtherDecimal)),
    };
    words.iter().map(value).collect::<Result<_>>().map(Some)
}

/// Each word's day, where the column holds any date.
fn as_dates(words: &[Word], habits: &mut Habits, layout: &Layout, request: Request) -> Result<Option<Vec<f64>>> {
    let options = request.options;
    let readings = |date: &Written| {
        [DateOrder::DayFirst, DateOrder::MonthFirst].map(|order| date.days(order, options.latest_year.unwrap_or(2068)))
    };
    let dates: Vec<Option<Written>> = words.iter().map(|word| Written::parse(word.text)).collect();
    let Some(first) = dates.iter().position(|date| date.is_some_and(|date| readings(&date) != [None; 2])) else {
        return Ok(None);
    };
    habits.order = options.dates.or(habits.order).or_else(|| {
        dates.iter().flatten().find_map(|date| match readings(date) {
            [Some(_), None] => Some(DateOrder::DayFirst),
            [None, Some(_)] => Some(DateOrder::MonthFirst),
            _ => None,
        })
    });
    let day = |(word, date): (&Word, &Option<Written>)| {
        let date = date.ok_or_else(|| word.stray("date", words[first].row, layout))?;
        if date.lacks_century && options.latest_year.is_none() {
            return Err(word.fault(Cause::UnclearCentury));
        }
        let day = match (habits.order, readings(&date)) {
            (None, [one, other]) if one.map(f64::to_bits) != other.map(f64::to_bits) => {
                return Err(word.fault(Cause::UnclearDate));
            }
            (Some(DateOrder::MonthFirst), [_, day]) | (_, [day, _]) => day,
        };
        day.ok_or_else(|| word.fault(Cause::ImpossibleDate))
    };
    words.iter().zip(&dates).map(day).collect::<Result<_>>().map(Some)
}

/// Percentages, money and measurements with their unit would otherwise pass for categories.
fn refuse_units(words: &[Word]) -> Result<()> {
    let Some((first, (before, after))) = words.iter().find_map(|word| Some((word, numbers::unit(word.text)?))) else {
        return Ok(());
    };
    let alike = words.iter().filter(|word| numbers::unit(word.text) == Some((before, after))).count();
    let is_amount = !before.is_empty() || matches!(after, "%" | "€" | "$" | "£");
    let measured = is_amount && alike == words.len() || alike > MOST_LEVELS_WITH_UNIT && alike * 10 >= words.len() * 8;
    if measured { Err(first.fault(Cause::Unit)) } else { Ok(()) }
}

/// The cells on their way to a column, and a count of those that turn out missing.
struct Source<'a> {
    cells: Cells,
    texts: &'a [(String, usize)],
    codes: &'a Codes,
    missing: Tally,
}

impl Source<'_> {
    fn numbers(&mut self, words: &[Word], values: &[f64]) -> Vec<f64> {
        let mut meaning = vec![f64::NAN; self.texts.len()];
        words.iter().zip(values).for_each(|(word, &value)| meaning[word.position] = value);
        mem::take(&mut self.cells).into_numbers(|slot| match slot {
            Slot::Empty => f64::NAN,
            Slot::Number(number) => self.codes.filter(number, &mut self.missing),
            Slot::Text(text) if meaning[text].is_nan() => {
                missing::count(&mut self.missing, &self.texts[text].0);
                f64::NAN
            }
            Slot::Text(text) => meaning[text],
        })
    }
}
