<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-inkfield">
    <comment>Inkfield board</comment>
    <sub-class-of type="application/vnd.sqlite3"/>
    <icon name="inkfield"/>
    <glob pattern="*.inkfield"/>
    <magic priority="60">
      <match type="string" offset="0" value="SQLite format 3">
        <match type="string" offset="68" value="Inkf"/>
      </match>
    </magic>
  </mime-type>
  <mime-type type="image/x-inkfield+svg">
    <comment>Inkfield board in an SVG</comment>
    <sub-class-of type="image/svg+xml"/>
    <glob pattern="*.inkfield.svg"/>
  </mime-type>
</mime-info>
