//! The tables of a board's file, and the numbers that identify its format.

/// These four bytes spell "Inkf".
pub const APPLICATION_ID: i32 = 0x496e_6b66;
pub const FORMAT_VERSION: i32 = 2;

/// The columns that describe an item, the same in `items` and `draft`.
macro_rules! item_columns {
    () => {
        "id, layer, groups, order_key, seed, created, locked, placement, \
         min_x, min_y, max_x, max_y, kind, properties, data, blob, checksum"
    };
}
pub(super) use item_columns;

pub const ITEM_COLUMN_COUNT: usize = 17;

/// `board` comes first, because `wal` looks for the revision on the file's second page.
pub fn tables() -> String {
    let item = "id BLOB NOT NULL, layer BLOB NOT NULL, groups BLOB NOT NULL, order_key TEXT NOT NULL,
        seed INTEGER NOT NULL, created INTEGER NOT NULL, locked INTEGER NOT NULL, placement BLOB NOT NULL,
        min_x REAL NOT NULL, min_y REAL NOT NULL, max_x REAL NOT NULL, max_y REAL NOT NULL,
        kind TEXT NOT NULL, properties TEXT NOT NULL, data BLOB, blob BLOB, checksum INTEGER NOT NULL";
    format!(
        "PRAGMA application_id = {APPLICATION_ID};
        PRAGMA user_version = {FORMAT_VERSION};
        CREATE TABLE board (revision INTEGER NOT NULL, item_count INTEGER NOT NULL,
            back INTEGER NOT NULL, front INTEGER NOT NULL,
            first_entry INTEGER NOT NULL, next_entry INTEGER NOT NULL, undo INTEGER, redo INTEGER,
            alone_since INTEGER NOT NULL, is_partial INTEGER NOT NULL, view TEXT, layers TEXT NOT NULL);
        CREATE TABLE items ({item});
        CREATE TABLE blobs (id BLOB PRIMARY KEY NOT NULL, checksum INTEGER NOT NULL, data BLOB NOT NULL);
        CREATE TABLE log (number INTEGER PRIMARY KEY, time INTEGER NOT NULL, origin INTEGER NOT NULL,
            cause TEXT NOT NULL, below INTEGER, blobs BLOB NOT NULL, delta BLOB NOT NULL, data BLOB NOT NULL,
            checksum INTEGER NOT NULL);
        CREATE TABLE draft ({item}, first_point INTEGER NOT NULL);
        CREATE TABLE overview (revision INTEGER NOT NULL, look TEXT NOT NULL, zoom REAL NOT NULL,
            x INTEGER NOT NULL, y INTEGER NOT NULL, pixels BLOB NOT NULL);"
    )
}

/// The index is created after a new file's rows are in, which is far quicker than keeping it up to date.
pub const INDEXES: &str = "CREATE UNIQUE INDEX items_by_id ON items (id)";
