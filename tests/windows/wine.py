"""Runs Windows programs."""

import contextlib
import os
import subprocess

from support.project import Result
from support.tools import need


def windows_path(path):
    """wine has the folder drive_c as C:, and the whole file system as Z:."""
    _, on_c, rest = str(path).partition("/drive_c/")
    return (f"C:/{rest}" if on_c else f"Z:{path}").replace("/", "\\")


class Wine:
    def __init__(self, prefix, path):
        self.prefix = prefix
        self.path = path

    @property
    def environment(self):
        return {
            **os.environ,
            "WINEPREFIX": str(self.prefix),
            "WINEPATH": ";".join(map(windows_path, self.path)),
            "WINEDEBUG": "-all",
            # No debugger after a crash, and no offer to download Mono or Gecko.
            "WINEDLLOVERRIDES": "winedbg.exe,mscoree,mshtml=",
            "LC_ALL": "C.UTF-8",
        }

    @contextlib.contextmanager
    def booted(self):
        """Wine's services start here and stay, or they would hold some command's pipes open."""
        server = need("wineserver", "wine")
        self.prefix.mkdir()
        quiet = {"env": self.environment, "stdout": subprocess.DEVNULL, "stderr": subprocess.STDOUT}
        subprocess.run([server, "--persistent"], check=True, **quiet)
        try:
            subprocess.run([need("wine"), "wineboot", "--init"], check=True, **quiet)
            yield
        finally:
            subprocess.run([server, "--kill"], **quiet)

    def run(self, *command, cwd=None, status=0, env=None):
        """Run a program, which must end with `status`. Its line ends are kept."""
        done = subprocess.run(
            [need("wine"), *map(str, command)],
            cwd=cwd,
            env={**self.environment, **(env or {})},
            input=b"",
            capture_output=True,
            timeout=300,
        )
        out, err = (printed.decode(errors="replace") for printed in (done.stdout, done.stderr))
        assert done.returncode == status, f"{command}\n{out}\n{err}"
        return Result(status, out, err)
