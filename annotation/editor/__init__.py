"""The editor's pages, its guide, and its assistance."""
