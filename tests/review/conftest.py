from tests.inference.conftest import camera, run_until

__all__ = ["camera", "run_until"]
