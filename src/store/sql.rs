//! What reading and writing every table has in common.

use rusqlite::types::ValueRef;
use rusqlite::{Connection, Row};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::error::{Damage, Result};

/// Returns a row's checksum. SQLite notices damage to its own structure, but not to the values inside a row.
pub fn checksum(values: &[ValueRef]) -> i64 {
    let chained = values.iter().fold(0, |seed, value| match value {
        ValueRef::Null => xxh3_64_with_seed(&[], seed),
        ValueRef::Integer(whole) => xxh3_64_with_seed(&whole.to_le_bytes(), seed),
        // SQLite stores -0 as 0, which adding 0 imitates.
        ValueRef::Real(real) => xxh3_64_with_seed(&(real + 0.0).to_le_bytes(), seed),
        ValueRef::Text(bytes) | ValueRef::Blob(bytes) => xxh3_64_with_seed(bytes, seed),
    });
    chained as i64
}

/// Returns the first `N` values of a row, or `None` if the last is not the checksum of the others.
pub fn checked_values<'a, const N: usize>(row: &'a Row) -> Result<Option<[ValueRef<'a>; N]>> {
    let mut values = [ValueRef::Null; N];
    for (column, value) in values.iter_mut().enumerate() {
        *value = row.get_ref(column)?;
    }
    Ok((values[N - 1].as_i64()? == checksum(&values[..N - 1])).then_some(values))
}

/// Runs one of SQLite's own checks, such as `quick_check`.
pub fn run_check(connection: &Connection, check: &str) -> Result<()> {
    let verdict: String = connection.query_row(&format!("PRAGMA {check}"), [], |row| row.get(0))?;
    match verdict.lines().find(|line| !line.starts_with('*')).unwrap_or_default() {
        "ok" => Ok(()),
        cause => Err(Damage::malformed(cause).into()),
    }
}

pub fn each_row(
    connection: &Connection,
    query: &str,
    mut visit: impl FnMut(&Row) -> Result<()>,
) -> Result<()> {
    let mut statement = connection.prepare(query)?;
    let mut rows = statement.query([])?;
    while let Some(row) = rows.next()? {
        visit(row)?;
    }
    Ok(())
}

/// Visits every row that can be reached, and returns whether any could not be, or was bad.
pub fn scan_past_damage(
    connection: &Connection,
    table: &str,
    columns: &str,
    last_row: i64,
    mut visit: impl FnMut(&Row) -> Result<()>,
) -> Result<bool> {
    let mut statement =
        connection.prepare(&format!("SELECT {columns}, rowid FROM {table} WHERE rowid > ?"))?;
    let rowid_column = statement.column_count() - 1;
    let mut after = 0i64;
    let mut faults = false;
    for _ in 0..=last_row {
        let mut rows = statement.query([after])?;
        loop {
            match rows.next() {
                Ok(None) => return Ok(faults),
                Ok(Some(row)) if visit(row).is_ok() => after = after.max(row.get(rowid_column)?),
                Ok(Some(_)) => faults = true,
                Err(_) => break,
            }
        }
        after = after.saturating_add(1);
        faults = true;
    }
    Ok(true)
}
