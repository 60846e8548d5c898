### The words of Inkfield's window, apart from the causes of errors. A widget's id is often also the id
### of its text or tooltip.

window-title = { $name } – Inkfield

## Names that are given to boards, layers and frames

name-untitled = Untitled
name-scratch = Scratch board
name-copy = { $name } copy
name-kept = { $name } (kept)
name-recovered = { $name } (recovered)
name-drawn-while-loading = { $name } (drawn while opening)
name-rescued = { $name } (rescued)
name-layer = Layer { $number }
name-frame = Frame { $number }

## Commands, by their names in the registry

command-select = Select
command-lasso = Lasso
command-hand = Hand
command-pdf_text = Select PDF text
command-pen = Pen
command-fineliner = Fineliner
command-highlighter = Highlighter
command-eraser = Eraser
command-insert_space = Insert space
command-rectangle = Rectangle
command-ellipse = Ellipse
command-diamond = Diamond
command-triangle = Triangle
command-cylinder = Cylinder
command-cloud = Cloud
command-hexagon = Hexagon
command-parallelogram = Parallelogram
command-document = Document
command-person = Person
command-queue = Queue
command-shape_library = Shape library
command-arrow = Arrow
command-line = Line or polygon
command-text = Text
command-note = Sticky note
command-formula = Formula
command-table = Table
command-code = Code
command-frame = Frame
command-laser = Laser
command-plot = Plot
command-angle_mark = Mark an angle
command-equal_mark = Mark equal sides
command-ruler = Ruler
command-set_square = Set square
command-protractor = Protractor
command-compass = Compass
command-measure_in_centimetres = Measure in centimetres
command-measure_in_inches = Measure in inches
command-measure_in_squares = Measure in squares of the paper
command-audience = Audience window
command-freeze_audience = Freeze the audience's view
command-blank_audience = Blank the audience's view
command-timer = Timer
command-spotlight = Spotlight
command-curtain = Curtain
command-lock_tool = Keep tool after use
command-preset_1 = Pen preset 1
command-preset_2 = Pen preset 2
command-preset_3 = Pen preset 3
command-preset_4 = Pen preset 4
command-preset_5 = Pen preset 5
command-preset_6 = Pen preset 6
command-preset_7 = Pen preset 7
command-preset_8 = Pen preset 8
command-preset_9 = Pen preset 9
command-undo = Undo
command-redo = Redo
command-cancel = Cancel or deselect
command-cut = Cut
command-copy = Copy
command-paste = Paste
command-paste_plain = Paste as plain text
command-copy_as_png = Copy as PNG
command-copy_as_svg = Copy as SVG
command-save_shape = Add to the shape library…
command-import_shapes = Import an Excalidraw library…
command-copy_style = Copy style
command-paste_style = Paste style
command-select_all = Select all
command-edit = Edit text or crop image
command-link = Link…
command-open_link = Open link
command-copy_link = Copy link to this item
command-bold = Bold
command-italic = Italic
command-underline = Underline
command-strikethrough = Strikethrough
command-inline_code = Inline code
command-heading_1 = Heading 1
command-heading_2 = Heading 2
command-heading_3 = Heading 3
command-bulleted_list = Bulleted list
command-numbered_list = Numbered list
command-code_block = Code block
command-language = Code language…
command-font = Font…
command-insert_row_above = Insert row above
command-insert_row_below = Insert row below
command-move_row_up = Move row up
command-move_row_down = Move row down
command-delete_row = Delete row
command-insert_column_left = Insert column left
command-insert_column_right = Insert column right
command-move_column_left = Move column left
command-move_column_right = Move column right
command-delete_column = Delete column
command-header_row = Header row
command-duplicate = Duplicate
command-delete = Delete
command-group = Group
command-ungroup = Ungroup
command-lock = Lock
command-unlock = Unlock
command-unlock_all = Unlock all
command-to_front = Bring to front
command-forward = Bring forward
command-backward = Send backward
command-to_back = Send to back
command-flip_horizontal = Flip horizontally
command-flip_vertical = Flip vertically
command-align_left = Align left
command-align_centre = Align centres
command-align_right = Align right
command-align_top = Align top
command-align_middle = Align middles
command-align_bottom = Align bottom
command-distribute_horizontal = Distribute horizontally
command-distribute_vertical = Distribute vertically
command-tidy = Tidy the diagram
command-next_box_left = Next box to the left
command-next_box_right = Next box to the right
command-next_box_up = Next box above
command-next_box_down = Next box below
command-nudge_left = Nudge left
command-nudge_right = Nudge right
command-nudge_up = Nudge up
command-nudge_down = Nudge down
command-nudge_far_left = Nudge far left
command-nudge_far_right = Nudge far right
command-nudge_far_up = Nudge far up
command-nudge_far_down = Nudge far down
command-branch_left = Connected copy to the left
command-branch_right = Connected copy to the right
command-branch_up = Connected copy above
command-branch_down = Connected copy below
command-previous_page = Previous page
command-next_page = Next page
command-go_to_page = Go to page…
command-add_page = Add a page
command-add_a4_page = Add an A4 page
command-add_letter_page = Add a Letter page
command-add_wide_page = Add a 16:9 page
command-plain_page = Make this page plain
command-ruled_page = Make this page ruled
command-squared_page = Make this page squared
command-delete_page = Delete this page
command-new_page = Insert a blank page…
command-insert_pdf = Insert a PDF…
command-duplicate_page = Duplicate this page
command-rotate_page_left = Rotate this page left
command-rotate_page_right = Rotate this page right
command-move_page_up = Move this page up
command-move_page_down = Move this page down
command-highlight_pdf_text = Highlight PDF text
command-underline_pdf_text = Underline PDF text
command-strike_pdf_text = Strike through PDF text
command-sidebar = Page sidebar
command-fit_width = Fit width
command-dark_pages = Dark pages
command-print = Print…
command-pages = Pages
command-present = Present
command-slides = Slide order…
command-replay = Replay
command-find = Find text
command-zoom_in = Zoom in
command-zoom_out = Zoom out
command-actual_size = Zoom to 100%
command-fit_all = Zoom to fit all
command-fit_selection = Zoom to selection
command-full_screen = Full screen
command-toggle_theme = Light or dark theme
command-paper = Paper and background…
command-plain_paper = Plain paper
command-dotted_paper = Dotted paper
command-squared_paper = Squared paper
command-ruled_paper = Ruled paper
command-snap_to_grid = Snap to grid
command-hide_panels = Hide or show panels
command-layers = Layers
command-menu = Main menu
command-context_menu = Context menu
command-palette = Find a command
command-settings = Settings
command-help = Help
command-new = New board
command-open = Open…
command-library = Library
command-recent = Recent boards
command-search_boards = Search all boards
command-new_from_template = New board from a template…
command-save_as_template = Save as a template…
command-next_tab = Next tab
command-previous_tab = Previous tab
command-move_tab_right = Move tab right
command-move_tab_left = Move tab left
command-close_tab = Close tab
command-name = Name this board…
command-save_copy = Save a copy without history…
command-history = History
command-clear_history = Clear history…
command-insert_image = Insert an image…
command-export = Export…
command-quit = Quit
command-debug_overlay = Debug overlay
command-pause = Pause or resume
command-step = Run one step
command-slow_motion = Slow motion

