//! What release 0.1.0 promised. If a test here fails, change the product and not the test.

mod codes;
mod json;
mod mapping;
mod record;
