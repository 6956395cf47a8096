"""The course's extension of Jupyter Server: what happens when its notebooks are saved or exported.

`potts-course start` switches it on, and so does installing the course (lab_settings/server.json).
"""

from typing import Any

from potts_course.outputs import before_save

from .standing import after_save


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    server.contents_manager.register_pre_save_hook(before_save)
    server.contents_manager.register_post_save_hook(after_save)
    exporter = server.config.HTMLExporter  # by name, so that nbconvert loads only when it is used
    exporter.filters = {"clean_html": f"{__package__}.export.clean_html"} | exporter.get(
        "filters", {}
    )
