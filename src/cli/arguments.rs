//! The command line's arguments. Their doc comments are the text of `--help`.

use std::net::SocketAddr;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::error::ErrorKind;
use clap::{Args, CommandFactory, Parser, Subcommand, ValueEnum, value_parser};
use glam::DVec2;

use super::password::PasswordOption;
use crate::formats::export::{FRAME_RATES, MAX_SIDE, Margins, Options, Output, PageRanges};
use crate::playback::SPEEDS;
use crate::recognition::Model;
use crate::sharing::RelayAddress;
use crate::ui::MIN_WINDOW_SIZE;

const AFTER_HELP: &str = "Boards are saved as you go. In the window, ? lists the keys and Ctrl+K finds a command.\n\
The exit code is 0 for success, 1 for a bad file or a missing display, and 2 for bad arguments.";

/// A whiteboard for people who teach, think and sketch.
#[derive(Debug, Parser)]
#[command(name = "inkfield", version, args_conflicts_with_subcommands = true, after_help = AFTER_HELP)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub window: Window,
}

#[derive(Debug, Args)]
pub struct Window {
    /// A board to open or create, or a file to import [default: the last boards]
    pub file: Option<PathBuf>,
    /// Edit FILE in place, if it is a JSON board or an SVG with a board in it
    #[arg(long, requires = "file")]
    pub edit: bool,
    /// Run this long without idling, print figures as JSON and exit; needs no display
    #[arg(long, value_name = "SECONDS", value_parser = number_in(0.0..=86_400.0))]
    pub run_for: Option<f64>,
    /// With --run-for, save the last frame
    #[arg(long, value_name = "OUT.png", requires = "run_for")]
    pub screenshot: Option<PathBuf>,
    /// Simulation steps a second
    #[arg(long, value_name = "N", default_value_t = 120, value_parser = value_parser!(u32).range(1..=10_000))]
    pub update_hz: u32,
    /// Simulated seconds to a real one
    #[arg(long, value_name = "X", default_value_t = 1.0, value_parser = number_in(0.001..=100.0))]
    pub time_scale: f64,
    /// Wait for the display between frames, where that works
    #[arg(long, value_enum, default_value_t = Switch::On)]
    pub vsync: Switch,
    /// Start with the debug overlay shown
    #[arg(long)]
    pub debug: bool,
    /// The window's size
    #[arg(long, value_name = "WIDTHxHEIGHT", default_value = "1280x800", value_parser = parse_size)]
    pub size: DVec2,
    /// Write the timed input to a log
    #[arg(long, value_name = "LOG")]
    pub record: Option<PathBuf>,
    /// Play a log back, onto FILE or else a scratch board
    #[arg(long, value_name = "LOG")]
    pub replay: Option<PathBuf>,
    #[command(flatten)]
    pub listen: ListenOption,
}