## Buttons

button-ok = OK
button-cancel = Cancel
button-close = Close
button-done = Done
button-open = Open
button-save = Save
button-replace = Replace
button-save-elsewhere = Save elsewhere…
button-edit-copy = Edit a copy…
button-resume = Resume
button-change = Change
button-quit-now = Quit now
button-stay = Don’t quit
button-open-earlier = Open that board
button-start-afresh = Start over
button-open-mine = Open my version

## The bars

status-saved = Saved
status-saving = Saving…
status-failing = Not saved
status-view-only = View only
status-scratch = Temporary
more-tools = More tools
tab-close = Close { $name }
tabs-all = All tabs
preset-tooltip =
    { $command }
    Hold to store the current pen here
show-panels = Show the panels
back-to-content = Back to content
welcome-title = Welcome to Inkfield
welcome-text = Draw anywhere to begin. Everything is saved as you go.
welcome-open = Open a PDF, notes or a diagram
hint-draw = Draw anywhere
hint-saved = Everything is saved as you go
hint-keys = Hold Space and drag to pan  ·  { $help } for help

## Menus, the palette and find

menu-back = Back
menu-pages = Pages and slides
menu-this-page = This page
menu-templates = Templates
menu-edit = Edit
menu-view = View
menu-shapes = More shapes
menu-geometry = Geometry
menu-teach = Teach
menu-arrange = Arrange
palette-query = Type a command
palette-no-match = No matching commands
find-query = Find text
find-reading = Reading…
find-no-match = No match
find-position = { $number } of { $count }
find-previous = Previous match
find-next = Next match

## The library

library-title = Library
library-all = All
library-pins = Pinned
library-folders = Folders
library-search = Search
library-templates = Templates
library-filter-hint = Filter by name or date
library-search-hint = Search the text of all boards
library-template-hint = Filter by name
library-by-date = Newest first
library-by-name = By name
library-new-folder = New folder
# These two are strftime formats: the date on a card, and the forms of it that the filter knows.
library-date = %a %-d %b %Y, %H:%M
library-date-keywords = %A %-d %B %Y-%m-%d
library-open = Open
library-damaged = Damaged
library-count = { $count ->
        [one] 1 board
       *[other] { $count } boards
    }
library-results = { $count ->
        [one] 1 result
       *[other] { $count } results
    }
library-first-results = The first { $count } results
library-reading = { $count ->
        [one] One board is still being read
       *[other] { $count } boards are still being read
    }
