"""A scratch folder, driven through the command line."""

import contextlib
import io
import os
import textwrap
from typing import NamedTuple

from enumsmith.cli import main
from support.tools import WARNINGS, compiler, need, run


class Result(NamedTuple):
    status: int
    out: str
    err: str


class Project:
    def __init__(self, root):
        self.root = root

    def write(self, name, content):
        """Write bytes as they are, or text without its common indentation."""
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str):
            content = textwrap.dedent(content).lstrip("\n").encode()
        path.write_bytes(content)
        return path

    def read(self, name):
        return (self.root / name).read_text(encoding="utf-8")

    def edit(self, name, old, new):
        assert old in self.read(name)
        self.write(name, self.read(name).replace(old, new).encode())

    def files(self):
        paths = (p.relative_to(self.root) for p in self.root.rglob("*") if p.is_file())
        return sorted(p.as_posix() for p in paths if ".git" not in p.parts)

    def run(self, *arguments):
        """Run enumsmith in this process, which is much quicker than starting it."""
        out, err, before = io.StringIO(), io.StringIO(), os.getcwd()
        os.chdir(self.root)
        try:
            with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
                status = main([str(argument) for argument in arguments])
        finally:
            os.chdir(before)
        return Result(status, out.getvalue(), err.getvalue())

    def generate(self, schema, name="s.yaml"):
        self.write(name, schema)
        result = self.run("generate", name)
        assert result.status == 0, result.err
        return result

    def refuse(self, schema, name="s.yaml"):
        """The errors that an invalid schema gets. Nothing may be written."""
        self.write(name, schema)
        before = self.files()
        result = self.run("generate", name)
        assert (result.status, self.files()) == (2, before), result
        return result.err

    def compile(self, *arguments, standard="c++17", family="gcc", flags=WARNINGS, check=True):
        command = [compiler(family, standard), f"-std={standard}", "-I.", *flags, *arguments]
        return run(command, cwd=self.root, check=check)

    def execute(self, main_text, *arguments, standard="c++17", **options):
        """Compile a program with the strict warnings, run it, and return what it prints."""
        source = self.write("main.cpp" if "++" in standard else "main.c", main_text)
        self.compile(source, *arguments, "-o", "program", standard=standard, **options)
        return run([self.root / "program"]).stdout

    def git(self, *arguments, **options):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
        return run([need("git"), *identity, *arguments], cwd=self.root, **options)
