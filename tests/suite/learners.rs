//! Tests of learners.
