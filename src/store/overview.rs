//! A picture of a large board as it was last seen, to show while its items load. It is disposable:
//! one that is stale or unreadable is ignored.

use std::io::{Read, Write};

use flate2::Compression;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;
use rusqlite::{Connection, params};

use super::error::Result;

const MAX_TILES: u32 = 400;
const MAX_TILE_BYTES: u64 = 1 << 19;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Overview {
    /// A name for the theme and paper that it was drawn with.
    pub look: String,
    pub tiles: Vec<OverviewTile>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct OverviewTile {
    pub zoom: f64,
    pub place: [i64; 2],
    pub pixels: Vec<u8>,
}

impl Overview {
    pub(super) fn write(&self, connection: &Connection) -> Result<()> {
        connection.execute("DELETE FROM overview", [])?;
        let mut insert =
            connection.prepare("INSERT INTO overview SELECT revision, ?, ?, ?, ?, ? FROM board")?;
        for OverviewTile { zoom, place: [x, y], pixels } in &self.tiles {
            let mut packed = DeflateEncoder::new(Vec::new(), Compression::fast());
            packed.write_all(pixels)?;
            insert.execute(params![self.look, zoom, x, y, packed.finish()?])?;
        }
        Ok(())
    }

    pub(super) fn read(connection: &Connection) -> Result<Self> {
        let mut select = connection
            .prepare("SELECT look, zoom, x, y, pixels FROM overview JOIN board USING (revision) LIMIT ?")?;
        let mut rows = select.query([MAX_TILES])?;
        let mut overview = Self::default();
        while let Some(row) = rows.next()? {
            let mut pixels = Vec::new();
            DeflateDecoder::new(row.get_ref(4)?.as_blob()?).take(MAX_TILE_BYTES).read_to_end(&mut pixels)?;
            overview.look = row.get(0)?;
            overview.tiles.push(OverviewTile {
                zoom: row.get(1)?,
                place: [row.get(2)?, row.get(3)?],
                pixels,
            });
        }
        Ok(overview)
    }
}
