"""Computer vision for crowds, with no web code."""

import os

# Each library reads its variable as it is imported, and otherwise reports to its makers.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
# Torch's threads otherwise spin as they wait for each other, which beside other work is fifty times as slow.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
