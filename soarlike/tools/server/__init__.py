"""The language server: the checker's findings, navigation, completion, hover and formatting."""
