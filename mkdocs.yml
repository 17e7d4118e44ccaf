site_name: mofc
site_description: Multi-objective multi-agent reinforcement learning and planning on grids
theme:
  font: false
nav:
  - Start: index.md
  - concepts.md
  - tutorial.md
  - Learning:
      - training.md
      - mfc-eq.md
      - sacha.md
      - baselines.md
      - objectives.md
      - sweeps.md
  - Planners:
      - planners/lacam.md
      - planners/search.md
      - planners/formation.md
  - Robots:
      - robots.md
      - controller.md
      - fine-tuning.md
      - communication.md
  - Results:
      - results.md
      - evaluation.md
      - pareto.md
      - viewer.md
  - formats.md
  - Extending:
      - plugins.md
      - adapters.md
      - architecture.md
  - speed.md
  - reference.md