library-empty = Boards that you draw on or open will be here.
library-empty-folder = This folder has no boards.
library-no-pins = Pin a board from its menu, and it stays at the top.
library-no-match = No board has that in its name or date.
library-search-inside = Search inside the boards
library-search-advice = Finds names, text, PDFs, speech and handwriting.
library-template-advice = Choose one to start a new board. “Templates” in the main menu saves any board as one.
library-menu = More
library-pin = Pin
library-unpin = Unpin
library-rename = Rename…
library-move = Move to…
library-show = Show in the file manager
library-trash = Move to the trash
library-edit-template = Edit this template
library-unlist = Remove from the library
library-rename-title = Rename “{ $name }”
library-move-title = Move “{ $name }” to
library-template-title = Save as a template
library-renamed = Renamed “{ $name }” to “{ $to }”
library-moved = Moved “{ $name }” to “{ $to }”
library-duplicated = Made “{ $name }”
library-trashed = Moved “{ $name }” to the trash
library-restored = Restored “{ $name }”
library-folder-made = Made the folder “{ $name }”
library-folder-removed = Removed the folder “{ $name }”
library-pinned = Pinned “{ $name }”
library-unpinned = Unpinned “{ $name }”
library-listed = “{ $name }” is in the library again
library-unlisted = Removed “{ $name }” from the library. Its files stay where they are.
library-failed = “{ $name }”: { $cause }
template-lined = Lined
template-music = Music
template-isometric = Isometric
template-a4 = A4 pages
template-letter = Letter pages
template-slides = 16:9 slides
template-has-pages = Add pages as you go
template-is-endless = Infinite canvas

## The shape library

shapes-query = Find a shape
shapes-name-title = Add to the shape library

## Paper

paper-title = Paper
paper-background = Background
background-theme = Match the theme
background-white = White
background-cream = Cream
background-grey = Grey
background-blue = Pale blue
background-green = Chalkboard green
background-navy = Navy
background-black = Black

## The style panel

style-color = Colour
style-stroke = Stroke
style-note = Note
style-line = Style
style-arrow = Arrow
style-text-color = Text colour
style-font = Font
style-format = Format
style-shape = Change the shape
style-clips = Clip what is inside
style-width = Width
style-pixels = { $number } px
style-opacity = Opacity
style-font-size = Text size
style-fill = Fill
style-fill-color = Fill: { $color }
style-note-color = Paper: { $color }
style-sketchy = Sketchy
style-rounded = Round corners
style-bold = Bold
style-italic = Italic
style-start-head = Start arrowhead
style-end-head = End arrowhead
style-more = More
color-any = Any colour
color-type = Type a colour
color-pick = Pick a colour from the board
color-recent = Recent
color-black = Black
color-grey = Grey
color-blue = Blue
color-light-blue = Light blue
color-red = Red
color-pink = Pink
color-green = Green
color-light-green = Light green
color-orange = Orange
color-yellow = Yellow
color-violet = Violet
color-brown = Brown
fill-none = No fill
fill-yellow = yellow
fill-orange = orange
fill-pink = pink
fill-green = green
fill-blue = blue
fill-violet = violet
fill-white = white
fill-grey = grey
fill-teal = teal
fill-strong-blue = strong blue
fill-dark = dark
pattern-solid = Solid fill
pattern-hatched = Hatched
pattern-cross-hatched = Cross-hatched
dash-solid = Solid line
dash-dashed = Dashed
dash-dotted = Dotted
route-straight = Straight
route-curved = Curved
route-elbow = Elbow
head-none = No arrowhead
head-arrow = Open arrow
head-triangle = Triangle
head-hollow-triangle = Hollow triangle
head-bar = Bar
head-dot = Dot
head-hollow-dot = Hollow dot
head-diamond = Diamond
head-hollow-diamond = Hollow diamond
head-crows-foot = Crow's foot
head-exactly-one = Exactly one
head-zero-or-one = Zero or one
head-one-or-many = One or many
head-zero-or-many = Zero or many
head-cross = Cross
font-sans = Sans
font-serif = Serif
font-mono = Mono
font-hand = Hand
font-more = More…
text-align-start = Align text to the start
text-align-centre = Centre text
text-align-end = Align text to the end
paper-plain = Plain
paper-dotted = Dotted
paper-squared = Squared
paper-ruled = Ruled
eraser-size = Size
eraser-title = Erase
eraser-whole = Whole strokes
eraser-part = Parts of strokes

## Formulas, code, tables and links

symbols-basic = Basic
symbols-letters = Letters
symbols-calculus = Calculus
symbols-greek = Greek
symbols-sets = Sets
formula-left = Left
formula-right = Right
formula-next = Next box   Tab
formula-erase = Backspace
formula-runaway = A macro never ends, or expands to too much.
formula-too-deep = This formula is nested too deeply.
formula-too-large = This formula is too large to draw.
formula-too-long = A formula holds at most { $kilobytes } kB of LaTeX.
picker-font = Find a font
picker-language = Find a language
picker-no-match = No matches
language-choose = Language…
language-none = Plain text
table-row = Row
table-column = Column
link-query = A web address, or words on this board
link-help = Type or paste an address, such as example.org
link-places = On this board
link-place = An item on this board
link-edit = Edit link
link-remove = Remove link
link-confirm-title = Open this link?
link-confirm-text = It is not a web or mail address, so it may open a file or start a program: { $url }

