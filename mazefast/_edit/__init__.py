"""The editor: a page on this computer that draws, and a server that does every search."""
