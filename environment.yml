# conda env create -f environment.yml && conda activate potts-course && potts-course start
name: potts-course
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13  # it reads an editable install under a folder with accents, which 3.11 may not
  - anywidget>=0.9.13,<1
  - biopython>=1.84
  - gemmi>=0.7.3
  - ipykernel>=6.29.5,<8
  - ipywidgets>=8.1.3,<9
  - jupyterlab>=4.6,<5
  - matplotlib-base>=3.10.7
  - networkx>=3.3
  - numpy>=2.0
  - scipy>=1.13
  - pip
  - pip:
      - -e .[test]
