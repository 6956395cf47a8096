"""Submissions in; grades, feedback, the markers' sheets and the platform's upload out."""

import re
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from potts_course.class_key import instructors_key

from . import adjustments, written
from .adjustments import Adjustments
from .class_page import CLASS_PAGE
from .doubts import flag_class, may_have_answered
from .entries import Entry, Reader, collect
from .export import File, files_of
from .last_run import GRADES, changes, read_grades
from .owners import MOODLE
from .problems import look_for_another_problem
from .report import MARKING, write_pages
from .result_cache import ResultCache
from .roster import Roster, read_roster
from .runner import NO_WEIGHTS, Job
from .scores import Score, score
from .sheets import write_sheet
from .store import Store
from .upload import Upload, mark_column, withdraw_upload
from .what_was_set import WhatWasSet
from .written import Written


def grade_class(options: Namespace) -> Iterator[str]:
    """Do what the command line asks, and yield lines that tell the progress."""
    source, out, roster, timeout = options.source, options.out, options.roster, options.timeout
    key, semicolons = instructors_key(options.key_file), options.semicolons
    _check_folders(source, out)
    if timeout < 1:
        raise ValueError(f"The timeout is {timeout}. Give it in seconds, at least 1.")
    students = read_roster(roster, options.id_column) if roster else None
    platform = students if students and students.platform else None
    place = mark_column(platform, options.column) if platform else None
    store, what = Store.of(out), WhatWasSet.of(out)
    reader = Reader(store, what.assignments)
    if not (new := reader.take(str(source.resolve()), _files(source, roster))):
        raise ValueError(f"{source} holds no submissions.")
    try:
        last_run = read_grades(out)
    except ValueError as error:
        if not store.files:
            raise
        last_run = {}
        yield f"Changes since the last run cannot be listed: {error}"
    present = {file.owner.label for file in new}
    lost = {row["student"] for row in last_run.values() if row["file"]} - present
    if lost and not store.files:  # the first release kept no files
        raise ValueError(
            f"{out / GRADES} has marks for {len(lost)} student(s), such as {min(lost)!r}, whose "
            f"notebooks are neither in this source nor kept in {out}. Grade the whole class's "
            f"export into it once, and then add this one. To drop them, move {GRADES} away."
        )
    what.admit(collect(store.files, reader), collect(new, reader), options.only)
    store.add(new)
    if what.note(entries := collect(store.files, reader, students)):
        entries = collect(store.files, Reader(store, what.assignments), students)
    for entry in entries:
        most = entry.work.assignment.edition.points if entry.work else sum(what.points.values())
        entry.most = most or None
    # A slip in a sheet should show now, and not after the run.
    Written(out, entries)
    Adjustments(out / adjustments.SHEET).decisions(entries, last_run)
    store.save()
    what.save()

    points = " + ".join(f"{name} ({most:g} points)" for name, most in what.points.items())
    yield f"What was set: {points or 'no notebook that most of the class sent'}."
    if any(entry.work and entry.work.assignment.is_personal for entry in entries):
        yield _plan_in_words(key, students)
    if kept := {file.owner.label for file in store.files} - present:
        yield f"{len(kept)} student(s) are not in {source}, and are kept from earlier runs."
    cache = ResultCache(out)
    for number, entry in enumerate(entries, 1):
        outcome = _run(entry, store, cache, key, timeout)
        yield f"{number}/{len(entries)} {entry.owner.label}: {outcome}"
    flag_class(entries, what.names)

    # The sheets are read again, since people may have typed in them while the notebooks ran.
    answers, sheet = Written(out, entries), Adjustments(out / adjustments.SHEET)
    decided = zip(entries, sheet.decisions(entries, last_run), strict=True)
    scores = [score(entry, answers, decisions) for entry, decisions in decided]
    answers.write(semicolons=semicolons)
    sheet.write(entries, semicolons=semicolons)
    withdraw_upload(out)
    upload = Upload(platform, place, scores, what.points) if platform else None
    write_pages(out, scores, answers, store, upload.recorded if upload else {})
    write_sheet(out / GRADES, (), [score.row() for score in scores], semicolons=semicolons)
    yield from changes(last_run, scores) if last_run else ()
    yield from _summary(out, scores, answers, cache.runs)
    yield from upload.write(out) if upload else ()