## Layers

layer-add = New layer
layer-rename = Rename layer
layer-raise = Raise layer
layer-lower = Lower layer
layer-take-selection = Move the selection to this layer
layer-delete = Delete layer and its contents
layer-hide = Hide layer
layer-show = Show layer
layer-lock = Lock layer
layer-unlock = Unlock layer

## Pages, PDFs and printing

page-number = Page { $number }
page-position =
    { $kind ->
        [page] Page { $number } of { $count }
       *[other] Frame { $number } of { $count }
    }
page-ranges = 1-3, 7
page-ranges-wrong = Type page numbers, such as 1-3, 7
sidebar-pages = Pages
sidebar-outline = Outline
sidebar-no-pages = This board has no pages yet
sidebar-no-outline = No PDF on this board has an outline
sidebar-entry = { $title }   Page { $number }
insert-blank-title = Insert a blank page
insert-pdf-title = Insert pages of { $name }
insert-range = Pages (1 to { $count })
insert-no-such-page = The PDF has no page { $number }
insert-size = Size
insert-paper = Paper
insert-position = Position
insert-at-start = At the start
insert-before = Before page { $number }
insert-after = After page { $number }
insert-at-end = At the end
insert-count =
    { $count ->
        [one] 1 page will be inserted
       *[other] { $count } pages will be inserted
    }
insert-submit = Insert
size-same = Same as this page
size-a3 = A3
size-a4 = A4
size-a5 = A5
size-letter = Letter
size-legal = Legal
size-wide = 16:9
size-portrait = Portrait
size-landscape = Landscape
ruling-lined = With a margin
ruling-isometric = Isometric
ruling-isometric-dots = Isometric dots
ruling-staves = Music
password-title = Password
password-text = { $name } is protected by a password.
password-field = Password
password-wrong = That password is wrong.
password-note = The password is not stored. The board and its exports will open without it.
print-title = Print
print-text = At its actual size, this board takes about { $count } sheets of A4.
print-too-large = This board cannot be printed at its actual size: { $cause }.
print-fit = Fit on one sheet
print-tile = Tile over sheets
banner-print-warning = In the printout: { $warning }
error-print = Could not print: { $cause }

## Replays and slideshows

replay-play = Play   Space
replay-pause = Pause   Space
replay-step-back = Step back   Left
replay-step-forward = Step forward   Right
replay-position = Position
replay-slower = Slower   Down
replay-faster = Faster   Up
replay-loop = Loop   L
replay-follow = Follow the pen   F
replay-end = End the replay   Escape

## The history view

history-earlier = Previous edit   Left
history-later = Next edit   Right
history-position = Edit { $done } of { $total }
history-now = Now
history-start = At the start
history-restore = Restore
history-save-copy = Save this version as a copy…
history-end = Close the history   Escape
clear-history-title = Clear this board's history?
clear-history-text = All that was erased or changed will be removed from the file for good, and nothing so far can be undone. The board itself stays as it is.
clear-history-confirm = Clear history
slideshow-previous = Previous slide
slideshow-next = Next slide
slideshow-add = Add a blank page
slideshow-more = More
slideshow-fold = Hide the palette
slideshow-unfold = Show the palette
slideshow-end = End the presentation   Escape
slides-title = Slide order
slides-earlier = Earlier: { $name }
slides-later = Later: { $name }

## Small dialogs

prompt-name = Name
prompt-name-refused = This cannot be used: { $cause }.
prompt-page-title = Go to page
prompt-page-number = Page number
prompt-color = #1971c2, or teal
replace-title = Replace this file?
replace-text = { $path } already exists. Replacing it overwrites its contents.
unsaved-title = This board is not saved
unsaved-text = Its latest changes are not in its file, because { $cause }. Leaving now loses them.
unsaved-discard = Discard changes

## Choosing a file

file-title-open = Open a board
file-title-image = Insert an image
file-title-pdf = Insert a PDF
file-title-shapes = Import an Excalidraw library
file-title-rename = Name this board
file-title-copy = Save a copy
file-name = File name or path
file-in-folder = In { $path }
file-up = Up
file-missing = There is no { $path }
file-missing-folder = There is no folder { $path }
file-filter-readable = Files that Inkfield reads
file-filter-all = All files
file-filter-extension = .{ $extension } files

## Exporting

export-title = Export
export-submit = Export…
export-drawing = Drawing…
export-picture = Picture
export-replay = Replay
export-editable = Editable
export-inkfield-svg = Inkfield (SVG)
export-scope = Include
export-board = Whole board
export-selection = Selection
export-container =
    { $kind ->
        [page] This page
       *[frame] This frame
    }
export-some =
    { $kind ->
        [page] Choose pages
       *[other] Choose frames
    }
export-margins = Margins
export-margins-keep = Keep the notes beside a page
export-margins-crop = Crop to the page
export-ink = Ink
export-ink-flat = Flattened
export-ink-annotations = Editable annotations
export-summary = { $what } will be saved as a .{ $extension } file
export-summary-board = The whole board
export-summary-selection =
    { $count ->
        [one] The selected item
       *[other] The { $count } selected items
    }
