use sdl2::pixels::PixelFormatEnum;
use sdl2::surface::Surface;
use sdl2::video::Window;

use crate::media::{self, Asset, Medium};
use crate::render::Raster;

const SIDE: u16 = 96;

/// For desktops that have no entry for Inkfield to take its icon from.
pub fn set(window: &mut Window) {
    let (mut raster, drawing) =
        (Raster::color((SIDE.into(), SIDE.into())), Asset::new(include_bytes!("../../assets/inkfield.svg")));
    let drawn =
        media::paint(raster.canvas().scale((SIDE.into(), SIDE.into())), &drawing, 0, u8::MAX, Medium::Pixels);
    let (mut pixels, side) = (raster.into_rgba(), u32::from(SIDE));
    if let (Ok(()), Ok(surface)) =
        (drawn, Surface::from_data(&mut pixels, side, side, 4 * side, PixelFormatEnum::RGBA32))
    {
        window.set_icon(surface);
    }
}
