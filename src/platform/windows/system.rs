//! The console and the desktop's preferences.

use std::ptr::null_mut;

use windows_sys::Win32::System::Console::{ATTACH_PARENT_PROCESS, AttachConsole};
use windows_sys::Win32::System::Registry::{HKEY_CURRENT_USER, RRF_RT_REG_DWORD, RegGetValueW};
use windows_sys::Win32::UI::Accessibility::{HCF_HIGHCONTRASTON, HIGHCONTRASTW};
use windows_sys::Win32::UI::WindowsAndMessaging::{
    SPI_GETCLIENTAREAANIMATION, SPI_GETHIGHCONTRAST, SystemParametersInfoW,
};
use windows_sys::core::w;

use crate::app::DesktopPreferences;

/// Lets commands print in the terminal that started them. The program has no console of its own.
pub fn attach_console() {
    // SAFETY: takes no pointers. It fails harmlessly if there is no terminal, and leaves redirected output alone.
    unsafe { AttachConsole(ATTACH_PARENT_PROCESS) };
}

pub fn preferences() -> DesktopPreferences {
    let mut is_light = 1u32;
    let mut size = size_of_val(&is_light) as u32;
    let mut animates = 1i32;
    let mut contrast = HIGHCONTRASTW { cbSize: size_of::<HIGHCONTRASTW>() as u32, ..Default::default() };
    // SAFETY: each call writes a value of the type that it is given, or leaves it as it is.
    unsafe {
        let key = w!(r"Software\Microsoft\Windows\CurrentVersion\Themes\Personalize");
        RegGetValueW(
            HKEY_CURRENT_USER,
            key,
            w!("AppsUseLightTheme"),
            RRF_RT_REG_DWORD,
            null_mut(),
            (&raw mut is_light).cast(),
            &raw mut size,
        );
        SystemParametersInfoW(SPI_GETCLIENTAREAANIMATION, 0, (&raw mut animates).cast(), 0);
        SystemParametersInfoW(SPI_GETHIGHCONTRAST, contrast.cbSize, (&raw mut contrast).cast(), 0);
    }
    DesktopPreferences {
        is_dark: is_light == 0,
        high_contrast: contrast.dwFlags & HCF_HIGHCONTRASTON != 0,
        reduced_motion: animates == 0,
    }
}
