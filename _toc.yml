format: jb-book
root: index
parts:
  - caption: The core
    chapters:
      - file: course/00_start_here
      - file: course/01_missing_spin
      - file: course/02_pseudolikelihood
      - file: course/03_factored_attention
      - file: course/04_gauge_freedom
      - file: course/05_landau_form
  - caption: Models on graphs
    chapters:
      - file: course/06_energy_based_models
      - file: course/07_separation
      - file: course/08_d_separation
  - caption: Two papers, run
    chapters:
      - file: course/09_attention_on_potts_data
      - file: course/10_positional_to_semantic
  - caption: Real language
    chapters:
      - file: course/11_four_letter_words
      - file: course/12_a_real_transformer
      - file: course/13_finding_a_circuit
  - caption: Labs
    chapters:
      - file: labs/recovery
      - file: labs/protein_contacts
  - caption: Problems
    chapters:
      - file: course/problems/sheet_1
      - file: course/problems/sheet_2
      - file: course/problems/sheet_3
      - file: course/problems/sheet_4
      - file: course/problems/projects
  - caption: Look it up
    chapters:
      - file: README
        title: Run the notebooks
        sections:
          - file: docs/student
      - file: course/glossary
      - file: course/claims
      - file: course/references
  - caption: For instructors
    chapters:
      - file: docs/teaching
        title: Teach, mark and edit
        sections:
          - file: docs/hosting
          - file: docs/handout
          - file: docs/grading
          - file: docs/labs
          - file: docs/proteins
          - file: docs/authoring
          - file: docs/reference
          - file: docs/measurements
