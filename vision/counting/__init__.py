"""From the network's output to counts and head points."""
