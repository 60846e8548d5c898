//! The ways in which reading and writing files can fail. Each message is complete, with its cause.

use std::io;

use zip::result::ZipError;

use crate::ink::MAX_POINTS;
use crate::lesson::LessonError;
use crate::media::MediaError;
use crate::model::InvalidItem;
use crate::model::graph_layout::LayoutError;
use crate::store::StoreError;

/// Why a file cannot be read as a board.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error("it was cancelled")]
    Cancelled,
    #[error("it is a folder")]
    Folder,
    #[error("it is not an ordinary file")]
    SpecialFile,
    #[error("it is empty")]
    Empty,
    #[error("it is cut short")]
    Truncated,
    #[error("it is not a PDF, an image, or a file of Inkfield or of another program that Inkfield reads")]
    UnknownFormat,
    /// The file has a board's extension, but its content is in no known format.
    #[error("it is not an Inkfield board")]
    NotABoard,
    #[error("it is neither an image nor a PDF")]
    NotMedia,
    #[error("it is not a PDF")]
    NotPdf,
    #[error("it is a zip file that is damaged or cut short: {0}")]
    DamagedZip(ZipError),
    #[error("it is cut short, at line {line}")]
    TruncatedJson { line: usize },
    #[error("its JSON is not valid: {0}")]
    InvalidJson(serde_json::Error),
    #[error(
        "it is JSON, but not an Inkfield board, nor Excalidraw's, tldraw's, Rnote's or a canvas: it has no \"inkfield\" field"
    )]
    UnknownJson,
    #[error("its JSON is version {found}, and this Inkfield reads version {supported}")]
    JsonVersion { found: f64, supported: u32 },
    #[error("it has merge conflict markers, from line {line}")]
    MergeConflict { line: usize },
    #[error("only a JSON board, or an SVG with a board in it, can be edited in place")]
    NotEditable,
    #[error("it has two boards in it")]
    TwoBoards,
    #[error("it is cut short, or has an opening tag twice, as a merge that kept both sides may leave it")]
    UnclosedElement,
    #[error("the board in it cannot be read: {0}")]
    EmbeddedBoard(Box<ReadError>),
    #[error("it has no \"items\" list")]
    NoItemList,
    #[error("its XML is not valid: {0}")]
    InvalidXml(quick_xml::Error),
    #[error("it is XML, but not a Xournal++ or draw.io file")]
    UnknownXml,
    #[error("it is a Xournal++ file with no page")]
    NoPages,
    #[error("it holds no drawing that Rnote 0.5 or later wrote")]
    RnoteVersion,
    #[error("it is an Rnote file with no list of strokes")]
    NoStrokeList,
    #[error("it is an image that cannot be decoded: {0}")]
    UndecodableImage(MediaError),
    /// Neither an image nor the scene that is embedded in it can be read.
    #[error("the drawing in it cannot be read: {0}")]
    EmbeddedScene(Box<ReadError>),
    /// The encoding that wraps an embedded scene is broken.
    #[error("it is damaged or cut short")]
    DamagedPayload,
    #[error("it is not an Excalidraw library")]
    NotALibrary,
    #[error("it has no drawing in it")]
    NoDrawing,
    #[error(transparent)]
    Mermaid(#[from] MermaidError),
    #[error(transparent)]
    Limit(#[from] LimitError),
    #[error(transparent)]
    Media(#[from] MediaError),
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Io(io::Error),
}

impl From<io::Error> for ReadError {
    fn from(error: io::Error) -> Self {
        LimitError::inside(&error).map_or(Self::Io(error), Self::Limit)
    }
}

/// Why a Mermaid diagram cannot be drawn.
#[derive(Debug, thiserror::Error)]
pub enum MermaidError {
    #[error("line {line} is not Mermaid that Inkfield understands: {message:.200}")]
    Syntax { line: usize, message: String },
    #[error(
        "line {line} says \"{kind:.40}\", and Inkfield reads only flowcharts and sequence, class, state and entity diagrams"
    )]
    UnsupportedKind { line: usize, kind: String },
    #[error("its Mermaid is not valid: {0:.200}")]
    Invalid(String),
    #[error("it has no boxes")]
    Empty,
    #[error("it has more than {} kB of Mermaid", max_bytes / 1000)]
    TooLong { max_bytes: usize },
    #[error(transparent)]
    Layout(#[from] LayoutError),
}

/// A limit that a file exceeds. It refuses the whole file, whereas damage only ends the reading early.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LimitError {
    #[error("it inflates past {} MB, the limit for a file of its size", max_bytes >> 20)]
    InflatedSize { max_bytes: u64 },
    #[error("it has more than {max_pages} pages")]
    Pages { max_pages: usize },
    #[error("its XML is nested more than {max_depth} deep")]
    XmlDepth { max_depth: usize },
    #[error("its groups and containers are nested more than {max_depth} deep")]
    GroupDepth { max_depth: usize },
    #[error("it is larger than {} MiB, the limit for a file of its kind", max_bytes >> 20)]
    TextSize { max_bytes: u64 },
    #[error("one of its elements is larger than {} MiB", max_bytes >> 20)]
    ElementSize { max_bytes: u64 },
}

