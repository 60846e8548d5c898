//! The tables of a board's file, and the numbers that identify its format.

/// These four bytes spell "Inkf".
pub const APPLICATION_ID: i32 = 0x496e_6b66;
pub const FORMAT_VERSION: i32 = 1;

/// The columns that describe an item, the same in `items`, `step_items` and `draft`.
macro_rules! item_columns {
    () => {
        "id, layer, parent, groups, position, created, locked, placement, \
         min_x, min_y, max_x, max_y, kind, properties, blob, checksum"
    };
}
pub(super) use item_columns;

pub const ITEM_COLUMN_COUNT: usize = 16;

pub fn tables() -> String {
    let item = "id BLOB NOT NULL, layer BLOB NOT NULL, parent BLOB, groups BLOB NOT NULL,
        position REAL NOT NULL, created INTEGER NOT NULL, locked INTEGER NOT NULL, placement BLOB NOT NULL,
        min_x REAL NOT NULL, min_y REAL NOT NULL, max_x REAL NOT NULL, max_y REAL NOT NULL,
        kind TEXT NOT NULL, properties TEXT NOT NULL, blob BLOB, checksum INTEGER NOT NULL";
    format!(
        "PRAGMA application_id = {APPLICATION_ID};
        PRAGMA user_version = {FORMAT_VERSION};
        CREATE TABLE board (revision INTEGER NOT NULL, layers TEXT NOT NULL, cursor INTEGER NOT NULL, view TEXT);
        CREATE TABLE items ({item});
        CREATE TABLE blobs (id BLOB NOT NULL, data BLOB NOT NULL);
        CREATE TABLE steps (step INTEGER PRIMARY KEY, layers TEXT);
        CREATE TABLE step_items ({item}, step INTEGER NOT NULL, added INTEGER NOT NULL);
        CREATE TABLE draft ({item}, first_point INTEGER NOT NULL);
        CREATE TABLE overview (revision INTEGER NOT NULL, look TEXT NOT NULL, zoom REAL NOT NULL,
            x INTEGER NOT NULL, y INTEGER NOT NULL, pixels BLOB NOT NULL);"
    )
}

/// The indexes are created after a new file's rows are in, which is far quicker than keeping them up to date.
pub const INDEXES: &str = "CREATE UNIQUE INDEX items_by_id ON items (id);
    CREATE UNIQUE INDEX blobs_by_id ON blobs (id);
    CREATE INDEX step_items_by_step ON step_items (step);";