export-summary-pages =
    { $kind ->
        [page] Pages { $ranges }
       *[other] Frames { $ranges }
    }
export-summary-container =
    { $kind ->
        [page] This page
       *[other] This frame
    }
export-impossible = This cannot be exported: { $cause }
export-scale = Scale
export-background = Background
export-paper = Paper
export-transparent = Transparent
export-pages = Pages
export-page-each =
    { $kind ->
        [page] Keep the pages
       *[frame] One page per frame
    }
export-one-page = All on one page
export-speed = Speed
export-frame-rate = Frame rate
export-width = Width
export-width-auto = Auto

## Settings

settings-title = Settings
settings-shortcuts = Shortcuts can be changed in settings.toml, in Inkfield's configuration folder.
settings-unknown-command = there is no command called "{ $name }"
setting-theme = Theme
theme-system = System
theme-light = Light
theme-dark = Dark
setting-scale = Interface size
scale-system = System
scale-100 = 100%
scale-150 = 150%
scale-200 = 200%
setting-paper = Paper for new boards
setting-wheel = Mouse wheel
wheel-pans = Pans
wheel-zooms = Zooms
setting-smoothing = Smoothing
setting-pressure = Pen pressure
pressure-soft = Soft
pressure-even = Even
pressure-firm = Firm
setting-predict-ink = Draw a little ahead of the pen
setting-hold-to-shape = Hold the pen still to make a shape
setting-snap-to-items = Snap to other items
setting-snap-to-grid = Snap to the grid
setting-dark-pages = Dark pages in the dark theme
setting-minimap = Show the minimap
setting-reduced-motion = Reduce motion
setting-high-contrast = High contrast
setting-language = Language
language-system = System
language-machine-translated = machine-translated

## Help

help-title = Keys and gestures
section-tools = Tools
section-gestures = Gestures
section-edit = Edit
section-text = Text and tables
section-teaching = Pages and teaching
section-view = View
section-boards = Boards
section-debug = Debug
gesture-shape = Make ink a shape
gesture-shape-how = Hold the pen still
gesture-text = Write or edit text
gesture-text-how = Double click
gesture-connect = Connected copy
gesture-connect-how = Ctrl+arrows
gesture-next-box = Next box
gesture-next-box-how = Alt+arrows, or Tab
gesture-pan = Pan
gesture-pan-how = Wheel, or Space+drag
gesture-zoom = Zoom
gesture-zoom-how = Ctrl+wheel, or pinch
gesture-straight = Straight line
gesture-straight-how = Shift+draw
gesture-presets = Pen presets
gesture-presets-how = 1 to 9
gesture-extend = Add to the selection
gesture-extend-how = Shift+click
gesture-copy = Drag a copy
gesture-copy-how = Alt+drag
gesture-proportions = Keep proportions
gesture-proportions-how = Shift+resize
gesture-no-snap = Drag without snapping
gesture-no-snap-how = Ctrl+drag
gesture-nudge = Nudge
gesture-nudge-how = Arrows
gesture-pen-erase = Erase with a pen
gesture-pen-erase-how = First button
gesture-pen-pan = Pan with a pen
gesture-pen-pan-how = Second button
gesture-undo = Undo by touch
gesture-undo-how = Two-finger tap

## Toasts, which go away by themselves

toast-layer-hidden = “{ $name }” is hidden. Choose another layer to draw on.
toast-layer-locked = “{ $name }” is locked. Choose another layer to draw on.
toast-layer-deleted = Deleted the layer and its ink. Undo brings them back.
toast-no-pdf-text = This page has no PDF text to select
toast-flowed = Content that no longer fits has moved to a new page { $number }
toast-nothing-to-print = There is nothing to print
toast-preparing-print = Preparing to print…
toast-printed = Sent to the printer
toast-print-in-viewer = This desktop has no print dialog, so print from the PDF viewer
toast-page-deleted = Deleted the page, with what was on it and beside it. Undo brings them back.
toast-no-pages = This board has no pages or frames
toast-edit-refused = That cannot be done, because { $cause }
toast-table-too-large = A table holds at most { $cells } cells
toast-nothing-to-link = Select some text or an item to link
toast-link-copied = Link copied. Paste it into another item’s link.
toast-link-leads-nowhere = The linked item is not on this board
toast-link-not-opened = No program could open the link: { $cause }
toast-text-too-long = One text holds at most { $kilobytes } kB
toast-nothing-to-paste = The clipboard holds nothing that Inkfield can paste
toast-paste-warning = Pasting { $warning }
toast-preset-saved = Stored this pen as preset { $number }
toast-locked = Locked. To unlock it, open the context menu on it.
toast-style-copied = Copied the style
toast-copied-png = Copied as PNG
toast-copied-svg = Copied as SVG
toast-diagram-not-pasted = The diagram was not pasted, because { $cause }
toast-shape-saved = Added “{ $name }” to the shape library
toast-shapes-imported =
    { $count ->
        [one] Added 1 shape to the library
       *[other] Added { $count } shapes to the library
    }
