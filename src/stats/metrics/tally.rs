//! What one set of weights gives, and each metric's formula in those terms.

use super::ranking::Areas;
use super::{Metric, Predictions};
use crate::stats::Undefined::{self, *};

/// True and false positives, false and true negatives, squared error, and predicted risk.
pub type Sums = [f64; 6];

/// A row's part of the `Sums`. Without a threshold no row is flagged.
#[inline(always)]
pub fn terms(cases: &[bool], predictions: &Predictions, row: usize) -> Sums {
    let flagged = f64::from(u8::from(predictions.flagged.as_ref().is_some_and(|flagged| flagged[row])));
    let (case, risk) = (f64::from(u8::from(cases[row])), predictions.values[row]);
    let (other, clear) = (1.0 - case, 1.0 - flagged);
    [flagged * case, flagged * other, clear * case, clear * other, (case - risk) * (case - risk), risk]
}

/// A part that no wanted metric needs is left as it is in `BLANK`.
pub struct Tally {
    /// Of the outcome at the horizon, for a time to event.
    pub sums: Result<Sums, Undefined>,
    pub areas: Areas,
    pub citl: Result<f64, Undefined>,
    pub slope: Result<f64, Undefined>,
    /// Harrell's and Uno's.
    pub concordance: Result<[f64; 2], Undefined>,
}

impl Tally {
    pub const BLANK: Self = Self {
        sums: Err(WrongOutcome),
        areas: Areas { concordant: 0.0, precision: 0.0 },
        citl: Err(WrongOutcome),
        slope: Err(WrongOutcome),
        concordance: Err(WrongOutcome),
    };

    pub fn value(&self, metric: Metric) -> Result<f64, Undefined> {
        let value = match metric {
            Metric::Citl => self.citl,
            Metric::Slope => self.slope,
            Metric::CIndex => self.concordance.map(|[harrell, _]| harrell),
            Metric::UnoC => self.concordance.map(|[_, uno]| uno),
            _ => self.ratio(metric),
        }?;
        // Rounding can leave a perfect score just outside its range.
        let [low, high] = metric.range();
        if value.is_finite() { Ok(value.clamp(low, high)) } else { Err(NotFinite) }
    }

    fn ratio(&self, metric: Metric) -> Result<f64, Undefined> {
        let [hits, alarms, misses, clears, squared_error, expected] = self.sums?;
        let (cases, others, flagged, unflagged) = (hits + misses, alarms + clears, hits + alarms, misses + clears);
        let all = cases + others;
        match metric {
            _ if all == 0.0 => Err(NoRows),
            Metric::Auc => Undefined::unless_both(cases, others).map(|()| self.areas.concordant / cases / others),
            Metric::AveragePrecision => NoCases.unless_ratio(self.areas.precision, cases),
            Metric::Brier => Ok(squared_error / all),
            Metric::OeRatio => NoRisk.unless_ratio(cases, expected),
            Metric::Sensitivity => NoCases.unless_ratio(hits, cases),
            Metric::Specificity => OnlyCases.unless_ratio(clears, others),
            Metric::Ppv => NoneFlagged.unless_ratio(hits, flagged),
            Metric::Npv => AllFlagged.unless_ratio(clears, unflagged),
            Metric::Accuracy => Ok((hits + clears) / all),
            Metric::F1 => NoCases.unless_ratio(2.0 * hits, cases + flagged),
            Metric::Mcc => {
                Undefined::unless_both(cases, others)?;
                let spread = (cases * others).sqrt() * (flagged * unflagged).sqrt();
                (if flagged > 0.0 { AllFlagged } else { NoneFlagged })
                    .unless_ratio(hits * clears - alarms * misses, spread)
            }
            Metric::Citl | Metric::Slope | Metric::CIndex | Metric::UnoC => Err(WrongOutcome),
        }
    }
}
