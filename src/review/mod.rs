//! For registries and journals: freeze, diff, bundle, claims and verify.
