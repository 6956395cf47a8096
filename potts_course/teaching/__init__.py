"""The mechanisms that every notebook shares: predictions, checks, explorers and their look."""
