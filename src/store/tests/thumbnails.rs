//! Thumbnails make a board of photos quick to show, and never change what it holds.

use std::path::Path;
use std::sync::Arc;

use glam::DVec2;
use rusqlite::Connection;

use crate::jobs::Progress;
use crate::media::{self, Asset, Medium};
use crate::model::{Figure, Id, Image, Item, Layers, Scene};
use crate::render::Raster;
use crate::store::{Snapshot, check, open, write_whole};

/// Returns the asset of the only item in the preview, if there is one, and in the board that then loads.
fn opened(path: &Path) -> (Option<Asset>, Asset) {
    let mut previewed = None;
    let (contents, _) = open(path, &Progress::default(), |preview| previewed = preview.scene).unwrap();
    (
        previewed.map(|scene| scene.items()[0].asset().unwrap().clone()),
        contents.items[0].asset().unwrap().clone(),
    )
}

fn painted_small(asset: &Asset) -> Vec<u8> {
    let mut raster = Raster::color((120, 100));
    media::paint(raster.canvas().scale((120.0, 100.0)), asset, 0, u8::MAX, Medium::Pixels).unwrap();
    raster.bytes
}

#[test]
fn a_photo_is_previewed_by_a_thumbnail_with_the_same_pixels_and_a_damaged_one_is_ignored() {
    let mut noise = vec![0; 1200 * 1000 * 4];
    fastrand::Rng::with_seed(1).fill(&mut noise);
    let png = media::encode_png(&noise, [1200, 1000]).unwrap();
    let image = Image { asset: Some(Asset::new(&png)), ..Image::default() };
    let scene =
        Scene::new([Arc::new(Item::new(Id(1), DVec2::ZERO, Figure::Image(image)))], Layers::default());
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("photos.inkfield");
    write_whole(&path, &Snapshot { scene, ..Snapshot::default() }, None, false).unwrap();

    let (previewed, loaded) = opened(&path);
    let previewed = previewed.unwrap();
    assert!(previewed.len() < png.len() / 10);
    assert_eq!(loaded.thumbnail(), Some(&previewed));
    assert!(loaded.bytes().unwrap() == png);
    assert!(painted_small(&previewed) == painted_small(&Asset::new(&png)));

    for damage in ["UPDATE thumbnails SET data = substr(data, 1, 500)", "DROP TABLE thumbnails"] {
        Connection::open(&path).unwrap().execute(damage, []).unwrap();
        let (_, loaded) = opened(&path);
        assert_eq!(loaded.thumbnail(), None);
        assert!(loaded.bytes().unwrap() == png);
        assert_eq!(check(&path).unwrap(), 1);
    }
}
