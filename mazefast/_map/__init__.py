"""A maze's map: building it, editing it, sharing it among threads and preparing it."""
