@echo off
setlocal
set ELECTRON_RUN_AS_NODE=1
"%~dp0..\..\Lamina.exe" "%~dp0..\app\bin\lamina.js" %*
exit /b %errorlevel%
