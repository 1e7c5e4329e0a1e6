"""The command line: ``python -m uq_lib audit FILE --label COLUMN --prob COLUMN``."""

import argparse
import codecs
import io
import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from uq_lib._version import __version__
from uq_lib.auditing import AuditReport, audit, audit_regression
from uq_lib.auditing.page.words import counted
from uq_lib.auditing.reading import labels, values
from uq_lib.auditing.reading.table import MAX_MEGABYTES, MAX_ROWS, Table, read_table

ALARM, BAD_INPUT = 1, 2


def _path(text: str) -> Path:
    return Path(text).expanduser()


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="uq-lib", description="Uncertainty quantification.")
    parser.add_argument("--version", action="version", version=__version__)
    command = parser.add_subparsers(required=True, dest="command").add_parser(
        "audit",
        help="audit the predictions in a file",
        description="Say what a model's probabilities or intervals can be trusted for.",
        epilog="Exit status: 0 when done, 1 for an alarm with --fail-on-alarm, 2 for bad input.",
    )
    limits = f"up to {MAX_MEGABYTES} MB and {MAX_ROWS:,} rows"
    command.add_argument("file", type=_path, help=f"a CSV file or a workbook, {limits}")

    add = command.add_argument_group("columns").add_argument
    add("--label", metavar="COL", required=True, help="what really happened")
    add(
        "--prob", metavar="COL", nargs="+", action="extend", help="one probability, or each class's"
    )
    add("--positive", metavar="VALUE", help="the label that one --prob column is the chance of")
    add("--classes", metavar="VALUE", nargs="+", help="the label of each --prob column, in order")
    add("--lower", metavar="COL", help="the lower end of an interval, in place of --prob")
    add("--upper", metavar="COL", help="its upper end")
    add("--group", metavar="COL", help="a group or a period, each of which is checked too")

    add = command.add_argument_group("reading").add_argument
    add("--drop-missing", action="store_true", help="leave out rows with a missing value")
    add("--percent", action=argparse.BooleanOptionalAction, help="whether 50 means 50%%")
    add("--decimal", choices=[".", ","], metavar="MARK", help="the decimal mark, . or ,")
    add("--encoding", metavar="NAME", help="if not Unicode or Windows-1252, as in cp1251")
    add("--sheet", metavar="NAME", help="the sheet of a workbook")

    add = command.add_argument_group("the audit").add_argument
    add("--alpha", type=float, default=0.1, help="the share of misses allowed (default 0.1)")
    add("--tolerance", type=float, default=0.02, help="the largest harmless gap (default 0.02)")
    add("--seed", type=int, default=0, help="fixes the random halves (default 0)")

    add = command.add_argument_group("results").add_argument
    add("--name", metavar="TEXT", help="the model's name (default: that of the file)")
    add("--out", metavar="HTML", type=_path, help="write the report as a web page")
    add("--json", metavar="PATH", type=_path, help="write the report as data")
    add("--overwrite", action="store_true", help="replace those files if they exist")
    add("--fail-on-alarm", action="store_true", help="exit with status 1 if there is an alarm")
    return parser


def _check_flags(args: argparse.Namespace) -> None:
    """Refuse, before any work, flags that would be ignored and files that would be lost."""
    n_prob = len(args.prob or [])
    if (args.lower, args.upper).count(None) != (2 if n_prob else 0):
        raise ValueError("Pass either --prob, or both --lower and --upper.")
    if args.positive is not None and n_prob not in (1, 2):
        raise ValueError("--positive is for two classes, with one or two --prob columns.")
    if args.classes and not 1 < n_prob == len(args.classes) == len(set(args.classes)):
        raise ValueError("--classes needs several --prob columns, and a different label for each.")
    if args.percent is not None and not n_prob:
        raise ValueError("--percent is for --prob.")
    try:
        codecs.lookup(args.encoding or "utf-8")
    except LookupError:
        raise ValueError(f"--encoding {args.encoding} is unknown. Try one like cp1251.") from None
    outputs = [path for path in (args.out, args.json) if path]
    if len({path.resolve() for path in outputs}) < len(outputs):
        raise ValueError("--out and --json name the same file.")
    for path in outputs:
        if path.is_dir() or not path.parent.is_dir():
            raise ValueError(f"{path} must name a file, in a folder that exists.")
        if path.exists() and path.samefile(args.file):
            raise ValueError(f"{path} is the file being audited. Choose another name.")
        if path.exists() and not args.overwrite:
            raise ValueError(f"{path} already exists. Choose another name, or pass --overwrite.")


def _forecasts(args: argparse.Namespace, table: Table, label: str, *probs: str) -> dict[str, Any]:
    """A classifier's arguments to the audit."""
    p = values.as_probabilities(table, probs, args.decimal, args.percent)
    classes: list[str] | None
    if len(probs) == 1:
        y, classes = labels.as_outcomes(table, label, probs[0], args.positive)
    else:
        y, classes = labels.as_classes(table, label, probs, args.classes)
        if args.positive is not None:  # the audit speaks of the second of two classes
            k = labels.position(args.positive, classes)
            y, p, classes = (y, p, classes) if k == 1 else (1 - y, p[:, ::-1], classes[::-1])
    y_true = y if classes is None else [classes[k] for k in y]
    return {"y_true": y_true, "y_prob": p if len(probs) > 1 else p[:, 0], "classes": classes}


def _audit(args: argparse.Namespace) -> tuple[AuditReport, list[str]]:
    """The report, and the notes on how the file was read."""
    needed = [args.label, *(args.prob or [args.lower, args.upper])]
    names = needed if args.group is None else [*needed, args.group]
    table = read_table(args.file, names, encoding=args.encoding, sheet=args.sheet)
    headers = list(table.columns)[: len(needed)]

    name = args.name or args.file.stem
    named = [*(args.classes or []), *filter(None, [args.positive])]
    if n_dropped := values.handle_missing(table, headers, args.drop_missing, named):
        name += f", without {counted(n_dropped, 'incomplete row')}"  # so the page says it too
    options = {"name": name, "alpha": args.alpha, "tolerance": args.tolerance, "seed": args.seed}
    if args.group is not None:
        options["groups"] = labels.as_groups(table, list(table.columns)[-1])
    if args.prob:
        return audit(**_forecasts(args, table, *headers), **options), table.notes
    numbers = values.as_intervals(table, headers, args.decimal)
    return audit_regression(numbers[:, 0], intervals=numbers[:, 1:], **options), table.notes


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # not every console has every character
    args = _parser().parse_args(argv)
    try:
        _check_flags(args)
        report, notes = _audit(args)
        for note in notes:
            print(f"Note: {note}", file=sys.stderr)
        if args.out:
            report.to_html(args.out, overwrite=args.overwrite)
        if args.json:
            content = json.dumps(report.to_dict() | {"notes": notes}, indent=2, allow_nan=False)
            with args.json.open("w" if args.overwrite else "x", encoding="ascii") as file:
                file.write(content + "\n")
    except (ValueError, OSError) as error:
        path = getattr(error, "filename", None)
        reason = f"{path}: {error.strerror}." if isinstance(error, OSError) and path else error
        print(f"Error: {reason}", file=sys.stderr)
        return BAD_INPUT
    sys.stdout.write(f"{report}\n")  # in one piece, as a reader such as head may leave early
    return ALARM if args.fail_on_alarm and report.alarms else 0
