"""``python -m uq_lib audit`` on files as people save them."""

import gzip
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

import uq_lib
from uq_lib.auditing import command
from uq_lib.auditing.command import _parser, main
from uq_lib.auditing.reading import table

BINARY = "--label outcome --prob risk"
INTERVALS = "--label y --lower lo --upper hi"
CLEAN = "outcome,risk,region\n1,0.75,Zürich\n0,0.125,NA\n0,0.5,São Paulo\n"
Y, P, GROUPS = [1, 0, 0], [0.75, 0.125, 0.5], ["Zürich", "NA", "São Paulo"]


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(content, flags):
    if content is not None:
        Path("data").write_bytes(content.encode() if isinstance(content, str) else content)
    return main(["audit", "data", *flags.split()])


@pytest.fixture
def read(monkeypatch):
    """What the command hands to the audit."""
    seen = {}

    def record(y_true, **arguments):
        seen.update({"y_true": y_true} | arguments)
        seen.update({k: v.tolist() for k, v in seen.items() if isinstance(v, np.ndarray)})

    monkeypatch.setattr(command, "audit", record)
    monkeypatch.setattr(command, "audit_regression", record)

    def read(content, flags):
        assert run(content, flags) == 0
        return seen

    return read


def workbook(**sheets):
    book = openpyxl.Workbook(write_only=True)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save("book.xlsx")
    return Path("book.xlsx").read_bytes()


SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")
SAVED_AS = {
    "clean": CLEAN,
    "Excel in Germany": SEMICOLONS.replace("\n", "\r\n").encode("cp1252"),
    "Excel's UTF-8": CLEAN.encode("utf-8-sig"),
    "Excel's Unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "accents apart": CLEAN.replace("ü", "u\u0308"),
    "pasted from the web": CLEAN.replace(" ", "\u00a0"),
    "old Mac": CLEAN.replace("\n", "\r"),
    "a separator hint": "sep=;\n" + SEMICOLONS,
    "a title and empty rows": "outcome and risk by region\n\n,,\n"
    + CLEAN.replace("\n", "\n,,\n\n"),
    "a title with a quotation mark": '"Risk" study, 2024\n' + CLEAN,
    "other headers": CLEAN.replace("outcome,risk,region", " OUTCOME , Risk,Region"),
    "pandas": ",outcome,risk,region\n0,True,0.75,Zürich\n1,False,.125,NA\n2,False,5e-1,São Paulo",
    "R": '"outcome" "risk" "region"\n"1" TRUE 0.75 "Zürich"\n"2" FALSE 0.125 "NA"\n'
    '"3" FALSE 0.5 "São Paulo"\n',
    "typed": "outcome, risk, region,note\nYes, 75%, Zürich\nno,12.5 %,NA,,\nNO ,50%,São Paulo,late",
    "quoted commas": 'outcome,risk,region\n1.0,"0,75",Zürich\n0,"0,125",NA\n0.0,"0,5",São Paulo',
    "a percent header": "outcome;Risk (%);region\n1;75;Zürich\n-1;12,5;NA\n-1;50;São Paulo",
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_every_form_of_a_file_gives_the_same_rows(form, read):
    found = read(SAVED_AS[form], BINARY + " --group region")
    assert (found["y_true"], found["y_prob"], found["groups"]) == (Y, P, GROUPS)
    assert found["classes"] is None


def test_a_workbook_with_a_cover_sheet_and_a_title(read, capsys):
    rows = [[], [None, "Study"], [None, "Outcome", "Risk", "Year"], []]
    rows += [[None, bool(y), p, 2024] for y, p in zip(Y, P, strict=True)]
    found = read(workbook(cover=[["Read me"]], test=rows), BINARY + " --group year")
    assert (found["y_true"], found["y_prob"], found["groups"]) == (Y, P, ["2024"] * 3)
    assert run(workbook(train=rows, test=[*rows, [None, 1, "high"]]), BINARY) == 2
    assert "--sheet" in capsys.readouterr().err
    assert run(None, BINARY + " --sheet test") == 2
    assert "Row 8, column “Risk”: “high”" in capsys.readouterr().err


def test_another_code_page_is_named_by_the_user(read):
    content = "outcome,risk,city\n1,0.5,Казань\n".encode("cp1251")
    assert read(content, BINARY + " --group city --encoding cp1251")["groups"] == ["Казань"]


@pytest.mark.parametrize(
    ("content", "flags", "labels", "classes"),
    [
        ("y,p\ngood,.2\nBad,.9\nbad,.8\nbad,1", "p --positive bad", "good bad bad bad", "good bad"),
        ("y,p\n+,.2\n-,.9", "p --positive +", "+ -", "- +"),
        ("y,a,b\nNA,.2,.8\nEU,.9,.1", "a b --classes NA EU", "NA EU", "NA EU"),
        ("y,p\n1,.2\n2,.9", "p --positive 2.0", "1 2", "1 2"),
        ("y,p\nTRUE,.2\nFALSE,.9", "p --positive 0", "TRUE FALSE", "TRUE FALSE"),
        ("y,.pred_b,.pred_a\na,.2,.8\nb,.9,.1", ".pred_b .pred_a", "a b", "b a"),
        ("y,p2,p0,p1\n0,.2,.7,.1\n2,.5,.5,0", "p2 p0 p1", "0 2", "2 0 p1"),
        ("y,p_very_ok,p_ok\nok,.2,.8\nvery_ok,1,0", "p_very_ok p_ok", "ok very_ok", "very_ok ok"),
        ("y,a,b\n1,20,80\n0,90,10", "a b", "b a", "a b"),
        ("y,a,b\ncat,.2,.8\ndog,.9,.1", "a b --classes dog cat", "cat dog", "dog cat"),
    ],
)
def test_labels_meet_the_right_columns(content, flags, labels, classes, read):
    found = read(content, "--label y --prob " + flags)
    assert (found["y_true"], found["classes"]) == (labels.split(), classes.split())
    assert np.ravel(found["y_prob"])[0] == 0.2


@pytest.mark.parametrize("labels", ["bad\nbad", "bad\ngood"])
def test_the_positive_class_of_two_columns_goes_second(labels, read):
    content = "p_bad,p_good,y\n" + "".join(f".2,.8,{y}\n" for y in labels.split())
    found = read(content, "--label y --prob p_bad p_good --positive bad")
    assert (found["y_true"], found["classes"][1]) == (labels.split(), "bad")
    assert found["y_prob"] == [[0.8, 0.2]] * 2


@pytest.mark.parametrize(
    ("content", "flags"),
    [
        ("y,lo,hi\n1234.5,-1000,inf", ""),
        ('y,lo,hi\n"$1,234.50","-1,000",Inf', ""),
        ("y;lo;hi\n1.234,5;−1.000;inf", ""),
        ("y;lo;hi\n1\u00a0234,5 €;-1 000;inf", ""),
        ("y;lo;hi\n1234,5;-1e3;inf", "--decimal ,"),
    ],
)
def test_numbers_in_any_notation(content, flags, read):
    found = read(content, f"{INTERVALS} {flags}")
    assert (found["y_true"], found["intervals"]) == ([1234.5], [[-1000, np.inf]])


def test_the_user_settles_what_is_ambiguous(read):
    assert read("outcome,risk\n1,75", BINARY + " --percent")["y_prob"] == [0.75]
    assert read("outcome,risk %\n1,0.5", BINARY + " --percent")["y_prob"] == [0.005]
    assert read("outcome,risk %\n1,0.5", BINARY + " --no-percent")["y_prob"] == [0.5]
    assert read("y;lo;hi\n1.234;0;5", INTERVALS + " --decimal ,")["y_true"] == [1234]
    assert read("y;lo;hi\n1.234;0;5", INTERVALS + " --decimal .")["y_true"] == [1.234]


def test_groups_that_differ_only_in_case_are_pointed_out(read, capsys):
    assert read(CLEAN + "1,0.5,Na", BINARY + " --group region")["groups"] == [*GROUPS, "Na"]
    assert "“NA” and “Na” were kept apart" in capsys.readouterr().err


def test_rows_are_left_out_only_on_request_and_never_in_silence(read, capsys):
    content = CLEAN + "1,NA,Bern\n,0.3,Bern\n1,0.25,\n"
    assert run(content, BINARY) == 2
    assert "2 rows of 6 (row 5 and 6)" in capsys.readouterr().err
    found = read(content, BINARY + " --drop-missing --group region")
    assert (found["y_prob"], found["groups"]) == ([*P, 0.25], [*GROUPS, "(blank)"])
    assert "without 2 incomplete rows" in found["name"]
    assert "Left out 2 rows of 6" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("content", "flags", "message"),
    [
        (None, BINARY, "data: No such file"),
        ("\n\n", BINARY, "is empty"),
        ("outcome,risk\n", BINARY, "no rows"),
        (gzip.compress(CLEAN.encode(), mtime=0), BINARY, "uncompressed"),
        (b"PK\x03\x04 cut short", BINARY, "as a workbook"),
        ("Title\n" + SEMICOLONS, "--label outcome --prob p", "“outcome”, “risk”, “region”"),
        ("outcome,risk,risk\n1,0,1", BINARY, "2 columns are called “risk”"),
        (CLEAN, "--label outcome --prob outcome", "twice"),
        ("outcome,risk\n1,0,75\n0,0,25", BINARY, "Row 2 has 3 cells, not 2"),
        (CLEAN + '1,0.5,"Bern\n0,0.5,Basel\n', BINARY, "Row 5 has a stray quotation mark"),
        (CLEAN + "1,<0.01,Bern", BINARY, "Row 5, column “risk”: “<0.01” is not a number"),
        (CLEAN + '1,"0,5",Bern', BINARY, "Row 5, column “risk”: “0,5”"),
        (CLEAN + "1,50%,Bern", BINARY, "Row 2, column “risk”: “0.75” has no % sign"),
        (CLEAN + "1,50,Bern", BINARY, "Row 5, column “risk”: “50” is not a probability. If"),
        (CLEAN + "1,-2,Bern", BINARY, "“-2” is not a probability. Scores and logits"),
        ("outcome,risk %\n1,0.5", BINARY, "--no-percent"),
        (CLEAN + "1,.5,a\nmaybe,.5,Bern", BINARY, "Row 6, column “outcome”: “maybe” is one of 3"),
        ("outcome,risk\ngood,.5\nbad,.5", BINARY, "Say with --positive"),
        ("outcome,risk\n1,.5\n2,.5", BINARY, "Say with --positive"),
        ("y,p_no\nyes,.5\nno,.5", "--label y --prob p_no", "Say with --positive"),
        (CLEAN, BINARY + " --positive sick", "the labels are “0” and “1”"),
        ("y,a,b\ncat,.5,.5", "--label y --prob a b", "“cat” matches no --prob column"),
        ("y,p1,p2\n0,.5,.5\n1,.5,.5", "--label y --prob p1 p2", "“0” matches no --prob column"),
        ("y,a,b\na,.5,.5\nb,.1,.2", "--label y --prob a b", "Row 3: the probabilities sum to 0.3"),
        ("y;lo;hi\n1.234;0;5", INTERVALS, "“1.234” has either decimals or thousands"),
        ("y,p_yes,p_no\n0,.2,.8", "--label y --prob p_yes p_no", "“0” matches no --prob column"),
        ("id,y,lo,hi\na,2,1,3\nb,5,4,7\nSum,7,5,10", INTERVALS, "Row 4 is the total"),
        (CLEAN + "1,1.375,Total", BINARY, "Row 5 is the total"),
        ("y,lo,hi\n1,0,2\n1,2,0", INTERVALS, "Row 3: the lower end is above"),
        (CLEAN, "--label outcome --lower risk", "both --lower and --upper"),
        (CLEAN, BINARY + " --classes a b", "--classes needs"),
        (CLEAN, BINARY + " --encoding klingon", "unknown"),
        (CLEAN.encode("cp1252"), BINARY + " --encoding utf-8", "not utf-8 text"),
        (CLEAN, BINARY + " --alpha 10", "alpha"),
        (CLEAN, BINARY + " --out data --overwrite", "the file being audited"),
        (CLEAN, BINARY + " --out x --json ./x", "the same file"),
        (CLEAN, BINARY + " --out no/x.html", "a folder that exists"),
    ],
)
def test_a_refusal_names_the_cause(content, flags, message, capsys):
    assert run(content, flags) == 2
    out, err = capsys.readouterr()
    assert message in err
    assert out == ""


