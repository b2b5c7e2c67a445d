"""What the network's output means. Training and inference share this, and it needs no torch."""

BACKBONES = {"fast": "mobilenetv4_conv_small.e2400_r224_in1k", "accurate": "resnet18.a1_in1k"}
STRIDE = 8

# Channels: people per cell; a centre score for each part; then dx, dy, log width, log height for each part.
DENSITY = 0
SCORES = slice(1, 4)
SHAPES = slice(4, 16)
CHANNELS = 16

TYPICAL_SIZES_PX = ((32.0, 80.0), (28.0, 26.0), (14.0, 16.0))  # what a log size of 0 stands for

# A model is a folder of these.
GRAPH_FILE = "crowdnet.onnx"
WEIGHTS_FILE = "crowdnet.safetensors"
