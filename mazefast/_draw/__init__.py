"""Mazes and solutions as text, pictures and pages."""
