//! Weighted logistic and Cox regression.