impl LimitError {
    /// Returns the limit that a stream reported as an I/O error, if that is what `error` is.
    pub(super) fn inside(error: &io::Error) -> Option<Self> {
        error.get_ref()?.downcast_ref().copied()
    }
}

/// Why one item of a file is skipped. Each message completes "skipped an item with".
#[derive(Debug, thiserror::Error)]
pub enum ItemError {
    /// The item lacks the part that is named, such as its "points" or its "position".
    #[error("no {0}")]
    Missing(&'static str),
    #[error("a bad field: {0:.120}")]
    BadField(String),
    #[error("JSON that cannot be read")]
    InvalidJson,
    #[error("the type \"{0:.40}\", which is not supported")]
    UnsupportedType(String),
    #[error("a kind that is not supported")]
    UnsupportedKind,
    #[error("a kind of shape that is not supported")]
    UnsupportedShape,
    #[error("a kind of segment that is not supported")]
    UnsupportedSegment,
    #[error("fewer than two points")]
    TooFewPoints,
    #[error("more than {MAX_POINTS} points")]
    TooManyPoints,
    #[error("a point that is not two numbers")]
    BadPoint,
    #[error("a point that lacks x or y")]
    IncompletePoint,
    #[error("a coordinate that is not a number")]
    BadCoordinate,
    #[error("an impossible time")]
    BadTime,
    #[error(transparent)]
    Invalid(#[from] InvalidItem),
}

impl ItemError {
    /// Checks that a stroke may have `count` points.
    pub fn check_point_count(count: usize) -> Result<(), Self> {
        match count {
            0 => Err(Self::Missing("points")),
            1..=MAX_POINTS => Ok(()),
            _ => Err(Self::TooManyPoints),
        }
    }
}

/// Why a board cannot be exported.
#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    #[error("it was cancelled")]
    Cancelled,
    #[error("the board is empty, so there is nothing to draw")]
    EmptyBoard,
    #[error("there is no page {page}: the board has only {count}")]
    NoSuchPage { page: usize, count: usize },
    #[error("the board has no pages or frames to choose from")]
    NoPages,
    #[error("it would take more than {max_sheets} sheets of paper")]
    TooManySheets { max_sheets: usize },
    #[error("{}", .0.join("; "))]
    Warnings(Vec<String>),
    #[error("the board cannot be embedded: {0}")]
    Embedding(Box<ReadError>),
    #[error("it could not be opened again: {0}")]
    Unreadable(LimitError),
    #[error("the replay would last {hours:.1} hours, and the limit is {max_hours}; raise its speed")]
    ReplayTooLong { hours: f64, max_hours: f64 },
    #[error(
        "a video needs ffmpeg, which is not installed: {HOW_TO_GET_FFMPEG}. A GIF or a web page needs nothing"
    )]
    FfmpegMissing,
    #[error("this ffmpeg has no VP9 or VP8 encoder, which a WebM needs")]
    NoWebmEncoder,
    #[error("the board has no recordings")]
    NoRecording,
    #[error("the recording has no captions yet")]
    NoCaptions,
    #[error("the recording cannot be played: {0}")]
    Lesson(LessonError),
    #[error("ffmpeg cannot be started: {0}")]
    FfmpegNotStarted(io::Error),
    /// Holds the first line that ffmpeg printed, or else its exit status.
    #[error("ffmpeg failed: {0}")]
    FfmpegFailed(String),
    #[error("the PDF that it was written on cannot be copied: {0}")]
    PdfCopy(PdfCopyError),
    #[error("{0}")]
    Gif(gif::EncodingError),
    #[error("{0}")]
    Zip(ZipError),
    #[error(transparent)]
    Media(#[from] MediaError),
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Io(#[from] io::Error),
}

// This is written out because `#[from]` would also report the message a second time, as a source.
impl From<gif::EncodingError> for ExportError {
    fn from(error: gif::EncodingError) -> Self {
        Self::Gif(error)
    }
}

impl From<PdfCopyError> for ExportError {
    fn from(error: PdfCopyError) -> Self {
        Self::PdfCopy(error)
    }
}

impl From<ZipError> for ExportError {
    fn from(error: ZipError) -> Self {
        match error {
            ZipError::Io(cause) => Self::Io(cause),
            other => Self::Zip(other),
        }
    }
}

/// Why the pages of an imported PDF cannot be copied into an exported one.
#[derive(Debug, thiserror::Error)]
pub enum PdfCopyError {
    #[error("a page is missing")]
    MissingPage,
    #[error("{0}")]
    Edit(lopdf::Error),
    #[error(transparent)]
    Media(#[from] MediaError),
}

impl From<lopdf::Error> for PdfCopyError {
    fn from(error: lopdf::Error) -> Self {
        Self::Edit(error)
    }
}

const HOW_TO_GET_FFMPEG: &str = if cfg!(windows) {
    "run \"winget install ffmpeg\" in a terminal"
} else if cfg!(target_os = "macos") {
    "run \"brew install ffmpeg\" in a terminal"
} else {
    "install your system's ffmpeg package, as with \"sudo apt install ffmpeg\""
};
