"""Predictions and checked exercises: one module per notebook. They hold the answers."""
