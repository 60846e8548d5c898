//! The ways in which opening or drawing the window can fail.

use crate::app::AppError;

/// Why a run of the window ended in failure.
#[derive(Debug, thiserror::Error)]
pub enum RunError {
    #[error(transparent)]
    Platform(#[from] PlatformError),
    #[error(transparent)]
    App(#[from] AppError),
    #[error("signals cannot be caught: {0}")]
    Signals(std::io::Error),
}

#[derive(Debug, thiserror::Error)]
pub enum PlatformError {
    #[error("there is no display to open a window on; without one, try `--run-for 5 --screenshot out.png`")]
    NoDisplay,
    #[error("OpenGL 3.3 is not available: {0}")]
    NoOpenGl(String),
    #[error("Skia cannot draw on the window")]
    NoSurface,
    #[error("the frame could not be read back")]
    NoScreenshot,
    /// SDL failed with this message.
    #[error("{0}")]
    Sdl(String),
}
