"""The files as a run sees them: as they are on the disk, or as a commit would hold them."""

import os
import shutil
from collections.abc import Collection, Sequence
from pathlib import Path

from enumsmith.workspace import git, paths


class DiskView:
    unstaged: Sequence[Path] = ()  # The files that this view has in another form than the disk.

    def stand_in(self, path: Path) -> Path:
        """The file to read for `path`."""
        return path

    def style_folder(self, folder: Path) -> Path:
        """The folder from which to seek the style of an output in `folder`."""
        return folder

    def original(self, style: Path) -> Path:
        """The file for which one in a style folder stands."""
        return style


DISK = DiskView()


class StagedView(DiskView):
    """Each unstaged file has a copy of its staged form, in a mirror of the disk under `scratch`."""

    def __init__(
        self,
        top: Path,
        tracked: Collection[Path],
        unstaged: Sequence[Path],
        style_names: Collection[str],
        scratch: Path,
    ) -> None:
        self.unstaged = unstaged
        self._anchor = Path(top.anchor)
        self._scratch = scratch
        self._style_names = style_names
        self._copies = {path: self._mirrored(path) for path in unstaged}
        git.copy_staged(top, unstaged, self._mirrored(top))
        styles = [path for path in tracked if path.name in style_names]
        self._restyled = any(s in self._copies or self.stand_in(s) != s for s in styles)
        if self._restyled:
            # A style may inherit from one in a folder that is above no output.
            self._mirror(styles)

    def stand_in(self, path: Path) -> Path:
        return self._copies.get(Path(os.path.realpath(path)), path)

    def style_folder(self, folder: Path) -> Path:
        if not self._restyled:
            return folder
        folders = (folder, *folder.parents)
        self._mirror([above / name for above in folders for name in self._style_names])
        return self._mirrored(folder)

    def _mirror(self, styles: Sequence[Path]) -> None:
        for style in styles:
            copy = self._mirrored(style)
            if paths.is_file(style) and not copy.exists():
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(self.stand_in(style), copy)

    def original(self, style: Path) -> Path:
        if style.is_relative_to(self._scratch):
            return self._anchor / style.relative_to(self._scratch)
        return style

    def _mirrored(self, path: Path) -> Path:
        return self._scratch / path.relative_to(path.anchor)
