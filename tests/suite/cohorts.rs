//! Tests of cohorts.
