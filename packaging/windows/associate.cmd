@echo off
rem Opens .inkfield files with the Inkfield in this folder, and adds it to "Open with" for other files that it reads.
rem It changes only the current user's settings. "associate.cmd /remove" undoes it.
setlocal
set "classes=HKCU\Software\Classes"
set "others=.pdf .xopp .rnote .excalidraw .tldr .drawio"
if /i "%~1"=="/remove" goto remove

reg add "%classes%\Inkfield.Board" /ve /d "Inkfield board" /f >nul
if errorlevel 1 exit /b 1
reg add "%classes%\Inkfield.Board\DefaultIcon" /ve /d "%~dp0inkfield.exe,0" /f >nul
reg add "%classes%\Inkfield.Board\shell\open\command" /ve /d "\"%~dp0inkfield.exe\" \"%%1\"" /f >nul
reg add "%classes%\.inkfield" /ve /d Inkfield.Board /f >nul
for %%e in (%others%) do reg add "%classes%\%%e\OpenWithProgids" /v Inkfield.Board /f >nul
echo Boards now open in Inkfield.
exit /b 0

:remove
reg delete "%classes%\Inkfield.Board" /f >nul
reg delete "%classes%\.inkfield" /f >nul
for %%e in (%others%) do reg delete "%classes%\%%e\OpenWithProgids" /v Inkfield.Board /f >nul
echo Boards no longer open in Inkfield.
