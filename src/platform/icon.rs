//! The window's icon.

use sdl2::pixels::PixelFormatEnum;
use sdl2::surface::Surface;
use sdl2::video::Window;

use crate::media::{self, Asset, Medium};
use crate::render::Raster;

const SIZE: u16 = 96;

/// Sets the window's icon, for desktops that have no desktop entry to take it from.
pub fn set(window: &mut Window) {
    let mut raster = Raster::color((SIZE.into(), SIZE.into()));
    let drawing = Asset::new(include_bytes!("../../assets/inkfield.svg"));
    let drawn =
        media::paint(raster.canvas().scale((SIZE.into(), SIZE.into())), &drawing, 0, u8::MAX, Medium::Pixels);
    let mut pixels = raster.into_rgba();
    let side = u32::from(SIZE);
    if let (Ok(()), Ok(surface)) =
        (drawn, Surface::from_data(&mut pixels, side, side, 4 * side, PixelFormatEnum::RGBA32))
    {
        window.set_icon(surface);
    }
}
