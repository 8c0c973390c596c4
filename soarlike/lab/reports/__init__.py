"""What an experiment found, as numbers, tables, plots and a page."""