@pytest.mark.parametrize(("limit", "value"), [("MAX_MEGABYTES", 0), ("MAX_ROWS", 2)])
def test_a_file_past_a_limit_is_refused(limit, value, monkeypatch, capsys):
    monkeypatch.setattr(table, limit, value)
    assert run(CLEAN, BINARY) == 2
    assert f"the limit is {value}" in capsys.readouterr().err


def simulated(bias):
    rng = np.random.default_rng(0)
    risk = rng.uniform(0.1, 0.7, 2000).round(3)
    return pd.DataFrame({"outcome": 1 * (rng.random(2000) < risk + bias), "risk": risk})


def test_the_results_are_those_of_the_function_and_replace_no_file_unasked(capsys):
    frame, flags = simulated(bias=0), BINARY + " --out a.html --json a.json --fail-on-alarm"
    Path("a.json").write_text("mine")
    assert run(frame.to_csv(), flags) == 2
    assert Path("a.json").read_text() == "mine"
    assert not Path("a.html").exists()

    assert run(None, flags + " --overwrite --name mine") == 0
    report = uq_lib.audit(frame["outcome"], frame["risk"], name="mine")
    assert capsys.readouterr().out == f"{report}\n"
    assert json.loads(Path("a.json").read_text()) == report.to_dict() | {"notes": []}
    assert Path("a.html").read_text() == report.to_html()


