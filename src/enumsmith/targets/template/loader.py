"""Reads one output's template, and those that it includes or imports."""

import os
import posixpath
from pathlib import Path

import jinja2

from enumsmith.diagnostics import Position, Source, error, quote
from enumsmith.schema import rules
from enumsmith.workspace import paths
from enumsmith.workspace.files import read_source
from enumsmith.workspace.views import DiskView


class TemplateLoader(jinja2.BaseLoader):
    """`template` is a path from `folder`, which the schema gives `at` that place."""

    def __init__(self, folder: Path, template: str, at: Position, view: DiskView) -> None:
        first = paths.located(os.path.normpath(folder / paths.on_disk(template)))
        if not paths.is_file(view.file_to_read(first)):
            hint = "a template's path is relative to the schema"
            raise error(at, f"found no template at {quote(template)}", hint)
        self.folder = first.parent
        self.first_name = posixpath.basename(posixpath.normpath(template))
        self.view = view
        self.files: dict[Path, Source] = {}  # All that were read.

    def get_source(self, environment: jinja2.Environment, template: str) -> tuple[str, str, None]:
        name = posixpath.normpath(template)
        if rules.file_name(name):
            message = f"{quote(template)} is no path into the template's folder"
            raise jinja2.TemplateError(f"{message}, {paths.shown(self.folder)}")
        path = paths.located(self.folder / paths.on_disk(name))
        file = self.view.file_to_read(path)
        if not paths.is_file(file):
            raise jinja2.TemplateNotFound(template, f"found no template at {paths.shown(path)}")
        source = read_source(
            paths.shown(path), most_megabytes=rules.MOST_SCHEMA_MEGABYTES, file_to_read=file
        )
        self.files[path] = source
        return source.text, str(path), None
