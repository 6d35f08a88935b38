//! Boosting and forests.
