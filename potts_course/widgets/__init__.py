"""The figures of the course: one module per notebook, built on `potts_course.teaching`."""
