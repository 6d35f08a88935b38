//! Tests of using.
