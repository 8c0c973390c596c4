"""Tools for those who write rules: the debugger, the formatter and the language server."""
