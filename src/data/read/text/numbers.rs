//! The spellings of numbers.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    Point,
    Comma,
}

impl Mark {
    pub const BOTH: [Self; 2] = [Self::Point, Self::Comma];

    /// The decimal mark, and the other one, which may separate thousands.
    fn bytes(self) -> (u8, u8) {
        if self == Self::Point { (b'.', b',') } else { (b',', b'.') }
    }
}

/// A number as programs write it. While the decimal mark is unknown, only a whole number is plain.
#[inline]
pub fn plain(text: &[u8], mark: Option<Mark>) -> Option<f64> {
    if !matches!(text.first()?, b'0'..=b'9' | b'-' | b'+' | b'.' | b',') {
        return None;
    }
    let number = match mark {
        Some(Mark::Point) => fast_float2::parse(text),
        _ if text.contains(&b'.') => return None,
        Some(Mark::Comma) => {
            let mut copy = [0; 40];
            let copy = copy.get_mut(..text.len())?;
            copy.iter_mut().zip(text).for_each(|(to, &byte)| *to = if byte == b',' { b'.' } else { byte });
            fast_float2::parse(copy)
        }
        None => fast_float2::parse(text),
    };
    number.ok().filter(|number: &f64| number.is_finite())
}

/// A whole number that prints as it is spelled, so that a key loses nothing by becoming one.
#[inline]
pub fn whole(text: &[u8]) -> Option<f64> {
    let exact = matches!(text, b"0" | [b'1'..=b'9', ..])
        && text.len() <= f64::DIGITS as usize
        && text.iter().all(u8::is_ascii_digit);
    exact.then(|| text.iter().fold(0, |sum, digit| sum * 10 + u64::from(digit - b'0')) as f64)
}

/// How many zeros stand before the number's own first digit: two in `007`, and none in `0` or `0.5`.
#[inline]
pub fn leading_zeros(text: &[u8]) -> usize {
    text.windows(2).take_while(|pair| pair[0] == b'0' && pair[1].is_ascii_digit()).count()
}

/// A number's letters in ASCII. None where the text has any other.
pub fn ascii(text: &str) -> Option<Vec<u8>> {
    let ascii = |letter| match letter {
        '−' | '–' => Some(b'-'),
        '\u{a0}' | '\u{202f}' | '\u{2009}' | '\'' | '’' => Some(b' '),
        '0'..='9' | '-' | '+' | '.' | ',' | ' ' | 'e' | 'E' => Some(letter as u8),
        '０'..='９' | '．' | '－' => Some((letter as u32 - 0xfee0) as u8),
        _ => None,
    };
    text.chars().map(ascii).collect()
}

/// A number as people write it, with separators between thousands or a typographic minus.
pub fn written(text: &str, mark: Mark) -> Option<f64> {
    let ((decimal, thousands), text) = (mark.bytes(), ascii(text)?);
    let (sign, digits) = text.split_at(usize::from(matches!(text.first()?, b'-' | b'+')));
    let (units, fraction) = digits.split_at(digits.iter().position(|&byte| byte == decimal).unwrap_or(digits.len()));
    let groups: Vec<&[u8]> = units.split(|&byte| byte == thousands || byte == b' ').collect();
    if let [first, rest @ ..] = &groups[..]
        && !rest.is_empty()
    {
        let leads = matches!(first, [b'1'..=b'9', ..]) && first.len() <= 3;
        if !leads || rest.iter().any(|group| group.len() != 3) || !groups.concat().iter().all(u8::is_ascii_digit) {
            return None;
        }
    }
    plain(&[sign, &groups.concat(), fraction].concat(), Some(mark))
}

/// Whether the cell is a number under either mark.
pub fn is_number(text: &[u8]) -> bool {
    Mark::BOTH.into_iter().any(|mark| plain(text, Some(mark)).is_some())
}

/// The mark that more of these cells need.
pub fn vote<'a>(cells: impl Iterator<Item = &'a [u8]>) -> Option<Mark> {
    let marked = cells.filter(|cell| cell.contains(&b'.') || cell.contains(&b',') || !cell.is_ascii());
    let readings =
        marked.filter_map(|cell| str::from_utf8(cell).ok()).map(|cell| Mark::BOTH.map(|mark| written(cell, mark)));
    let lead: isize = readings.map(|[point, comma]| isize::from(point.is_some()) - isize::from(comma.is_some())).sum();
    (lead != 0).then_some(if lead > 0 { Mark::Point } else { Mark::Comma })
}

/// What stands before and after the number in a cell such as `$5` or `70 kg`.
pub fn unit(text: &str) -> Option<(&str, &str)> {
    let (before, rest) = text.split_at(text.len() - text.trim_start_matches(['$', '€', '£', '¥']).len());
    let end = rest.find(|letter: char| !letter.is_ascii_digit() && !".,-+ ".contains(letter)).unwrap_or(rest.len());
    let (number, after) = rest.split_at(end);
    Mark::BOTH.into_iter().any(|mark| written(number.trim(), mark).is_some()).then_some((before, after.trim()))
}
