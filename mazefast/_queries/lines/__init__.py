"""Straight lines: any-angle paths, continuous fields, sight and waypoints."""
