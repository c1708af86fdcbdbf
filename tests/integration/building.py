"""A copy of an example under its real build tool, built from a read-only source."""

import contextlib
import re
import shutil
import time

from support.project import Project
from support.tools import ROOT, missing, need, run, thorough

WITH_NINJA = ["cmake+newest+ninja", thorough("cmake+oldest+ninja")]
CMAKES = [*WITH_NINJA, thorough("cmake+oldest+make"), thorough("cmake+newest+make")]
OTHER_TOOLS = ["make", thorough("meson"), thorough("gn")]
GENERATORS = {"make": "Unix Makefiles", "ninja": "Ninja", "multi": "Ninja Multi-Config"}
REGENERATE = "If the example's committed output is stale, run `make generate` and commit it."


class Build:
    name = ""  # The example's folder.
    prefix = "my "  # Puts a space in each path.

    def __init__(self, folder):
        self.source = Project(folder / f"{self.prefix}source")
        self.folder = folder / f"{self.prefix}build"
        self.folder.mkdir()
        shutil.copytree(ROOT / "examples" / self.name, self.source.root)

    @contextlib.contextmanager
    def read_only_source(self):
        # The snapshot is what proves it where tests run as root, whom no mode stops.
        paths = [self.source.root, *self.source.root.rglob("*")]
        before = [(path, path.stat().st_mtime_ns) for path in paths]
        run(["chmod", "-R", "a-w", self.source.root])
        try:
            yield
        finally:
            run(["chmod", "-R", "u+w", self.source.root])
        assert [(path, path.stat().st_mtime_ns) for path in paths] == before

    def times(self):
        made = (
            p
            for p in self.folder.rglob("*")
            if p.suffix in (".o", ".stamp") or p.stem in ("paint", "color", "names")
        )
        return {path: path.stat().st_mtime_ns for path in made if path.is_file()}

    def run(self):
        """Build, and give the names of the files that changed."""
        before = self.times()
        with self.read_only_source():
            self.log = self.attempt(check=True).stdout
        return {path.name for path, stamp in self.times().items() if before.get(path) != stamp}

    def attempt(self, *targets, check=False):
        done = run([*self.command, *targets], cwd=self.folder, check=check)
        time.sleep(0.02)  # Past the file system's tick, so that the next edit is newer.
        return done

    def failure(self, *targets):
        """What a build prints that must fail."""
        done = self.attempt(*targets)
        assert done.returncode != 0, done.stdout
        return done.stdout + done.stderr

    def assert_at_rest(self):
        assert self.run() == set()
        assert not re.search("enumsmith generate|Generating enum|ACTION", self.log)

    def prints(self):
        return run([self.find("paint")]).stdout

    def find(self, name):
        return next(path for path in self.folder.rglob(name) if path.is_file())


class CMake(Build):
    name = "cmake"

    def __init__(self, folder, age, tool):
        super().__init__(folder)
        self.program = ROOT / f"build/tools/cmake-{age}/cmake/data/bin/cmake"
        if not self.program.exists():
            missing(f"cmake in build/tools/cmake-{age}, which `make test` installs")
        need(*(("make", "make") if tool == "make" else ("ninja", "ninja-build")))
        self.generator = GENERATORS[tool]

    def configure(self, *options, status=0):
        """Gives the warnings and errors, on one line."""
        self.command = [self.program, "--build", ".", "-j8"]
        folders = ["-S", self.source.root, "-B", self.folder]
        done = run([self.program, "-G", self.generator, *folders, *options], check=False)
        assert done.returncode == status, done.stderr
        return " ".join(done.stderr.split())


class Gn(Build):
    name = "gn"
    prefix = ""  # GN does not quote the path of an action's script.

    def configure(self):
        self.command = [need("ninja", "ninja-build"), "-j8"]
        run([need("gn", "generate-ninja"), "gen", "--check", self.folder], cwd=self.source.root)


class Make(Build):
    name = "make"

    def configure(self):
        self.command = [need("make"), "-j8", "-f", self.source.root / "Makefile"]


class Meson(Build):
    name = "meson"

    def configure(self):
        self.command = [need("ninja", "ninja-build"), "-j8"]
        run([need("meson"), "setup", self.folder, self.source.root])


def example(folder, kind):
    """`kind` is an example's name, or one of CMAKES."""
    name, *options = kind.split("+")
    return next(each for each in Build.__subclasses__() if each.name == name)(folder, *options)
