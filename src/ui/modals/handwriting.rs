//! The offer to download the model that reads handwriting.

use crate::i18n::tr;
use crate::recognition::Model;
use crate::ui::widget::{Visual, Widget};
use crate::ui::{Action, HandwritingModel};

pub const DOWNLOAD_WIDTH: f64 = 168.0;

/// Returns the button that says the model's size and downloads it, unless the model is there.
pub fn download_button(handwriting: HandwritingModel) -> Option<Widget> {
    let text = match handwriting.download {
        _ if handwriting.has_model => return None,
        Some(percent) => format!("{percent}%"),
        None => tr!("handwriting-download", megabytes = Model::HANDWRITING.megabytes()),
    };
    let button = Widget::new(Visual::Button { text, primary: false })
        .on_press("handwriting-download", Action::InstallHandwriting);
    Some(button.enabled(handwriting.download.is_none()))
}