def _files(source: Path, roster: Path | None) -> Iterator[File]:
    """Leave out a roster among the submissions. One student's own folder keeps its name."""
    home = (source.name,) if source.is_dir() and MOODLE.fullmatch(source.name) else ()
    for file in files_of(source):
        if not roster or source.joinpath(*file.parts).resolve() != roster.resolve():
            yield replace(file, parts=home + file.parts)


def _run(entry: Entry, store: Store, cache: ResultCache, key: str, timeout: int) -> str:
    """Give an entry its result, and say how it went."""
    if not (work := entry.work):
        return " ".join(["not marked.", *entry.notes])
    files = {parts: store.read(file) for parts, file in entry.helpers.items()}
    has_text = any(work.answer(question.name) for question in work.assignment.questions)
    job = Job(work, files, entry.student_id, key, timeout, has_text or may_have_answered(entry))
    try:
        entry.result = cache.result(job)
        if work.assignment.is_personal:
            look_for_another_problem(entry, job, entry.result, cache)
    except Exception as error:  # one submission must not stop the rest
        entry.flags.append(f"Marking failed, and is tried again on a rerun: {error!r}.")
    if not entry.result:
        return f"not marked. {entry.flags[-1]}"
    most = sum(test.points for test in work.assignment.tests)
    return f"{entry.assignment}, {entry.result.total(work.assignment):g} of {most:g} automatic"


def _plan_in_words(key: str, roster: Roster | None) -> str:
    ids = f"that the students typed ({'the roster has none' if roster else 'there is no --roster'})"
    if roster and any(student.id for student in roster.students):
        ids = "of the roster"
    return f"Marking {'with' if key else 'without'} a class key, on the ids {ids}."


def _summary(out: Path, scores: list[Score], answers: Written, runs: int) -> Iterator[str]:
    yield from answers.remarks()
    yield from (f"Check {s.entry.owner.label}: {' '.join(s.flags)}" for s in scores if s.flags)
    if late := {f"{s.entry.owner.label} ({s.entry.late})" for s in scores if s.entry.late}:
        yield f"Late: {', '.join(sorted(late)).replace(' (late)', '')}."
    counts = Counter(score.status for score in scores)
    summary = ", ".join(f"{status}: {count}" for status, count in sorted(counts.items()))
    yield f"Wrote {out / GRADES} ({summary}) and {CLASS_PAGE}. {runs} notebook(s) had to be run."
    if any(set(score.entry.flags) & set(score.flags) for score in scores):
        yield f"To settle a flag, type a reason beside it in {out / adjustments.SHEET}."
    if waiting := sum(line.marks is None for score in scores for line in score.essays):
        yield (
            f"{waiting} written answer(s) wait for marks in {out / written.SHEET}; the rubrics are "
            f"in {MARKING}. Enter the marks, and run this command again."
        )
    if silent := [
        f"{score.entry.owner.label}'s {line.name} ({line.source})"
        for score in scores
        for line in score.essays
        if line.marks is not None and line.marks < line.points and not (line.remark or line.changes)
    ]:
        yield f"Marks lost with no comment, so the student reads no reason: {', '.join(silent)}."
    if any(NO_WEIGHTS in flag for score in scores for flag in score.flags):
        yield "Some work needs DistilBERT's weights. Go online, or set POTTS_WEIGHTS, and rerun."
    read = {written.SHEET, adjustments.SHEET, *(path.name for path in answers.copies)}
    for path in sorted(path for path in out.glob("[!.~]*.*") if path.name not in read):
        if re.search("written|adjustments|conflict", path.name, re.I):
            yield (
                f"{path} was NOT read. If it is a sync tool's copy or a workbook, move what is "
                "typed in it to the CSV sheet that it came from, and delete it."
            )


def _check_folders(source: Path, out: Path) -> None:
    if out.resolve().is_relative_to(source.resolve()):
        raise ValueError(f"{out} lies among the submissions. Name a folder outside {source}.")
    if out.exists() and not out.is_dir():
        raise ValueError(f"{out} is a file. Name a folder for the results.")
    ours = (written.SHEET, adjustments.SHEET, "results.json")  # the last is an earlier cache
    if (out / GRADES).exists() and not any((out / name).exists() for name in ours):
        raise ValueError(f"{out / GRADES} was not written by this command. Name another folder.")
