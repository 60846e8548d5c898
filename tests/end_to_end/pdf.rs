//! Tests reading and exporting PDFs from the command line, with Poppler and qpdf as the judges.

mod export;
mod pages;
mod reading;
mod samples;
mod tools;
