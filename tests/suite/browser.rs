//! Drives a headless browser.
