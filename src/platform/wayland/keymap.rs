//! Finds what a key types in the user's layout, with libxkbcommon, which SDL needs on Wayland too.

use std::ffi::CStr;
use std::fs::File;
use std::os::unix::fs::FileExt;
use std::ptr::NonNull;

use xkbcommon_dl::{
    XkbCommon, xkb_context_flags, xkb_keymap_compile_flags, xkb_keymap_format, xkb_state, xkbcommon_option,
};

/// XKB's key codes are this much higher than the kernel's.
const KEYCODE_OFFSET: u32 = 8;

pub struct Keymap {
    library: &'static XkbCommon,
    state: NonNull<xkb_state>,
}

// SAFETY: nothing else refers to the state, its keymap or its context, and libxkbcommon ties none to a thread.
unsafe impl Send for Keymap {}

impl Keymap {
    pub fn load(file: &File, size: u32) -> Option<Self> {
        let library = xkbcommon_option()?;
        let mut text = vec![0; size as usize + 1];
        file.read_exact_at(&mut text[..size as usize], 0).ok()?;
        let text = CStr::from_bytes_until_nul(&text).ok()?;
        // SAFETY: the text is terminated, and each pointer is checked before it is used. The state keeps its own
        // references to the other two.
        let state = unsafe {
            let context =
                NonNull::new((library.xkb_context_new)(xkb_context_flags::XKB_CONTEXT_NO_FLAGS))?.as_ptr();
            let keymap = (library.xkb_keymap_new_from_string)(
                context,
                text.as_ptr(),
                xkb_keymap_format::XKB_KEYMAP_FORMAT_TEXT_V1,
                xkb_keymap_compile_flags::XKB_KEYMAP_COMPILE_NO_FLAGS,
            );
            (library.xkb_context_unref)(context);
            let state = (library.xkb_state_new)(NonNull::new(keymap)?.as_ptr());
            (library.xkb_keymap_unref)(keymap);
            state
        };
        Some(Self { library, state: NonNull::new(state)? })
    }

    pub fn set_modifiers(&mut self, modifiers: u32, group: u32) {
        // SAFETY: the state is alive.
        unsafe { (self.library.xkb_state_update_mask)(self.state.as_ptr(), modifiers, 0, 0, 0, 0, group) };
    }

    /// Returns a key's keysym as a character, which is right for ASCII.
    pub fn typed(&self, key: u32) -> Option<char> {
        // SAFETY: the state is alive, and an unknown key has no keysym.
        char::from_u32(unsafe {
            (self.library.xkb_state_key_get_one_sym)(self.state.as_ptr(), key + KEYCODE_OFFSET)
        })
    }
}

impl Drop for Keymap {
    fn drop(&mut self) {
        // SAFETY: this gives up the only reference.
        unsafe { (self.library.xkb_state_unref)(self.state.as_ptr()) };
    }
}
