//! Content keys, the store, the scheduler and its executors. It knows no statistics.
