"""Marking a class's labs and lessons. docs/grading.md has the rules as an instructor meets them.

`grade.grade_class` takes a platform's export through this pipeline:

    export, owners      the files of a folder or zip, and who handed each one in
    store               every file so far, so that a late hand-in joins the rest of the class
    what_was_set        the one assignment that a folder of results is for
    notebook, work      a notebook's cells; which are the student's own, given its `assignments`
    entries, roster     one entry for each student and assignment, with the id to mark it on
    plan, runner        the statements and tests to run, and running them in a `kernel`
    result_cache        results that are kept, so that a rerun is quick
    problems, doubts    the flags: a wrong id or key, and all that was not read or understood
    written,            what people type: marks for written answers, in the instructor's sheet and
    adjustments             the assistants', and changes to the marks
    scores              the marks added up, and each entry's status
    last_run, report,   what has changed in grades.csv; the pages; the class without names;
    class_page, upload      the platform's own sheet and zip

The status `marked` promises that everything handed in was read and understood. So any part that
passes over something leaves a flag, and `scores` alone turns flags into a status. The marks are
a function of the files, the roster and the sheets as they are today, whatever ran before.
"""
