"""All that teaches the mathematics of `utils`: questions, figures, and the command."""