toast-grid-snap-on = Snapping to the grid
toast-grid-snap-off = Not snapping to the grid
toast-panels-hidden = The panels come back with a button that shows in the top left corner
toast-no-history = This board has no history yet
toast-restored = Restored. Undo goes back to the latest version.
toast-history-cleared = The history has been cleared
toast-nothing-to-replay = There is nothing to replay yet
toast-no-slides = With no frames or pages for slides, the whole board is shown
toast-nothing-to-export = The board is empty, so there is nothing to export
toast-still-exporting = { $name } is still being exported
toast-exported = Exported { $path }
toast-export-cancelled = The export was cancelled
toast-copy-saved = Saved a copy as { $path }
toast-saving-to = Saving to { $path }
toast-same-board = That is this board, and it saves itself
toast-saved-in-place = This file is saved as you go. To rename it, use the library.
toast-template-saved = Saved the template “{ $name }”
toast-reloaded = “{ $name }” changed on disk, and has been reloaded
toast-no-file-manager = No file manager could be started: { $cause }
toast-still-opening = A board is still opening
toast-dialog-open = Close the file dialog first

## Banners, which stay. A $cause is a clause, such as "the disk is full".

task-opening = Opening { $name }
task-exporting = Exporting { $name }
task-cancel = Cancel
banner-more = and { $count } more
banner-not-saved = Not saved, because { $cause }. Your work is still here, and Inkfield keeps trying.
banner-in-use = This board is open in another window, so it can only be viewed here.
banner-read-only = This board is read-only, so it can only be viewed here.
banner-file-deleted = { $lost } was deleted or moved while it was open. Nothing is lost: the board is now saved as { $path }.
banner-file-replaced = { $lost } was replaced while it was open. Your work is safe: the board is now saved as { $path }.
banner-stale-log = A crash left unsaved changes that belong to another version of this board. They were not applied, and are kept in { $path }.
banner-damaged = { $path } is damaged: { $cause }. The rest is open here as a new board, and the damaged file has not been touched.
banner-partial = Inkfield stopped before it had written all of this board, so it has only what you drew meanwhile. Open the original file again for the rest.
banner-stand-in = This board has only what you drew while another was opening. That one is as it was: open it again from the library.
banner-not-migrated = This board is from an older Inkfield and could not be converted, because { $cause }.
banner-placeholders = { $count ->
        [one] One item needs a newer Inkfield. It shows as a crossed box, and is kept as it is.
       *[other] { $count } items need a newer Inkfield. They show as crossed boxes, and are kept as they are.
    }
banner-content-warning = Inkfield { $warning }
banner-export-warning = Exporting { $name } { $warning }
banner-import-warning = The import { $warning }
banner-drawn-while-loading = What you drew while the board loaded is not saved in it. It is in the library.
banner-earlier-board = You have written on this file before. Those marks are in the board “{ $name }”.
banner-both-changed = { $path } changed on disk while it had changes of yours. The board now shows the file, and your version is kept as { $kept }.
banner-in-place-missing = { $path } has been deleted or moved. It will be written again if you change the board.
banner-in-place-unreadable = { $path } changed on disk and cannot be read: { $cause }. Inkfield will not overwrite it, and reloads it once it is mended.
banner-in-place-partly-read = Reading { $path } { $warning }. Inkfield will not overwrite the file until that is mended.
banner-no-embedded-board = { $path } has no board in it, so it has been imported as a picture and will not be changed.
cause-in-file = { $path } cannot be written: { $cause }
cause-busy = it is open, and is not saved yet
banner-input-log-stopped = Input is no longer being recorded: { $cause }
banner-paused = Paused. { $resume } resumes, and { $step } runs one step.
banner-slow-motion = Slow motion: { $speed }× speed. { $key } changes it.
banner-quitting = Inkfield will quit when it has finished what you asked for.
error-open = Cannot open { $path }: { $cause }
error-write = Cannot write { $path }: { $cause }
error-insert = Cannot insert { $path }: { $cause }
error-paste = Cannot paste the image: { $cause }
error-job = A background job failed: { $cause }
error-clipboard = Nothing was pasted, because { $cause }.
error-history = The history cannot be read, because { $cause }.
error-rescued = The board was not saved, because { $cause }. It went to { $path } instead.
error-not-saved = The board's latest changes could not be saved anywhere, because { $cause }.

## The debug overlay

debug-frame-rate = Frames a second
debug-update-rate = Updates a second
debug-updates-per-frame = Updates per frame
debug-update = Update
debug-render = Render
debug-draw-calls = Draw calls
debug-triangles = Triangles
debug-updates = Updates in all
debug-alpha = Alpha
debug-accumulator = Accumulator
debug-dropped = Dropped
debug-items = Items
debug-zoom = Zoom
debug-device = Device
debug-pressure = Pressure
debug-tilt = Tilt
debug-sample-rate = Samples a second
debug-latency = Input to present
debug-no-device = none yet
debug-touch = touch
debug-mouse = mouse
debug-none = none

