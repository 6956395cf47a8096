# For `potts-course book`. The site loads nothing from the network.
title: potts-course
author: the potts-course developers
copyright: "2026"
only_build_toc_files: true
execute:
  execute_notebooks: "off"
parse:
  myst_enable_extensions: [dollarmath, attrs_block]
html:
  use_download_button: false
sphinx:
  config:
    html_copy_source: false
    # These paths start from _static. potts_course/publish/web fills _course.
    html_css_files: [../_course/graph.css, ../_course/widgets.css, ../_course/site.css]
    html_js_files:
      - ../_course/graph.js
      - ../_course/arithmetic.js
      - ../_course/widgets.js
      - ../_course/search.js
      - ../_course/site.js
      - ../_course/veil.js
    mathjax_path: ../_course/mathjax.js
    mathjax_options: { async: async }  # the text and the veil do not wait for its 2 MB
    mathjax3_config:
      options: { enableMenu: false }  # its menu would load files that we leave out
      # Sphinx wraps any formula that has a line break in `split`, which refuses an equation's number.
      tex: { environments: { split: ["", ""] } }
    myst_heading_anchors: 3
    nb_ipywidgets_js: {}
    html_theme_options:
      use_download_button: false
      navbar_persistent: []  # or there are two search boxes
      pygments_light_style: a11y-high-contrast-light
      pygments_dark_style: a11y-high-contrast-dark
      search_bar_text: Search the course
