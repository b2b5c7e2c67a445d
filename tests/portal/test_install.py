"""The two ways to get CrowdLens: ./run in a checkout, and a wheel."""

import ast
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import venv
from importlib.metadata import packages_distributions
from pathlib import Path
from urllib.request import urlopen
from zipfile import ZipFile

from PIL import Image

from tests.product import Portal, environment

ROOT = Path(__file__).parents[2]
PACKAGES = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["importlinter"]["root_packages"]


def output_of(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, **options)
    assert done.returncode == 0, done.stderr
    return done


def test_a_wheel_works_outside_the_checkout(tmp_path):
    output_of(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT)
    venv.create(tmp_path / "env", symlinks=True)
    pip = [sys.executable, "-m", "pip", "--python", tmp_path / "env"]
    output_of(*pip, "install", "--no-deps", "--no-index", "--no-compile", *tmp_path.glob("*.whl"))
    # This lends the libraries, but not the .pth file beside them that leads to the checkout.
    [site_packages] = tmp_path.glob("env/lib/*/site-packages")
    (site_packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))

    command = [tmp_path / "env" / "bin" / "crowdlens"]
    with Portal(tmp_path, command=command) as portal:
        assert b"Sign-in name" in urlopen(f"{portal.url}/").read()
        assert b"--accent" in urlopen(f"{portal.url}/static/css/tokens.css").read()
    Image.new("RGB", (320, 240), "grey").save(tmp_path / "empty.png")
    counted = output_of(*command, "count", "empty.png", "--json", cwd=tmp_path, env=environment(portal.home))
    assert '"count"' in counted.stdout


def test_every_library_that_is_imported_is_a_requirement():
    imported = set()
    for file in (file for package in PACKAGES for file in (ROOT / package).rglob("*.py")):
        for node in ast.walk(ast.parse(file.read_text())):
            if isinstance(node, ast.Import):
                imported |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module.partition(".")[0])
    providers = packages_distributions()
    libraries = imported - set(PACKAGES) - sys.stdlib_module_names
    needed = {providers[name][0].lower().replace("_", "-") for name in libraries}
    listed = set(re.findall(r"^[\w-]+", (ROOT / "requirements.txt").read_text().lower(), re.MULTILINE))
    assert needed - listed == set()


def write_wheel(folder, name, files, entry_points=""):
    info = {
        "METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: 1\n",
        "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        "entry_points.txt": entry_points,
        "RECORD": "",
    }
    with ZipFile(folder / f"{name}-1-py3-none-any.whl", "w") as wheel:
        for path, text in (
            files | {f"{name}-1.dist-info/{file}": text for file, text in info.items()}
        ).items():
            wheel.writestr(path, text)


def small_checkout(folder):
    """The real ./run, in a project whose `crowdlens` prints its arguments with the help of one library."""
    folder.mkdir()
    shutil.copy(ROOT / "run", folder)
    write_wheel(folder, "library", {"library.py": "show = print"})
    echo = "import sys, library\ndef main(): library.show(*sys.argv[1:], sep='|')"
    write_wheel(folder, "crowdlens", {"echo.py": echo}, "[console_scripts]\ncrowdlens = echo:main")
    (folder / "backend.py").write_text(
        "import shutil\n"
        "def build_editable(folder, *_, **__):\n"
        "    shutil.copy(name := 'crowdlens-1-py3-none-any.whl', folder)\n"
        "    return name"
    )
    build_system = "[build-system]\nrequires = []\nbuild-backend = 'backend'\nbackend-path = ['.']"
    (folder / "pyproject.toml").write_text(build_system)
    (folder / "requirements.txt").write_text("library")
    return folder


def test_run_installs_once_and_mends_an_interrupted_install(tmp_path):
    checkout = small_checkout(tmp_path / "my checkout")
    env = {**os.environ, "PYTHON": sys.executable, "PIP_NO_INDEX": "1", "PIP_FIND_LINKS": checkout.as_uri()}

    def run(*arguments):
        done = output_of(checkout / "run", *arguments, cwd=tmp_path, env=env)
        return done.stdout.strip(), "Installing" in done.stderr

    assert run("--demo") == ("serve|--demo", True)
    assert run("analyse", "my clip.mp4") == ("analyse|my clip.mp4", False)

    # What pip leaves of a library when it is killed while installing changed requirements.
    (checkout / "requirements.txt").write_text("library==1")
    [site_packages] = checkout.glob(".venv/lib/*/site-packages")
    (site_packages / "library.py").unlink()
    (site_packages / "library-1.dist-info" / "INSTALLER").unlink()
    assert run() == ("serve", True)
