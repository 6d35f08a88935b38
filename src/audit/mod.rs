//! Methodological findings: one small rule each.