## Plots

plot-functions = Edit the functions
plot-color = Change this curve's colour
plot-x-range = Range of x
plot-y-range = Range of y
plot-range = { $low } to { $high }
plot-zoom-in = Zoom in on the plot
plot-zoom-out = Zoom out of the plot
plot-left = Show more on the left
plot-right = Show more on the right
plot-up = Show more above
plot-down = Show more below
plot-pi = Ticks in multiples of π
plot-grid = Grid
plot-number-line = Number line
plot-hint = One function on each line, such as 2x+1 or sin x. With none, the axes stay empty.
plot-next = Next function
prompt-range = -5 to 5, or 0 to 2pi
function-missing-value = A number, x or a function is missing here.
function-unknown-name = “{ $name }” is not x, pi, e or a function.
function-unexpected = “{ $character }” does not belong here.
function-unclosed = This “{ $bracket }” is never closed.
function-too-complex = This is nested too deep, or is longer than { $characters } characters.
function-too-many = A plot shows up to { $count } functions.

## Geometry

measure-centimetres = { $number } cm
measure-inches = { $number } in
measure-squares = { $number } squares
unit-centimetres = cm
unit-inches = inches
unit-squares = squares
toast-no-angle = Tap inside an angle, near where its two straight lines meet
toast-no-side = Tap a straight line or a side of a shape
latch-pen-shift = Draw straight lines, as with Shift
latch-line-shift = Keep to steps of 15°, as with Shift
latch-shape-shift = Make squares and circles, as with Shift
latch-shape-alt = Draw from the centre, as with Alt
latch-select-shift = Add to the selection, and keep to an axis or to proportions, as with Shift
latch-select-alt = Drag a copy, or resize about the centre, as with Alt
latch-ctrl = Do not snap or attach, as with Ctrl

## The audience window and the timer

audience-title = Inkfield – Audience
audience-live = Audience: live
audience-frozen = Audience: frozen
audience-blank = Audience: blank
audience-close = Close the audience window
toast-no-audience = The audience window is not open
error-audience = The audience window cannot be shown: { $cause }
timer-start = Start or pause
timer-reset = Reset
timer-less = A minute less
timer-more = A minute more
timer-close = Close the timer

## Recording a lesson

command-record = Record a lesson
command-pause_recording = Pause or resume recording
command-recordings = Recordings…
command-microphone = Microphone…
command-listen = Tap to listen
command-play_from_here = Play from here
name-recording = Recording { $number }
window-title-microphone = ● { $name } – Inkfield (microphone on)
recorder-recording = Recording
recorder-paused = Paused
recorder-no-sound = No sound
recorder-stop = Stop recording
microphone-title = Microphone
microphone-default = System default
microphone-on = The microphone is on. Speak, and the bar should move.
microphone-level = Microphone level
microphone-failed = This microphone cannot be used: { $cause }
cause-unplugged = it was unplugged
banner-no-microphone = No sound is being recorded, because the microphone cannot be used: { $cause }. The board is still being recorded.
banner-copy-lacks-recordings = The copy has no history, and so no recordings. To copy those too, use Duplicate in the library.
button-try-again = Try again
toast-recorded = Saved “{ $name }” ({ $length }). It is in the menu, under Recordings.
toast-cannot-record = A recording needs a board that is saved in its own file. Use Save a copy first.
toast-still-recording = Stop recording first
toast-not-recording = Nothing is being recorded
toast-not-recorded = This was not made during a recording
toast-nothing-to-cut = Move to where the cut should end, and leave some of the recording
toast-no-speaker = No sound can be played: { $cause }
error-record = The recording has stopped: { $cause }
error-play-recording = The recording cannot be played: { $cause }
error-transcribe = Captions could not be made: { $cause }
recordings-title = Recordings
recordings-none = A recording keeps your voice together with all that you write and show. You can then cut it, search it, and hand it out as a video or a web page.
recordings-new = New recording
recordings-rename = Rename
recordings-export = Export…
recordings-delete = Delete
delete-recording-title = Delete “{ $name }”?
delete-recording-text = Its sound and captions will be gone for good. What is on the board stays.
clear-history-recordings = { $count ->
    [one] The board's recording is played from its history, and will be deleted too.
   *[other] The board's { $count } recordings are played from its history, and will be deleted too.
    } All that was erased will be removed for good. To share the board without its history, use Save a copy instead.
lesson-follow = Follow the teacher's view   F
lesson-captions = Captions
lesson-edit = Trim and cut
lesson-trim-start = Trim before here
lesson-trim-end = Trim after here
lesson-cut-from = Start a cut here
lesson-cut-to = Cut { $from } to { $to }
transcript-earlier = Earlier captions
transcript-later = Later captions
transcript-correct = Correct the caption
transcript-none = This recording has no captions yet.
transcript-no-speech = No speech was heard in this recording.
transcript-waiting = The captions will show here when they are ready.
transcript-make = Make captions
transcript-needs-model = Captions are made on this computer, and no sound leaves it. That needs Whisper, a speech model from OpenAI, which is downloaded once from huggingface.co.
transcript-download = Download ({ $megabytes } MB)
prompt-caption = What was said
task-downloading-speech = Downloading the speech model
task-transcribing = Making captions for { $name }
library-said-at = said at { $time }
export-recording = Recording
export-web-page = Web page
player-play = Play
player-pause = Pause
player-position = Position
player-speed = Speed
player-captions = Captions
player-chapters = Chapters
player-follow = Follow the teacher's view
player-full-screen = Full screen
player-board = The whiteboard
player-no-sound = This browser cannot play the lesson's sound. A newer one can.

