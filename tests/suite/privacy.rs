//! What a reader of the outputs can learn of the participants.

mod arithmetic;
mod digits;
mod files;
mod planted;
mod usefulness;
