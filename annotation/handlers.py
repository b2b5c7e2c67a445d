"""The jobs of the parts of this app, which register themselves as they are imported."""
