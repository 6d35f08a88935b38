//! Results in, documents out. It computes no statistic.
