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
  <mime-type type="application/x-xopp">
    <comment>Xournal++ notebook</comment>
    <glob pattern="*.xopp"/>
  </mime-type>
  <mime-type type="application/rnote">
    <comment>Rnote document</comment>
    <glob pattern="*.rnote"/>
  </mime-type>
  <mime-type type="application/vnd.excalidraw+json">
    <comment>Excalidraw drawing</comment>
    <glob pattern="*.excalidraw"/>
  </mime-type>
</mime-info>
