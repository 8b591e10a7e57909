"""Mazes and results as files, text, pictures and pages."""
