"""Training, evaluation and plots."""