## Sharing

command-share = Share…
command-join = Join a shared board…
command-follow = Follow the host
command-summon = Bring everyone to my view
command-stop_sharing = Stop sharing
menu-share = Share
status-shared = Shared
sharing-title = Share this board
sharing-starting = Starting…
sharing-not-shared = This board is not shared.
sharing-joined = You have joined this board. Its host keeps it, and you can save a copy of your own.
sharing-edit-link = Anyone with this link can edit
sharing-view-link = Anyone with this link can watch
sharing-copy = Copy the link
sharing-code = Show this link as the QR code
sharing-revoke = Revoke this link
sharing-lock = Lock the board, so that guests can only watch
sharing-network-note = People on your network can open a link in a browser or in Inkfield. The connection is not encrypted.
sharing-relay-note = People anywhere can open a link in a browser or in Inkfield. The relay keeps the board until you stop sharing.
sharing-use-relay = Use a relay…
sharing-use-computer = Share from this computer
sharing-people =
    { $count ->
        [one] { $count } person
       *[other] { $count } people
    }
sharing-connecting = Connecting…
sharing-offline = Offline
sharing-you = You
sharing-guest = Guest
sharing-host = Host
sharing-editor = Can edit
sharing-viewer = Watching
sharing-rename = Change your name
sharing-follow = Follow their view
sharing-stop-following = Stop following
sharing-pen = Let them edit
sharing-remove = Remove from the board
prompt-relay-title = Share through a relay
prompt-relay = The relay’s address, such as https://relay.example.org
prompt-link-title = Join a shared board
prompt-link = Paste the link
revoke-title = Revoke this link?
revoke-text = Everyone who came by this link is disconnected, and it stops working. You get a new link in its place.
button-revoke = Revoke
banner-offline = You are offline: { $cause }. You can go on working, and your edits merge when the connection is back.
banner-sharing-ended = This board is no longer shared with you: { $cause }.
error-share = Cannot share the board: { $cause }
error-stop-sharing = The board’s links may still work, because { $cause }. Share it and stop again to end them.
toast-cannot-share = Save a copy of this board first, and share that
toast-copied-share-link = Link copied
toast-now-viewer = You can now only watch
toast-now-editor = You can now edit
toast-summoned = Following { $name }
toast-summoning = Everyone is following your view
toast-keeping-shared-board = Your edits have not reached the host, so a copy is being kept in your library
name-shared = Shared board

## Working by keyboard alone, and what screen readers say

command-next_panel = Focus the next panel
command-previous_panel = Focus the previous panel
command-next_item = Select the next item
command-previous_item = Select the previous item
command-connect = Connect two items
toast-connect-from = Now select the item that the arrow leads to, and connect again
toast-nothing-to-connect = Select a shape, a note or a text first
gesture-place = Add the tool's item
gesture-place-how = Enter
spoken-board = Board
spoken-strokes =
    { $count ->
        [one] 1 stroke of ink
       *[other] { $count } strokes of ink
    }
spoken-image = Image
spoken-page = Page
spoken-item = { $kind }: { $text }
spoken-connector = { $kind } from { $from } to { $to }
spoken-leads-to = Leads to { $items }.
spoken-comes-from = Comes from { $items }.
spoken-locked = Locked.
spoken-tools = Tools
spoken-title = Board and menu
spoken-presets = Pen presets
spoken-zoom = Undo and zoom
spoken-style = Style
spoken-tabs = Tabs
spoken-minimap = Minimap
spoken-panel = Panel
spoken-menu = Menu
spoken-hue = Hue
spoken-shade = Saturation and brightness
spoken-qr-code = QR code of the link

## Handwriting

command-copy_as_text = Copy as text
command-convert_to_text = Convert to text
handwriting-not-searched = Handwriting is not searched
handwriting-download = Download ({ $megabytes } MB)
handwriting-reading-boards = Boards with handwriting left to read: { $count }
handwriting-unsure = possible match
handwriting-install-title = Read handwriting
handwriting-install-text = This needs a download of { $megabytes } MB, once. Your ink is read on this computer, and never leaves it.
button-download = Download
task-downloading-handwriting = Downloading the handwriting model
task-reading-handwriting = Reading the handwriting
toast-no-handwriting = No words could be read in the selection
toast-copied-text = Copied as text
error-handwriting = Handwriting cannot be read: { $cause }
export-handwriting = Handwriting
export-not-searchable = Ink only
export-searchable = Searchable
