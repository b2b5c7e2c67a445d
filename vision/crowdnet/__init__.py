"""CrowdNet: density, head points and three kinds of box from one small network."""

import os

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # ONNX Runtime reads this once, when it is imported