#[derive(Debug, Args)]
pub struct ListenOption {
    /// Where to listen while a board is shared; port 0 picks a free one
    #[arg(long, value_name = "ADDRESS:PORT", default_value = "0.0.0.0:0")]
    pub listen: SocketAddr,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Switch {
    On,
    Off,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum Theme {
    Light,
    Dark,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Say what a board, any importable file or the link of a shared board holds
    Info {
        file: PathBuf,
        /// Print JSON
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        password: PasswordOption,
    },
    /// List the boards of the library, newest first
    List {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Find typed text, the text of PDFs and recorded speech in the library's boards, or in the files given
    Search {
        /// The words that a text must have, in any order and whatever their case and accents
        words: String,
        /// Boards, or any files that Inkfield reads [default: the library]
        #[arg(value_name = "FILE")]
        files: Vec<PathBuf>,
        /// Print JSON
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        password: PasswordOption,
    },
    /// Turn any file that Inkfield reads into the format that OUT's extension names
    Convert(Conversion),
    /// Host a board with no window until it is stopped, and first print its links as JSON
    Share {
        /// A board to open or create
        file: PathBuf,
        #[command(flatten)]
        listen: ListenOption,
        /// Share through this relay, and listen nowhere
        #[arg(long, value_name = "URL", conflicts_with = "listen")]
        relay: Option<RelayAddress>,
    },
    /// Open a shared board in the window
    #[command(mut_arg("file", |file| file.required(true).value_name("LINK").help("The link that the host has given you")))]
    Join(Window),
    /// Verify a board's file
    Check { file: PathBuf },
    /// Time drawing, panning and zooming on this computer, and print the GL renderer and the figures
    Bench {
        /// The sizes of the boards to measure
        #[arg(default_values_t = [1000, 100_000], value_parser = value_parser!(u32).range(1..=2_000_000))]
        strokes: Vec<u32>,
        /// How long each gesture lasts
        #[arg(long, default_value_t = 4.0, value_parser = number_in(0.1..=60.0))]
        seconds: f64,
    },
    /// Show or download the models that recognise speech; INKFIELD_MODELS names their folder
    #[command(subcommand)]
    Models(ModelsCommand),
    /// Print the completions for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the manual page, for man
    Manual,
}

#[derive(Debug, Subcommand)]
pub enum ModelsCommand {
    /// Say which models there are, and whether they are installed
    List {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Download a model from its publisher
    Install {
        #[arg(value_parser = model_parser())]
        model: &'static Model,
    },
}

#[derive(Debug, Args)]
pub struct Conversion {
    /// A board or its JSON, a PDF, an image, a Mermaid diagram, or a file from Excalidraw, tldraw, draw.io, Obsidian, Xournal++ or Rnote, or the link of a shared board; - is standard input
    #[arg(value_name = "IN")]
    pub input: PathBuf,
    /// A picture (.png, .svg, .pdf), a recording or a replay (.mp4, .webm, .gif, .html), captions (.vtt), the text (.md) or a board (.inkfield, .inkfield.svg, .json, .excalidraw, .xopp); - is standard output
    #[arg(value_name = "OUT")]
    pub output: PathBuf,
    /// The format to write, if OUT's extension does not name it
    #[arg(long, value_name = "EXTENSION", value_parser = parse_format)]
    to: Option<Output>,
    /// Fail, and write nothing, if there would be any warning
    #[arg(long)]
    pub strict: bool,
    /// Overwrite OUT if it exists
    #[arg(long)]
    pub force: bool,
    /// Rescue what can be read of a damaged board
    #[arg(long)]
    pub salvage: bool,
    /// The width of a picture or a replay
    #[arg(long, value_name = "PIXELS", value_parser = value_parser!(u32).range(16..=i64::from(MAX_SIDE)))]
    width: Option<u32>,
    /// Pixels to a board unit in a picture
    #[arg(long, value_name = "X", default_value_t = 1.0, conflicts_with = "width", value_parser = number_in(1e-6..=1e6))]
    scale: f64,
    /// Leave out the paper behind a picture
    #[arg(long)]
    transparent: bool,
    /// Put all of the board on one page of a PDF, even if it has frames or pages
    #[arg(long)]
    one_page: bool,
    /// Export only these pages or slides, such as 1-3,7 or 10-
    #[arg(long, value_name = "PAGES")]
    pub pages: Option<PageRanges>,
    /// Export only the frame with this name
    #[arg(long, value_name = "NAME", conflicts_with = "pages")]
    pub frame: Option<String>,
    /// Export this recording, from 1 [default: the last, if the board has any]
    #[arg(long, value_name = "N", conflicts_with_all = ["pages", "frame"], value_parser = value_parser!(u32).range(1..))]
    pub recording: Option<u32>,
    /// Export a replay of the whole board, even if it has recordings
    #[arg(long, conflicts_with = "recording")]
    pub silent_replay: bool,
    /// The colours of a picture
    #[arg(long, value_enum, default_value_t = Theme::Light)]
    theme: Theme,
    /// Whether notes beside a page enlarge it, or are cropped away
    #[arg(long, default_value = "keep", value_parser = margins_parser())]
    margins: Margins,
    /// Write a PDF's ink as annotations, which other PDF readers can edit
    #[arg(long)]
    ink_annotations: bool,
    /// Give a PDF an invisible layer of text, so that its handwriting can be searched
    #[arg(long)]
    searchable: bool,
    /// How many times faster than it was drawn a replay runs
    #[arg(long, value_name = "X", default_value_t = 1.0, value_parser = number_in(*SPEEDS.start()..=10_000.0))]
    speed: f64,
    /// A replay's frames a second
    #[arg(long, value_name = "N", default_value_t = Options::default().fps, value_parser = value_parser!(u32).range(i64::from(*FRAME_RATES.start())..=i64::from(*FRAME_RATES.end())))]
    fps: u32,
    #[command(flatten)]
    pub password: PasswordOption,
}

impl Conversion {
    /// Returns the format to write, or the error about the arguments if they name none.
    pub fn format(&self) -> Result<Output, clap::Error> {
        self.to.or_else(|| Output::named_by(&self.output)).ok_or_else(|| {
            let message = format!(
                "invalid value '{}' for '<OUT>': it must end in one of {}, or --to must name one",
                self.output.display(),
                extensions()
            );
            Arguments::command().error(ErrorKind::ValueValidation, message)
        })
    }

    pub fn options(&self) -> Options {
        let Self {
            width,
            scale,
            transparent,
            one_page,
            margins,
            ink_annotations,
            searchable,
            speed,
            fps,
            ..
        } = *self;
        Options {
            scale,
            width,
            transparent,
            dark: self.theme == Theme::Dark,
            one_page,
            margins,
            ink_annotations,
            searchable,
            speed,
            fps,
        }
    }
}

fn number_in(range: RangeInclusive<f64>) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let number = text.parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| format!("expected a number from {} to {}", range.start(), range.end()))
    }
}

fn margins_parser() -> impl TypedValueParser<Value = Margins> {
    PossibleValuesParser::new(["keep", "crop"])
        .map(|name| if name == "keep" { Margins::Keep } else { Margins::Crop })
}

fn model_parser() -> impl TypedValueParser<Value = &'static Model> {
    PossibleValuesParser::new(Model::ALL.map(|model| model.name)).try_map(|name| {
        Model::ALL.into_iter().find(|model| model.name == name).ok_or("there is no such model")
    })
}

fn parse_size(text: &str) -> Result<DVec2, String> {
    let (width, height) = text.split_once('x').ok_or("expected a size such as 1280x800")?;
    let side = |min: f64, text| number_in(min..=8192.0)(text);
    Ok(DVec2::new(side(MIN_WINDOW_SIZE.x, width)?, side(MIN_WINDOW_SIZE.y, height)?).round())
}

fn parse_format(extension: &str) -> Result<Output, String> {
    let name = Path::new("out").with_added_extension(extension.trim_start_matches('.'));
    Output::named_by(&name).ok_or_else(|| format!("it must be one of {}", extensions()))
}

fn extensions() -> String {
    Output::ALL.map(|(_, extension)| format!(".{extension}")).join(", ")
}