def test_intervals_are_audited_and_an_alarm_fails_only_on_request():
    frame = pd.DataFrame({"y": np.arange(1000) % 10, "lo": -0.5, "hi": 6.5})
    assert run(frame.to_csv(), INTERVALS) == 0
    assert run(None, INTERVALS + " --fail-on-alarm --json a.json") == 1
    assert json.loads(Path("a.json").read_text())["metrics"]["coverage"] == 0.7


@pytest.mark.slow
def test_it_runs_as_a_module_without_torch_on_a_plain_console(tmp_path):
    simulated(bias=0.2).to_csv("数据.csv")
    script = """
import atexit, runpy, sys
atexit.register(lambda: print("torch" in sys.modules))
sys.stdout.reconfigure(encoding="ascii")
runpy.run_module("uq_lib", run_name="__main__")
"""
    command = [sys.executable, "-c", script, "audit", tmp_path / "数据.csv", *BINARY.split()]
    root = Path(uq_lib.__file__).parents[1]
    done = subprocess.run([*command, "--fail-on-alarm"], capture_output=True, text=True, cwd=root)
    assert (done.returncode, done.stderr) == (1, "")
    assert "[Problem]" in done.stdout
    assert done.stdout.endswith("False\n")


def test_the_manual_has_every_flag_and_the_limits(capsys):
    manual = (Path(__file__).parents[2] / "docs/audit-a-file.md").read_text("utf-8")
    with pytest.raises(SystemExit):
        _parser().parse_args(["audit", "--help"])
    flags = {word.strip(",[]") for word in capsys.readouterr().out.split() if word[:2] == "--"}
    assert [flag for flag in flags if flag not in manual] == []
    assert f"{table.MAX_MEGABYTES} MB" in manual
    assert f"{table.MAX_ROWS:,} rows" in manual
