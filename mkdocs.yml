site_name: soarlike
site_description: A Soar-style cognitive architecture with hierarchical reinforcement learning
site_dir: build/site
# The pages can then be read straight from disk.
use_directory_urls: false
hooks: [tools/website.py]

theme:
  name: material
  font: false
  features:
    - content.code.copy
    - navigation.footer
    - navigation.sections
    - navigation.tabs
    - search.highlight
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      toggle: { icon: material/weather-night, name: Switch to dark }
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      toggle: { icon: material/weather-sunny, name: Switch to light }
extra_css: [site.css]

markdown_extensions:
  - md_in_html
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: { permalink: true, toc_depth: 3 }

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn
not_in_nav: /repository/

nav:
  - Home:
      - index.md
      - installing.md
  - Course:
      - course/README.md
      - course/1-rules.md
      - course/2-operators.md
      - course/3-preferences.md
      - course/4-subgoals.md
      - course/5-chunking.md
      - course/6-reinforcement.md
      - course/7-hierarchy.md
      - course/8-worlds.md
      - course/9-thinking.md
  - Writing agents:
      - Reference:
          - language.md
          - commands.md
          - agents.md
          - differences.md
          - limits.md
      - Tools:
          - shell.md
          - check.md
          - why.md
          - debugger.md
          - editors.md
  - Learning:
      - worlds.md
      - gymnasium.md
      - hierarchy.md
      - partial-programs.md
      - teams.md
      - chunking.md
      - saving.md
      - experiments.md
      - taxi-world.md
  - Planning:
      - planning.md
      - planning-hierarchies.md
      - metareasoning.md
      - anytime.md
      - tetris.md
  - Python:
      - python.md
      - inspecting.md
      - api.md
  - Results:
      - taxi-results.md
      - flat-learners.md
      - speed.md
  - Contributing:
      - architecture.md
