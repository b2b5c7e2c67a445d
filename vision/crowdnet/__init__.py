"""CrowdNet: density, head points and three kinds of box from one small network."""
