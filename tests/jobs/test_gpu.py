import os

from jobs.gpu import describe_gpu


def test_with_no_driver_it_says_so(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "no NVIDIA driver" in describe_gpu()


def test_with_a_driver_but_no_device_it_gives_the_reason_from_torch(monkeypatch, tmp_path):
    (tmp_path / "nvidia-smi").touch(mode=0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    assert describe_gpu().startswith("No GPU, so jobs use the CPU. torch says: ")
