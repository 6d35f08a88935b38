//! Vector kernels of the tree learners.
