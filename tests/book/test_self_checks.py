"""The self-checks: their files, their place in a lesson, and their replies."""

import pytest

from book_tools import ROOT
from book_tools.browser import PHONE, visit
from book_tools.downloads.plain_markdown import Bibliography, PlainMarkdown
from book_tools.self_checks.questions import file_of, read_questions, with_questions

LESSONS = sorted(ROOT.glob("chapters/[0-9][0-9]-*.md"))
PAGE = "# Title\n\n## One\nText.\n\n```python\n# a comment\n```\n### Two\nMore.\n"
NUMBER = """
- after: One
  ask: A third?
  compute: 1 / 3
  right: {0.33: Divide.}
  wrong: {2 / 3: The rest.}
"""
CHOICE = """
- after: Two
  ask: Is it?
  right: {No: Because.}
  wrong: {Yes: A slip.}
"""


@pytest.fixture
def read(tmp_path):
    def questions(text):
        (tmp_path / "a.yml").write_text(text)
        return read_questions(tmp_path / "a.yml")

    return questions


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_every_lesson_has_three_to_five_with_two_misconceptions_each(lesson):
    questions = read_questions(file_of(lesson))
    assert 3 <= len(questions) <= 5 and all(len(each.answers) >= 3 for each in questions)
    text = with_questions(lesson.read_text("utf-8"), questions)
    assert text.partition("\n## Exercises")[0].count("{self-check}") == len(questions)


def test_neither_its_place_nor_its_length_gives_the_right_option_away():
    asked = [q for path in LESSONS for q in read_questions(file_of(path)) if q.decimals is None]
    picks = [lambda a: a[0], lambda a: a[1], lambda a: a[-1]]
    picks += [lambda a, end=end: end(a, key=lambda each: len(each.text)) for end in (min, max)]
    for pick in picks:
        assert sum(pick(q.answers).right for q in asked) < 0.55 * len(asked)


def test_a_question_ends_its_section_and_reads_well_in_a_notebook(read):
    plain = PlainMarkdown({}, Bibliography([]))(with_questions(PAGE, read(NUMBER + CHOICE)))
    one, two = plain.split("### Two")
    assert one.index("# a comment\n```") < one.index("A third? Give 2 decimals.")
    assert one.index("<details>") < one.index("**0.33 is right.** Divide.")
    assert "**0.67 is not right.** The rest." in one
    shown, folded = two.split("<details>")
    letter = "A" if "- **A.** No" in shown else "B"
    assert f"- **{letter}.** No" in shown and "Because" not in shown
    assert f"**{letter} is right.** Because." in folded


@pytest.mark.parametrize("block", [":::{note}\n# Inside\n:::", "$$\na\n=\nb\n$$"])
def test_nothing_within_a_box_or_a_formula_ends_a_section(read, block):
    page = f"## One\n\n{block}\n"
    assert with_questions(page, read(NUMBER)).startswith(page)


def test_a_question_may_hold_any_glued_value(read):
    page = with_questions(PAGE, read(NUMBER.replace("A third?", "Is it {glue:text}`word`?")))
    assert 'Is it "so"?' in PlainMarkdown({"word": '"so"'}, Bibliography([]))(page)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("0.33", "0.34", "Question 1 of a.yml: its working gives 0.34, but `compute` gives 0.33"),
        ("2 / 3", "0.331", "round to the same number"),
        ("The rest.", "", "a reason after every answer"),
        ("ask:", "question:", "it needs"),
        ("after: One", "after: a comment", "'a comment', which is not a heading"),
    ],
)
def test_a_faulty_question_is_refused(read, old, new, message):
    with pytest.raises(ValueError, match=message):
        with_questions(PAGE, read(NUMBER.replace(old, new)))


@pytest.mark.slow
def test_the_questions_answer_back_by_keyboard_and_on_paper(browser, site):
    with visit(browser, site / "chapters/02-calibration.html", width=PHONE) as opened:
        page = opened.page
        number, choice = page.locator(".self-check").all()[:2]

        def reply(box):
            return " ".join(box.locator(".replies > p:visible").all_inner_texts())

        assert reply(number) == reply(choice) == ""
        typed = dict.fromkeys(["0.09", " ,09 ", "9 %", "18/200", "0.0904"], "0.09 is right.")
        typed |= {"0.15": "equal weight", "0.1": "Try again", "<b>": "Type one", "": "Type one"}
        for text, words in typed.items():
            number.get_by_label("Your answer").fill(text)
            page.keyboard.press("Enter")
            assert words in reply(number), text
        number.get_by_role("button", name="Show the answer").press("Space")
        assert reply(number).startswith("0.09 is right.")

        choice.get_by_role("button", name="off by six points").press("Enter")
        assert "is not right. A perfect model" in reply(choice)
        choice.get_by_role("button", name="could hide some").click()
        assert "is right." in reply(choice) and "not right" not in reply(choice)

        page.emulate_media(media="print")
        assert choice.locator(".replies > p:visible").count() == 3
        assert not number.locator("form").is_visible() and opened.problems == []
