"""The files that the command line names, with each --draws pattern expanded."""

from glob import glob
from pathlib import Path

from reportgen.errors import InputError
from reportgen.settings.audit import SourceOptions
from reportgen.tables.read.naming import named


def synthetic_tables(sources: SourceOptions) -> dict[str, Path | list[Path]]:
    """By candidate: its file, or the files of its draws."""
    tables, draws = named(sources.synthetic), _draws(sources)
    if clash := tables.keys() & draws.keys():
        raise InputError(
            f"--draws uses the name {min(clash)!r}, which a synthetic file has too; choose another."
        )
    return tables | draws


def flat_tables(sources: SourceOptions) -> dict[str, Path]:
    """Every synthetic file by itself."""
    return named([*sources.synthetic, *(path for paths in _draws(sources).values() for path in paths)])


def input_files(sources: SourceOptions) -> list[Path]:
    files = (sources.real, *flat_tables(sources).values(), sources.holdout, sources.metadata)
    return [path for path in files if path]


def _draws(sources: SourceOptions) -> dict[str, list[Path]]:
    draws: dict[str, list[Path]] = {}
    real_files = {path.expanduser().resolve() for path in (sources.real, sources.holdout) if path}
    for given in sources.draws:
        name, _, pattern = given.partition("=")
        if not (name and pattern):
            raise InputError(
                f"--draws cannot be {given!r}: it should be written NAME=GLOB, as in 'tvae=tvae-*.csv'."
            )
        written = Path(pattern).expanduser()
        # Path.glob takes no absolute pattern.
        paths = [written] if written.exists() else sorted(map(Path, glob(str(written))))  # noqa: PTH207
        if not paths:
            raise InputError(f"--draws {given} matches no file.")
        if real := [path for path in paths if path.resolve() in real_files]:
            raise InputError(f"--draws {given} also matches the real data in {real[0]}; narrow the pattern.")
        draws[name] = list(dict.fromkeys([*draws.get(name, []), *paths]))
    return draws
