//! What a reader of the outputs can learn of the participants.

mod arithmetic;
mod files;
mod planted;
mod usefulness;
